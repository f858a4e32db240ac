#include "verify/excerpt.h"

#include "format/entry.h"
#include "verify/source.h"
#include "verify/walk.h"

#define AROUND 3  /* lines on either side */
#define AT_ENDS 4 /* lines at each end of a long finding */
#define MOST_IN_FILE 20
#define MOST_IN_REPORT 2000
#define CHUNK ((size_t)256 << 10)

struct QlExcerpt {
    GPtrArray *findings; /* those of one file */
    guint64 last;        /* no line after it is wanted */
};

static bool is_near(guint64 number, guint64 line, guint64 before, guint64 after)
{
    return number + before >= line && number <= line + after;
}

static bool wants(const QlFinding *finding, guint64 number)
{
    return is_near(number, finding->line, AROUND,
                   MIN(AT_ENDS - 1, finding->last_line - finding->line)) ||
           is_near(number, finding->last_line, MIN(AT_ENDS - 1, finding->last_line - finding->line),
                   AROUND);
}

/* A line can come in pieces, and is as doubtful as the worst of them. */
static void add_piece(GPtrArray *lines, guint64 number, QlSpan piece, QlLineStatus status)
{
    QlLine *line = lines->len > 0 ? lines->pdata[lines->len - 1] : NULL;
    if (!line || line->number != number) {
        line = g_new(QlLine, 1);
        *line = (QlLine){number, status, g_string_new(NULL)};
        g_ptr_array_add(lines, line);
    }
    size_t length = piece.length - ql_ends_line(piece);
    g_string_append_len(line->text, (const char *)piece.data,
                        (gssize)MIN(length, QL_LINE_SHOWN_MAX - line->text->len));
    line->length += length;
    line->status = MAX(line->status, status);
}

bool ql_excerpt_add(QlExcerpt *excerpt, guint64 number, QlSpan text, QlLineStatus status)
{
    bool is_wanted = false;
    for (; text.length > 0 && number <= excerpt->last; number++) {
        QlSpan piece = ql_first_line(text);
        for (guint i = 0; i < excerpt->findings->len; i++) {
            QlFinding *finding = excerpt->findings->pdata[i];
            if (!wants(finding, number))
                continue;
            add_piece(finding->lines, number, piece, status);
            is_wanted = true;
        }
        text = ql_span_from(text, piece.length);
    }
    return is_wanted;
}

void ql_excerpt_confirm(QlExcerpt *excerpt, guint64 number, guint64 length, QlLineStatus status)
{
    for (guint i = 0; i < excerpt->findings->len; i++) {
        GPtrArray *lines = ((QlFinding *)excerpt->findings->pdata[i])->lines;
        for (guint k = 0; k < lines->len; k++) {
            QlLine *line = lines->pdata[k];
            if (line->number == number && line->length == length)
                line->status = status;
        }
    }
}

/* Nothing is counted as verified in a file that holds no run. */
static void read_unproven(QlCase *audit_case, const QlFile *file, QlExcerpt *excerpt)
{
    QlReader *reader = ql_source_open(audit_case, file);
    guint64 number = 1;
    for (QlSpan chunk;
         number <= excerpt->last && ql_reader_offset(reader) < ql_file_furthest(file) &&
         (chunk = ql_reader_peek(reader, CHUNK)).length > 0;
         ql_reader_consume(reader, chunk.length)) {
        ql_excerpt_add(excerpt, number, chunk, QL_LINE_UNVERIFIED);
        number += ql_lines_count(chunk);
    }
    ql_source_close(audit_case, file, reader);
}

static void read_file(QlCase *audit_case, const QlFile *file, QlExcerpt *excerpt)
{
    QlRun *run = file->run;
    if (!run || run->file != file || !run->trace) {
        read_unproven(audit_case, file, excerpt);
        return;
    }
    run->excerpt = excerpt;
    ql_walk(audit_case, run, file, QL_WALK_QUIET, 0);
    run->excerpt = NULL;
}

static void free_line(gpointer line)
{
    g_string_free(((QlLine *)line)->text, TRUE);
    g_free(line);
}

static void free_excerpt(gpointer excerpt)
{
    g_ptr_array_unref(((QlExcerpt *)excerpt)->findings);
    g_free(excerpt);
}

/* An intruder's link can lead to any of the auditor's files, such as the key. */
static bool is_linked(const char *path, const char *export)
{
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return true;
    g_autofree char *real = ql_file_canonical(path);
    return export && ql_path_is_within(path, export) && !g_str_equal(path, real);
}

static bool enlist(GHashTable *by_path, QlFinding *finding, const char *export)
{
    if (!finding->file || finding->line == 0 || is_linked(finding->file, export))
        return false;
    QlExcerpt *excerpt = g_hash_table_lookup(by_path, finding->file);
    if (!excerpt) {
        excerpt = g_new0(QlExcerpt, 1);
        excerpt->findings = g_ptr_array_new();
        g_hash_table_insert(by_path, (char *)finding->file, excerpt);
    }
    if (excerpt->findings->len == MOST_IN_FILE)
        return false;
    finding->lines = g_ptr_array_new_with_free_func(free_line);
    g_ptr_array_add(excerpt->findings, finding);
    excerpt->last = MAX(excerpt->last, finding->last_line + AROUND);
    return true;
}

GHashTable *ql_excerpts_new(const QlReport *report, const char *export)
{
    GHashTable *by_path = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_excerpt);
    for (guint i = 0, count = 0; i < report->findings->len && count < MOST_IN_REPORT; i++)
        count += enlist(by_path, report->findings->pdata[i], export);
    return by_path;
}

void ql_excerpts_publish(QlCase *audit_case)
{
    const QlEvidence *evidence = audit_case->evidence;
    g_autofree char *export =
        evidence && !evidence->heads ? ql_file_canonical(evidence->path) : NULL;
    g_autoptr(GHashTable) by_path = ql_excerpts_new(audit_case->report, export);
    /* The verdict is settled, and this reading gets an allowance of its own. */
    audit_case->credit = MAX(audit_case->credit, QL_CREDIT_START);
    for (guint i = 0; i < audit_case->files->len; i++) {
        const QlFile *file = audit_case->files->pdata[i];
        QlExcerpt *excerpt = g_hash_table_lookup(by_path, file->listed->path);
        if (excerpt)
            read_file(audit_case, file, excerpt);
        g_hash_table_remove(by_path, file->listed->path);
    }
}
