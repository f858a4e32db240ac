"""Rule 4 of "Verifying": the runs of one log, and what a file must hold to be one of them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .chain import Proof
from .control import read_evidence
from .errors import UnalignedError, require
from .ledger import Chain
from .primitives import sha256

SPARE_LIMIT = 65536


class Part(NamedTuple):
    """One chain's share of a file."""

    proof: Proof
    rest: bytes  # The text after what it proves, up to the next chain or the end of the file.


@dataclass(eq=False)
class Run:
    chains: list = field(default_factory=list)
    carrier: Chain | None = None  # The chain whose carried bytes start this run.
    parts: list | None = None  # This and the next are known once it is placed.
    data: bytes = b""  # Its file's text, completed from pending or carried bytes.

    @property
    def carried(self):
        return self.carrier.ending.number("cut") if self.carrier else 0

    @property
    def start(self):
        return self.chains[0].offset if self.chains else self.carried

    @property
    def size(self):
        return sum(chain.ending.number("bytes") for chain in self.chains if chain.ending)

    @property
    def last(self):
        return self.chains[-1] if self.chains else self.carrier

    @property
    def declares_loss(self):
        return any(chain.is_doubted or chain.is_cut for chain in self.chains)

    @property
    def needs_file(self):
        ending = self.last.ending
        if self.carrier:
            return self.carrier.ending.kind == "close"
        elsewhere = [ending.fields.get(name, "-") for name in ("pending", "cut")] if ending else []
        return self.size > max([0, *(int(count) for count in elsewhere if count != "-")])

    @property
    def may_lack_file(self):
        """Whether it is empty, or the host declares that its file was lost."""
        if not self.needs_file:
            return True
        if self.last.is_cut and self.last.ending["copied"] == "0" and len(self.chains) == 1:
            return True
        endings = [chain.ending for chain in self.chains if chain.ending]
        synced = [end for end in endings if end.number("bytes") and end["doubt"] not in ("0", "1")]
        return not (synced or self.carrier)


def form_runs(chains):
    """In the order of their last chains."""
    runs = []
    for chain in chains:
        earlier = (run for run in reversed(runs) if _goes_on(chain, run, run is runs[-1]))
        run = next(earlier, None) or Run()
        runs = [*(other for other in runs if other is not run), run]
        run.chains.append(chain)
        if chain.is_cut and chain.ending.number("cut"):
            runs.append(Run(carrier=chain))
    return runs


def _goes_on(chain, run, is_latest):
    if not run.chains:
        return is_latest and chain.offset >= run.carried
    if chain.offset == 0 or run.last.is_cut:
        return False
    if not run.last.ending:
        return is_latest and chain.offset >= run.last.offset
    return chain.offset == run.last.ending.number("end")


def pending_bytes(chain, export):
    ending = chain.ending
    if not ending or ending.kind != "head" or not ending.number("pending"):
        return b""
    pending = read_evidence(export / "pending" / chain.id)
    require(len(pending) == ending.number("pending") <= ending.number("bytes"), "wrong pending")
    require(ending["cut"] in ("-", ending["pending"]), "what is pending is not what is carried")
    return pending


def read_run(run, data, spare, export):
    """Checks a file's `data`, which may stop within `spare`, the run's pending or carried bytes.

    Returns the completed data, and a Part for each chain. Only a declared loss leaves one unproven.
    """
    require(len(spare) <= SPARE_LIMIT or spare.count(b"\n") == 1, "too much is pending or carried")
    if not run.chains:
        return _read_carried(run, data, spare), []
    data = _with_line_end(run, _completed(run, data, spare) if spare else data)
    require(len(data) >= run.start or run.declares_loss, "a file ends before its first chain")
    _read_carried(run, data, b"")
    parts, at = [], run.start
    for chain, later in zip(run.chains, [*run.chains[1:], None], strict=True):
        end = len(data)
        if later:
            end = later.offset if chain.is_doubted else at + chain.ending.number("bytes")
        proof = Proof(chain, data[at:end], export)
        require(proof.is_whole or chain.is_doubted or chain.is_cut, proof.fault)
        parts.append(Part(proof, data[at + proof.size : end]))
        at = end
    end = len(data) - len(parts[-1].rest)
    if spare and not parts[-1].proof.is_whole:
        raise UnalignedError("pending or carried bytes follow a declared loss")
    require(data[:end].endswith(spare), "pending or carried bytes are not the chain's last")
    return data, parts


def _completed(run, data, spare):
    ending = run.last.ending
    end = ending.number("end") if run.declares_loss else run.start + run.size
    settled = end - len(spare)
    if len(data) < settled and run.declares_loss:
        raise UnalignedError("pending or carried bytes follow a declared loss")
    require(0 <= settled <= len(data), "a file is too short")
    return data + spare[len(data) - settled :]


def _with_line_end(run, data):
    """The host's recovery will end a line that the crash tore."""
    ending = run.last.ending
    if not (ending and ending.kind == "head" and run.last.is_doubted) or run.last.is_cut:
        return data
    has_written = len(data) > ending.number("end") or ending["bytes"] != ending["pending"]
    return data + b"\n" if has_written and data[-1:] not in (b"", b"\n") else data


def _read_carried(run, data, pending):
    if run.carrier and run.carrier.ending.kind == "close":
        digest = sha256(data[: run.carried]).hex()
        require(digest == run.carrier.ending["carried"], "carried text has changed")
    elif run.carrier:
        require(pending.startswith(data), "an emptied file has more than the carried bytes")
    return data
