#include "prove/parallel-batch.h"

#include "format/entry.h"

#define CACHE_LINE ((size_t)64)
/* An interval can reach out of its batch: inline at the start, and otherwise at the end. */
#define MARGIN ((size_t)1 << 20)
G_STATIC_ASSERT(QL_INTERVAL_MAX_BYTES + CACHE_LINE < MARGIN && QL_MARK_MAX < QL_INTERVAL_MAX_BYTES);

void ql_parallel_batch_init(QlParallelBatch *batch)
{
    *batch = (QlParallelBatch){g_array_new(FALSE, FALSE, sizeof(QlBatchStep)),
                               .tags = g_byte_array_sized_new(CACHE_LINE),
                               .buffer = g_malloc(MARGIN + QL_BATCH_BYTES + MARGIN)};
}

void ql_parallel_batch_clear(QlParallelBatch *batch)
{
    g_array_unref(batch->steps);
    g_byte_array_unref(batch->tags);
    g_free(batch->buffer);
}

void ql_parallel_batch_cut(QlParallelBatch *batch, guint count)
{
    g_array_set_size(batch->steps, count);
    batch->is_last = true;
}

static bool plan_step(QlParallelBatch *batch, QlTagFile *tag_file)
{
    QlTagged tagged = {0};
    ql_tag_file_next(tag_file, &tagged);
    if (!tagged.has_mark || tagged.is_last || tagged.mark.length > QL_INTERVAL_MAX_BYTES)
        return false;
    QlBatchStep step = {tagged.mark, batch->to, .tags_at = batch->tags->len,
                        .tags_length = tagged.tags.length,
                        .next_tags = ql_tag_file_offset(tag_file)};
    g_array_append_val(batch->steps, step);
    g_byte_array_append(batch->tags, tagged.tags.data, (guint)tagged.tags.length);
    batch->to += tagged.mark.length;
    return true;
}

static bool is_full(const QlParallelBatch *batch)
{
    return batch->to - batch->from >= QL_BATCH_BYTES ||
           batch->tags->len + batch->steps->len * sizeof(QlBatchStep) >= QL_BATCH_BYTES / 4;
}

void ql_parallel_batch_plan(QlParallelBatch *batch, guint64 from, QlTagFile *tag_file)
{
    g_array_set_size(batch->steps, 0);
    g_byte_array_set_size(batch->tags, 0);
    batch->is_last = false;
    batch->from = from;
    batch->to = tag_file ? from : from + QL_BATCH_BYTES;
    /* Aligned as in the file, which is the fastest to copy. */
    batch->at_from = batch->buffer + MARGIN + (from - (uintptr_t)batch->buffer) % CACHE_LINE;
    /* Without a tag file it is full already. */
    while (!is_full(batch) && !batch->is_last)
        batch->is_last = !plan_step(batch, tag_file);
}

void ql_parallel_batch_load_detached(QlParallelBatch *batch, const QlReader *reader)
{
    guint64 end =
        batch->from + ql_reader_copy(reader, batch->from, batch->at_from, batch->to - batch->from);
    for (guint i = 0; i < batch->steps->len; i++) {
        const QlBatchStep *step = &g_array_index(batch->steps, QlBatchStep, i);
        if (step->offset + step->mark.length > end)
            ql_parallel_batch_cut(batch, i);
    }
}

/* `rest` starts with a control entry, at that offset of the log. */
static bool add_checkpoint(QlParallelBatch *batch, QlSpan rest, guint64 offset, const QlId *chain)
{
    QlSpan line = ql_first_line(ql_span(rest.data, MIN(rest.length, QL_MARK_MAX)));
    QlBatchStep step = {.control = line.length};
    if (!ql_ends_line(line) || !ql_mark_parse(line, &step.mark) ||
        step.mark.kind != QL_MARK_CHECKPOINT || !ql_id_equal(&step.mark.chain, chain) ||
        step.mark.length > MIN(offset, QL_INTERVAL_MAX_BYTES))
        return false;
    step.offset = offset - step.mark.length;
    if (batch->steps->len > 0) {
        const QlBatchStep *last = &g_array_index(batch->steps, QlBatchStep, batch->steps->len - 1);
        if (step.offset != last->offset + last->mark.length + last->control)
            return false;
    }
    g_array_append_val(batch->steps, step);
    return true;
}

/* Its first interval may begin before the batch. */
static void load_margin(QlParallelBatch *batch, const QlReader *reader)
{
    guint64 start = g_array_index(batch->steps, QlBatchStep, 0).offset;
    size_t size = batch->from - MIN(batch->from, start);
    if (ql_reader_copy(reader, start, batch->at_from - size, size) != size)
        ql_parallel_batch_cut(batch, 0);
}

void ql_parallel_batch_load_inline(QlParallelBatch *batch, const QlReader *reader,
                                   const QlId *chain)
{
    /* From the byte before, which shows whether a line starts at `from`. */
    guint64 start = batch->from - 1;
    uint8_t *bytes = batch->at_from - 1;
    QlSpan text =
        ql_span(bytes, ql_reader_copy(reader, start, bytes, 1 + QL_BATCH_BYTES + QL_MARK_MAX));
    /* The -1 for no control entry becomes the largest size. */
    for (size_t at = 0;
         !batch->is_last && (at = (size_t)ql_control_find(text, at + 1)) <= QL_BATCH_BYTES;)
        batch->is_last = !add_checkpoint(batch, ql_span_from(text, at), start + at, chain);
    if (batch->steps->len > 0)
        load_margin(batch, reader);
    else
        batch->is_last = true;
}

QlSpan ql_parallel_batch_text(const QlParallelBatch *batch, const QlBatchStep *step)
{
    return ql_span(batch->at_from + (gint64)(step->offset - batch->from), step->mark.length);
}

QlSpan ql_parallel_batch_tags(const QlParallelBatch *batch, const QlBatchStep *step)
{
    return ql_span(batch->tags->data + step->tags_at, step->tags_length);
}
