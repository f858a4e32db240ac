/* Judges what an audit proved by what earlier ones did, and joins the two. */
#include "format/key.h"
#include "verify/memory.h"

static QlDraftFinding sighting_of(const QlMemory *memory, QlKind kind)
{
    return (QlDraftFinding){kind, .after = memory->anchor->time};
}

static void report_chain(QlCase *audit_case, QlRun *run, const QlSeenChain *seen, QlKind kind,
                         guint64 entries)
{
    static const char *const faults[QL_KINDS] = {
        [QL_KIND_ROLLBACK] = "it now ends before the last of them",
        [QL_KIND_FORKED] = "it now has other text, or other times, in their place",
        [QL_KIND_UNCONFIRMED] = "part of that is lost, so the rest cannot be compared",
    };
    QlIdText id = ql_id_text(&seen->known.id);
    QlPrefix now = ql_tally_prefix(&seen->text);
    QlId checksum = seen->known.id;
    ql_checksum_add(&checksum, ql_span(&now.hash, sizeof now.hash));
    now = ql_tally_prefix(&seen->times);
    ql_checksum_add(&checksum, ql_span(&now.hash, sizeof now.hash));
    QlIdText identity = ql_id_text(&checksum);
    QlDraftFinding draft = sighting_of(audit_case->memory, kind);
    draft.log = run->log->name;
    draft.file = run->file ? run->file->listed->path : NULL;
    draft.entries = entries;
    draft.identity = identity.text;
    ql_findings_add(run->findings, &draft, "an earlier audit proved %s of chain %s, but %s",
                    ql_counted(seen->known.entries, "entry", "entries").text, id.text,
                    faults[kind]);
    if (kind != QL_KIND_UNCONFIRMED)
        audit_case->memory->is_contradicted = true;
}

/* Where tampering has left a hole, that is the finding, and the hashes say nothing. */
static void recall_chain(QlCase *audit_case, QlRun *run, const QlListedChain *chain,
                         bool is_tampered)
{
    QlSeenChain *seen = g_hash_table_lookup(audit_case->memory->chains, &chain->id);
    guint64 known = seen->known.entries;
    bool is_whole = chain->has_end && seen->entries == chain->end.entries;
    if (chain->has_end && chain->end.entries < known)
        report_chain(audit_case, run, seen, QL_KIND_ROLLBACK, known - chain->end.entries);
    else if (is_tampered && !is_whole)
        return;
    else if (seen->text.differs || (is_whole && ql_tally_is_short(&seen->text)) ||
             (!is_tampered && (seen->times.differs || seen->is_redated)))
        report_chain(audit_case, run, seen, QL_KIND_FORKED, known);
    else if (!is_tampered && (ql_tally_is_short(&seen->text) || ql_tally_is_short(&seen->times)))
        report_chain(audit_case, run, seen, QL_KIND_UNCONFIRMED, known);
    else
        seen->may_advance = !is_tampered;
}

void ql_recall_run(QlCase *audit_case, QlRun *run, bool is_tampered)
{
    for (guint i = 0; audit_case->memory && i < run->chains->len; i++)
        recall_chain(audit_case, run, ql_run_chain(run, i), is_tampered);
}

/* Returns what is wrong with the volume, or NULL. */
static const char *compare_volume(const QlMemory *memory, const QlAnchorVolume *known, QlKind *kind)
{
    const QlSeenVolume *seen = g_hash_table_lookup(memory->volumes, &known->number);
    *kind = QL_KIND_ROLLBACK;
    if (!seen)
        return "it is gone";
    if (known->number <= memory->anchor->pruned && seen->records > 1)
        return "it had been pruned, and is back";
    if (known->number > memory->pruned && ql_tally_is_short(&seen->text))
        return "it now ends before the last of them";
    *kind = QL_KIND_FORKED;
    if (seen->text.differs || memcmp(&seen->opening, &known->opening, sizeof seen->opening) != 0)
        return "it now has others in their place";
    return NULL;
}

static guint64 count_vanished(const QlMemory *memory)
{
    guint64 entries = 0;
    for (guint i = 0; i < memory->chain_list->len; i++) {
        const QlSeenChain *chain = memory->chain_list->pdata[i];
        if (!chain->is_listed && chain->known.volume > memory->pruned)
            entries = MIN(entries + chain->known.entries, QL_NUMBER_MAX);
    }
    return entries;
}

static void recall_volumes(QlCase *audit_case)
{
    QlMemory *memory = audit_case->memory;
    for (guint i = 0; i < memory->anchor->volumes->len; i++) {
        const QlAnchorVolume *known = &g_array_index(memory->anchor->volumes, QlAnchorVolume, i);
        QlDraftFinding draft = sighting_of(memory, QL_KIND_ROLLBACK);
        const char *fault = compare_volume(memory, known, &draft.kind);
        if (!fault)
            continue;
        draft.entries = count_vanished(memory);
        ql_findings_add(audit_case->findings, &draft,
                        "an earlier audit proved %s of ledger volume %" G_GUINT64_FORMAT ", but %s",
                        ql_counted(known->records, "record", "records").text, known->number, fault);
        memory->is_contradicted = true;
        return;
    }
}

void ql_recall_ledger(QlCase *audit_case)
{
    const QlMemory *memory = audit_case->memory;
    if (memory && !memory->anchor) {
        ql_findings_add(audit_case->findings, &(QlDraftFinding){QL_KIND_ANCHOR},
                        "there was no anchor yet, so no earlier audit was compared");
    } else if (memory) {
        recall_volumes(audit_case);
        QlDraftFinding note = sighting_of(memory, QL_KIND_ANCHOR);
        if (!memory->is_contradicted)
            ql_findings_add(audit_case->findings, &note,
                            "compared with the anchor of an earlier audit");
    }
}

static QlAnchorChain next_chain(const QlSeenChain *seen)
{
    if (!seen->may_advance)
        return seen->known;
    return (QlAnchorChain){
        seen->known.id, seen->known.volume,           seen->entries,
        seen->began,    ql_tally_prefix(&seen->text), ql_tally_prefix(&seen->times)};
}

QlAnchor *ql_recall_next(const QlCase *audit_case)
{
    const QlMemory *memory = audit_case->memory;
    if (memory->is_contradicted || audit_case->common_verdict == QL_TAMPERED ||
        memory->volume_list->len == 0)
        return NULL;
    QlAnchor *next = ql_anchor_new();
    const QlKey *key = audit_case->audit->key;
    g_strlcpy(next->host, key->host, sizeof next->host);
    next->installation = key->installation;
    next->time = audit_case->report->time;
    if (next->time == QL_NO_TIME)
        next->time = memory->anchor ? memory->anchor->time : 0;
    next->pruned = MAX(memory->pruned, memory->anchor ? memory->anchor->pruned : 0);
    for (guint i = 0; i < memory->volume_list->len; i++) {
        const QlSeenVolume *seen = memory->volume_list->pdata[i];
        QlAnchorVolume volume = {seen->number, seen->records, seen->opening,
                                 ql_tally_prefix(&seen->text)};
        g_array_append_val(next->volumes, volume);
    }
    for (guint i = 0; i < memory->chain_list->len; i++) {
        QlAnchorChain chain = next_chain(memory->chain_list->pdata[i]);
        if (chain.entries > 0 && chain.volume > next->pruned)
            g_array_append_val(next->chains, chain);
    }
    return next;
}
