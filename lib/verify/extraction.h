/* Makes an extract of the entries that an audit proves and its caller chooses. */
#ifndef QL_VERIFY_EXTRACTION_H
#define QL_VERIFY_EXTRACTION_H

#include "verify/walker.h"

/* An interval that has a chosen entry. */
typedef struct {
    const QlListedChain *chain;
    guint64 serial;
    GString *entries; /* as the extract has them */
} QlPick;

/* extraction.c */

/* Offers the entries of a proven interval, which are next in the walker's reader. */
void ql_extraction_offer(QlWalker *walker, const QlMark *mark);

/* extract-write.c */

/* Puts the extract in the report, if anything was chosen. */
void ql_extraction_finish(QlCase *audit_case);

#endif
