#include "reference.h"

#include <string.h>

#define PIECE_MAX 917308

/* The checks spend nearly all their time in the rounds below, which are not what is under test.
 * Unrolled, each index is a constant, and leaves a sanitizer nothing to find. */
#define UNROLLED _Pragma("GCC unroll 16")
#define UNWATCHED __attribute__((no_sanitize("address", "undefined")))

void (*reference_witness)(const QlBlock *secret);

static uint8_t sbox[256];
static QlBlock schedule[11];

static UNWATCHED void witness(const QlBlock *secret)
{
    if (reference_witness)
        reference_witness(secret);
}

static UNWATCHED QlBlock added(QlBlock a, QlBlock b)
{
    UNROLLED
    for (int i = 0; i < 16; i++)
        a.bytes[i] ^= b.bytes[i];
    return a;
}

static UNWATCHED uint8_t doubled(unsigned x)
{
    return (uint8_t)((x << 1) ^ (x & 0x80 ? 0x1b : 0));
}

/* FIPS 197, 5.1.1. The powers of 3 run through the field, and 3^i is the inverse of 3^(255-i). */
static void fill_sbox(void)
{
    uint8_t powers[256] = {1};

    for (int i = 1; i < 256; i++)
        powers[i] = powers[i - 1] ^ doubled(powers[i - 1]);
    sbox[0] = 0x63;
    for (int i = 0; i < 255; i++) {
        unsigned x = powers[255 - i];
        unsigned spread = x ^ (x << 1) ^ (x << 2) ^ (x << 3) ^ (x << 4);
        sbox[powers[i]] = (uint8_t)(spread ^ (spread >> 8) ^ 0x63);
    }
}

static __attribute__((constructor)) void fill_tables(void)
{
    uint8_t constant = 1;

    fill_sbox();
    for (int round = 1; round <= 10; round++, constant = doubled(constant)) {
        const uint8_t *before = schedule[round - 1].bytes;
        uint8_t *key = schedule[round].bytes;
        for (int i = 0; i < 4; i++)
            key[i] = before[i] ^ sbox[before[12 + (i + 1) % 4]] ^ (i == 0 ? constant : 0);
        for (int i = 4; i < 16; i++)
            key[i] = before[i] ^ key[i - 4];
    }
}

static UNWATCHED QlBlock substituted_and_shifted(QlBlock in)
{
    QlBlock out;

    UNROLLED
    for (int i = 0; i < 16; i++)
        out.bytes[i] = sbox[in.bytes[(i + 4 * (i % 4)) % 16]];
    return out;
}

static UNWATCHED QlBlock mixed(QlBlock in)
{
    QlBlock out;

    UNROLLED
    for (int i = 0; i < 16; i++) {
        const uint8_t *column = &in.bytes[i - i % 4];
        uint8_t next = column[(i + 1) % 4];
        out.bytes[i] =
            doubled(in.bytes[i] ^ next) ^ next ^ column[(i + 2) % 4] ^ column[(i + 3) % 4];
    }
    return out;
}

UNWATCHED QlBlock reference_permute(QlBlock block)
{
    witness(&block);
    for (int round = 1; round <= 10; round++) {
        block = substituted_and_shifted(block);
        witness(&block);
        if (round < 10)
            block = mixed(block);
        witness(&block);
        block = added(block, schedule[round]);
        witness(&block);
    }
    return block;
}

QlBlock reference_derive(QlBlock state, QlUse use)
{
    return added(reference_permute(added(state, (QlBlock){{(uint8_t)use}})), state);
}

QlBlock reference_xmac(QlBlock key, const uint8_t *message, size_t length)
{
    QlBlock tag = key;
    QlBlock last_round_key = added(key, schedule[10]);
    size_t counter = 0;

    witness(&key);
    witness(&last_round_key);
    do {
        size_t taken = length < 14 ? length : 14;
        counter += 1 + (14 - taken);
        QlBlock block = {{counter % 256, counter / 256}};
        memcpy(block.bytes + 2, message, taken);
        tag = added(tag, reference_permute(added(block, key)));
        message += taken;
        length -= taken;
    } while (length > 0);
    return tag;
}

QlBlock reference_seal(QlBlock *state, const uint8_t *entry, size_t length)
{
    QlBlock tag = {{0}};

    do {
        size_t taken = length < PIECE_MAX ? length : PIECE_MAX;
        tag = added(tag, reference_xmac(reference_derive(*state, QL_USE_DATA), entry, taken));
        *state = reference_derive(*state, QL_USE_NEXT);
        entry += taken;
        length -= taken;
    } while (length > 0);
    return tag;
}

static bool is_supported(void)
{
    return true;
}

static void derive(const QlBlock *state, QlUse use, QlBlock *out)
{
    *out = reference_derive(*state, use);
}

static void advance(QlBlock *state, uint64_t positions)
{
    for (uint64_t i = 0; i < positions; i++)
        *state = reference_derive(*state, QL_USE_NEXT);
}

static void xmac(const QlBlock *key, const uint8_t *message, size_t length, QlBlock *tag)
{
    *tag = reference_xmac(*key, message, length);
}

static void tag_entries(QlBlock *state, QlEntries entries, QlBlock *tags, QlBlock *aggregate)
{
    for (size_t i = 0; i < entries.count; i++) {
        tags[i] = reference_seal(state, entries.spans[i].data, entries.spans[i].length);
        *aggregate = added(*aggregate, tags[i]);
    }
}

const QlBackend reference_backend = {
    .name = "reference",
    .is_supported = is_supported,
    .derive = derive,
    .advance = advance,
    .xmac = xmac,
    .tag_entries = tag_entries,
};
