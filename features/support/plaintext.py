"""Lets steps find their lines in an encrypted log, with the keys of the scenario's host."""

import re

from reference.keys import READING, read_key
from reference.primitives import CONTROL
from reference.reading import Reader

from . import state

CHUNK = re.compile(rb"[A-Za-z0-9+/]{44,}=*")
MOST_POSITIONS = 400  # In a chain that is searched.


def reader_of(key_path, opening):
    """For the chain that this `open` record starts."""
    outer = READING.first_outer(read_key(key_path))
    for _ in range(1, opening.number("volume")):
        outer = READING.next_outer(outer)
    ledger = READING.volume(outer, opening.number("volume"))
    while ledger.position < opening.number("record"):
        ledger.advance()
    return Reader(opening["cipher"], READING.chain(ledger.key(CONTROL), opening.text).state)


class _Glasses:
    def __init__(self):
        self.host = None
        self._readers = {}
        self._seen = {}

    def text_of(self, line):
        """The text of an entry that is one chunk. Any other line stands for itself."""
        match = self.host and "encrypt" in self.host.settings and CHUNK.match(line)
        if not match:
            return line
        if match[0] not in self._seen:
            self._seen[match[0]] = self._search(match[0])
        return self._seen[match[0]] or line

    def _search(self, chunk):
        readers = [self._reader(opening) for opening in state.records(self.host.state, "open")]
        for position in range(2, MOST_POSITIONS):
            for reader in filter(None, reversed(readers)):
                if opened := reader.open(chunk, position, 1):
                    return opened[0] + b"\n"
        return None

    def _reader(self, opening):
        if opening["cipher"] != "none" and opening["chain"] not in self._readers:
            self._readers[opening["chain"]] = reader_of(self.host.key, opening)
        return self._readers.get(opening["chain"])


GLASSES = _Glasses()
