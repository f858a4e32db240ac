"""Rule 3 of "Verifying": the intervals of one chain."""

import base64
import io
from typing import NamedTuple

from .control import CHAIN_FIELDS, Control, read_evidence, split_lines
from .errors import IncompleteError, require
from .primitives import Ratchet

SUFFIX_LENGTH = 17
KNOWN_SETTINGS = [
    (mode, layout, "xmac", tag, "none", "hmac")
    for mode, tag in (("tags", "64"), ("aggregate", "0"))
    for layout in ("detached", "inline")
]


class Interval(NamedTuple):
    lines: list  # As stored in the log.
    tags: list  # Those of the tag file.
    control: Control  # The entry that follows.


def suffix(position, tag):
    return b" ~" + base64.urlsafe_b64encode(position.to_bytes(3, "big") + tag[:8]).rstrip(b"=")


def require_provable(chain):
    names = ("mode", "layout", "suite", "tag", "cipher", "proof")
    if tuple(chain.opening[name] for name in names) not in KNOWN_SETTINGS:
        raise IncompleteError("a chain's settings belong to an extension")
    if chain.lost:
        raise IncompleteError("a chain's key is declared lost")
    require(chain.ending, "a chain has neither close nor head")
    if chain.ending["doubt"] != "-":
        raise IncompleteError("a chain declares a power loss")


def verify_chain(chain, data, export):
    """Checks `data` as all that the chain put in its log. Returns the lines of each interval."""
    if chain.opening["layout"] == "inline":
        intervals = _split_inline(chain, split_lines(data))
    else:
        tag_file = read_evidence(export / "chains" / chain.opening["chain"])
        require(len(tag_file) == chain.ending.number("tags"), "a tag file has the wrong length")
        intervals = _split_detached(chain, split_lines(data), io.BytesIO(tag_file))
    _check_intervals(chain, list(intervals))
    return [interval.lines for interval in intervals]


def _split_inline(chain, lines):
    intervals, held = [], []
    for line in lines:
        if line.startswith(b"#ql") and not line.startswith(b"#ql!"):
            intervals.append(Interval(held, [], Control(line)))
            held = []
        else:
            held.append(line)
    return [*intervals, Interval(held, [], chain.ending)]


def _split_detached(chain, lines, tag_file):
    intervals = []
    for tags, control in _read_tag_file(tag_file, chain.ending):
        count = control.number("lines") if intervals else 0
        require(count <= len(lines), "lines are missing")
        require(len(tags) == count * (chain.opening["mode"] == "tags"), "tags and lines differ")
        intervals.append(Interval(lines[:count], tags, control))
        lines = lines[count:]
    require(not lines, "lines are left over")
    return intervals


def _read_tag_file(stream, ending):
    tags = []
    while first := stream.read(1):
        if first == b"\x01":
            tags.append(stream.read(8))
        else:
            line = first + stream.readline()
            require(line.endswith(b"\n"), "a tag file is cut short")
            yield tags, Control(line)
            tags = []
    yield tags, ending


def _check_intervals(chain, intervals):
    ratchet = Ratchet(chain.seed)
    opening = intervals.pop(0)
    require(not opening.lines, "text precedes an open entry")
    require(opening.control.line == ratchet.control(chain.opening.text), "a wrong open entry")
    entries, size = 0, _stored_size(chain, opening.control)
    for interval in intervals:
        since, length = ratchet.taken, sum(map(len, interval.lines))
        entries, size = entries + len(interval.lines), size + length
        _check_counts(interval.control, (entries, size, len(interval.lines), length))
        size += _stored_size(chain, interval.control)
        for index, line in enumerate(interval.lines):
            _check_entry(chain.opening, ratchet, line, interval.tags[index : index + 1])
        _check_control(chain, ratchet, interval.control, since)


def _stored_size(chain, control):
    return len(control.line) + 1 if chain.opening["layout"] == "inline" else 0


def _check_counts(control, counts):
    claimed = tuple(map(control.number, ("entries", "bytes", "lines", "length")))
    require(claimed == counts, "a control entry has wrong counts")


def _check_entry(settings, ratchet, line, stored_tag):
    position = ratchet.position
    if settings["mode"] == "aggregate":
        ratchet.tag(line)
    elif settings["layout"] == "detached":
        require([ratchet.tag(line)[:8]] == stored_tag, f"position {position} has a wrong tag")
    else:
        entry = line[: -SUFFIX_LENGTH - 1]
        expected = entry + suffix(position, ratchet.tag(entry + b"\n")) + b"\n"
        require(line == expected, f"position {position} has a wrong suffix")


def _check_control(chain, ratchet, control, since):
    position = ratchet.position
    require(control is chain.ending or control.kind == "checkpoint", "an ending inside a chain")
    claimed = (control["chain"], control.number("since"), control.number("pos"))
    require(claimed == (chain.opening["chain"], since, position), f"a gap before {position}")
    sign = ratchet.head if control.kind == "head" else ratchet.control
    require(sign(control.text) == control.line, f"the interval before {position} is not authentic")
    control.require_known(CHAIN_FIELDS)
