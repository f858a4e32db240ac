#include "crypto/counter.h"

#include "crypto/aes.h"

#include <endian.h>
#include <string.h>

#define WIDEST 8
/* VAR's r: the leading bits that tell the counter's size. */
#define SIZE_BITS 4
#define PADDING_START 0x80
#define BATCH_BLOCKS 64

static uint64_t fixed_blocks(size_t width, uint64_t length)
{
    uint64_t blocks = length / (QL_BLOCK_SIZE - width) + 1;
    return width == WIDEST || blocks <= UINT64_C(1) << 8 * width ? blocks : 0;
}

static size_t first_width(QlCounter family, uint64_t length)
{
    static const uint8_t widths[QL_COUNTERS] = {
        [QL_COUNTER_STD_OPT] = 1, [QL_COUNTER_VAR] = 1,    [QL_COUNTER_STD] = 4,
        [QL_COUNTER_STD_8] = 1,   [QL_COUNTER_STD_16] = 2, [QL_COUNTER_STD_64] = WIDEST};
    size_t width = widths[family];

    while (family == QL_COUNTER_STD_OPT && width < WIDEST && fixed_blocks(width, length) == 0)
        width *= 2;
    return width;
}

/* How many of VAR's counters have this width. The first is one short, since counting starts at 1.
 */
static uint64_t growing_run(size_t width)
{
    return (UINT64_C(1) << (8 * width - SIZE_BITS)) - (width == 1);
}

uint64_t ql_encoding_blocks(QlCounter family, uint64_t length)
{
    if (family != QL_COUNTER_VAR)
        return fixed_blocks(first_width(family, length), length);

    uint64_t blocks = 0;
    for (size_t width = 1; width <= WIDEST; width *= 2) {
        size_t payload = QL_BLOCK_SIZE - width;
        if (length / payload < growing_run(width))
            return blocks + length / payload + 1;
        blocks += growing_run(width);
        length -= growing_run(width) * payload;
    }
    return 0;
}

QlEncoding ql_encoding_start(QlCounter family, QlSpan message)
{
    return (QlEncoding){message, 1, first_width(family, message.length), family == QL_COUNTER_VAR};
}

static inline void count(QlEncoding *encoding)
{
    encoding->counter++;
    if (encoding->grows && encoding->width < WIDEST &&
        encoding->counter << (64 - 8 * encoding->width + SIZE_BITS) == 0) {
        encoding->counter <<= 8 * encoding->width;
        encoding->width *= 2;
    }
}

static inline void encode(QlEncoding *encoding, QlBlock *block)
{
    const size_t payload = QL_BLOCK_SIZE - encoding->width;
    const uint64_t counter = htobe64(encoding->counter << (64 - 8 * encoding->width));
    const QlSpan rest = encoding->rest;

    memcpy(block, &counter, sizeof counter);
    encoding->is_done = rest.length < payload;
    if (encoding->is_done) {
        memset(block->bytes + WIDEST, 0, QL_BLOCK_SIZE - WIDEST);
        memcpy(block->bytes + encoding->width, rest.data, rest.length);
        block->bytes[encoding->width + rest.length] = PADDING_START;
        return;
    }
    /* A payload has 8 to 15 bytes, so two moves of a fixed size cover it. */
    memcpy(block->bytes + encoding->width, rest.data, 8);
    memcpy(block->bytes + QL_BLOCK_SIZE - 8, rest.data + payload - 8, 8);
    encoding->rest = (QlSpan){rest.data + payload, rest.length - payload};
    count(encoding);
}

size_t ql_encoding_take(QlEncoding *encoding, QlBlock *blocks, size_t most)
{
    QlEncoding current = *encoding;
    size_t taken = 0;

    while (taken < most && !current.is_done)
        encode(&current, &blocks[taken++]);
    *encoding = current;
    return taken;
}

void ql_cth_add(const QlBlock *key, QlCounter family, QlSpan message, QlBlock *sum)
{
    QlEncoding encoding = ql_encoding_start(family, message);
    QlBlock batch[BATCH_BLOCKS];
    QlBlock total = *sum;

    for (size_t taken; (taken = ql_encoding_take(&encoding, batch, BATCH_BLOCKS)) > 0;) {
        ql_aes_encrypt(key, batch, taken);
        for (size_t i = 0; i < taken; i++)
            ql_block_xor(&total, &batch[i]);
    }
    *sum = total;
}
