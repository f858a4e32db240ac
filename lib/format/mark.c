#include "format/mark.h"

#include "format/entry.h"

static const char *const kinds[QL_MARK_KINDS] = {"checkpoint", "close", "head"};

static void interval_fields(QlFields *fields, QlMark *mark)
{
    ql_field_hex(fields, "chain", &mark->chain, sizeof mark->chain);
    ql_field_number(fields, "pos", &mark->pos, QL_CHAIN_MAX_POSITIONS);
    ql_field_time(fields, "time", &mark->time);
    ql_field_number(fields, "since", &mark->since, QL_CHAIN_MAX_POSITIONS);
    ql_field_number(fields, "entries", &mark->entries, QL_CHAIN_MAX_POSITIONS);
    ql_field_number(fields, "bytes", &mark->bytes, QL_NUMBER_MAX);
    ql_field_number(fields, "lines", &mark->lines, QL_INTERVAL_MAX_LINES);
    ql_field_number(fields, "length", &mark->length, QL_STORED_MAX);
    ql_field_time(fields, "began", &mark->began);
    ql_field_time(fields, "ended", &mark->ended);
    ql_field_fingerprint(fields, "first", &mark->first);
}

static void ending_fields(QlFields *fields, QlMark *mark)
{
    ql_field_number(fields, "tags", &mark->tags, QL_NUMBER_MAX);
    ql_field_number(fields, "end", &mark->end, QL_NUMBER_MAX);
    ql_field_optional(fields, "doubt", &mark->doubt);
    ql_field_optional(fields, "cut", &mark->cut);
    ql_field_flag(fields, "copied", &mark->copied);
    if (mark->kind == QL_MARK_CLOSE) {
        ql_field_text(fields, "why", mark->why, sizeof mark->why);
        ql_field_optional_hex(fields, "carried", &mark->carried, sizeof mark->carried);
        ql_field_fingerprint(fields, "lead", &mark->lead);
    } else {
        ql_field_number(fields, "pending", &mark->pending, QL_STORED_MAX);
        ql_field_number(fields, "size", &mark->size, QL_NUMBER_MAX);
        ql_field_hex(fields, "snapshot", &mark->snapshot, sizeof mark->snapshot);
    }
}

static void mark_fields(QlFields *fields, QlMark *mark)
{
    ql_field_kind(fields, kinds, QL_MARK_KINDS, &mark->kind);
    fields->failed |= mark->kind == QL_MARK_KINDS;
    interval_fields(fields, mark);
    if (mark->kind != QL_MARK_CHECKPOINT)
        ending_fields(fields, mark);
}

void ql_mark_write(const QlMark *mark, GString *text)
{
    QlMark copy = *mark;
    QlFields fields = ql_fields_writing(g_string_truncate(text, 0));
    mark_fields(&fields, &copy);
}

static QlPlace place_of(const QlMark *mark, const QlBlock *state)
{
    return (QlPlace){state, mark->pos, mark->kind == QL_MARK_HEAD ? QL_USE_HEAD : QL_USE_CONTROL};
}

void ql_mark_seal(const QlMark *mark, const QlBlock *state, const QlBlock *aggregate, GString *line)
{
    ql_mark_write(mark, line);
    ql_proof_append(line, place_of(mark, state), aggregate);
}

static bool is_consistent(const QlMark *mark)
{
    return mark->since >= 1 && mark->since + mark->lines < mark->pos &&
           mark->lines <= mark->entries && mark->length <= mark->bytes &&
           (mark->lines == 0) == (mark->length == 0) &&
           (mark->lines == 1 || mark->length <= QL_INTERVAL_MAX_BYTES) &&
           mark->pending <= mark->bytes && mark->cut <= (gint64)MIN(mark->bytes, QL_STORED_MAX);
}

bool ql_mark_parse(QlSpan line, QlMark *mark)
{
    *mark = (QlMark){.doubt = QL_NONE, .cut = QL_NONE};
    QlSpan text;
    if (line.length > QL_MARK_MAX || !ql_proof_split(line, &text, &mark->proof))
        return false;
    QlFields fields = ql_fields_parsing(text);
    mark_fields(&fields, mark);
    return !fields.failed && fields.rest.length == 0 && is_consistent(mark);
}

/* A mark has one spelling only, so its text can be made again from its fields. */
bool ql_mark_is_authentic(const QlMark *mark, const QlBlock *state)
{
    g_autoptr(GString) text = g_string_sized_new(QL_MARK_MAX);
    ql_mark_write(mark, text);
    return ql_proof_is_authentic(&mark->proof, ql_span(text->str, text->len),
                                 place_of(mark, state));
}

bool ql_mark_commits_to(const QlMark *mark, const QlBlock *state, const QlBlock *aggregate)
{
    return ql_proof_commits_to(&mark->proof, aggregate, place_of(mark, state));
}
