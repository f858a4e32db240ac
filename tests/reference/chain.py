"""Rule 3 of "Verifying": the intervals of one chain."""

import base64
import io
from typing import NamedTuple

from . import signed
from .control import CHAIN_FIELDS, Control, read_evidence, read_from_tag_file, split_lines
from .errors import IncompleteError, require
from .primitives import Ratchet
from .reading import Reader, parse_cipher
from .suites import INVERTING, NAMES

KNOWN_SETTINGS = [
    *(("tags", suite, "128" if suite in INVERTING else "64", "hmac") for suite in NAMES),
    *(("aggregate", suite, "0", "hmac") for suite in NAMES if suite not in INVERTING),
]


class Interval(NamedTuple):
    lines: list  # As stored in the log.
    tags: list  # Those of the tag file.
    control: Control  # The entry that follows.


def tag_size(opening):
    """The bytes that are kept of each tag."""
    return opening.number("tag") // 8


def suffix(position, kept):
    return b" ~" + base64.urlsafe_b64encode(position.to_bytes(3, "big") + kept).rstrip(b"=")


def _is_known(opening):
    known = signed.SETTINGS if opening.signed else KNOWN_SETTINGS
    return (
        tuple(opening[name] for name in ("mode", "suite", "tag", "proof")) in known
        and opening["layout"] in ("detached", "inline")
        and (opening["cipher"] == "none" or parse_cipher(opening["cipher"]))
    )


def require_provable(chain):
    if not _is_known(chain.opening):
        raise IncompleteError("a chain's settings belong to an extension")
    if chain.lost:
        raise IncompleteError("a chain's key is declared lost")
    require(chain.ending, "a chain has neither close nor head")
    if chain.ending["doubt"] != "-":
        raise IncompleteError("a chain declares a power loss")


def verify_chain(chain, data, export):
    """Checks `data` as all that the chain put in its log. Returns the lines of each interval."""
    if chain.opening["layout"] == "detached":
        intervals = _split_detached(chain, split_lines(data), _read_tag_file(chain, export))
    else:
        intervals = _split_inline(chain, split_lines(data))
        if chain.opening.signed:
            intervals = _with_tags(intervals, list(_read_tag_file(chain, export)))
    (_check_signed_intervals if chain.opening.signed else _check_intervals)(chain, list(intervals))
    return [interval.lines for interval in intervals]


def _split_inline(chain, lines):
    intervals, held = [], []
    for line in lines:
        if line.startswith(b"#ql") and not line.startswith(b"#ql!"):
            intervals.append(Interval(held, [], read_from_tag_file(line)))
            held = []
        else:
            held.append(line)
    return [*intervals, Interval(held, [], chain.ending)]


def _with_tags(intervals, legs):
    """The tag file of a signed inline chain has the log's control entries again."""
    in_log = [interval.control.line for interval in intervals]
    require(in_log == [control.line for _, control in legs], "a tag file differs from its log")
    return [each._replace(tags=tags) for each, (tags, _) in zip(intervals, legs, strict=True)]


def _split_detached(chain, lines, tag_file):
    intervals = []
    for tags, control in tag_file:
        count = control.number("lines") if intervals else 0
        require(count <= len(lines), "lines are missing")
        require(len(tags) == count * (chain.opening["mode"] == "tags"), "tags and lines differ")
        intervals.append(Interval(lines[:count], tags, control))
        lines = lines[count:]
    require(not lines, "lines are left over")
    return intervals


def _read_tag_file(chain, export):
    data = read_evidence(export / "chains" / chain.opening["chain"])
    require(len(data) == chain.ending.number("tags"), "a tag file has the wrong length")
    stream, tags = io.BytesIO(data), []
    while first := stream.read(1):
        if first == b"\x01":
            tags.append(stream.read(tag_size(chain.opening)))
        else:
            line = first + stream.readline()
            require(line.endswith(b"\n"), "a tag file is cut short")
            yield tags, read_from_tag_file(line)
            tags = []
    yield tags, chain.ending


def _check_intervals(chain, intervals):
    ratchet = Ratchet(chain.seed)
    opening = intervals.pop(0)
    require(not opening.lines, "text precedes an open entry")
    require(opening.control.line == ratchet.control(chain.opening.text), "a wrong open entry")
    entries, size = 0, _stored_size(chain, opening.control)
    stored = []  # Each data entry, after its position.
    for interval in intervals:
        since, length = ratchet.taken, sum(map(len, interval.lines))
        entries, size = entries + len(interval.lines), size + length
        _check_counts(interval.control, (entries, size, len(interval.lines), length))
        size += _stored_size(chain, interval.control)
        for index, line in enumerate(interval.lines):
            position, tags = ratchet.position, interval.tags[index : index + 1]
            stored.append((position, _check_entry(chain.opening, ratchet, line, tags)))
        _check_control(chain, ratchet, interval.control, since)
    _count_entries(chain, stored)


def _check_signed_intervals(chain, intervals):
    opening = intervals.pop(0)
    require(not opening.lines and not opening.tags, "something precedes an open entry")
    checker = signed.SignedChain(chain.opening, opening.control)
    stored, size = [], _stored_size(chain, opening.control)
    for interval in intervals:
        control, length = interval.control, sum(map(len, interval.lines))
        entries, size = _without_suffixes(chain.opening, interval), size + length
        stored += enumerate(entries, control.number("since") + 1)
        _check_counts(control, (len(stored), size, len(entries), length))
        size += _stored_size(chain, control)
        checker.take(interval._replace(lines=entries), control is chain.ending)
        control.require_known(CHAIN_FIELDS)
    _count_entries(chain, stored)


def _without_suffixes(settings, interval):
    """Those of a signed chain repeat its tag file's tags."""
    count = len(interval.lines) * (settings["mode"] == "tags")
    require(len(interval.tags) == count, "tags and lines differ")
    if settings["layout"] == "detached" or not count:
        return interval.lines
    entries, since = [], interval.control.number("since")
    for index, line in enumerate(interval.lines):
        ending = suffix(since + 1 + index, interval.tags[index]) + b"\n"
        require(line.endswith(ending), f"position {since + 1 + index} has a wrong suffix")
        entries.append(line.removesuffix(ending) + b"\n")
    return entries


def _count_entries(chain, stored):
    chain.entries = len(stored)
    if chain.opening["cipher"] != "none" and chain.reading_seed:
        reader = Reader(chain.opening, chain.reading_seed)
        for position, line in stored:
            reader.take(position, line)
        chain.entries, chain.unreadable = len(reader.entries), reader.unreadable


def _stored_size(chain, control):
    return len(control.line) + 1 if chain.opening["layout"] == "inline" else 0


def _check_counts(control, counts):
    claimed = tuple(map(control.number, ("entries", "bytes", "lines", "length")))
    require(claimed == counts, "a control entry has wrong counts")


def _check_entry(settings, ratchet, line, stored_tag):
    """Returns the entry. Nothing here can leak, so a tag that could be inverted is made instead."""
    position, suite, size = ratchet.position, settings["suite"], tag_size(settings)
    if settings["mode"] == "aggregate":
        ratchet.tag(line, suite)
        return line
    if settings["layout"] == "detached":
        is_right = [ratchet.tag(line, suite)[:size]] == stored_tag
        require(is_right, f"position {position} has a wrong tag")
        return line
    text = line[: -len(suffix(0, bytes(size))) - 1]
    expected = text + suffix(position, ratchet.tag(text + b"\n", suite)[:size]) + b"\n"
    require(line == expected, f"position {position} has a wrong suffix")
    return text + b"\n"


def _check_control(chain, ratchet, control, since):
    position = ratchet.position
    require(control is chain.ending or control.kind == "checkpoint", "an ending inside a chain")
    claimed = (control["chain"], control.number("since"), control.number("pos"))
    require(claimed == (chain.opening["chain"], since, position), f"a gap before {position}")
    sign = ratchet.head if control.kind == "head" else ratchet.control
    require(sign(control.text) == control.line, f"the interval before {position} is not authentic")
    control.require_known(CHAIN_FIELDS)
