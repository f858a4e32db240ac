/* The state of a walk, and the steps that each of its parts takes. */
#ifndef QL_EXPLAIN_WALKER_H
#define QL_EXPLAIN_WALKER_H

#include "explain/walk.h"

/* Text that has been passed over. */
typedef struct {
    guint64 line, lines; /* the first, and how many */
    guint64 controls;    /* those of them that look like inline control entries */
    guint64 offset, length;
    bool is_torn; /* its last line has no end */
} QlPassed;

/* A stretch of a chain and the text in its place, which do not agree. */
typedef struct {
    QlPassed text;
    QlId checksum;    /* of the text */
    guint64 from, to; /* the proven positions on either side */
    guint64 entries;  /* that it leaves unverified */
    gint64 after, before;
    bool lacks_positions, reaches_end;
    QlSpot beyond; /* where it ends, if that is in a later chain; otherwise zero */
} QlMismatch;

typedef struct {
    QlWalk walk;
    QlPass *pass;
    const QlPassAt *at;
    guint64 unproven_bytes;
    bool is_over, is_tampered;

    /* Of the spot's chain. */
    guint64 tags; /* the offset of the spot's interval in the tag file */
    bool are_tags_reported;
    QlMismatch held; /* tampering that is not yet reported, since the next may join it */
    guint64 held_at; /* the entries verified by then, plus one; or 0 */

    GArray *starts; /* of QlIntervalStart; made at the first damage */
} QlWalker;

/* Adds the log and file. */
void ql_walker_add(QlWalker *walker, QlDraftFinding draft, const char *message);
/* A finding about that text. */
QlDraftFinding ql_walker_draft(const QlWalker *walker, QlKind kind, const QlPassed *text);
/* Tells one tampered stretch from another. */
char *ql_walker_identify(const QlWalker *walker, guint64 from, guint64 entries,
                         const QlId *checksum);

QlPassed ql_walker_start_passing(const QlWalker *walker);
/* Skips up to that many bytes, and adds them to `passed`. Returns false if it gives up an archive.
 */
bool ql_walker_skip(QlWalker *walker, QlPassed *passed, guint64 length);

static inline guint64 ql_walker_offset(const QlWalker *walker)
{
    return ql_reader_offset(ql_pass_reader(walker->pass));
}

static inline const QlListedChain *ql_walker_chain(const QlWalker *walker, guint index)
{
    return ql_run_chain(walker->walk.run, index);
}

static inline guint ql_walker_chain_count(const QlWalker *walker)
{
    return walker->walk.run->claim.chains->len;
}

static inline bool ql_walker_spend(const QlWalker *walker, guint64 bytes)
{
    return ql_credit_spend(&walker->walk.work->credit, bytes);
}

static inline bool ql_walker_goes_on(const QlWalker *walker)
{
    return !walker->is_over && walker->walk.work->credit >= 0 &&
           !ql_work_has_failed(walker->walk.work);
}

static inline bool ql_walker_is_authentic(QlWalker *walker, guint chain, const QlMark *mark)
{
    return ql_chain_keys_authenticate(ql_pass_keys(walker->pass, chain), mark);
}

static inline bool ql_walker_is_doubtful(QlWalker *walker)
{
    return !ql_pass_has_end(walker->pass) || walker->at->chain->end.doubt != QL_NONE;
}

#endif
