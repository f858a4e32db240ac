"""A checker of a collector's file, under a fleet key.

It knows only files that hold each stream from its start to its close, so it has no --since, no
silence and no declared loss. It stops at the first damage.
"""

import re
from collections import defaultdict
from datetime import datetime

from .control import Control
from .errors import require
from .keys import SEALING, AuditKey
from .primitives import CONTROL, kdf, le64

_NAME = rb'[^ ="\]]+'
_PARAMETER = re.compile(rb' (%s)="((?:[^"\\]|\\.)*)"' % _NAME)
_ELEMENT = re.compile(rb'\[(%s)((?: %s="(?:[^"\\]|\\.)*")*)\]' % (_NAME, _NAME))
_LINE = re.compile(
    rb"<(?P<pri>\d+)>1 (?P<time>[-\dT:]{19})(?:\.(?P<digits>\d+))?(?P<zone>\S+) "
    rb"(?P<names>\S+ \S+ \S+ \S+) (?P<data>-|(?:%s)+)(?: (?P<text>.*))?" % _ELEMENT.pattern
)
_OURS = re.compile(rb"quicklog@\d+")
SEALS = (b"seal", b"seal2", b"seal3", b"seal4")


def _unique(pairs):
    require(len(dict(pairs)) == len(pairs), "structured data repeats a name")
    return dict(pairs)


class Message:
    def __init__(self, line):
        match = _LINE.fullmatch(line)
        require(match, "a line is not a message")
        self.priority, self.names = int(match["pri"]), match["names"]
        stamp = (match["time"] + match["zone"]).decode()
        self.seconds = int(datetime.fromisoformat(stamp).timestamp())
        self.digits = (match["digits"] or b"").rstrip(b"0")
        self.text = (match["text"] or b"").removeprefix(b"\xef\xbb\xbf")
        elements = _ELEMENT.findall(match["data"])
        self.data = _unique([(name, _unique(_PARAMETER.findall(rest))) for name, rest in elements])
        ours = next((values for name, values in self.data.items() if _OURS.fullmatch(name)), {})
        self.seals = {name: ours[name].split(b":") for name in SEALS if name in ours}

    def control(self):
        """The control entry that it claims to be, if any."""
        claim = self.priority, self.names.split()[1], self.text[:12]
        return Control(self.text) if claim == (46, b"quicklog", b"#ql1 stream-") else None

    def entry(self, seal):
        """What the seal of that name covers."""
        fraction = self.seals[seal][2] or b"000000"
        require(fraction.startswith(self.digits), "a line has not the time that was sealed")
        later, data = SEALS[SEALS.index(seal) :], b""
        for element, values in sorted(self.data.items()):
            data += element + b"\n"
            for name, value in sorted(values.items()):
                if not (_OURS.fullmatch(element) and name in later):
                    data += b" %s=%s\n" % (name, re.sub(rb'\\(["\\\]])', rb"\1", value))
        start = le64(self.seconds * 10**6 + int(fraction)) + bytes([self.priority])
        return start + self.names + b"\n" + data + b"\n" + self.text + b"\n"


class Streams:
    """Sorts the lines by the position that they claim, and `check` takes each position in turn."""

    def __init__(self, fleet_key, lines):
        self._key = fleet_key
        self._ledgers = defaultdict(dict)  # Sender: its records, by volume and position.
        self._chains = defaultdict(
            dict
        )  # Label: its control entries and (entry, tag), by position.
        self._opened = {}  # Label: its ratchet, and its open record.
        self._messages = set()
        for line in lines:
            self._sort(Message(line))

    def _sort(self, message):
        control = message.control()
        require(control or message.seals, "a line has no seal")
        for seal, (label, position, _, tag, *_) in message.seals.items():
            _place(self._chains[label.decode()], int(position), (message.entry(seal), tag.decode()))
        if not control:
            self._messages.add(tuple(message.seals[b"seal"][:2]))
            return
        shown = message.seconds, message.names.split()[0].decode()
        require(shown == (control.number("time"), control["host"]), "a control line is changed")
        if control.kind == "stream-checkpoint":
            self._place_in_chain(control)
        else:
            ledger = self._ledgers[control["host"], control["installation"], control["epoch"]]
            _place(ledger, (control.number("volume"), control.number("record")), control.line)

    def _place_in_chain(self, control):
        _place(self._chains[control["chain"][:16]], control.number("pos"), control.line)

    def check(self):
        """Raises unless all is intact. Returns the number of messages."""
        for sender, records in self._ledgers.items():
            self._check_ledger(*sender, records)
        require(self._opened.keys() == self._chains.keys(), "a chain lacks its open or its close")
        for label, (ratchet, opening) in self._opened.items():
            _check_chain(ratchet, opening, self._chains[label])
        return len(self._messages)

    def _check_ledger(self, host, installation, epoch, records):
        seed = SEALING.host_seed(AuditKey(host, b"", self._key))
        stream_key = kdf(seed, "sealing stream ledger", bytes.fromhex(installation), 32)
        outer = kdf(stream_key, "sealing stream epoch", le64(int(epoch)), 32)
        volume, ratchet = 1, SEALING.volume(outer, 1)
        for place, line in sorted(records.items()):
            require(place == (volume, ratchet.position), f"a record of {host} is missing")
            record, key = Control(line), ratchet.key(CONTROL)
            require(ratchet.control(record.text) == line, f"a record of {host} is not authentic")
            if record.kind == "stream-open":
                require(record["chain"][:16] not in self._opened, "two chains share a label")
                self._opened[record["chain"][:16]] = SEALING.chain(key, record.text), record
            elif record.kind == "stream-close":
                self._place_in_chain(Control(record.enclosed))
            else:
                require(record.kind == "stream-end", f"{host} declares a loss")
                for _ in range(volume, record.number("next")):
                    outer = SEALING.next_outer(outer)
                volume = record.number("next")
                ratchet = SEALING.volume(outer, volume)


def _place(positions, position, content):
    require(positions.setdefault(position, content) == content, f"two lines claim {position}")


def _check_chain(ratchet, opening, positions):
    previous, control = (0, opening.number("time")), None
    for position, content in sorted(positions.items()):
        require(position == ratchet.position, f"position {ratchet.position} is missing")
        require(not control or control.kind == "stream-checkpoint", "a line follows a close")
        if isinstance(content, tuple):
            entry, tag = content
            kept = ratchet.tag(entry)[: opening.number("tag") // 8]
            require(kept.hex() == tag, f"position {position} has a wrong tag")
            continue
        control = Control(content)
        require((control.number("since"), control.number("before")) == previous, "a wrong link")
        require(ratchet.control(control.text) == content, f"the interval to {position} is changed")
        previous = position, control.number("time")
    require(control and control.kind == "stream-last", "a chain has no close")
    require(previous[0] == ratchet.taken, "a line follows a close")
