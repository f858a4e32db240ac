#include "state/ledgersign.h"

#include "crypto/secret.h"
#include "format/signer.h"

/* Moves `outer` on by one volume, and gives the key that checks that volume's first record. */
static void open_volume(QlHash *outer, guint64 volume, QlPublicKey *out)
{
    QlBlock state;
    ql_keytree_open_volume(outer, QL_TREE_SEALING, volume, &state);
    if (out)
        ql_signer_public(QL_SIGNATURE_ED25519, &state, out);
    ql_secret_wipe(&state, sizeof state);
}

static void announce_volumes(const QlLedgerKey *key, QlKeyList *list)
{
    QlTargets targets = ql_series_targets(QL_SIGNATURE_ED25519, key->volume);
    QlHash outer = key->outer[QL_TREE_SEALING];
    list->count = 0;
    for (guint64 volume = key->volume + 1; list->count < targets.count; volume++)
        open_volume(&outer, volume,
                    volume == targets.generations[list->count] ? &list->keys[list->count++] : NULL);
    ql_secret_wipe(&outer, sizeof outer);
}

static void announce_chain(const QlBlock *ledger, QlRecord *record)
{
    QlBlock seed;
    ql_keytree_chain_seed(ledger, record->text, &seed);
    ql_signer_announce((QlSigner){record->scheme.signature, 0, &seed}, &record->opens);
    ql_secret_wipe(&seed, sizeof seed);
}

static void sign(const QlLedgerKey *key, QlRecord *record)
{
    QlSigner signer = {QL_SIGNATURE_ED25519, key->records, &key->state[QL_TREE_SEALING]};
    record->proof = (QlProof){0};
    /* A head would give away the salt of the record that takes its place. */
    if (record->kind != QL_RECORD_HEAD)
        ql_signer_salt(signer.state, &record->proof.salt);
    if (record->kind == QL_RECORD_VOLUME) {
        announce_volumes(key, &record->proof.keys);
        ql_signer_announce(signer, &record->opens);
    } else if (record->kind != QL_RECORD_HEAD) {
        ql_signer_announce(signer, &record->proof.keys);
    }
    if (record->kind == QL_RECORD_OPEN)
        announce_chain(signer.state, record);
    QlStatement statement;
    ql_statement_of_record(record, &statement);
    ql_signer_sign(signer, &statement, &record->proof.sig);
}

void ql_ledger_prove(const QlLedgerKey *key, const QlRecord *record, GString *text)
{
    if (!ql_ledgerkey_is_public(key)) {
        QlUse use = record->kind == QL_RECORD_HEAD ? QL_USE_HEAD : QL_USE_CONTROL;
        ql_proof_append(text, (QlPlace){&key->state[QL_TREE_SEALING], record->record, use}, NULL);
        return;
    }
    QlRecord sealed = *record;
    sealed.text = ql_span(text->str, text->len);
    sign(key, &sealed);
    ql_secret_scrub();
    ql_record_write_signature(&sealed, text);
}

bool ql_ledger_has_proven(const QlLedgerKey *key, const QlRecord *record)
{
    const QlBlock *state = &key->state[QL_TREE_SEALING];
    if (!ql_ledgerkey_is_public(key))
        return ql_record_is_authentic(record, state);
    QlStatement statement;
    if (!ql_statement_of_record(record, &statement) || statement.sig.size != QL_ED25519_SIZE)
        return false;
    QlPublicKey own;
    ql_signer_public(QL_SIGNATURE_ED25519, state, &own);
    g_autoptr(GString) text = g_string_new(NULL);
    ql_statement_write(&statement, text);
    return ql_ed25519_verify(&own, ql_span(text->str, text->len), statement.sig.bytes);
}

QlKey *ql_ledger_public_key(const QlKey *audit)
{
    QlKey *key = ql_secret_new(sizeof *key);
    key->kind = QL_KEY_PUBLIC;
    key->installation = audit->installation;
    key->installation_text = audit->installation_text;
    g_strlcpy(key->host, audit->host, sizeof key->host);
    QlHash outer;
    QlPublicKey keys[QL_PUBLIC_KEYS];
    ql_xmac_select();
    ql_keytree_first_outer(audit, QL_TREE_SEALING, QL_BRANCH_FILES, &outer);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        open_volume(&outer, i + 1, &keys[i]);
    memcpy(key->secret, keys, sizeof keys);
    ql_secret_wipe(&outer, sizeof outer);
    ql_secret_scrub();
    return key;
}
