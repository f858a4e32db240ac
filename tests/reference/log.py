"""Rules 4 to 6 of "Verifying": accounts for every run of a log, and every byte of its files."""

import itertools

from .chain import require_known
from .errors import IncompleteError, UnalignedError, require
from .ids import describe
from .losses import judge_part
from .names import OWN, SIBLING
from .options import NO_WINDOW
from .placement import place_runs
from .primitives import sha256
from .runs import form_runs


class Log:
    def __init__(self, audit, path, chains, files):
        for chain in chains:
            require_known(chain.opening)
        self.audit, self.path, self.chains, self.files = audit, path, chains, files
        self.runs = form_runs(chains)
        self.own = next((file for file in files if file.fit == OWN), None)
        self.is_left_out = False
        is_first = chains and chains[0].opening["prev"] == "-"
        self._adopter = is_first and not audit.anchor.knew_before(path, chains[0]) and chains[0]

    def leave_out_if_idle(self):
        """Its own file must still verify."""
        if all(chain.expired for chain in self.chains) and not self._has_moved_on():
            self.is_left_out = True
            self.files = [self.own] if self.own and self.chains else []
            self.runs = self.runs if self.files else []

    def _has_moved_on(self):
        if not self.own:
            return False
        if not self.chains:
            return len(self.own.data) not in (0, self.audit.anchor.logs[self.path].number("end"))
        ending = self.chains[-1].ending
        return not ending or len(self.own.data) != ending.number("end")

    def find_files(self):
        place_runs(self, self.audit.export)
        for file in self.files:
            is_free = file.fit != OWN and not file.runs
            file.is_adopted |= is_free and sha256(file.data).hex() in self._adoptions()

    def starts_with_adopted(self, run, data):
        first = run.chains[0]
        return (
            first is self._adopter and sha256(data[: run.start]).hex() == first.opening["adopted"]
        )

    def _adoptions(self):
        """By digest, the number of the last file that had it."""
        records = self._adopter.adoptions if self._adopter else {}
        return {records[number]["digest"]: number for number in sorted(records)}

    def judge(self):
        """Returns the number of entries that count."""
        self._judge_missing()
        self._judge_adoptions()
        entries = sum(self._judge_run(run) for run in self.runs if run.parts is not None)
        self._judge_other_files()
        return 0 if self.is_left_out else entries

    def _judge_run(self, run):
        prefix = self._unsealed_prefix(run) if run.data else b""
        self.audit.may_be_worse |= bool(prefix and self._lacking())
        if prefix and not run.chains:
            self.audit.findings.add("unsealed", f"{run.last.id} {describe(prefix)}", self.path)
        for part in run.parts:
            judge_part(self.audit, self.path, part, prefix if part is run.parts[0] else b"")
            if run.data or not part.proof.chain.expired:
                self.audit.anchor.check_chain(self.audit.findings, self.path, part.proof)
        return sum(part.proof.counts.entries for part in run.parts)

    def _unsealed_prefix(self, run):
        if any(run in file.runs[1:] for file in self.files):
            return b""
        if not run.chains:
            return run.data[run.carried :]
        if run.chains[0] is self._adopter and self._adopter.opening["adopted"] != "-":
            require(self.starts_with_adopted(run, run.data), "adopted text has changed")
            return b""
        return run.data[run.carried : run.start]

    def _judge_missing(self):
        if self._strays() and any(run.declares_loss for run in self._lacking()):
            raise UnalignedError("a file may hold part of a run with a declared loss")
        runs = [run for run in self.runs if not run.last.expired]
        groups = itertools.groupby(runs, lambda run: (run.parts is None, run.last.held_by_clock))
        for (is_missing, is_held), (*_, last) in groups:
            if is_missing and any(file.may_hide_text for file in self._strays()):
                raise IncompleteError("a missing run may be in a file that cannot be unpacked")
            if is_missing and is_held:
                self.audit.findings.add("clock-step", self.audit.unaccepted_step)
            elif is_missing:
                found = [chain for run in runs if run.data for chain in run.chains]
                is_oldest = all(chain.opened_at > last.last.opened_at for chain in found)
                may_be_retention = self.audit.windows.of(self.path) == NO_WINDOW and is_oldest
                require(may_be_retention and last is not runs[-1], "no file holds what was sealed")
                self.audit.findings.add("oldest-missing", last.last.id, self.path)

    def _judge_adoptions(self):
        numbers = self._adoptions()
        digests = [sha256(file.data).hex() for file in self.files if file.is_adopted]
        present = {numbers[digest] for digest in digests if digest in numbers}
        if present and not self._adopter.expired:
            for number in sorted(set(numbers.values()) - present):
                if number > min(present):
                    identity = f"{self._adopter.id} {number}"
                    self.audit.findings.add("adopted-missing", identity, self.path)

    def _judge_other_files(self):
        for file in self._strays():
            self.audit.may_be_worse |= bool(self._lacking()) or file.fit == OWN
            if file.fit != SIBLING and not file.is_broken:
                self.audit.findings.add("unsealed", describe(file.data), self.path)
            elif file.fit != SIBLING:
                self.audit.may_be_worse = True
                self.audit.findings.add("unreadable", log=self.path)

    def _lacking(self):
        """The runs that have, or may have, text in a file that was not found."""
        return [
            run for run in self.runs if not run.data and (run.needs_file or not run.last.ending)
        ]

    def _strays(self):
        """The files whose text nothing accounts for."""
        known = [file for file in self.files if file.runs or file.is_adopted]
        others = [file for file in self.files if file.data and file not in known]
        return [file for file in others if not any(file.is_copy_of(each) for each in known)]
