#include "prove/source.h"

/* A little over the most that gzip can reach. */
#define MOST_RATIO 1100

guint64 ql_source_furthest(QlSource source)
{
    if (source.layers == 0)
        return QL_UNLIMITED;
    return QL_ARCHIVE_ALLOWANCE +
           MIN(source.file->listed->size, QL_NUMBER_MAX / MOST_RATIO) * MOST_RATIO;
}

QlReader *ql_source_open(QlSource source, int *cause)
{
    const QlLogFile *file = source.file;
    struct stat status;
    int fd = file ? ql_listed_open(file->listed, &status) : -1;
    if (cause)
        *cause = file && fd < 0 && errno != ENOENT ? errno : 0;
    QlReader *reader = ql_reader_new(fd);
    /* People read the file with the log's own name as it is. */
    if (fd >= 0 && (file->is_own || ql_reader_unpack(reader, source.layers) == 0))
        ql_reader_set_limit(reader, file->listed->reach);
    return reader;
}

const char *ql_source_obstacle(const QlReader *reader, int cause)
{
    cause = cause ? cause : ql_reader_error(reader);
    return cause ? g_strerror(cause) : g_intern_string(ql_reader_break(reader));
}

GBytes *ql_source_pending(QlWork *work, const QlMark *head)
{
    GError *error = NULL;
    g_autoptr(QlReader) reader = ql_evidence_pending(work->evidence, &head->chain, &error);
    if (!reader) {
        ql_work_fail(work, error);
        return NULL;
    }
    QlSpan bytes = ql_reader_peek(reader, head->pending + 1);
    bool is_right = bytes.length == head->pending && ql_pending_is_allowed(bytes) &&
                    (head->cut == QL_NONE || head->cut == (gint64)head->pending);
    return is_right ? g_bytes_new(bytes.data, bytes.length) : NULL;
}

static GBytes *read_carried(QlSource next, const QlMark *close)
{
    g_autoptr(QlReader) reader = ql_source_open(next, NULL);
    QlSpan bytes = ql_reader_peek(reader, (size_t)MAX(close->cut, 0));
    QlHash hash;
    ql_sha256(bytes.data, bytes.length, &hash);
    bool is_right =
        memcmp(&hash, &close->carried, sizeof hash) == 0 && ql_pending_is_allowed(bytes);
    return is_right ? g_bytes_new(bytes.data, bytes.length) : NULL;
}

/* After a power loss, the file is read as the writer's recovery will leave it, so that the restart
 * changes no id: a torn line is ended, and pending bytes that are not in their place follow it.
 * Returns false if the pending bytes simply complete the file. */
static bool set_recovered_tail(QlReader *reader, QlSource source, const QlMark *head,
                               QlSpan pending)
{
    struct stat status;
    g_auto(QlFd) fd = ql_listed_open(source.file->listed, &status);
    if (fd < 0)
        return false;
    guint64 size = MIN((guint64)status.st_size, source.file->listed->reach);
    guint64 start = head->end - MIN(head->end, pending.length);
    size_t held = MIN(size - MIN(size, start), pending.length);
    bool is_in_place = size >= start && ql_file_holds(fd, ql_span(pending.data, held), start);
    if (is_in_place && size <= head->end && pending.length > 0)
        return false;
    GString *tail = g_string_new(size > head->end || head->bytes > head->pending ? "\n" : "");
    if (ql_file_starts_line(fd, size))
        g_string_truncate(tail, 0);
    if (!is_in_place)
        g_string_append_len(tail, (const char *)pending.data, (gssize)pending.length);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(tail);
    ql_reader_set_tail(reader, bytes, size, false);
    return true;
}

QlReader *ql_source_open_claim(QlWork *work, const QlClaim *claim, int *cause)
{
    QlSource source = claim->source;
    QlReader *reader = ql_source_open(source, cause);
    const QlMark *end = ql_last_end(claim->chains);
    if (!end)
        return reader;
    bool is_head = end->kind == QL_MARK_HEAD;
    bool is_loose = source.file && source.file->is_loose;
    if (is_head && is_loose)
        ql_reader_set_limit(reader, MAX(end->size, end->end));
    if (work->is_for_one_chain)
        ql_reader_set_limit(reader, end->end);
    g_autoptr(GBytes) tail =
        is_head ? ql_source_pending(work, end) : read_carried(claim->next, end);
    bool awaits_recovery = is_head && end->doubt != QL_NONE && end->cut == QL_NONE && source.file &&
                           source.layers == 0 && !is_loose;
    if (tail &&
        !(awaits_recovery && set_recovered_tail(reader, source, end, ql_span_of_bytes(tail))))
        ql_reader_set_tail(reader, tail, end->end - MIN(end->end, g_bytes_get_size(tail)), true);
    return reader;
}
