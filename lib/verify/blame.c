/* Says what a failed step of a walk means: tampering, or a loss that the host has declared. */
#include "verify/walker.h"

void ql_walker_report(QlWalker *walker, QlSighting sighting, const char *format, ...)
{
    ql_blame_held(walker);
    bool is_fault = ql_kind_verdict(sighting.kind) != QL_INTACT;
    walker->outcome.faults += is_fault;
    walker->outcome.is_tampered |= ql_kind_verdict(sighting.kind) == QL_TAMPERED;
    walker->is_over |= is_fault && walker->style == QL_WALK_STRICT;
    if (walker->style < QL_WALK_COPY || (walker->style == QL_WALK_COPY && !is_fault))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sighting.log = walker->run->log->name;
    sighting.file = walker->file ? walker->file->listed->path : NULL;
    if (!walker->file)
        sighting.line = sighting.last_line = 0;
    ql_findings_add(walker->style == QL_WALK_FULL ? walker->run->findings
                                                  : walker->run->log->findings,
                    &sighting, "%s", message);
}

/* A chain with no end has an excuse if the host says that its key is gone. */
static QlKind excuse_for_no_end(const QlWalker *walker, const QlListedChain *chain)
{
    const QlCase *audit_case = walker->audit_case;
    if (!audit_case->evidence)
        return QL_KIND_NO_EVIDENCE;
    if (chain->lost || (chain->has_end && chain->end.doubt != QL_NONE) ||
        (audit_case->has_restarted && !(chain->has_end && chain->end.kind == QL_MARK_CLOSE)))
        return QL_KIND_POWER_LOSS;
    return audit_case->is_state_damaged && !chain->has_end ? QL_KIND_DAMAGED_STATE : QL_KIND_HEAD;
}

/* Whether the host has declared that what precedes position `to` may be lost. */
static bool is_in_doubt(QlWalker *walker, guint64 to)
{
    if (!ql_walker_has_end(walker))
        return excuse_for_no_end(walker, walker->chain) == QL_KIND_POWER_LOSS;
    return walker->chain->end.doubt != QL_NONE && (gint64)to > walker->chain->end.doubt;
}

bool ql_walker_is_doubtful(QlWalker *walker)
{
    return !ql_walker_has_end(walker) || walker->chain->end.doubt != QL_NONE;
}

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

static char *identify(const QlWalker *walker, const QlPassed *text, guint64 from, guint64 entries)
{
    return g_strdup_printf("%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
                           " %s",
                           ql_id_text(&walker->chain->id).text, from, entries, text->length,
                           ql_id_text(&text->checksum).text);
}

static QlSighting sighting_of(const QlWalker *walker, QlKind kind, const QlPassed *text)
{
    return (QlSighting){kind, .line = text->line, .last_line = text->line + MAX(text->lines, 1) - 1,
                        .after = walker->spot.time};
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
    g_autofree char *identity = identify(walker, &breach->text, breach->from, breach->entries);
    g_autofree char *fault = describe(breach);
    QlSighting sighting = sighting_of(walker, kind, &breach->text);
    sighting.entries = breach->entries;
    sighting.after = breach->after;
    sighting.before = breach->before;
    sighting.identity = identity;
    ql_walker_report(walker, sighting, "%s%s", cause, fault);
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
    } else if (is_in_doubt(walker, breach->to) &&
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

void ql_blame_tags(QlWalker *walker, const QlPassed *text, guint64 entries, guint64 to)
{
    g_autofree char *identity =
        identify(walker, text ? text : &(QlPassed){0}, walker->spot.position, entries);
    QlSighting sighting =
        text && entries > 0 ? sighting_of(walker, QL_KIND_TAGS, text) : (QlSighting){QL_KIND_TAGS};
    sighting.entries = entries;
    sighting.identity = identity;
    if (is_in_doubt(walker, to)) {
        sighting.kind = QL_KIND_POWER_LOSS;
        if (!text || text->length == 0)
            return; /* the doubt itself is reported at the chain's end */
        walker->is_excused = true;
    }
    walker->are_tags_reported = true;
    g_autofree char *loss = entries > 0
                                ? g_strdup_printf(", so %s cannot be verified",
                                                  ql_counted(entries, "entry", "entries").text)
                                : NULL;
    ql_walker_report(walker, sighting, "the tags of chain %s are damaged or missing%s",
                     ql_id_text(&walker->chain->id).text, loss ? loss : "");
}

void ql_blame_text_after(QlWalker *walker, const QlPassed *text)
{
    if (text->length == 0)
        return;
    const QlListedChain *chain = walker->chain;
    g_autofree char *identity = identify(walker, text, QL_CHAIN_MAX_POSITIONS, 0);
    QlSighting sighting = sighting_of(walker, QL_KIND_UNSEALED, text);
    sighting.identity = identity;
    QlCounted lines = ql_counted(text->lines, "line", "lines");
    if (is_in_doubt(walker, QL_CHAIN_MAX_POSITIONS + 1)) {
        sighting.kind = QL_KIND_POWER_LOSS;
        walker->is_excused = true;
        ql_walker_report(walker, sighting,
                         "the host declares a power loss, and %s here cannot be verified",
                         lines.text);
    } else if (!ql_walker_has_end(walker)) {
        sighting.kind = walker->audit_case->evidence ? QL_KIND_UNSEALED : QL_KIND_NO_EVIDENCE;
        ql_walker_report(walker, sighting, "%s here cannot be verified without the chain's end",
                         lines.text);
    } else {
        /* The chain was still open when its file grew. */
        if (chain->end.kind == QL_MARK_HEAD || chain->end.end > chain->offset + chain->end.bytes)
            sighting.kind = QL_KIND_INSERTED;
        ql_walker_report(walker, sighting, "%s here %s not sealed", lines.text,
                         ql_plural(text->lines, "was", "were"));
    }
}

void ql_blame_end(QlWalker *walker)
{
    ql_blame_held(walker);
    const QlListedChain *chain = walker->chain;
    QlIdText id = ql_id_text(&chain->id);
    g_autofree char *identity =
        identify(walker, &(QlPassed){0}, walker->spot.position,
                 ql_walker_has_end(walker) ? 0 : walker->outcome.entries - walker->verified_before);
    QlSighting sighting = {QL_KIND_POWER_LOSS, .line = walker->line, .after = walker->spot.time,
                           .identity = identity};
    if (ql_walker_has_end(walker)) {
        sighting.before = chain->end.time;
        if (chain->end.doubt != QL_NONE && !walker->is_excused)
            ql_walker_report(walker, sighting,
                             "the host declares a power loss, in which entries after the last one "
                             "here may have been lost");
        return;
    }
    sighting.kind = excuse_for_no_end(walker, chain);
    if (sighting.kind == QL_KIND_HEAD && chain->has_end)
        ql_walker_report(walker, sighting, "the %s of chain %s is not authentic",
                         chain->end.kind == QL_MARK_HEAD ? "head" : "close", id.text);
    else if (sighting.kind == QL_KIND_HEAD)
        ql_walker_report(walker, sighting, "chain %s has neither a close nor a head", id.text);
    else if (sighting.kind != QL_KIND_NO_EVIDENCE)
        ql_walker_report(walker, sighting,
                         "the host has lost the key of chain %s, so nothing shows where it ends",
                         id.text);
}
