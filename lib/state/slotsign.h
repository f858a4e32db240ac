/* How a slot proves its marks: by HMAC or, in a signed chain, by signature. */
#ifndef QL_STATE_SLOTSIGN_H
#define QL_STATE_SLOTSIGN_H

#include "state/slot.h"

/* Replaces `line` with the mark at the chain's next position and its proof, with no LF. */
void ql_slot_seal_mark(const QlSlotHeader *header, const QlStock *stock, const QlMark *mark,
                       GString *line);
/* Stages the key that follows a checkpoint at that position. */
void ql_slot_stage_after_mark(QlSlotFile *file);

/* The rest is for signed chains. */

/* That of the next mark. */
static inline guint64 ql_slot_serial(const QlSlotHeader *header)
{
    return header->cursor.at.taken - header->cursor.at.entries;
}

/* That of the present interval. */
void ql_slot_salt(const QlSlotHeader *header, QlBlock *salt);
/* Stages the key that follows one more entry. */
void ql_slot_stage_after_entry(QlSlotHeader *header);

#endif
