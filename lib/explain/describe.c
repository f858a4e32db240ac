#include "explain/describe.h"

/* Control entries are left out where there are others, so that the count compares with the
 * entries'. */
static guint64 count_lines(const QlMismatch *mismatch)
{
    const QlPassed *text = &mismatch->text;
    return mismatch->lacks_positions && text->lines > text->controls ? text->lines - text->controls
                                                                     : text->lines;
}

static QlKind kind_of(const QlWalker *walker, const QlMismatch *mismatch)
{
    guint64 lines = count_lines(mismatch);
    if (!mismatch->lacks_positions)
        return QL_KIND_INSERTED;
    bool is_exact = walker->at->chain->mode == QL_MODE_TAGS;
    guint64 whole_lines = lines - mismatch->text.is_torn;
    if (mismatch->reaches_end &&
        (whole_lines == 0 || (!is_exact && whole_lines < mismatch->entries)))
        return QL_KIND_TRUNCATED;
    if (lines == 0 || (!is_exact && lines < mismatch->entries))
        return QL_KIND_MISSING;
    return !is_exact && lines > mismatch->entries && mismatch->entries > 0 ? QL_KIND_INSERTED
                                                                           : QL_KIND_CHANGED;
}

static char *describe(const QlMismatch *mismatch)
{
    guint64 lines = count_lines(mismatch);
    QlCounted text = ql_counted(lines, "line", "lines");
    QlCounted entries = ql_counted(mismatch->entries, "sealed entry", "sealed entries");
    if (!mismatch->lacks_positions)
        return g_strdup_printf("%s here %s not sealed", text.text, ql_plural(lines, "was", "were"));
    if (lines == 0 && mismatch->entries == 0)
        return g_strdup(mismatch->reaches_end ? "the file ends before its last control entry"
                                              : "a control entry is missing before this line");
    if (lines == 0)
        return g_strdup_printf(
            "%s %s missing %s", entries.text, ql_plural(mismatch->entries, "is", "are"),
            mismatch->reaches_end ? "at the end of the file" : "before this line");
    if (lines == 1 && mismatch->entries <= 1)
        return g_strdup("this line is not what was sealed");
    if (mismatch->entries == lines || mismatch->entries == 0)
        return g_strdup_printf("these %s are not, or not all, what was sealed", text.text);
    return g_strdup_printf("%s that cannot be verified %s in place of %s", text.text,
                           ql_plural(lines, "stands", "stand"), entries.text);
}

static void report_mismatch(QlWalker *walker, const QlMismatch *mismatch, QlKind kind,
                            const QlLoss *loss)
{
    g_autofree char *identity =
        ql_walker_identify(walker, mismatch->from, mismatch->entries, &mismatch->checksum);
    g_autofree char *fault = describe(mismatch);
    QlDraftFinding draft = ql_walker_draft(walker, kind, &mismatch->text);
    draft.entries = mismatch->entries;
    draft.after = mismatch->after;
    draft.before = mismatch->before;
    draft.identity = identity;
    draft.loss = loss;
    const char *cause =
        kind == QL_KIND_POWER_LOSS
            ? "the host declares a power loss, and "
            : "the host declares that the log was emptied after this copy was made, and ";
    ql_walker_report(walker, draft, "%s%s", loss ? cause : "", fault);
}

void ql_describe_loss(QlWalker *walker, const QlMismatch *mismatch, const QlLoss *loss)
{
    report_mismatch(walker, mismatch,
                    loss->kind == QL_LOSS_POWER ? QL_KIND_POWER_LOSS : QL_KIND_COPYTRUNCATE, loss);
}

void ql_describe_held(QlWalker *walker)
{
    if (walker->held_at == 0)
        return;
    walker->held_at = 0;
    report_mismatch(walker, &walker->held, kind_of(walker, &walker->held), NULL);
}

/* Damage with no verified entry in between is one finding. */
void ql_describe_tampering(QlWalker *walker, const QlMismatch *mismatch)
{
    QlMismatch *held = &walker->held;
    QlMismatch joined = *mismatch;
    if (walker->held_at == walker->at->entries + 1 && held->text.lines > 0 &&
        mismatch->text.lines > 0) {
        joined.text.line = held->text.line;
        joined.text.lines += mismatch->text.line - held->text.line;
        joined.text.controls +=
            mismatch->text.line - held->text.line - held->text.lines + held->text.controls;
        joined.entries += held->entries;
        joined.after = held->after;
        joined.lacks_positions |= held->lacks_positions;
    } else {
        ql_describe_held(walker);
    }
    *held = joined;
    walker->held_at = walker->at->entries + 1;
}

void ql_walker_report(QlWalker *walker, QlDraftFinding draft, const char *format, ...)
{
    ql_describe_held(walker);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ql_walker_add(walker, draft, message);
}

void ql_walker_pass(QlWalker *walker, QlPassed *passed, guint64 length)
{
    if (walker->is_over || ql_walker_skip(walker, passed, length))
        return;
    walker->is_over = true;
    ql_walker_report(
        walker,
        (QlDraftFinding){QL_KIND_CHANGED, .line = passed->line, .after = walker->at->spot.time},
        "more than %u MiB of this archive is not what was sealed, so the rest was not read",
        (unsigned)(QL_ARCHIVE_ALLOWANCE >> 20));
}
