"""The text that is logged: numbered lines of one length."""

import hashlib
from collections.abc import Iterator

PRIORITY = b"<38>"
FILLER = b"Accepted publickey for alice from 192.0.2.10 port 50122 ssh2 "
LINES_IN_BLOCK = 4096


def label(number: int) -> bytes:
    return b"Oct 11 22:14:15 web1 sshd[4242]: %012d " % number


def blocks(count: int, size: int, prefix: bytes = b"") -> Iterator[bytes]:
    """`count` lines of `size` bytes, LF included, each after `prefix`."""
    room = size - len(label(0)) - 1
    tail = (FILLER * room)[:room] + b"\n"
    for first in range(0, count, LINES_IN_BLOCK):
        numbers = range(first, min(first + LINES_IN_BLOCK, count))
        yield b"".join(prefix + label(number) + tail for number in numbers)


def digest(count: int, size: int) -> str:
    sha256 = hashlib.sha256()
    for block in blocks(count, size):
        sha256.update(block)
    return sha256.hexdigest()
