#include "crypto/cthaifa.h"

#include "crypto/aes.h"

#include <endian.h>
#include <string.h>

/* Davies-Meyer: the message block is the key. */
static void compress(QlBlock *hash, const QlBlock *block)
{
    QlBlock encrypted = *hash;

    ql_aes_encrypt(block, &encrypted, 1);
    ql_block_xor(hash, &encrypted);
}

void ql_cthaifa_hash(QlCounter family, QlSpan message, QlBlock *hash)
{
    const uint64_t bytes = message.length;
    const uint64_t bits[] = {htobe64(bytes >> 61), htobe64(bytes << 3)};
    QlEncoding encoding = ql_encoding_start(family, message);
    QlBlock block;

    *hash = (QlBlock){{0}};
    while (ql_encoding_take(&encoding, &block, 1) > 0)
        compress(hash, &block);
    memcpy(&block, bits, sizeof block);
    compress(hash, &block);
}
