#include "prove/skip-old-beats.h"

#define CHUNK ((size_t)32768)
#define BATCH 128
/* No longer than the smallest move of the clock that the timeline takes for a step. */
#define MOST_GAP 300
#define MOST_DIGITS 12

static bool take_literal(QlSpan *rest, const char *literal, size_t length)
{
    if (rest->length < length || memcmp(rest->data, literal, length) != 0)
        return false;
    rest->data += length;
    rest->length -= length;
    return true;
}

static guint64 take_number(QlSpan *rest)
{
    guint64 value = 0;
    size_t count = 0;
    for (; count < MIN(rest->length, MOST_DIGITS) && (unsigned)(rest->data[count] - '0') < 10;
         count++)
        value = value * 10 + (guint64)(rest->data[count] - '0');
    *rest = ql_span_from(*rest, count);
    return value;
}

/* The time that a line claims, if it looks like the beat at this position. Otherwise -1. */
static gint64 time_of_beat(QlSpan line, const GString *start, guint64 position)
{
    static const char time[] = " time=";
    return take_literal(&line, start->str, start->len) && take_number(&line) == position &&
                   take_literal(&line, time, sizeof time - 1)
               ? (gint64)take_number(&line)
               : -1;
}

/* A beat's proof has one length, so its last field ends at one place. */
static bool is_of_daemon(QlSpan line)
{
    static const char field[] = " daemon=1";
    size_t tail =
        strlen(field) + strlen(" commit= mac=\n") + 2 * (sizeof(QlBlock) + sizeof(QlHash));
    return line.length > tail && ql_span_starts(ql_span_from(line, line.length - tail), field);
}

/* A time that is out of step, or that the auditor could accept as the return from a step, is left
 * to be authenticated. One in step can only raise ledger time, and not into the window, so a forged
 * one lets nothing expire. The last beat of a series is left too, since a pause after it is judged
 * by its time and its promise. */
static size_t skip_lines(QlRecordReading *reading, QlCheckedVolume *volume, const GString *start,
                         const QlSpan *lines, size_t count)
{
    QlTimeline *timeline = reading->ledger->timeline;
    gint64 limit = ql_demands_earliest(reading->demands) - QL_DAY_SECONDS;
    gint64 time = time_of_beat(lines[0], start, volume->last_record + 1);
    size_t bytes = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        gint64 next = time_of_beat(lines[i + 1], start, volume->last_record + 2);
        if (next < 0 || is_of_daemon(lines[i]) != is_of_daemon(lines[i + 1]) ||
            time < reading->preceding.time || time > reading->preceding.time + MOST_GAP ||
            time >= limit || ql_timeline_is_return(timeline, time))
            break;
        ql_timeline_add(timeline, time, false);
        reading->preceding.time = volume->last_time = time;
        reading->count++;
        volume->records++;
        volume->last_record++;
        ql_gaps_prove(&volume->gaps, volume->last_record, volume->last_record);
        bytes += lines[i].length;
        time = next;
    }
    return bytes;
}

guint64 ql_skip_old_beats(QlRecordReading *reading, QlCheckedVolume *volume, QlReader *reader)
{
    g_autoptr(GString) start = g_string_new(NULL);
    g_string_printf(start,
                    QL_CONTROL_PREFIX "beat volume=%" G_GUINT64_FORMAT " record=", volume->number);
    guint64 before = volume->last_record;
    /* Batches start small, so that a ledger with few beats is not searched again and again. */
    for (size_t most = 2;; most = MIN(2 * most, BATCH)) {
        QlSpan lines[BATCH];
        size_t count = ql_lines_split(ql_reader_peek(reader, CHUNK), lines, most);
        guint64 last = volume->last_record;
        if (count <= 1)
            break;
        ql_reader_consume(reader, skip_lines(reading, volume, start, lines, count));
        if (volume->last_record - last < count - 1)
            break;
    }
    return volume->last_record - before;
}
