/* A message keeps the zone and the digits of its time, unless another daemon would misread them. */
#include "mmquicklog.h"
#include "module.h"

#define FRACTION_DIGITS 6

static datetime_if_t times = {.ifVersion = datetimeCURR_IF_VERSION};

rsRetVal ql_stamps_init(void)
{
    return ql_module_use("datetime", &times);
}

static bool is_real(const struct syslogTime *stamp)
{
    return stamp->second < 60 && stamp->secfracPrecision <= FRACTION_DIGITS &&
           g_date_valid_dmy((GDateDay)stamp->day, (GDateMonth)stamp->month, (GDateYear)stamp->year);
}

/* rsyslog's own conversion logs an error for each time before 1970. */
static gint64 microseconds_of(const struct syslogTime *stamp)
{
    struct tm fields = {.tm_year = stamp->year - 1900,
                        .tm_mon = stamp->month - 1,
                        .tm_mday = stamp->day,
                        .tm_hour = stamp->hour,
                        .tm_min = stamp->minute,
                        .tm_sec = stamp->second};
    gint64 offset = (stamp->OffsetHour * 60 + stamp->OffsetMinute) * (gint64)60;
    gint64 fraction = stamp->secfrac;
    for (int digits = (uchar)stamp->secfracPrecision; digits < FRACTION_DIGITS; digits++)
        fraction *= 10;
    return (timegm(&fields) + (stamp->OffsetMode == '-' ? offset : -offset)) * G_USEC_PER_SEC +
           fraction;
}

gint64 ql_stamp_read(struct syslogTime *stamp, smsg_t *message)
{
    uchar *text = (uchar *)getTimeReported(message, tplFmtRFC3339Date);
    int length = (int)strlen((char *)text);
    *stamp = (struct syslogTime){0};
    /* rsyslog garbles a fraction of more than six digits. */
    if (times.ParseTIMESTAMP3339(stamp, &text, &length) != RS_RET_OK)
        return g_ascii_strtoll(getTimeReported(message, tplFmtUnixDate), NULL, 10) * G_USEC_PER_SEC;
    if (!is_real(stamp))
        stamp->timeType = 0;
    return microseconds_of(stamp);
}

struct syslogTime ql_stamp_in_utc(gint64 time)
{
    struct timeval value = {time / G_USEC_PER_SEC, time % G_USEC_PER_SEC};
    struct syslogTime stamp = {0};
    times.timeval2syslogTime(&value, &stamp, TIME_IN_UTC);
    return stamp;
}
