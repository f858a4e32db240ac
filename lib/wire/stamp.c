/* Every line of a collector's file has one, so it is read by position and with few branches. */
#include "wire/stamp.h"

#include "format/bounds.h"
#include "wire/scan.h"

#define SECONDS_END (sizeof "2026-12-01T08:00:00" - 1)
#define ZONE_LENGTH (sizeof "+01:00" - 1)
#define FRACTION_DIGITS 6
#define MOST_FRACTION_DIGITS 9

/* Whether each of the first 16 bytes lies between those of two patterns. */
static inline bool is_between(const uint8_t *at, const char *lowest, const char *highest)
{
    QlBytes bytes;
    QlBytes low;
    QlBytes high;
    memcpy(&bytes, at, sizeof bytes);
    memcpy(&low, lowest, sizeof low);
    memcpy(&high, highest, sizeof high);
    return ql_scan_first((QlBytes)(bytes - low > high - low)) == sizeof bytes;
}

/* Of two digits. */
static inline unsigned pair(const uint8_t *at)
{
    return at[0] * 10U + at[1] - '0' * 11U;
}

/* Of any two bytes: 100 if they are not digits. */
static inline unsigned checked_pair(const uint8_t *at)
{
    return MAX(at[0] - (unsigned)'0', at[1] - (unsigned)'0') < 10 ? pair(at) : 100;
}

/* In days since 1970, or -1. */
static inline gint64 read_date(const uint8_t *at)
{
    static const unsigned before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    unsigned century = pair(at);
    unsigned within = pair(at + 2);
    unsigned year = century * 100 + within;
    unsigned month = pair(at + 5);
    unsigned day = pair(at + 8);
    unsigned leap = (within ? within : century) % 4 == 0;
    if (year < 1970 || month - 1 > 11 ||
        day - 1 >= before[month] - before[month - 1] + (month == 2 ? leap : 0))
        return -1;
    unsigned leap_days = year / 4 - century + century / 4 - (1969 / 4 - 19 + 19 / 4);
    return (year - 1970) * 365 + leap_days + before[month - 1] - (month > 2 ? 0 : leap) + day - 1;
}

/* Each of these reads what stands at `at`, and returns where that ends, or 0. */

static inline size_t read_fraction(QlSpan text, size_t at, guint32 *fraction)
{
    static const guint32 units[] = {0, 100000, 10000, 1000, 100, 10, 1};
    size_t count = ql_scan_digits(text, at, FRACTION_DIGITS, fraction);
    *fraction *= units[count];
    while (count < MIN(text.length - at, MOST_FRACTION_DIGITS) && text.data[at + count] == '0')
        count++;
    return count > 0 ? at + count : 0;
}

/* In seconds ahead of UTC. */
static inline size_t read_zone(QlSpan text, size_t at, gint64 *zone)
{
    const uint8_t *sign = text.data + at;
    *zone = 0;
    if (at < text.length && *sign == 'Z')
        return at + 1;
    if (text.length - at < ZONE_LENGTH || (*sign != '+' && *sign != '-'))
        return 0;
    gint64 hours = checked_pair(sign + 1);
    gint64 minutes = checked_pair(sign + 4);
    *zone = (hours * 60 + minutes) * (*sign == '+' ? 60 : -60);
    return hours < 24 && sign[3] == ':' && minutes < 60 ? at + ZONE_LENGTH : 0;
}

size_t ql_stamp_parse(QlSpan text, gint64 *time)
{
    const uint8_t *at = text.data;
    if (text.length <= SECONDS_END || !is_between(at, "0000-00-00T00:00", "9999-19-39T29:59"))
        return 0;
    gint64 days = read_date(at);
    unsigned hours = pair(at + 11);
    unsigned seconds = checked_pair(at + 17);
    guint32 fraction = 0;
    gint64 zone;
    size_t end =
        at[SECONDS_END] == '.' ? read_fraction(text, SECONDS_END + 1, &fraction) : SECONDS_END;
    if (days < 0 || hours > 23 || at[16] != ':' || seconds > 60 || end == 0 ||
        (end = read_zone(text, end, &zone)) == 0)
        return 0;
    seconds += (hours * 60 + pair(at + 14)) * 60;
    *time = (days * QL_DAY_SECONDS + seconds - zone) * QL_MICROSECONDS + fraction;
    return end;
}
