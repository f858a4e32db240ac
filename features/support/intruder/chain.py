"""A chain whose current key the intruder holds."""

import os
import time
from functools import cached_property
from pathlib import Path

from reference.chain import suffix, tag_size
from reference.control import CHAIN_FIELDS, read_from_tag_file
from reference.primitives import fingerprint

from ..host import exported
from ..logfile import split_lines
from ..plaintext import GLASSES, reader_of
from ..state import tag_file_parts

EMPTY_INTERVAL = {"lines": 0, "length": 0, "began": 0, "ended": 0, "first": "00000000"}
COUNTS = ("since", "entries", "bytes", "lines", "length", "began", "ended", "tags", "end")


def text_of(kind, names, values):
    return " ".join(["#ql1", kind, *(f"{name}={values[name]}" for name in names.split())]).encode()


class Chain:
    """Goes on as a writer would. What its next control entry says can be changed in `claims`."""

    def __init__(self, export, opening, ratchet):
        self.opening = opening
        self.ratchet = ratchet
        self.id = opening["chain"]
        self.inline = opening["layout"] == "inline"
        self.has_tag_file = not self.inline or opening["proof"] != "hmac"
        self.file = exported(export, Path(opening["log"]))
        self.tag_file = export / "chains" / self.id
        self.pending_file = export / "pending" / self.id
        self.claims = {
            **dict.fromkeys(COUNTS, 0),
            **EMPTY_INTERVAL,
            "chain": self.id,
            "end": opening.number("offset"),
            "doubt": "-",
            "cut": "-",
            "copied": 0,
            "why": "stop",
            "carried": "-",
            "lead": "00000000",
            "pending": 0,
        }

    @cached_property
    def _reader(self):
        """The intruder has the reading keys from the break-in on. Here it has them all."""
        return reader_of(GLASSES.host.key, self.opening)

    def begin(self):
        self._write_control(self.opening.text)

    def resume(self, head):
        assert head.number("pos") == self.ratchet.position, "the stolen key is not the current one"
        self.claims |= {name: head.number(name) for name in COUNTS} | {"first": head["first"]}

    def append(self, line):
        line = self.sealed(line)
        now = int(time.time())
        if not self.claims["lines"]:
            self.claims |= {"began": now, "first": fingerprint(line)}
        self.claims["ended"] = now
        self._count(entries=1, lines=1, length=len(line))
        self._write_log(line)

    def sealed(self, line):
        """Takes a position for the line, and returns the line as its log would store it."""
        position = self.ratchet.position
        if self.opening["cipher"] != "none":
            (line,) = self._reader.write(position, line[:-1])
        tag = self.ratchet.tag(line, self.opening["suite"])[: tag_size(self.opening)]
        if self.opening["mode"] == "aggregate":
            return line
        if self.has_tag_file:
            self._write_tags(b"\x01" + tag)
        return line[:-1] + suffix(position, tag) + b"\n" if self.inline else line

    def take_back(self, count):
        """Removes the last entries, with their tags and checkpoints, and recounts to match.

        Returns the number of positions that they took. The key cannot be taken back.
        """
        stored = split_lines(self.file.read_bytes()[self.opening.number("offset") :])
        proofs = stored if self.inline else [part[0] for part in tag_file_parts(self.tag_file)]
        entries = self.claims["entries"] - count
        controls = [read_from_tag_file(line) for line in proofs if line.startswith(b"#ql1 ")]
        last = [c for c in controls if int(c.fields.get("entries", 0)) <= entries][-1]
        lines = entries - int(last.fields.get("entries", 0))
        after_last = proofs.index(last.line + b"\n") + 1
        kept = stored[: after_last + lines if self.inline else entries]
        interval = kept[len(kept) - lines :]
        self._cut(self.file, ("bytes", "end"), sum(map(len, stored[len(kept) :])))
        if self.has_tag_file:
            parts = [part[0] for part in tag_file_parts(self.tag_file)]
            tags = lines * (self.opening["mode"] == "tags")
            dropped = parts[parts.index(last.line + b"\n") + 1 + tags :]
            self._cut(self.tag_file, ("tags",), sum(map(len, dropped)))
        since = int(last.fields.get("pos", 1))
        self.claims |= {"since": since, "entries": entries, "lines": lines}
        self.claims |= {"length": sum(map(len, interval))} if lines else EMPTY_INTERVAL
        return self.ratchet.taken - since - lines

    def checkpoint(self):
        self._write_control(self.text("checkpoint"))

    def close(self, **claims):
        return self.ratchet.control(self.text("close", **claims))

    def head(self, snapshot):
        size = self.file.stat().st_size if self.file.exists() else 0
        return self.ratchet.head(self.text("head", size=size, snapshot=snapshot))

    def text(self, kind, **claims):
        present = {"pos": self.ratchet.position, "time": int(time.time())}
        return text_of(kind, CHAIN_FIELDS[kind], present | self.claims | claims)

    def _write_control(self, text):
        self.claims |= EMPTY_INTERVAL | {"since": self.ratchet.position}
        line = self.ratchet.control(text) + b"\n"
        if self.inline:
            self._write_log(line)
        if self.has_tag_file:
            self._write_tags(line)

    def _write_log(self, data):
        _append(self.file, data)
        self._count(bytes=len(data), end=len(data))

    def _write_tags(self, data):
        _append(self.tag_file, data)
        self._count(tags=len(data))

    def _cut(self, path, counters, length):
        os.truncate(path, path.stat().st_size - length)
        self._count(**dict.fromkeys(counters, -length))

    def _count(self, **amounts):
        for name, amount in amounts.items():
            self.claims[name] += amount


def _append(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(data)
