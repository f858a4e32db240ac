"""The entries of an encrypted chain: "Encryption" of the page on suites and ciphers."""

import base64
import binascii
import re

from . import intermac
from .primitives import CONTROL, DATA, Ratchet, sha256


def parse_cipher(value):
    """The cipher's name and the chunk length, or None."""
    match = re.fullmatch("(aes-gcm|chacha20-poly1305)/([1-9][0-9]*)", value)
    return (match[1], int(match[2])) if match and 16 <= int(match[2]) <= 16384 else None


def key_check(opening, key, number):
    """What follows chunk `number` of a message, in the chain with that `open` record."""
    is_signed = opening["proof"] != "hmac"
    return sha256(b"\x03" + key + number.to_bytes(4, "big"))[:16] if is_signed else b""


def open_chunk(opening, key, line, nonce):
    """Its text and whether it is a last one, or None. `nonce` is a position and a number."""
    try:
        chunk = base64.b64decode(line.removesuffix(b"\n"), validate=True)
    except binascii.Error:
        return None
    cipher, chunk_length = parse_cipher(opening["cipher"])
    chunk, check = chunk[: chunk_length + 17], chunk[chunk_length + 17 :]
    if len(chunk) != chunk_length + 17 or check != key_check(opening, key, nonce[1]):
        return None
    return intermac.decrypt_chunk(cipher, key, *nonce, chunk)


class Reader:
    """Takes a chain's lines in order. The text of each entry goes to `entries`, with an LF."""

    def __init__(self, opening, seed):
        self.opening = opening
        self.entries = []
        self.unreadable = 0
        self._ratchet = Ratchet(seed)
        self._keys = []
        self._begun = None  # The position of its first chunk, and the text of each.

    def key(self, position):
        while len(self._keys) < position:
            self._keys.append(self._ratchet.key(DATA) + self._ratchet.key(CONTROL))
            self._ratchet.advance()
        return self._keys[position - 1]

    def write(self, position, text):
        """The lines of an entry whose first chunk is at this position."""
        key = self.key(position)
        chunks = intermac.encrypt(*parse_cipher(self.opening["cipher"]), key, position, text)
        return [
            base64.b64encode(chunk + key_check(self.opening, key, number)) + b"\n"
            for number, chunk in enumerate(chunks, 1)
        ]

    def open(self, line, first, number):
        return open_chunk(self.opening, self.key(first), line, (first, number))

    def take(self, position, line):
        begun, self._begun = self._begun, None
        for first, parts in filter(None, [begun, (position, [])]):
            if opened := self.open(line, first, len(parts) + 1):
                parts.append(opened[0])
                if opened[1]:
                    self.entries.append(b"".join(parts) + b"\n")
                else:
                    self._begun = first, parts
                return
        self.unreadable += 1
