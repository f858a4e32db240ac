"""Reads a state directory, as docs/spec/state-directory.md describes it."""

import re
import struct
from typing import NamedTuple

from reference.chain import tag_size
from reference.control import Control, read_from_tag_file
from reference.primitives import Ratchet, sha256
from reference.signatures import ED25519, IBS
from reference.signing import ChainSigner, LedgerSigner, Signer

from .logfile import split_lines

SLOT_IS_OPEN = 2
SIGNATURES = {1: ED25519, 2: IBS}


class LedgerKeys(NamedTuple):
    volume: int
    ratchet: Ratchet | LedgerSigner
    next_outer: bytes


def ledger_keys(state):
    """The current keys of the sealing tree."""
    sector = (state / "ledger.key").read_bytes()
    assert sector[:8] in (b"qlledg1\n", b"qlledg2\n", b"qlledg3\n"), "ledger.key has another magic"
    assert sha256(sector[:480]) == sector[480:], "ledger.key has a wrong checksum"
    volume, records = struct.unpack_from("=QQ", sector, 40)
    ratchet, outer = Ratchet(sector[80:96], records), sector[112:144]
    is_public = not sector.startswith(b"qlledg1\n")
    return LedgerKeys(volume, LedgerSigner(ratchet, volume, outer) if is_public else ratchet, outer)


def chain_keys(state):
    """The current key and aggregate of each open chain, by its id."""
    ratchets = {}
    for path in (state / "logs").iterdir():
        slot = path.read_bytes()
        if slot.startswith(b"qlslot1\n" + struct.pack("=Q", SLOT_IS_OPEN)):
            ratchets[slot[16:32].hex()] = _keys_of(slot)
    return ratchets


def _keys_of(slot):
    cursor = 384 if slot[256:272] == slot[384:400] else 256
    key, aggregate, taken, _, entries, _, lines = struct.unpack_from("=16s16s5Q", slot, cursor)
    scheme = SIGNATURES.get(struct.unpack_from("=Q", slot, 248)[0])
    if not scheme:
        return Ratchet(key, taken, aggregate)
    key = bytes([key[0] ^ lines % 256]) + key[1:]
    signer = Signer(scheme, taken - entries, key, slot[6176:8192])
    return ChainSigner(signer, slot[16:32], taken, entries, lines, aggregate)


def unsigned_entries(state):
    return sum(keys.lines for keys in chain_keys(state).values() if isinstance(keys, ChainSigner))


def is_settled(state, log_path):
    """Whether every entry of the log is signed, and nothing is pending."""
    slot = (state / "logs" / sha256(bytes(log_path))[:16].hex()).read_bytes()
    size, lines = struct.unpack_from("=QQ", slot, 256 + 56)
    return slot[256:384] == slot[384:512] and not lines and slot[136:144] == struct.pack("=Q", size)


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
    size = tag_size(read_from_tag_file(data[: data.index(b"\n")]))
    return list(re.finditer(rb"#ql1 [^\n]*\n|\x01(.{%d})" % size, data, re.DOTALL))


def volumes(evidence):
    return sorted((evidence / "ledger").iterdir())


def records(evidence, kind):
    """The ledger's whole records of one kind, from a state directory or an export."""
    lines = (line for path in volumes(evidence) for line in split_lines(path.read_bytes()))
    controls = (Control(line) for line in lines if line.endswith(b"\n"))
    return [control for control in controls if control.kind == kind]
