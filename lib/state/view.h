/* A copy of a slot as it stood at one instant, taken without its lock. */
#ifndef QL_STATE_VIEW_H
#define QL_STATE_VIEW_H

#include "state/slot.h"

typedef struct {
    QlSlotHeader *header; /* in secret memory */
    QlStock stock;        /* as it was at the time of the header */
    char *log;
    GBytes *pending, *tags; /* NULL unless asked for, and the chain is open */
} QlView;

/* The names of all slots, or NULL. */
GPtrArray *ql_view_names(const QlDir *dir, GError **error);
/* Fails with EBADMSG on a damaged slot, and with ENOENT on one that is gone. */
QlView *ql_view_new(const QlDir *dir, const char *name, bool with_bytes);
void ql_view_free(QlView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlView, ql_view_free)

#endif
