#include "prove/records.h"

#include "crypto/secret.h"
#include "format/keytree.h"
#include "prove/crash.h"

static char *place_of(const QlRecord *record)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT,
                           record->volume, record->record, record->time);
}

static void add_flaw(QlRecordReading *reading, QlFlawKind kind, const QlRecord *record)
{
    ql_flaws_add(
        &reading->ledger->flaws,
        (QlFlaw){kind, .volume = record->volume, .record = record->record, .after = record->time});
}

/* Nothing was meant to run between `init` and the first writer, which may need a new volume. */
static bool follows_init(const QlRecordReading *reading, const QlRecord *record)
{
    if (record->volume == 1)
        return record->record <= 2 && record->kind != QL_RECORD_HEAD;
    return record->volume == 2 && record->record == 1 && reading->preceding.is_continuous &&
           reading->count == 0;
}

/* What a beat promises is the host's word, so it does not count here. Records may be pruned from
 * before the window, but none from within it. */
static void check_silence(QlRecordReading *reading, const QlRecord *record)
{
    gint64 most = reading->demands->max_silence;
    if (most <= 0 || follows_init(reading, record))
        return;
    const QlPreceding *preceding = &reading->preceding;
    gint64 window = ql_demands_earliest(reading->demands);
    gint64 from = preceding->is_continuous ? preceding->time : MAX(preceding->time, window);
    if (record->time < window || record->time - from <= most)
        return;
    g_autofree char *identity = place_of(record);
    ql_flaws_add_loss(&reading->ledger->flaws,
                      (QlFlaw){QL_FLAW_SILENCE, .count = (guint64)(record->time - from),
                               .after = preceding->time, .before = record->time, .limit = most},
                      QL_LOSS_SILENCE, identity);
}

static QlStamp stamp(QlRecordReading *reading, const QlRecord *record)
{
    QlCheckedLedger *ledger = reading->ledger;
    if (!ql_timeline_is_return(ledger->timeline, record->time))
        return ql_timeline_add(ledger->timeline, record->time, false);
    g_autofree char *identity = place_of(record);
    QlLoss step = {QL_LOSS_CLOCK_STEP, ql_id_of(reading->demands->key->installation_text.text,
                                                "clock-step", identity, NULL)};
    bool is_accepted = g_hash_table_contains(reading->demands->accepted, step.id.text);
    if (!is_accepted && !ledger->unaccepted_step)
        ledger->unaccepted_step = g_memdup2(&step, sizeof step);
    return ql_timeline_add(ledger->timeline, record->time, is_accepted);
}

static void check_host(QlRecordReading *reading, const QlRecord *record)
{
    const QlKey *key = reading->demands->key;
    if (!g_str_equal(record->host, key->host) ||
        !ql_id_equal(&record->installation, &key->installation))
        add_flaw(reading, QL_FLAW_OTHER_HOST, record);
}

static void add_beat(QlRecordReading *reading, const QlRecord *record)
{
    reading->preceding.promised = record->metronome;
    if (record->daemon) {
        reading->ledger->daemon_time = record->time;
        reading->ledger->daemon_metronome = record->metronome;
    }
}

static QlListedChain *add_chain(QlRecordReading *reading, const QlRecord *record,
                                const QlBlock *state, QlStamp at)
{
    QlCheckedLedger *ledger = reading->ledger;
    reading->crash = NULL;
    if (g_hash_table_contains(ledger->chains_by_id, &record->chain)) {
        add_flaw(reading, QL_FLAW_OPENED_TWICE, record);
        return NULL;
    }
    QlListedLog *log = ql_checked_ledger_log(ledger, record->log);
    if (record->extended)
        return NULL;
    QlBlock seed;
    ql_keytree_chain_seed(state, record->text, &seed);
    QlListedChain *chain = ql_listed_chain_new(record, &seed);
    ql_secret_wipe(&seed, sizeof seed);
    chain->opened_at = at;
    ql_checked_ledger_add(ledger, log, chain);
    if (record->adopts == 0)
        return chain;
    if (chain == log->adopter) {
        log->announced = record->adopts;
        reading->adopting++;
    } else {
        add_flaw(reading, QL_FLAW_FALSE_ADOPTION, record);
    }
    return chain;
}

/* Of two files with the same text, the later is kept, since the earlier may leave first. */
static void keep_adoption(QlListedLog *log, const QlRecord *record)
{
    QlAdoption adoption = {record->adopted, record->number, record->length, record->first};
    if (!log->adoptions)
        log->adoptions = g_hash_table_new_full(ql_id_hash, ql_id_equal, g_free, NULL);
    const QlAdoption *same = g_hash_table_lookup(log->adoptions, &adoption);
    if (!same || same->number < adoption.number)
        g_hash_table_add(log->adoptions, g_memdup2(&adoption, sizeof adoption));
}

static QlListedChain *unended(const QlRecordReading *reading, const QlId *id)
{
    QlListedChain *chain = g_hash_table_lookup(reading->ledger->chains_by_id, id);
    return chain && !chain->has_end && !chain->lost ? chain : NULL;
}

static guint64 announced_by(const QlRecordReading *reading, const QlListedChain *chain)
{
    const QlListedLog *log = reading->ledger->logs->pdata[chain->log_index];
    return chain == log->adopter ? log->announced : 0;
}

static void add_adoption(QlRecordReading *reading, const QlRecord *record)
{
    const QlListedChain *named = g_hash_table_lookup(reading->ledger->chains_by_id, &record->chain);
    /* The chain's close, and the true digest, may have been in a volume that is pruned or cut. */
    if (named ? MAX(reading->last_bare, reading->last_cut) >= named->volume
              : reading->last_bare > 0)
        return;
    const QlListedChain *chain = unended(reading, &record->chain);
    if (chain && record->number >= 1 && record->number <= announced_by(reading, chain) &&
        g_hash_table_add(reading->taken,
                         g_strdup_printf("%u %" G_GUINT64_FORMAT, chain->index, record->number)))
        keep_adoption(reading->ledger->logs->pdata[chain->log_index], record);
    else
        add_flaw(reading, QL_FLAW_FALSE_ADOPTION, record);
}

QlCrash *ql_records_crash(QlRecordReading *reading)
{
    if (!reading->crash)
        g_ptr_array_add(reading->ledger->crashes, reading->crash = ql_crash_new());
    return reading->crash;
}

QlListedChain *ql_records_add_end(QlRecordReading *reading, const QlMark *end)
{
    QlListedChain *chain = unended(reading, &end->chain);
    bool may_be_pruned = reading->last_bare > 0 &&
                         !g_hash_table_contains(reading->ledger->chains_by_id, &end->chain);
    QlCrash *crash =
        end->doubt != QL_NONE && (chain || may_be_pruned) ? ql_records_crash(reading) : NULL;
    if (crash)
        ql_crash_add_end(crash, end);
    if (chain) {
        chain->end = *end;
        chain->has_end = true;
        chain->crash = crash;
    }
    return chain;
}

static void end_chain(QlRecordReading *reading, const QlRecord *record, QlStamp at)
{
    QlMark close;
    QlListedChain *chain = NULL;
    if (record->kind == QL_RECORD_LOST)
        chain = unended(reading, &record->chain);
    else if (ql_mark_parse(record->enclosed, &close) && close.kind == QL_MARK_CLOSE)
        chain = ql_records_add_end(reading, &close);
    else
        add_flaw(reading, QL_FLAW_LATER_CLOSE, record);
    if (chain) {
        chain->ended_at = at;
        chain->lost = !chain->has_end;
        reading->adopting -= announced_by(reading, chain) > 0;
    }
}

static void add_drop(QlRecordReading *reading, const QlRecord *record, QlStamp at)
{
    QlDrop drop = {record->count, record->volume, record->record, record->time, at};
    g_array_append_val(ql_checked_ledger_log(reading->ledger, record->log)->drops, drop);
}

static void tell(const QlRecordReading *reading, const QlRecord *record,
                 const QlPreceding *preceding, const QlListedChain *chain)
{
    const QlListener *listener = reading->ledger->flaws.listener;
    listener->record(listener->data, record, preceding, chain);
}

QlStamp ql_records_add(QlRecordReading *reading, const QlRecord *record, const QlBlock *state)
{
    check_silence(reading, record);
    QlPreceding preceding = reading->preceding;
    reading->preceding.is_continuous = true;
    reading->preceding.time = record->time;
    reading->count += record->kind != QL_RECORD_VOLUME && record->kind != QL_RECORD_END;
    QlStamp at = stamp(reading, record);
    const QlListedChain *chain = NULL;
    if (record->extended)
        add_flaw(reading, QL_FLAW_LATER_RECORD, record);
    if (record->kind == QL_RECORD_VOLUME)
        check_host(reading, record);
    else if (record->kind == QL_RECORD_BEAT)
        add_beat(reading, record);
    else if (record->kind == QL_RECORD_OPEN)
        chain = add_chain(reading, record, state, at);
    else if (record->kind == QL_RECORD_ADOPT)
        add_adoption(reading, record);
    else if (record->kind == QL_RECORD_CLOSE || record->kind == QL_RECORD_LOST)
        end_chain(reading, record, at);
    else if (record->kind == QL_RECORD_DROP)
        add_drop(reading, record, at);
    tell(reading, record, &preceding, chain);
    return at;
}

void ql_records_add_head(QlRecordReading *reading, const QlRecord *head)
{
    QlCheckedLedger *ledger = reading->ledger;
    if (head->extended)
        ql_flaws_add(&ledger->flaws, (QlFlaw){QL_FLAW_LATER_SNAPSHOT});
    check_silence(reading, head);
    tell(reading, head, &reading->preceding, NULL);
    ledger->time = head->time;
    ledger->challenge = head->challenge[0] ? g_strdup(head->challenge) : NULL;
}
