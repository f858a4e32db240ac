"""Control entries: their syntax, and the fields of each kind."""

import io
import re

from .errors import IncompleteError, require

_SYNTAX = re.compile(rb"(#ql1 ([a-z]+)((?: [!-~]+)*)) commit=[0-9a-f]{32} mac=[0-9a-f]{64}")
_RECORD = "volume record time"
_INTERVAL = "chain pos time since entries bytes lines length began ended first"

LEDGER_FIELDS = {
    "volume": f"{_RECORD} host installation recovery",
    "beat": f"{_RECORD} metronome",
    "open": f"{_RECORD} installation chain log prev offset adopted "
    "mode layout suite tag cipher proof",
    "close": _RECORD,
    "lost": f"{_RECORD} chain",
    "drop": f"{_RECORD} log count",
    "end": _RECORD,
    "head": f"{_RECORD} nonce challenge doubt",
}
CHAIN_FIELDS = {
    "checkpoint": _INTERVAL,
    "close": f"{_INTERVAL} tags end doubt cut copied why carried lead",
    "head": f"{_INTERVAL} tags end doubt cut copied pending size snapshot",
}


class Control:
    """One parsed line, which is not yet known to be authentic."""

    def __init__(self, line):
        self.line = line.removesuffix(b"\n")
        match = _SYNTAX.fullmatch(self.line)
        require(match and len(line) <= 16384, "a line is not a control entry")
        self.text = match[1]
        self.kind = match[2].decode()
        own, _, self.enclosed = match[3].partition(b" | ")
        self.fields = dict(word.partition("=")[::2] for word in own.decode().split())

    def __getitem__(self, name):
        require(name in self.fields, f"a {self.kind} entry has no {name}")
        return self.fields[name]

    def number(self, name):
        require(re.fullmatch("0|[1-9][0-9]{0,19}", self[name]), f"{name} is not a number")
        return int(self[name])

    def require_known(self, kinds):
        if " ".join(self.fields) != kinds.get(self.kind):
            raise IncompleteError(f"a {self.kind} entry belongs to an extension")


def split_lines(data):
    lines = io.BytesIO(data).readlines()
    require(not data or data.endswith(b"\n"), "a last line has no LF")
    return lines


def read_evidence(path):
    require(path.is_file(), f"{path} is missing")
    return path.read_bytes()


def read_controls(path):
    return [Control(line) for line in split_lines(read_evidence(path))]
