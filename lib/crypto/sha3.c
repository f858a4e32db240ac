#include "crypto/sha3.h"

#include "crypto/fatal.h"

#include <openssl/evp.h>
#include <pthread.h>

static EVP_MD *algorithm;

static void fetch(void)
{
    algorithm = EVP_MD_fetch(NULL, "SHA3-256", NULL);
}

QlHalves ql_sha3_halves(QlSpan message)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    QlHalves halves;

    pthread_once(&once, fetch);
    if (!algorithm ||
        !EVP_Digest(message.data, message.length, (uint8_t *)&halves, NULL, algorithm, NULL))
        ql_crypto_abort("OpenSSL does not provide SHA3-256; check its configuration");
    return halves;
}
