/* The MACs that can seal a chain's data entries. */
#ifndef QL_CRYPTO_SUITE_H
#define QL_CRYPTO_SUITE_H

#include "crypto/xmac.h"

#include <quicklog/algorithms.h>

#define QL_MACS (QL_MAC_SHM + 1)

typedef struct {
    QlBlock first, second;
    QlCounter counter;
} QlSuiteKey;

typedef struct {
    const char *name;
    bool has_counter;
    /* NULL for XMAC, whose back ends fuse it with Update. */
    void (*tag)(const QlSuiteKey *key, QlSpan message, QlBlock *tag);
    /* For a MAC whose tags are checked by inverting them, and never by making them. Else NULL. */
    bool (*inverts)(const QlSuiteKey *key, QlSpan message, const QlBlock *tag);
} QlSuite;

extern const QlSuite *const ql_suites[QL_MACS];
extern const QlSuite ql_suite_ctmac1, ql_suite_ctmac2, ql_suite_lrwhm, ql_suite_rhm, ql_suite_shm;

/* As ql_entry_seal(), for any suite but XMAC. */
void ql_suite_seal(QlMac mac, QlCounter counter, const QlBlock *state, QlSpan entry, QlBlock *next,
                   QlBlock *tag);

/* As ql_entries_tag(), for any suite. One that inverts is given `tags`, and says whether all of
 * them are right. Any other makes them, and returns true. */
bool ql_suite_tally(QlMac mac, QlCounter counter, QlBlock *state, QlEntries entries, QlBlock *tags,
                    QlBlock *aggregate);

#endif
