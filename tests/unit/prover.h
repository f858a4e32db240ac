/* A caller of lib/prove/ that needs no other part of the verifier. Logs and files are named by
 * their paths below the host's directory. */
#ifndef QL_TESTS_PROVER_H
#define QL_TESTS_PROVER_H

#include "host.h"
#include "prove/totals.h"

/* How far the clock of writers and provers is behind the real one, in seconds. */
extern _Atomic gint64 clock_behind;

typedef struct {
    const Host *host;

    /* A test may set these before prover_start(). */
    const char *export; /* NULL for the live state */
    const char *only;   /* the one log that is selected, or NULL for all */
    const char *search; /* a further directory for a snapshot to list, or NULL */
    QlDemands demands;
    GArray *windows;
    bool keeps_anchor;

    QlAnchor *anchor; /* prover_close() advances it */

    /* Of the audit in hand. */
    QlEvidence *evidence;
    QlWork work;
    QlListener listener;
    QlAnchorCheck *anchor_check;
    QlCheckedLedger *ledger;
    QlSelection selection;
    QlLogFiles *files;
    QlTotals *totals;
    GArray *flaws;     /* of QlFlaw */
    GPtrArray *chains; /* of GPtrArray: those of the claims */
} Prover;

Prover *prover_new(const Host *host);
void prover_free(Prover *prover);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prover, prover_free)

/* These two begin another audit. A test may change the selection between them. */
bool prover_read_ledger(Prover *prover, GError **error);
void prover_list_files(Prover *prover);
/* Both of them. */
void prover_start(Prover *prover);

const QlListedLog *prover_log(const Prover *prover, const char *log);
/* NULL if it is not listed for any log. */
const QlLogFile *prover_file(const Prover *prover, const char *file);
/* For `count` chains of the log, from the one with that index. `file` may be NULL. */
QlClaim prover_claim(Prover *prover, const char *log, guint first, guint count, const char *file);
/* Gives the claim a pass that takes no detour, and returns whether that closed. */
bool prover_follow(Prover *prover, QlClaim claim);
QlVerdict prover_close(Prover *prover);

/* Tries every file for each run, and every standing for each other file. */
void prover_try_all(Prover *prover);
/* A whole audit in that way. */
QlVerdict prover_run(Prover *prover);

guint prover_count_flaws(const Prover *prover, QlFlawKind kind);
/* These two hold for later audits too. A crash's id is known only once the totals are closed. */
void prover_accept(Prover *prover, const QlLoss *loss);
void prover_accept_flaws(Prover *prover);

/* In the host's directory. */
void host_seal_to(const Host *host, const char *log, const char *text);
void host_move(const Host *host, const char *from, const char *to);
void host_remove(const Host *host, const char *file);
void host_put(const Host *host, const char *file, const char *text);
char *host_get(const Host *host, const char *file);
/* The text must be there. */
void host_replace(const Host *host, const char *file, const char *old, const char *new);

#endif
