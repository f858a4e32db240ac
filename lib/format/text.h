/* Ids, hex and errors as text. */
#ifndef QL_FORMAT_TEXT_H
#define QL_FORMAT_TEXT_H

#include "crypto/hash.h"
#include "quicklog.h"

#include <string.h>

typedef struct {
    uint8_t bytes[16];
} QlId;

typedef struct {
    char text[2 * sizeof(QlId) + 1];
} QlIdText;

QlIdText ql_id_text(const QlId *id);
/* For a GHashTable keyed by QlId pointers. */
guint ql_id_hash(gconstpointer id);
gboolean ql_id_equal(gconstpointer a, gconstpointer b);

/* Writes 2 * size digits and no terminator. */
void ql_hex_encode(const void *data, size_t size, char *out);
/* Reads 2 * size lower-case digits. */
bool ql_hex_decode(const char *digits, size_t size, void *out);

bool ql_is_zero(const void *data, size_t size);

static inline QlSpan ql_span(const void *data, size_t length)
{
    return (QlSpan){data, length};
}

static inline QlSpan ql_span_of(const char *text)
{
    return ql_span(text, strlen(text));
}

static inline QlSpan ql_span_from(QlSpan span, size_t offset)
{
    return ql_span(span.data + offset, span.length - offset);
}

static inline bool ql_span_starts(QlSpan span, const char *prefix)
{
    return span.length >= strlen(prefix) && memcmp(span.data, prefix, strlen(prefix)) == 0;
}

/* Empty for NULL. */
QlSpan ql_span_of_bytes(GBytes *bytes);

static inline const char *ql_plural(guint64 count, const char *one, const char *many)
{
    return count == 1 ? one : many;
}

/* Sets `error` and returns false. */
bool ql_fail(GError **error, QlError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
