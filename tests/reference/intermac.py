"""Albrecht, Hansen and Paterson's scheme IM (Figures 9 and 10), with the nonce of section 4.3."""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, ChaCha20Poly1305

AEADS = {"aes-gcm": lambda key: AESGCM(key[:16]), "chacha20-poly1305": ChaCha20Poly1305}


def _nonce(msg_ctr, chunk_ctr):
    return msg_ctr.to_bytes(8, "big") + chunk_ctr.to_bytes(4, "big")


def _add_padding(m, n):
    if m and len(m) % n == 0:
        return m, b"\x01"
    return m + (b"\x01" if m.endswith(b"\x00") else b"\x00") * (n - len(m) % n), b"\x02"


def encrypt(cipher, n, key, msg_ctr, message):
    """The message's chunks."""
    aead = AEADS[cipher](key)
    m, d = _add_padding(message, n)
    return [
        aead.encrypt(_nonce(msg_ctr, q // n), m[q - n : q] + (d if q == len(m) else b"\x00"), None)
        for q in range(n, len(m) + 1, n)
    ]


def decrypt_chunk(cipher, key, msg_ctr, chunk_ctr, chunk):
    """Its text and whether it ends the message, or None."""
    try:
        opened = AEADS[cipher](key).decrypt(_nonce(msg_ctr, chunk_ctr), chunk, None)
    except InvalidTag:
        return None
    m, chunk_del = opened[:-1], opened[-1]
    return (m.rstrip(m[-1:]) if chunk_del == 2 else m), chunk_del != 0
