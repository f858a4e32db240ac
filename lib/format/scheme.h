/* The MAC suite and the cipher of a chain, and their names in its `open` record. */
#ifndef QL_FORMAT_SCHEME_H
#define QL_FORMAT_SCHEME_H

#include "crypto/suite.h"
#include "format/text.h"

#include <quicklog/algorithms.h>

#define QL_CHAIN_COUNTERS (QL_COUNTER_STD + 1)
#define QL_CHUNK_LENGTH_MIN 16
#define QL_CHUNK_LENGTH_MAX 16384

/* What does not apply is zero, so all zeros is XMAC in the clear. */
typedef struct {
    guint8 mac, counter; /* a QlMac and a QlCounter */
    guint8 cipher;       /* a QlCipher */
    guint8 signature;    /* a QlSignature; a signed chain has no MAC */
    guint32 chunk_length;
} QlScheme;
/* It is compared whole, so it must have no padding. */
G_STATIC_ASSERT(sizeof(QlScheme) == 8);

typedef struct {
    char text[64];
} QlSchemeName;

/* NULL past the last. */
const char *ql_mac_word(unsigned mac);
const char *ql_counter_word(unsigned counter);
const char *ql_cipher_word(unsigned cipher);

/* The values of `suite` and `cipher`. Parsing takes only what they would give. */
QlSchemeName ql_scheme_suite(QlScheme scheme);
QlSchemeName ql_scheme_cipher(QlScheme scheme);
bool ql_scheme_parse_suite(const char *name, QlScheme *scheme);
bool ql_scheme_parse_cipher(const char *name, QlScheme *scheme);

static inline bool ql_scheme_equal(QlScheme a, QlScheme b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

/* Whether its tags are checked by inverting them, for which they must be kept whole. */
static inline bool ql_scheme_inverts(QlScheme scheme)
{
    return ql_suites[scheme.mac]->inverts != NULL;
}

#endif
