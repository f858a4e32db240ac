#include "prove/anchor-check.h"

#include "prove/prefix-hash.h"

typedef struct {
    guint64 number, records;
    QlHash opening;
    QlPrefixHash text;
} SeenVolume;

typedef struct {
    QlAnchorChain known; /* with no entries, if the anchor does not have it */
    bool is_listed;      /* in this ledger */
    guint64 entries;
    gint64 began, next_began;
    QlPrefixHash text, times;
    bool is_redated; /* the interval in which `known` ends began at another time */
    bool may_advance;
} SeenChain;

struct QlAnchorCheck {
    const QlAnchor *anchor;
    GHashTable *known_volumes, *volumes; /* by number: the anchor's, and SeenVolume */
    GPtrArray *volume_list;
    GHashTable *chains; /* SeenChain by id */
    GPtrArray *chain_list;
    bool is_contradicted;
};

static void free_volume(gpointer volume)
{
    ql_prefix_hash_clear(&((SeenVolume *)volume)->text);
    g_free(volume);
}

static void free_chain(gpointer data)
{
    SeenChain *chain = data;
    ql_prefix_hash_clear(&chain->text);
    ql_prefix_hash_clear(&chain->times);
    g_free(chain);
}

static SeenChain *add_chain(QlAnchorCheck *check, const QlAnchorChain *known)
{
    SeenChain *chain = g_new(SeenChain, 1);
    *chain = (SeenChain){*known, .text.known = known->text, .times.known = known->times};
    g_ptr_array_add(check->chain_list, chain);
    g_hash_table_insert(check->chains, &chain->known.id, chain);
    return chain;
}

QlAnchorCheck *ql_anchor_check_new(const QlAnchor *anchor)
{
    QlAnchorCheck *check = g_new0(QlAnchorCheck, 1);
    check->anchor = anchor;
    check->known_volumes = g_hash_table_new(g_int64_hash, g_int64_equal);
    check->volumes = g_hash_table_new(g_int64_hash, g_int64_equal);
    check->volume_list = g_ptr_array_new_with_free_func(free_volume);
    check->chains = g_hash_table_new(ql_id_hash, ql_id_equal);
    check->chain_list = g_ptr_array_new_with_free_func(free_chain);
    for (guint i = 0; anchor && i < anchor->volumes->len; i++) {
        QlAnchorVolume *volume = &g_array_index(anchor->volumes, QlAnchorVolume, i);
        g_hash_table_insert(check->known_volumes, &volume->number, volume);
    }
    for (guint i = 0; anchor && i < anchor->chains->len; i++)
        add_chain(check, &g_array_index(anchor->chains, QlAnchorChain, i));
    return check;
}

void ql_anchor_check_free(QlAnchorCheck *check)
{
    g_hash_table_unref(check->known_volumes);
    g_hash_table_unref(check->volumes);
    g_hash_table_unref(check->chains);
    g_ptr_array_unref(check->volume_list);
    g_ptr_array_unref(check->chain_list);
    g_free(check);
}

static SeenVolume *add_volume(QlAnchorCheck *check, const QlRecord *first)
{
    const QlAnchorVolume *known = g_hash_table_lookup(check->known_volumes, &first->volume);
    SeenVolume *volume = g_new0(SeenVolume, 1);
    volume->number = first->volume;
    ql_sha256(first->text.data, first->text.length, &volume->opening);
    if (known)
        volume->text.known = known->text;
    g_ptr_array_add(check->volume_list, volume);
    g_hash_table_insert(check->volumes, &volume->number, volume);
    return volume;
}

void ql_anchor_check_take_record(QlAnchorCheck *check, const QlRecord *record)
{
    if (!check)
        return;
    SeenVolume *volume = g_hash_table_lookup(check->volumes, &record->volume);
    volume = volume ? volume : add_volume(check, record);
    volume->records++;
    ql_prefix_hash_add(&volume->text, record->text);
    ql_prefix_hash_add(&volume->text, ql_span_of("\n"));
    if (record->kind != QL_RECORD_OPEN)
        return;
    SeenChain *chain = g_hash_table_lookup(check->chains, &record->chain);
    chain = chain ? chain : add_chain(check, &(QlAnchorChain){record->chain, record->volume});
    chain->is_listed = true;
}

void ql_anchor_check_take_mark(QlAnchorCheck *check, const QlId *id, const QlMark *mark)
{
    SeenChain *chain = check ? g_hash_table_lookup(check->chains, id) : NULL;
    if (!chain)
        return;
    chain->next_began = mark->began;
    if (mark->kind != QL_MARK_CHECKPOINT)
        return;
    guint64 times[] = {GUINT64_TO_LE(mark->entries), GUINT64_TO_LE((guint64)mark->time),
                       GUINT64_TO_LE((guint64)mark->began), GUINT64_TO_LE((guint64)mark->ended)};
    ql_prefix_hash_add(&chain->times, ql_span(times, sizeof times));
}

void ql_anchor_check_take_entries(QlAnchorCheck *check, const QlId *id, QlSpan text, guint64 lines)
{
    SeenChain *seen = check ? g_hash_table_lookup(check->chains, id) : NULL;
    if (!seen || lines == 0)
        return;
    const QlAnchorChain *known = &seen->known;
    seen->began = seen->next_began;
    seen->next_began = 0;
    if (seen->entries < known->entries && seen->entries + lines >= known->entries)
        seen->is_redated = known->began > 0 && seen->began > 0 && seen->began != known->began;
    seen->entries += lines;
    ql_prefix_hash_add(&seen->text, text);
}

void ql_anchor_check_add_logs(const QlAnchorCheck *check, QlCheckedLedger *ledger)
{
    for (guint i = 0; check && check->anchor && i < check->anchor->logs->len; i++) {
        const QlAnchorLog *known = &g_array_index(check->anchor->logs, QlAnchorLog, i);
        QlListedLog *log = ql_checked_ledger_log(ledger, known->name);
        log->anchored_end = known->end;
        if (log->chains->len > 0 && log->first_volume <= known->first)
            continue;
        log->first_volume = known->first;
        log->first_record = 0;
        log->adopter = NULL;
    }
}

static QlIdText identify(const SeenChain *seen)
{
    QlPrefix text = ql_prefix_hash_get(&seen->text);
    QlPrefix times = ql_prefix_hash_get(&seen->times);
    QlId checksum = seen->known.id;
    ql_checksum_add(&checksum, ql_span(&text.hash, sizeof text.hash));
    ql_checksum_add(&checksum, ql_span(&times.hash, sizeof times.hash));
    return ql_id_text(&checksum);
}

/* Where tampering has left a hole, that is the finding, and the hashes say nothing. */
void ql_anchor_check_chain(QlAnchorCheck *check, const QlListedLog *log, const QlListedChain *chain,
                           bool is_damaged, QlFlaws *flaws)
{
    SeenChain *seen = g_hash_table_lookup(check->chains, &chain->id);
    guint64 known = seen->known.entries;
    bool is_whole = chain->has_end && seen->entries == chain->end.entries;
    bool is_short = ql_prefix_hash_is_short(&seen->text);
    QlFlaw flaw = {QL_FLAW_CHAIN_FORKED,
                   log,
                   chain,
                   .count = known,
                   .entries = known,
                   .after = check->anchor ? check->anchor->time : 0};
    if (chain->has_end && chain->end.entries < known) {
        flaw.kind = QL_FLAW_CHAIN_ROLLED_BACK;
        flaw.entries -= chain->end.entries;
    } else if (is_damaged) {
        if (!is_whole || !(seen->text.differs || is_short))
            return;
    } else if (!seen->text.differs && !(is_whole && is_short) && !seen->times.differs &&
               !seen->is_redated) {
        seen->may_advance = !is_short && !ql_prefix_hash_is_short(&seen->times);
        flaw.kind = QL_FLAW_UNCONFIRMED;
        if (!seen->may_advance)
            ql_flaws_add_loss(flaws, flaw, QL_LOSS_UNCONFIRMED, identify(seen).text);
        return;
    }
    ql_flaws_add(flaws, flaw);
    check->is_contradicted = true;
}

static bool is_pruned(const QlAnchorCheck *check, const QlCheckedLedger *ledger, guint64 number)
{
    const SeenVolume *seen = g_hash_table_lookup(check->volumes, &number);
    return seen && seen->records == 1 && number <= ledger->pruned;
}

/* Returns what is wrong with the volume, or QL_FLAW_KINDS. */
static QlFlawKind compare_volume(const QlAnchorCheck *check, const QlCheckedLedger *ledger,
                                 const QlAnchorVolume *known)
{
    const SeenVolume *seen = g_hash_table_lookup(check->volumes, &known->number);
    if (!seen)
        return QL_FLAW_VOLUME_GONE;
    if (known->number <= check->anchor->pruned && known->records == 1 && seen->records > 1)
        return QL_FLAW_VOLUME_UNPRUNED;
    if (ql_prefix_hash_is_short(&seen->text) && !is_pruned(check, ledger, known->number))
        return QL_FLAW_VOLUME_ROLLED_BACK;
    if (seen->text.differs || memcmp(&seen->opening, &known->opening, sizeof seen->opening) != 0)
        return QL_FLAW_VOLUME_FORKED;
    return QL_FLAW_KINDS;
}

static guint64 count_vanished(const QlAnchorCheck *check, const QlCheckedLedger *ledger)
{
    guint64 entries = 0;
    for (guint i = 0; i < check->chain_list->len; i++) {
        const SeenChain *chain = check->chain_list->pdata[i];
        if (!chain->is_listed && !is_pruned(check, ledger, chain->known.volume))
            entries = MIN(entries + chain->known.entries, QL_NUMBER_MAX);
    }
    return entries;
}

void ql_anchor_check_volumes(QlAnchorCheck *check, QlCheckedLedger *ledger)
{
    for (guint i = 0; check->anchor && i < check->anchor->volumes->len; i++) {
        const QlAnchorVolume *known = &g_array_index(check->anchor->volumes, QlAnchorVolume, i);
        QlFlawKind kind = compare_volume(check, ledger, known);
        if (kind == QL_FLAW_KINDS)
            continue;
        ql_flaws_add(&ledger->flaws,
                     (QlFlaw){kind, .volume = known->number, .count = known->records,
                              .entries = count_vanished(check, ledger),
                              .after = check->anchor->time});
        return;
    }
}

static QlAnchorChain next_chain(const SeenChain *seen)
{
    if (!seen->may_advance)
        return seen->known;
    return (QlAnchorChain){seen->known.id,
                           seen->known.volume,
                           seen->entries,
                           seen->began,
                           ql_prefix_hash_get(&seen->text),
                           ql_prefix_hash_get(&seen->times)};
}

static QlAnchorLog next_log(const QlListedLog *log)
{
    QlAnchorLog next = {g_strdup(log->name), log->first_volume, log->anchored_end};
    for (guint i = 0; i < log->chains->len; i++) {
        const QlListedChain *chain = log->chains->pdata[i];
        if (chain->end.kind == QL_MARK_CLOSE)
            next.end = chain->end.end;
    }
    return next;
}

QlAnchor *ql_anchor_check_next(const QlAnchorCheck *check, const QlCheckedLedger *ledger,
                               const QlKey *key)
{
    if (check->is_contradicted || ledger->flaws.is_contradicted || check->volume_list->len == 0)
        return NULL;
    QlAnchor *next = ql_anchor_new();
    g_strlcpy(next->host, key->host, sizeof next->host);
    next->installation = key->installation;
    next->time = check->anchor ? check->anchor->time : 0;
    if (ledger->time != QL_NO_TIME)
        next->time = ledger->time;
    next->pruned = MAX(ledger->pruned, check->anchor ? check->anchor->pruned : 0);
    for (guint i = 0; i < check->volume_list->len; i++) {
        const SeenVolume *seen = check->volume_list->pdata[i];
        QlAnchorVolume volume = {seen->number, seen->records, seen->opening,
                                 ql_prefix_hash_get(&seen->text)};
        g_array_append_val(next->volumes, volume);
    }
    for (guint i = 0; i < check->chain_list->len; i++) {
        QlAnchorChain chain = next_chain(check->chain_list->pdata[i]);
        if (chain.entries > 0 && !is_pruned(check, ledger, chain.volume))
            g_array_append_val(next->chains, chain);
    }
    for (guint i = 0; i < ledger->logs->len; i++) {
        const QlListedLog *log = ledger->logs->pdata[i];
        if (log->first_volume > 0)
            g_array_append_vals(next->logs, (QlAnchorLog[]){next_log(log)}, 1);
    }
    return next;
}
