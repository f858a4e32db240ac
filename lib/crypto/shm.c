/* SHM (Guo, Standaert, Wang, Yu, appendix A): T = E_K1(U) ^ E_K2(X). */
#include "crypto/aes.h"
#include "crypto/sha3.h"
#include "crypto/suite.h"

static void make_tag(const QlSuiteKey *key, QlSpan message, QlBlock *tag)
{
    QlHalves halves = ql_sha3_halves(message);

    ql_aes_encrypt(&key->first, &halves.u, 1);
    ql_aes_encrypt(&key->second, &halves.x, 1);
    *tag = halves.u;
    ql_block_xor(tag, &halves.x);
}

const QlSuite ql_suite_shm = {.name = "shm", .tag = make_tag};
