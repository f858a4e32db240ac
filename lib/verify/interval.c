#include "verify/interval.h"

#include "format/entry.h"

/* Few enough that the lines are still in the cache when they are tagged. */
#define BATCH 64

typedef struct {
    QlBlock state, aggregate;
    guint64 taken, lines;
    QlSpan tags;
    bool are_tags_right;
} Tally;

static uint8_t *suffix_of(QlSpan line)
{
    return (uint8_t *)line.data + line.length - 1 - QL_SUFFIX_SIZE;
}

static bool has_suffix(QlSpan line)
{
    return line.length > QL_SUFFIX_SIZE && *suffix_of(line) == ' ';
}

static bool is_suffix_right(QlSpan line, guint64 position, const QlBlock *tag)
{
    uint8_t expected[QL_SUFFIX_SIZE];
    ql_suffix_write(position, tag, expected);
    return memcmp(expected, suffix_of(line), sizeof expected) == 0;
}

/* An LF in place of each suffix's space makes the entry without a copy. */
static bool tally_suffixed(Tally *tally, const QlSpan *lines, size_t count)
{
    QlSpan entries[BATCH] = {0};
    QlBlock tags[BATCH];
    for (size_t i = 0; i < count; i++)
        if (!has_suffix(lines[i]))
            return false;
    for (size_t i = 0; i < count; i++) {
        *suffix_of(lines[i]) = '\n';
        entries[i] = ql_span(lines[i].data, lines[i].length - QL_SUFFIX_SIZE);
    }
    ql_entries_tag(&tally->state, entries, count, tags, &tally->aggregate);
    bool are_right = true;
    for (size_t i = 0; i < count; i++) {
        *suffix_of(lines[i]) = ' ';
        are_right &= is_suffix_right(lines[i], tally->taken + 1, &tags[i]);
        tally->taken += ql_entry_positions(entries[i].length);
    }
    return are_right;
}

static void tally_plain(Tally *tally, const QlSpan *lines, size_t count)
{
    QlBlock tags[BATCH];
    ql_entries_tag(&tally->state, lines, count, tags, &tally->aggregate);
    for (size_t i = 0; i < count; i++)
        tally->taken += ql_entry_positions(lines[i].length);
    if (tally->tags.length < (tally->lines + count) * QL_TAG_RECORD_SIZE)
        return;
    const uint8_t *record = tally->tags.data + tally->lines * QL_TAG_RECORD_SIZE;
    for (size_t i = 0; i < count; i++, record += QL_TAG_RECORD_SIZE)
        tally->are_tags_right &= memcmp(record + 1, &tags[i], QL_TAG_SIZE) == 0;
}

static bool tally_text(Tally *tally, const QlListedChain *chain, QlSpan text, guint64 most_lines)
{
    while (text.length > 0) {
        QlSpan lines[BATCH];
        size_t count = ql_lines_split(text, lines, BATCH);
        if (count == 0 || tally->lines + count > most_lines)
            return false;
        if (!ql_suffix_size(chain->mode, chain->layout))
            tally_plain(tally, lines, count);
        else if (!tally_suffixed(tally, lines, count))
            return false;
        tally->lines += count;
        text = ql_span_from(text,
                            (size_t)(lines[count - 1].data + lines[count - 1].length - text.data));
    }
    return true;
}

QlIntervalResult ql_interval_check(const QlListedChain *chain, const QlMark *mark, QlSpan text,
                                   QlSpan tags, QlBlock *state)
{
    bool has_records = chain->mode == QL_MODE_TAGS && chain->layout == QL_LAYOUT_DETACHED;
    Tally tally = {*state, .taken = mark->since, .tags = tags,
                   .are_tags_right =
                       tags.length == (has_records ? mark->lines * QL_TAG_RECORD_SIZE : 0)};
    if (text.length != mark->length || !tally_text(&tally, chain, text, mark->lines) ||
        tally.lines != mark->lines || tally.taken + 1 != mark->pos ||
        !ql_mark_commits_to(mark, &tally.state, &tally.aggregate) ||
        !ql_mark_is_authentic(mark, &tally.state))
        return QL_INTERVAL_BAD;
    ql_state_derive(&tally.state, QL_USE_NEXT, state);
    return tally.are_tags_right ? QL_INTERVAL_GOOD : QL_INTERVAL_BAD_TAGS;
}

guint64 ql_line_positions(const QlListedChain *chain, QlSpan line)
{
    return ql_entry_positions(line.length -
                              MIN(line.length, ql_suffix_size(chain->mode, chain->layout)));
}

bool ql_line_check(const QlListedChain *chain, QlSpan line, guint64 position, const QlBlock *state,
                   const uint8_t *tag)
{
    if (!ql_ends_line(line))
        return false;
    Tally tally = {*state, .taken = position - 1};
    if (chain->layout == QL_LAYOUT_INLINE)
        return ql_suffix_position(line) == position && tally_suffixed(&tally, &line, 1);
    tally_plain(&tally, &line, 1);
    return memcmp(&tally.aggregate, tag, QL_TAG_SIZE) == 0;
}
