/* Makes an extract of the entries that an audit proves and its caller chooses. */
#ifndef QL_AUDIT_EXTRACTION_H
#define QL_AUDIT_EXTRACTION_H

#include "audit/options.h"
#include "crypto/intermac.h"
#include "prove/pass.h"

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

/* One thread uses it, for one file after another. */
typedef struct {
    const QlAudit *options;
    const char *file; /* that is being read, or NULL */
    GQueue held;      /* the encrypted intervals from which entries may yet be chosen */
    GArray *picks;    /* of QlPick; NULL until there is one */
    guint64 count;    /* of the chosen entries */
} QlExtraction;

/* extraction.c */

/* Offers the entries of a proven interval. An encrypted one is only held, for the two calls that
 * follow. */
void ql_extraction_offer(QlExtraction *extraction, const QlPassAt *at, const QlMark *mark,
                         QlSpan text);
void ql_extraction_offer_message(QlExtraction *extraction, const QlDecrypted *message);
/* Makes picks of the held intervals that end before a position. */
void ql_extraction_release(QlExtraction *extraction, guint64 position);

/* extract-write.c */

/* Puts the extract in the report, if anything was chosen. */
void ql_extraction_finish(QlExtraction *extraction, QlWork *work, QlReport *report);

#endif
