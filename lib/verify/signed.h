/* Checks the marks and intervals of a signed chain. */
#ifndef QL_VERIFY_SIGNED_H
#define QL_VERIFY_SIGNED_H

#include "verify/interval.h"

/* The chain's public keys, which are learnt as its marks are checked. */
QlSignedKeys *ql_signed_keys_new(QlCase *audit_case, const QlListedChain *chain, QlCredit *credit);
void ql_signed_keys_free(QlSignedKeys *keys);
/* Marks may come in any order, but those in the chain's own cost least. */
bool ql_signed_is_authentic(QlSignedKeys *keys, const QlMark *mark);

/* Whether the text gives the mark's commitment. That proves it only if the mark is authentic.
 * Inline text is altered while it is checked, and put back. */
QlIntervalResult ql_signed_interval_check(const QlListedChain *chain, const QlMark *mark,
                                          QlSpan text, QlSpan tags);
/* Whether the tag file's records give the mark's commitment. Otherwise none of them can be trusted.
 */
bool ql_signed_are_tags_committed(const QlMark *mark, QlSpan tags);
/* `state` is the interval's salt, advanced past the entries before this one. */
bool ql_signed_line_check(const QlListedChain *chain, QlSpan line, guint64 position,
                          const QlBlock *state, const uint8_t *tag);

#endif
