"""The cryptography: "Primitives", the evolving key, and the two MACs of a control entry."""

import hashlib
import hmac
import zlib

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from . import suites

ZERO = bytes(16)
XMAC_LIMIT = 917_308
NEXT, DATA, CONTROL, HEAD = range(4)

# Applies the permutation to each 16-byte block of its argument.
pi = Cipher(algorithms.AES(ZERO), modes.ECB()).encryptor().update


def xor(a, b):
    return (int.from_bytes(a, "big") ^ int.from_bytes(b, "big")).to_bytes(len(a), "big")


def le64(number):
    return number.to_bytes(8, "little")


def sha256(data):
    return hashlib.sha256(data).digest()


def f(state, x):
    return xor(pi(xor(state, x.to_bytes(16, "little"))), state)


def xmac(key, message):
    pieces = [message[at : at + 14] for at in range(0, len(message), 14)] or [b""]
    counters = [*range(1, len(pieces)), len(pieces) + 14 - len(pieces[-1])]
    blocks = b"".join(
        counter.to_bytes(2, "little") + piece.ljust(14, b"\0")
        for counter, piece in zip(counters, pieces, strict=True)
    )
    return xor(key, _fold(pi(xor(blocks, key * len(pieces)))))


def _fold(blocks):
    """The XOR of all 16-byte blocks."""
    while len(blocks) > 16:
        half = len(blocks) // 32 * 16
        blocks = xor(blocks[:half], blocks[half : 2 * half]) + blocks[2 * half :]
    return blocks


def kdf(key, label, context, length):
    info = b"quicklog 1 " + label.encode() + b"\0" + context
    return HKDF(hashes.SHA256(), length, None, info).derive(key)


def fingerprint(line):
    return f"{zlib.crc32(line[:1024]):08x}"


def commit(key, aggregate):
    return hmac.digest(key, b"quicklog 1 commit\0" + aggregate, "sha256")[:16]


def control_mac(key, position, commitment, text):
    return hmac.digest(key, b"quicklog 1 control\0" + le64(position) + commitment + text, "sha256")


class Ratchet:
    """A chain's or a volume's evolving key, after `taken` positions."""

    def __init__(self, state, taken=0, aggregate=ZERO):
        self.state = state
        self.taken = taken
        self.aggregate = aggregate

    @property
    def position(self):
        """The next free position."""
        return self.taken + 1

    def key(self, purpose):
        return f(self.state, purpose)

    def advance(self):
        self.state = f(self.state, NEXT)
        self.taken += 1

    def at(self, position):
        """A copy whose next free position is this one, with no aggregate."""
        later = Ratchet(self.state, self.taken)
        while later.position < position:
            later.advance()
        return later

    def made(self, control):
        """Whether a control entry is authentic here, whatever it commits to."""
        key = self.key(HEAD if control.kind == "head" else CONTROL)
        commitment = b"" if control.signed else bytes.fromhex(control.line[-101:-69].decode())
        mac = control_mac(key, self.position, commitment, control.text)
        return control.line.endswith(f" mac={mac.hex()}".encode())

    def tag(self, entry, suite="xmac"):
        """Takes the positions of a data entry, and returns its tag."""
        tag = ZERO
        for at in range(0, len(entry), XMAC_LIMIT):
            if suite == "xmac":
                tag = xor(tag, xmac(self.key(DATA), entry[at : at + XMAC_LIMIT]))
            elif at == 0:
                tag = suites.tag(suite, *suites.key_pair(self.key(DATA)), entry)
            self.advance()
        self.aggregate = xor(self.aggregate, tag)
        return tag

    def control(self, text):
        """Takes a position, and returns the control entry with this text, without an LF."""
        line = self._sign(CONTROL, text)
        self.aggregate = ZERO
        self.advance()
        return line

    def head(self, text):
        return self._sign(HEAD, text)

    def _sign(self, purpose, text):
        key = self.key(purpose)
        commitment = commit(key, self.aggregate)
        mac = control_mac(key, self.position, commitment, text)
        return text + f" commit={commitment.hex()} mac={mac.hex()}".encode()
