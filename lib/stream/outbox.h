#ifndef QL_STREAM_OUTBOX_H
#define QL_STREAM_OUTBOX_H

#include "wire/seal.h"

typedef struct {
    QlOutgoing outgoing;
    GString *text; /* for its text, if that is not the caller's */
    char seal[QL_SEAL_SIZE];
    char part[24];
} QlOutboxItem;

struct QlOutbox {
    GPtrArray *controls, *parts; /* of QlOutboxItem, which are used again */
    guint control_count, part_count;

    /* Of the message that the parts come from. */
    QlData data;
    QlSeals seals;
    char element[33];
    char host[256], program[49], process[129], id[33];
    GString *scratch;
};

void ql_outbox_clear(QlOutbox *outbox);
guint ql_outbox_count(const QlOutbox *outbox);
/* Copies the line, which has no LF. `host` must last. */
void ql_outbox_add_control(QlOutbox *outbox, QlSpan line, const char *host, gint64 time,
                           bool is_again);
/* Its `text` is empty. */
QlOutboxItem *ql_outbox_add_part(QlOutbox *outbox, const QlOutgoing *outgoing);

#endif
