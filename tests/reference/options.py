"""What the auditor asks for, in the words of `quicklog verify`."""

import argparse
import codecs
import re
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path

from .errors import UndecidedError

DAY = 86400
UNITS = {"s": 1, "m": 60, "h": 3600, "d": DAY, "w": 7 * DAY}
NO_WINDOW = -1


class _Parser(argparse.ArgumentParser):
    def error(self, message):
        raise UndecidedError(message)


def _seconds(text):
    if not (match := re.fullmatch("([1-9][0-9]*)([smhdw])", text)):
        raise UndecidedError(f"{text} is not an age such as 28d")
    return int(match[1]) * UNITS[match[2]]


def _time(text, now):
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return max(0, now - _seconds(text))
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


_PARSER = _Parser(add_help=False, allow_abbrev=False)
for _name in "--key", "--evidence", "--anchor", "--accept", "--html":
    _PARSER.add_argument(_name, type=Path)
for _name in "--challenge", "--host", "--installation", "--threads", "--max-size":
    _PARSER.add_argument(_name)
for _name in "--max-age", "--max-silence":
    _PARSER.add_argument(_name, type=_seconds)
for _name in "--since", "--log":
    _PARSER.add_argument(_name, action="append", default=[])
_PARSER.add_argument("--json", action="store_true")
_PARSER.add_argument("paths", nargs="*", type=Path)


def parse(words):
    return _PARSER.parse_intermixed_args([str(word) for word in words])


def matches(glob, log):
    return fnmatchcase(str(log), glob) or fnmatchcase(log.name, glob)


class Windows:
    """Where the window of each log starts."""

    def __init__(self, since, now):
        parts = [text.rpartition("=") for text in since]
        windows = [(glob, _time(time, now)) for glob, _, time in parts]
        self.general = dict(windows).get("", NO_WINDOW)
        self.earliest = min([self.general, *(time for _, time in windows)])
        self._particular = [(glob, time) for glob, time in windows if glob]

    def of(self, log):
        times = [time for glob, time in self._particular if matches(glob, log)]
        return times[-1] if times else self.general


def typed_lines(path):
    """The lines of a file that a person keeps, without blank ones and comments."""
    try:
        data = path.read_bytes()
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        lines = data.decode("utf-16" if is_wide else "utf-8-sig").splitlines()
    except (OSError, ValueError) as error:
        raise UndecidedError(f"{path} is not a text file") from error
    return [line.strip() for line in lines if not re.fullmatch(r"\s*(#(?!ql1 ).*)?", line)]


def read_accepted(path):
    lines = typed_lines(path) if path else []
    found = [re.match(r"(?:id for --accept: *)?([0-9a-f]{32})\b", line.lower()) for line in lines]
    if not all(found):
        raise UndecidedError(f"a line of {path} does not start with an id")
    return {match[1] for match in found}
