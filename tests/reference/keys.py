"""The key file and the tree of keys."""

import re
from typing import NamedTuple

from .errors import UndecidedError, UnusableError
from .options import typed_lines
from .primitives import Ratchet, kdf, le64, sha256

SIZES = {"audit": 32, "fleet": 32, "host": 32, "seed": 64, "public": 64, "public-reader": 96}


class AuditKey(NamedTuple):
    host: str
    installation: bytes
    secret: bytes
    is_public: bool = False  # Then `secret` is none, but the keys of the first two volumes.
    reading_seed: bytes = b""  # The host seed of the reading tree, if the file has it.
    sealing_seed: bytes = b""  # That of the sealing tree, in place of `secret`.

    @property
    def names(self):
        return self.host, self.installation.hex()

    @property
    def reads(self):
        return bool(self.reading_seed or not (self.is_public or self.sealing_seed))


def read_key(path, host=None, installation=None):
    """The auditor names the host and the installation if the file does not."""
    fields = _fields(path)
    try:
        kind, secret = fields["kind"], _unhex(fields["key"])
        named = f"quicklog 1 key\0{kind}\0{fields.get('host', '')}\0".encode()
        own = _unhex(fields.get("installation", "00" * 16))
        sound = sha256(named + own + secret)[:4] == _unhex(fields["check"])
        host = fields.get("host") or host.lower()
        key = AuditKey(host, _unhex(fields.get("installation") or installation), secret)
    except (KeyError, ValueError, TypeError, AttributeError) as error:
        raise UndecidedError(f"{path} is no plain key of a named installation") from error
    if not (sound and fields.get("quicklog-key") == "1" and len(secret) == SIZES.get(kind)):
        raise UndecidedError(f"{path} is mistyped, or not for a whole installation")
    if kind in ("host", "seed"):
        return key._replace(secret=b"", sealing_seed=secret[:32], reading_seed=secret[32:])
    if kind in ("public", "public-reader"):
        return key._replace(secret=secret[:64], is_public=True, reading_seed=secret[64:])
    return key


def read_fleet_key(path):
    fields = _fields(path)
    if fields.get("kind") != "fleet":
        raise UnusableError(f"{path} is not a fleet key")
    return _unhex(fields["key"])


def _fields(path):
    unfolded = re.sub(r"\n(?=[0-9a-f]{8} )", " ", "\n".join(typed_lines(path)).lower())
    return dict([*line.split(None, 1), ""][:2] for line in unfolded.splitlines())


def _unhex(text):
    return bytes.fromhex(re.sub(r"[\s-]", "", text))


class Tree:
    """The derivations of one tree, `sealing` or `reading`."""

    def __init__(self, name):
        self.name = name

    def root(self, key):
        return kdf(key.secret, f"{self.name} root", b"", 32)

    def host_seed(self, key):
        seed = key.reading_seed if self.name == "reading" else key.sealing_seed
        return seed or kdf(self.root(key), f"{self.name} host", key.host.encode(), 32)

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
