/* CtMAC1 (Dutta, Jha, Nandi, section 4.3): E_K2(CtH_K1(M') ^ m), for a message M' || m.
 *
 * It is defined only for more than one block, and an entry may be shorter. So M' is the entry, and
 * the last block m is its length. */
#include "crypto/aes.h"
#include "crypto/counter.h"
#include "crypto/suite.h"

#include <endian.h>
#include <string.h>

static void make_tag(const QlSuiteKey *key, QlSpan message, QlBlock *tag)
{
    const uint64_t last[] = {htole64(message.length), 0};

    memcpy(tag, last, sizeof *tag);
    ql_cth_add(&key->first, key->counter, message, tag);
    ql_aes_encrypt(&key->second, tag, 1);
}

const QlSuite ql_suite_ctmac1 = {.name = "ctmac1", .has_counter = true, .tag = make_tag};
