#include "format/series.h"

#define LONGEST_STRIDE 1024

const char *ql_signature_word(unsigned signature)
{
    static const char *const words[QL_SIGNATURES] = {"hmac", "ed25519", "galindo-garcia"};
    return signature < QL_SIGNATURES ? words[signature] : NULL;
}

bool ql_signature_parse(const char *word, QlSignature *signature)
{
    for (QlSignature each = 0; each < QL_SIGNATURES; each++)
        if (g_str_equal(word, ql_signature_word(each))) {
            *signature = each;
            return true;
        }
    return false;
}

static guint64 span_of(QlSignature signature)
{
    return signature == QL_SIGNATURE_GALINDO_GARCIA ? QL_IBS_SPAN : 1;
}

guint64 ql_series_generation(QlSignature signature, guint64 serial)
{
    return (serial + span_of(signature) - 1) / span_of(signature);
}

guint64 ql_series_first_serial(QlSignature signature, guint64 generation)
{
    return generation == 0 ? 0 : (generation - 1) * span_of(signature) + 1;
}

/* Logcrypt 6.2: the last key of a stock announces the next master key. The first and the middle one
 * do so too, so that neither two lost lines nor a gap shorter than a stock end the chain. */
static bool announces_master(guint64 serial)
{
    return serial % (QL_IBS_SPAN / 2) == 0 || serial % QL_IBS_SPAN == 1;
}

QlTargets ql_series_targets(QlSignature signature, guint64 serial)
{
    guint64 generation = ql_series_generation(signature, serial);
    if (signature == QL_SIGNATURE_GALINDO_GARCIA)
        return (QlTargets){announces_master(serial), {generation + 1}};
    QlTargets targets = {1, {generation + 1}};
    for (guint64 stride = 1; stride <= LONGEST_STRIDE && generation % stride == 0; stride *= 4)
        targets.generations[targets.count++] = generation + 2 * stride;
    return targets;
}

void ql_field_keys(QlFields *fields, const char *name, QlKeyList *list)
{
    list->count = (guint8)ql_field_items(fields, name, list->keys, sizeof(QlPublicKey), list->count,
                                         QL_ANNOUNCED_MAX);
}

void ql_field_sig(QlFields *fields, QlSig *sig)
{
    sig->size = (guint8)ql_field_items(fields, "sig", sig->bytes, 1, sig->size, sizeof sig->bytes);
    fields->failed |= sig->size != QL_ED25519_SIZE && sig->size != QL_IBS_SIZE;
}
