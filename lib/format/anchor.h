/* What earlier audits proved. docs/spec/format-anchors.md defines the text. */
#ifndef QL_FORMAT_ANCHOR_H
#define QL_FORMAT_ANCHOR_H

#include "format/fields.h"

/* The start of a series of bytes that can only grow. */
typedef struct {
    guint64 length;
    QlHash hash;
} QlPrefix;

typedef struct {
    guint64 number, records;
    QlHash opening; /* of its first record, which outlasts pruning */
    QlPrefix text;
} QlAnchorVolume;

typedef struct {
    QlId id;
    guint64 volume, entries;
    gint64 began; /* of the interval that has the last of them; 0 if that was not proven */
    QlPrefix text, times;
} QlAnchorChain;

/* Outlasts the log's chains, which root can prune. */
typedef struct {
    char *name;
    guint64 first; /* the volume of its earliest chain */
    guint64 end;   /* of its last close, or 0 */
} QlAnchorLog;

typedef struct {
    char host[QL_HOST_MAX + 1];
    QlId installation;
    gint64 time;     /* of the snapshot */
    guint64 pruned;  /* the last volume that was seen pruned, or 0 */
    GArray *volumes; /* of QlAnchorVolume, rising */
    GArray *chains;  /* of QlAnchorChain */
    GArray *logs;    /* of QlAnchorLog */
} QlAnchor;

QlAnchor *ql_anchor_new(void);
void ql_anchor_free(QlAnchor *anchor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlAnchor, ql_anchor_free)

GString *ql_anchor_write(const QlAnchor *anchor);
QlAnchor *ql_anchor_parse(QlSpan text, GError **error);

#endif
