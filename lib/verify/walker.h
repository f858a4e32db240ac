/* The parts of a walk. Whatever passes over a byte or a position without proving it must report. */
#ifndef QL_VERIFY_WALKER_H
#define QL_VERIFY_WALKER_H

#include "verify/align.h"
#include "verify/gaps.h"
#include "verify/trail.h"
#include "verify/walk.h"

/* A place between two intervals. */
typedef struct {
    guint chain;      /* its index in the run; one past the last is the run's end */
    guint64 position; /* of the control entry before; 0 at the chain's start */
    guint64 entries, bytes;
    guint64 tags; /* the offset of the next leg */
    gint64 time;  /* the last that is proven */
} QlSpot;

/* Text that has been passed over. */
typedef struct {
    guint64 line, lines; /* the first, and how many */
    guint64 controls;    /* those of them that look like inline control entries */
    guint64 offset, length;
    QlId checksum;
    bool is_torn; /* its last line has no end */
} QlPassed;

/* A stretch of a chain and the text in its place, which do not agree. */
typedef struct {
    QlPassed text;
    guint64 from, to; /* the proven positions on either side */
    guint64 entries;  /* that it leaves unverified */
    gint64 after, before;
    bool lacks_positions, reaches_end;
    QlSpot beyond; /* where it ends, if that is in a later chain; otherwise zero */
} QlBreach;

typedef struct QlDecipher QlDecipher;
typedef struct QlEcho QlEcho;

typedef struct {
    QlCase *audit_case;
    const QlRun *run;
    const QlFile *file;
    QlWalkStyle style;
    QlReader *reader;
    guint64 line; /* the next, from 1 */
    guint64 unproven_bytes;
    guint64 trailing;   /* the bytes that were passed over after the last chain's proven end */
    guint64 alone_from; /* the offset after the last sprint or damage */
    QlOutcome outcome;
    bool is_over;
    bool has_noted_locked; /* that the key cannot read its encrypted chains */

    QlPeriod sealed; /* when the entries that it accepts next were */
    QlSpot spot;
    QlBlock state; /* after spot.position */

    /* Of the spot's chain. */
    const QlListedChain *chain;
    guint64 verified_before, faults_before;
    QlGaps gaps;
    QlKeys *keys;
    QlDecipher *decipher; /* made for its first chunk */
    GQueue sheets;        /* encrypted intervals that an extract may yet need */
    QlEcho *echo;         /* if it is signed and inline */
    enum { QL_END_UNTRIED, QL_END_PROVEN, QL_END_NONE } end;
    bool is_excused; /* a finding stands for its doubt */
    bool are_tags_reported;
    QlBreach held;   /* tampering that is not yet reported, since the next may join it */
    guint64 held_at; /* the entries verified by then, plus one; or 0 */

    GArray *index; /* made at the first damage */
    QlKeys *far_keys;
    guint far_chain;
} QlWalker;

/* walker.c */

/* Consumes an entry that is verified by itself, and has been peeked at. */
void ql_walker_accept(QlWalker *walker, QlSpan line, guint64 position);
/* Consumes proven text that is no entry. */
void ql_walker_step_over(QlWalker *walker, QlSpan text);
QlPassed ql_walker_start_passing(const QlWalker *walker);
/* Consumes up to that many bytes without proof, and adds them to `passed`. */
void ql_walker_pass(QlWalker *walker, QlPassed *passed, guint64 length);
/* Checks the interval at the spot, and if it is proven, accepts it and moves the spot past the
 * mark. */
bool ql_walker_prove(QlWalker *walker, const QlMark *mark, QlSpan tags, bool *are_tags_right);
/* Accepts an interval that a sprint has proven, and moves the spot but not the reader or the state.
 * `control` is the length of the mark's line, if that is in the log. */
void ql_walker_take_unread(QlWalker *walker, const QlMark *mark, size_t control);
/* The keys of any chain of the run. */
QlKeys *ql_walker_keys(QlWalker *walker, guint chain);
bool ql_walker_is_authentic(QlWalker *walker, guint chain, const QlMark *mark);
/* Whether the spot's chain has an authentic end. */
bool ql_walker_has_end(QlWalker *walker);
/* Whether the mark's interval starts at the spot. */
bool ql_spot_leads_to(const QlSpot *spot, const QlMark *mark);
QlSpot ql_spot_before(guint chain, const QlMark *mark);
QlSpot ql_spot_after(guint chain, const QlMark *mark);

/* walk.c */

/* Moves the spot forward, and judges the end of each chain that it leaves. */
void ql_walker_move(QlWalker *walker, const QlSpot *spot);

/* detached.c and inline.c: walk the spot's chain, until it ends or damage has moved the spot. They
 * return whether it ended. */

bool ql_walk_detached(QlWalker *walker);
bool ql_walk_inline(QlWalker *walker);

/* resync.c */

typedef struct {
    QlSpot spot;
    size_t distance; /* of the text that belongs before it */
    size_t control;  /* the length of the inline checkpoint that lies between */
    gint64 time;
} QlResync;

/* Finds in `text` the best place to go on from. `expected` is where the next interval should be. */
bool ql_resync(QlWalker *walker, QlSpan text, size_t expected, QlResync *found);

/* expect.c */

/* What the spot's chain should have before position `to`: of QlExpected. */
GArray *ql_expect(QlWalker *walker, guint64 to);

/* damage.c */

/* Reports the damage at the spot, and moves past it. `mark` is its interval's, if that is known. */
void ql_walk_damage(QlWalker *walker, const QlMark *mark);

/* blame.c */

/* Adds the log and file, and counts the fault. */
void ql_walker_report(QlWalker *walker, QlDraftFinding draft, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
QlDraftFinding ql_walker_sighting(const QlWalker *walker, QlKind kind, const QlPassed *text);
char *ql_walker_identify(const QlWalker *walker, const QlPassed *text, guint64 from,
                         guint64 entries);
/* For a tag file that is damaged before position `to`. */
void ql_blame_tags(QlWalker *walker, const QlPassed *text, guint64 entries, guint64 to);
/* For text that follows the spot's chain. */
void ql_blame_text_after(QlWalker *walker, const QlPassed *text);
/* For a chain whose end is absent, forged or in doubt. */
void ql_blame_end(QlWalker *walker);
/* Once all of the spot's chain is judged, makes the ids of its findings cover all that it lacks. */
void ql_blame_bind(QlWalker *walker);
bool ql_walker_is_doubtful(QlWalker *walker);
/* Whether the host has declared that what precedes position `to` may be lost. */
bool ql_walker_doubts(QlWalker *walker, guint64 to);

/* breach.c */

void ql_blame_breach(QlWalker *walker, const QlBreach *breach);
/* Reports the breach that is held, if any. */
void ql_blame_held(QlWalker *walker);

#endif
