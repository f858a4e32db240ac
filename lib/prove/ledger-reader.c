#include "prove/ledger-reader.h"

#include "crypto/secret.h"
#include "format/keytree.h"
#include "format/ring.h"
#include "prove/skip-old-beats.h"

/* Centuries of daily volumes. Each costs a key derivation. */
#define MOST_ABSENT_VOLUMES ((guint64)1 << 17)

typedef struct {
    QlRecordReading records;
    QlWork *work;
    QlAnchorCheck *anchor;
    GArray *volumes; /* of QlCheckedVolume */
    QlHash *outer;
    QlBlock seed;        /* of the last volume read */
    QlLedgerRings rings; /* under a public key, which takes nothing but signatures */
    QlRecord stranger;   /* the first record that names another installation */
    bool has_stranger, has_authentic;
    bool has_later_volume;
} Reading;

static void add_flaw(Reading *reading, QlFlaw flaw)
{
    ql_flaws_add(&reading->records.ledger->flaws, flaw);
}

static QlCheckedVolume *last_volume(const Reading *reading)
{
    GArray *volumes = reading->volumes;
    return volumes->len > 0 ? &g_array_index(volumes, QlCheckedVolume, volumes->len - 1) : NULL;
}

static void mark_damage(QlCheckedVolume *volume)
{
    if (!volume->first_damage)
        volume->first_damage = volume->last_record + 1;
}

static bool is_proven(Reading *reading, const QlRecord *record, const QlBlock *state)
{
    if (!reading->rings.volumes)
        return ql_record_is_authentic(record, state);
    QlStatement statement;
    return ql_ledger_rings_admit_record(&reading->rings, record, &statement);
}

/* `state` is that after the volume's last record, and becomes that before this one. */
static bool is_authentic(Reading *reading, const QlCheckedVolume *volume, const QlRecord *record,
                         QlKeys *keys, QlBlock *state)
{
    if (volume->is_ended || record->volume != volume->number ||
        record->record <= volume->last_record || record->kind == QL_RECORD_HEAD ||
        (record->kind == QL_RECORD_VOLUME) != (record->record == 1))
        return false;
    return (record->record == volume->last_record + 1 ||
            ql_keys_after(keys, record->record - 1, state)) &&
           is_proven(reading, record, state);
}

static void note_stranger(Reading *reading, const QlRecord *record)
{
    const QlKey *key = reading->records.demands->key;
    if (record->kind == QL_RECORD_VOLUME && !reading->has_stranger &&
        !(ql_id_equal(&record->installation, &key->installation) &&
          g_str_equal(record->host, key->host))) {
        reading->stranger = *record;
        reading->has_stranger = true;
    }
}

static void add_record(Reading *reading, QlCheckedVolume *volume, const QlRecord *record,
                       const QlBlock *state)
{
    reading->has_authentic = true;
    QlStamp at = ql_records_add(&reading->records, record, state);
    ql_anchor_check_take_record(reading->anchor, record);
    volume->records++;
    volume->last_record = record->record;
    volume->last_time = record->time;
    volume->is_ended = record->kind == QL_RECORD_END;
    ql_gaps_prove(&volume->gaps, record->record, record->record);
    if (record->kind != QL_RECORD_VOLUME)
        return;
    volume->opened = record->time;
    volume->opened_at = at;
    QlCheckedVolume *before = last_volume(reading);
    if (record->recovery && before && before->number + 1 == volume->number)
        before->crash = ql_records_crash(&reading->records);
}

/* An anchor remembers every record, and a signed one may announce the keys of the next. A false
 * beat in the place of an adoption and of its chain's close would make room for another digest. */
static bool may_skip_beats(const Reading *reading, const QlCheckedVolume *volume)
{
    return reading->has_later_volume && !reading->anchor && !reading->rings.volumes &&
           reading->records.adopting == 0 && !volume->is_ended && !volume->first_damage &&
           ql_volume_is_old(reading->records.ledger, reading->records.demands, volume,
                            QL_LANE_ACCEPTED);
}

static void read_records(Reading *reading, QlCheckedVolume *volume, QlReader *reader)
{
    g_autoptr(QlKeys) keys = ql_keys_new(&reading->seed, &reading->work->credit);
    QlBlock current = reading->seed;
    QlRecord record;
    for (QlSpan line; (line = ql_reader_line(reader, QL_CONTROL_MAX)).length > 0;) {
        QlBlock state = current;
        bool is_parsed = ql_ends_line(line) && ql_record_parse(line, &record);
        bool is_good = is_parsed && is_authentic(reading, volume, &record, keys, &state);
        if (!is_good || record.record != volume->last_record + 1) {
            mark_damage(volume);
            reading->records.preceding.is_continuous = false;
        }
        if (is_parsed)
            note_stranger(reading, &record);
        if (!is_good)
            continue;
        add_record(reading, volume, &record, &state);
        ql_state_derive(&state, QL_USE_NEXT, &current);
        if (may_skip_beats(reading, volume))
            ql_state_advance(&current, ql_skip_old_beats(&reading->records, volume, reader));
    }
}

static bool read_volume(Reading *reading, guint64 number, GError **error)
{
    const QlEvidence *evidence = reading->work->evidence;
    g_autoptr(QlReader) reader = ql_evidence_volume(evidence, number, error);
    if (!reader)
        return false;
    QlCheckedVolume volume = {number};
    read_records(reading, &volume, reader);
    reading->records.preceding.is_continuous = volume.records > 1;
    if (reading->has_later_volume && ql_volume_is_bare(&volume))
        reading->records.last_bare = number;
    const QlCheckedVolume *before = last_volume(reading);
    if (before && !ql_volume_is_whole(before) && volume.is_ended)
        reading->records.last_cut = before->number;
    g_array_append_val(reading->volumes, volume);
    errno = ql_reader_error(reader);
    return errno == 0 || ql_fail_errno(error, "cannot read the ledger in %s", evidence->path);
}

static bool read_volumes(Reading *reading, GError **error)
{
    g_autoptr(GArray) numbers = ql_evidence_volumes(reading->work->evidence, error);
    guint64 opened = 0;
    for (guint i = 0; numbers && i < numbers->len; i++) {
        guint64 number = g_array_index(numbers, guint64, i);
        if (number - i > MOST_ABSENT_VOLUMES) {
            add_flaw(reading, (QlFlaw){QL_FLAW_FAR_VOLUME, .volume = number});
            break;
        }
        while (opened < number)
            ql_keytree_open_volume(reading->outer, QL_TREE_SEALING, ++opened, &reading->seed);
        reading->has_later_volume = i + 1 < numbers->len;
        if (!read_volume(reading, number, error))
            return false;
    }
    return numbers != NULL;
}

/* The records that announced a signed head's key may have been lost with the power. The head then
 * proves nothing, and stands only as the host's claim of that loss. */
static bool is_claim_of_loss(const Reading *reading, const QlRecord *head)
{
    const QlLedgerRings *rings = &reading->rings;
    return head->doubt && rings->volume == head->volume &&
           head->record > last_volume(reading)->last_record &&
           !ql_ring_knows(rings->records, ql_record_serial(head));
}

/* Returns what is wrong with the ledger's head, or QL_FLAW_KINDS. */
static QlFlawKind check_ledger_head(Reading *reading, QlSpan line, QlRecord *head)
{
    if (ql_span_starts(line, QL_DAMAGED_HEAD "\n"))
        return QL_FLAW_DAMAGED_STATE;
    if (!ql_ends_line(line) || !ql_record_parse(line, head) || head->kind != QL_RECORD_HEAD)
        return QL_FLAW_NO_HEAD;
    const QlCheckedVolume *last = last_volume(reading);
    if (!last || head->volume != last->number)
        return QL_FLAW_HEAD_OF_OTHER_VOLUME;
    QlBlock state = reading->seed;
    ql_state_advance(&state, head->record - 1);
    if (!is_proven(reading, head, &state))
        return is_claim_of_loss(reading, head) ? QL_FLAW_UNPROVEN_RESTART : QL_FLAW_FORGED_HEAD;
    reading->has_authentic = true;
    return head->record > last->last_record ? QL_FLAW_KINDS : QL_FLAW_OLD_HEAD;
}

/* Returns the text that the other heads must cover, which is empty if nothing says. */
static QlSpan read_ledger_head(Reading *reading, QlSpan line)
{
    QlCheckedLedger *ledger = reading->records.ledger;
    QlRecord head;
    QlFlawKind flaw = check_ledger_head(reading, line, &head);
    ledger->is_state_damaged = flaw == QL_FLAW_DAMAGED_STATE;
    if (flaw == QL_FLAW_KINDS)
        ql_records_add_head(&reading->records, &head);
    else
        add_flaw(reading,
                 (QlFlaw){flaw, .after = ledger->is_state_damaged ? ledger->last_time : 0});
    if (flaw != QL_FLAW_KINDS && flaw != QL_FLAW_UNPROVEN_RESTART)
        return ql_span_of(ledger->is_state_damaged ? QL_DAMAGED_HEAD : "");
    QlCheckedVolume *last = last_volume(reading);
    if (head.record > last->last_record + 1)
        mark_damage(last);
    ledger->has_restarted = head.doubt;
    last->crash = head.doubt ? ql_records_crash(&reading->records) : NULL;
    return head.text;
}

static bool read_heads(Reading *reading, GError **error)
{
    const QlEvidence *evidence = reading->work->evidence;
    g_autoptr(QlReader) reader = ql_evidence_heads(evidence, error);
    if (!reader)
        return false;
    reading->records.ledger->last_time = reading->records.preceding.time;
    QlSpan covered = read_ledger_head(reading, ql_reader_line(reader, QL_CONTROL_MAX));
    QlHash snapshot;
    ql_sha256(covered.data, covered.length, &snapshot);
    guint64 other_lines = 0;
    QlMark head;
    for (QlSpan line; (line = ql_reader_line(reader, QL_CONTROL_MAX)).length > 0;) {
        bool is_head =
            ql_ends_line(line) && ql_mark_parse(line, &head) && head.kind == QL_MARK_HEAD;
        const QlListedChain *chain = is_head ? ql_records_add_end(&reading->records, &head) : NULL;
        other_lines += !is_head;
        if (chain && covered.length > 0 && memcmp(&head.snapshot, &snapshot, sizeof snapshot) != 0)
            add_flaw(reading, (QlFlaw){QL_FLAW_HEAD_OF_OTHER_SNAPSHOT, .chain = chain});
    }
    if (other_lines > 0)
        add_flaw(reading, (QlFlaw){QL_FLAW_STRAY_HEADS, .count = other_lines});
    errno = ql_reader_error(reader);
    return errno == 0 || ql_fail_errno(error, "cannot read the snapshot in %s", evidence->path);
}

static bool check_key(const Reading *reading, GError **error)
{
    const QlKey *key = reading->records.demands->key;
    if (reading->has_authentic)
        return true;
    if (reading->has_stranger)
        return ql_fail(
            error, QL_ERROR_KEY,
            "wrong key: it is for host %s, installation %s, but the evidence says that it is "
            "from host %s, installation %s; give the key that 'quicklog init' wrote there",
            key->host, key->installation_text.text, reading->stranger.host,
            ql_id_text(&reading->stranger.installation).text);
    return key->kind == QL_KEY_AUDIT || ql_key_is_public(key) || reading->volumes->len == 0 ||
           ql_fail(error, QL_ERROR_KEY,
                   "wrong key, or forged evidence: no record of the ledger is authentic; give "
                   "the key of the fleet that %s's seed came from",
                   key->host);
}

bool ql_checked_ledger_read(QlCheckedLedger *ledger, const QlDemands *demands, QlWork *work,
                            QlAnchorCheck *anchor, GError **error)
{
    g_autoptr(GArray) volumes = g_array_new(FALSE, FALSE, sizeof(QlCheckedVolume));
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {
        {ledger, demands, .taken = taken}, work, anchor, volumes, ql_secret_new(sizeof(QlHash))};
    ql_keytree_first_outer(demands->key, QL_TREE_SEALING, QL_BRANCH_FILES, reading.outer);
    if (ql_key_is_public(demands->key))
        reading.rings.volumes = ql_ring_of_key(demands->key);
    bool is_read =
        read_volumes(&reading, error) && read_heads(&reading, error) && check_key(&reading, error);
    ql_ledger_rings_clear(&reading.rings);
    ql_secret_free(reading.outer);
    ql_secret_wipe(&reading.seed, sizeof reading.seed);
    if (!is_read)
        return false;
    guint64 count = ql_volumes_count(ledger, demands, volumes);
    ql_anchor_check_add_logs(anchor, ledger);
    ql_checked_ledger_settle(ledger, demands->windows);
    ledger->is_whole = ledger->time != QL_NO_TIME && count == last_volume(&reading)->number;
    return true;
}
