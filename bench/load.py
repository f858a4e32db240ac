"""The text that is logged: numbered lines of one length, or lines like those of real logs."""

import hashlib
import random
from collections.abc import Iterator
from pathlib import Path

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


class RealLines:
    """Those of a directory's *.log files, or else generated ones of like lengths."""

    def __init__(self, samples: Path) -> None:
        self._random = random.Random(1)
        texts = (path.read_bytes() for path in sorted(samples.glob("*.log")))
        self._lines = [line + b"\n" for text in texts for line in text.split(b"\n") if line]
        self.name = "real lines" if self._lines else "generated lines"
        if not self._lines:
            sizes = (64 + round(self._random.gammavariate(3, 22)) for _ in range(8000))
            self._lines = [next(blocks(1, size)) for size in sizes]

    def shuffled(self) -> list[bytes]:
        """Several times over, in an order that is too long for the processor to learn."""
        return self._random.choices(self._lines, k=32768)

    def block(self, megabytes: int) -> tuple[bytes, int]:
        """A text, and how many times over it makes a log of about that size."""
        text = b"".join(self.shuffled())
        return text, max(1, round(megabytes * 1e6 / len(text)))
