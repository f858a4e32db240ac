"""Rules 4 and 5 of "Verifying": gives each run of a log a file, and judges the other files."""

import contextlib

from .chain import require_provable
from .errors import OnlyIncompleteError, TamperedError, require
from .names import File
from .runs import form_runs, pending_bytes, verify_run

NO_FILE = File("", False, b"")


def verify_log(chains, files, export):
    """Returns the number of data entries, if the log is intact."""
    for chain in chains:
        require_provable(chain)
    search = _Search(files, export)
    search.place_all(form_runs(chains))
    search.judge_leftovers()
    if search.doubts:
        raise OnlyIncompleteError(search.doubts[0])
    if any(chain.unreadable for chain in chains):
        raise OnlyIncompleteError("a sealed chunk cannot be decrypted")
    return sum(chain.entries for chain in chains)


class _Search:
    def __init__(self, files, export):
        self.unclaimed = list(files)
        self.export = export
        self.claimed = []
        self.intervals = []
        self.doubts = []

    def place_all(self, runs):
        """Goes from newest to oldest, since a run's carried bytes are in the next one's file."""
        spare = pending_bytes(runs[-1].ending, self.export)
        found = []
        for run in reversed(runs):
            data = self._place(run, spare, last=run is runs[-1])
            spare = data[: run.start] if data and run.after_cut else b""
            if run.end:
                found.append(data is not None)
        if not all(found):
            only_oldest = found[0] and found == sorted(found, reverse=True)
            require(only_oldest and not self.unclaimed, "no file holds what was sealed")
            self.doubts.append("the oldest files are missing")

    def _place(self, run, spare, last):
        candidates = [file for file in self.unclaimed if run.end and (last or not file.current)]
        candidates.sort(key=lambda file: (not file.current, abs(len(file.data) - run.end)))
        for file in [*candidates, NO_FILE]:
            with contextlib.suppress(TamperedError):
                data, intervals = verify_run(run, file.data, spare, self.export)
                break
        else:
            return None
        self.intervals += intervals
        self._claim(file, run)
        return data

    def _claim(self, file, run):
        if len(file.data) > run.end:
            require(run.ending.kind == "close", f"{file.name} has text after its head")
            self.doubts.append(f"{file.name} has text after its close")
        if file is not NO_FILE:
            self.unclaimed.remove(file)
            self.claimed.append(file.data)

    def judge_leftovers(self):
        sealed_texts = [b"".join(lines) for lines in self.intervals if lines]
        for file in self.unclaimed:
            if not file.data or (file.data in self.claimed and not file.current):
                continue
            holds_sealed = any(text in file.data for text in sealed_texts)
            require(not holds_sealed, f"{file.name} holds sealed text, but is no copy")
            if file.current:
                self.doubts.append(f"{file.name} is not sealed")
