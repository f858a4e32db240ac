"""A holder of the reading key sends a line whose chunk opens under a second key too."""

import base64
import os
import re

from behave import then, when
from reference import intermac
from support import state
from support.plaintext import reader_of

FREE = 16  # The bytes of a forged text that the two tags decide.


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def solve(affine):
    """The block that an affine map over GF(2) takes to zero, or None."""
    constant, basis = affine(bytes(FREE)), {}

    def reduce(value, block):
        while value.bit_length() in basis:
            other = basis[value.bit_length()]
            value, block = value ^ other[0], block ^ other[1]
        return value, block

    for bit in range(8 * FREE):
        value, block = reduce(affine((1 << bit).to_bytes(FREE, "big")) ^ constant, 1 << bit)
        if value:
            basis[value.bit_length()] = value, block
    value, block = reduce(constant, 0)
    return None if value else block.to_bytes(FREE, "big")


def twin_of(start, true_key, false_key, position):
    """The line that gives the same chunk as `start` and FREE more bytes do under the false key."""
    size = len(start) + FREE

    def chunk(key, text):
        return intermac.encrypt("aes-gcm", size, key, position, text)[0]

    pad = xor(chunk(true_key, bytes(size)), chunk(false_key, bytes(size)))
    if pad[size]:  # The delimiters would differ.
        return None

    def difference(free):
        text = start + free
        chunks = chunk(false_key, text), chunk(true_key, xor(text, pad[:size]))
        return int.from_bytes(xor(*chunks), "big")

    free = solve(difference)
    return free and xor(start + free, pad[:size])


@when('the reading key\'s holder sends a line that another key decrypts to "{start}"')
def sends_twin(context, start):
    host = context.host
    host.writer.wait_until(lambda: not state.unsigned_entries(host.state), "the signatures")
    (opening,), (now,) = state.records(host.state, "open"), state.chain_keys(host.state).values()
    position, line = now.taken + 1, None
    true_key = reader_of(host.key, opening).key(position)
    while not line or b"\n" in line:
        context.false_key = os.urandom(32)
        line = twin_of(start.encode(), true_key, context.false_key, position)
    host.writer.send(host.log(), [line])
    context.twin = position, start.encode()


@when("that key is put in the extract")
def swaps_key(context):
    proof = context.host.dir / "proof"
    spelt = b"message key=" + context.false_key.hex().encode()
    data, count = re.subn(rb"message key=\w+", spelt, proof.read_bytes())
    assert count == 1, data
    proof.write_bytes(data)


@then("the AEAD alone would take the extract's chunk for the other text")
def aead_is_fooled(context):
    data, (position, start) = (context.host.dir / "proof").read_bytes(), context.twin
    chunk = base64.b64decode(re.search(rb"#ql1 shown .*\n(.*)", data)[1])[: len(start) + FREE + 17]
    text, is_last = intermac.decrypt_chunk("aes-gcm", context.false_key, position, 1, chunk)
    assert is_last and text.startswith(start), text
