#include "io/reader.h"

#include "format/entry.h"
#include "io/unpack.h"

#define MOST_READ_AHEAD ((size_t)65536)
#define CACHE_LINE 64

struct QlReader {
    QlFd fd;
    QlUnpack *unpack;
    guint64 limit;
    guint64 taken; /* from the file */
    guint64 file_end;
    int error;
    uint8_t last; /* the last byte taken */

    unsigned undo;
    GByteArray *undone; /* converted text that waits for room */

    GBytes *tail;
    guint64 tail_offset;
    bool own_line;
    QlSpan tail_rest;

    uint8_t *buffer;
    size_t capacity, start, end;
    guint64 offset; /* of buffer[start] */
};

QlReader *ql_reader_new(int fd)
{
    QlReader *reader = g_new(QlReader, 1);
    *reader = (QlReader){.fd = fd, .limit = QL_UNLIMITED, .file_end = QL_UNLIMITED, .last = '\n'};
    reader->capacity = 64;
    reader->buffer = g_malloc(reader->capacity);
    return reader;
}

void ql_reader_free(QlReader *reader)
{
    g_clear_pointer(&reader->unpack, ql_unpack_free);
    g_clear_pointer(&reader->undone, g_byte_array_unref);
    g_clear_pointer(&reader->tail, g_bytes_unref);
    ql_fd_clear(&reader->fd);
    g_free(reader->buffer);
    g_free(reader);
}

unsigned ql_reader_unpack(QlReader *reader, unsigned most_layers)
{
    unsigned layers = 0;
    if (reader->fd >= 0)
        reader->unpack = ql_unpack_new(reader->fd, most_layers, &layers);
    return layers;
}

void ql_reader_set_limit(QlReader *reader, guint64 limit)
{
    reader->limit = limit;
}

void ql_reader_set_tail(QlReader *reader, GBytes *tail, guint64 offset, bool own_line)
{
    reader->tail = g_bytes_ref(tail);
    reader->tail_offset = offset;
    reader->own_line = own_line;
}

void ql_reader_set_undo(QlReader *reader, unsigned undo)
{
    reader->undo = undo;
    reader->undone = g_byte_array_new();
}

static size_t take_from_file(QlReader *reader, uint8_t *out, size_t size)
{
    if (reader->fd < 0 || reader->taken >= reader->limit)
        return 0;
    size = MIN(size, reader->limit - reader->taken);
    ssize_t count = reader->unpack ? ql_unpack_read(reader->unpack, out, size)
                                   : ql_file_read_at(reader->fd, out, size, reader->taken);
    if (count < 0)
        reader->error = errno;
    if (count <= 0)
        return 0;
    reader->taken += (guint64)count;
    return (size_t)count;
}

/* Converts one more chunk, and says whether there was one. */
static bool undo_chunk(QlReader *reader)
{
    uint8_t chunk[4096];
    uint8_t out[2 * sizeof chunk];
    size_t skip = reader->taken == 0 && (reader->undo & QL_UNDO_BOM) ? 3 : 0;
    size_t count = take_from_file(reader, chunk, sizeof chunk);
    size_t length = 0;
    for (size_t i = skip; i < count; i++) {
        /* A CR is held back until the next byte shows whether it was added. */
        if ((reader->undo & QL_UNDO_CRLF) && reader->last == '\r' && chunk[i] != '\n')
            out[length++] = '\r';
        if ((reader->undo & QL_UNDO_LF) && chunk[i] == '\n')
            out[length++] = '\r';
        if (!(reader->undo & QL_UNDO_CRLF) || chunk[i] != '\r')
            out[length++] = chunk[i];
        reader->last = chunk[i];
    }
    g_byte_array_append(reader->undone, out, (guint)length);
    return count > 0;
}

static size_t take_undone(QlReader *reader, uint8_t *out, size_t size)
{
    while (reader->undone->len == 0 && undo_chunk(reader))
        ;
    if (reader->undone->len == 0 && (reader->undo & QL_UNDO_STRIPPED)) {
        reader->undo &= ~(unsigned)QL_UNDO_STRIPPED;
        g_byte_array_append(reader->undone, (const guint8 *)"\n", 1);
    }
    size = MIN(size, reader->undone->len);
    if (size > 0) {
        memcpy(out, reader->undone->data, size);
        g_byte_array_remove_range(reader->undone, 0, (guint)size);
    }
    return size;
}

/* Returns whether a line end must be put before the tail. */
static bool start_tail(QlReader *reader, guint64 file_end)
{
    QlSpan tail = ql_span_of_bytes(reader->tail);
    guint64 held = file_end > reader->tail_offset ? file_end - reader->tail_offset : 0;
    reader->file_end = file_end;
    reader->tail_rest = ql_span_from(tail, MIN(held, tail.length));
    return reader->own_line && tail.length > 0 && file_end < reader->tail_offset &&
           reader->last != '\n';
}

static size_t take(QlReader *reader, uint8_t *out, size_t size)
{
    if (reader->file_end == QL_UNLIMITED) {
        size_t count =
            reader->undone ? take_undone(reader, out, size) : take_from_file(reader, out, size);
        if (count > 0 && !reader->undone)
            reader->last = out[count - 1];
        if (count > 0)
            return count;
        if (start_tail(reader, reader->offset + reader->end - reader->start)) {
            *out = '\n';
            return 1;
        }
    }
    size = MIN(size, reader->tail_rest.length);
    memcpy(out, reader->tail_rest.data, size);
    reader->tail_rest = ql_span_from(reader->tail_rest, size);
    return size;
}

/* Moves the held bytes to the front when that is cheap, which keeps the buffer in the cache. They
 * are aligned as in the file: AMD's Zen 3 copies five times slower to 1 to 31 bytes past that. */
static void make_room(QlReader *reader, size_t size)
{
    if (CACHE_LINE + size + size / 16 > reader->capacity) {
        reader->capacity = CACHE_LINE + size + MIN(size, (size_t)2 << 20);
        reader->buffer = g_realloc(reader->buffer, reader->capacity);
    }
    size_t held = reader->end - reader->start;
    if (held <= reader->start || reader->start + size > reader->capacity) {
        size_t front = (reader->offset - (uintptr_t)reader->buffer) % CACHE_LINE;
        memmove(reader->buffer + front, reader->buffer + reader->start, held);
        reader->start = front;
        reader->end = front + held;
    }
}

static bool is_drained(const QlReader *reader)
{
    return reader->file_end != QL_UNLIMITED && reader->tail_rest.length == 0;
}

QlSpan ql_reader_peek(QlReader *reader, size_t size)
{
    if (reader->end - reader->start < size && !is_drained(reader)) {
        /* A probe of one line reads little; a long read soon reads well ahead. But what is read
         * ahead is copied again, so a read that is large by itself takes no more. */
        bool is_large = size - (reader->end - reader->start) >= MOST_READ_AHEAD / 2;
        size_t target = size + (is_large ? 0 : MIN(MOST_READ_AHEAD, reader->taken));
        make_room(reader, target);
        while (reader->end - reader->start < size && !is_drained(reader))
            reader->end +=
                take(reader, reader->buffer + reader->end, reader->start + target - reader->end);
    }
    return ql_span(reader->buffer + reader->start, MIN(size, reader->end - reader->start));
}

void ql_reader_consume(QlReader *reader, size_t size)
{
    g_assert(size <= reader->end - reader->start);
    reader->start += size;
    reader->offset += size;
}

QlSpan ql_reader_line(QlReader *reader, size_t most)
{
    QlSpan line = ql_first_line(ql_reader_peek(reader, most));
    ql_reader_consume(reader, line.length);
    return line;
}

static void seek_plain(QlReader *reader, guint64 offset)
{
    struct stat status;
    guint64 size = reader->fd >= 0 && fstat(reader->fd, &status) == 0 ? (guint64)status.st_size : 0;
    reader->offset = reader->taken = MIN(offset, MIN(size, reader->limit));
    reader->start = reader->end = 0;
    reader->file_end = QL_UNLIMITED;
    reader->last = '\n';
    if (reader->own_line && reader->taken > 0)
        ql_file_read_at(reader->fd, &reader->last, 1, reader->taken - 1);
}

void ql_reader_seek(QlReader *reader, guint64 offset)
{
    bool is_held =
        offset >= reader->offset && offset - reader->offset <= reader->end - reader->start;
    if (!is_held && !reader->unpack && !reader->undone)
        seek_plain(reader, offset);
    while (reader->offset < offset) {
        size_t size = ql_reader_peek(reader, MIN(offset - reader->offset, MOST_READ_AHEAD)).length;
        if (size == 0)
            break;
        ql_reader_consume(reader, size);
    }
}

bool ql_reader_is_plain(const QlReader *reader)
{
    return reader->fd >= 0 && !reader->unpack && !reader->undone &&
           reader->file_end == QL_UNLIMITED;
}

size_t ql_reader_copy(const QlReader *reader, guint64 offset, uint8_t *out, size_t size)
{
    size = MIN(size, reader->limit - MIN(offset, reader->limit));
    ssize_t count = ql_file_read_at(reader->fd, out, size, offset);
    return (size_t)MAX(count, 0);
}

guint64 ql_reader_offset(const QlReader *reader)
{
    return reader->offset;
}

guint64 ql_reader_file_end(const QlReader *reader)
{
    return reader->file_end;
}

int ql_reader_error(const QlReader *reader)
{
    return reader->error;
}

const char *ql_reader_break(const QlReader *reader)
{
    return reader->unpack ? ql_unpack_break(reader->unpack) : NULL;
}
