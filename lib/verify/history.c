#include "verify/history.h"

#include "crypto/secret.h"
#include "format/entry.h"
#include "format/ring.h"

/* Centuries of daily volumes. Each costs a key derivation. */
#define MOST_ABSENT_VOLUMES ((guint64)1 << 17)

typedef struct {
    QlHistory history;
    QlHash *outer;
    QlBlock seed;        /* of the last volume read */
    QlLedgerRings rings; /* under a public key, which takes nothing but signatures */
    QlRecord stranger;   /* the first record that names another installation */
    bool has_stranger, has_authentic;
    bool has_later_volume;
} Reading;

static bool is_proven(Reading *reading, const QlRecord *record, const QlBlock *state)
{
    if (!reading->rings.volumes)
        return ql_record_is_authentic(record, state);
    QlStatement statement;
    return ql_ledger_rings_admit_record(&reading->rings, record, &statement);
}

static bool is_authentic(Reading *reading, const QlVolume *volume, const QlRecord *record,
                         QlKeys *keys, const QlBlock *current, QlBlock *state)
{
    if (volume->is_ended || record->volume != volume->number ||
        record->record <= volume->last_record || record->kind == QL_RECORD_HEAD ||
        (record->kind == QL_RECORD_VOLUME) != (record->record == 1))
        return false;
    *state = *current;
    return (record->record == volume->last_record + 1 ||
            ql_keys_after(keys, record->record - 1, state)) &&
           is_proven(reading, record, state);
}

static void note_stranger(Reading *reading, const QlRecord *record)
{
    const QlKey *key = reading->history.audit_case->audit->key;
    if (record->kind == QL_RECORD_VOLUME && !reading->has_stranger &&
        !(ql_id_equal(&record->installation, &key->installation) &&
          g_str_equal(record->host, key->host))) {
        reading->stranger = *record;
        reading->has_stranger = true;
    }
}

/* An anchor remembers every record, and a signed one may announce the keys of the next. */
static bool may_skim(const Reading *reading, const QlVolume *volume)
{
    const QlCase *audit_case = reading->history.audit_case;
    return reading->has_later_volume && !audit_case->memory && !reading->rings.volumes &&
           !volume->is_ended && !volume->first_damage &&
           ql_volume_may_be_pruned(audit_case, volume);
}

static void read_records(Reading *reading, QlVolume *volume, QlReader *reader)
{
    QlHistory *history = &reading->history;
    g_autoptr(QlKeys) keys = ql_keys_new(&reading->seed, &history->audit_case->credit);
    QlBlock current = reading->seed;
    QlBlock state;
    QlRecord record;
    for (QlSpan line; (line = ql_reader_line(reader, QL_CONTROL_MAX)).length > 0;) {
        bool is_parsed = ql_ends_line(line) && ql_record_parse(line, &record);
        bool is_good = is_parsed && is_authentic(reading, volume, &record, keys, &current, &state);
        if (!is_good || record.record != volume->last_record + 1) {
            volume->first_damage =
                volume->first_damage ? volume->first_damage : volume->last_record + 1;
            history->is_continuous = false;
        }
        if (is_parsed && !is_good)
            note_stranger(reading, &record);
        if (!is_good)
            continue;
        reading->has_authentic = true;
        ql_history_add(history, volume, &record, &state);
        ql_state_derive(&state, QL_USE_NEXT, &current);
        if (may_skim(reading, volume))
            ql_state_advance(&current, ql_history_skim(history, volume, reader));
    }
    history->is_continuous = volume->records > 1;
}

static bool read_volume(Reading *reading, guint64 number, GError **error)
{
    const QlEvidence *evidence = reading->history.audit_case->evidence;
    g_autoptr(QlReader) reader = ql_evidence_volume(evidence, number, error);
    if (!reader)
        return false;
    QlVolume volume = {number};
    read_records(reading, &volume, reader);
    g_array_append_val(reading->history.volumes, volume);
    errno = ql_reader_error(reader);
    return errno == 0 || ql_fail_errno(error, "cannot read the ledger in %s", evidence->path);
}

static bool read_volumes(Reading *reading, GError **error)
{
    QlCase *audit_case = reading->history.audit_case;
    g_autoptr(GArray) numbers = ql_evidence_volumes(audit_case->evidence, error);
    guint64 opened = 0;
    for (guint i = 0; numbers && i < numbers->len; i++) {
        guint64 number = g_array_index(numbers, guint64, i);
        if (number - i > MOST_ABSENT_VOLUMES) {
            ql_findings_add(audit_case->findings, &(QlDraftFinding){QL_KIND_LEDGER},
                            "the ledger has a volume %" G_GUINT64_FORMAT ", far beyond the others",
                            number);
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
static bool take_claim_of_loss(Reading *reading, const QlRecord *head, QlVolume *last)
{
    const QlLedgerRings *rings = &reading->rings;
    if (!head->doubt || !rings->records || rings->volume != head->volume ||
        head->record <= last->last_record || ql_ring_knows(rings->records, ql_record_serial(head)))
        return false;
    reading->history.audit_case->has_restarted = true;
    last->first_damage = last->first_damage ? last->first_damage : last->last_record + 1;
    return true;
}

/* Returns what is wrong with the ledger's head, or NULL. */
static const char *take_ledger_head(Reading *reading, QlSpan line, QlRecord *head)
{
    QlCase *audit_case = reading->history.audit_case;
    GArray *volumes = reading->history.volumes;
    if (!ql_ends_line(line) || !ql_record_parse(line, head) || head->kind != QL_RECORD_HEAD)
        return "the evidence has no head for the ledger, so nothing shows where the ledger ends";
    QlVolume *last = volumes->len ? &g_array_index(volumes, QlVolume, volumes->len - 1) : NULL;
    if (!last || head->volume != last->number)
        return "the ledger's head is not that of its last volume";
    QlBlock state = reading->seed;
    ql_state_advance(&state, head->record - 1);
    if (!is_proven(reading, head, &state))
        return take_claim_of_loss(reading, head, last) ? NULL
                                                       : "the ledger's head is not authentic";
    reading->has_authentic = true;
    if (head->record <= last->last_record)
        return "the ledger's head is older than its last record";
    if (head->record > last->last_record + 1 && !last->first_damage)
        last->first_damage = last->last_record + 1;
    if (head->extended)
        ql_findings_add(audit_case->findings, &(QlDraftFinding){QL_KIND_UNSUPPORTED},
                        "the snapshot was made by a later release");
    ql_history_note_time(&reading->history, head);
    audit_case->has_restarted = head->doubt;
    audit_case->report->time = head->time;
    audit_case->report->challenge = head->challenge[0] ? g_strdup(head->challenge) : NULL;
    return NULL;
}

/* Gives the hash that the other heads must cover. */
static void read_ledger_head(Reading *reading, QlSpan line, QlHash *snapshot)
{
    QlCase *audit_case = reading->history.audit_case;
    if (line.length == sizeof QL_DAMAGED_HEAD && ql_span_starts(line, QL_DAMAGED_HEAD "\n")) {
        ql_sha256(line.data, line.length - 1, snapshot);
        audit_case->is_state_damaged = true;
        GArray *volumes = reading->history.volumes;
        QlVolume last =
            volumes->len ? g_array_index(volumes, QlVolume, volumes->len - 1) : (QlVolume){0};
        g_autofree char *identity = ql_volume_identify(&last);
        audit_case->damaged_after = last.last_time;
        ql_findings_add(
            audit_case->findings,
            &(QlDraftFinding){QL_KIND_DAMAGED_STATE, .after = last.last_time, .identity = identity},
            "the host has lost the ledger's key, so nothing shows where the ledger ends");
        return;
    }
    QlRecord head = {0};
    const char *fault = take_ledger_head(reading, line, &head);
    if (fault)
        ql_findings_add(audit_case->findings, &(QlDraftFinding){QL_KIND_HEAD}, "%s", fault);
    else
        ql_sha256(head.text.data, head.text.length, snapshot);
}

static void take_chain_head(QlCase *audit_case, const QlMark *head, const QlHash *snapshot)
{
    QlListedChain *chain = g_hash_table_lookup(audit_case->chains_by_id, &head->chain);
    if (!chain || chain->has_end || chain->lost)
        return;
    chain->end = *head;
    chain->has_end = true;
    if (!ql_is_zero(snapshot, sizeof *snapshot) &&
        memcmp(&head->snapshot, snapshot, sizeof *snapshot) != 0)
        ql_findings_add(audit_case->findings, &(QlDraftFinding){QL_KIND_HEAD},
                        "the head of chain %s belongs to another snapshot",
                        ql_id_text(&chain->id).text);
}

static bool read_heads(Reading *reading, GError **error)
{
    QlCase *audit_case = reading->history.audit_case;
    g_autoptr(QlReader) reader = ql_evidence_heads(audit_case->evidence, error);
    if (!reader)
        return false;
    QlHash snapshot = {0};
    read_ledger_head(reading, ql_reader_line(reader, QL_CONTROL_MAX), &snapshot);
    guint64 strays = 0;
    QlMark head;
    for (QlSpan line; (line = ql_reader_line(reader, QL_CONTROL_MAX)).length > 0;) {
        if (ql_ends_line(line) && ql_mark_parse(line, &head) && head.kind == QL_MARK_HEAD)
            take_chain_head(audit_case, &head, &snapshot);
        else
            strays++;
    }
    if (strays > 0)
        ql_findings_add(
            audit_case->findings, &(QlDraftFinding){QL_KIND_HEAD}, "the snapshot has %s",
            ql_counted(strays, "line that is not a head", "lines that are not heads").text);
    errno = ql_reader_error(reader);
    return errno == 0 ||
           ql_fail_errno(error, "cannot read the snapshot in %s", audit_case->evidence->path);
}

static bool check_key(const Reading *reading, GError **error)
{
    const QlKey *key = reading->history.audit_case->audit->key;
    if (!reading->has_authentic && !reading->has_stranger && key->kind != QL_KEY_AUDIT &&
        !ql_key_is_public(key) && reading->history.volumes->len > 0)
        return ql_fail(error, QL_ERROR_KEY,
                       "wrong key, or forged evidence: no record of the ledger is authentic; give "
                       "the key of the fleet that %s's seed came from",
                       key->host);
    return reading->has_authentic || !reading->has_stranger ||
           ql_fail(
               error, QL_ERROR_KEY,
               "wrong key: it is for host %s, installation %s, but the evidence says that it is "
               "from host %s, installation %s; give the key that 'quicklog init' wrote there",
               key->host, key->installation_text.text, reading->stranger.host,
               ql_id_text(&reading->stranger.installation).text);
}

bool ql_history_read(QlCase *audit_case, GError **error)
{
    g_autoptr(GArray) volumes = g_array_new(FALSE, FALSE, sizeof(QlVolume));
    Reading reading = {{audit_case, volumes}, ql_secret_new(sizeof(QlHash))};
    ql_keytree_first_outer(audit_case->audit->key, QL_TREE_SEALING, QL_BRANCH_FILES, reading.outer);
    if (ql_key_is_public(audit_case->audit->key))
        reading.rings.volumes = ql_ring_of_key(audit_case->audit->key);
    bool is_read =
        read_volumes(&reading, error) && read_heads(&reading, error) && check_key(&reading, error);
    ql_ledger_rings_clear(&reading.rings);
    ql_secret_free(reading.outer);
    ql_secret_wipe(&reading.seed, sizeof reading.seed);
    if (is_read)
        ql_history_judge_volumes(&reading.history);
    return is_read;
}
