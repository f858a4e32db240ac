"""Random changes to the bytes of a file."""

from .logfile import split_lines


def flip_bit(parts, random):
    at = random.randrange(len(parts))
    part = bytearray(parts[at])
    part[random.randrange(len(part))] ^= 1 << random.randrange(8)
    parts[at] = bytes(part)


def remove(parts, random):
    at = random.randrange(len(parts))
    del parts[at : at + random.randint(1, 3)]


def cut(parts, random):
    del parts[random.randrange(len(parts)) :]


def repeat(parts, random):
    parts.insert(random.randrange(len(parts)), random.choice(parts))


def insert(parts, random):
    junk = random.choice([b"\n", b"\r", b" ", b"\0", b"0", b"#ql!", random.randbytes(9)])
    parts.insert(random.randrange(len(parts)), junk)


def move(parts, random):
    part = parts.pop(random.randrange(len(parts)))
    parts.insert(random.randrange(len(parts) + 1), part)


def mutate(data, random):
    """Returns the name of a change, and its result, which may happen to equal `data`."""
    change = random.choice([flip_bit, flip_bit, remove, cut, repeat, insert, move])
    unit = random.choice(["byte", "line"])
    parts = split_lines(data) if unit == "line" else [bytes([byte]) for byte in data]
    change(parts, random)
    return f"{change.__name__} ({unit})", b"".join(parts)
