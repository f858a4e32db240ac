/* What each authentic ledger record adds to a case. */
#include "format/keytree.h"
#include "verify/decipher.h"
#include "verify/fresh.h"
#include "verify/memory.h"
#include "verify/window.h"

#define STEP_SECONDS 300
/* A host is rarely off for longer. */
#define LEAP_SECONDS (30 * QL_DAY_SECONDS)
#define LATE_SECONDS 5

static char *place_of(const QlRecord *record)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT,
                           record->volume, record->record, record->time);
}

void ql_history_note_time(QlHistory *history, const QlRecord *record)
{
    QlCase *audit_case = history->audit_case;
    gint64 gap = record->time - history->last_time;
    g_autofree char *identity = place_of(record);
    if (ql_fresh_judge_silence(history, record, identity))
        return;
    bool is_pause = history->promised > 0 && gap > 2 * (gint64)history->promised + LATE_SECONDS;
    if (!history->is_continuous || (gap >= -STEP_SECONDS && gap < LEAP_SECONDS && !is_pause) ||
        MAX(record->time, history->last_time) < ql_window_earliest(audit_case->audit))
        return;
    QlDraftFinding note = {QL_KIND_CLOCK_STEP, .after = history->last_time, .before = record->time,
                           .identity = identity};
    if (gap < 0) {
        ql_findings_add(audit_case->findings, &note, "the host's clock went back by %s",
                        ql_counted_duration(-gap).text);
    } else if (gap >= LEAP_SECONDS) {
        ql_findings_add(audit_case->findings, &note,
                        "the host's clock went forward by %s, or nothing ran for that long",
                        ql_counted_duration(gap).text);
    } else {
        note.kind = QL_KIND_PAUSE;
        ql_findings_add(audit_case->findings, &note, "the metronome paused for %s",
                        ql_counted_duration(gap).text);
    }
}

static QlStamp stamp(QlCase *audit_case, const QlRecord *record)
{
    if (!ql_timeline_is_return(audit_case->timeline, record->time))
        return ql_timeline_add(audit_case->timeline, record->time, false);
    g_autofree char *identity = place_of(record);
    g_autofree char *id = ql_findings_id(
        audit_case->findings, &(QlDraftFinding){QL_KIND_HELD_BY_CLOCK, .identity = identity});
    bool accepted = g_hash_table_contains(audit_case->audit->accepted, id);
    if (!accepted && !audit_case->unaccepted_step)
        audit_case->unaccepted_step = g_steal_pointer(&identity);
    return ql_timeline_add(audit_case->timeline, record->time, accepted);
}

static void report_record(QlCase *audit_case, QlKind kind, const QlRecord *record,
                          const char *fault)
{
    g_autofree char *identity = place_of(record);
    ql_findings_add(audit_case->findings,
                    &(QlDraftFinding){kind, .after = record->time, .identity = identity},
                    "record %" G_GUINT64_FORMAT " of ledger volume %" G_GUINT64_FORMAT " %s",
                    record->record, record->volume, fault);
}

static void add_volume(QlCase *audit_case, QlVolume *volume, const QlRecord *record, QlStamp at)
{
    const QlKey *key = audit_case->audit->key;
    volume->recovery = record->recovery;
    volume->opened = record->time;
    volume->opened_at = at;
    if (!g_str_equal(record->host, key->host) ||
        !ql_id_equal(&record->installation, &key->installation))
        report_record(audit_case, QL_KIND_LEDGER, record, "names another host or installation");
}

static void add_chain(QlCase *audit_case, const QlRecord *record, const QlBlock *state, QlStamp at)
{
    if (g_hash_table_contains(audit_case->chains_by_id, &record->chain)) {
        report_record(audit_case, QL_KIND_LEDGER, record, "opens a chain for the second time");
        return;
    }
    QlAuditedLog *log = ql_case_log(audit_case, record->log);
    ql_catalog_add(audit_case->catalog, log->name);
    if (record->extended)
        return;
    QlListedChain *chain = ql_listed_chain_new(record, state);
    chain->opened_at = at;
    ql_decipher_unlock(audit_case, chain, record);
    g_ptr_array_add(log->chains, chain);
    g_hash_table_insert(audit_case->chains_by_id, &chain->id, chain);
}

static void end_chain(QlCase *audit_case, const QlRecord *record, QlStamp at)
{
    QlMark close = {.chain = record->chain};
    if (record->kind == QL_RECORD_CLOSE &&
        !(ql_mark_parse(record->enclosed, &close) && close.kind == QL_MARK_CLOSE)) {
        report_record(audit_case, QL_KIND_UNSUPPORTED, record, "has a close of an unknown form");
        return;
    }
    QlListedChain *chain = g_hash_table_lookup(audit_case->chains_by_id, &close.chain);
    if (!chain || chain->has_end || chain->lost)
        return;
    chain->ended_at = at;
    chain->lost = record->kind == QL_RECORD_LOST;
    chain->has_end = !chain->lost;
    if (chain->has_end)
        chain->end = close;
}

static void add_drop(QlCase *audit_case, const QlRecord *record, QlStamp at)
{
    QlDrop drop = {record->count, record->volume, record->record, record->time, at};
    g_array_append_val(ql_case_log(audit_case, record->log)->drops, drop);
}

void ql_history_add(QlHistory *history, QlVolume *volume, const QlRecord *record,
                    const QlBlock *state)
{
    QlCase *audit_case = history->audit_case;
    ql_history_note_time(history, record);
    ql_memory_take_record(audit_case->memory, record);
    history->is_continuous = true;
    history->last_time = volume->last_time = record->time;
    volume->records++;
    ql_gaps_prove(&volume->gaps, record->record, record->record);
    volume->last_record = record->record;
    QlStamp at = stamp(audit_case, record);
    if (record->extended)
        report_record(audit_case, QL_KIND_UNSUPPORTED, record, "was written by a later release");
    switch (record->kind) {
    case QL_RECORD_VOLUME:
        add_volume(audit_case, volume, record, at);
        break;
    case QL_RECORD_BEAT:
        history->promised = record->metronome;
        break;
    case QL_RECORD_OPEN:
        add_chain(audit_case, record, state, at);
        break;
    case QL_RECORD_CLOSE:
    case QL_RECORD_LOST:
        end_chain(audit_case, record, at);
        break;
    case QL_RECORD_DROP:
        add_drop(audit_case, record, at);
        break;
    case QL_RECORD_END:
        volume->is_ended = true;
        break;
    default:
        break;
    }
}
