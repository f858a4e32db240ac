"""Control entries: their syntax, and the fields of each kind."""

import io
import re

from .errors import IncompleteError, TamperedError, require

_TEXT = re.compile(rb"#ql1 ([a-z-]+)((?: [!-~]+)*)")
_HMAC = re.compile(rb"(.*) commit=[0-9a-f]{32} mac=[0-9a-f]{64}")
_SIGNED = re.compile(
    rb"(.*) salt=(?P<salt>-|(?!0{32})[0-9a-f]{32}) commit=(?P<commit>-|(?!0{32})[0-9a-f]{32})"
    rb" keys=(?P<keys>-|(?:[0-9a-f]{64}){1,7}) sig=(?P<sig>(?:[0-9a-f]{64}){2,3})"
)
_OPENS = re.compile(rb"(.*) opens=((?:[0-9a-f]{64}){1,7})")
_RECORD = "volume record time"
_INTERVAL = "chain pos time since entries bytes lines length began ended first"

LEDGER_FIELDS = {
    "volume": f"{_RECORD} host installation recovery",
    "beat": f"{_RECORD} metronome",
    "open": f"{_RECORD} installation chain log prev offset adopted "
    "mode layout suite tag cipher proof",
    "adopt": f"{_RECORD} chain number length first digest",
    "close": _RECORD,
    "lost": f"{_RECORD} chain",
    "drop": f"{_RECORD} log count",
    "end": _RECORD,
    "head": f"{_RECORD} nonce challenge doubt",
}
# The field that a record may end in, and its values.
OPTIONAL_FIELDS = {"beat": ("daemon", "1"), "open": ("adopts", "[1-9][0-9]*")}
CHAIN_FIELDS = {
    "checkpoint": _INTERVAL,
    "close": f"{_INTERVAL} tags end doubt cut copied why carried lead",
    "head": f"{_INTERVAL} tags end doubt cut copied pending size snapshot",
}


class Control:
    """One parsed line, which is not yet known to be authentic."""

    def __init__(self, line):
        self.line = line.removesuffix(b"\n")
        match = _HMAC.fullmatch(self.line) or _SIGNED.fullmatch(self.line)
        require(match and len(line) <= 16384, "a line is not a control entry")
        # The fields of its proof, if that is a signature.
        self.signed = {name: value.decode() for name, value in match.groupdict().items()}
        if self.signed and line.startswith((b"#ql1 volume ", b"#ql1 open ")):
            match = _OPENS.fullmatch(match[1])
            require(match, "an opening announces no keys")
            self.signed["opens"] = match[2].decode()
        self._read(match[1])

    @classmethod
    def of_text(cls, text):
        """One that has no proof."""
        control = cls.__new__(cls)
        control.line, control.signed = text, {}
        control._read(text)
        return control

    def _read(self, text):
        match = _TEXT.fullmatch(text)
        require(match, "a line is not a control entry")
        self.text = text
        self.kind = match[1].decode()
        own, _, self.enclosed = match[2].partition(b" | ")
        self.fields = dict(word.partition("=")[::2] for word in own.decode().split())

    def __getitem__(self, name):
        require(name in self.fields, f"a {self.kind} entry has no {name}")
        return self.fields[name]

    def number(self, name):
        require(re.fullmatch("0|[1-9][0-9]{0,19}", self[name]), f"{name} is not a number")
        return int(self[name])

    def require_known(self, kinds):
        names, (optional, values) = list(self.fields), OPTIONAL_FIELDS.get(self.kind, ("", ""))
        if names[-1:] == [optional] and re.fullmatch(values, self[optional]):
            names.pop()
        if " ".join(names) != kinds.get(self.kind):
            raise IncompleteError(f"a {self.kind} entry belongs to an extension")


def read_from_tag_file(line):
    """A signed chain's open entry has no proof."""
    is_bare = line.startswith(b"#ql1 open ") and not _HMAC.match(line)
    return Control.of_text(line.removesuffix(b"\n")) if is_bare else Control(line)


def is_control(line, read=Control):
    try:
        read(line)
    except TamperedError:
        return False
    return line.endswith(b"\n")


def split_lines(data):
    lines = io.BytesIO(data).readlines()
    require(not data or data.endswith(b"\n"), "a last line has no LF")
    return lines


def read_evidence(path):
    require(path.is_file(), f"{path} is missing")
    return path.read_bytes()


def read_controls(path):
    return [Control(line) for line in split_lines(read_evidence(path))]
