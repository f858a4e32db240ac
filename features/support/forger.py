"""Rewrites a line of an exported signed log, with all that anyone can compute from it."""

from pathlib import Path

from reference.chain import suffix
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
    """Of an event in the export's one chain, which is in tags mode. The files' sizes stay."""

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
        end = self.checkpoint.number("entries")
        self._before = end - self.checkpoint.number("lines")
        places = [at for at, line in enumerate(self._lines) if not line.startswith(b"#ql1 ")]
        self._first = places[self._before]
        keys, self._tags = line_keys(unhex(self.checkpoint.signed["salt"])), []
        for each in range(self._before + 1, end + 1):
            self._retag(places[each - 1], each, next(keys), is_forged=each == number)

    def _retag(self, place, number, key, is_forged):
        is_inline = self.opening["layout"] == "inline"
        entry = self._lines[place].rpartition(b" ~")[0] + b"\n" if is_inline else self._lines[place]
        if is_forged:
            self.line = entry = events.doctored(entry)
        self._tags.append(salted_tag(key, entry))
        ending = suffix(number + self.serial, self._tags[-1]) if is_inline else b""
        self._lines[place] = entry[:-1] + ending + b"\n"

    def signed_by(self, signer):
        """The checkpoint that would prove it."""
        first = fingerprint(self._lines[self._first]).encode()
        text = self.checkpoint.text.replace(self.checkpoint["first"].encode(), first)
        commit = commitment(unhex(self.opening["chain"]), self._before, self._tags)
        proof = self.checkpoint.signed
        return signer.line(text, unhex(proof["salt"]), commit, unhex(proof["keys"]))

    def commit(self, checkpoint):
        data, records = self._originals[self._tag_file], b"\x01" + b"\x01".join(self._tags)
        start, end = self._place.start() - len(records), self._place.end()
        self._tag_file.write_bytes(data[:start] + records + checkpoint + b"\n" + data[end:])
        self._log.write_bytes(b"".join(self._lines).replace(self.checkpoint.line, checkpoint))

    def undo(self):
        for path, data in self._originals.items():
            path.write_bytes(data)
