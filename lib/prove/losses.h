/* Losses: what is not proven, and yet may be accepted by its id. No other finding can be. */
#ifndef QL_PROVE_LOSSES_H
#define QL_PROVE_LOSSES_H

#include "format/text.h"

/* Past this many of one kind in one list, the last stands for the rest. */
#define QL_MOST_OF_A_KIND 100

typedef enum {
    QL_LOSS_UNSEALED,
    QL_LOSS_OLDEST_MISSING,
    QL_LOSS_ADOPTED_MISSING,
    QL_LOSS_LOOKALIKE,
    QL_LOSS_POWER,
    QL_LOSS_COPYTRUNCATE,
    QL_LOSS_DROPPED,
    QL_LOSS_STALE,
    QL_LOSS_PRUNED,
    QL_LOSS_UNREADABLE,
    QL_LOSS_CLOCK_STEP,
    QL_LOSS_SILENCE,
    QL_LOSS_UNCONFIRMED,
    QL_LOSS_SILENT,
    QL_LOSS_SENDER_KILLED,
    QL_LOSS_MISSING_STREAM,
    QL_LOSS_UNEXPECTED_HOST,
    QL_LOSS_IMPERSONATED,
    QL_LOSS_KINDS,
} QlLossKind;

typedef struct {
    QlLossKind kind;
    QlIdText id;
    bool has_expired; /* it lies before the window and leaves no text, so it needs no accepting */
    bool is_accepted; /* set by ql_losses_accept() */
} QlLoss;

typedef struct QlLosses QlLosses;

/* `scope` starts every id, and must outlive the list. */
QlLosses *ql_losses_new(const char *scope);
void ql_losses_free(QlLosses *losses);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlLosses, ql_losses_free)

/* `identity` must change if the loss does. `log` may be NULL. The result lasts as long as the list.
 */
QlLoss *ql_losses_add(QlLosses *losses, QlLossKind kind, const char *identity, const char *log);
/* Makes the id cover `identity` too. */
void ql_loss_extend(QlLoss *loss, const char *identity, const char *log);
/* Marks those whose ids are in the set, and returns whether each of them is accepted. */
QL_CHECKED bool ql_losses_accept(QlLosses *losses, GHashTable *accepted);

/* The id of a finding of any kind, by the kind's name in the report. */
QlIdText ql_id_of(const char *scope, const char *kind, const char *identity, const char *log);
/* For an identity: takes in unproven text, a piece at a time. */
void ql_checksum_add(QlId *checksum, QlSpan text);

#endif
