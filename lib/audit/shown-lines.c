#include "audit/shown-lines.h"

#include "audit/check-runs.h"
#include "explain/excerpt.h"

#define CHUNK ((size_t)256 << 10)

static void hear_entries(gpointer excerpt, const QlPassAt *at, QlSpan text,
                         G_GNUC_UNUSED guint64 lines, G_GNUC_UNUSED guint64 position)
{
    ql_excerpt_add(excerpt, at->line, text, QL_LINE_VERIFIED);
}

static void hear_other(gpointer excerpt, const QlPassAt *at, QlSpan text, bool is_control)
{
    ql_excerpt_add(excerpt, at->line, text, is_control ? QL_LINE_CONTROL : QL_LINE_UNVERIFIED);
}

static void read_run(QlAttempt *attempt, const QlRun *run, GHashTable *by_path)
{
    const char *path = ql_run_file(run) ? ql_run_file(run)->listed->path : "";
    QlPassListener listener = {.entries = hear_entries,
                               .other = hear_other,
                               .needs_text = true,
                               .data = g_hash_table_lookup(by_path, path)};
    if (!listener.data)
        return;
    g_autoptr(QlPass) pass = ql_pass_new(&attempt->work, &run->claim, 0, &listener);
    QlWalk walk = ql_attempt_walk(attempt, run);
    ql_pass_follow_all(pass);
    ql_explain_pass(pass, &walk);
    g_hash_table_remove(by_path, path);
}

/* Nothing is counted as verified in a file that holds no run. */
static void read_unproven(const QlLogFile *file, GHashTable *by_path)
{
    QlExcerpt *excerpt = g_hash_table_lookup(by_path, file->listed->path);
    if (!excerpt)
        return;
    QlSource source = ql_candidate_of(file, NULL).source;
    g_autoptr(QlReader) reader = ql_source_open(source, NULL);
    guint64 number = 1;
    for (QlSpan chunk; ql_excerpt_reaches(excerpt, number) &&
                       ql_reader_offset(reader) < ql_source_furthest(source) &&
                       (chunk = ql_reader_peek(reader, CHUNK)).length > 0;
         ql_reader_consume(reader, chunk.length)) {
        ql_excerpt_add(excerpt, number, chunk, QL_LINE_UNVERIFIED);
        number += ql_lines_count(chunk);
    }
    g_hash_table_remove(by_path, file->listed->path);
}

void ql_shown_lines_add(QlAttempt *attempt)
{
    g_autoptr(GHashTable) by_path = ql_excerpts_new(
        attempt->report, attempt->choice ? attempt->choice->selection.export : NULL);
    /* The verdict is settled, and this reading gets an allowance of its own. */
    attempt->work.credit = MAX(attempt->work.credit, QL_CREDIT_START);
    for (guint i = 0; i < attempt->logs->len; i++) {
        const GPtrArray *runs = ((QlAuditedLog *)attempt->logs->pdata[i])->runs;
        for (guint k = 0; runs && k < runs->len; k++)
            read_run(attempt, ((QlAuditedRun *)runs->pdata[k])->run, by_path);
    }
    for (guint i = 0; attempt->files && i < attempt->files->all->len; i++)
        read_unproven(attempt->files->all->pdata[i], by_path);
}
