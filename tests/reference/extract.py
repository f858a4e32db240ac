"""The rules of "Extracts" in docs/spec/format-public.md."""

import re
from collections import deque
from urllib.parse import unquote_to_bytes

from .control import Control, split_lines
from .errors import require
from .reading import open_chunk, parse_cipher
from .series import STATEMENT_FIELDS, Series, commitment, salted_tag, unhex
from .signatures import ED25519, SPANS

_STATEMENT = re.compile(rb"(#ql1 signed-[a-z]+(?: [!-~]+)+) sig=((?:[0-9a-f]{64}){2,3})\n")
_NAMED = re.compile(rb"#ql1 named key=([0-9a-f]{32}) log=([!-~]+)\n")
_MESSAGE = re.compile(rb"#ql1 message key=([0-9a-f]{64})\n")
_PIECE = re.compile(rb"#ql1 (?:hidden tags=((?:[0-9a-f]{32}){1,256})|shown key=([0-9a-f]{32}))\n")


def shown_entries(key, data):
    """Returns the log and text of each entry, or raises TamperedError."""
    lines = deque(split_lines(data))
    require(lines and lines.popleft() == b"#ql1 extract\n", "this is not an extract")
    reading = _Reading(key, lines)
    while lines:
        reading.take_statement()
    require(not reading.message, "a message lacks its end")
    require(reading.shown, "the extract shows nothing")
    return reading.shown


class _Reading:
    def __init__(self, key, lines):
        self.key, self.lines, self.shown = key, lines, []
        # The volumes, a volume and a chain, as far as they are open. Each has its last serial.
        self.levels = [[Series(ED25519, key.secret.hex()), 0]]
        self.opening = self.log = None
        self.message = None  # Of the one that is begun: its key, its position and its pieces.
        self.entries = 0

    def take_statement(self):
        match = _STATEMENT.fullmatch(self.lines.popleft())
        require(match, "a line is not a statement")
        statement = Control.of_text(match[1])
        require(" ".join(statement.fields) == STATEMENT_FIELDS.get(statement.kind), "wrong fields")
        level = {"signed-volume": 0, "signed-interval": 2}.get(statement.kind, 1)
        require(level < len(self.levels), "a statement's series is not open")
        (series, last), serial = self.levels[level], statement.number("serial")
        require(serial > last, "serials do not rise")
        require(re.fullmatch("-|([0-9a-f]{64})+", statement["keys"]), "keys are misspelt")
        series.admit(serial, statement.text, {"keys": statement["keys"], "sig": match[2].decode()})
        self.levels[level][1] = serial
        self._follow(statement)

    def _follow(self, statement):
        require(statement.kind == "signed-interval" or not self.message, "a message lacks its end")
        if statement.kind == "signed-volume":
            names = (statement["host"], statement["installation"])
            require(names == (self.key.host, self.key.installation.hex()), "another host's")
            self.levels[1:] = [[Series(ED25519, statement["opens"]), 0]]
        elif statement.kind == "signed-open":
            del self.levels[2:]
            if self.lines and _NAMED.match(self.lines[0]):
                self._open_chain(statement)
        elif statement.kind == "signed-interval":
            start = statement.number("entries") - statement.number("lines")
            require(start >= self.entries, "entries do not rise")
            self.entries = statement.number("entries")
            if self.lines and (_PIECE.match(self.lines[0]) or _MESSAGE.match(self.lines[0])):
                self._take_entries(statement)

    def _open_chain(self, opening):
        key, log = _NAMED.match(self.lines.popleft()).groups()
        self.opening, self.log, self.entries = opening, unquote_to_bytes(log), 0
        require(salted_tag(unhex(key.decode()), self.log).hex() == opening["name"], "another log")
        require(opening["proof"] in SPANS, "an unknown signature")
        require(opening["layout"] in ("detached", "inline"), "an unknown layout")
        require(opening["cipher"] == "none" or parse_cipher(opening["cipher"]), "an unknown cipher")
        self.levels.append([Series(opening["proof"], opening["opens"]), 0])

    def _take_entries(self, interval):
        tags, count = [], interval.number("lines")
        before = interval.number("entries") - count
        while len(tags) < count:
            self._take_key(before + len(tags) + 1 + interval.number("serial"))
            match = self.lines and _PIECE.fullmatch(self.lines.popleft())
            require(match and (match[1] or self.lines), "an interval lacks entries")
            if match[1]:
                tags += [unhex(tag) for tag in re.findall(".{32}", match[1].decode())]
            else:
                entry = self.lines.popleft()
                tags.append(salted_tag(unhex(match[2].decode()), entry))
                self._show(entry)
        commit = commitment(unhex(self.opening["chain"]), before, tags)
        require(len(tags) == count and commit == unhex(interval["commit"]), "entries are forged")

    def _take_key(self, position):
        if match := self.lines and _MESSAGE.fullmatch(self.lines[0]):
            self.lines.popleft()
            require(self.opening["cipher"] != "none" and not self.message, "a misplaced key")
            require(self.lines and self.lines[0].startswith(b"#ql1 shown "), "a key for nothing")
            self.message = unhex(match[1].decode()), position, []

    def _show(self, entry):
        if self.opening["cipher"] == "none":
            escape = b"#ql!" if self.opening["layout"] == "inline" else b""
            self.shown.append((self.log, entry.removeprefix(escape)))
            return
        require(self.message, "a chunk has no key")
        key, position, pieces = self.message
        opened = open_chunk(self.opening, key, entry, (position, len(pieces) + 1))
        require(opened, "a chunk does not open")
        pieces.append(opened[0])
        if opened[1]:
            self.shown.append((self.log, b"".join(pieces) + b"\n"))
            self.message = None
