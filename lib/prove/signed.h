/* Checks the intervals of a signed chain. */
#ifndef QL_PROVE_SIGNED_H
#define QL_PROVE_SIGNED_H

#include "prove/chain.h"

typedef enum {
    QL_INTERVAL_BAD,
    QL_INTERVAL_BAD_TAGS, /* the entries are proven, but the tag file's records are wrong */
    QL_INTERVAL_GOOD,
} QlIntervalResult;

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
