/* A stream's slot: where its chain stands. It is mapped, so a killed sender loses nothing. */
#ifndef QL_STREAM_CURSOR_H
#define QL_STREAM_CURSOR_H

#include "state/dir.h"
#include "wire/control.h"

typedef struct {
    QlBlock aggregate;
    guint64 taken, since;
    gint64 before; /* the time of the control entry at `since` */
} QlStreamProgress;

typedef struct {
    char magic[8];
    guint64 sent; /* bytes of the ledger */
    QlId chain, boot;
    QlBlock key, staged_key;
    QlStreamProgress at, staged;
    guint64 unsealed; /* messages that no open record has owned up to yet */
} QlStreamSlot;

typedef struct {
    QlFd fd;
    QlStreamSlot *slot;
} QlStreamCursor;

/* Locks and maps the slot, which is made if there is none. One from before the host's restart, or
 * that is damaged, has no chain. */
bool ql_cursor_open(QlStreamCursor *cursor, const QlDir *dir, const char *name, GError **error);
void ql_cursor_close(QlStreamCursor *cursor);
/* Wipes the chain and its keys. */
void ql_cursor_clear(QlStreamCursor *cursor);
/* Starts to put the slot on disk, over older keys, and does not wait. */
void ql_cursor_write_back(const QlStreamCursor *cursor);

/* Takes the next position for an entry, and returns it. */
guint32 ql_cursor_seal(QlStreamCursor *cursor, QlSpan entry, QlBlock *tag);
/* Writes the control entry for the next position, which it does not take. */
void ql_cursor_write_control(const QlStreamCursor *cursor, QlControl *control, GString *line);
/* Takes that position. */
void ql_cursor_pass_control(QlStreamCursor *cursor, const QlControl *control);

#endif
