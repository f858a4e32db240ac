/* What an audit adds to its report under ql_audit_set_detail(). All of it is proven by the key. */
#ifndef QUICKLOG_DETAIL_H
#define QUICKLOG_DETAIL_H

#include <quicklog/base.h>

G_BEGIN_DECLS

typedef enum {
    QL_STRETCH_SEALED,  /* verified entries were sealed in it */
    QL_STRETCH_SILENT,  /* nothing was sealed to the log in it */
    QL_STRETCH_RESTART, /* a moment: a writer took up the log after another had stopped or died */
    QL_STRETCH_STOPPED, /* no writer ran, so nothing could be sealed */
} QlStretchKind;

/* Part of a log's timeline, by the host's clock. Where there is none, nothing is proven. A silence
 * under a minute, or under 1/500 of the log's whole time, may count as sealed. An array holds
 * these by value, so this struct will never grow. */
typedef struct {
    QlStretchKind kind;
    gint64 from, to;
} QlStretch;

typedef struct {
    const char *id;
    const char *ending;   /* "open", "unproven", or the reason in its close, such as "stop" */
    const char *file;     /* NULL if none was found */
    gint64 opened, ended; /* `ended` is that of its close or head; QL_NO_TIME if unproven */
    guint64 entries;      /* verified */
} QlChainResult;

typedef enum {
    QL_LINE_VERIFIED,
    QL_LINE_CONTROL, /* an authentic control entry of the inline layout */
    QL_LINE_UNVERIFIED,
} QlLineStatus;

#define QL_LINE_SHOWN_MAX 1000

/* A line of a file, as it is stored but without its LF. */
typedef struct {
    guint64 number;
    QlLineStatus status;
    GString *text;  /* any bytes; at most QL_LINE_SHOWN_MAX of them */
    guint64 length; /* of the whole line */
} QlLine;

G_END_DECLS

#endif
