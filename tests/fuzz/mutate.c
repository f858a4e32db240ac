#include "mutate.h"

#include "format/entry.h"

static gsize below(GRand *random, gsize limit)
{
    return (gsize)g_rand_int_range(random, 0, (gint32)limit);
}

void mutate_bytes(GString *bytes, GRand *random)
{
    static const char telling[] = "0123456789 \n\r-%#/\xff";
    gsize at = below(random, bytes->len);
    gsize most = (gsize)1 << below(random, 10);
    gsize length = 1 + below(random, MIN(bytes->len - at, most));
    switch (below(random, 5)) {
    case 0:
        bytes->str[at] = (char)(bytes->str[at] ^ 1 << below(random, 8));
        break;
    case 1:
        bytes->str[at] = telling[below(random, sizeof telling)];
        break;
    case 2:
        g_string_erase(bytes, (gssize)at, (gssize)length);
        break;
    case 3:
        g_string_insert_len(bytes, (gssize)at, bytes->str + at, (gssize)length);
        break;
    default:
        g_string_truncate(bytes, at);
    }
}

/* The length of the number, or of the "-" for none, that is a field's whole value. Otherwise 0. */
static gsize number_length(const char *value)
{
    gsize length = *value == '-' ? 1 : strspn(value, G_CSET_DIGITS);
    return value[length] == ' ' ? length : 0;
}

/* Each is as likely. */
static const char *pick_number(const GString *bytes, GRand *random)
{
    const char *picked = NULL;
    gsize seen = 0;
    for (gsize at = 0; at < bytes->len; at++)
        if (bytes->str[at] == '=' && number_length(bytes->str + at + 1) > 0 &&
            below(random, ++seen) == 0)
            picked = bytes->str + at + 1;
    return picked;
}

static guint64 pick_value(guint64 old, GRand *random)
{
    static const guint64 limits[] = {
        1,
        QL_INTERVAL_MAX_LINES,
        QL_INTERVAL_MAX_BYTES,
        QL_VOLUME_MAX_RECORDS,
        QL_CHAIN_MAX_POSITIONS,
        QL_STORED_MAX,
        QL_TIME_MAX,
        QL_NUMBER_MAX,
    };
    static const guint64 steps[] = {1, 2, 5, 17, QL_BEAT_SECONDS + 1, 400, 3 * QL_DAY_SECONDS};
    guint64 step = steps[below(random, G_N_ELEMENTS(steps))];
    switch (below(random, 3)) {
    case 0:
        return old + step;
    case 1:
        return old - MIN(old, step);
    default:
        return limits[below(random, G_N_ELEMENTS(limits))] - (step & 1);
    }
}

bool mutate_number(GString *bytes, GRand *random)
{
    const char *number = pick_number(bytes, random);
    if (!number)
        return false;
    gssize at = number - bytes->str;
    g_autofree char *value = g_strdup_printf(
        "%" G_GUINT64_FORMAT, pick_value(g_ascii_strtoull(number, NULL, 10), random));
    g_string_erase(bytes, at, (gssize)number_length(number));
    g_string_insert(bytes, at, value);
    return true;
}
