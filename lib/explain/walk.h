/* Takes over a pass where it has met something amiss, steers it to the file's end, and says what it
 * finds on the way. */
#ifndef QL_EXPLAIN_WALK_H
#define QL_EXPLAIN_WALK_H

#include "explain/findings.h"
#include "locate/runs.h"
#include "prove/pass.h"

typedef struct {
    QlWork *work;
    const QlRun *run;
    QlSource source;                  /* the run's, or one that is tried */
    QlFindings *findings;             /* NULL to say nothing */
    bool is_state_damaged, is_pruned; /* the ledger is */
    /* Hears that the lines which follow were sealed before this time, or 0. May be NULL. */
    void (*on_damage)(gpointer data, const QlPassAt *at, gint64 before);
    gpointer data;
} QlWalk;

typedef struct {
    bool is_tampered;
    bool has_later_text; /* that lies past the snapshot */
} QlWalked;

/* Comes after ql_pass_follow_all(). */
QlWalked ql_explain_pass(QlPass *pass, const QlWalk *walk);

/* A trial that says nothing. Returns where it has ended. */
QlPassAt ql_walk_quietly(QlWork *work, const QlRun *run, QlSource source);

#endif
