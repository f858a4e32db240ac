/* The text of a control entry, in either direction. One list of ql_field_*() calls both writes and
 * parses an entry, so the two cannot drift apart. Parsing takes only what writing would give, and
 * this is the one place where such outside bytes are read. */
#ifndef QL_FORMAT_FIELDS_H
#define QL_FORMAT_FIELDS_H

#include "format/bounds.h"
#include "format/text.h"

#define QL_CONTROL_PREFIX "#ql1 "
#define QL_NONE (-1)

typedef struct {
    GString *out; /* NULL when parsing */
    QlSpan rest;
    bool failed; /* once set, further calls do nothing */
} QlFields;

static inline QlFields ql_fields_writing(GString *out)
{
    return (QlFields){.out = out};
}

static inline QlFields ql_fields_parsing(QlSpan text)
{
    return (QlFields){.rest = text};
}

/* How much of the text precedes its last `count` fields; 0 if it has fewer. */
size_t ql_fields_before_last(QlSpan text, unsigned count);

/* The prefix and kind. A kind that is not among `names` is parsed as `count`. */
void ql_field_kind(QlFields *fields, const char *const *names, unsigned count, unsigned *kind);
void ql_field_number(QlFields *fields, const char *name, guint64 *value, guint64 max);
/* A number that is left out when it is 0. Parsing takes nothing unless it is from 1 to `max`. */
void ql_field_unless_zero(QlFields *fields, const char *name, guint64 *value, guint64 max);
void ql_field_time(QlFields *fields, const char *name, gint64 *value);
void ql_field_flag(QlFields *fields, const char *name, bool *value);
/* A number, or QL_NONE. */
void ql_field_optional(QlFields *fields, const char *name, gint64 *value);
void ql_field_hex(QlFields *fields, const char *name, void *value, size_t size);
/* Hex, with all zeros standing for none. */
void ql_field_optional_hex(QlFields *fields, const char *name, void *value, size_t size);
/* Hex of `count` items of one size, or none. Returns how many were written or parsed. */
size_t ql_field_items(QlFields *fields, const char *name, void *items, size_t size, size_t count,
                      size_t most);
void ql_field_fingerprint(QlFields *fields, const char *name, guint32 *value);
/* A string that fits `size` with its terminator. */
void ql_field_text(QlFields *fields, const char *name, char *value, size_t size);
/* All that follows " | ". */
void ql_field_enclosed(QlFields *fields, QlSpan *value);

#endif
