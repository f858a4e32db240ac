#include "prove/tag-file.h"

#include "format/entry.h"

#define CHUNK ((size_t)16384)

struct QlTagFile {
    QlWork *work;
    const QlListedChain *chain;
    QlReader *reader;
    guint64 limit;
    bool starts_well, is_done;
    GByteArray *tags;
};

static QlSpan peek(QlTagFile *tag_file, size_t size)
{
    guint64 offset = ql_reader_offset(tag_file->reader);
    return ql_reader_peek(tag_file->reader,
                          MIN(size, tag_file->limit - MIN(offset, tag_file->limit)));
}

static void pass_open_entry(QlTagFile *tag_file)
{
    QlSpan entry = ql_reader_peek(tag_file->reader, tag_file->chain->entry_length);
    tag_file->starts_well = ql_listed_chain_opens_with(tag_file->chain, entry);
    ql_reader_consume(tag_file->reader, entry.length);
}

QlTagFile *ql_tag_file_new(QlWork *work, const QlListedChain *chain, guint64 offset)
{
    GError *error = NULL;
    QlReader *reader = ql_evidence_tags(work->evidence, &chain->id, &error);
    if (!reader)
        ql_work_fail(work, error);
    QlTagFile *tag_file = g_new(QlTagFile, 1);
    *tag_file = (QlTagFile){work,
                            chain,
                            reader ? reader : ql_reader_new(-1),
                            chain->has_end ? chain->end.tags : QL_UNLIMITED,
                            true,
                            false,
                            g_byte_array_sized_new(64)};
    if (offset == 0)
        pass_open_entry(tag_file);
    else
        ql_reader_seek(tag_file->reader, offset);
    return tag_file;
}

void ql_tag_file_free(QlTagFile *tag_file)
{
    GError *error = NULL;
    errno = ql_reader_error(tag_file->reader);
    if (errno != 0) {
        ql_fail_errno(&error, "cannot read the tags in %s", tag_file->work->evidence->path);
        ql_work_fail(tag_file->work, error);
    }
    ql_reader_free(tag_file->reader);
    g_byte_array_unref(tag_file->tags);
    g_free(tag_file);
}

/* How many bytes at the start of the chunk are whole records of that size. */
static size_t measure_records(QlSpan chunk, size_t size)
{
    const uint8_t *at = chunk.data;
    const uint8_t *end = chunk.data + chunk.length;
    while ((size_t)(end - at) >= 4 * size && at[0] == QL_TAG_MARKER && at[size] == QL_TAG_MARKER &&
           at[2 * size] == QL_TAG_MARKER && at[3 * size] == QL_TAG_MARKER)
        at += 4 * size;
    while ((size_t)(end - at) >= size && *at == QL_TAG_MARKER)
        at += size;
    return (size_t)(at - chunk.data);
}

static void read_tags(QlTagFile *tag_file)
{
    size_t size = ql_tag_record_size(tag_file->chain->scheme);
    g_byte_array_set_size(tag_file->tags, 0);
    for (size_t length = 1; length > 0 && tag_file->chain->mode == QL_MODE_TAGS;) {
        size_t room = QL_INTERVAL_MAX_LINES * size - tag_file->tags->len;
        QlSpan chunk = peek(tag_file, MIN(CHUNK, room));
        length = measure_records(chunk, size);
        g_byte_array_append(tag_file->tags, chunk.data, (guint)length);
        ql_reader_consume(tag_file->reader, length);
    }
}

/* Passes over a checkpoint, even a garbled one, or else over all that precedes the next one. */
static void pass_checkpoint(QlTagFile *tag_file, QlSpan line)
{
    static const char start[] = QL_CONTROL_PREFIX "checkpoint ";
    if (ql_span_starts(line, QL_CONTROL_PREFIX) && ql_ends_line(line)) {
        ql_reader_consume(tag_file->reader, line.length);
        return;
    }
    ql_reader_consume(tag_file->reader, 1);
    for (;;) {
        QlSpan chunk = peek(tag_file, CHUNK);
        const uint8_t *found = memmem(chunk.data, chunk.length, start, strlen(start));
        size_t unsearched = chunk.length < CHUNK ? 0 : strlen(start);
        ql_reader_consume(tag_file->reader,
                          found ? (size_t)(found - chunk.data) : chunk.length - unsearched);
        if (found || unsearched == 0)
            return;
    }
}

bool ql_tag_file_next(QlTagFile *tag_file, QlTagged *tagged)
{
    if (tag_file->is_done)
        return false;
    tagged->offset = ql_reader_offset(tag_file->reader);
    read_tags(tag_file);
    tagged->tags = ql_span(tag_file->tags->data, tag_file->tags->len);
    QlSpan line = ql_first_line(peek(tag_file, QL_MARK_MAX));
    tag_file->is_done = tagged->is_last = line.length == 0;
    if (tagged->is_last) {
        tagged->has_mark = tag_file->chain->has_end;
        tagged->mark = tag_file->chain->end;
        return true;
    }
    tagged->has_mark = ql_ends_line(line) && ql_mark_parse(line, &tagged->mark) &&
                       tagged->mark.kind == QL_MARK_CHECKPOINT &&
                       ql_id_equal(&tagged->mark.chain, &tag_file->chain->id);
    pass_checkpoint(tag_file, line);
    return true;
}

guint64 ql_tag_file_offset(const QlTagFile *tag_file)
{
    return ql_reader_offset(tag_file->reader);
}

void ql_tag_file_seek(QlTagFile *tag_file, guint64 offset)
{
    ql_reader_seek(tag_file->reader, offset);
    tag_file->is_done = false;
}

bool ql_tag_file_starts_well(const QlTagFile *tag_file)
{
    return tag_file->starts_well;
}

bool ql_tag_file_ends_well(QlTagFile *tag_file)
{
    return !tag_file->chain->has_end || (ql_reader_offset(tag_file->reader) == tag_file->limit &&
                                         ql_reader_peek(tag_file->reader, 1).length == 0);
}
