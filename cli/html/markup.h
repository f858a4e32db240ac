/* Writes HTML. Outside text can get into a page only through these, which escape it. */
#ifndef QL_CLI_HTML_MARKUP_H
#define QL_CLI_HTML_MARKUP_H

#include "../print.h"

/* The format is markup, and takes only %s, %u and %%. Each string is made printable and escaped,
 * for an element or a quoted attribute. */
void markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Any bytes. Those that cannot be shown become \xNN, set off from text that merely reads so. */
void markup_bytes(GString *out, const GString *bytes);
/* One row of a <dl>; nothing if the value is NULL. */
void markup_fact(GString *out, const char *name, const char *value);
void markup_verdict(GString *out, QlVerdict verdict);

/* "12,345" */
Phrase spell_number(guint64 number);
/* "12,345 entries" */
Phrase spell_count(guint64 count, const char *one, const char *many);
/* In UTC, with a format of g_date_time_format(). */
Phrase spell_date(gint64 time, const char *format);
/* "2026-12-01 08:00:00 UTC" */
Phrase spell_time(gint64 time);
/* "Tampered" */
Phrase spell_verdict(QlVerdict verdict);

#endif
