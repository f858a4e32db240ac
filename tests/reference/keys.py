"""The key file and the tree of keys."""

import re
from typing import NamedTuple

from .errors import UnusableError
from .primitives import Ratchet, kdf, le64, sha256

SIZES = {"audit": 32, "public": 64, "public-reader": 96}


class AuditKey(NamedTuple):
    host: str
    installation: bytes
    secret: bytes
    is_public: bool = False  # Then `secret` is none, but the keys of the first two volumes.
    reading_seed: bytes = b""  # The host seed of the reading tree, in a public installation.


def read_key(path):
    try:
        fields = _fields(path.read_text(encoding="utf-8-sig"))
        key = AuditKey(fields["host"], _unhex(fields["installation"]), _unhex(fields["key"]))
        named = f"quicklog 1 key\0{fields['kind']}\0{key.host}\0".encode()
        sound = sha256(named + key.installation + key.secret)[:4] == _unhex(fields["check"])
        known = fields["quicklog-key"] == "1" and len(key.secret) == SIZES.get(fields["kind"])
    except (OSError, KeyError, ValueError) as error:
        raise UnusableError(f"{path} is not a key file") from error
    if not (sound and known):
        raise UnusableError(f"{path} is mistyped, or not an audit key")
    if fields["kind"] == "audit":
        return key
    return key._replace(secret=key.secret[:64], is_public=True, reading_seed=key.secret[64:])


def read_fleet_key(path):
    fields = _fields(path.read_text(encoding="utf-8-sig"))
    if fields.get("kind") != "fleet":
        raise UnusableError(f"{path} is not a fleet key")
    return _unhex(fields["key"])


def _fields(text):
    unfolded = re.sub(r"\n +(?=[0-9a-f]{8} )", " ", text.lower())
    lines = (line.strip() for line in unfolded.splitlines())
    return dict(line.split(None, 1) for line in lines if line and not line.startswith("#"))


def _unhex(text):
    return bytes.fromhex(re.sub(r"[\s-]", "", text))


class Tree:
    """The derivations of one tree, `sealing` or `reading`."""

    def __init__(self, name):
        self.name = name

    def root(self, key):
        return kdf(key.secret, f"{self.name} root", b"", 32)

    def host_seed(self, key):
        if self.name == "reading" and key.reading_seed:
            return key.reading_seed
        return kdf(self.root(key), f"{self.name} host", key.host.encode(), 32)

    def first_outer(self, key):
        return kdf(self.host_seed(key), f"{self.name} ledger", key.installation, 32)

    def next_outer(self, outer):
        return kdf(outer, f"{self.name} next volume", b"", 32)

    def volume(self, outer, number):
        return Ratchet(kdf(outer, f"{self.name} volume", le64(number), 16))

    def chain(self, control_key, open_text):
        return Ratchet(kdf(control_key, f"{self.name} chain", sha256(open_text), 16))


SEALING = Tree("sealing")
READING = Tree("reading")
