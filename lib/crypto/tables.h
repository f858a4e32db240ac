/* Public constants of the hardware back ends, which are all little-endian. */
#ifndef QL_CRYPTO_TABLES_H
#define QL_CRYPTO_TABLES_H

#include "crypto/backend.h"

#define QL_AES_ROUNDS 10

/* The AES-128 schedule of the all-zero key. */
static const _Alignas(QL_BLOCK_SIZE) uint64_t ql_round_keys[QL_AES_ROUNDS + 1][2] = {
    {0x0000000000000000, 0x0000000000000000}, {0x6363636263636362, 0x6363636263636362},
    {0xaafbfbf9c998989b, 0xaafbfbf9c998989b}, {0xfacf6c6950349790, 0x99ac0f0b3357f4f2},
    {0x81156a877bda06ee, 0x2bee917eb2429e75}, {0x093e44f8882b2e7f, 0x90924bf3bb7cda8d},
    {0x8c752514854b61ec, 0xa79bb46a3709ff99}, {0x0b62503587177521, 0x9bf01bc63c6bafac},
    {0x3861a93b3303f90e, 0x9ffa1d51040a0697}, {0xdab97d8ae2d8d4b1, 0x4149664cdeb37b1d},
    {0x11e2923ecb5befb4, 0x8e188f6fcf51e923},
};

/* As a byte shuffle, the 16 entries from index u move a block down by u bytes and pad it with
 * zeros. That turns a message's last 16 bytes into its last block, with no branch and no read past
 * the end. */
static const uint8_t ql_pad_shuffle[2 * QL_BLOCK_SIZE] = {
    0,    1,    2,    3,    4,    5,    6,    7,    8,    9,    10,   11,   12,   13,   14,   15,
    0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80,
};

#endif
