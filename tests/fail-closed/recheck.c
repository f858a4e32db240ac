/* Repeats each audit that finds something, with faults put in, and appends the verdicts to the file
 * that QUICKLOG_RECHECKS names. The caller gets the first report, so every scenario runs as ever.
 */
#include "audit/file-audit.h"
#include "audit/stream/stream-audit.h"
#include "faults.h"

#include <stdio.h>

#define RANDOM_ROUNDS 6

Faults faults;

typedef QlVerdict (*Repeat)(const QlAudit *options, const QlAttempt *first);

/* `left-out` is about what `cat` prints, and not about the logs. */
static const QlFinding *first_finding(const QlReport *report)
{
    for (guint i = 0; report && i < report->findings->len; i++) {
        const QlFinding *finding = report->findings->pdata[i];
        if (!g_str_equal(finding->kind, "left-out"))
            return finding;
    }
    return NULL;
}

static void record(const char *fault, QlVerdict verdict, const QlFinding *finding, guint32 seed)
{
    FILE *file = fopen(g_getenv("QUICKLOG_RECHECKS"), "ae");
    if (!file)
        return; /* the scenario runs as another user, or on a full disk */
    fprintf(file, "%s %s %s seed=%u %s\n", fault, verdict == QL_INTACT ? "OPEN" : "closed",
            finding->kind, seed, finding->message);
    fclose(file);
}

static void recheck(const QlAudit *asked, const QlReport *report, Repeat repeat,
                    const QlAttempt *first)
{
    const QlFinding *finding = first_finding(report);
    if (!finding || !g_getenv("QUICKLOG_RECHECKS"))
        return;
    QlAudit options = *asked;
    options.entry_func = NULL;
    options.choose_func = NULL;
    options.progress_func = NULL;
    options.wants_detail = false;
    faults = (Faults){.is_stubbed = true, .is_mute = true};
    record("stubbed", repeat(&options, first), finding, 0);
    faults = (Faults){.is_mute = true};
    record("mute", repeat(&options, first), finding, 0);
    for (int round = 0; round < RANDOM_ROUNDS; round++) {
        guint32 seed = g_random_int();
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        faults = (Faults){.is_mute = true, .random = random};
        record("random", repeat(&options, first), finding, seed);
    }
    faults = (Faults){0};
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static QlVerdict repeat_files(const QlAudit *options, const QlAttempt *first);
static QlVerdict repeat_streams(const QlAudit *options, const QlAttempt *first);

WRAP(bool, ql_file_audit_run, QlAttempt *attempt, GError **error)
{
    bool is_done = __real_ql_file_audit_run(attempt, error);
    recheck(attempt->options, attempt->report, repeat_files, attempt);
    return is_done;
}

WRAP(QlReport *, ql_stream_audit_run, const QlAudit *options, GError **error)
{
    QlReport *report = __real_ql_stream_audit_run(options, error);
    recheck(options, report, repeat_streams, NULL);
    return report;
}

static QlVerdict repeat_files(const QlAudit *options, const QlAttempt *first)
{
    g_autoptr(QlAttempt) attempt =
        ql_attempt_new(options, first->work.evidence, first->demands.is_named);
    if (first->anchor_check)
        ql_attempt_keep_anchor(attempt, first->anchor);
    return __real_ql_file_audit_run(attempt, NULL) ? attempt->report->verdict : QL_INCOMPLETE;
}

static QlVerdict repeat_streams(const QlAudit *options, const QlAttempt *first G_GNUC_UNUSED)
{
    g_autoptr(QlReport) report = __real_ql_stream_audit_run(options, NULL);
    return report ? report->verdict : QL_INCOMPLETE;
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
