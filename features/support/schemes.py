"""The matrix's fourth axis: the algorithms under which a scenario runs."""

from typing import NamedTuple

DEFAULT = "xmac"


class Scheme(NamedTuple):
    settings: dict
    tag: str = ""  # A scenario with this tag runs for the scheme's samples too.
    samples: tuple = ()  # Each is a writer, a mode and a layout.
    lacks: frozenset = frozenset()  # The writers, modes and layouts that refuse it.
    is_public: bool = False  # Whether it needs `init --public`.


_NO_AGGREGATE = frozenset({"aggregate"})
_NO_LMCRY = frozenset({"lmcry"})

SCHEMES = {
    DEFAULT: Scheme({}),
    "ctmac1": Scheme({"mac": "ctmac1", "counter": "var"}),
    "ctmac2": Scheme({"mac": "ctmac2"}),
    "lrwhm": Scheme({"mac": "lrwhm"}, "suites", ("seal tags inline",), _NO_AGGREGATE),
    "rhm": Scheme({"mac": "rhm"}, "suites", ("seal tags detached",), _NO_AGGREGATE),
    "shm": Scheme({"mac": "shm"}),
    "aes-gcm": Scheme({"encrypt": "aes-gcm"}, "encrypted", ("seal tags detached",), _NO_LMCRY),
    "chacha20-poly1305": Scheme(
        {"encrypt": "chacha20-poly1305"}, "encrypted", ("syslog-ng aggregate inline",), _NO_LMCRY
    ),
    "ed25519": Scheme({}, "signed", ("seal tags detached",), is_public=True),
    "galindo-garcia": Scheme(
        {"signature": "galindo-garcia"},
        "signed",
        ("syslog-ng aggregate inline",),
        is_public=True,
    ),
    "ed25519-aes-gcm": Scheme(
        {"encrypt": "aes-gcm"}, "signed-encrypted", ("seal tags inline",), _NO_LMCRY, is_public=True
    ),
}


def is_sampled(variant, tags):
    scheme = SCHEMES[variant.scheme]
    return bool(tags & {scheme.tag, variant.scheme}) and " ".join(variant[:3]) in scheme.samples
