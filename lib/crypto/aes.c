/* OpenSSL's AES, unless the back end is one of x86's. */
#include "crypto/aes.h"

#include "crypto/backend.h"
#include "crypto/fatal.h"

#include <openssl/evp.h>
#include <pthread.h>
#include <string.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static EVP_CIPHER *algorithm; /* NULL where aes-x86.c does the work */

static void choose(void)
{
#ifdef QL_HAVE_X86
    const char *backend = ql_xmac_select();
    if (backend && strcmp(backend, ql_backend_evp.name) != 0)
        return;
#endif
    algorithm = EVP_CIPHER_fetch(NULL, "AES-128-ECB", NULL);
    if (!algorithm)
        ql_crypto_abort("OpenSSL does not provide AES-128; check its configuration");
}

/* A context serves one call, since only freeing it is sure to wipe the key schedule. */
static void apply(const QlBlock *key, QlBlock *blocks, size_t count, bool encrypts)
{
    const int size = (int)(count * sizeof *blocks);
    int written = 0;
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();

    if (!cipher || !EVP_CipherInit_ex2(cipher, algorithm, key->bytes, NULL, encrypts, NULL) ||
        !(encrypts || EVP_CIPHER_CTX_set_padding(cipher, 0)) ||
        !EVP_CipherUpdate(cipher, (uint8_t *)blocks, &written, (uint8_t *)blocks, size) ||
        written != size)
        ql_crypto_abort("OpenSSL's AES-128 failed");
    EVP_CIPHER_CTX_free(cipher);
}

void ql_aes_encrypt(const QlBlock *key, QlBlock *blocks, size_t count)
{
    pthread_once(&once, choose);
    if (algorithm)
        apply(key, blocks, count, true);
#ifdef QL_HAVE_X86
    else
        ql_aes_encrypt_x86(key, blocks, count);
#endif
}

void ql_aes_decrypt(const QlBlock *key, QlBlock *block)
{
    pthread_once(&once, choose);
    if (algorithm)
        apply(key, block, 1, false);
#ifdef QL_HAVE_X86
    else
        ql_aes_decrypt_x86(key, block);
#endif
}
