/* Says what text or an end that is not proven means: tampering, or a loss that the host declares.
 */
#ifndef QL_EXPLAIN_CLASSIFY_H
#define QL_EXPLAIN_CLASSIFY_H

#include "explain/describe.h"

void ql_classify_mismatch(QlWalker *walker, const QlMismatch *mismatch);
/* For a tag file that is damaged before position `to`. `text` may be NULL. */
void ql_classify_tags(QlWalker *walker, const QlPassed *text, guint64 entries, guint64 to);
/* For text that follows the spot's chain. */
void ql_classify_text_after(QlWalker *walker, const QlPassed *text);
/* Goes on to the start of that chain, and judges the end of each one that it leaves. */
void ql_walker_move_to_chain(QlWalker *walker, guint chain);

#endif
