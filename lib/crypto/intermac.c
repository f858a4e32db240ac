#include "crypto/intermac.h"

#include "crypto/fatal.h"

#include <endian.h>
#include <limits.h>
#include <openssl/evp.h>
#include <pthread.h>
#include <string.h>

enum { GOES_ON, ENDS_FULL, ENDS_PADDED };

static EVP_CIPHER *algorithms[QL_CIPHERS];

static void fetch(void)
{
    algorithms[QL_CIPHER_AES_GCM] = EVP_CIPHER_fetch(NULL, "AES-128-GCM", NULL);
    algorithms[QL_CIPHER_CHACHA20_POLY1305] = EVP_CIPHER_fetch(NULL, "ChaCha20-Poly1305", NULL);
}

static const EVP_CIPHER *algorithm_of(QlCipher cipher)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, fetch);
    return algorithms[cipher];
}

bool ql_intermac_has(QlCipher cipher)
{
    return algorithm_of(cipher) != NULL;
}

static void require(int result)
{
    if (result <= 0)
        ql_crypto_abort("OpenSSL's authenticated encryption failed; check its configuration");
}

void ql_intermac_start(QlInterMac *intermac, const QlCipherKey *key, uint64_t message)
{
    const EVP_CIPHER *algorithm = intermac->aead ? NULL : algorithm_of(intermac->cipher);

    if (!intermac->aead)
        intermac->aead = EVP_CIPHER_CTX_new();
    require(intermac->aead &&
            EVP_EncryptInit_ex2(intermac->aead, algorithm, (const uint8_t *)key, NULL, NULL));
    intermac->message = message;
    intermac->chunks = 0;
}

/* OpenSSL wipes a context as it frees it. A new key would leave ChaCha20's last keystream. */
void ql_intermac_forget(QlInterMac *intermac)
{
    EVP_CIPHER_CTX_free(intermac->aead);
    intermac->aead = NULL;
}

/* The nonce is that of section 4.3. `out` may be `in`. */
static bool apply(QlInterMac *intermac, const uint8_t *in, uint8_t *out, const uint8_t *tag)
{
    const uint64_t message = htobe64(intermac->message);
    const uint32_t chunk = htobe32(++intermac->chunks);
    uint8_t nonce[sizeof message + sizeof chunk];
    int written;

    memcpy(mempcpy(nonce, &message, sizeof message), &chunk, sizeof chunk);
    require(EVP_CipherInit_ex2(intermac->aead, NULL, NULL, nonce, tag == NULL, NULL));
    if (tag)
        require(EVP_CIPHER_CTX_ctrl(intermac->aead, EVP_CTRL_AEAD_SET_TAG, QL_AEAD_TAG_SIZE,
                                    (void *)tag));
    require(EVP_CipherUpdate(intermac->aead, out, &written, in, (int)intermac->chunk_length + 1));
    return EVP_CipherFinal_ex(intermac->aead, out + written, &written) > 0;
}

bool ql_intermac_encrypt(QlInterMac *intermac, QlSpan *rest, uint8_t *chunk)
{
    const size_t size = intermac->chunk_length;
    const size_t length = rest->length < size ? rest->length : size;
    const bool is_last = rest->length <= size;

    memcpy(chunk, rest->data, length);
    /* Padding differs from the last byte. The empty message has none, and takes zeros. */
    memset(chunk + length, length > 0 && rest->data[length - 1] == 0, size - length);
    chunk[size] = (uint8_t)(is_last * ENDS_FULL + (length < size) * (ENDS_PADDED - ENDS_FULL));
    *rest = (QlSpan){rest->data + length, rest->length - length};
    require(apply(intermac, chunk, chunk, NULL));
    require(EVP_CIPHER_CTX_ctrl(intermac->aead, EVP_CTRL_AEAD_GET_TAG, QL_AEAD_TAG_SIZE,
                                chunk + size + 1));
    return is_last;
}

/* 1 or 0. The barrier keeps the compiler from seeing a condition to branch on. */
static inline size_t is_same(uint8_t a, uint8_t b)
{
    size_t difference = a ^ b;

    __asm__("" : "+r"(difference));
    return (difference - 1) >> (sizeof difference * CHAR_BIT - 1);
}

/* Figure 10 leaves the last byte out of its count, though that is padding too. */
size_t ql_intermac_unpadded(const uint8_t *text, size_t size, uint8_t delimiter)
{
    const uint8_t padding = text[size - 1];
    size_t is_padding = is_same(delimiter, ENDS_PADDED);
    size_t length = size;

    for (size_t i = size; i > 0; i--) {
        is_padding &= is_same(text[i - 1], padding);
        length -= is_padding;
    }
    return length;
}

bool ql_intermac_decrypt(QlInterMac *intermac, const uint8_t *chunk, uint8_t *text, size_t *length,
                         bool *is_last)
{
    const size_t size = intermac->chunk_length;

    if (!apply(intermac, chunk, text, chunk + size + 1))
        return false;
    *length = ql_intermac_unpadded(text, size, text[size]);
    *is_last = text[size] != GOES_ON;
    return true;
}
