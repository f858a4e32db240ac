/* Findings and notes as they are collected. docs/reference/verdicts.md describes each kind. */
#ifndef QL_EXPLAIN_FINDINGS_H
#define QL_EXPLAIN_FINDINGS_H

#include "prove/losses.h"

typedef enum {
    QL_KIND_CHANGED,
    QL_KIND_INSERTED,
    QL_KIND_MISSING,
    QL_KIND_TRUNCATED,
    QL_KIND_MISSING_FILE,
    QL_KIND_FOREIGN,
    QL_KIND_SWAPPED,
    QL_KIND_CONVERTED,
    QL_KIND_LEDGER,
    QL_KIND_HEAD,
    QL_KIND_TAGS,
    QL_KIND_PRUNED_EARLY,
    QL_KIND_ROLLBACK,
    QL_KIND_FORKED,

    QL_KIND_UNSEALED,
    QL_KIND_NO_EVIDENCE,
    QL_KIND_OLDEST_MISSING,
    QL_KIND_POWER_LOSS,
    QL_KIND_COPYTRUNCATE,
    QL_KIND_DROPPED,
    QL_KIND_STALE,
    QL_KIND_HELD_BY_CLOCK,
    QL_KIND_PRUNED,
    QL_KIND_DAMAGED_STATE,
    QL_KIND_LIMIT,
    QL_KIND_UNSUPPORTED,
    QL_KIND_UNNAMED,
    QL_KIND_DELEGATED,
    QL_KIND_UNREADABLE,
    QL_KIND_CHALLENGE,
    QL_KIND_TOO_OLD,
    QL_KIND_SILENCE,
    QL_KIND_UNCONFIRMED,
    QL_KIND_LEFT_OUT,
    QL_KIND_SILENT,
    QL_KIND_SENDER_KILLED,
    QL_KIND_MISSING_HOST,
    QL_KIND_MISSING_STREAM,
    QL_KIND_UNEXPECTED_HOST,
    QL_KIND_IMPERSONATED,
    QL_KIND_UNREADABLE_FILE,
    QL_KIND_LOOKALIKE,
    QL_KIND_ADOPTED_MISSING,
    QL_KIND_DAEMON_STOPPED,
    QL_KIND_NO_LOGS,
    QL_KIND_UNEXPLAINED,

    QL_KIND_ADOPTED,
    QL_KIND_EXPIRED,
    QL_KIND_PENDING,
    QL_KIND_LATER,
    QL_KIND_COPY,
    QL_KIND_UNUSUAL_NAME,
    QL_KIND_NOT_COVERED,
    QL_KIND_CLOCK_STEP,
    QL_KIND_PAUSE,
    QL_KIND_ENCRYPTED,
    QL_KIND_UNFINISHED,
    QL_KIND_NARROWED,
    QL_KIND_ANCHOR,
    QL_KIND_EDGE,
    QL_KIND_REORDERED,
    QL_KIND_DUPLICATE,
    QL_KIND_STOPPED,
    QL_KIND_RELAYED,
    QL_KIND_UNUSED,
    QL_KINDS,
} QlKind;

#define QL_HINT_MAY_BE_PRUNED                                                                      \
    "if its evidence has been pruned, delete the text or move it away; otherwise find out what "   \
    "wrote it, and list this finding's id in a file for --accept"

QlVerdict ql_kind_verdict(QlKind kind);

/* All of a finding but its message. What does not apply is NULL or 0. */
typedef struct {
    QlKind kind;
    const char *log, *file;
    guint64 line, last_line, entries;
    gint64 after, before;
    /* Tells it from every other finding of its kind and log, and changes if the damage does. */
    const char *identity;
    const char *hint;   /* a literal, in place of its kind's */
    const QlLoss *loss; /* without one, an `incomplete` finding has no id */
} QlDraftFinding;

typedef struct QlFindings QlFindings;

QlFindings *ql_findings_new(const char *installation);
void ql_findings_free(QlFindings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlFindings, ql_findings_free)

/* Past a hundred of one kind, the last of them stands for the rest. */
void ql_findings_add(QlFindings *findings, const QlDraftFinding *draft, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void ql_findings_clear(QlFindings *findings);
/* Whether all that it has, if anything, are notes. */
bool ql_findings_are_notes(const QlFindings *findings);
/* Moves them to the report, accepted ones as notes, and returns their verdict. Their losses must
 * have been held against the accepted ids by now. */
QlVerdict ql_findings_publish(QlFindings *findings, QlReport *report);
void ql_finding_free(QlFinding *finding);

static inline QlVerdict ql_verdict_worse(QlVerdict a, QlVerdict b)
{
    return a == QL_TAMPERED || b == QL_INTACT ? a : b;
}

/* "1 entry", "2 entries". */
typedef struct {
    char text[48];
} QlCounted;
QlCounted ql_counted(guint64 count, const char *one, const char *many);
QlCounted ql_counted_duration(gint64 seconds);

#endif
