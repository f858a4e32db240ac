/* Checks entries against their tags, and a whole interval against its mark. */
#ifndef QL_VERIFY_INTERVAL_H
#define QL_VERIFY_INTERVAL_H

#include "verify/model.h"

typedef enum {
    QL_INTERVAL_BAD,
    QL_INTERVAL_GOOD,
    QL_INTERVAL_BAD_TAGS, /* the entries are proven, but the tag file's records for them are wrong
                           */
} QlIntervalResult;

/* Inline text is altered while it is checked, and put back. `state` is that after mark->since, and
 * becomes that after the mark unless the result is bad. `tags` are the tag file's records. */
QlIntervalResult ql_interval_check(const QlListedChain *chain, const QlMark *mark, QlSpan text,
                                   QlSpan tags, QlBlock *state);

/* The size of each of the chain's suffixes, or 0. */
size_t ql_line_suffix_size(const QlListedChain *chain);
/* The positions that a stored line takes. */
guint64 ql_line_positions(const QlListedChain *chain, QlSpan line);
/* In tags mode: whether the line is the entry at that position, after `state`. `tag` is the tag
 * file's, if the chain has one. */
bool ql_line_check(const QlListedChain *chain, QlSpan line, guint64 position, const QlBlock *state,
                   const uint8_t *tag);

#endif
