#include "stream/cursor.h"

#include "state/slot.h"
#include "stream/journal.h"

#include <sys/file.h>
#include <sys/mman.h>

#define MAGIC "qlstrm1\n"
/* A sender that has just been killed may hold the lock a little longer. */
#define LOCK_MILLISECONDS 500

/* As for a log's slot, the staged progress is the true one exactly when the two keys are equal. */
static void settle(QlStreamCursor *cursor, const QlId *boot)
{
    QlStreamSlot *slot = cursor->slot;
    if (memcmp(slot->magic, MAGIC, sizeof slot->magic) != 0) {
        memset(slot, 0, sizeof *slot);
        memcpy(slot->magic, MAGIC, sizeof slot->magic);
    }
    if (ql_secret_equal(&slot->key, &slot->staged_key, sizeof slot->key))
        slot->at = slot->staged;
    if (!ql_id_equal(&slot->boot, boot) || slot->at.taken >= QL_CHAIN_MAX_POSITIONS ||
        slot->at.since > slot->at.taken || (guint64)slot->at.before > QL_TIME_MAX)
        ql_cursor_clear(cursor);
    slot->boot = *boot;
    slot->unsealed = MIN(slot->unsealed, QL_NUMBER_MAX / 2);
    ql_secret_scrub();
}

static bool map(QlStreamCursor *cursor)
{
    errno = posix_fallocate(cursor->fd, 0, sizeof(QlStreamSlot));
    void *mapping =
        errno ? MAP_FAILED
              : mmap(NULL, sizeof(QlStreamSlot), PROT_READ | PROT_WRITE, MAP_SHARED, cursor->fd, 0);
    if (mapping == MAP_FAILED)
        return false;
    ql_secret_protect(mapping, sizeof(QlStreamSlot), sizeof(QlStreamSlot));
    cursor->slot = mapping;
    return true;
}

bool ql_cursor_open(QlStreamCursor *cursor, const QlDir *dir, const char *name, GError **error)
{
    g_autofree char *file = g_strconcat(name, QL_STREAM_SLOT_SUFFIX, NULL);
    cursor->fd = ql_dir_file(dir, QL_DIR_STREAMS, file, O_RDWR | O_CREAT);
    if (cursor->fd >= 0 && !ql_lock_wait(cursor->fd, LOCK_EX, LOCK_MILLISECONDS))
        return ql_fail(error, QL_ERROR_BUSY,
                       "another process is sending the stream '%s' from %s; give this one another "
                       "name",
                       name, dir->path);
    if (cursor->fd < 0 || !map(cursor))
        return ql_fail_errno(error, "cannot write %s/" QL_DIR_STREAMS "/%s", dir->path, file);
    settle(cursor, &dir->boot);
    return true;
}

void ql_cursor_close(QlStreamCursor *cursor)
{
    if (cursor->slot)
        munmap(g_steal_pointer(&cursor->slot), sizeof(QlStreamSlot));
    ql_fd_clear(&cursor->fd);
}

void ql_cursor_clear(QlStreamCursor *cursor)
{
    QlStreamSlot *slot = cursor->slot;
    slot->chain = (QlId){0};
    ql_slot_order();
    ql_secret_wipe(&slot->key, offsetof(QlStreamSlot, unsealed) - offsetof(QlStreamSlot, key));
}

void ql_cursor_write_back(const QlStreamCursor *cursor)
{
    /* The kernel would get to it later anyway. */
    (void)sync_file_range(cursor->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

static void commit(QlStreamSlot *slot)
{
    ql_slot_order();
    ql_key_store(&slot->key, &slot->staged_key);
    ql_slot_order();
    slot->at = slot->staged;
    ql_slot_order();
}

guint32 ql_cursor_seal(QlStreamCursor *cursor, QlSpan entry, QlBlock *tag)
{
    QlStreamSlot *slot = cursor->slot;
    ql_entry_seal(&slot->key, entry.data, entry.length, &slot->staged_key, tag);
    ql_slot_order();
    slot->staged = slot->at;
    ql_block_xor(&slot->staged.aggregate, tag);
    slot->staged.taken++;
    commit(slot);
    return (guint32)slot->at.taken;
}

void ql_cursor_write_control(const QlStreamCursor *cursor, QlControl *control, GString *line)
{
    const QlStreamSlot *slot = cursor->slot;
    control->chain = slot->chain;
    control->position = slot->at.taken + 1;
    control->since = slot->at.since;
    control->before = slot->at.before;
    ql_control_write(control, line);
    ql_proof_append(line, (QlPlace){&slot->key, control->position, QL_USE_CONTROL},
                    &slot->at.aggregate);
}

void ql_cursor_pass_control(QlStreamCursor *cursor, const QlControl *control)
{
    QlStreamSlot *slot = cursor->slot;
    ql_state_derive(&slot->key, QL_USE_NEXT, &slot->staged_key);
    ql_secret_scrub();
    slot->staged = (QlStreamProgress){
        .taken = control->position, .since = control->position, .before = control->time};
    commit(slot);
}
