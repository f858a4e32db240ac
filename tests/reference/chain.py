"""Rule 3 of "Verifying": how much of one chain a text proves, from its start."""

import base64
import functools
import io
import itertools
from typing import NamedTuple

from . import signed
from .control import CHAIN_FIELDS, Control, is_control, read_from_tag_file
from .errors import IncompleteError, TamperedError, require
from .primitives import Ratchet, fingerprint
from .reading import Reader, parse_cipher
from .suites import INVERTING, NAMES

KNOWN_SETTINGS = [
    *(("tags", suite, "128" if suite in INVERTING else "64", "hmac") for suite in NAMES),
    *(("aggregate", suite, "0", "hmac") for suite in NAMES if suite not in INVERTING),
]
MOST_POSITIONS = 2**22


class Interval(NamedTuple):
    lines: list  # As stored in the log.
    tags: list  # Those of the tag file.
    control: Control | None  # The entry that follows.


class Entry(NamedTuple):
    position: int
    stored: bytes
    text: bytes  # Without its suffix.


class Counts(NamedTuple):
    entries: int
    unreadable: int  # Chunks that cannot be decrypted.


def tag_size(opening):
    """The bytes that are kept of each tag."""
    return opening.number("tag") // 8


def suffix(position, kept):
    return b" ~" + base64.urlsafe_b64encode(position.to_bytes(3, "big") + kept).rstrip(b"=")


def require_known(opening):
    known = signed.SETTINGS if opening.signed else KNOWN_SETTINGS
    if not (
        tuple(opening[name] for name in ("mode", "suite", "tag", "proof")) in known
        and opening["layout"] in ("detached", "inline")
        and (opening["cipher"] == "none" or parse_cipher(opening["cipher"]))
    ):
        raise IncompleteError("a chain's settings belong to an extension")


def read_tag_file(chain, export):
    """Its intervals, without their lines, and whether it is whole. The chain's ending is last."""
    path = export / "chains" / chain.id
    data = path.read_bytes() if path.is_file() else b""
    stream, intervals, tags = io.BytesIO(data), [], []
    is_whole = not chain.ending or len(data) == chain.ending.number("tags")
    while first := stream.read(1):
        if first == b"\x01":
            tags.append(stream.read(tag_size(chain.opening)))
        elif is_control(line := first + stream.readline(), read_from_tag_file):
            intervals.append(Interval([], tags, read_from_tag_file(line)))
            tags = []
        else:
            is_whole = False
            break
    return [*intervals, Interval([], tags, chain.ending)], is_whole


class Proof:
    """The longest start of a chain that `data` proves."""

    def __init__(self, chain, data, export):
        self.chain = chain
        self.entries = []
        self.controls = []  # Those that close a proven interval, after the open entry.
        self.size = 0  # The bytes of the log that all these take.
        self.reached = 0  # The last position that they take.
        self.fault = ""  # Why it ends there, unless it is whole.
        self._is_inline = chain.opening["layout"] == "inline"
        self._has_tag_file = not self._is_inline or bool(chain.opening.signed)
        self._stream = io.BytesIO(data[: chain.ending.number("bytes")] if chain.ending else data)
        self._listed, self.has_whole_tags = [Interval([], [], None)], True
        if self._has_tag_file:
            self._listed, self.has_whole_tags = read_tag_file(chain, export)
        self._ratchet = Ratchet(chain.seed)
        self._signed = None
        try:
            self._take_opening()
            while not self.is_whole:
                self._take(self._next_interval())
        except TamperedError as error:
            self.fault = str(error)

    @property
    def is_whole(self):
        return bool(self.controls) and self.controls[-1] is self.chain.ending

    @property
    def last_control(self):
        """Its position."""
        return self.controls[-1].number("pos") if self.controls else min(self.reached, 1)

    @property
    def has_unreached_checkpoint(self):
        """Of a chain with no ending: whether its tag file goes on past the damage."""
        return not self.chain.ending and len(self._listed) > 1

    @functools.cached_property
    def counts(self):
        if self.chain.opening["cipher"] == "none" or not self.chain.reading_seed:
            return Counts(len(self.entries), 0)
        reader = Reader(self.chain.opening, self.chain.reading_seed)
        for entry in self.entries:
            reader.take(entry.position, entry.text)
        return Counts(len(reader.entries), reader.unreadable)

    def _take_opening(self):
        opening = self.chain.opening
        line = opening.text if opening.signed else self._ratchet.control(opening.text)
        self._signed = signed.SignedChain(opening) if opening.signed else None
        if self._is_inline:
            require(self._stream.readline() == line + b"\n", "a wrong open entry")
            self.size = len(line) + 1
        self.reached = 1
        if self._has_tag_file:
            first = self._listed[0]
            self.has_whole_tags &= len(self._listed) > 1 and not first.tags
            self.has_whole_tags &= bool(first.control) and first.control.line == line
            require(self.has_whole_tags or not self.chain.ending, "a tag file is damaged")
            require(len(self._listed) > 1, "a tag file has no open entry")
            self._listed.pop(0)

    def _next_interval(self):
        listed = self._listed[0]
        if not self._is_inline:
            count = listed.control.number("lines") if listed.control else len(listed.tags)
            return listed._replace(lines=[*itertools.islice(self._stream, min(count, 2**16))])
        lines = []
        while (line := self._stream.readline()) and not _is_unescaped(line):
            lines.append(line)
        control = (Control(line) if is_control(line) else None) if line else self.chain.ending
        return Interval(lines, listed.tags, control)

    def _take(self, interval):
        entries = (self._take_signed if self._signed else self._take_keyed)(interval)
        control = interval.control
        control.require_known(CHAIN_FIELDS)
        self._add(entries)
        self.controls.append(control)
        self.reached = control.number("pos")
        if control is not self.chain.ending:
            self.size += (len(control.line) + 1) * self._is_inline
            self._listed = self._listed[self._has_tag_file :]

    def _add(self, entries):
        self.entries += entries
        self.size += sum(len(entry.stored) for entry in entries)

    def _take_keyed(self, interval):
        """Returns the entries that only the control entry proves."""
        since, first, waiting = self.reached, len(self.entries), []
        has_tags = self.chain.opening["mode"] == "tags"
        for index, line in enumerate(interval.lines):
            position, tags = self._ratchet.position, interval.tags[index : index + 1]
            waiting.append(Entry(position, line, self._check_entry(line, tags)))
            if has_tags:
                self._add([waiting.pop()])
                self.reached = self._ratchet.taken
        self._check_counts(interval, since, first)
        control = interval.control
        require(control.number("pos") == self._ratchet.position, f"a gap after {since}")
        sign = self._ratchet.head if control.kind == "head" else self._ratchet.control
        require(sign(control.text) == control.line, f"the interval after {since} is not authentic")
        return waiting

    def _check_entry(self, line, stored_tag):
        """Returns the entry. Nothing here can leak, so a tag that could be inverted is made."""
        settings, ratchet = self.chain.opening, self._ratchet
        position, suite, size = ratchet.position, settings["suite"], tag_size(settings)
        require(line.endswith(b"\n"), f"position {position} is torn")
        if settings["mode"] == "aggregate":
            ratchet.tag(line, suite)
            return line
        if not self._is_inline:
            is_right = [ratchet.tag(line, suite)[:size]] == stored_tag
            require(is_right, f"position {position} has a wrong tag")
            return line
        text = line[: -len(suffix(0, bytes(size))) - 1]
        expected = text + suffix(position, ratchet.tag(text + b"\n", suite)[:size]) + b"\n"
        require(line == expected, f"position {position} has a wrong suffix")
        return text + b"\n"

    def _take_signed(self, interval):
        """A signed inline chain has its control entries and tags in its tag file too."""
        self._check_counts(interval, self.reached, len(self.entries))
        listed = self._listed[0].control
        require(listed and listed.line == interval.control.line, "a tag file differs from its log")
        entries = [
            Entry(self.reached + 1 + index, line, self._without_suffix(interval, index))
            for index, line in enumerate(interval.lines)
        ]
        texts = [entry.text for entry in entries]
        self._signed.take(interval._replace(lines=texts), interval.control is self.chain.ending)
        return entries

    def _without_suffix(self, interval, index):
        line, position = interval.lines[index], self.reached + 1 + index
        if not (self._is_inline and interval.tags):
            return line
        ending = suffix(position, interval.tags[index]) + b"\n"
        require(line.endswith(ending), f"position {position} has a wrong suffix")
        return line.removesuffix(ending) + b"\n"

    def _check_counts(self, interval, since, entries_before):
        control, lines = interval.control, interval.lines
        require(control, f"no control entry follows position {since}")
        require(control is self.chain.ending or control.kind == "checkpoint", "a misplaced ending")
        has_tags = self._has_tag_file and self.chain.opening["mode"] == "tags"
        require(len(interval.tags) == len(lines) * has_tags, "tags and lines differ")
        length = sum(map(len, lines))
        taken = sum(len(entry.stored) for entry in self.entries[entries_before:])
        counts = (
            since,
            entries_before + len(lines),
            self.size - taken + length,
            len(lines),
            length,
        )
        claimed = tuple(map(control.number, ("since", "entries", "bytes", "lines", "length")))
        require(claimed == counts and control["chain"] == self.chain.id, "wrong counts")

    def has_authentic_ending(self):
        """Of a chain that is not signed. It needs no aggregate, so it holds beside damage."""
        position = self.chain.ending.number("pos")
        is_possible = 1 < position <= MOST_POSITIONS
        return is_possible and Ratchet(self.chain.seed).at(position).made(self.chain.ending)

    def may_resume_in(self, rest):
        """Whether the text that follows the proven start could prove anything later."""
        lines = io.BytesIO(rest).readlines()
        if self._is_inline:
            size = len(suffix(0, bytes(tag_size(self.chain.opening)))) + 1
            return any(is_control(line) or line[-size:].startswith(b" ~") for line in lines)
        later = [each.control["first"] for each in self._listed[1:] if each.control]
        if any(fingerprint(line) in later for line in lines):
            return True
        whole = [line for line in lines if line.endswith(b"\n")]
        if self.chain.opening["mode"] == "aggregate" or not whole or not self.chain.ending:
            return False
        return len(whole) > 1 or self._has_later_tag(whole[0])

    def _has_later_tag(self, line):
        opening, tags = self.chain.opening, {tag for each in self._listed for tag in each.tags}
        ratchet = Ratchet(self.chain.seed).at(self.reached + 1)
        while ratchet.position < self.chain.ending.number("pos"):
            if (
                ratchet.at(ratchet.position).tag(line, opening["suite"])[: tag_size(opening)]
                in tags
            ):
                return True
            ratchet.advance()
        return False


def _is_unescaped(line):
    return line.startswith(b"#ql") and not line.startswith(b"#ql!")
