#include "explain/align.h"

#include "prove/interval.h"

/* Within this distance every pairing is tried; beyond it, pure changes, gaps and insertions. */
#define NEAR 4
/* Searching may cost this many passes over the text. */
#define PASSES 8
#define LINE_COST 64

typedef struct {
    const QlListedChain *chain;
    const QlSpan *lines;
    const QlExpected *expected;
    guint line, line_end, entry, entry_end; /* what is left to match */
    gint64 budget;
    guint *matches;
} Alignment;

static guint span_of(const Alignment *alignment, guint line)
{
    return alignment->chain->layout == QL_LAYOUT_INLINE
               ? (guint)ql_line_positions(alignment->chain, alignment->lines[line])
               : 1;
}

static bool fits(const Alignment *alignment, guint line, guint entry)
{
    const QlExpected *expected = &alignment->expected[entry];
    return ql_line_check(alignment->chain, alignment->lines[line], expected->position,
                         &expected->state, expected->tag);
}

static void match_from_start(Alignment *alignment)
{
    while (alignment->line < alignment->line_end && alignment->entry < alignment->entry_end &&
           fits(alignment, alignment->line, alignment->entry)) {
        alignment->matches[alignment->line] = alignment->entry;
        alignment->entry += span_of(alignment, alignment->line++);
    }
}

static void match_from_end(Alignment *alignment)
{
    while (alignment->line < alignment->line_end) {
        guint line = alignment->line_end - 1;
        guint span = span_of(alignment, line);
        if (alignment->entry + span > alignment->entry_end ||
            !fits(alignment, line, alignment->entry_end - span))
            return;
        alignment->entry_end -= span;
        alignment->line_end--;
        alignment->matches[line] = alignment->entry_end;
    }
}

static bool try_skipping(Alignment *alignment, guint lines, guint entries)
{
    guint line = alignment->line + lines;
    guint entry = alignment->entry + entries;
    if (line >= alignment->line_end || entry >= alignment->entry_end)
        return false;
    alignment->budget -= (gint64)alignment->lines[line].length + LINE_COST;
    if (!fits(alignment, line, entry))
        return false;
    alignment->line = line;
    alignment->entry = entry;
    return true;
}

/* Moves to the nearest pair that fits. */
static bool search(Alignment *alignment)
{
    guint furthest =
        MAX(alignment->line_end - alignment->line, alignment->entry_end - alignment->entry);
    for (guint far = 1; far < furthest; far++) {
        if (try_skipping(alignment, far, far))
            return true;
        for (guint near = 0; near < (far <= NEAR ? far : 1) && alignment->budget > 0; near++)
            if (try_skipping(alignment, near, far) || try_skipping(alignment, far, near))
                return true;
    }
    return false;
}

guint *ql_align(const QlListedChain *chain, const GArray *lines, const GArray *expected)
{
    Alignment alignment = {chain,
                           (const QlSpan *)(const void *)lines->data,
                           (const QlExpected *)(const void *)expected->data,
                           .line_end = lines->len,
                           .entry_end = expected->len,
                           .matches = g_new(guint, lines->len + 1)};
    for (guint i = 0; i < lines->len; i++) {
        alignment.matches[i] = QL_UNMATCHED;
        alignment.budget += PASSES * ((gint64)alignment.lines[i].length + LINE_COST);
    }
    match_from_start(&alignment);
    match_from_end(&alignment);
    while (alignment.line < alignment.line_end && alignment.entry < alignment.entry_end &&
           search(&alignment))
        match_from_start(&alignment);
    return alignment.matches;
}
