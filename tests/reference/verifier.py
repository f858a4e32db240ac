"""The verdict on a whole export."""

import contextlib
import time
from typing import NamedTuple

from .anchor import Anchor
from .errors import IncompleteError, NotIntactError, UnalignedError, UndecidedError, UnusableError
from .expiry import LedgerTime, find_returns
from .files import Listing
from .freshness import judge_freshness
from .ids import Findings
from .keys import read_key
from .ledger import Ledger, place_of
from .log import Log
from .lookalikes import judge_lookalikes
from .options import Windows, matches, parse, read_accepted
from .volumes import judge_volumes


class Outcome(NamedTuple):
    verdict: str
    entries: int = 0  # Of the logs that were read to their ends.
    reason: str = ""
    final: bool = True  # If not, the reading stopped early, and worse may lie beyond.
    losses: tuple = ()  # The kind and id of each `incomplete` finding that is not accepted.


def verify(words):
    """`words` are the arguments of `quicklog verify`."""
    try:
        return verify_with(parse(words), int(time.time()))
    except UndecidedError as error:
        return Outcome(error.verdict, reason=str(error), final=False)


def verify_with(options, now):
    try:
        return Audit(options, now).conclude()
    except NotIntactError as error:
        is_final = not isinstance(error, IncompleteError | UndecidedError)
        return Outcome(error.verdict, reason=str(error), final=is_final)


class Audit:
    def __init__(self, options, now):
        if not (options.key and options.evidence and options.evidence.is_dir()):
            raise UndecidedError("it takes a --key, and an export's directory as --evidence")
        self.options, self.now, self.export = options, now, options.evidence
        self.key = read_key(options.key, options.host, options.installation)
        self.windows = Windows(options.since, now)
        self.anchor = Anchor(options.anchor, self.key)
        self.findings = Findings(self.key.installation, read_accepted(options.accept))
        self.ledger = Ledger(self.key, self.export)
        self.has_restarted = self.ledger.head["doubt"] == "1"
        self.may_be_worse = False  # A verifier that aligns damage may find a contradiction.
        self._stops = []  # Why the reading of the ledger, or of a log, ended early.
        self._entries = 0
        self._keep_time()

    def _keep_time(self):
        records = self.ledger.records
        times = [record.number("time") for record in records]
        returns = {index: place_of(records[index]) for index in find_returns(times, self.now)}
        accepted = [
            index
            for index, place in returns.items()
            if self.findings.id_of("clock-step", place) in self.findings.accepted
        ]
        self.unaccepted_step = next((returns[i] for i in returns if i not in accepted), None)
        self.time, self.unstepped_time = LedgerTime(times, accepted), LedgerTime(times, [*returns])
        for log, chains in self.ledger.logs.items():
            for chain in self.time.expired(chains, self.windows.of(log)):
                chain.expired = True
            for chain in self.unstepped_time.expired(chains, self.windows.of(log)):
                chain.held_by_clock = not chain.expired

    @contextlib.contextmanager
    def _going_on(self, subject):
        try:
            yield
        except (IncompleteError, UndecidedError) as error:
            self._stops.append(type(error)(f"{subject}: {error}"))
        except NotIntactError as error:
            raise type(error)(f"{subject}: {error}") from error

    def conclude(self):
        with self._going_on("the ledger"):
            self.anchor.check_volumes(self.ledger, judge_volumes(self, self.ledger))
            known = sorted({*self.ledger.logs, *self.ledger.drops, *self.anchor.logs}, key=str)
            listing = Listing(self.export, known, self.options.paths)
            selected = self._select(known, listing)
            judge_freshness(self, self.ledger, selected)
            self._judge_logs(selected, listing)
        outcome = self._outcome()
        for glob in self.options.log if outcome.verdict == "intact" else []:
            if not any(matches(glob, log) for log in known):
                raise UnusableError(f"no log matches {glob}")
        return outcome

    def _select(self, logs, listing):
        paths, globs, given = self.options.paths, self.options.log, listing.given_logs()
        takes_all = not globs and (not paths or any(path.is_dir() for path in paths))
        return [
            log
            for log in logs
            if takes_all or log in given or any(matches(glob, log) for glob in globs)
        ]

    def _judge_logs(self, selected, listing):
        if all(chain.expired for path in selected for chain in self.ledger.logs.get(path, [])):
            self.findings.add("no-logs")
        logs = []
        for path in selected:
            self._judge_drops(path)
            with self._going_on(path):
                logs += self._find_files(path, selected, listing)
        for log in logs:
            with self._going_on(log.path):
                self._entries += log.judge()
        judge_lookalikes(self, selected, listing)
        for crash in self.ledger.crashes:
            crash.share_id(self.findings)

    def _find_files(self, path, selected, listing):
        """Logs can share a file in a further directory, so all look before any is judged."""
        if path not in self.ledger.logs and path not in self.anchor.logs:
            return []
        log = Log(self, path, self.ledger.logs.get(path, []), listing.files_of(path, selected))
        if path not in listing.given_logs():
            log.leave_out_if_idle()
        log.find_files()
        return [log]

    def _judge_drops(self, log):
        drops = self.ledger.drops.get(log)
        if drops and self.time.at(drops[-1]) >= self.windows.of(log):
            last = self.ledger.records[drops[-1]]
            self.findings.add("dropped", f"{last['volume']} {last['record']} {last['count']}", log)

    def _outcome(self):
        left = self.findings.open()
        reasons = [*(f"{finding.kind} {finding.log}" for finding in left), *map(str, self._stops)]
        verdict = "incomplete" if reasons else "intact"
        if self._stops and all(map(self._may_be_excused, self._stops)):
            verdict = (
                "incomplete" if any(each.kind != "power-loss" for each in left) else "undecided"
            )
        is_final = not (self._stops or self.may_be_worse)
        losses = tuple((finding.kind, finding.id) for finding in left)
        return Outcome(verdict, self._entries, "; ".join(reasons), is_final, losses)

    def _may_be_excused(self, stop):
        """An id that is not known here may be that of the loss, or its chain may have expired."""
        has_expired = any(chain.expired for chain in self.ledger.chains.values())
        is_possible = self.findings.has_unused_ids() or has_expired
        return isinstance(stop, UndecidedError) or (
            isinstance(stop, UnalignedError) and is_possible
        )
