#include "verify/source.h"

#include "format/entry.h"
#include "format/names.h"

/* A little over the most that gzip can reach. */
#define MOST_RATIO 1100
#define CHUNK ((size_t)256 << 10)

bool ql_file_is_packed(const QlFile *file)
{
    return file && !file->is_exact && ql_name_compression(file->listed->path) > 0;
}

guint64 ql_file_furthest(const QlFile *file)
{
    if (!ql_file_is_packed(file))
        return QL_UNLIMITED;
    return QL_ARCHIVE_ALLOWANCE + MIN(file->listed->size, QL_NUMBER_MAX / MOST_RATIO) * MOST_RATIO;
}

static void fail_to_read(QlCase *audit_case, const QlFile *file)
{
    GError *error = NULL;
    ql_fail_errno(&error, "cannot read %s", file->listed->path);
    ql_case_fail(audit_case, error);
}

QlReader *ql_source_open(QlCase *audit_case, const QlFile *file)
{
    struct stat status;
    int fd = file ? ql_listed_open(file->listed, &status) : -1;
    if (file && fd < 0 && errno != ENOENT)
        fail_to_read(audit_case, file);
    QlReader *reader = ql_reader_new(fd);
    if (fd >= 0 && !(ql_file_is_packed(file) && ql_reader_decompress(reader)))
        ql_reader_set_limit(reader, file->listed->reach);
    return reader;
}

void ql_source_close(QlCase *audit_case, const QlFile *file, QlReader *reader)
{
    errno = ql_reader_error(reader);
    if (errno != 0)
        fail_to_read(audit_case, file);
    ql_reader_free(reader);
}

GBytes *ql_source_pending(QlCase *audit_case, const QlMark *head)
{
    GError *error = NULL;
    g_autoptr(QlReader) reader = ql_evidence_pending(audit_case->evidence, &head->chain, &error);
    if (!reader) {
        ql_case_fail(audit_case, error);
        return NULL;
    }
    QlSpan bytes = ql_reader_peek(reader, head->pending + 1);
    bool is_right = bytes.length == head->pending && ql_pending_is_allowed(bytes) &&
                    (head->cut == QL_NONE || head->cut == (gint64)head->pending);
    return is_right ? g_bytes_new(bytes.data, bytes.length) : NULL;
}

static GBytes *read_carried(QlCase *audit_case, const QlRun *run, const QlMark *close)
{
    const QlRun *next = run->next;
    if (close->cut <= 0 || !next || !next->carrier || !next->file)
        return NULL;
    QlReader *reader = ql_source_open(audit_case, next->file);
    QlSpan bytes = ql_reader_peek(reader, (size_t)close->cut);
    QlHash hash;
    ql_sha256(bytes.data, bytes.length, &hash);
    bool is_right =
        memcmp(&hash, &close->carried, sizeof hash) == 0 && ql_pending_is_allowed(bytes);
    GBytes *carried = is_right ? g_bytes_new(bytes.data, bytes.length) : NULL;
    ql_source_close(audit_case, next->file, reader);
    return carried;
}

QlReader *ql_source_open_run(QlCase *audit_case, const QlFile *file, const QlRun *run)
{
    QlReader *reader = ql_source_open(audit_case, file);
    const QlMark *end = ql_run_end(run);
    if (!end)
        return reader;
    if (end->kind == QL_MARK_HEAD && file && file->is_loose)
        ql_reader_set_limit(reader, MAX(end->size, end->end));
    if (audit_case->is_delegated)
        ql_reader_set_limit(reader, end->end);
    g_autoptr(GBytes) tail = end->kind == QL_MARK_HEAD ? ql_source_pending(audit_case, end)
                                                       : read_carried(audit_case, run, end);
    if (tail)
        ql_reader_set_tail(reader, tail, end->end - MIN(end->end, g_bytes_get_size(tail)), true);
    return reader;
}

bool ql_source_fingerprint(QlCase *audit_case, QlFile *file, guint64 offset, guint32 *fingerprint)
{
    bool is_packed = ql_file_is_packed(file);
    if (offset == 0 && file->has_lead) {
        *fingerprint = file->lead;
        return true;
    }
    if (offset >= (is_packed ? ql_file_furthest(file) : file->listed->reach))
        return false;
    QlReader *reader = ql_source_open(audit_case, file);
    ql_reader_seek(reader, offset);
    QlSpan text = ql_reader_peek(reader, QL_FINGERPRINT_SPAN);
    bool has_line = text.length > 0;
    *fingerprint = ql_fingerprint(text);
    if (offset == 0) {
        file->has_lead = has_line;
        file->lead = *fingerprint;
    }
    ql_source_close(audit_case, file, reader);
    return has_line;
}

char *ql_source_identify(QlCase *audit_case, const QlFile *file, guint64 *lines)
{
    QlReader *reader = ql_source_open(audit_case, file);
    QlId checksum = {0};
    bool is_torn = false;
    *lines = 0;
    for (QlSpan chunk; ql_reader_offset(reader) < ql_file_furthest(file) &&
                       (chunk = ql_reader_peek(reader, CHUNK)).length > 0;
         ql_reader_consume(reader, chunk.length)) {
        *lines += ql_lines_count(chunk);
        is_torn = !ql_ends_line(chunk);
        ql_checksum_add(&checksum, chunk);
    }
    *lines += is_torn;
    char *identity = g_strdup_printf("%" G_GUINT64_FORMAT " %s", ql_reader_offset(reader),
                                     ql_id_text(&checksum).text);
    ql_source_close(audit_case, file, reader);
    return identity;
}
