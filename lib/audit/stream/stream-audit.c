#include "audit/stream/stream-audit.h"

#include "crypto/secret.h"
#include "explain/stream/detail.h"
#include "format/clock.h"
#include "locate/stream/prefetch.h"

/* One to learn the keys, one to find the copies, and one to compare them. */
#define MOST_READINGS 3
/* Of the whole audit, while rotation moves its files. */
#define MOST_TRIES 3
#define CHUNK (2 * QL_LINE_MAX)
#define PROGRESS_CHUNKS 128

static void free_sheet(gpointer data)
{
    QlSheet *sheet = data;
    ql_findings_free(sheet->findings);
    g_free(sheet->name);
    g_free(sheet);
}

QlSheet *ql_hearing_sheet(QlHearing *hearing, const QlHost *host, const QlReceivedStream *stream)
{
    gconstpointer subject = stream ? (gconstpointer)stream : host;
    QlSheet *sheet = subject ? g_hash_table_lookup(hearing->sheets, subject) : NULL;
    if (sheet || !subject)
        return sheet;
    sheet = g_new(QlSheet, 1);
    *sheet = (QlSheet){stream ? g_strconcat(stream->sender->host->name, "/", stream->name, NULL)
                              : g_strdup(host->name),
                       ql_findings_new("streams"), .proven = QL_NO_TIME};
    g_hash_table_insert(hearing->sheets, (gpointer)subject, sheet);
    return sheet;
}

void ql_hearing_report(QlHearing *hearing, QlSheet *sheet, QlWhere from, QlWhere to,
                       QlDraftFinding draft, const char *format, ...)
{
    const guint64 line_mask = ((guint64)1 << QL_LINE_BITS) - 1;
    if (from) {
        draft.file = ((QlListed *)hearing->files->pdata[from >> QL_LINE_BITS])->path;
        draft.line = from & line_mask;
        draft.last_line = (from >> QL_LINE_BITS == to >> QL_LINE_BITS ? to : from) & line_mask;
    }
    draft.log = sheet ? sheet->name : draft.log;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ql_findings_add(sheet ? sheet->findings : hearing->audit_case->findings, &draft, "%s", message);
}

void ql_hearing_pause(QlHearing *hearing, const QlReceivedStream *stream, gint64 from, gint64 to)
{
    gint64 limit = hearing->audit->max_silence;
    if (to < hearing->since || to - from <= (limit ? limit : ql_received_patience(stream)))
        return;
    QlSheet *sheet = ql_hearing_sheet(hearing, NULL, stream);
    if (limit) {
        g_autofree char *identity =
            g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT, from, to);
        ql_hearing_report(
            hearing, sheet, 0, 0,
            (QlDraftFinding){QL_KIND_SILENCE, .after = from, .before = to, .identity = identity},
            "this stream proved nothing for %" G_GINT64_FORMAT
            " seconds, which is longer than --max-silence",
            to - from);
    } else if (sheet->pauses++ == 0 || to - from > sheet->pause_to - sheet->pause_from) {
        sheet->pause_from = from;
        sheet->pause_to = to;
    }
}

static void show_progress(const QlHearing *hearing, guint index, guint64 offset)
{
    const QlAudit *audit = hearing->audit;
    guint64 done = 0;
    guint64 total = 0;
    for (guint i = 0; audit->progress_func && i < hearing->files->len; i++) {
        guint64 size = ((QlListed *)hearing->files->pdata[i])->size;
        done += i == index ? MIN(offset, size) : i < index ? size : 0;
        total += size;
    }
    if (audit->progress_func)
        audit->progress_func(done, total, audit->progress_data);
}

static void hear_line(QlHearing *hearing, QlSpan line, QlWhere *where)
{
    bool has_end = ql_ends_line(line);
    if (hearing->detail)
        ql_detail_read(hearing, line, *where);
    if (*where == hearing->last_heard)
        ql_strays_add(hearing, (QlStray){QL_STRAY_UNSEALED}, line, *where);
    else
        ql_hear_line(hearing, ql_span(line.data, line.length - has_end), *where);
    hearing->last_heard = *where;
    *where += has_end;
}

/* Hears its whole lines, or if it has none then all of it, unless an archive's break has torn it.
 * Returns how much that was. */
static size_t hear_chunk(QlHearing *hearing, QlSpan chunk, bool is_broken, QlWhere *where)
{
    QlSpan lines[QL_PREFETCH_LINES];
    QlPrefetch ahead;
    size_t heard = 0;
    for (size_t count;
         (count = ql_lines_split(ql_span_from(chunk, heard), lines, QL_PREFETCH_LINES));) {
        ql_prefetch_start(&ahead, hearing->senders, lines, count);
        for (size_t i = 0; i < count; i++) {
            ql_prefetch_step(&ahead);
            hear_line(hearing, lines[i], where);
            heard += lines[i].length;
        }
    }
    if (heard == 0 && !is_broken)
        hear_line(hearing, chunk, where);
    return heard ? heard : chunk.length;
}

static bool read_file(QlHearing *hearing, guint index, GError **error)
{
    const QlListed *file = hearing->files->pdata[index];
    g_autoptr(QlReader) reader = ql_input_open(file, error);
    if (!reader)
        return false;
    QlWhere where = (QlWhere)index << QL_LINE_BITS | 1;
    guint64 chunks = 0;
    for (QlSpan chunk; (chunk = ql_reader_peek(reader, CHUNK)).length > 0;) {
        ql_credit_earn(&hearing->senders->shared.credit, chunk.length);
        ql_reader_consume(reader, hear_chunk(hearing, chunk, ql_reader_is_broken(reader), &where));
        if (++chunks % PROGRESS_CHUNKS == 0)
            show_progress(hearing, index, ql_reader_offset(reader));
    }
    if (ql_reader_is_broken(reader))
        ql_hearing_report(
            hearing, NULL, where, where,
            (QlDraftFinding){QL_KIND_LIMIT, .hint = "if it is being compressed, audit "
                                                    "again; if not, find out what is in it"},
            "this archive breaks off here, so the rest of the file was not examined");
    errno = ql_reader_error(reader);
    return errno == 0 || ql_fail_errno(error, "cannot read %s", file->path);
}

static void end_reading(QlHearing *hearing)
{
    g_clear_pointer(&hearing->sheets, g_hash_table_unref);
    g_clear_pointer(&hearing->strays, g_hash_table_unref);
    g_clear_pointer(&hearing->asked, g_hash_table_unref);
    g_clear_pointer(&hearing->audit_case, ql_case_free);
}

static bool read_all(QlHearing *hearing, GError **error)
{
    end_reading(hearing);
    ql_senders_rewind(hearing->senders);
    ql_copies_rewind(hearing->copies);
    if (hearing->detail)
        ql_detail_rewind(hearing->detail);
    hearing->audit_case = ql_case_new(hearing->audit);
    hearing->sheets = g_hash_table_new_full(NULL, NULL, NULL, free_sheet);
    hearing->strays = ql_strays_new();
    hearing->asked = g_hash_table_new_full(ql_id_hash, ql_id_equal, g_free, NULL);
    hearing->needs_again = false;
    hearing->last_heard = 0;
    for (guint i = 0; i < hearing->files->len; i++)
        if (!read_file(hearing, i, error))
            return false;
    return true;
}

static QlReport *hear(QlHearing *hearing, GError **error)
{
    unsigned readings = 0;
    do {
        if (!read_all(hearing, error))
            return NULL;
    } while (hearing->needs_again && ++readings < MOST_READINGS);
    ql_roll_call(hearing);
    g_autoptr(QlReport) report = g_steal_pointer(&hearing->audit_case->report);
    if (!ql_hearing_check_after(hearing, report, error))
        return NULL;
    if (hearing->detail && ql_detail_want_lines(hearing->detail, report)) {
        if (!read_all(hearing, error))
            return NULL;
        ql_detail_confirm_lines(hearing);
    }
    return g_steal_pointer(&report);
}

static QlReport *hear_files(QlHearing hearing, GPtrArray *files, GError **error)
{
    hearing.files = files;
    QlSendersCalls calls = ql_hearing_calls;
    if (hearing.audit->wants_detail) {
        hearing.detail = ql_detail_new();
        calls.proven = ql_detail_proven;
        calls.judged = ql_detail_judged;
    }
    hearing.senders = ql_senders_new(hearing.audit->key, &calls, &hearing);
    hearing.copies = ql_copies_new();
    QlReport *report = hear(&hearing, error);
    end_reading(&hearing);
    g_clear_pointer(&hearing.detail, ql_detail_free);
    ql_copies_free(hearing.copies);
    ql_senders_free(hearing.senders);
    ql_secret_scrub();
    return report;
}

QlReport *ql_hearing_run(const QlAudit *audit, GError **error)
{
    /* The time comes first: a stream is not silent for the time that the audit takes. */
    const QlHearing hearing = {audit, .since = ql_windows_find(audit->windows, NULL),
                               .until = audit->stream_until == QL_NO_TIME ? ql_clock_now()
                                                                          : audit->stream_until};
    g_autoptr(GPtrArray) files =
        ql_hearing_check_before(&hearing, error) ? ql_inputs_list(audit->paths, error) : NULL;
    for (unsigned tries = 1; files; tries++) {
        g_autoptr(QlReport) report = hear_files(hearing, files, error);
        bool is_final = (report && report->verdict == QL_INTACT) || tries == MOST_TRIES;
        g_autoptr(GPtrArray) later = is_final ? NULL : ql_inputs_list(audit->paths, NULL);
        if (!later || !ql_inputs_have_moved(files, later))
            return g_steal_pointer(&report);
        g_clear_error(error);
        g_ptr_array_unref(files);
        files = g_steal_pointer(&later);
    }
    return NULL;
}
