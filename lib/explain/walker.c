#include "explain/walker.h"

#define CHUNK ((size_t)256 << 10)

void ql_walker_add(QlWalker *walker, QlDraftFinding draft, const char *message)
{
    const QlLogFile *file = walker->walk.source.file;
    walker->is_tampered |= ql_kind_verdict(draft.kind) == QL_TAMPERED;
    draft.log = walker->walk.run->claim.log->name;
    draft.file = file ? file->listed->path : NULL;
    if (!file)
        draft.line = draft.last_line = 0;
    if (walker->walk.findings)
        ql_findings_add(walker->walk.findings, &draft, "%s", message);
}

QlDraftFinding ql_walker_draft(const QlWalker *walker, QlKind kind, const QlPassed *text)
{
    return (QlDraftFinding){kind, .line = text->line,
                            .last_line = text->line + MAX(text->lines, 1) - 1,
                            .after = walker->at->spot.time};
}

char *ql_walker_identify(const QlWalker *walker, guint64 from, guint64 entries,
                         const QlId *checksum)
{
    return g_strdup_printf("%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s",
                           ql_id_text(&walker->at->chain->id).text, from, entries,
                           ql_id_text(checksum).text);
}

QlPassed ql_walker_start_passing(const QlWalker *walker)
{
    return (QlPassed){.line = walker->at->line, .offset = ql_walker_offset(walker)};
}

static guint64 count_controls(QlSpan text, bool starts_line)
{
    static const char start[] = "\n" QL_CONTROL_PREFIX;
    guint64 count = starts_line && ql_span_starts(text, QL_CONTROL_PREFIX);
    for (const uint8_t *at; (at = memmem(text.data, text.length, start, strlen(start))); count++)
        text = ql_span_from(text, (size_t)(at - text.data) + 1);
    return count;
}

bool ql_walker_skip(QlWalker *walker, QlPassed *passed, guint64 length)
{
    const QlListedChain *chain = walker->at->chain;
    while (length > 0) {
        if (walker->walk.source.layers > 0 && walker->unproven_bytes >= QL_ARCHIVE_ALLOWANCE)
            return false;
        guint64 line = walker->at->line;
        QlSpan chunk = ql_pass_skip(walker->pass, MIN(length, CHUNK));
        if (chunk.length == 0)
            break;
        bool was_torn = passed->is_torn;
        passed->is_torn = !ql_ends_line(chunk);
        passed->lines += walker->at->line - line + passed->is_torn - was_torn;
        if (chain && chain->layout == QL_LAYOUT_INLINE)
            passed->controls += count_controls(chunk, !was_torn);
        passed->length += chunk.length;
        walker->unproven_bytes += chunk.length;
        length -= chunk.length;
    }
    return true;
}
