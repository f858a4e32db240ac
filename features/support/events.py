"""Finds and changes the numbered lines that `Log.new_messages` makes, wherever they are now."""

import re
from pathlib import Path
from typing import NamedTuple

from .host import DEFAULT_LOG
from .logfile import split_lines
from .plaintext import CHUNK, GLASSES

FORGED = b"sshd[1]: nothing happened here\n"


class Place(NamedTuple):
    path: Path
    line: int  # From 1.


def number_of(line):
    return int(re.search(rb"event (\d+) of", line)[1])


def find(directory, number, log=DEFAULT_LOG):
    """The first place of an event, or None."""
    label = f"event {number:04} of {log}".encode()
    for path in sorted(directory.iterdir()):
        for index, line in enumerate(read(path), 1):
            if label in GLASSES.text_of(line):
                return Place(path, index)
    return None


def read(path):
    return split_lines(path.read_bytes())


def splice(path, first, count, new=()):
    """Replaces `count` lines from line `first`, or all if it is None. Keeps the file's inode."""
    lines = read(path)
    span = slice(first - 1, None if count is None else first - 1 + count)
    old, lines[span] = lines[span], new
    with path.open("r+b") as file:
        file.writelines(lines)
        file.truncate()
    return old


def line_at(place):
    return read(place.path)[place.line - 1]


def doctored(line, address=b"192.0.2.8"):
    if CHUNK.match(line):
        return line[:20] + address + line[29:]
    assert b"192.0.2.7" in line, line
    return line.replace(b"192.0.2.7", address)
