/* InterMAC (Albrecht, Hansen, Paterson, Figures 9 and 10), a chunk at a time, over OpenSSL's AEADs.
 * Every chunk has the same size, and only the key tells which one ends a message. */
#ifndef QL_CRYPTO_INTERMAC_H
#define QL_CRYPTO_INTERMAC_H

#include "crypto/xmac.h"

#include <quicklog/algorithms.h>

#define QL_CIPHERS (QL_CIPHER_CHACHA20_POLY1305 + 1)
#define QL_AEAD_TAG_SIZE 16
/* The delimiter and the AEAD's tag. */
#define QL_CHUNK_OVERHEAD (1 + QL_AEAD_TAG_SIZE)

/* AES-128-GCM takes the first half. */
typedef struct {
    QlBlock halves[2];
} QlCipherKey;

typedef struct {
    QlCipher cipher;
    size_t chunk_length;

    /* Of the message in hand. */
    void *aead;
    uint64_t message;
    uint32_t chunks;
} QlInterMac;

/* Whether OpenSSL provides it. Under its FIPS provider, ChaCha20-Poly1305 is absent. */
bool ql_intermac_has(QlCipher cipher);

/* Begins the message with this number. */
void ql_intermac_start(QlInterMac *intermac, const QlCipherKey *key, uint64_t message);
/* Erases the key, and all that the AEAD has kept of the text. Follow with ql_secret_scrub(). */
void ql_intermac_forget(QlInterMac *intermac);

/* `chunk` has chunk_length + QL_CHUNK_OVERHEAD bytes in both. */

/* Takes the next chunk's text off `rest`. Returns whether that was the message's last. */
bool ql_intermac_encrypt(QlInterMac *intermac, QlSpan *rest, uint8_t *chunk);
/* Gives chunk_length + 1 bytes in `text`, whose first `length` are the message's. After a failure
 * they mean nothing, and neither does the rest of the message. */
bool ql_intermac_decrypt(QlInterMac *intermac, const uint8_t *chunk, uint8_t *text, size_t *length,
                         bool *is_last);

/* The length of a chunk's text without padding. Its time and the memory that it reads depend on
 * `size` alone. */
size_t ql_intermac_unpadded(const uint8_t *text, size_t size, uint8_t delimiter);

#endif
