/* Every line of a collector's file has one, so it is read by position and with few branches. */
#include "wire/stamp.h"

#include "format/bounds.h"

#define SECONDS_END (sizeof "2026-12-01T08:00:00" - 1)
#define ZONE_LENGTH (sizeof "+01:00" - 1)
#define FRACTION_DIGITS 6
#define MOST_FRACTION_DIGITS 9

/* Of two digits, or 100 or more if they are not that. */
static inline unsigned pair(const uint8_t *at)
{
    unsigned tens = at[0] - (unsigned)'0';
    unsigned ones = at[1] - (unsigned)'0';
    return MAX(tens, ones) < 10 ? tens * 10 + ones : 100;
}

/* In days since 1970, or -1. */
static gint64 read_date(const uint8_t *at)
{
    static const unsigned before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    unsigned century = pair(at);
    unsigned within = pair(at + 2);
    unsigned year = century * 100 + within;
    unsigned month = pair(at + 5);
    unsigned day = pair(at + 8);
    unsigned leap = (within ? within : century) % 4 == 0;
    if (MAX(century, within) > 99 || year < 1970 || at[4] != '-' || at[7] != '-' ||
        month - 1 > 11 || day - 1 >= before[month] - before[month - 1] + (month == 2 ? leap : 0))
        return -1;
    unsigned leap_days = (year - 1969) / 4 - (year - 1901) / 100 + (year - 1601) / 400;
    return (year - 1970) * 365 + leap_days + before[month - 1] + (month > 2 ? leap : 0) + day - 1;
}

/* HH:MM in seconds, or -1. */
static inline gint64 read_clock(const uint8_t *at)
{
    gint64 hours = pair(at);
    gint64 minutes = pair(at + 3);
    return hours < 24 && at[2] == ':' && minutes < 60 ? hours * 3600 + minutes * 60 : -1;
}

/* Returns where it ends, or 0. */
static size_t read_fraction(QlSpan text, gint64 *fraction)
{
    static const gint64 units[MOST_FRACTION_DIGITS] = {100000, 10000, 1000, 100, 10, 1};
    const uint8_t *digits = text.data + SECONDS_END + 1;
    size_t most = MIN(text.length - SECONDS_END - 1, MOST_FRACTION_DIGITS);
    size_t count = 0;
    gint64 value = 0;
    for (; count < most && digits[count] - (unsigned)'0' < (count < FRACTION_DIGITS ? 10 : 1);
         count++)
        value += units[count] * (digits[count] - '0');
    *fraction = value;
    return count > 0 ? SECONDS_END + 1 + count : 0;
}

size_t ql_stamp_parse(QlSpan text, gint64 *time)
{
    const uint8_t *at = text.data;
    if (text.length <= SECONDS_END)
        return 0;
    gint64 days = read_date(at);
    gint64 clock = read_clock(at + 11);
    unsigned seconds = pair(at + 17);
    gint64 fraction = 0;
    size_t end = at[SECONDS_END] == '.' ? read_fraction(text, &fraction) : SECONDS_END;
    if (days < 0 || at[10] != 'T' || clock < 0 || at[16] != ':' || seconds > 60 || end == 0 ||
        end == text.length)
        return 0;
    bool has_zone = (at[end] == '+' || at[end] == '-') && text.length - end >= ZONE_LENGTH;
    gint64 zone = has_zone ? read_clock(at + end + 1) : 0;
    if (has_zone ? zone < 0 : at[end] != 'Z')
        return 0;
    *time = (days * QL_DAY_SECONDS + clock + seconds + (at[end] == '+' ? -zone : zone)) *
                QL_MICROSECONDS +
            fraction;
    return end + (has_zone ? ZONE_LENGTH : 1);
}
