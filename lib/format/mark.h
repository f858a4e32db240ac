/* Marks: the control entries that end an interval of a chain. */
#ifndef QL_FORMAT_MARK_H
#define QL_FORMAT_MARK_H

#include "format/proof.h"

/* No mark is longer, proof and LF included. */
#define QL_MARK_MAX ((size_t)1152)

typedef enum { QL_MARK_CHECKPOINT, QL_MARK_CLOSE, QL_MARK_HEAD, QL_MARK_KINDS } QlMarkKind;

/* docs/spec/format.md gives the meaning of each field. */
typedef struct {
    unsigned kind;
    guint32 first;
    QlId chain;
    guint64 pos, since, entries, bytes, lines, length;
    gint64 time, began, ended;

    guint64 tags, end;
    gint64 doubt, cut;
    bool copied;

    char why[15];
    QlHash carried;
    guint32 lead;

    guint64 pending, size;
    QlHash snapshot;

    QlProof proof;
} QlMark;

/* In a signed chain. */
static inline guint64 ql_mark_serial(const QlMark *mark)
{
    return mark->pos - mark->entries - 1;
}

/* Replaces `text` with the mark's, with no proof. */
void ql_mark_write(const QlMark *mark, GString *text);
/* Replaces `line` with the mark and its proof, with no LF. `state` is that before mark->pos. */
void ql_mark_seal(const QlMark *mark, const QlBlock *state, const QlBlock *aggregate,
                  GString *line);
/* Checks the form alone. */
bool ql_mark_parse(QlSpan line, QlMark *mark);
bool ql_mark_is_authentic(const QlMark *mark, const QlBlock *state);
bool ql_mark_commits_to(const QlMark *mark, const QlBlock *state, const QlBlock *aggregate);

#endif
