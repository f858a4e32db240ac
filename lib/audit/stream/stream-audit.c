#include "audit/stream/stream-audit.h"

#include "audit/options.h"
#include "audit/stream/inputs.h"
#include "audit/stream/usage-errors.h"
#include "explain/report.h"
#include "explain/stream/explainer.h"
#include "format/clock.h"
#include "locate/stream/prefetch.h"
#include "prove/stream/files.h"

/* Of the whole audit, while rotation moves its files. */
#define MOST_TRIES 3

typedef struct {
    QlPrefetch prefetch;
    const QlAudit *audit;
    const GPtrArray *files;
} Reading;

static void start_prefetch(gpointer data, const QlSenders *senders, const QlSpan *lines,
                           size_t count)
{
    ql_prefetch_start(&((Reading *)data)->prefetch, senders, lines, count);
}

static void step_prefetch(gpointer data)
{
    ql_prefetch_step(&((Reading *)data)->prefetch);
}

static void show_progress(gpointer data, guint file, guint64 offset)
{
    const Reading *reading = data;
    guint64 done = 0;
    guint64 total = 0;
    for (guint i = 0; i < reading->files->len; i++) {
        guint64 size = ((QlListed *)reading->files->pdata[i])->size;
        done += i == file ? MIN(offset, size) : i < file ? size : 0;
        total += size;
    }
    reading->audit->progress_func(done, total, reading->audit->progress_data);
}

static void fill_stream(QlLogResult *log, const QlReceivedStream *stream)
{
    const struct QlOpening *first = &ql_received_chain(stream, 0)->opening;
    log->installation = g_strdup(ql_id_text(&stream->sender->installation).text);
    log->proven = stream->facts.proven;
    log->began = first->has_previous ? QL_NO_TIME : first->time;
    log->chains = stream->chains->len;
    for (guint i = 0; i < stream->chains->len; i++)
        log->entries += ql_received_chain(stream, i)->facts.entries;
}

static QlLogResult *add_log(QlReport *report, const QlStreamResult *result, gint64 since)
{
    char *host = result->host ? g_strdup(result->host->name)
                              : g_strndup(result->absent, strcspn(result->absent, " "));
    QlLogResult *log = g_new(QlLogResult, 1);
    *log = (QlLogResult){g_strdup(result->stream ? result->stream->title : host),
                         result->verdict,
                         .since = since,
                         .host = host,
                         .proven = QL_NO_TIME,
                         .began = QL_NO_TIME};
    if (result->stream)
        fill_stream(log, result->stream);
    g_ptr_array_add(report->logs, log);
    report->entries += log->entries;
    if (log->proven != QL_NO_TIME && (report->time == QL_NO_TIME || log->proven < report->time))
        report->time = log->proven;
    return log;
}

static gint by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(QlLogResult *const *)a)->name, (*(QlLogResult *const *)b)->name);
}

static void add_logs(QlReport *report, const GArray *results, gint64 since,
                     QlStreamExplainer *explainer)
{
    for (guint i = 0; i < results->len; i++) {
        const QlStreamResult *result = &g_array_index(results, QlStreamResult, i);
        QlLogResult *log = add_log(report, result, since);
        QlVerdict found = ql_stream_explain_result(explainer, result, log, report);
        log->verdict = ql_verdict_worse(result->verdict, found);
    }
    g_ptr_array_sort(report->logs, by_name);
}

static QlReport *make_report(const QlStreamRules *rules, QlStreamProof *proof,
                             QlStreamExplainer *explainer, GError **error)
{
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(QlStreamResult));
    QlVerdict proven = ql_stream_proof_conclude(proof, results);
    g_autoptr(QlReport) report = ql_report_new(rules->key);
    report->is_stream = TRUE;
    add_logs(report, results, rules->since, explainer);
    bool wants_lines = ql_stream_explain_rest(explainer, report);
    if (!ql_stream_usage_check_after(rules, proof, report, error))
        return NULL;
    if (wants_lines) {
        if (!ql_stream_proof_read_once(proof, error))
            return NULL;
        ql_stream_explain_lines(explainer, ql_stream_proof_is_settled(proof));
    }
    ql_report_conclude(report, proven);
    return g_steal_pointer(&report);
}

static QlReport *audit_files(const QlAudit *audit, QlStreamRules rules, GPtrArray *files,
                             GError **error)
{
    ql_inputs_sort(files);
    Reading reading = {.audit = audit, .files = files};
    QlReadingHooks hooks = {&reading, start_prefetch, step_prefetch,
                            audit->progress_func ? show_progress : NULL};
    g_autoptr(QlStreamExplainer) explainer =
        ql_stream_explainer_new(&rules, files, audit->wants_detail);
    g_autoptr(QlStreamProof) proof = ql_stream_proof_new(&rules, files, hooks);
    return ql_stream_proof_read(proof, error) ? make_report(&rules, proof, explainer, error) : NULL;
}

QlReport *ql_stream_audit_run(const QlAudit *audit, GError **error)
{
    /* The time comes first: a stream is not silent for the time that the audit takes. */
    bool is_until_given = audit->stream_until != QL_NO_TIME;
    const QlStreamRules rules = {audit->key,
                                 .since = ql_windows_find(audit->windows, NULL),
                                 .until = is_until_given ? audit->stream_until : ql_clock_now(),
                                 .is_until_given = is_until_given,
                                 .max_silence = audit->max_silence,
                                 .expected = audit->expected,
                                 .accepted = audit->accepted};
    g_autoptr(GPtrArray) files = ql_stream_usage_check_before(audit, &rules, error)
                                     ? ql_stream_files_list(audit->paths, error)
                                     : NULL;
    for (unsigned tries = 1; files; tries++) {
        g_autoptr(QlReport) report = audit_files(audit, rules, files, error);
        bool is_final = (report && report->verdict == QL_INTACT) || tries == MOST_TRIES;
        g_autoptr(GPtrArray) later = is_final ? NULL : ql_stream_files_list(audit->paths, NULL);
        if (!later || !ql_inputs_have_moved(files, later))
            return g_steal_pointer(&report);
        g_clear_error(error);
        g_ptr_array_unref(files);
        files = g_steal_pointer(&later);
    }
    return NULL;
}
