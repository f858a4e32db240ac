"""Reads a state directory, as "State directory" in docs/format.md describes it."""

import re
import struct
from typing import NamedTuple

from reference.chain import tag_size
from reference.control import Control
from reference.primitives import Ratchet, sha256

from .logfile import split_lines

SLOT_IS_OPEN = 2


class LedgerKeys(NamedTuple):
    volume: int
    ratchet: Ratchet
    next_outer: bytes


def ledger_keys(state):
    """The current keys of the sealing tree."""
    sector = (state / "ledger.key").read_bytes()
    assert sector.startswith(b"qlledg1\n"), "ledger.key has another magic"
    assert sha256(sector[:480]) == sector[480:], "ledger.key has a wrong checksum"
    volume, records = struct.unpack_from("=QQ", sector, 40)
    return LedgerKeys(volume, Ratchet(sector[80:96], records), sector[112:144])


def chain_keys(state):
    """The current key and aggregate of each open chain, by its id."""
    ratchets = {}
    for path in (state / "logs").iterdir():
        slot = path.read_bytes()
        if slot.startswith(b"qlslot1\n" + struct.pack("=Q", SLOT_IS_OPEN)):
            cursor = 384 if slot[256:272] == slot[384:400] else 256
            key, aggregate, taken = struct.unpack_from("=16s16sQ", slot, cursor)
            ratchets[slot[16:32].hex()] = Ratchet(key, taken, aggregate)
    return ratchets


def synced_bytes(state, log_path):
    slot = state / "logs" / sha256(bytes(log_path))[:16].hex()
    return struct.unpack_from("=Q", slot.read_bytes(), 160)[0]


def change_boot_id(state, boot_id):
    """Makes the state look as if it had been written before the machine last started."""
    sector = bytearray((state / "ledger.key").read_bytes())
    sector[24:40] = boot_id
    (state / "ledger.key").write_bytes(sector[:480] + sha256(bytes(sector[:480])))
    for path in (state / "logs").iterdir():
        slot = path.read_bytes()
        if slot.startswith(b"qlslot1\n"):
            path.write_bytes(slot[:48] + boot_id + slot[64:])


def tag_file_parts(path):
    """A match for each control entry, and for each record, whose tag is group 1."""
    data = path.read_bytes()
    size = tag_size(Control(data[: data.index(b"\n")]))
    return list(re.finditer(rb"#ql1 [^\n]*\n|\x01(.{%d})" % size, data, re.DOTALL))


def volumes(evidence):
    return sorted((evidence / "ledger").iterdir())


def records(evidence, kind):
    """The ledger's whole records of one kind, from a state directory or an export."""
    lines = (line for path in volumes(evidence) for line in split_lines(path.read_bytes()))
    controls = (Control(line) for line in lines if line.endswith(b"\n"))
    return [control for control in controls if control.kind == kind]
