/* Makes entries of an encrypted chain's proven chunks. */
#ifndef QL_AUDIT_DECIPHER_H
#define QL_AUDIT_DECIPHER_H

#include "audit/extraction.h"

typedef struct QlDecipher QlDecipher;

/* Proven chunks that make no entry. */
typedef struct {
    guint64 chunks, line, last_line;
} QlUnusedChunks;

typedef struct {
    guint64 further; /* the chunks that were not an entry's last */
    QlUnusedChunks unfinished, unreadable;
} QlDeciphered;

/* The arguments must outlive it. `extraction` may be NULL. */
QlDecipher *ql_decipher_new(const QlListedChain *chain, const QlBlock *seed,
                            QlExtraction *extraction);
/* Takes proven lines, the first of them at `position` and with that `number` in its file. Returns
 * the entries that they complete, which last until the next call. */
QlSpan ql_decipher_lines(QlDecipher *decipher, QlSpan text, guint64 position, guint64 number);
/* Frees it. */
QlDeciphered ql_decipher_finish(QlDecipher *decipher);

#endif
