#include "verify/lap.h"

#include "format/entry.h"

#define CACHE_LINE ((size_t)64)
/* An interval can reach out of its lap: inline at the start, and otherwise at the end. */
#define MARGIN ((size_t)1 << 20)
G_STATIC_ASSERT(QL_INTERVAL_MAX_BYTES + CACHE_LINE < MARGIN && QL_MARK_MAX < QL_INTERVAL_MAX_BYTES);

void ql_lap_init(QlLap *lap)
{
    *lap = (QlLap){g_array_new(FALSE, FALSE, sizeof(QlStep)),
                   .tags = g_byte_array_sized_new(CACHE_LINE),
                   .buffer = g_malloc(MARGIN + QL_LAP_BYTES + MARGIN)};
}

void ql_lap_clear(QlLap *lap)
{
    g_array_unref(lap->steps);
    g_byte_array_unref(lap->tags);
    g_free(lap->buffer);
}

void ql_lap_cut(QlLap *lap, guint count)
{
    g_array_set_size(lap->steps, count);
    lap->is_last = true;
}

static bool plan_leg(QlLap *lap, QlTrail *trail)
{
    QlLeg leg;
    if (!ql_trail_next(trail, &leg) || !leg.has_mark || leg.is_last ||
        leg.mark.length > QL_INTERVAL_MAX_BYTES)
        return false;
    QlStep step = {leg.mark, lap->to, .tags_at = lap->tags->len, .tags_length = leg.tags.length,
                   .next_leg = ql_trail_offset(trail)};
    g_array_append_val(lap->steps, step);
    g_byte_array_append(lap->tags, leg.tags.data, (guint)leg.tags.length);
    lap->to += leg.mark.length;
    return true;
}

static bool is_full(const QlLap *lap)
{
    return lap->to - lap->from >= QL_LAP_BYTES ||
           lap->tags->len + lap->steps->len * sizeof(QlStep) >= QL_LAP_BYTES / 4;
}

void ql_lap_plan(QlLap *lap, guint64 from, QlTrail *trail)
{
    g_array_set_size(lap->steps, 0);
    g_byte_array_set_size(lap->tags, 0);
    lap->is_last = false;
    lap->from = from;
    lap->to = trail ? from : from + QL_LAP_BYTES;
    /* Aligned as in the file, which is the fastest to copy. */
    lap->at_from = lap->buffer + MARGIN + (from - (uintptr_t)lap->buffer) % CACHE_LINE;
    while (trail && !is_full(lap) && !lap->is_last)
        lap->is_last = !plan_leg(lap, trail);
}

void ql_lap_load_detached(QlLap *lap, const QlReader *reader)
{
    guint64 end = lap->from + ql_reader_copy(reader, lap->from, lap->at_from, lap->to - lap->from);
    for (guint i = 0; i < lap->steps->len; i++) {
        const QlStep *step = &g_array_index(lap->steps, QlStep, i);
        if (step->offset + step->mark.length > end)
            ql_lap_cut(lap, i);
    }
}

/* `rest` starts with a control entry, at that offset of the log. */
static bool add_checkpoint(QlLap *lap, QlSpan rest, guint64 offset, const QlId *chain)
{
    QlSpan line = ql_first_line(ql_span(rest.data, MIN(rest.length, QL_MARK_MAX)));
    QlStep step = {.control = line.length};
    if (!ql_ends_line(line) || !ql_mark_parse(line, &step.mark) ||
        step.mark.kind != QL_MARK_CHECKPOINT || !ql_id_equal(&step.mark.chain, chain) ||
        step.mark.length > MIN(offset, QL_INTERVAL_MAX_BYTES))
        return false;
    step.offset = offset - step.mark.length;
    if (lap->steps->len > 0) {
        const QlStep *last = &g_array_index(lap->steps, QlStep, lap->steps->len - 1);
        if (step.offset != last->offset + last->mark.length + last->control)
            return false;
    }
    g_array_append_val(lap->steps, step);
    return true;
}

/* Its first interval may begin before the lap. */
static void load_margin(QlLap *lap, const QlReader *reader)
{
    guint64 start = g_array_index(lap->steps, QlStep, 0).offset;
    size_t size = lap->from - MIN(lap->from, start);
    if (ql_reader_copy(reader, start, lap->at_from - size, size) != size)
        ql_lap_cut(lap, 0);
}

void ql_lap_load_inline(QlLap *lap, const QlReader *reader, const QlId *chain)
{
    /* From the byte before, which shows whether a line starts at `from`. */
    guint64 start = lap->from - 1;
    uint8_t *bytes = lap->at_from - 1;
    QlSpan text =
        ql_span(bytes, ql_reader_copy(reader, start, bytes, 1 + QL_LAP_BYTES + QL_MARK_MAX));
    for (gssize at = 0; !lap->is_last && (at = ql_control_find(text, (size_t)at + 1)) > 0 &&
                        (size_t)at <= QL_LAP_BYTES;)
        lap->is_last =
            !add_checkpoint(lap, ql_span_from(text, (size_t)at), start + (size_t)at, chain);
    if (lap->steps->len > 0)
        load_margin(lap, reader);
    else
        lap->is_last = true;
}

QlSpan ql_lap_text(const QlLap *lap, const QlStep *step)
{
    return ql_span(lap->at_from + (gint64)(step->offset - lap->from), step->mark.length);
}

QlSpan ql_lap_tags(const QlLap *lap, const QlStep *step)
{
    return ql_span(lap->tags->data + step->tags_at, step->tags_length);
}
