"""The group ristretto255, after RFC 9496. A point is (x, y, z, t) in extended coordinates."""

P = 2**255 - 19
ORDER = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
SQRT_M1 = pow(2, (P - 1) // 4, P)
IDENTITY = (0, 1, 1, 0)


def _is_negative(x):
    return x % P % 2 == 1


def _absolute(x):
    return (-x if _is_negative(x) else x) % P


def _inverse_root(v):
    """Whether v is a square, and if so the square root of 1/v."""
    root = pow(v, 3, P) * pow(pow(v, 7, P), (P - 5) // 8, P) % P
    check = v * root * root % P
    if check in (P - 1, P - SQRT_M1):
        root *= SQRT_M1
    return check in (1, P - 1), _absolute(root)


INVSQRT_A_MINUS_D = _inverse_root((-1 - D) % P)[1]


def decode(data):
    """The point, or None if this is not the canonical encoding of one."""
    s = int.from_bytes(data, "little")
    if s >= P or _is_negative(s):
        return None
    u1, u2 = 1 - s * s, 1 + s * s
    v = -D * u1 * u1 - u2 * u2
    is_square, root = _inverse_root(v * u2 * u2 % P)
    x = _absolute(2 * s * root * u2)
    y = u1 * root * root * u2 * v % P
    t = x * y % P
    return (x, y, 1, t) if is_square and y and not _is_negative(t) else None


def encode(point):
    x, y, z, t = point
    u1, u2 = (z + y) * (z - y), x * y
    root = _inverse_root(u1 * u2 * u2 % P)[1]
    z_inverse, denominator = root * u1 * root * u2 * t, root * u2
    if _is_negative(t * z_inverse):
        x, y, denominator = y * SQRT_M1, x * SQRT_M1, root * u1 * INVSQRT_A_MINUS_D
    if _is_negative(x * z_inverse):
        y = -y
    return _absolute(denominator * (z - y)).to_bytes(32, "little")


def add(first, second):
    (x1, y1, z1, t1), (x2, y2, z2, t2) = first, second
    a, b = (y1 - x1) * (y2 - x2) % P, (y1 + x1) * (y2 + x2) % P
    c, d = 2 * D * t1 * t2 % P, 2 * z1 * z2 % P
    e, f, g, h = b - a, d - c, d + c, b + a
    return e * f % P, g * h % P, f * g % P, e * h % P


def combination(*terms):
    """The sum of scalar times point, for each such pair."""
    total = IDENTITY
    for bit in reversed(range(max(scalar.bit_length() for scalar, _ in terms))):
        total = add(total, total)
        for scalar, point in terms:
            if scalar >> bit & 1:
                total = add(total, point)
    return total


BASE = decode(bytes.fromhex("e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76"))
