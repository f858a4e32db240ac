#include "format/ring.h"

/* No series is longer, and this bounds a ring's memory. */
#define MOST_GENERATIONS QL_VOLUME_MAX_RECORDS

struct QlRing {
    QlSignature signature;
    GArray *keys; /* by generation; zeros, which neither scheme takes, where none is known */
};

static void learn(QlRing *ring, guint64 serial, const QlKeyList *list)
{
    QlTargets targets = ql_series_targets(ring->signature, serial);
    for (guint i = 0; i < MIN(list->count, targets.count); i++) {
        guint64 generation = targets.generations[i];
        if (generation > MOST_GENERATIONS)
            return;
        if (generation >= ring->keys->len)
            g_array_set_size(ring->keys, (guint)generation + 1);
        QlPublicKey *key = &g_array_index(ring->keys, QlPublicKey, generation);
        if (ql_is_zero(key, sizeof *key))
            *key = list->keys[i];
    }
}

QlRing *ql_ring_new(QlSignature signature, const QlKeyList *opening)
{
    QlRing *ring = g_new(QlRing, 1);
    *ring = (QlRing){signature, g_array_new(FALSE, TRUE, sizeof(QlPublicKey))};
    learn(ring, 0, opening);
    return ring;
}

QlRing *ql_ring_of_key(const QlKey *key)
{
    QlKeyList list = {QL_PUBLIC_KEYS};
    memcpy(list.keys, key->secret, QL_PUBLIC_KEYS * sizeof(QlPublicKey));
    return ql_ring_new(QL_SIGNATURE_ED25519, &list);
}

void ql_ring_free(QlRing *ring)
{
    g_array_unref(ring->keys);
    g_free(ring);
}

static const QlPublicKey *key_of(const QlRing *ring, guint64 serial)
{
    guint64 generation = ql_series_generation(ring->signature, serial);
    if (generation >= ring->keys->len)
        return NULL;
    const QlPublicKey *key = &g_array_index(ring->keys, QlPublicKey, generation);
    return ql_is_zero(key, sizeof *key) ? NULL : key;
}

bool ql_ring_knows(const QlRing *ring, guint64 serial)
{
    return key_of(ring, serial) != NULL;
}

static bool is_valid(const QlRing *ring, const QlPublicKey *key, const QlStatement *statement)
{
    g_autoptr(GString) text = g_string_sized_new(QL_MARK_MAX);
    ql_statement_write(statement, text);
    QlSpan message = ql_span(text->str, text->len);
    const QlSig *sig = &statement->sig;
    if (ring->signature == QL_SIGNATURE_GALINDO_GARCIA)
        return sig->size == QL_IBS_SIZE &&
               ql_ibs_verify(key, statement->serial, message, sig->bytes);
    return sig->size == QL_ED25519_SIZE && ql_ed25519_verify(key, message, sig->bytes);
}

bool ql_ring_admit(QlRing *ring, const QlStatement *statement)
{
    const QlPublicKey *key = key_of(ring, statement->serial);
    if (!key || !is_valid(ring, key, statement))
        return false;
    learn(ring, statement->serial, &statement->keys);
    return true;
}

void ql_ledger_rings_clear(QlLedgerRings *rings)
{
    g_clear_pointer(&rings->volumes, ql_ring_free);
    g_clear_pointer(&rings->records, ql_ring_free);
}

bool ql_ledger_rings_admit(QlLedgerRings *rings, const QlStatement *statement)
{
    if (statement->kind != QL_STATEMENT_VOLUME)
        return rings->records && ql_ring_admit(rings->records, statement);
    if (statement->serial <= rings->volume || !ql_ring_admit(rings->volumes, statement))
        return false;
    g_clear_pointer(&rings->records, ql_ring_free);
    rings->records = ql_ring_new(QL_SIGNATURE_ED25519, &statement->opens);
    rings->volume = statement->serial;
    return true;
}

bool ql_ledger_rings_admit_record(QlLedgerRings *rings, const QlRecord *record,
                                  QlStatement *statement)
{
    return ql_statement_of_record(record, statement) &&
           (record->kind == QL_RECORD_VOLUME || record->volume == rings->volume) &&
           ql_ledger_rings_admit(rings, statement);
}
