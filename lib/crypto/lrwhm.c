/* LRWHM (Guo, Standaert, Wang, Yu, section 3): T = E_K2(E_K1(U) ^ X). */
#include "crypto/aes.h"
#include "crypto/secret.h"
#include "crypto/sha3.h"
#include "crypto/suite.h"

static void make_tag(const QlSuiteKey *key, QlSpan message, QlBlock *tag)
{
    const QlHalves hash = ql_sha3_halves(message);

    *tag = hash.u;
    ql_aes_encrypt(&key->first, tag, 1);
    ql_block_xor(tag, &hash.x);
    ql_aes_encrypt(&key->second, tag, 1);
}

static bool inverts(const QlSuiteKey *key, QlSpan message, const QlBlock *tag)
{
    const QlHalves hash = ql_sha3_halves(message);
    QlBlock block = *tag;

    ql_aes_decrypt(&key->second, &block);
    ql_block_xor(&block, &hash.x);
    ql_aes_decrypt(&key->first, &block);
    return ql_secret_equal(&block, &hash.u, sizeof block);
}

const QlSuite ql_suite_lrwhm = {.name = "lrwhm", .tag = make_tag, .inverts = inverts};
