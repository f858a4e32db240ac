"""The frozen hosts in tests/fixtures, whose README describes them."""

import json
import os
import shutil
from pathlib import Path

from . import cli
from .clock import Clock
from .paths import ROOT
from .preloads import with_preload

FIXTURES = ROOT / "tests" / "fixtures"
CONTENTS = "contents.json"
LOG_DIR = Path("/proc/self/cwd/log")
ROLES = "collector", "relay", "sender"


class _Transplanted(Clock):
    """Gives each process of a host transplant.c along with its time."""

    def environment(self):
        return with_preload(super().environment(), "transplant")


def transplant(host):
    host.clock = _Transplanted(host.dir / "clock")


def contents_of(fixture):
    return json.loads((fixture / CONTENTS).read_text())


def thaw(name, directory):
    """Copies a fixture, with the modes, empty folders and final zeros that are not stored."""
    source = FIXTURES / name
    for path in source.rglob("*"):
        if path.is_file():
            copy = directory / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.unlink(missing_ok=True)
            shutil.copyfile(path, copy)
    contents = contents_of(source)
    for folder in contents["empty"]:
        (directory / folder).mkdir(parents=True, exist_ok=True)
    for slot, size in contents["sizes"].items():
        os.truncate(directory / slot, size)
    for path in directory.rglob("*"):
        path.chmod(0o700 if path.is_dir() else 0o600)
    return contents


def as_bytes(line):
    """A line is text, in which surrogates stand for stray bytes, or a text and its repeats."""
    text, repeats = (line, 1) if isinstance(line, str) else line
    return text.encode(errors="surrogateescape") * repeats


class Fixture:
    """A host that seals files, and all that it has been given."""

    def __init__(self, host, audit, logs):
        transplant(host)
        self.host = host
        self.options = audit  # Of `verify` and `cat`.
        self.logs = logs  # By name: the settings of its last chain, and the lines that it was sent.

    def expect(self, name, lines, settings=None):
        """Notes the lines, and returns the arguments of a `seal` for them."""
        log = self.logs.setdefault(name, {"settings": {}, "sent": []})
        log["settings"] = log["settings"] if settings is None else settings
        log["sent"] += lines
        options = [f"--{option}={value}" for option, value in log["settings"].items()]
        return ["seal", "--state", "state", *options, f"log/{name}"]

    def seal(self, name, lines, settings=None):
        text = b"".join(as_bytes(line) + b"\n" for line in lines)
        return self.host.quicklog(*self.expect(name, lines, settings), stdin=text).succeeded()

    def audit(self, command, *options, evidence="state"):
        return self.host.quicklog(command, *self.options, "--evidence", evidence, *options)

    def assert_whole(self, *options, evidence="state", challenge=()):
        """Returns the report, once it and `cat` have given exactly what each log was sent.

        `cat` leaves out the lines that a log has as `expired`, and says so of adopted text that
        may lie in its period.
        """
        report = self.audit("verify", "--json", *options, *challenge, evidence=evidence)
        report.assert_verdict("intact")
        counts = {log["name"]: log["entries"] for log in report.json["logs"]}
        sent = {str(LOG_DIR / name): log["sent"] for name, log in self.logs.items()}
        assert counts == {name: len(lines) for name, lines in sent.items()}, report
        printed = self.audit("cat", *challenge, evidence=evidence)
        logs = [self.logs[Path(name).name] for name in counts]
        left_out = sum(log.get("adopted", 0) for log in logs)
        assert printed.stderr.count("incomplete (") == left_out, printed
        assert printed.stderr.count("incomplete (left-out)") == left_out, printed
        assert printed.code == cli.EXIT_CODES["incomplete" if left_out else "intact"], printed
        lines = [line for log in logs for line in log["sent"][log.get("expired", 0) :]]
        text = b"".join(as_bytes(line) + b"\n" for line in lines)
        assert printed.stdout == text, printed
        return report


def add_machines(fleet):
    """The fleet of the fixtures: a sender, a relay that tags again, and a collector that checks."""
    collector, relay, sender = (fleet.add(role, "syslog-ng") for role in ROLES)
    collector.checks = {}
    relay.targets, relay.settings = [collector], {"mode": "tags"}
    sender.targets = [relay]
    sender.settings = {"mode": "aggregate", "checkpoint-every": 4, "message-size": 2048}
    relay.tags = sender.tags = True
    for node in fleet:
        transplant(node.host)
