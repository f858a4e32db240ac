#include "verify/check.h"

#include "verify/memory.h"
#include "verify/runs.h"
#include "verify/source.h"
#include "verify/trace.h"
#include "verify/walk.h"

static bool has_bom(QlCase *audit_case, const QlFile *file)
{
    QlReader *reader = ql_source_open(audit_case, file);
    bool found = ql_span_starts(ql_reader_peek(reader, 3), "\xef\xbb\xbf");
    ql_source_close(audit_case, file, reader);
    return found;
}

/* The conversions that explain all of the damage, or 0. */
static unsigned find_conversion(QlCase *audit_case, const QlRun *run)
{
    static const unsigned undos[] = {0,
                                     QL_UNDO_CRLF,
                                     QL_UNDO_LF,
                                     QL_UNDO_STRIPPED,
                                     QL_UNDO_CRLF | QL_UNDO_STRIPPED,
                                     QL_UNDO_LF | QL_UNDO_STRIPPED};
    for (int bom = has_bom(audit_case, run->file); bom >= 0; bom--)
        for (size_t i = 0; i < G_N_ELEMENTS(undos); i++) {
            unsigned undo = undos[i] | (bom ? QL_UNDO_BOM : 0);
            if (ql_walk(audit_case, run, run->file, QL_WALK_STRICT, undo).faults == 0)
                return undo;
        }
    return 0;
}

static void report_conversion(QlCase *audit_case, QlRun *run, unsigned undo, guint64 proven)
{
    static const struct {
        QlUndo undo;
        const char *cause;
    } causes[] = {
        {QL_UNDO_BOM, "a byte order mark (BOM) was added"},
        {QL_UNDO_CRLF, "its line ends were converted from LF to CRLF"},
        {QL_UNDO_LF, "its line ends were converted from CRLF to LF"},
        {QL_UNDO_STRIPPED, "its last newline was stripped"},
    };
    g_autoptr(GString) message = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (undo & causes[i].undo)
            g_string_append_printf(message, "%s%s", message->len ? ", and " : "", causes[i].cause);
    ql_findings_free(run->findings);
    run->findings = ql_findings_new(audit_case->report->installation);
    QlDraftFinding draft = {QL_KIND_CONVERTED, run->log->name, run->file->listed->path,
                            .entries = run->entries - MIN(run->entries, proven)};
    ql_findings_add(run->findings, &draft, "%s; with that undone, it is what was sealed",
                    message->str);
}

static void check_run(QlCase *audit_case, QlRun *run)
{
    if (audit_case->audit->wants_detail)
        run->trace = ql_trace_new(audit_case, run);
    QlOutcome outcome = ql_walk(audit_case, run, run->file, QL_WALK_FULL, 0);
    run->verified = outcome.entries - outcome.further_chunks;
    ql_recall_run(audit_case, run, outcome.is_tampered);
    if (!run->file)
        return;
    unsigned undo = outcome.is_tampered ? find_conversion(audit_case, run) : 0;
    if (undo)
        report_conversion(audit_case, run, undo, outcome.entries);
    if (run->file->is_exact && ql_run_after(run) && audit_case->evidence &&
        !audit_case->is_delegated)
        ql_findings_add(
            run->findings,
            &(QlDraftFinding){QL_KIND_SWAPPED, run->log->name, run->file->listed->path, 1},
            "it has the log's own name, but holds an earlier part of the log");
}

static GPtrArray *runs_to_check(const QlCase *audit_case)
{
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; i < audit_case->logs->len; i++) {
        const QlAuditedLog *log = audit_case->logs->pdata[i];
        for (guint k = 0; log->is_selected && k < log->runs->len; k++) {
            QlRun *run = log->runs->pdata[k];
            if (ql_run_is_audited(run) && !run->is_missing)
                g_ptr_array_add(runs, run);
        }
    }
    return runs;
}

/* With the key alone, no chain has an end that gives its length. */
static guint64 bytes_in(const QlRun *run)
{
    return MAX(run->start + run->bytes, run->file ? run->file->listed->size : 0);
}

typedef struct {
    QlCase *audit_case;
    const GPtrArray *runs;
    _Atomic guint next;
} Work;

static gpointer check_some(gpointer data)
{
    Work *work = data;
    for (guint index; (index = work->next++) < work->runs->len;)
        check_run(work->audit_case, work->runs->pdata[index]);
    work->audit_case->spare_threads++;
    return NULL;
}

void ql_check_runs(QlCase *audit_case)
{
    const QlAudit *audit = audit_case->audit;
    g_autoptr(GPtrArray) runs = runs_to_check(audit_case);
    for (guint i = 0; i < runs->len; i++)
        audit_case->bytes_expected += bytes_in(runs->pdata[i]);
    Work work = {audit_case, runs};
    /* Each thread may have a few files open, and entries are delivered in order. */
    guint wanted = audit->entry_func || audit->choose_func
                       ? 1
                       : MIN(MIN(audit->threads, runs->len), ql_file_limit() / 16);
    audit_case->spare_threads = audit->threads - MAX(wanted, 1);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (GThread *thread; threads->len + 1 < wanted &&
                          (thread = g_thread_try_new("verify", check_some, &work, NULL));)
        g_ptr_array_add(threads, thread);
    check_some(&work);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
}
