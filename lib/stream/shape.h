/* Gives a message a shape that reaches the collector's file unchanged. */
#ifndef QL_STREAM_SHAPE_H
#define QL_STREAM_SHAPE_H

#include "stream/outbox.h"

typedef struct {
    const char *host;
    size_t host_length;
    char element[24];
    size_t element_length;
    size_t size; /* of a message, at most */
} QlShape;

/* Fills the outbox's parts, which lack only their seals, and its `data` and `seals`. */
void ql_shape_message(const QlShape *shape, const QlMessage *message, bool is_local,
                      QlOutbox *outbox);

#endif
