"""Rule 4 of "Verifying": the runs of one log, and what a file must hold to be one of them."""

from dataclasses import dataclass, field

from .chain import verify_chain
from .control import Control, read_evidence
from .errors import IncompleteError, require
from .primitives import sha256

SPARE_LIMIT = 65536


@dataclass
class Run:
    chains: list = field(default_factory=list)
    after_cut: Control | None = None  # The ending whose carried bytes start this run.

    @property
    def start(self):
        """The number of adopted or carried bytes."""
        if self.after_cut:
            return self.after_cut.number("cut")
        return self.chains[0].opening.number("offset")

    @property
    def end(self):
        return self.start + sum(chain.ending.number("bytes") for chain in self.chains)

    @property
    def ending(self):
        return self.chains[-1].ending if self.chains else self.after_cut


def form_runs(chains):
    runs, end = [], None
    for chain in chains:
        offset = chain.opening.number("offset")
        if not runs or (offset == 0 and runs[-1].chains):
            runs.append(Run())
        elif offset != end:
            raise IncompleteError("a chain follows text that nothing seals")
        runs[-1].chains.append(chain)
        end = chain.ending.number("end")
        if chain.ending["cut"] != "-":
            runs.append(Run(after_cut=chain.ending))
            end = chain.ending.number("cut")
    return runs


def pending_bytes(ending, export):
    if ending.kind != "head" or not ending.number("pending"):
        return b""
    pending = read_evidence(export / "pending" / ending["chain"])
    require(len(pending) == ending.number("pending") <= ending.number("bytes"), "wrong pending")
    return pending


def verify_run(run, data, spare, export):
    """Checks a file's `data`, which may stop within `spare`, the run's pending or carried bytes.

    Returns the run's bytes, and the lines of each of its intervals.
    """
    data = _completed(data, run.end, spare)
    _check_start(run, data[: run.start])
    intervals, at = [], run.start
    for chain in run.chains:
        length = chain.ending.number("bytes")
        intervals += verify_chain(chain, data[at : at + length], export)
        at += length
    return data, intervals


def _completed(data, end, spare):
    require(len(spare) <= SPARE_LIMIT or spare.count(b"\n") == 1, "too much is pending or carried")
    settled = end - len(spare)
    require(0 <= settled <= len(data), "a file is too short")
    require(spare.startswith(data[settled:end]), "a file differs from its pending bytes")
    return data[:settled] + spare


def _check_start(run, start):
    if start and not run.after_cut:
        require(sha256(start).hex() == run.chains[0].opening["adopted"], "adopted text changed")
    elif start and run.after_cut.kind == "close":
        require(sha256(start).hex() == run.after_cut["carried"], "carried text changed")
