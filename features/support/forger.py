"""Rewrites a line of an exported signed log, with all that anyone can compute from it."""

from pathlib import Path

from reference.control import read_from_tag_file
from reference.primitives import fingerprint
from reference.series import commitment, line_keys, salted_tag, serial_of, unhex

from . import events, state
from .host import exported


def checkpoints(tag_file):
    """Each checkpoint, with its match in the file."""
    parts = [part for part in state.tag_file_parts(tag_file) if not part[1]]
    return [(read_from_tag_file(part[0]), part) for part in parts[1:]]


class Forgery:
    """Of an event in the export's one chain, which is in tags mode. The file's size stays."""

    def __init__(self, export, number):
        (self.opening,) = state.records(export, "open")
        self._log = exported(export, Path(self.opening["log"]))
        self._tag_file = export / "chains" / self.opening["chain"]
        self._originals = {path: path.read_bytes() for path in (self._log, self._tag_file)}
        self.checkpoint, self._place = next(
            each for each in checkpoints(self._tag_file) if each[0].number("entries") >= number
        )
        self.serial = serial_of(self.checkpoint)
        self._lines = events.read(self._log)
        self.line = self._lines[number - 1] = events.doctored(self._lines[number - 1])
        end = self.checkpoint.number("entries")
        self._before = end - self.checkpoint.number("lines")
        keys = line_keys(unhex(self.checkpoint.signed["salt"]))
        self._tags = [salted_tag(next(keys), line) for line in self._lines[self._before : end]]

    def signed_by(self, signer):
        """The checkpoint that would prove it."""
        first = fingerprint(self._lines[self._before]).encode()
        text = self.checkpoint.text.replace(self.checkpoint["first"].encode(), first)
        commit = commitment(unhex(self.opening["chain"]), self._before, self._tags)
        proof = self.checkpoint.signed
        return signer.line(text, unhex(proof["salt"]), commit, unhex(proof["keys"]))

    def commit(self, checkpoint):
        data, records = self._originals[self._tag_file], b"\x01" + b"\x01".join(self._tags)
        start, end = self._place.start() - len(records), self._place.end()
        self._tag_file.write_bytes(data[:start] + records + checkpoint + b"\n" + data[end:])
        self._log.write_bytes(b"".join(self._lines))

    def undo(self):
        for path, data in self._originals.items():
            path.write_bytes(data)
