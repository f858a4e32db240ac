/* The totals of an audit, from which alone comes `intact`. Every chain and every file starts as
 * unproven. Callers say where to look, and nothing counts until it has been checked here. */
#ifndef QL_PROVE_TOTALS_H
#define QL_PROVE_TOTALS_H

#include "prove/anchor-check.h"
#include "prove/files.h"
#include "prove/pass.h"

typedef struct QlTotals QlTotals;

/* The arguments must outlive it. `anchor` may be NULL. */
QlTotals *ql_totals_new(QlCheckedLedger *ledger, const QlLogFiles *files, const QlDemands *demands,
                        QlWork *work, QlAnchorCheck *anchor);
void ql_totals_free(QlTotals *totals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlTotals, ql_totals_free)

/* totals.c. Passes may be opened and added on any thread. */

QlPass *ql_totals_open_pass(QlTotals *totals, const QlClaim *claim, const QlPassListener *listener);
/* Counts what the pass has proven, keeps its losses, and frees it. */
void ql_totals_add_pass(QlTotals *totals, QlPass *pass);
/* For proven lines of an encrypted chain that cannot be decrypted. */
const QlLoss *ql_totals_claim_undecrypted(QlTotals *totals, const QlListedChain *chain,
                                          guint64 chunks);
/* Whether the claim's file has the log's own name, though later entries lie elsewhere. */
bool ql_claim_is_swapped(const QlClaim *claim);

/* The rest comes after all passes. A claim returns NULL if it cannot be a loss. */

/* For the log's chains up to this one, which have no file. */
const QlLoss *ql_totals_claim_oldest_missing(QlTotals *totals, const QlListedChain *last);

/* other-files.c: the files that hold no chain. */

typedef enum {
    QL_FILE_UNPROVEN,
    QL_FILE_SPOILED, /* a pass over it did not close */
    QL_FILE_EMPTY,
    QL_FILE_PASSED,
    QL_FILE_ADOPTED,
    QL_FILE_COPY,
    QL_FILE_CARRIED, /* the log was emptied, and it has nothing but pending bytes */
    QL_FILE_UNSEALED,
} QlFileStanding;

QlFileStanding ql_totals_standing(const QlTotals *totals, const QlLogFile *file);
/* Whether it may do without a standing: its name or its folder says that it is no rotation. */
bool ql_totals_may_leave(const QlTotals *totals, const QlLogFile *file);
/* Each returns whether the file has got that standing. */
bool ql_totals_prove_empty(QlTotals *totals, QlSource source);
bool ql_totals_prove_adopted(QlTotals *totals, const QlListedLog *log, QlSource source);
/* It may be a copy of just the start. */
bool ql_totals_prove_copy(QlTotals *totals, QlSource source, const QlLogFile *original);
bool ql_totals_prove_carried(QlTotals *totals, const QlListedLog *log);

typedef struct {
    const QlLoss *loss;   /* NULL if not all of the file was read */
    const char *obstacle; /* to that, unless it is the file's size */
    guint64 lines;
} QlUnsealed;

/* A file with no owner is a PATH that fits no log. */
QlUnsealed ql_totals_claim_unsealed(QlTotals *totals, QlSource source);

/* verdict.c */

/* Checks all else that the auditor demands, and takes the accepted ids. Returns QL_INTACT if the
 * totals close, and otherwise QL_INCOMPLETE. */
QL_CHECKED QlVerdict ql_totals_close(QlTotals *totals);
/* The same for one log, afterwards. */
QlVerdict ql_totals_verdict_of(const QlTotals *totals, const QlListedLog *log);

#endif
