"""Rules 1 and 2 of "Verifying": the ledger, and how each chain ends."""

import os
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote_to_bytes

from .control import LEDGER_FIELDS, Control, read_controls, read_evidence
from .errors import IncompleteError, UnusableError, require
from .keys import READING, SEALING
from .primitives import CONTROL, sha256
from .signed import SignedLedger


@dataclass
class Chain:
    opening: Control
    seed: bytes
    reading_seed: bytes
    ending: Control | None = None
    lost: bool = False
    entries: int = 0  # This and the next are known once the chain is verified.
    unreadable: int = 0


class KeyedLedger:
    """How the ledger is proven under an audit key."""

    def __init__(self, key):
        self._outers = {tree: tree.first_outer(key) for tree in (SEALING, READING)}
        self._ratchets = {}

    def start_volume(self, number):
        self._ratchets = {tree: tree.volume(outer, number) for tree, outer in self._outers.items()}
        self._outers = {tree: tree.next_outer(outer) for tree, outer in self._outers.items()}

    def take(self, record):
        """Raises unless it is authentic. Returns the seeds of the chain that it opens, if any."""
        trees = self._ratchets.items() if record.kind == "open" else ()
        seeds = [tree.chain(ratchet.key(CONTROL), record.text).state for tree, ratchet in trees]
        line = self._ratchets[SEALING].control(record.text)
        require(line == record.line, f"record {record['record']} is not authentic")
        self._ratchets[READING].advance()
        return seeds

    def check_head(self, head):
        line = self._ratchets[SEALING].head(head.text)
        require(line == head.line, "the ledger's head is not authentic")

    def excuse_head(self, head):
        """Any position's key is known, so no head needs an excuse."""


class Ledger:
    """Reads an export's ledger and snapshot, and raises unless both are sound."""

    def __init__(self, key, export):
        self.key = key
        self.chains = {}
        self.logs = {}  # Path: its chains, in ledger order.
        self.dropped = set()
        self._proofs = SignedLedger(key) if key.is_public else KeyedLedger(key)
        if read_evidence(export / "snapshot").startswith(b"#ql1 damaged\n"):
            raise IncompleteError("the host could not make the ledger's head")
        heads = read_controls(export / "snapshot")
        require(heads, "the snapshot is empty")
        self._read_volumes(export / "ledger", heads[0])
        self._attach_heads(heads[1:], sha256(heads[0].text).hex())

    def _read_volumes(self, directory, head):
        last = head.number("volume")
        require(last >= 1, "the ledger's head names no volume")
        ended = True
        for number in range(1, last + 1):
            records = read_controls(directory / f"{number:08}")
            self._check_opening(records, number, ended)
            self._proofs.start_volume(number)
            for position, record in enumerate(records, 1):
                self._read_record(record, (number, position))
            require("end" not in [r.kind for r in records[:-1]], "a record follows an end")
            ended = records[-1].kind == "end"
        self._proofs.excuse_head(head)
        require(head.kind == "head" and head.number("record") == len(records) + 1, "ledger cut")
        self._proofs.check_head(head)
        head.require_known(LEDGER_FIELDS)

    def _check_opening(self, records, number, previous_ended):
        require(records and records[0].kind == "volume", f"volume {number} has no opening")
        first = records[0]
        ours = (first["host"], first["installation"]) == (
            self.key.host,
            self.key.installation.hex(),
        )
        if number == 1 and not ours:
            raise UnusableError("the key is that of another installation")
        require(ours, f"volume {number} names another installation")
        if first["recovery"] == "1" and not previous_ended:
            raise IncompleteError(f"volume {number - 1} is declared to have lost its end")
        require(previous_ended, f"volume {number - 1} has no end")

    def _read_record(self, record, expected):
        place = (record.number("volume"), record.number("record"))
        require(place == expected, f"record {place} is out of place")
        seeds = self._proofs.take(record)
        record.require_known(LEDGER_FIELDS)
        if record.kind == "open":
            self._open(record, seeds)
        elif record.kind == "close":
            self._end(Control(record.enclosed), "close")
        elif record.kind == "lost" and record["chain"] in self.chains:
            self.chains[record["chain"]].lost = True
        elif record.kind == "drop":
            self.dropped.add(log_path(record))

    def _open(self, record, seeds):
        require(record["chain"] not in self.chains, "two chains share an id")
        chain = Chain(record, *seeds)
        self.chains[record["chain"]] = chain
        self.logs.setdefault(log_path(record), []).append(chain)

    def _end(self, ending, kind):
        require(ending.kind == kind, f"a {ending.kind} stands in place of a {kind}")
        chain = self.chains.get(ending["chain"])
        if chain and not chain.ending:
            chain.ending = ending

    def _attach_heads(self, heads, digest):
        last_chains = {chains[-1].opening["chain"] for chains in self.logs.values()}
        for head in heads:
            if head["chain"] in last_chains and head["snapshot"] == digest:
                self._end(head, "head")


def log_path(record):
    name = os.fsdecode(unquote_to_bytes(record["log"]))
    require(name.startswith("/") and os.path.normpath(name) == name, f"{name!r} is not canonical")
    return PurePosixPath(name)
