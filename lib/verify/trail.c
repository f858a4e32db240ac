#include "verify/trail.h"

#include "format/entry.h"

#define CHUNK ((size_t)16384)

struct QlTrail {
    QlCase *audit_case;
    const QlListedChain *chain;
    QlReader *reader;
    guint64 limit;
    bool starts_well, is_done;
    GByteArray *tags;
};

static QlSpan peek(QlTrail *trail, size_t size)
{
    guint64 offset = ql_reader_offset(trail->reader);
    return ql_reader_peek(trail->reader, MIN(size, trail->limit - MIN(offset, trail->limit)));
}

static void pass_open_entry(QlTrail *trail)
{
    QlSpan entry = ql_reader_peek(trail->reader, trail->chain->entry_length);
    QlHash hash;
    ql_sha256(entry.data, entry.length, &hash);
    trail->starts_well = memcmp(&hash, &trail->chain->entry_hash, sizeof hash) == 0;
    ql_reader_consume(trail->reader, entry.length);
}

QlTrail *ql_trail_new(QlCase *audit_case, const QlListedChain *chain, guint64 offset)
{
    GError *error = NULL;
    QlReader *reader = ql_evidence_tags(audit_case->evidence, &chain->id, &error);
    if (!reader)
        ql_case_fail(audit_case, error);
    QlTrail *trail = g_new(QlTrail, 1);
    *trail = (QlTrail){audit_case,
                       chain,
                       reader ? reader : ql_reader_new(-1),
                       chain->has_end ? chain->end.tags : QL_UNLIMITED,
                       true,
                       false,
                       g_byte_array_sized_new(64)};
    if (offset == 0)
        pass_open_entry(trail);
    else
        ql_reader_seek(trail->reader, offset);
    return trail;
}

void ql_trail_free(QlTrail *trail)
{
    GError *error = NULL;
    errno = ql_reader_error(trail->reader);
    if (errno != 0) {
        ql_fail_errno(&error, "cannot read the tags in %s", trail->audit_case->evidence->path);
        ql_case_fail(trail->audit_case, error);
    }
    ql_reader_free(trail->reader);
    g_byte_array_unref(trail->tags);
    g_free(trail);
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

static void read_tags(QlTrail *trail)
{
    size_t size = ql_tag_record_size(trail->chain->scheme);
    g_byte_array_set_size(trail->tags, 0);
    for (size_t length = 1; length > 0 && trail->chain->mode == QL_MODE_TAGS;) {
        size_t room = QL_INTERVAL_MAX_LINES * size - trail->tags->len;
        QlSpan chunk = peek(trail, MIN(CHUNK, room));
        length = measure_records(chunk, size);
        g_byte_array_append(trail->tags, chunk.data, (guint)length);
        ql_reader_consume(trail->reader, length);
    }
}

/* Passes over a garbled checkpoint, or else over all that precedes the next one. */
static void pass_damage(QlTrail *trail, QlSpan line)
{
    static const char start[] = QL_CONTROL_PREFIX "checkpoint ";
    if (ql_span_starts(line, QL_CONTROL_PREFIX) && ql_ends_line(line)) {
        ql_reader_consume(trail->reader, line.length);
        return;
    }
    ql_reader_consume(trail->reader, 1);
    for (;;) {
        QlSpan chunk = peek(trail, CHUNK);
        const uint8_t *found = memmem(chunk.data, chunk.length, start, strlen(start));
        size_t unsearched = chunk.length < CHUNK ? 0 : strlen(start);
        ql_reader_consume(trail->reader,
                          found ? (size_t)(found - chunk.data) : chunk.length - unsearched);
        if (found || unsearched == 0)
            return;
    }
}

bool ql_trail_next(QlTrail *trail, QlLeg *leg)
{
    if (trail->is_done)
        return false;
    leg->offset = ql_reader_offset(trail->reader);
    read_tags(trail);
    leg->tags = ql_span(trail->tags->data, trail->tags->len);
    QlSpan line = ql_first_line(peek(trail, QL_MARK_MAX));
    trail->is_done = leg->is_last = line.length == 0;
    if (leg->is_last) {
        leg->has_mark = trail->chain->has_end;
        leg->mark = trail->chain->end;
        return true;
    }
    leg->has_mark = ql_ends_line(line) && ql_mark_parse(line, &leg->mark) &&
                    leg->mark.kind == QL_MARK_CHECKPOINT &&
                    ql_id_equal(&leg->mark.chain, &trail->chain->id);
    if (leg->has_mark)
        ql_reader_consume(trail->reader, line.length);
    else
        pass_damage(trail, line);
    return true;
}

guint64 ql_trail_offset(const QlTrail *trail)
{
    return ql_reader_offset(trail->reader);
}

void ql_trail_seek(QlTrail *trail, guint64 offset)
{
    ql_reader_seek(trail->reader, offset);
    trail->is_done = false;
}

bool ql_trail_starts_well(const QlTrail *trail)
{
    return trail->starts_well;
}

bool ql_trail_ends_well(QlTrail *trail)
{
    return !trail->chain->has_end || (ql_reader_offset(trail->reader) == trail->limit &&
                                      ql_reader_peek(trail->reader, 1).length == 0);
}

bool ql_chain_lead(QlCase *audit_case, const QlListedChain *chain, guint32 *lead)
{
    if (chain->layout == QL_LAYOUT_INLINE) {
        *lead = chain->entry_lead;
        return true;
    }
    QlLeg leg = {.has_mark = chain->has_end, .mark = chain->end};
    if (!chain->has_end || chain->end.since > 1) {
        g_autoptr(QlTrail) trail = ql_trail_new(audit_case, chain, 0);
        ql_trail_next(trail, &leg);
    }
    *lead = leg.mark.first;
    return leg.has_mark && leg.mark.since == 1 && leg.mark.lines > 0;
}
