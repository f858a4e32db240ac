/* Checks entries against their tags, and a whole interval against its mark. */
#ifndef QL_PROVE_INTERVAL_H
#define QL_PROVE_INTERVAL_H

#include "prove/signed.h"

/* Inline text is altered while it is checked, and put back. `state` is that after mark->since, and
 * becomes that after the mark unless the result is bad. `tags` are the tag file's records. A signed
 * chain has no state, and its mark is still to be authenticated. */
QlIntervalResult ql_interval_check(const QlListedChain *chain, const QlMark *mark, QlSpan text,
                                   QlSpan tags, QlBlock *state);

/* The positions that a stored line takes. */
guint64 ql_line_positions(const QlListedChain *chain, QlSpan line);
/* In tags mode: whether the line is the entry at that position, after `state`. `tag` is the tag
 * file's, if the chain has one. */
bool ql_line_check(const QlListedChain *chain, QlSpan line, guint64 position, const QlBlock *state,
                   const uint8_t *tag);

#endif
