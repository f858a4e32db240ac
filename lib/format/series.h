/* Series of signed lines: which key checks which, and who announces it. */
#ifndef QL_FORMAT_SERIES_H
#define QL_FORMAT_SERIES_H

#include "crypto/signature.h"
#include "format/fields.h"

#include <quicklog/algorithms.h>

#define QL_SIGNATURES (QL_SIGNATURE_GALINDO_GARCIA + 1)
#define QL_IBS_SPAN 32
#define QL_ANNOUNCED_MAX 7
#define QL_CHAIN_MAX_SERIALS ((uint64_t)1 << 17)

typedef struct {
    guint8 count;
    QlPublicKey keys[QL_ANNOUNCED_MAX];
} QlKeyList;

typedef struct {
    guint8 size; /* 0 for none */
    uint8_t bytes[QL_IBS_SIZE];
} QlSig;

typedef struct {
    guint count;
    guint64 generations[QL_ANNOUNCED_MAX]; /* rising */
} QlTargets;

/* The value of `proof`; NULL past the last. */
const char *ql_signature_word(unsigned signature);
/* Leaves `signature` alone if the word is unknown. */
bool ql_signature_parse(const char *word, QlSignature *signature);

/* Serial 0, the opening, is generation 0. */
guint64 ql_series_generation(QlSignature signature, guint64 serial);
guint64 ql_series_first_serial(QlSignature signature, guint64 generation);
/* What the line with that serial announces, unless it is a head or a chain's close. */
QlTargets ql_series_targets(QlSignature signature, guint64 serial);

void ql_field_keys(QlFields *fields, const char *name, QlKeyList *list);
void ql_field_sig(QlFields *fields, QlSig *sig);

#endif
