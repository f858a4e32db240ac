/* RHM (Guo, Standaert, Wang, Yu, section 3): T = E_V(X), with V = E_K(U). */
#include "crypto/aes.h"
#include "crypto/secret.h"
#include "crypto/sha3.h"
#include "crypto/suite.h"

/* Leaves V in the place of U. */
static QlHalves rekey(const QlSuiteKey *key, QlSpan message)
{
    QlHalves halves = ql_sha3_halves(message);

    ql_aes_encrypt(&key->first, &halves.u, 1);
    return halves;
}

static void make_tag(const QlSuiteKey *key, QlSpan message, QlBlock *tag)
{
    const QlHalves halves = rekey(key, message);

    *tag = halves.x;
    ql_aes_encrypt(&halves.u, tag, 1);
}

static bool inverts(const QlSuiteKey *key, QlSpan message, const QlBlock *tag)
{
    const QlHalves halves = rekey(key, message);
    QlBlock block = *tag;

    ql_aes_decrypt(&halves.u, &block);
    return ql_secret_equal(&block, &halves.x, sizeof block);
}

const QlSuite ql_suite_rhm = {.name = "rhm", .tag = make_tag, .inverts = inverts};
