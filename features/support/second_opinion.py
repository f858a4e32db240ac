"""Holds `quicklog verify` against the reference verifier, as reference-verifier.feature says."""

import argparse
import contextlib
import math
import re
import shutil
import tarfile
import tempfile
import time
from pathlib import Path

from reference.errors import UndecidedError
from reference.files import refuse_stand_in
from reference.options import parse
from reference.verifier import Outcome, verify_with

from . import cli

MOST_BYTES = 128 << 10
MOST_FILES = 300
VERDICTS = {code: verdict for verdict, code in cli.EXIT_CODES.items()}


def held(run, words, host, environment=None):
    """Returns `run()`, the result of a verify with these words in the host's directory.

    The result's `reference` is the Outcome that it agreed with, which may be `undecided`.
    """
    with tempfile.TemporaryDirectory(prefix="quicklog-reference-") as scratch:
        try:
            audit = _Audit(words, host, environment, Path(scratch).resolve())
        except UndecidedError as error:
            result = run()
            result.reference = Outcome("undecided", reason=str(error), final=False)
            return result
        result = run()
        result.reference = audit.compare(result)
        return result


def assert_reference_agrees(result, key, export, options=(), now=None):
    """`result` is that of `verify --json` on the whole export, or its host, with these options.

    Here there is no limit on size, and `tampered` is told from `incomplete`.
    """
    outcome = result.reference
    if outcome.verdict == "undecided" or str(export) not in result.command:
        words = ["--key", key, "--evidence", export, *options]
        outcome = verify_with(parse(words), now or int(time.time()))
    possible = {outcome.verdict} if outcome.final else {outcome.verdict, "tampered"}
    fault = f"the reference says {outcome}: {result}"
    assert result.json["verdict"] in possible and _agree(result, outcome, True), fault


def _agree(result, outcome, is_json):
    verdict = VERDICTS[result.code]
    if outcome.verdict == "undecided":
        return True
    if "intact" in (verdict, outcome.verdict):
        same_entries = not is_json or result.json["entries"] == outcome.entries
        return verdict == outcome.verdict and same_entries
    if is_json and outcome.final and verdict == outcome.verdict == "incomplete":
        losses = {(each["kind"], each["id"]) for each in result.json["findings"]}
        return losses == set(outcome.losses)
    return True


class _Audit:
    def __init__(self, words, host, environment, scratch):
        self._host, self._environment, self._scratch = host, environment, scratch
        self._options = options = parse(words)
        if not (options.key and options.evidence):
            raise UndecidedError("it names no key, or no evidence")
        for name in "key", "evidence", "anchor", "accept":
            setattr(options, name, getattr(options, name) and host.dir / getattr(options, name))
        options.paths = [host.dir / path for path in options.paths]
        self._is_live = _is_state(options.evidence)
        if self._is_live and host.load.is_running():
            raise UndecidedError("the host is under load")
        if options.anchor and options.anchor.is_file():
            options.anchor = Path(shutil.copy(options.anchor, scratch / "anchor"))
        else:
            options.anchor = None
        self._started = time.monotonic()

    def compare(self, result):
        try:
            if VERDICTS.get(result.code, "error") == "error":
                raise UndecidedError("quicklog made no audit")
            options = self._on_export()
            _require_small(options.evidence, *options.paths)
            _require_little_sealed(options.evidence)
        except UndecidedError as error:
            return Outcome("undecided", reason=str(error), final=False)
        outcome = self._agreeing(result, options, options.json)
        if not outcome and self._is_live and self._host.processes.any_running():
            # The writer may have moved on between the two snapshots.
            result = self._quicklog("verify", "--json", *_words(options))
            outcome = self._agreeing(result, options, True)
        assert outcome, f"the reference says {verify_with(options, self._now())}: {result}"
        return outcome

    def _agreeing(self, result, options, is_json):
        """An age is counted from whichever second quicklog read the clock in."""
        now, taken = self._now(), math.ceil(time.monotonic() - self._started)
        outcomes = (verify_with(options, moment) for moment in range(now, now - taken - 1, -1))
        return next((each for each in outcomes if _agree(result, each, is_json)), None)

    def _now(self):
        return self._host.clock.now() if self._environment else int(time.time())

    def _quicklog(self, *words):
        return cli.quicklog(*words, env=self._environment, cwd=self._host.dir)

    def _on_export(self):
        """The same options, for an export's directory."""
        options, export = argparse.Namespace(**vars(self._options)), self._scratch / "export"
        if self._is_live:
            directories = [path for path in options.paths if path.is_dir()]
            _require_small(options.evidence, self._host.log_dir, *directories)
            for path in set(directories) - {self._host.log_dir}:
                refuse_stand_in(path, self._host.logs)
            words = ["--state", options.evidence, "--out", export, *directories]
            words += ["--challenge", options.challenge] if options.challenge else []
            if self._quicklog("export", *words).code:
                raise UndecidedError("the state cannot be exported")
            files = [path for path in options.paths if not path.is_dir()]
            options.paths = [export / "logs" / path.relative_to("/") for path in files]
            options.paths += [Path(tempfile.mkdtemp(dir=self._scratch))] if directories else []
        elif options.evidence.is_file():
            _unpack(options.evidence, export)
        else:
            return options
        options.evidence = export
        return options


def _is_state(path):
    return (path / "lock").exists() and not (path / "snapshot").exists()


def _words(options):
    words = []
    for name, value in vars(options).items():
        if name not in ("paths", "json", "html") and value:
            for each in value if isinstance(value, list) else [value]:
                words.append(f"--{name.replace('_', '-')}={each}{'s' * isinstance(each, int)}")
    return [*words, *options.paths]


def _require_small(*roots):
    """A state's slots do not count, since they are not exported."""
    paths = [path for root in roots for path in [root, *root.rglob("*")]]
    slots = {root / "logs" for root in roots if _is_state(root)}
    sizes = [path.stat().st_size for path in paths if path.is_file() and path.parent not in slots]
    if sum(sizes) > MOST_BYTES or len(sizes) > MOST_FILES:
        raise UndecidedError("it is too large")


def _require_little_sealed(export):
    """A small archive can hold much."""
    paths = filter(Path.is_file, [export / "snapshot", *export.glob("ledger/*")])
    counts = [n for path in paths for n in re.findall(rb" bytes=([0-9]{1,20})", path.read_bytes())]
    if sum(map(int, counts)) > MOST_BYTES:
        raise UndecidedError("it is too large")


def _unpack(path, export):
    _require_small(path)
    with contextlib.suppress(tarfile.TarError, OSError, EOFError), tarfile.open(path) as tar:
        members = [each for each in tar if each.isfile() and ".." not in Path(each.name).parts]
        if sum(member.size for member in members) <= MOST_BYTES:
            for member in members:
                copy = export / member.name.lstrip("/")
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(tar.extractfile(member).read())
    if not (export / "snapshot").exists():
        raise UndecidedError("it is no small tar of just an export")
