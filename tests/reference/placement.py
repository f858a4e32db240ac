"""Finds the file of each run of a log, by trying them."""

import functools
from typing import NamedTuple

from .errors import TamperedError, UnalignedError
from .files import File
from .names import OWN, SIBLING
from .runs import pending_bytes, read_run


class _Reading(NamedTuple):
    file: File
    data: bytes
    parts: list

    @property
    def is_whole(self):
        return all(part.proof.is_whole for part in self.parts)

    @property
    def proven(self):
        return sum(part.proof.size for part in self.parts)

    def give_to(self, run):
        run.data, run.parts = self.data, self.parts
        self.file.runs.insert(0, run)


def place_runs(log, export):
    """Goes from newest to oldest, since a run's carried bytes are in the next one's file."""
    search = _Search(log, export)
    for run in reversed(log.runs):
        search.place_whole(run)
    for run in reversed(log.runs):
        if run.parts is None and run.declares_loss:
            search.place_damaged(run)


class _Search:
    def __init__(self, log, export):
        self._log, self._export = log, export
        self._read_run = functools.cache(functools.partial(read_run, export=export))
        self._unaligned = None

    def place_whole(self, run):
        if reading := next((each for each in self._readings(run) if each.is_whole), None):
            reading.give_to(run)

    def place_damaged(self, run):
        self._unaligned = None
        readings = list(self._readings(run))
        if self._unaligned:
            raise self._unaligned
        if readings:
            max(readings, key=lambda reading: reading.proven).give_to(run)

    def _readings(self, run):
        spare, no_file = self._spare(run), (File(None, None, b""), b"")
        for file, data in [*self._candidates(run), *[no_file] * run.may_lack_file]:
            try:
                reading = _Reading(file, *self._read_run(run, data, spare))
            except TamperedError:
                continue
            except UnalignedError as error:
                self._unaligned = error
                continue
            if not file.path or self._is_known_by(run, reading):
                yield reading

    def _spare(self, run):
        if run.last.ending and run.last.ending.kind == "head":
            return pending_bytes(run.last, self._export)
        later = (other for other in self._log.runs if run.chains and other.carrier is run.last)
        return next((other.data[: other.carried] for other in later), b"")

    def _candidates(self, run):
        """With the text of each that no later run has. The likeliest comes first."""
        files, end = self._log.files, run.start + run.size
        shared = [file for file in files if file.runs and not file.runs[0].carrier]
        free = [file for file in files if not file.runs and (file.fit != OWN or self._is_last(run))]
        free.sort(key=lambda file: (file.fit != OWN, len(file.data) != end, file.fit == SIBLING))
        found = [(file, file.data[: file.runs[0].start]) for file in shared if not run.last.is_cut]
        return [(file, data) for file, data in [*found, *((f, f.data) for f in free)] if data]

    def _is_last(self, run):
        chains = self._log.chains
        later = chains[chains.index(run.last) + 1 :]
        is_emptied = run.chains and run.last.is_cut
        return not is_emptied and all(c.ending and c.ending["entries"] == "0" for c in later)

    def _is_known_by(self, run, reading):
        """Any file would do for a run of which nothing is proven."""
        file, ending = reading.file, run.last.ending
        if run.carrier or reading.proven:
            return True
        if file.fit == OWN and not file.runs and run is self._log.runs[-1]:
            return not ending or ending.fields.get("why") != "rotated"
        return run.start > 0 and self._log.starts_with_adopted(run, file.data)
