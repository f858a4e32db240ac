"""Lets steps find their lines in an encrypted log, with the keys of the scenario's host."""

import functools
import re

from reference.keys import READING, read_key
from reference.primitives import CONTROL
from reference.reading import Reader

from . import state
from .logfile import split_lines

CHUNK = re.compile(rb"[A-Za-z0-9+/]{44,}=*")
MOST_POSITIONS = 400  # In a chain that is searched.


@functools.cache
def _volume(key, number):
    """A volume's ratchet in the reading tree, and the control keys that it has given so far."""
    outer = READING.first_outer(key)
    for _ in range(1, number):
        outer = READING.next_outer(outer)
    return READING.volume(outer, number), []


def reader_of(key_path, opening):
    """For the chain that this `open` record starts."""
    ledger, keys = _volume(read_key(key_path), opening.number("volume"))
    while len(keys) < opening.number("record"):
        keys.append(ledger.key(CONTROL))
        ledger.advance()
    seed = READING.chain(keys[opening.number("record") - 1], opening.text).state
    return Reader(opening, seed)


class _Glasses:
    def __init__(self):
        self.host = None
        self._readers = {}
        self._seen = {}
        self._last = None  # The reader and the position of the last find.

    def text_of(self, line):
        """The text of an entry that is one chunk. Any other line stands for itself."""
        match = self.host and "encrypt" in self.host.settings and CHUNK.match(line)
        if not match:
            return line
        if match[0] not in self._seen:
            self._seen[match[0]] = self._search(match[0])
        return self._seen[match[0]] or line

    def read(self, data):
        return b"".join(map(self.text_of, split_lines(data)))

    def _search(self, chunk):
        for reader, position in self._places():
            if opened := reader.open(chunk, position, 1):
                self._last = reader, position
                return opened[0] + b"\n"
        return None

    def _places(self):
        """A line mostly follows the one before, or a checkpoint after that."""
        if self._last:
            reader, position = self._last
            yield from ((reader, position + step) for step in (1, 2))
        readers = [self._reader(opening) for opening in state.records(self.host.state, "open")]
        for position in range(2, MOST_POSITIONS):
            yield from ((reader, position) for reader in reversed(readers) if reader)

    def _reader(self, opening):
        if opening["cipher"] != "none" and opening["chain"] not in self._readers:
            self._readers[opening["chain"]] = reader_of(self.host.key, opening)
        return self._readers.get(opening["chain"])


GLASSES = _Glasses()
