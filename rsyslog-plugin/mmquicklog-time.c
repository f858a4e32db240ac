/* A message keeps the zone and the digits of its time, unless another daemon would misread them. */
#include "mmquicklog.h"
#include "module.h"

#define FRACTION_DIGITS 6

static datetime_if_t times = {.ifVersion = datetimeCURR_IF_VERSION};

rsRetVal ql_stamps_init(void)
{
    return ql_module_use("datetime", &times);
}

/* In microseconds, or -1 if rsyslog would garble it, as it does one of more than six digits. */
static gint64 fraction_of(const struct syslogTime *stamp)
{
    static const gint64 units[FRACTION_DIGITS + 1] = {0, 100000, 10000, 1000, 100, 10, 1};
    uchar digits = (uchar)stamp->secfracPrecision;
    gint64 fraction = digits <= FRACTION_DIGITS ? stamp->secfrac * units[digits] : -1;
    return fraction >= 0 && fraction < G_USEC_PER_SEC ? fraction : -1;
}

static bool has_real_zone(const struct syslogTime *stamp)
{
    return stamp->OffsetMode == 'Z' ||
           ((stamp->OffsetMode == '+' || stamp->OffsetMode == '-') &&
            (uchar)stamp->OffsetHour < 24 && (uchar)stamp->OffsetMinute < 60);
}

static bool has_real_day(const struct syslogTime *stamp)
{
    bool is_in_any_month = stamp->day >= 1 && stamp->day <= 28;
    return is_in_any_month ? stamp->month >= 1 && stamp->month <= 12
                           : g_date_valid_dmy((GDateDay)stamp->day, (GDateMonth)stamp->month,
                                              (GDateYear)stamp->year);
}

static bool is_real(const struct syslogTime *stamp)
{
    return (uchar)stamp->hour < 24 && (uchar)stamp->minute < 60 && (uchar)stamp->second < 60 &&
           has_real_day(stamp) && has_real_zone(stamp);
}

/* Since 1970. Years that start in March have their leap day last. */
static gint64 days_of(const struct syslogTime *stamp)
{
    static const gint64 days_before_1970 = 719468;
    bool is_early = stamp->month <= 2;
    unsigned year = (unsigned)MAX(stamp->year - is_early, 0);
    unsigned month = (unsigned)(stamp->month + (is_early ? 9 : -3));
    unsigned before = year * 365 + year / 4 - year / 100 + year / 400 + (month * 153 + 2) / 5;
    return before - days_before_1970 + stamp->day - 1;
}

/* rsyslog's own conversion logs an error for each time before 1970. */
gint64 ql_stamp_read(struct syslogTime *stamp)
{
    gint64 east = stamp->OffsetMode == 'Z' ? 0 : stamp->OffsetHour * 60 + stamp->OffsetMinute;
    gint64 minutes = (days_of(stamp) * 24 + stamp->hour) * 60 + stamp->minute +
                     (stamp->OffsetMode == '-' ? east : -east);
    gint64 fraction = fraction_of(stamp);
    if (fraction < 0 || !is_real(stamp))
        stamp->timeType = 0;
    return (minutes * 60 + stamp->second) * G_USEC_PER_SEC + MAX(fraction, 0);
}

struct syslogTime ql_stamp_in_utc(gint64 time)
{
    struct timeval value = {time / G_USEC_PER_SEC, time % G_USEC_PER_SEC};
    struct syslogTime stamp = {0};
    times.timeval2syslogTime(&value, &stamp, TIME_IN_UTC);
    return stamp;
}
