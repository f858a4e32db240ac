"""Dutta, Jha and Nandi, "A New Look at Counters", in the paper's own terms: strings of bits."""

import functools

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

N = 128
SIZES = (8, 16, 32, 64)  # Section 6.2.
R = 4  # Section 3.2.3.


def encipher(key, blocks):
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(blocks)


def decipher(key, blocks):
    return Cipher(algorithms.AES(key), modes.ECB()).decryptor().update(blocks)


def xor_all(*blocks):
    return functools.reduce(int.__xor__, (int.from_bytes(b, "big") for b in blocks)).to_bytes(
        16, "big"
    )


def _binary(number, size):
    return format(number % 2**size, f"0{size}b") if size else ""


def _std(size, _length):
    return (_binary(i, size) for i in range(1, 2**size + 1))


def _std_opt(length):
    return _std(min(g for g in SIZES if (N - g) * 2**g > length), length)


def _var(_length):
    x = "0" * SIZES[0]
    while True:
        y = _binary(int(x, 2) + 1, len(x))
        x = y if y[:R] == x[:R] else y + "0" * len(y)
        yield x


# Each gives ctr(1), ctr(2), ... for a message of that many bits, for as long as they differ.
FAMILIES = {
    "std-opt": _std_opt,
    "var": _var,
    "std": functools.partial(_std, 32),
    **{f"std-{size}": functools.partial(_std, size) for size in (8, 16, 64)},
}


def encode(family, message):
    """CTR(M), of Definition 4."""
    bits = _binary(int.from_bytes(message, "big"), 8 * len(message)) + "1"
    blocks, at = [], 0
    for counter in FAMILIES[family](len(bits) - 1):
        block = counter + bits[at : at + N - len(counter)]
        blocks.append(int(block.ljust(N, "0"), 2).to_bytes(N // 8, "big"))
        at += N - len(counter)
        if at >= len(bits):
            return blocks
    raise OverflowError("the counter would repeat")


def cth(key, family, message):
    output = encipher(key, b"".join(encode(family, message)))
    return xor_all(*(output[at : at + 16] for at in range(0, len(output), 16)))


def ctmac1(k1, k2, family, message):
    assert len(message) >= 16
    return encipher(k2, xor_all(cth(k1, family, message[:-16]), message[-16:]))


def ctmac2(k1, k2, family, seed, message):
    return xor_all(encipher(k2, seed), cth(k1, family, message))


def cthaifa(family, message):
    h = bytes(16)
    for x in [*encode(family, message), (8 * len(message)).to_bytes(16, "big")]:
        h = xor_all(encipher(x, h), h)
    return h
