/* RFC 5424 structured data, in an order that does not depend on the daemons. */
#ifndef QL_WIRE_SDATA_H
#define QL_WIRE_SDATA_H

#include "format/text.h"

#define QL_DATA_MAX 64

/* An element, if `name` is empty, or one of its parameters. `value` is still escaped. */
typedef struct {
    QlSpan id, name, value;
} QlDatum;

typedef struct {
    guint count;
    QlDatum items[QL_DATA_MAX]; /* by id, then by name */
} QlData;

static inline QlSpan ql_span_of_text(QlText text)
{
    return ql_span(text.length ? text.bytes : "", text.length);
}

static inline QlText ql_text_of_span(QlSpan span)
{
    return (QlText){(const char *)span.data, span.length};
}

static inline bool ql_span_is(QlSpan span, const char *word)
{
    return span.length == strlen(word) && memcmp(span.data, word, span.length) == 0;
}

/* Reads the "-" or the elements at the start of `text`, and returns their length. Returns 0 if they
 * are malformed, too many or repeated. */
size_t ql_data_parse(QlSpan text, QlData *data);
/* The same for a whole field, which may be empty. */
bool ql_data_parse_field(QlText field, QlData *data);
/* Fails if it is there already, or there is no room. */
bool ql_data_add(QlData *data, QlDatum datum);
/* Writes the value with its escapes undone, and returns the end. */
uint8_t *ql_datum_unescape(const QlDatum *datum, uint8_t *out);

#endif
