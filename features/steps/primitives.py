"""Holds the library's primitives against the models."""

import os
import random
import subprocess

from behave import then
from reference import counters, intermac, suites
from support import paths

ORACLE = paths.ROOT / "build" / "obj" / "tests" / "crypto" / "oracle"
# In the order of their enumerations.
MACS = ("xmac", "ctmac1", "ctmac2", "lrwhm", "rhm", "shm")
FAMILIES = ("std-opt", "var", "std", "std-8", "std-16", "std-64")
CIPHERS = ("none", "aes-gcm", "chacha20-poly1305")
# The first lengths at which a counter is wider.
WIDENINGS = {"std-opt": (3840, 917_504), "var": (225, 57_569)}

DICE = random.Random(1)
KEY = DICE.randbytes(32)


def ask(questions, backend=""):
    text = "".join(
        f"{subject} {choice} {number} {key.hex()} {message.hex()}\n"
        for subject, choice, number, key, message in questions
    )
    environment = os.environ | {"QUICKLOG_BACKEND": backend}
    done = subprocess.run(
        [ORACLE], input=text, env=environment, capture_output=True, text=True, check=True
    )
    return done.stdout.splitlines()


def assert_answers(cases):
    """`cases` holds pairs of a question and its answer."""
    for backend in ("", "evp"):
        answers = ask([question for question, _ in cases], backend)
        for (question, expected), answer in zip(cases, answers, strict=True):
            assert answer == expected, f"{question[:3]}, {len(question[4])} bytes: {answer[:99]}"


def messages(family, longest=10**6):
    edges = [edge + by for edge in WIDENINGS.get(family, ()) for by in (-1, 0) if edge < longest]
    return [DICE.randbytes(length) for length in (*range(66), 1000, 3000, *edges)]


@then("the tags of {suite} are those of the model")
def tags_agree(_context, suite):
    name, _, family = suite.partition("-")
    choice = (MACS.index(name), FAMILIES.index(family) if family else 0)
    keyed = [(DICE.randbytes(32), message) for message in messages(family)]
    assert_answers(
        [
            (("tag", *choice, key, message), suites.tag(suite, key[:16], key[16:], message).hex())
            for key, message in keyed
        ]
    )


def flipped(data, bit):
    return (int.from_bytes(data, "big") ^ 1 << bit).to_bytes(len(data), "big")


@then("{suite} inverts only the right tag")
def inverts(_context, suite):
    message = b"session opened for user root\n"
    tag = suites.tag(suite, KEY[:16], KEY[16:], message)
    claims = [
        tag + message,
        *(flipped(tag + message, bit) for bit in range(8 * len(tag + message))),
    ]
    verdicts = [suites.inverts(suite, KEY[:16], KEY[16:], c[16:], c[:16]) for c in claims]
    assert verdicts == [True] + [False] * (len(claims) - 1)
    assert_answers(
        [
            (("inverts", MACS.index(suite), 0, KEY, claim), str(int(verdict)))
            for claim, verdict in zip(claims, verdicts, strict=True)
        ]
    )


@then("CtHAIFA is that of the model, for each counter family")
def cthaifa_agrees(_context):
    cases = [(family, message) for family in FAMILIES for message in messages(family, 4000)]
    assert_answers(
        [
            (("cthaifa", FAMILIES.index(family), 0, KEY, m), counters.cthaifa(family, m).hex())
            for family, m in [*cases, ("std-8", bytes(3839))]
        ]
    )


@then("CtHAIFA refuses a message for which the counter is too short")
def cthaifa_refuses(_context):
    [answer] = ask([("cthaifa", FAMILIES.index("std-8"), 0, KEY, bytes(3840))])
    assert "too short for 3840 bytes" in answer, answer


def modelled_blocks(family, length):
    try:
        return len(counters.encode(family, bytes(length)))
    except OverflowError:
        return 0


@then("the library's encodings, and the model's, have these rates")
def rates(context):
    cells = [(int(row["bytes"]), name, row[name]) for row in context.table for name in FAMILIES]
    answers = ask(("blocks", FAMILIES.index(name), length, KEY, b"") for length, name, _ in cells)
    for (length, family, rate), blocks in zip(cells, map(int, answers), strict=True):
        assert (f"{length / 16 / blocks:.2f}" if blocks else "-") == rate, (length, family, blocks)
        assert length > 2**17 or blocks == modelled_blocks(family, length), (length, family)


@then("InterMAC over {cipher} encrypts as the model does, and decrypts what the model made")
def intermac_agrees(_context, cipher):
    cases = []
    for n in (1, 16, 127, 256):
        for length in {0, *(k * n + by for k in (1, 2, 3) for by in (-1, 0, 1))}:
            for message in (DICE.randbytes(length), bytes(length), b"\x01" * length):
                key = DICE.randbytes(32)
                chunks = b"".join(intermac.encrypt(cipher, n, key, key[0], message))
                choice = (CIPHERS.index(cipher), n, key)
                cases.append((("encrypt", *choice, message), chunks.hex()))
                cases.append((("decrypt", *choice, chunks), message.hex() + "."))
    assert_answers(cases)


@then("InterMAC over {cipher} refuses a chunk that is changed or out of place")
def intermac_refuses(_context, cipher):
    first, second = intermac.encrypt(cipher, 16, KEY, KEY[0], bytes(20))
    [foreign] = intermac.encrypt(cipher, 16, KEY, KEY[0] + 1, bytes(4))
    wrong = [second, foreign, *(flipped(first, bit) for bit in range(8 * len(first)))]
    choice = ("decrypt", CIPHERS.index(cipher), 16, KEY)
    assert_answers([((*choice, chunk), "!") for chunk in wrong])
    assert_answers([((*choice, first + first), "00" * 16 + "!")])
