/* Walks a chain whose marks and tags are in the log. */
#include "format/entry.h"
#include "verify/echo.h"
#include "verify/sprint.h"

#define CHUNK ((size_t)65536)

/* How far off the next control entry is, if it is no further than an interval can be long. */
static gssize measure_interval(QlReader *reader)
{
    for (size_t from = 0; from <= QL_INTERVAL_MAX_BYTES; from += CHUNK) {
        QlSpan text = ql_reader_peek(reader, from + CHUNK + sizeof QL_CONTROL_PREFIX);
        gssize found = ql_control_find(text, from);
        if (found >= 0 || text.length < from + CHUNK)
            return found;
    }
    if (ql_ends_line(ql_first_line(ql_reader_peek(reader, QL_INTERVAL_MAX_BYTES))))
        return -1;
    return (gssize)ql_first_line(ql_reader_peek(reader, QL_STORED_MAX)).length;
}

static bool prove_open_entry(QlWalker *walker)
{
    const QlListedChain *chain = walker->chain;
    QlSpan entry = ql_reader_peek(walker->reader, chain->entry_length);
    QlHash hash;
    ql_sha256(entry.data, entry.length, &hash);
    if (memcmp(&hash, &chain->entry_hash, sizeof hash) != 0)
        return false;
    ql_walker_step_over(walker, entry);
    ql_walker_move(walker,
                   &(QlSpot){walker->spot.chain, 1, .bytes = entry.length, .time = chain->opened});
    return true;
}

static bool prove(QlWalker *walker, const QlMark *mark)
{
    bool are_tags_right;
    if (!ql_walker_prove(walker, mark, ql_span(NULL, 0), &are_tags_right))
        return false;
    if (walker->chain->scheme.signature)
        ql_echo_compare(walker, mark);
    return true;
}

static bool prove_to_checkpoint(QlWalker *walker)
{
    gssize length = measure_interval(walker->reader);
    if (length < 0)
        return false;
    QlSpan line = ql_first_line(
        ql_span_from(ql_reader_peek(walker->reader, (size_t)length + QL_MARK_MAX), (size_t)length));
    QlMark mark;
    if (!ql_ends_line(line) || !ql_mark_parse(line, &mark) || mark.kind != QL_MARK_CHECKPOINT ||
        !ql_id_equal(&mark.chain, &walker->chain->id) || mark.length != (guint64)length ||
        !prove(walker, &mark))
        return false;
    ql_walker_step_over(walker, ql_reader_peek(walker->reader, line.length));
    walker->spot.bytes += line.length;
    return true;
}

bool ql_walk_inline(QlWalker *walker)
{
    const QlMark *end = &walker->chain->end;
    bool is_proven = walker->spot.position > 0 || prove_open_entry(walker);
    walker->alone_from = ql_reader_offset(walker->reader);
    while (is_proven && !walker->is_over && !walker->audit_case->is_stopped) {
        ql_sprint(walker, NULL);
        bool is_at_end = walker->end != QL_END_NONE && walker->spot.position == end->since;
        if (is_at_end && prove(walker, end))
            return true;
        is_proven = !(is_at_end && ql_walker_has_end(walker)) && prove_to_checkpoint(walker);
    }
    if (!is_proven)
        ql_walk_damage(
            walker, walker->spot.position == end->since && ql_walker_has_end(walker) ? end : NULL);
    return false;
}
