#include "format/proof.h"

#include "crypto/secret.h"

#define PROOF_LENGTH (sizeof " commit= mac=" - 1 + 2 * (sizeof(QlBlock) + sizeof(QlHash)))
#define SIGNATURE_FIELDS 4

static void keyed_hash(QlPlace place, const QlSpan *parts, size_t count, QlHash *out)
{
    QlBlock key;
    ql_state_derive(place.state, place.use, &key);
    ql_hmac(ql_span(&key, sizeof key), parts, count, out);
    ql_secret_wipe(&key, sizeof key);
}

static void make_commit(QlPlace place, const QlBlock *aggregate, QlBlock *commit)
{
    static const char label[] = "quicklog 1 commit";
    static const QlBlock zero;
    QlSpan parts[] = {ql_span(label, sizeof label),
                      ql_span(aggregate ? aggregate : &zero, sizeof zero)};
    QlHash hash;
    keyed_hash(place, parts, G_N_ELEMENTS(parts), &hash);
    memcpy(commit, &hash, sizeof *commit);
}

static void make_mac(QlPlace place, const QlBlock *commit, QlSpan text, QlHash *mac)
{
    static const char label[] = "quicklog 1 control";
    guint64 position = GUINT64_TO_LE(place.position);
    QlSpan parts[] = {ql_span(label, sizeof label), ql_span(&position, sizeof position),
                      ql_span(commit, sizeof *commit), text};
    keyed_hash(place, parts, G_N_ELEMENTS(parts), mac);
}

static void hmac_fields(QlFields *fields, QlProof *proof)
{
    ql_field_hex(fields, "commit", &proof->commit, sizeof proof->commit);
    ql_field_hex(fields, "mac", &proof->mac, sizeof proof->mac);
}

static void signature_fields(QlFields *fields, QlProof *proof)
{
    ql_field_optional_hex(fields, "salt", &proof->salt, sizeof proof->salt);
    ql_field_optional_hex(fields, "commit", &proof->commit, sizeof proof->commit);
    ql_field_keys(fields, "keys", &proof->keys);
    ql_field_sig(fields, &proof->sig);
}

void ql_proof_write(const QlProof *proof, GString *line)
{
    QlProof copy = *proof;
    QlFields fields = ql_fields_writing(line);
    (ql_proof_is_signed(proof) ? signature_fields : hmac_fields)(&fields, &copy);
}

void ql_proof_append(GString *line, QlPlace place, const QlBlock *aggregate)
{
    QlProof proof = {0};
    make_commit(place, aggregate, &proof.commit);
    make_mac(place, &proof.commit, ql_span(line->str, line->len), &proof.mac);
    ql_secret_scrub();
    ql_proof_write(&proof, line);
}

static bool split_at(QlSpan line, size_t at, void (*proof_fields)(QlFields *, QlProof *),
                     QlSpan *text, QlProof *proof)
{
    *text = ql_span(line.data, at);
    *proof = (QlProof){0};
    QlFields fields = ql_fields_parsing(ql_span_from(line, at));
    proof_fields(&fields, proof);
    return !fields.failed && fields.rest.length == 0;
}

bool ql_proof_split(QlSpan line, QlSpan *text, QlProof *proof)
{
    if (line.length > QL_CONTROL_MAX || line.length <= PROOF_LENGTH)
        return false;
    if (line.data[line.length - 1] == '\n')
        line.length--;
    return split_at(line, line.length - PROOF_LENGTH, hmac_fields, text, proof) ||
           split_at(line, ql_fields_before_last(line, SIGNATURE_FIELDS), signature_fields, text,
                    proof);
}

bool ql_proof_is_authentic(const QlProof *proof, QlSpan text, QlPlace place)
{
    QlHash mac;
    make_mac(place, &proof->commit, text, &mac);
    return ql_secret_equal(&mac, &proof->mac, sizeof mac);
}

bool ql_proof_commits_to(const QlProof *proof, const QlBlock *aggregate, QlPlace place)
{
    QlBlock commit;
    make_commit(place, aggregate, &commit);
    return ql_secret_equal(&commit, &proof->commit, sizeof commit);
}
