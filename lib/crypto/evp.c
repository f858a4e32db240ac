/* OpenSSL's AES, for processors that have no back end of their own. */
#include "crypto/backend.h"
#include "crypto/fatal.h"
#include "crypto/secret.h"

#include <openssl/evp.h>
#include <pthread.h>

#define POOL_SIZE 64
#define BATCH_BLOCKS 32

/* A context serves one thread at a time. It holds only the public key schedule, since whole blocks
 * are never buffered. A pool, unlike thread-local storage, leaves no destructor to outlive a module
 * that is unloaded. */
static struct {
    pthread_mutex_t lock;
    EVP_CIPHER_CTX *idle[POOL_SIZE];
    size_t count;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static EVP_CIPHER_CTX *cipher_new(void)
{
    static const uint8_t zero_key[QL_BLOCK_SIZE];
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();

    if (!cipher || !EVP_EncryptInit_ex(cipher, EVP_aes_128_ecb(), NULL, zero_key, NULL))
        ql_crypto_abort("OpenSSL does not provide AES-128; check its configuration");
    return cipher;
}

static EVP_CIPHER_CTX *cipher_take(void)
{
    pthread_mutex_lock(&pool.lock);
    EVP_CIPHER_CTX *cipher = pool.count > 0 ? pool.idle[--pool.count] : NULL;
    pthread_mutex_unlock(&pool.lock);
    return cipher ? cipher : cipher_new();
}

static void cipher_return(EVP_CIPHER_CTX *cipher)
{
    pthread_mutex_lock(&pool.lock);
    bool kept = pool.count < POOL_SIZE;
    if (kept)
        pool.idle[pool.count++] = cipher;
    pthread_mutex_unlock(&pool.lock);
    if (!kept)
        EVP_CIPHER_CTX_free(cipher);
}

static void permute(EVP_CIPHER_CTX *cipher, QlBlock *blocks, size_t count)
{
    const int size = (int)(count * sizeof *blocks);
    int written = 0;

    if (!EVP_EncryptUpdate(cipher, (uint8_t *)blocks, &written, (uint8_t *)blocks, size) ||
        written != size)
        ql_crypto_abort("OpenSSL's AES-128 failed");
}

static void derive(EVP_CIPHER_CTX *cipher, const QlBlock *state, QlUse use, QlBlock *out)
{
    QlBlock block = *state;

    block.bytes[0] ^= (uint8_t)use;
    permute(cipher, &block, 1);
    ql_block_xor(&block, state);
    *out = block;
}

static void xmac(EVP_CIPHER_CTX *cipher, const QlBlock *key, QlSpan message, QlBlock *tag)
{
    const size_t blocks = ql_xmac_blocks(message.length);
    QlBlock batch[BATCH_BLOCKS];
    QlBlock sum = *key;

    for (size_t done = 0; done < blocks; done += BATCH_BLOCKS) {
        size_t count = blocks - done < BATCH_BLOCKS ? blocks - done : BATCH_BLOCKS;
        for (size_t i = 0; i < count; i++) {
            ql_xmac_encode(message.data, message.length, done + i, &batch[i]);
            ql_block_xor(&batch[i], key);
        }
        permute(cipher, batch, count);
        for (size_t i = 0; i < count; i++)
            ql_block_xor(&sum, &batch[i]);
    }
    *tag = sum;
}

static void tag_entry(EVP_CIPHER_CTX *cipher, QlBlock *state, QlSpan entry, QlBlock *tag)
{
    *tag = (QlBlock){{0}};
    for (;;) {
        QlSpan piece = {entry.data, entry.length < QL_XMAC_MAX ? entry.length : QL_XMAC_MAX};
        QlBlock key;
        QlBlock share;

        derive(cipher, state, QL_USE_DATA, &key);
        derive(cipher, state, QL_USE_NEXT, state);
        xmac(cipher, &key, piece, &share);
        ql_block_xor(tag, &share);
        if (piece.length == entry.length)
            return;
        entry = (QlSpan){entry.data + piece.length, entry.length - piece.length};
    }
}

static void evp_derive(const QlBlock *state, QlUse use, QlBlock *out)
{
    EVP_CIPHER_CTX *cipher = cipher_take();

    derive(cipher, state, use, out);
    cipher_return(cipher);
}

static void evp_advance(QlBlock *state, uint64_t positions)
{
    EVP_CIPHER_CTX *cipher = cipher_take();

    for (uint64_t i = 0; i < positions; i++)
        derive(cipher, state, QL_USE_NEXT, state);
    cipher_return(cipher);
}

static void evp_xmac(const QlBlock *key, const uint8_t *message, size_t length, QlBlock *tag)
{
    EVP_CIPHER_CTX *cipher = cipher_take();

    xmac(cipher, key, (QlSpan){message, length}, tag);
    cipher_return(cipher);
}

/* Not inlined, so that its frame is below the caller's, where ql_secret_scrub() reaches. */
static __attribute__((noinline)) void seal_leaving_residue(const QlBlock *state, QlSpan entry,
                                                           QlBlock *next, QlBlock *tag)
{
    EVP_CIPHER_CTX *cipher = cipher_take();
    QlBlock current = *state;

    tag_entry(cipher, &current, entry, tag);
    *next = current;
    cipher_return(cipher);
}

static void evp_seal(const QlBlock *state, const uint8_t *entry, size_t length, QlBlock *next,
                     QlBlock *tag)
{
    seal_leaving_residue(state, (QlSpan){entry, length}, next, tag);
    ql_secret_scrub();
}

static void evp_tag_entries(QlBlock *state, QlEntries entries, QlBlock *tags, QlBlock *aggregate)
{
    EVP_CIPHER_CTX *cipher = cipher_take();

    for (size_t i = 0; i < entries.count; i++) {
        tag_entry(cipher, state, entries.spans[i], &tags[i]);
        ql_block_xor(aggregate, &tags[i]);
    }
    cipher_return(cipher);
}

static bool is_supported(void)
{
    return true;
}

const QlBackend ql_backend_evp = {
    .name = "evp",
    .is_supported = is_supported,
    .derive = evp_derive,
    .advance = evp_advance,
    .xmac = evp_xmac,
    .seal = evp_seal,
    .tag_entries = evp_tag_entries,
};
