/* Makes an extract of the entries that an audit proves and its caller chooses. */
#ifndef QL_VERIFY_EXTRACTION_H
#define QL_VERIFY_EXTRACTION_H

#include "crypto/intermac.h"
#include "verify/walker.h"

/* An interval that has a chosen entry. */
typedef struct {
    const QlListedChain *chain;
    guint64 serial;
    GString *entries; /* as the extract has them */
} QlPick;

/* An entry that has been decrypted. */
typedef struct {
    QlSpan text;
    guint64 first, last, chunks; /* its chunks' positions, and their count */
    QlCipherKey key;
} QlDecrypted;

/* extraction.c */

/* Offers the entries of a proven interval, which are next in the walker's reader. An encrypted
 * interval is only held, for the two calls that follow. */
void ql_extraction_offer(QlWalker *walker, const QlMark *mark);
void ql_extraction_offer_message(QlWalker *walker, const QlDecrypted *message);
/* Makes picks of the held intervals that end before a position. */
void ql_extraction_release(QlWalker *walker, guint64 position);

/* extract-write.c */

/* Puts the extract in the report, if anything was chosen. */
void ql_extraction_finish(QlCase *audit_case);

#endif
