"""Rules 1 and 2 of "Verifying": the ledger, and how each chain ends."""

import io
import itertools
import os
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import unquote_to_bytes

from .control import LEDGER_FIELDS, Control, read_controls, read_evidence
from .errors import IncompleteError, TamperedError, UnusableError, require
from .ids import Crash
from .keys import READING, SEALING
from .primitives import CONTROL, sha256
from .signed import SignedLedger

MOST_RECORDS = 2**20


@dataclass(eq=False)
class Chain:
    opening: Control
    seed: bytes
    reading_seed: bytes
    opened_at: int  # This and the next are indexes of the ledger's records.
    ended_at: int | None = None
    ending: Control | None = None
    lost: bool = False
    adoptions: dict = field(default_factory=dict)  # Its `adopt` records, by number.
    crash: Crash | None = None  # If its ending declares a doubt.
    expired: bool = False
    held_by_clock: bool = False  # It would have expired but for a step that is not accepted.

    @property
    def id(self):
        return self.opening["chain"]

    @property
    def offset(self):
        return self.opening.number("offset")

    @property
    def is_cut(self):
        return bool(self.ending) and self.ending["cut"] != "-"

    @property
    def is_doubted(self):
        return not self.ending or self.ending["doubt"] != "-"


@dataclass
class Volume:
    number: int
    opened_at: int
    records: list = field(default_factory=list)  # Up to the first line that is not authentic.
    rest: list = field(default_factory=list)  # The lines from there on.
    crash: Crash | None = None  # The one that it would belong to, if it is cut.

    @property
    def is_bare(self):
        return len(self.records) == 1 and not self.rest

    @property
    def is_ended(self):
        return self.records[-1].kind == "end"


class KeyedLedger:
    """How the ledger is proven under an audit key."""

    def __init__(self, key):
        trees = (SEALING, READING) if key.reads else (SEALING,)
        self._outers = {tree: tree.first_outer(key) for tree in trees}
        self._ratchets = {}

    def start_volume(self, number):
        self._ratchets = {tree: tree.volume(outer, number) for tree, outer in self._outers.items()}
        self._outers = {tree: tree.next_outer(outer) for tree, outer in self._outers.items()}

    def take(self, record):
        """Raises unless it is authentic. Returns the seeds of the chain that it opens, if any."""
        require(self._ratchets[SEALING].made(record), "a record is not authentic")
        trees = self._ratchets.items() if record.kind == "open" else ()
        seeds = [tree.chain(ratchet.key(CONTROL), record.text).state for tree, ratchet in trees]
        for ratchet in self._ratchets.values():
            ratchet.advance()
        return [*seeds, b""][:2]

    def check_head(self, head):
        ratchet = self._ratchets[SEALING].at(head.number("record"))
        require(ratchet.head(head.text) == head.line, "the ledger's head is not authentic")

    def excuse_head(self, head):
        """Any position's key is known, so no head needs an excuse."""


class Ledger:
    """What is authentic in an export's ledger and snapshot. `volumes.py` judges what is not."""

    def __init__(self, key, export):
        self.key = key
        self.volumes = []
        self.records = []
        self.chains = {}
        self.logs = {}  # Path: its chains, in ledger order.
        self.drops = {}  # Path: the indexes of its `drop` records.
        self.crashes = [Crash()]  # Another starts at each `open` record.
        self._proofs = SignedLedger(key) if key.is_public else KeyedLedger(key)
        if read_evidence(export / "snapshot").startswith(b"#ql1 damaged\n"):
            raise IncompleteError("the host could not make the ledger's head")
        if re.match(rb"#ql(?:[2-9]|[1-9][0-9]+) ", read_evidence(export / "snapshot")):
            raise IncompleteError("the snapshot is of a later format")
        heads = read_controls(export / "snapshot")
        require(heads and heads[0].kind == "head", "the ledger has no head")
        self.head = heads[0]
        for number in range(1, self.head.number("volume") + 1):
            self._read_volume(export / "ledger" / f"{number:08}", number)
        beyond = export / "ledger" / f"{len(self.volumes) + 1:08}"
        require(self.volumes and not beyond.exists(), "the head is not that of the last volume")
        self._check_head()
        self._attach_heads(heads[1:], sha256(self.head.text).hex())

    def _read_volume(self, path, number):
        volume = Volume(number, len(self.records))
        self._proofs.start_volume(number)
        lines = io.BytesIO(read_evidence(path)).readlines()
        for line in lines:
            try:
                record, seeds = self._authenticate(volume, line)
            except TamperedError:
                break
            self._take(record, seeds)
            volume.records.append(record)
            self.records.append(record)
        volume.rest = lines[len(volume.records) :]
        volume.crash = self.crashes[-1]
        require(volume.records, f"volume {number} has no opening")
        self.volumes.append(volume)

    def _authenticate(self, volume, line):
        record = Control(line)
        place = (record.number("volume"), record.number("record"))
        require(place == (volume.number, len(volume.records) + 1), "a record is out of place")
        require(line.endswith(b"\n") and not (volume.records and volume.is_ended), "a stray line")
        require((record.kind == "volume") == (not volume.records), "a misplaced volume record")
        if place == (1, 1) and not self._is_ours(record):
            raise UnusableError("the key is that of another installation")
        return record, self._proofs.take(record)

    def _is_ours(self, record):
        return (record["host"], record["installation"]) == self.key.names

    def _check_head(self):
        self._proofs.excuse_head(self.head)
        position = self.head.number("record")
        require(len(self.volumes[-1].records) < position <= MOST_RECORDS, "a misplaced head")
        self._proofs.check_head(self.head)
        self.head.require_known(LEDGER_FIELDS)

    def _take(self, record, seeds):
        record.require_known(LEDGER_FIELDS)
        if record.kind == "volume":
            require(self._is_ours(record), "a volume names another installation")
        elif record.kind == "open":
            self._open(record, seeds)
        elif record.kind == "adopt":
            self._adopt(record)
        elif record.kind == "close":
            self._end(Control(record.enclosed))
        elif record.kind == "lost":
            self._end(record)
        elif record.kind == "drop":
            self.drops.setdefault(log_path(record), []).append(len(self.records))

    def _open(self, record, seeds):
        require(record["chain"] not in self.chains, "two chains share an id")
        chains = self.logs.setdefault(log_path(record), [])
        is_first = not chains and record["prev"] == "-"
        require(is_first or "adopts" not in record.fields, "a later chain adopts files")
        chains.append(Chain(record, *seeds, opened_at=len(self.records)))
        self.chains[record["chain"]] = chains[-1]
        self.crashes.append(Crash())

    def _adopt(self, record):
        chain = self.chains.get(record["chain"])
        if not (self._has_gap_since(chain) if chain else self._has_pruned()):
            require(chain, "an adoption belongs to no chain")
            number, most = record.number("number"), int(chain.opening.fields.get("adopts", 0))
            require(1 <= number <= most, "an adoption was not announced")
            require(number not in chain.adoptions, "an adoption is repeated")
            require(chain.ended_at is None, "an adoption follows its chain's end")
            chain.adoptions[number] = record

    def _end(self, ending):
        require(ending.kind in ("close", "lost"), f"a {ending.kind} stands in place of a close")
        chain = self.chains.get(ending["chain"])
        if chain and chain.ended_at is None:
            chain.ended_at, chain.lost = len(self.records), ending.kind == "lost"
            chain.ending = None if chain.lost else ending
        self._note_doubt(chain, ending)

    def _note_doubt(self, chain, ending):
        counts = chain.ending is ending if chain else self._has_pruned()
        if counts and ending.fields.get("doubt", "-") != "-":
            self.crashes[-1].endings.append(ending)
            if chain:
                chain.crash = self.crashes[-1]

    def _has_gap_since(self, chain):
        """Its close may have been there. A recovery finishes an adoption in the next volume."""
        volumes = self.volumes[chain.opening.number("volume") - 1 :]
        pairs = itertools.pairwise(volumes)
        is_cut = any(not volume.is_ended and later.is_ended for volume, later in pairs)
        return is_cut or any(volume.is_bare for volume in volumes)

    def _has_pruned(self):
        return any(volume.is_bare for volume in self.volumes)

    def _attach_heads(self, heads, digest):
        last_chains = {chains[-1] for chains in self.logs.values()}
        for head in heads:
            require(head.kind == "head", f"a {head.kind} stands in place of a head")
            chain = self.chains.get(head["chain"])
            if chain in last_chains and chain.ended_at is None and not chain.ending:
                require(head["snapshot"] == digest, "a head belongs to another snapshot")
                chain.ending = head
            self._note_doubt(chain, head)


def place_of(record):
    return " ".join(record[name] for name in ("volume", "record", "time"))


def log_path(record):
    name = os.fsdecode(unquote_to_bytes(record["log"]))
    require(name.startswith("/") and os.path.normpath(name) == name, f"{name!r} is not canonical")
    return PurePosixPath(name)
