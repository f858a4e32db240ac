#include "crypto/suite.h"

#include "crypto/aes.h"
#include "crypto/secret.h"

static const QlSuite xmac = {.name = "xmac"};

const QlSuite *const ql_suites[QL_MACS] = {
    [QL_MAC_XMAC] = &xmac,
    [QL_MAC_CTMAC1] = &ql_suite_ctmac1,
    [QL_MAC_CTMAC2] = &ql_suite_ctmac2,
    [QL_MAC_LRWHM] = &ql_suite_lrwhm,
    [QL_MAC_RHM] = &ql_suite_rhm,
    [QL_MAC_SHM] = &ql_suite_shm,
};

/* A long entry takes as many positions as under XMAC, but only the key of the first. */
static void take_key(QlBlock *state, QlCounter counter, size_t length, QlSuiteKey *key)
{
    QlBlock data_key;
    QlBlock pair[] = {{{1}}, {{2}}};

    ql_state_derive(state, QL_USE_DATA, &data_key);
    ql_state_advance(state, ql_entry_positions(length));
    ql_aes_encrypt(&data_key, pair, 2);
    *key = (QlSuiteKey){pair[0], pair[1], counter};
}

/* Not inlined, so that its frame is below the caller's, where ql_secret_scrub() reaches. */
static __attribute__((noinline)) void seal_leaving_residue(QlMac mac, QlCounter counter,
                                                           const QlBlock *state, QlSpan entry,
                                                           QlBlock *next, QlBlock *tag)
{
    QlBlock current = *state;
    QlSuiteKey key;

    take_key(&current, counter, entry.length, &key);
    ql_suites[mac]->tag(&key, entry, tag);
    *next = current;
}

void ql_suite_seal(QlMac mac, QlCounter counter, const QlBlock *state, QlSpan entry, QlBlock *next,
                   QlBlock *tag)
{
    seal_leaving_residue(mac, counter, state, entry, next, tag);
    ql_secret_scrub();
}

bool ql_suite_tally(QlMac mac, QlCounter counter, QlBlock *state, QlEntries entries, QlBlock *tags,
                    QlBlock *aggregate)
{
    if (mac == QL_MAC_XMAC) {
        ql_entries_tag(state, entries, tags, aggregate);
        return true;
    }
    const QlSuite *suite = ql_suites[mac];
    bool are_right = true;
    for (size_t i = 0; i < entries.count; i++) {
        QlSuiteKey key;
        take_key(state, counter, entries.spans[i].length, &key);
        if (suite->inverts)
            are_right &= suite->inverts(&key, entries.spans[i], &tags[i]);
        else
            suite->tag(&key, entries.spans[i], &tags[i]);
        ql_block_xor(aggregate, &tags[i]);
    }
    return are_right;
}
