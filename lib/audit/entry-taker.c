#include "audit/entry-taker.h"

static QlExtraction *extraction_of(const QlEntryTaker *taker)
{
    return taker->attempt->options->choose_func ? &taker->attempt->extraction : NULL;
}

static QlDraftFinding draft_of(const QlEntryTaker *taker, QlKind kind)
{
    const QlRun *run = taker->audited->run;
    return (QlDraftFinding){kind, run->claim.log->name,
                            ql_run_file(run) ? ql_run_file(run)->listed->path : NULL};
}

static void hear_interval(gpointer data, const QlPassAt *at, const QlMark *mark, QlSpan text)
{
    QlEntryTaker *taker = data;
    if (taker->audited->history)
        ql_run_history_add_interval(taker->audited->history, at, mark);
    taker->sealed = ql_period_of_interval(at, mark);
    if (extraction_of(taker))
        ql_extraction_offer(extraction_of(taker), at, mark, text);
}

void ql_entry_taker_hear_damage(gpointer taker, const QlPassAt *at, gint64 before)
{
    ((QlEntryTaker *)taker)->sealed = ql_period_of_damage(at, before);
}

static void note_locked(QlEntryTaker *taker, const QlListedChain *chain)
{
    const QlAudit *options = taker->attempt->options;
    QlDraftFinding draft = draft_of(taker, QL_KIND_ENCRYPTED);
    if (options->entry_func || options->choose_func)
        ql_work_fail(
            &taker->attempt->work,
            g_error_new(QL_ERROR, QL_ERROR_KEY,
                        "%s is encrypted, and this key only verifies; give %s", draft.log,
                        chain->scheme.signature
                            ? "the reading key that 'quicklog init' wrote"
                            : "the audit key, or one from 'quicklog key delegate --read'"));
    else if (!taker->has_noted_locked)
        ql_findings_add(taker->audited->findings, &draft,
                        "it is encrypted and the key does not read, so each verified chunk counts "
                        "as an entry");
    taker->has_noted_locked = true;
}

static QlSpan decrypt(QlEntryTaker *taker, const QlPassAt *at, QlSpan text, guint64 position)
{
    const QlBlock *seed = ql_reading_seeds_find(taker->attempt->reading_seeds, at->chain);
    if (!seed) {
        note_locked(taker, at->chain);
        return ql_span(NULL, 0);
    }
    if (!taker->decipher)
        taker->decipher = ql_decipher_new(at->chain, seed, extraction_of(taker));
    return ql_decipher_lines(taker->decipher, text, position, at->line);
}

static GString *restore_inline(const QlListedChain *chain, QlSpan text)
{
    GString *out = g_string_sized_new(text.length);
    size_t suffix = ql_line_suffix_size(chain);
    for (QlSpan line; text.length > 0; text = ql_span_from(text, line.length)) {
        line = ql_first_line(text);
        QlSpan entry = ql_span(line.data, line.length - suffix - 1);
        if (ql_span_starts(entry, QL_ESCAPE))
            entry = ql_span_from(entry, QL_ESCAPE_SIZE);
        g_string_append_len(out, (const char *)entry.data, (gssize)entry.length);
        g_string_append_c(out, '\n');
    }
    return out;
}

static void deliver(QlAttempt *attempt, QlSpan text)
{
    const QlAudit *options = attempt->options;
    if (text.length > 0 && !ql_work_has_failed(&attempt->work) &&
        !options->entry_func((const char *)text.data, text.length, options->entry_data))
        ql_work_fail(&attempt->work,
                     g_error_new(QL_ERROR, QL_ERROR_IO,
                                 "the entries could not be delivered, so the audit stopped"));
}

/* Chunks are read even if nobody takes the text, since only that counts the entries. */
static void hear_entries(gpointer data, const QlPassAt *at, QlSpan text, guint64 lines,
                         guint64 position)
{
    QlEntryTaker *taker = data;
    QlAttempt *attempt = taker->attempt;
    ql_progress_add(&attempt->progress, text.length);
    if (lines == 0)
        return;
    taker->audited->verified += lines;
    if (taker->audited->history)
        ql_run_history_add_entries(taker->audited->history, at, lines);
    bool is_wanted = attempt->options->entry_func &&
                     ql_period_admits(attempt->options, taker->audited->run->claim.log,
                                      taker->sealed, lines, &attempt->edges);
    g_autoptr(GString) restored = NULL;
    if (at->chain->scheme.cipher != QL_CIPHER_NONE) {
        text = decrypt(taker, at, text, position);
    } else if (at->chain->layout == QL_LAYOUT_INLINE && is_wanted) {
        restored = restore_inline(at->chain, text);
        text = ql_span(restored->str, restored->len);
    }
    if (is_wanted)
        deliver(attempt, text);
}

static void hear_other(gpointer taker, G_GNUC_UNUSED const QlPassAt *at, QlSpan text,
                       G_GNUC_UNUSED bool is_control)
{
    ql_progress_add(&((QlEntryTaker *)taker)->attempt->progress, text.length);
}

static void report_unused(QlEntryTaker *taker, const QlListedChain *chain, QlKind kind,
                          const QlUnusedChunks *unused)
{
    if (unused->chunks == 0)
        return;
    g_autofree char *identity =
        g_strdup_printf("%s %" G_GUINT64_FORMAT, ql_id_text(&chain->id).text, unused->chunks);
    QlDraftFinding draft = draft_of(taker, kind);
    draft.line = draft.file ? unused->line : 0;
    draft.last_line = draft.file ? unused->last_line : 0;
    draft.identity = identity;
    if (kind == QL_KIND_UNREADABLE && taker->attempt->totals)
        draft.loss = ql_totals_claim_undecrypted(taker->attempt->totals, chain, unused->chunks);
    ql_findings_add(taker->audited->findings, &draft, "%s %s",
                    ql_counted(unused->chunks, "sealed chunk", "sealed chunks").text,
                    kind == QL_KIND_UNREADABLE
                        ? "cannot be decrypted"
                        : "began an entry that the writer did not get to finish there");
}

static QlDeciphered finish_chain(QlEntryTaker *taker)
{
    if (extraction_of(taker))
        ql_extraction_release(extraction_of(taker), G_MAXUINT64);
    QlDeciphered outcome =
        taker->decipher ? ql_decipher_finish(g_steal_pointer(&taker->decipher)) : (QlDeciphered){0};
    taker->audited->verified -= outcome.further;
    return outcome;
}

/* Damage strands the other chunks of the entries that it hits, and has a finding of its own. */
static void hear_leaving(gpointer taker, const QlPassAt *at, bool is_flawless)
{
    QlDeciphered outcome = finish_chain(taker);
    if (!is_flawless)
        return;
    report_unused(taker, at->chain, QL_KIND_UNFINISHED, &outcome.unfinished);
    report_unused(taker, at->chain, QL_KIND_UNREADABLE, &outcome.unreadable);
}

void ql_entry_taker_finish(QlEntryTaker *taker)
{
    finish_chain(taker);
}

QlPassListener ql_entry_taker_listener(QlEntryTaker *taker)
{
    const QlAudit *options = taker->attempt->options;
    const QlRun *run = taker->audited->run;
    bool needs_text = options->entry_func || options->choose_func;
    for (guint i = 0; i < run->claim.chains->len; i++)
        needs_text |= ql_run_chain(run, i)->scheme.cipher != QL_CIPHER_NONE;
    if (extraction_of(taker))
        extraction_of(taker)->file = draft_of(taker, QL_KIND_ENCRYPTED).file;
    return (QlPassListener){hear_interval, hear_entries, hear_other,
                            hear_leaving,  needs_text,   taker};
}
