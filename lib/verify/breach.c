/* Names and words the breaches of a walk, and joins those that are neighbours. */
#include "verify/walker.h"

static bool are_later_chains_in_doubt(const QlWalker *walker, const QlSpot *beyond)
{
    for (guint i = walker->spot.chain + 1; i < beyond->chain + (beyond->position > 0); i++) {
        const QlListedChain *chain = ql_run_chain(walker->run, i);
        if (chain->end.bytes > 0 && chain->end.doubt == QL_NONE)
            return false;
    }
    return true;
}

/* Whether the breach is where an emptied file's copy stops short. */
static bool is_at_cut(const QlWalker *walker, const QlPassed *text)
{
    const QlMark *end = ql_run_end(walker->run);
    guint64 file_end = ql_reader_file_end(walker->reader);
    return end && end->cut != QL_NONE && file_end < end->end - MIN(end->end, (guint64)end->cut) &&
           text->offset <= file_end + 1 && file_end <= text->offset + text->length;
}

/* Control entries are left out where there are others, so that the count compares with the
 * entries'. */
static guint64 count_lines(const QlBreach *breach)
{
    const QlPassed *text = &breach->text;
    return breach->lacks_positions && text->lines > text->controls ? text->lines - text->controls
                                                                   : text->lines;
}

static QlKind kind_of(const QlWalker *walker, const QlBreach *breach)
{
    guint64 lines = count_lines(breach);
    if (!breach->lacks_positions)
        return QL_KIND_INSERTED;
    bool is_exact = walker->chain->mode == QL_MODE_TAGS;
    guint64 whole_lines = lines - breach->text.is_torn;
    if (breach->reaches_end && (whole_lines == 0 || (!is_exact && whole_lines < breach->entries)))
        return QL_KIND_TRUNCATED;
    if (lines == 0 || (!is_exact && lines < breach->entries))
        return QL_KIND_MISSING;
    return !is_exact && lines > breach->entries && breach->entries > 0 ? QL_KIND_INSERTED
                                                                       : QL_KIND_CHANGED;
}

static char *describe(const QlBreach *breach)
{
    guint64 lines = count_lines(breach);
    QlCounted text = ql_counted(lines, "line", "lines");
    QlCounted entries = ql_counted(breach->entries, "sealed entry", "sealed entries");
    if (!breach->lacks_positions)
        return g_strdup_printf("%s here %s not sealed", text.text, ql_plural(lines, "was", "were"));
    if (lines == 0 && breach->entries == 0)
        return g_strdup(breach->reaches_end ? "the file ends before its last control entry"
                                            : "a control entry is missing before this line");
    if (lines == 0)
        return g_strdup_printf("%s %s missing %s", entries.text,
                               ql_plural(breach->entries, "is", "are"),
                               breach->reaches_end ? "at the end of the file" : "before this line");
    if (lines == 1 && breach->entries <= 1)
        return g_strdup("this line is not what was sealed");
    if (breach->entries == lines || breach->entries == 0)
        return g_strdup_printf("these %s are not, or not all, what was sealed", text.text);
    return g_strdup_printf("%s that cannot be verified %s in place of %s", text.text,
                           ql_plural(lines, "stands", "stand"), entries.text);
}

static void report_breach(QlWalker *walker, const QlBreach *breach, QlKind kind, const char *cause)
{
    g_autofree char *identity =
        ql_walker_identify(walker, &breach->text, breach->from, breach->entries);
    g_autofree char *fault = describe(breach);
    QlDraftFinding draft = ql_walker_sighting(walker, kind, &breach->text);
    draft.entries = breach->entries;
    draft.after = breach->after;
    draft.before = breach->before;
    draft.identity = identity;
    ql_walker_report(walker, draft, "%s%s", cause, fault);
}

void ql_blame_held(QlWalker *walker)
{
    if (walker->held_at == 0)
        return;
    walker->held_at = 0;
    report_breach(walker, &walker->held, kind_of(walker, &walker->held), "");
}

/* Damage with no verified entry in between is one finding. */
static void hold(QlWalker *walker, const QlBreach *breach)
{
    QlBreach *held = &walker->held;
    QlBreach joined = *breach;
    if (walker->held_at == walker->outcome.entries + 1 && held->text.lines > 0 &&
        breach->text.lines > 0) {
        joined.text.line = held->text.line;
        joined.text.lines += breach->text.line - held->text.line;
        joined.text.controls +=
            breach->text.line - held->text.line - held->text.lines + held->text.controls;
        joined.entries += held->entries;
        joined.after = held->after;
        joined.lacks_positions |= held->lacks_positions;
    } else {
        ql_blame_held(walker);
    }
    *held = joined;
    walker->held_at = walker->outcome.entries + 1;
}

void ql_blame_breach(QlWalker *walker, const QlBreach *breach)
{
    if (breach->to == 0 && !breach->lacks_positions) {
        ql_blame_text_after(walker, &breach->text);
    } else if (ql_walker_doubts(walker, breach->to) &&
               are_later_chains_in_doubt(walker, &breach->beyond)) {
        walker->is_excused = true;
        report_breach(walker, breach, QL_KIND_POWER_LOSS, "the host declares a power loss, and ");
    } else if (breach->lacks_positions && is_at_cut(walker, &breach->text)) {
        report_breach(walker, breach, QL_KIND_COPYTRUNCATE,
                      "the host declares that the log was emptied after this copy was made, and ");
    } else {
        hold(walker, breach);
    }
}
