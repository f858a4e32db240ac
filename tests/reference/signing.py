"""A writer's side of a series, from "Private keys" in docs/spec/format-public.md.

The verifier does not use it. It lets tests predict what a writer will sign, and play an intruder.
"""

import functools
import itertools

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from .control import Control
from .keys import SEALING
from .primitives import CONTROL, NEXT, ZERO, f, kdf, le64, xor
from .ristretto import BASE, ORDER, combination, encode
from .series import announced_by, commitment, first_serial, line_keys, salted_tag, statement_of
from .signatures import ED25519, IBS, SPANS, challenge, hs, identity_hash


def derive(state, label, length=32):
    return kdf(f(state, CONTROL), label, b"", length)


@functools.lru_cache(maxsize=4096)
def advanced(state, steps):
    for _ in range(steps):
        state = f(state, NEXT)
    return state


def _times_base(scalar):
    return encode(combination((scalar, BASE)))


def _ed25519_key(state):
    return Ed25519PrivateKey.from_private_bytes(derive(state, "ed25519 key"))


@functools.lru_cache(maxsize=4096)
def public_key(scheme, state):
    if scheme == IBS:
        return _times_base(hs("master", derive(state, "ibs seed")))
    return _ed25519_key(state).public_key().public_bytes(Encoding.Raw, PublicFormat.Raw)


def announce(scheme, serial, state):
    keys = b""
    for target in (first_serial(scheme, g) for g in announced_by(scheme, serial)):
        state, serial = advanced(state, target - serial), target
        keys += public_key(scheme, state)
    return keys


def extract(state, serial):
    """Z, R and y of a serial, from the state of the first serial of its generation."""
    seed, master = derive(state, "ibs seed"), public_key(IBS, state)
    r = hs("extract", seed + le64(serial))
    y = r + identity_hash(master, _times_base(r), serial) * hs("master", seed)
    return master, _times_base(r), (y % ORDER).to_bytes(32, "little")


class Signer:
    """The key of one serial after another. `stock` is the slot's."""

    def __init__(self, scheme, serial, state, stock=b""):
        self.scheme, self.serial, self.state, self.stock = scheme, serial, state, stock
        self._first = None  # The state of the generation's first serial, if it has been seen.

    def advance(self):
        if self.serial % SPANS[self.scheme] == 1:
            self._first = self.state
        self.serial, self.state = self.serial + 1, f(self.state, NEXT)

    def line(self, text, salt=None, commit=ZERO, keys=b"", opens=b""):
        salt = derive(self.state, "salt", 16) if salt is None else salt
        values = {"salt": salt, "commit": commit, "keys": keys}
        proof = {"opens": opens.hex()} if opens else {}
        proof |= {name: value.hex() if any(value) else "-" for name, value in values.items()}
        proof["sig"] = self.sign(statement_of(Control.of_text(text), proof)).hex()
        return text + "".join(f" {name}={value}" for name, value in proof.items()).encode()

    def announcement(self):
        return announce(self.scheme, self.serial, self.state)

    def sign(self, message):
        if self.scheme == ED25519:
            return _ed25519_key(self.state).sign(message)
        master, extraction, y = self.identity_key()
        a = hs("nonce", y + message)
        c = challenge(master, extraction, self.serial, _times_base(a), message)
        b = (a + c * int.from_bytes(y, "little")) % ORDER
        return extraction + _times_base(a) + b.to_bytes(32, "little")

    def identity_key(self):
        place = (self.serial - 1) % SPANS[IBS]
        if place == 0 or self._first:
            return extract(self._first if place else self.state, self.serial)
        stored = self.stock[32 + 64 * (place - 1) :][:64]
        return self.stock[:32], stored[:32], xor(stored[32:], derive(self.state, "ibs mask"))


@functools.cache
def _interval_keys(state):
    """The line keys that have been made so far, and the source of the rest."""
    return [], line_keys(derive(state, "salt", 16))


class ChainSigner:
    """Stands in for a chain's Ratchet."""

    def __init__(self, signer, chain, taken=0, entries=0, lines=0, aggregate=ZERO):
        self.signer, self.chain = signer, chain
        self.taken, self.entries, self.lines, self.aggregate = taken, entries, lines, aggregate

    @property
    def position(self):
        return self.taken + 1

    def tag(self, entry, _suite=None):
        known, further = _interval_keys(self.signer.state)
        known += itertools.islice(further, max(0, self.lines + 1 - len(known)))
        tag = salted_tag(known[self.lines], entry)
        self.aggregate = commitment(self.chain, self.entries, [tag], self.aggregate)
        self.taken, self.entries, self.lines = self.taken + 1, self.entries + 1, self.lines + 1
        return tag

    def control(self, text):
        keys = self.signer.announcement() if text.startswith(b"#ql1 checkpoint ") else b""
        line = self.head(text, keys) if self.taken else text
        self.taken, self.lines, self.aggregate = self.taken + 1, 0, ZERO
        self.signer.advance()
        return line

    def head(self, text, keys=b""):
        return self.signer.line(text, None if self.lines else ZERO, self.aggregate, keys)


class LedgerSigner:
    """Stands in for a volume's Ratchet. `next_outer` is that of the volume after `volume`."""

    def __init__(self, ratchet, volume, next_outer):
        self.signer = Signer(ED25519, ratchet.taken, ratchet.state)
        self.taken, self.volume, self.next_outer = ratchet.taken, volume, next_outer

    @property
    def position(self):
        return self.taken + 1

    def key(self, purpose):
        return f(self.signer.state, purpose)

    def control(self, text):
        record, keys, opens = Control.of_text(text), self.signer.announcement(), b""
        if record.kind == "volume":
            keys, opens = self._later_volumes(), keys
        elif record.kind == "open":
            seed = SEALING.chain(self.key(CONTROL), text).state
            opens = announce(IBS if record["proof"] == IBS else ED25519, 0, seed)
        line = self.signer.line(text, keys=keys, opens=opens)
        self.taken += 1
        self.signer.advance()
        return line

    def head(self, text):
        return self.signer.line(text, ZERO)

    def _later_volumes(self):
        wanted, outer, keys = announced_by(ED25519, self.volume), self.next_outer, b""
        for volume in range(self.volume + 1, wanted[-1] + 1):
            if volume in wanted:
                keys += public_key(ED25519, SEALING.volume(outer, volume).state)
            outer = SEALING.next_outer(outer)
        return keys
