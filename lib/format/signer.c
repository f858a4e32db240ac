#include "format/signer.h"

#include "crypto/secret.h"

static void derive(const QlBlock *state, const char *label, void *out, size_t size)
{
    QlBlock key;
    ql_state_derive(state, QL_USE_CONTROL, &key);
    ql_hkdf(ql_span(&key, sizeof key), label, ql_span_of(""), out, size);
    ql_secret_wipe(&key, sizeof key);
}

static void derive_seed(QlSignature signature, const QlBlock *state, QlHash *seed)
{
    derive(state,
           signature == QL_SIGNATURE_ED25519 ? "quicklog 1 ed25519 key" : "quicklog 1 ibs seed",
           seed, sizeof *seed);
}

void ql_signer_salt(const QlBlock *state, QlBlock *salt)
{
    derive(state, "quicklog 1 salt", salt, sizeof *salt);
}

void ql_signer_public(QlSignature signature, const QlBlock *state, QlPublicKey *out)
{
    QlHash seed;
    derive_seed(signature, state, &seed);
    if (signature == QL_SIGNATURE_ED25519)
        ql_ed25519_public(&seed, out);
    else
        ql_ibs_public(&seed, out);
    ql_secret_wipe(&seed, sizeof seed);
}

void ql_signer_announce(QlSigner signer, QlKeyList *list)
{
    QlTargets targets = ql_series_targets(signer.signature, signer.serial);
    QlBlock state = *signer.state;
    guint64 reached = signer.serial;
    for (list->count = 0; list->count < targets.count; list->count++) {
        guint64 serial = ql_series_first_serial(signer.signature, targets.generations[list->count]);
        ql_state_advance(&state, serial - reached);
        reached = serial;
        ql_signer_public(signer.signature, &state, &list->keys[list->count]);
    }
    ql_secret_wipe(&state, sizeof state);
}

static void toggle_mask(const QlBlock *state, QlIbsKey *key)
{
    QlHash mask;
    derive(state, "quicklog 1 ibs mask", &mask, sizeof mask);
    for (size_t i = 0; i < sizeof mask; i++)
        key->scalar.bytes[i] ^= mask.bytes[i];
    ql_secret_wipe(&mask, sizeof mask);
}

static guint64 place_in_generation(QlSigner signer)
{
    return (signer.serial - 1) % QL_IBS_SPAN;
}

/* `seed` is the generation's only at its first serial. */
static void sign_by_identity(QlSigner signer, const QlHash *seed, QlSpan message, QlSig *sig)
{
    QlPublicKey master = signer.stock->master;
    QlIbsKey key;
    if (place_in_generation(signer) == 0) {
        ql_ibs_public(seed, &master);
        ql_ibs_extract(seed, &master, signer.serial, &key);
    } else {
        key = signer.stock->keys[place_in_generation(signer) - 1];
        toggle_mask(signer.state, &key);
    }
    ql_ibs_sign(&master, signer.serial, &key, message, sig->bytes);
    ql_secret_wipe(&key, sizeof key);
}

void ql_signer_sign(QlSigner signer, const QlStatement *statement, QlSig *sig)
{
    g_autoptr(GString) text = g_string_sized_new(QL_MARK_MAX);
    ql_statement_write(statement, text);
    QlSpan message = ql_span(text->str, text->len);
    QlHash seed;
    derive_seed(signer.signature, signer.state, &seed);
    sig->size = signer.signature == QL_SIGNATURE_ED25519 ? QL_ED25519_SIZE : QL_IBS_SIZE;
    if (signer.signature == QL_SIGNATURE_ED25519)
        ql_ed25519_sign(&seed, message, sig->bytes);
    else
        sign_by_identity(signer, &seed, message, sig);
    ql_secret_wipe(&seed, sizeof seed);
}

/* A key is masked before it is stored, so a kill leaves none in the clear. */
void ql_signer_restock(QlSigner signer, QlStock *stock)
{
    if (signer.signature != QL_SIGNATURE_GALINDO_GARCIA || place_in_generation(signer) != 0)
        return;
    QlHash seed;
    QlBlock state = *signer.state;
    QlIbsKey key;
    derive_seed(signer.signature, signer.state, &seed);
    ql_ibs_public(&seed, &stock->master);
    for (size_t i = 0; i < G_N_ELEMENTS(stock->keys); i++) {
        ql_state_advance(&state, 1);
        ql_ibs_extract(&seed, &stock->master, signer.serial + 1 + i, &key);
        toggle_mask(&state, &key);
        stock->keys[i] = key;
    }
    ql_secret_wipe(&seed, sizeof seed);
    ql_secret_wipe(&state, sizeof state);
}

void ql_signer_seal_mark(QlSigner signer, const QlMark *mark, const QlBlock *commit, GString *line)
{
    QlMark sealed = *mark;
    sealed.proof = (QlProof){*commit};
    /* An idle chain's head must not tell the salt of entries that are yet to be chosen. */
    if (mark->lines > 0)
        ql_signer_salt(signer.state, &sealed.proof.salt);
    if (mark->kind == QL_MARK_CHECKPOINT)
        ql_signer_announce(signer, &sealed.proof.keys);
    QlStatement statement;
    ql_statement_of_mark(&sealed, &statement);
    ql_signer_sign(signer, &statement, &sealed.proof.sig);
    ql_mark_write(&sealed, line);
    ql_proof_write(&sealed.proof, line);
}
