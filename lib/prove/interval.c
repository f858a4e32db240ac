#include "prove/interval.h"

/* Few enough that the lines are still in the cache when they are tagged. */
#define BATCH 128

typedef struct {
    QlBlock state, aggregate;
    QlScheme scheme;
    size_t suffix; /* its size */
    guint64 taken, lines;
    QlSpan text, tags;
    bool are_tags_right;
} Tally;

static Tally start_tally(const QlListedChain *chain, const QlBlock *state, guint64 taken)
{
    return (Tally){*state, .scheme = chain->scheme, .suffix = ql_line_suffix_size(chain),
                   .taken = taken, .are_tags_right = true};
}

static bool tag_entries(Tally *tally, const QlSpan *entries, size_t count, QlBlock *tags)
{
    return ql_suite_tally(tally->scheme.mac, tally->scheme.counter, &tally->state,
                          (QlEntries){entries, count, tally->text}, tags, &tally->aggregate);
}

static inline uint8_t *suffix_of(QlSpan line, size_t size)
{
    return (uint8_t *)line.data + line.length - 1 - size;
}

static inline bool is_suffix_right(const uint8_t *suffix, size_t size, guint64 position,
                                   const QlBlock *tag)
{
    uint8_t expected[QL_WIDE_SUFFIX_SIZE];
    if (size == QL_SUFFIX_SIZE)
        ql_suffix_write(position, tag, expected);
    else
        ql_wide_suffix_write(position, tag, expected);
    return memcmp(expected, suffix, size) == 0;
}

/* An LF in place of each suffix's space makes the entry without a copy. Inlined for each size. */
static inline __attribute__((always_inline)) bool tally_sized(Tally *tally, const QlSpan *lines,
                                                              size_t count, size_t size)
{
    QlSpan entries[BATCH] = {0};
    QlBlock tags[BATCH];
    for (size_t i = 0; i < count; i++)
        if (lines[i].length <= size || *suffix_of(lines[i], size) != ' ')
            return false;
    for (size_t i = 0; i < count; i++) {
        if (size == QL_WIDE_SUFFIX_SIZE)
            ql_wide_suffix_read(suffix_of(lines[i], size), &tags[i]);
        *suffix_of(lines[i], size) = '\n';
        entries[i] = ql_span(lines[i].data, lines[i].length - size);
    }
    bool are_right = tag_entries(tally, entries, count, tags);
    for (size_t i = 0; i < count; i++) {
        *suffix_of(lines[i], size) = ' ';
        are_right &= is_suffix_right(suffix_of(lines[i], size), size, tally->taken + 1, &tags[i]);
        tally->taken += ql_entry_positions(entries[i].length);
    }
    return are_right;
}

static bool tally_suffixed(Tally *tally, const QlSpan *lines, size_t count)
{
    return tally->suffix == QL_SUFFIX_SIZE ? tally_sized(tally, lines, count, QL_SUFFIX_SIZE)
                                           : tally_sized(tally, lines, count, QL_WIDE_SUFFIX_SIZE);
}

/* The tag file's records for the next lines, or NULL if it has too few. */
static const uint8_t *next_records(const Tally *tally, size_t count)
{
    size_t size = ql_tag_record_size(tally->scheme);
    return tally->tags.length >= (tally->lines + count) * size
               ? tally->tags.data + tally->lines * size
               : NULL;
}

/* The lines follow one another. */
static guint64 positions_of(const QlSpan *lines, size_t count)
{
    if (lines[count - 1].data + lines[count - 1].length - lines[0].data <= QL_XMAC_MAX)
        return count;
    guint64 positions = 0;
    for (size_t i = 0; i < count; i++)
        positions += ql_entry_positions(lines[i].length);
    return positions;
}

static bool are_recorded(const uint8_t *records, const QlBlock *tags, size_t count)
{
    guint64 difference = 0;
    for (size_t i = 0; i < count; i++) {
        guint64 pair[2];
        G_STATIC_ASSERT(sizeof *pair == QL_TAG_SIZE);
        memcpy(&pair[0], records + i * QL_TAG_RECORD_SIZE + 1, QL_TAG_SIZE);
        memcpy(&pair[1], &tags[i], QL_TAG_SIZE);
        difference |= pair[0] ^ pair[1];
    }
    return difference == 0;
}

/* Entries whose tags are inverted cannot be proven without them. */
static bool tally_plain(Tally *tally, const QlSpan *lines, size_t count)
{
    QlBlock tags[BATCH];
    const uint8_t *records = next_records(tally, count);
    tally->taken += positions_of(lines, count);
    if (ql_scheme_inverts(tally->scheme)) {
        if (!records)
            return false;
        for (size_t i = 0; i < count; i++)
            memcpy(&tags[i], records + i * (1 + sizeof *tags) + 1, sizeof *tags);
        return tag_entries(tally, lines, count, tags);
    }
    tag_entries(tally, lines, count, tags);
    tally->are_tags_right &= !records || are_recorded(records, tags, count);
    return true;
}

static bool tally_text(Tally *tally, QlSpan text, guint64 most_lines)
{
    while (text.length > 0) {
        QlSpan lines[BATCH];
        size_t count = ql_lines_split(text, lines, BATCH);
        if (count == 0 || tally->lines + count > most_lines)
            return false;
        if (!(tally->suffix ? tally_suffixed : tally_plain)(tally, lines, count))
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
    if (chain->scheme.signature)
        return ql_signed_interval_check(chain, mark, text, tags);
    bool has_records = chain->mode == QL_MODE_TAGS && chain->layout == QL_LAYOUT_DETACHED;
    Tally tally = start_tally(chain, state, mark->since);
    tally.text = text;
    tally.tags = tags;
    tally.are_tags_right =
        tags.length == (has_records ? mark->lines * ql_tag_record_size(chain->scheme) : 0);
    if (text.length != mark->length || !tally_text(&tally, text, mark->lines) ||
        tally.lines != mark->lines || tally.taken + 1 != mark->pos ||
        !ql_mark_commits_to(mark, &tally.state, &tally.aggregate) ||
        !ql_mark_is_authentic(mark, &tally.state))
        return QL_INTERVAL_BAD;
    ql_state_derive(&tally.state, QL_USE_NEXT, state);
    return tally.are_tags_right ? QL_INTERVAL_GOOD : QL_INTERVAL_BAD_TAGS;
}

guint64 ql_line_positions(const QlListedChain *chain, QlSpan line)
{
    if (chain->scheme.signature)
        return 1;
    return ql_entry_positions(line.length - MIN(line.length, ql_line_suffix_size(chain)));
}

bool ql_line_check(const QlListedChain *chain, QlSpan line, guint64 position, const QlBlock *state,
                   const uint8_t *tag)
{
    if (!ql_ends_line(line))
        return false;
    if (chain->scheme.signature)
        return ql_signed_line_check(chain, line, position, state, tag);
    Tally tally = start_tally(chain, state, position - 1);
    if (chain->layout == QL_LAYOUT_INLINE)
        return ql_suffix_position(line, tally.suffix) == position &&
               tally_suffixed(&tally, &line, 1);
    QlBlock whole = {0};
    size_t size = ql_tag_size(chain->scheme);
    memcpy(&whole, tag, size);
    return tag_entries(&tally, &line, 1, &whole) && memcmp(&whole, tag, size) == 0;
}
