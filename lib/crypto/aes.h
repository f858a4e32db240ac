/* AES-128 under a key of the caller's, as opposed to the fixed permutation of xmac.h. Nothing of
 * the key stays on the heap. Follow these with ql_secret_scrub(). */
#ifndef QL_CRYPTO_AES_H
#define QL_CRYPTO_AES_H

#include "crypto/xmac.h"

/* In place, each block by itself. */
void ql_aes_encrypt(const QlBlock *key, QlBlock *blocks, size_t count);
void ql_aes_decrypt(const QlBlock *key, QlBlock *block);

/* aes-x86.c */
void ql_aes_encrypt_x86(const QlBlock *key, QlBlock *blocks, size_t count);
void ql_aes_decrypt_x86(const QlBlock *key, QlBlock *block);

#endif
