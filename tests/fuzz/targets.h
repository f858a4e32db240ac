/* A target gives any bytes to one parser, asserts what must hold of the result, and returns whether
 * the parser took them. Its seeds are in corpus/NAME. */
#ifndef QL_FUZZ_TARGETS_H
#define QL_FUZZ_TARGETS_H

#include "format/text.h"

typedef struct {
    const char *name;
    bool (*run)(QlSpan input);
    bool little_endian; /* its seeds hold integers in that order */
} Target;

/* Ends with a NULL name. */
extern const Target fuzz_targets[];

bool fuzz_accept(QlSpan input);
bool fuzz_anchor(QlSpan input);
bool fuzz_entry(QlSpan input);
bool fuzz_export(QlSpan input);
bool fuzz_extract(QlSpan input);
bool fuzz_fields(QlSpan input);
bool fuzz_keyfile(QlSpan input);
bool fuzz_ledgerkey(QlSpan input);
bool fuzz_mark(QlSpan input);
bool fuzz_names(QlSpan input);
bool fuzz_printable(QlSpan input);
bool fuzz_reader(QlSpan input);
bool fuzz_record(QlSpan input);
bool fuzz_slot(QlSpan input);
bool fuzz_stream(QlSpan input);
bool fuzz_tar(QlSpan input);
bool fuzz_time(QlSpan input);
bool fuzz_unpack(QlSpan input);

#endif
