/* Stateful CtMAC2 (Dutta, Jha, Nandi, section 4.3): E_K2(R) ^ CtH_K1(M).
 *
 * A key signs once, so its only nonce R is zero. */
#include "crypto/aes.h"
#include "crypto/counter.h"
#include "crypto/suite.h"

static void make_tag(const QlSuiteKey *key, QlSpan message, QlBlock *tag)
{
    *tag = (QlBlock){{0}};
    ql_aes_encrypt(&key->second, tag, 1);
    ql_cth_add(&key->first, key->counter, message, tag);
}

const QlSuite ql_suite_ctmac2 = {.name = "ctmac2", .has_counter = true, .tag = make_tag};
