"""The MACs of Guo, Standaert, Wang and Yu, and "MAC suites" of the page on suites and ciphers."""

import hashlib

from .counters import ctmac1, ctmac2, decipher, encipher, xor_all

INVERTING = ("lrwhm", "rhm")
NAMES = (
    "xmac",
    *(f"ctmac{n}-{family}" for n in (1, 2) for family in ("std", "std-opt", "var")),
    *INVERTING,
    "shm",
)


def _halves(message):
    digest = hashlib.sha3_256(message).digest()
    return digest[:16], digest[16:]


def tag(suite, k1, k2, entry):
    name, _, family = suite.partition("-")
    if name == "ctmac1":
        return ctmac1(k1, k2, family, entry + len(entry).to_bytes(16, "little"))
    if name == "ctmac2":
        return ctmac2(k1, k2, family, bytes(16), entry)
    u, x = _halves(entry)
    v = encipher(k1, u)
    return {
        "lrwhm": encipher(k2, xor_all(v, x)),
        "rhm": encipher(v, x),
        "shm": xor_all(v, encipher(k2, x)),
    }[name]


def inverts(suite, k1, k2, entry, claimed):
    u, x = _halves(entry)
    if suite == "lrwhm":
        return decipher(k1, xor_all(decipher(k2, claimed), x)) == u
    return decipher(encipher(k1, u), claimed) == x


def key_pair(data_key):
    return [encipher(data_key, n.to_bytes(16, "little")) for n in (1, 2)]
