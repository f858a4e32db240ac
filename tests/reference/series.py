"""Series, statements and salted tags, from docs/spec/format-public.md."""

from urllib.parse import unquote_to_bytes

from .errors import require
from .primitives import DATA, NEXT, f, sha256
from .signatures import IBS, SPANS, is_valid

STRIDES = (1, 4, 16, 64, 256, 1024)
STATEMENT_FIELDS = {
    "signed-volume": "serial time host installation opens digest keys",
    "signed-open": "serial time chain name layout cipher proof opens digest keys",
    "signed-record": "serial digest keys",
    "signed-interval": "serial time entries lines commit digest keys",
}


def generation_of(scheme, serial):
    return -(-serial // SPANS[scheme])


def first_serial(scheme, generation):
    return max(0, (generation - 1) * SPANS[scheme] + 1)


def announced_by(scheme, serial):
    """The generations that a line announces, unless it is an ending. The opening's serial is 0."""
    g = generation_of(scheme, serial)
    if scheme == IBS:
        return [g + 1] if serial % SPANS[IBS] in (1, 16, 0) else []
    return [g + 1, *(g + 2 * stride for stride in STRIDES if g % stride == 0)]


def unhex(value, if_none=b""):
    return if_none if value == "-" else bytes.fromhex(value)


def split_keys(value):
    data = unhex(value)
    return [data[at : at + 32] for at in range(0, len(data), 32)]


def serial_of(control):
    if "pos" in control.fields:
        return control.number("pos") - control.number("entries") - 1
    return control.number("volume") if control.kind == "volume" else control.number("record") - 1


def statement_of(control, proof):
    """What is signed for a control entry whose proof has these fields."""
    kind = "signed-record"
    if "pos" in control.fields:
        kind = "signed-interval"
    elif control.kind in ("volume", "open"):
        kind = f"signed-{control.kind}"
    digest = sha256(b"\x02" + unhex(proof["salt"], bytes(16)) + control.text).hex()
    values = control.fields | proof | {"serial": serial_of(control), "digest": digest}
    if kind == "signed-open":
        key = next(line_keys(unhex(proof["salt"], bytes(16))))
        values["name"] = salted_tag(key, unquote_to_bytes(control["log"])).hex()
    names = STATEMENT_FIELDS[kind].split()
    require(set(names) <= set(values), f"a {control.kind} entry lacks a field")
    return " ".join(["#ql1", kind, *(f"{name}={values[name]}" for name in names)]).encode()


class Series:
    """The public keys that are known, by generation."""

    def __init__(self, scheme, opens):
        self.scheme = scheme
        self.keys = dict(zip(announced_by(scheme, 0), split_keys(opens), strict=False))

    def knows(self, serial):
        return generation_of(self.scheme, serial) in self.keys

    def admit(self, serial, statement, proof):
        """Raises unless the signature is valid. The keys of `proof` then become known."""
        require(self.knows(serial), f"no key was announced for serial {serial}")
        key = self.keys[generation_of(self.scheme, serial)]
        valid = is_valid(self.scheme, key, serial, statement, unhex(proof["sig"]))
        require(valid, f"the signature of serial {serial} is not valid")
        announced = zip(announced_by(self.scheme, serial), split_keys(proof["keys"]), strict=False)
        self.keys = dict(announced) | self.keys

    @classmethod
    def opened_by(cls, scheme, record):
        opens = record.signed["opens"]
        require(len(split_keys(opens)) == len(announced_by(scheme, 0)), "a wrong count of keys")
        return cls(scheme, opens)

    def admit_line(self, control, is_ending=False):
        require(control.signed, f"a {control.kind} entry is not signed")
        serial = serial_of(control)
        count = 0 if is_ending else len(announced_by(self.scheme, serial))
        require(len(unhex(control.signed["keys"])) == 32 * count, "a line announces wrongly")
        self.admit(serial, statement_of(control, control.signed), control.signed)


def line_keys(salt):
    while True:
        yield f(salt, DATA)
        salt = f(salt, NEXT)


def salted_tag(line_key, entry):
    return sha256(b"\x00" + line_key + entry)[:16]


def commitment(chain, before, tags, start=bytes(16)):
    """`before` is the number of the chain's entries that precede these."""
    for number, tag in enumerate(tags, before + 1):
        start = sha256(b"\x01" + chain + number.to_bytes(4, "little") + start + tag)[:16]
    return start
