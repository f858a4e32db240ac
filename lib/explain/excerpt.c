#include "explain/excerpt.h"

#include "format/entry.h"
#include "io/file.h"

#define AROUND 3  /* lines on either side */
#define AT_ENDS 4 /* lines at each end of a long finding */
#define MOST_IN_FILE 20
#define MOST_IN_REPORT 2000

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

bool ql_excerpt_reaches(const QlExcerpt *excerpt, guint64 number)
{
    return number <= excerpt->last;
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
