/* The steps that every part of a walk takes. */
#include "verify/walker.h"

#include "verify/decipher.h"
#include "verify/interval.h"
#include "verify/observe.h"
#include "verify/period.h"
#include "verify/signed.h"
#include "verify/source.h"

#define CHUNK ((size_t)256 << 10)

static void consume(QlWalker *walker, size_t length, guint64 line_ends)
{
    ql_reader_consume(walker->reader, length);
    walker->line += line_ends;
    if (walker->style == QL_WALK_FULL)
        ql_credit_earn(&walker->audit_case->credit, length);
}

static void restore_inline(const QlListedChain *chain, QlSpan text, GString *out)
{
    size_t suffix = ql_line_suffix_size(chain);
    for (QlSpan line; text.length > 0; text = ql_span_from(text, line.length)) {
        line = ql_first_line(text);
        QlSpan entry = ql_span(line.data, line.length - suffix - 1);
        if (ql_span_starts(entry, QL_ESCAPE))
            entry = ql_span_from(entry, QL_ESCAPE_SIZE);
        g_string_append_len(out, (const char *)entry.data, (gssize)entry.length);
        g_string_append_c(out, '\n');
    }
}

static void deliver(QlWalker *walker, QlSpan text)
{
    const QlAudit *audit = walker->audit_case->audit;
    if (text.length == 0 || walker->audit_case->is_stopped ||
        audit->entry_func((const char *)text.data, text.length, audit->entry_data))
        return;
    ql_case_fail(walker->audit_case,
                 g_error_new(QL_ERROR, QL_ERROR_IO,
                             "the entries could not be delivered, so the audit stopped"));
}

/* Chunks are read even if nobody takes the text, since only that counts the entries. */
static void restore(QlWalker *walker, QlSpan text, guint64 lines, guint64 position)
{
    bool is_wanted = walker->audit_case->audit->entry_func && ql_period_admits(walker, lines);
    g_autoptr(GString) restored = NULL;
    if (walker->chain->scheme.cipher != QL_CIPHER_NONE) {
        text = ql_decipher_lines(walker, text, lines, position);
    } else if (walker->chain->layout == QL_LAYOUT_INLINE && is_wanted) {
        restored = g_string_sized_new(text.length);
        restore_inline(walker->chain, text, restored);
        text = ql_span(restored->str, restored->len);
    }
    if (is_wanted)
        deliver(walker, text);
}

static void take_entries(QlWalker *walker, QlSpan text, guint64 lines, guint64 position)
{
    ql_observe_entries(walker, text, lines);
    if (lines > 0 && walker->style == QL_WALK_FULL)
        restore(walker, text, lines, position);
    walker->outcome.entries += lines;
    if (ql_reader_offset(walker->reader) < ql_reader_file_end(walker->reader))
        walker->outcome.entries_in_file += lines;
    consume(walker, text.length, lines);
}

void ql_walker_accept(QlWalker *walker, QlSpan line, guint64 position)
{
    ql_gaps_prove(&walker->gaps, position, position + ql_line_positions(walker->chain, line) - 1);
    take_entries(walker, line, 1, position);
}

void ql_walker_step_over(QlWalker *walker, QlSpan text)
{
    ql_observe_stepped(walker, text);
    consume(walker, text.length, ql_lines_count(text));
}

QlPassed ql_walker_start_passing(const QlWalker *walker)
{
    return (QlPassed){.line = walker->line, .offset = ql_reader_offset(walker->reader)};
}

static bool has_allowance(QlWalker *walker)
{
    if (!ql_file_is_packed(walker->file) || walker->unproven_bytes < QL_ARCHIVE_ALLOWANCE)
        return true;
    if (!walker->is_over)
        ql_walker_report(walker, (QlDraftFinding){QL_KIND_CHANGED, .line = walker->line},
                         "more than %" G_GUINT64_FORMAT
                         " MiB of this archive fail to verify, so the rest was not read",
                         QL_ARCHIVE_ALLOWANCE >> 20);
    walker->is_over = true;
    return false;
}

static guint64 count_controls(QlSpan text, bool starts_line)
{
    static const char start[] = "\n" QL_CONTROL_PREFIX;
    guint64 count = starts_line && ql_span_starts(text, QL_CONTROL_PREFIX);
    for (const uint8_t *at; (at = memmem(text.data, text.length, start, strlen(start))); count++)
        text = ql_span_from(text, (size_t)(at - text.data) + 1);
    return count;
}

void ql_walker_pass(QlWalker *walker, QlPassed *passed, guint64 length)
{
    while (length > 0 && !(passed->length > 0 && walker->style == QL_WALK_STRICT) &&
           has_allowance(walker)) {
        QlSpan chunk = ql_reader_peek(walker->reader, MIN(length, CHUNK));
        if (chunk.length == 0)
            return;
        guint64 line_ends = ql_lines_count(chunk);
        bool was_torn = passed->is_torn;
        passed->is_torn = !ql_ends_line(chunk);
        passed->lines += line_ends + passed->is_torn - was_torn;
        if (walker->chain && walker->chain->layout == QL_LAYOUT_INLINE)
            passed->controls += count_controls(chunk, !was_torn);
        passed->length += chunk.length;
        if (walker->style >= QL_WALK_COPY)
            ql_checksum_add(&passed->checksum, chunk);
        walker->unproven_bytes += chunk.length;
        length -= chunk.length;
        ql_observe_passed(walker, chunk);
        consume(walker, chunk.length, line_ends);
    }
}

bool ql_spot_leads_to(const QlSpot *spot, const QlMark *mark)
{
    return mark->since == spot->position && mark->entries == spot->entries + mark->lines &&
           mark->bytes == spot->bytes + mark->length;
}

QlSpot ql_spot_before(guint chain, const QlMark *mark)
{
    return (QlSpot){chain, mark->since, mark->entries - mark->lines, mark->bytes - mark->length,
                    .time = mark->began};
}

QlSpot ql_spot_after(guint chain, const QlMark *mark)
{
    return (QlSpot){chain, mark->pos, mark->entries, mark->bytes,
                    .time = mark->lines > 0 ? mark->ended : mark->time};
}

static QlIntervalResult check_interval(QlWalker *walker, const QlMark *mark, QlSpan text,
                                       QlSpan tags)
{
    if (!walker->chain->scheme.signature)
        return ql_interval_check(walker->chain, mark, text, tags, &walker->state);
    QlIntervalResult result = ql_signed_interval_check(walker->chain, mark, text, tags);
    return result != QL_INTERVAL_BAD && ql_walker_is_authentic(walker, walker->spot.chain, mark)
               ? result
               : QL_INTERVAL_BAD;
}

bool ql_walker_prove(QlWalker *walker, const QlMark *mark, QlSpan tags, bool *are_tags_right)
{
    if (!ql_spot_leads_to(&walker->spot, mark))
        return false;
    QlSpan text = ql_reader_peek(walker->reader, mark->length);
    QlIntervalResult result = check_interval(walker, mark, text, tags);
    if (result == QL_INTERVAL_BAD) {
        walker->is_over |= !ql_credit_spend(&walker->audit_case->credit, text.length);
        return false;
    }
    *are_tags_right = result == QL_INTERVAL_GOOD;
    ql_observe_interval(walker, mark);
    ql_gaps_prove(&walker->gaps, mark->since + 1, mark->pos);
    take_entries(walker, text, mark->lines, mark->since + 1);
    walker->spot = ql_spot_after(walker->spot.chain, mark);
    if (mark->kind != QL_MARK_CHECKPOINT)
        walker->end = QL_END_PROVEN;
    return true;
}

void ql_walker_take_unread(QlWalker *walker, const QlMark *mark, size_t control)
{
    ql_observe_interval(walker, mark);
    ql_gaps_prove(&walker->gaps, mark->since + 1, mark->pos);
    ql_observe_unread(walker, mark->length + control, mark->lines);
    walker->outcome.entries += mark->lines;
    walker->outcome.entries_in_file += mark->lines;
    walker->line += mark->lines + (control > 0);
    if (walker->style == QL_WALK_FULL)
        ql_credit_earn(&walker->audit_case->credit, mark->length + control);
    walker->spot = ql_spot_after(walker->spot.chain, mark);
    walker->spot.bytes += control;
}

QlKeys *ql_walker_keys(QlWalker *walker, guint chain)
{
    bool is_own = ql_run_chain(walker->run, chain) == walker->chain;
    QlKeys **keys = is_own ? &walker->keys : &walker->far_keys;
    if (!is_own && walker->far_chain != chain)
        g_clear_pointer(keys, ql_keys_free);
    if (!is_own)
        walker->far_chain = chain;
    if (!*keys)
        *keys = ql_listed_chain_keys(walker->audit_case, ql_run_chain(walker->run, chain),
                                     &walker->audit_case->credit);
    return *keys;
}

bool ql_walker_is_authentic(QlWalker *walker, guint chain, const QlMark *mark)
{
    return ql_keys_authenticate(ql_walker_keys(walker, chain), mark);
}

bool ql_walker_has_end(QlWalker *walker)
{
    if (walker->end == QL_END_UNTRIED)
        walker->end = ql_listed_chain_end_is_authentic(walker->chain,
                                                       ql_walker_keys(walker, walker->spot.chain))
                          ? QL_END_PROVEN
                          : QL_END_NONE;
    return walker->end == QL_END_PROVEN;
}
