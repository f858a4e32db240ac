#include "wire/seal.h"

#include "wire/scan.h"

#define LABEL_DIGITS 16
#define FRACTION_DIGITS 6
#define POSITION_DIGITS 7

typedef guint16 Pairs __attribute__((vector_size(LABEL_DIGITS)));
typedef uint8_t Half __attribute__((vector_size(LABEL_DIGITS / 2)));

const char *const ql_seal_names[QL_SEALS_MAX] = {"seal", "seal2", "seal3", "seal4"};

static char *write_number(char *out, guint32 value, unsigned digits)
{
    for (unsigned i = digits; i > 0; i--, value /= 10)
        out[i - 1] = (char)('0' + value % 10);
    return out + digits;
}

/* Eight bytes, all at once. */
static inline char *write_hex(char *out, const void *data)
{
    Half bytes;
    memcpy(&bytes, data, sizeof bytes);
    Pairs pairs = __builtin_convertvector(bytes, Pairs);
    pairs = G_BYTE_ORDER == G_LITTLE_ENDIAN ? pairs >> 4 | pairs << 8 : pairs << 4 | pairs;
    QlBytes values = (QlBytes)pairs & 15;
    QlBytes digits = values + '0' + ((QlBytes)(values > 9) & ('a' - '0' - 10));
    return mempcpy(out, &digits, sizeof digits);
}

void ql_seal_write(const QlSeal *seal, char out[static QL_SEAL_SIZE])
{
    unsigned digits = 1;
    for (guint64 limit = 10; limit <= seal->position; limit *= 10)
        digits++;
    out = write_hex(out, &seal->label);
    *out++ = ':';
    out = write_number(out, seal->position, digits);
    *out++ = ':';
    out = write_number(out, seal->fraction, seal->fraction ? FRACTION_DIGITS : 0);
    *out++ = ':';
    if (seal->has_tag)
        out = write_hex(out, seal->tag);
    if (seal->by.length > 0) {
        *out++ = ':';
        out = mempcpy(out, seal->by.data, seal->by.length);
    }
    *out = '\0';
}

/* Eight bytes, all at once: random digits would defeat the branch predictor. */
static inline bool take_hex(QlSpan *rest, void *out)
{
    QlBytes digits;
    if (rest->length < sizeof digits)
        return false;
    memcpy(&digits, rest->data, sizeof digits);
    QlBytes is_letter = (QlBytes)(digits - 'a' < 6);
    QlBytes is_valid = is_letter | (QlBytes)(digits - '0' < 10);
    Pairs pairs = (Pairs)((digits & 15) + (is_letter & 9));
    pairs = G_BYTE_ORDER == G_LITTLE_ENDIAN ? pairs << 4 | pairs >> 8 : pairs >> 4 | pairs;
    Half bytes = __builtin_convertvector(pairs, Half);
    memcpy(out, &bytes, sizeof bytes);
    *rest = ql_span_from(*rest, sizeof digits);
    return ql_scan_first(~is_valid) == sizeof digits;
}

static inline bool take_colon(QlSpan *rest)
{
    bool found = ql_span_starts(*rest, ":");
    *rest = ql_span_from(*rest, found);
    return found;
}

/* `rest` is the end of `seal`, after the label. Returns how many digits it took. */
static inline size_t take_number(QlSpan seal, QlSpan *rest, size_t most, guint32 *number)
{
    size_t digits = ql_scan_digits(seal, seal.length - rest->length, most, number);
    *rest = ql_span_from(*rest, digits);
    return digits;
}

static bool is_host(QlSpan name)
{
    for (size_t i = 0; i < name.length; i++)
        if (!g_ascii_islower(name.data[i]) && !g_ascii_isdigit(name.data[i]) &&
            name.data[i] != '.' && name.data[i] != '_' && name.data[i] != '-')
            return false;
    return name.length > 0 && name.length <= QL_HOST_MAX;
}

static bool parse_seal(QlSpan text, QlSeal *seal)
{
    QlSpan rest = text;
    if (!take_hex(&rest, &seal->label) || !take_colon(&rest) || ql_span_starts(rest, "0") ||
        take_number(text, &rest, POSITION_DIGITS, &seal->position) == 0 ||
        seal->position >= QL_CHAIN_MAX_POSITIONS || !take_colon(&rest))
        return false;
    size_t digits = take_number(text, &rest, FRACTION_DIGITS, &seal->fraction);
    if (digits != (seal->fraction ? FRACTION_DIGITS : 0) || !take_colon(&rest))
        return false;
    seal->has_tag = rest.length > 0 && !ql_span_starts(rest, ":");
    if (seal->has_tag && !take_hex(&rest, seal->tag))
        return false;
    bool has_by = take_colon(&rest);
    seal->by = rest;
    return has_by ? is_host(rest) : rest.length == 0;
}

static bool has_enterprise_number(QlSpan id)
{
    QlSpan number = ql_span_from(id, strlen(QL_ELEMENT_PREFIX));
    for (size_t i = 0; i < number.length; i++)
        if ((unsigned)(number.data[i] - '0') >= 10)
            return false;
    return number.length > 0;
}

/* The seals' names sort in their order. */
static bool add_parameter(const QlData *data, guint item, QlSeals *seals)
{
    const QlDatum *datum = &data->items[item];
    if (!ql_span_starts(datum->name, "seal")) {
        seals->is_unsealed |= ql_span_is(datum->name, "unsealed");
        return true;
    }
    if (seals->count == 0
            ? datum->name.length != strlen("seal")
            : seals->count == QL_SEALS_MAX || !ql_span_is(datum->name, ql_seal_names[seals->count]))
        return false;
    seals->items[seals->count] = item;
    return parse_seal(datum->value, &seals->seals[seals->count++]);
}

bool ql_seals_find(const QlData *data, QlSeals *seals)
{
    seals->element = ql_span_of("");
    seals->count = 0;
    seals->is_unsealed = false;
    for (guint i = 0; i < data->count; i++) {
        const QlDatum *datum = &data->items[i];
        if (datum->name.length > 0) {
            if (datum->id.data == seals->element.data && !add_parameter(data, i, seals))
                return false;
        } else if (ql_span_starts(datum->id, QL_ELEMENT_PREFIX)) {
            if (seals->element.length > 0 || !has_enterprise_number(datum->id))
                return false;
            seals->element = datum->id;
        }
    }
    return true;
}

bool ql_seal_guess_label(QlSpan line, guint64 *label)
{
    static const char before[] = " seal=";
    QlSpan rest = ql_span_from(line, MIN(line.length, strlen(before)));
    for (const uint8_t *quote; (quote = memchr(rest.data, '"', rest.length));) {
        rest = ql_span_from(rest, (size_t)(quote - rest.data) + 1);
        if (memcmp(quote - strlen(before), before, strlen(before)) == 0)
            return take_hex(&rest, label);
    }
    return false;
}

bool ql_seal_fits_time(const QlSeal *seal, gint64 time)
{
    guint32 shown = (guint32)(time % QL_MICROSECONDS);
    bool fits = shown == seal->fraction || shown == 0;
    for (guint32 unit = 10; !fits && unit < QL_MICROSECONDS; unit *= 10)
        fits = shown == seal->fraction - seal->fraction % unit;
    return fits && time >= 0;
}

/* Most fields are too short to be worth a call. */
static inline uint8_t *put(uint8_t *out, QlSpan span, uint8_t end)
{
    size_t length = span.length;
    if (length > 16) {
        memcpy(out, span.data, length);
    } else if (length >= 8) {
        memcpy(out, span.data, 8);
        memcpy(out + length - 8, span.data + length - 8, 8);
    } else if (length >= 4) {
        memcpy(out, span.data, 4);
        memcpy(out + length - 4, span.data + length - 4, 4);
    } else if (length > 0) {
        out[0] = span.data[0];
        out[length / 2] = span.data[length / 2];
        out[length - 1] = span.data[length - 1];
    }
    out[length] = end;
    return out + length + 1;
}

static inline uint8_t *put_field(uint8_t *out, QlText field, uint8_t end)
{
    return put(out, field.length ? ql_span_of_text(field) : ql_span_of("-"), end);
}

static uint8_t *put_data(uint8_t *out, const QlData *data, const QlSeals *seals, guint index)
{
    for (guint i = 0; i < data->count; i++) {
        const QlDatum *datum = &data->items[i];
        if (index < seals->count && i == seals->items[index]) {
            index++;
        } else if (datum->name.length == 0) {
            out = put(out, datum->id, '\n');
        } else {
            *out++ = ' ';
            out = ql_datum_unescape(datum, put(out, datum->name, '='));
            *out++ = '\n';
        }
    }
    return out;
}

QlSpan ql_seal_entry(const QlMessage *message, const QlData *data, const QlSeals *seals,
                     guint index, guint32 fraction, GString *out)
{
    /* The spare room is for the time, the separators, and our element before it is in `data`. */
    size_t most = message->host.length + message->program.length + message->process.length +
                  message->id.length + message->data.length + message->text.length + 128;
    if (out->len < most)
        g_string_set_size(out, most);
    guint64 time =
        GUINT64_TO_LE((guint64)(message->time - message->time % QL_MICROSECONDS) + fraction);
    uint8_t *end =
        put((uint8_t *)out->str, ql_span(&time, sizeof time), (uint8_t)message->priority);
    end = put_field(end, message->host, ' ');
    end = put_field(end, message->program, ' ');
    end = put_field(end, message->process, ' ');
    end = put_field(end, message->id, '\n');
    end = put_data(end, data, seals, index);
    *end++ = '\n';
    end = put(end, ql_span_of_text(message->text), '\n');
    return ql_span(out->str, (size_t)(end - (uint8_t *)out->str));
}
