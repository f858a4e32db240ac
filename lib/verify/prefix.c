#include "verify/prefix.h"

#include "verify/period.h"
#include "verify/source.h"

#define CHUNK ((size_t)256 << 10)

static QlDraftFinding lines_from(const QlWalker *walker, QlKind kind, guint64 first)
{
    return (QlDraftFinding){kind, .line = first, .last_line = MAX(first, walker->line - 1)};
}

/* Steps over all but the last `spared` bytes of the next `length`. Returns whether there were as
 * many. */
static bool skim(QlWalker *walker, guint64 length, size_t spared, QlDigest *digest)
{
    while (length > spared) {
        QlSpan chunk = ql_reader_peek(walker->reader, MIN(length - spared, CHUNK));
        if (chunk.length == 0)
            return false;
        if (digest)
            ql_digest_add(digest, chunk.data, chunk.length);
        ql_walker_step_over(walker, chunk);
        length -= chunk.length;
    }
    return true;
}

/* Where the run's first line really is, if the text before it has changed its length. */
static size_t find_first_line(QlWalker *walker, size_t expected)
{
    QlSpan text = ql_reader_peek(walker->reader, expected + CHUNK);
    guint32 lead;
    if (!walker->chain || !ql_chain_lead(walker->audit_case, walker->chain, &lead) ||
        (expected < text.length && ql_fingerprint(ql_span_from(text, expected)) == lead))
        return expected;
    for (size_t at = 0; at < text.length; at += ql_first_line(ql_span_from(text, at)).length)
        if (ql_fingerprint(ql_span_from(text, at)) == lead)
            return at;
    return expected;
}

/* Steps over text whose hash is known, and returns whether that is still right. */
static bool pass_digested(QlWalker *walker, guint64 length, const QlHash *expected)
{
    size_t spared = MIN(length, CHUNK);
    QlDigest *digest = ql_digest_new();
    skim(walker, length, spared, digest);
    QlSpan rest = ql_reader_peek(walker->reader, spared);
    QlHash hash;
    ql_digest_add(digest, rest.data, rest.length);
    ql_digest_finish(digest, &hash);
    bool is_right = memcmp(&hash, expected, sizeof hash) == 0;
    ql_walker_step_over(
        walker,
        ql_reader_peek(walker->reader, is_right ? spared : find_first_line(walker, spared)));
    return is_right;
}

static void pass_carried(QlWalker *walker, const QlMark *close)
{
    if (!pass_digested(walker, (guint64)close->cut, &close->carried))
        ql_walker_report(walker, lines_from(walker, QL_KIND_CHANGED, 1),
                         "the lines carried over from the previous file are not what was sealed");
}

static void pass_adopted(QlWalker *walker)
{
    if (pass_digested(walker, walker->run->start, &walker->chain->adopted))
        ql_walker_report(walker, lines_from(walker, QL_KIND_ADOPTED, 1),
                         "this text was in the file before sealing began; it has not changed "
                         "since, but is not verified");
    else
        ql_walker_report(walker, lines_from(walker, QL_KIND_CHANGED, 1),
                         "the text that was in the file before sealing began has changed since");
    if (walker->style == QL_WALK_FULL)
        ql_period_report_gap(walker->audit_case, walker->run->log, walker->file,
                             walker->chain->opened, "the text at its start is from before sealing");
}

static void pass_expired(QlWalker *walker)
{
    skim(walker, walker->run->start, 0, NULL);
    ql_walker_report(walker, lines_from(walker, QL_KIND_EXPIRED, 1),
                     "this text is older than the window, and was not checked");
}

static void pass_unsealed(QlWalker *walker, guint64 length)
{
    QlPassed text = ql_walker_start_passing(walker);
    ql_walker_pass(walker, &text, length);
    if (text.length == 0)
        return;
    g_autofree char *identity = g_strdup_printf(
        "%s %" G_GUINT64_FORMAT " %s",
        ql_id_text(walker->chain ? &walker->chain->id : &walker->run->carrier->id).text,
        text.length, ql_id_text(&text.checksum).text);
    QlDraftFinding draft = {walker->audit_case->evidence ? QL_KIND_UNSEALED : QL_KIND_NO_EVIDENCE,
                            .line = text.line, .last_line = text.line + text.lines - 1,
                            .before = walker->chain ? walker->chain->opened : 0,
                            .identity = identity};
    ql_walker_report(walker, draft, "%s here %s to no chain",
                     ql_counted(text.lines, "line", "lines").text,
                     ql_plural(text.lines, "belongs", "belong"));
}

static bool is_adopting(const QlWalker *walker)
{
    return walker->chain == walker->run->log->chains->pdata[0] &&
           !ql_is_zero(&walker->chain->adopted, sizeof(QlHash));
}

void ql_walk_prefix(QlWalker *walker)
{
    const QlRun *run = walker->run;
    if (!walker->file)
        return;
    if (run->start > ql_file_furthest(walker->file)) {
        ql_walker_report(walker, (QlDraftFinding){QL_KIND_CHANGED},
                         "its first chain lies further into this archive than any log compresses, "
                         "so it was not read");
        walker->is_over = true;
    } else if (walker->audit_case->is_delegated) {
        skim(walker, run->start, 0, NULL);
    } else if (run->carrier) {
        pass_carried(walker, &run->carrier->end);
        pass_unsealed(walker,
                      walker->chain ? run->start - (guint64)run->carrier->end.cut : QL_UNLIMITED);
    } else if (run->start > 0 && is_adopting(walker)) {
        pass_adopted(walker);
    } else if (run->start > 0 && run->after_expired) {
        pass_expired(walker);
    } else {
        pass_unsealed(walker, run->start);
    }
}
