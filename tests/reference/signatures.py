"""The two schemes of "Signatures" in docs/spec/format-public.md."""

import functools
import hashlib

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from .primitives import le64
from .ristretto import BASE, ORDER, combination, decode, encode

ED25519, IBS = "ed25519", "galindo-garcia"
SPANS = {ED25519: 1, IBS: 32}


def hs(label, data):
    digest = hashlib.sha512(f"quicklog 1 ibs {label}\0".encode() + data).digest()
    return int.from_bytes(digest, "little") % ORDER


def identity_hash(master, extraction, serial):
    return hs("identity", master + extraction + le64(serial))


def challenge(master, extraction, serial, nonce, message):
    return hs("challenge", master + extraction + le64(serial) + nonce + message)


@functools.lru_cache(maxsize=4096)
def is_valid(scheme, key, serial, message, signature):
    if scheme == IBS:
        return _is_valid_by_identity(key, serial, message, signature)
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, message)
    except InvalidSignature:
        return False
    return True


def _is_valid_by_identity(master, serial, message, signature):
    extraction, nonce = signature[:32], signature[32:64]
    b = int.from_bytes(signature[64:], "little")
    z, r, a = (decode(point) if any(point) else None for point in (master, extraction, nonce))
    if len(signature) != 96 or not (z and r and a and 0 < b < ORDER):
        return False
    h = identity_hash(master, extraction, serial)
    c = challenge(master, extraction, serial, nonce, message)
    return encode(combination((b, BASE), (ORDER - c, r), (-c * h % ORDER, z))) == nonce
