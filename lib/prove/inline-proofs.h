/* Holds the tag file of a signed inline chain, which repeats the log's proofs, against the log. */
#ifndef QL_PROVE_INLINE_PROOFS_H
#define QL_PROVE_INLINE_PROOFS_H

#include "prove/tag-file.h"

typedef struct QlInlineProofs QlInlineProofs;

QlInlineProofs *ql_inline_proofs_new(QlWork *work, const QlListedChain *chain);
void ql_inline_proofs_free(QlInlineProofs *proofs);

/* Follows the proof of each interval. */
void ql_inline_proofs_compare(QlInlineProofs *proofs, const QlMark *mark);
/* The offset in the tag file of what follows that position. */
guint64 ql_inline_proofs_offset(QlInlineProofs *proofs, guint64 position);
/* The position of the first mark that differs, or 0. Takes NULL. */
guint64 ql_inline_proofs_damage(const QlInlineProofs *proofs);

#endif
