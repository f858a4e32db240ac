"""How the ledger and the chains of a public installation are proven."""

from .errors import IncompleteError, require
from .keys import READING
from .primitives import CONTROL
from .series import Series, commitment, line_keys, salted_tag, serial_of, unhex
from .signatures import ED25519, SPANS

SETTINGS = [
    (mode, "sha256", tag, proof)
    for mode, tag in (("tags", "128"), ("aggregate", "0"))
    for proof in SPANS
]


class SignedLedger:
    def __init__(self, key):
        self._volumes = Series(ED25519, key.secret.hex())
        self._records = self._reading = None
        self._reading_outer = key.reading_seed and READING.first_outer(key)

    def start_volume(self, number):
        self._records = None
        if self._reading_outer:
            self._reading = READING.volume(self._reading_outer, number)
            self._reading_outer = READING.next_outer(self._reading_outer)

    def take(self, record):
        """Raises unless it is authentic. No chain has a seed here but in the reading tree."""
        self._admit(self._records or self._volumes, record)
        if record.kind == "volume":
            self._records = Series.opened_by(ED25519, record)
        if not self._reading:
            return b"", b""
        seed = READING.chain(self._reading.key(CONTROL), record.text).state
        self._reading.advance()
        return b"", seed

    def check_head(self, head):
        self._admit(self._records, head)

    def excuse_head(self, head):
        if head["doubt"] == "1" and not self._records.knows(serial_of(head)):
            raise IncompleteError("the head's key may have been announced in lost records")

    @staticmethod
    def _admit(series, record):
        series.admit_line(record, is_ending=record.kind == "head")
        require(record.signed["commit"] == "-", "a record commits to something")


class SignedChain:
    def __init__(self, opening):
        self._series = Series.opened_by(opening["proof"], opening)
        self._opening = opening
        self._since = 1

    def take(self, interval, is_ending):
        """The interval's counts are known to be true, and its lines have no suffix."""
        control, chain = interval.control, self._opening["chain"]
        require(is_ending or control.kind == "checkpoint", "an ending inside a chain")
        position = self._since + len(interval.lines) + 1
        claimed = (control["chain"], control.number("since"), control.number("pos"))
        require(claimed == (chain, self._since, position), f"a gap before {position}")
        self._series.admit_line(control, is_ending)
        keys = line_keys(unhex(control.signed["salt"], bytes(16)))
        tags = [salted_tag(next(keys), line) for line in interval.lines]
        require(self._opening["mode"] != "tags" or tags == interval.tags, "a wrong tag")
        before = control.number("entries") - len(tags)
        commit = commitment(bytes.fromhex(chain), before, tags)
        is_signed = commit == unhex(control.signed["commit"], bytes(16))
        require(is_signed, f"the interval before {position} is not what was signed")
        self._since = position
