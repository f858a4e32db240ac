/* A proof has one length, so each is overwritten in place. */
#include "reseal.h"

#include "format/entry.h"
#include "format/keytree.h"
#include "format/mark.h"
#include "input.h"
#include "io/evidence.h"

/* Keys further on take too long to reach for every input. */
#define MOST_VOLUMES 64
#define MOST_POSITIONS 100000

typedef struct {
    const QlKey *key;
    GHashTable *seeds; /* QlId to the chain's first state */
    QlHash snapshot;
    bool changed;
} Resealer;

static void overwrite_hex(Resealer *resealer, const uint8_t *at, const void *value, size_t size)
{
    char digits[2 * QL_HASH_SIZE];
    ql_hex_encode(value, size, digits);
    resealer->changed |= memcmp(at, digits, 2 * size) != 0;
    memcpy((uint8_t *)at, digits, 2 * size);
}

static QlBlock commit_to_nothing(QlPlace place)
{
    g_autoptr(GString) line = g_string_new("-");
    ql_proof_append(line, place, NULL);
    QlSpan text;
    QlProof proof;
    g_assert_true(ql_proof_split(span_of_string(line), &text, &proof));
    return proof.commit;
}

static void overwrite_proof(Resealer *resealer, QlSpan text, QlPlace place, QlBlock commit)
{
    static const char label[] = "quicklog 1 control";
    guint64 position = GUINT64_TO_LE(place.position);
    QlSpan parts[] = {ql_span(label, sizeof label), ql_span(&position, sizeof position),
                      ql_span(&commit, sizeof commit), text};
    QlBlock key;
    QlHash mac;
    ql_state_derive(place.state, place.use, &key);
    ql_hmac(ql_span(&key, sizeof key), parts, G_N_ELEMENTS(parts), &mac);

    const uint8_t *at = text.data + text.length + strlen(" commit=");
    overwrite_hex(resealer, at, &commit, sizeof commit);
    overwrite_hex(resealer, at + 2 * sizeof commit + strlen(" mac="), &mac, sizeof mac);
}

/* The commitment to an interval that has entries is kept, and holds if they are unchanged. */
static void reseal_mark(Resealer *resealer, QlSpan line)
{
    QlMark mark;
    QlSpan text;
    if (!ql_mark_parse(line, &mark) || !ql_proof_split(line, &text, &mark.proof))
        return;
    const QlBlock *seed = g_hash_table_lookup(resealer->seeds, &mark.chain);
    if (!seed || mark.pos > MOST_POSITIONS)
        return;
    QlBlock state = *seed;
    ql_state_advance(&state, mark.pos - 1);
    QlPlace place = {&state, mark.pos, mark.kind == QL_MARK_HEAD ? QL_USE_HEAD : QL_USE_CONTROL};
    if (mark.kind == QL_MARK_HEAD)
        overwrite_hex(resealer, text.data + text.length - 2 * sizeof(QlHash), &resealer->snapshot,
                      sizeof(QlHash));
    overwrite_proof(resealer, text, place,
                    mark.lines ? mark.proof.commit : commit_to_nothing(place));
}

static QlBlock state_before(const QlKey *key, const QlRecord *record)
{
    QlHash outer;
    QlBlock state;
    ql_keytree_first_outer(key, QL_TREE_SEALING, QL_BRANCH_FILES, &outer);
    for (guint64 volume = 1; volume <= record->volume; volume++)
        ql_keytree_open_volume(&outer, QL_TREE_SEALING, volume, &state);
    ql_state_advance(&state, record->record - 1);
    return state;
}

static void reseal_record(Resealer *resealer, const QlRecord *record)
{
    if (record->volume > MOST_VOLUMES || record->record > MOST_POSITIONS)
        return;
    QlBlock state = state_before(resealer->key, record);
    if (record->kind == QL_RECORD_OPEN) {
        QlBlock *seed = g_new(QlBlock, 1);
        ql_keytree_chain_seed(&state, record->text, seed);
        g_hash_table_insert(resealer->seeds, g_memdup2(&record->chain, sizeof(QlId)), seed);
    } else if (record->kind == QL_RECORD_CLOSE) {
        reseal_mark(resealer, record->enclosed);
    } else if (record->kind == QL_RECORD_HEAD) {
        ql_sha256(record->text.data, record->text.length, &resealer->snapshot);
    }
    QlUse use = record->kind == QL_RECORD_HEAD ? QL_USE_HEAD : QL_USE_CONTROL;
    QlPlace place = {&state, record->record, use};
    overwrite_proof(resealer, record->text, place, commit_to_nothing(place));
}

static void reseal_open_entry(Resealer *resealer, const QlRecord *record)
{
    QlPlace place = {g_hash_table_lookup(resealer->seeds, &record->chain), 1, QL_USE_CONTROL};
    if (record->kind == QL_RECORD_OPEN && place.state)
        overwrite_proof(resealer, record->text, place, commit_to_nothing(place));
}

static void reseal_line(Resealer *resealer, QlSpan line, bool in_ledger)
{
    QlRecord record;
    if (!ql_record_parse(line, &record))
        reseal_mark(resealer, line);
    else if (in_ledger || record.kind == QL_RECORD_HEAD)
        reseal_record(resealer, &record);
    else
        reseal_open_entry(resealer, &record);
}

/* In a tag file, a control entry follows tags, not an LF. */
static void reseal_text(Resealer *resealer, QlSpan rest, bool in_ledger)
{
    const uint8_t *start;
    while ((start = memmem(rest.data, rest.length, QL_CONTROL_PREFIX, strlen(QL_CONTROL_PREFIX)))) {
        input_take(&rest, (size_t)(start - rest.data));
        reseal_line(resealer, input_take(&rest, ql_first_line(rest).length), in_ledger);
    }
}

static void reseal_parts(Resealer *resealer, const GPtrArray *bundle, bool in_ledger)
{
    for (guint i = 0; i < bundle->len; i++) {
        const Part *part = bundle->pdata[i];
        if (in_ledger == (bool)g_str_has_prefix(part->name, QL_DIR_LEDGER "/"))
            reseal_text(resealer, span_of_string(part->bytes), in_ledger);
    }
}

bool reseal_export(const GPtrArray *bundle, const QlKey *key)
{
    if (ql_key_is_public(key))
        return false;
    g_autoptr(GHashTable) seeds = g_hash_table_new_full(ql_id_hash, ql_id_equal, g_free, g_free);
    Resealer resealer = {key, seeds};
    ql_sha256(QL_DAMAGED_HEAD, strlen(QL_DAMAGED_HEAD), &resealer.snapshot);
    reseal_parts(&resealer, bundle, true);
    reseal_parts(&resealer, bundle, false);
    return resealer.changed;
}
