/* Makes entries of a chain's proven chunks, and reports those that make none. */
#ifndef QL_VERIFY_DECIPHER_H
#define QL_VERIFY_DECIPHER_H

#include "verify/walker.h"

/* Gives an encrypted chain its reading seed, if the audit's key reaches it. `record` opened it. */
void ql_decipher_unlock(QlCase *audit_case, QlListedChain *chain, const QlRecord *record);

/* Takes proven lines of the walker's chain, which is encrypted, the first of them at `position`.
 * Returns the entries that they complete, which last until the next call. */
QlSpan ql_decipher_lines(QlWalker *walker, QlSpan text, guint64 lines, guint64 position);
/* Comes when a chain has been judged. */
void ql_decipher_finish(QlWalker *walker);

#endif
