/* Reads a detached chain's tag file, an interval at a time. Nothing here is authenticated. */
#ifndef QL_VERIFY_TRAIL_H
#define QL_VERIFY_TRAIL_H

#include "verify/model.h"

typedef struct {
    guint64 offset; /* in the tag file */
    QlSpan tags;    /* tag records, which last until the next call */
    bool has_mark;  /* otherwise the tags are followed by damage, or by nothing */
    bool is_last;
    QlMark mark; /* a checkpoint, or at last the chain's end */
} QlLeg;

typedef struct QlTrail QlTrail;

/* `offset` is that of a leg, or 0 for the first. A read that fails ends the audit. */
QlTrail *ql_trail_new(QlCase *audit_case, const QlListedChain *chain, guint64 offset);
void ql_trail_free(QlTrail *trail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlTrail, ql_trail_free)

/* False after the last leg. */
bool ql_trail_next(QlTrail *trail, QlLeg *leg);
/* Of the next leg. */
guint64 ql_trail_offset(const QlTrail *trail);
/* Goes back to a leg. */
void ql_trail_seek(QlTrail *trail, guint64 offset);
/* Whether a trail read from the first leg began with the chain's open entry. */
bool ql_trail_starts_well(const QlTrail *trail);
/* After the last leg: whether the file is as long as the chain's end says. */
bool ql_trail_ends_well(QlTrail *trail);

/* The fingerprint of the chain's first line in its log, if it has one and that is known. */
bool ql_chain_lead(QlCase *audit_case, const QlListedChain *chain, guint32 *lead);

#endif
