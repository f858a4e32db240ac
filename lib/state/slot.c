#include "state/slot.h"

#include "format/clock.h"
#include "format/entry.h"

#include <sys/file.h>
#include <sys/mman.h>

#define MAGIC "qlslot1\n"
#define SMALLEST_CAPACITY ((size_t)4096)
/* Another process may hold the lock for a moment, to see whether the slot needs recovery. */
#define LOCK_MILLISECONDS 100

QlIdText ql_slot_name(const char *log)
{
    QlHash hash;
    QlId id;
    ql_sha256(log, strlen(log), &hash);
    memcpy(&id, &hash, sizeof id);
    return ql_id_text(&id);
}

/* Otherwise its head and its close could not be parsed, which would look like tampering. */
static bool can_be_marked(const QlProgress *at)
{
    return at->entries <= at->taken && at->lines <= at->entries &&
           at->lines <= MIN(at->taken - at->since, QL_INTERVAL_MAX_LINES) &&
           at->length <= at->bytes && (at->lines == 0) == (at->length == 0) &&
           at->length <= (at->lines == 1 ? QL_STORED_MAX : QL_INTERVAL_MAX_BYTES) &&
           (guint64)at->began <= QL_TIME_MAX && (guint64)at->ended <= QL_TIME_MAX;
}

static bool is_sound(const QlSlotHeader *header, guint64 file_size)
{
    const QlProgress *at = &header->cursor.at;
    return header->status <= QL_SLOT_OPEN && header->mode <= QL_MODE_AGGREGATE &&
           header->layout <= QL_LAYOUT_INLINE && header->cut <= QL_CUT_COPIED &&
           at->taken < QL_CHAIN_MAX_POSITIONS && at->since >= 1 && at->since <= at->taken &&
           at->bytes <= QL_NUMBER_MAX && at->tags <= QL_NUMBER_MAX &&
           header->written <= at->bytes && header->tags_written <= at->tags &&
           at->bytes - header->written <= MIN(QL_STORED_MAX, file_size - sizeof(QlSlotFile)) &&
           at->tags - header->tags_written <= ql_slot_tag_room(header) &&
           header->signature < QL_SIGNATURES && header->base >= -(gint64)at->bytes &&
           header->base <= (gint64)(QL_NUMBER_MAX - at->bytes) && can_be_marked(at) &&
           header->synced_position <= QL_CHAIN_MAX_POSITIONS && header->synced_bytes <= at->bytes;
}

bool ql_slot_settle(QlSlotHeader *header, guint64 file_size)
{
    if (file_size < sizeof(QlSlotFile) || memcmp(header->magic, MAGIC, sizeof header->magic) != 0)
        return false;
    if (!ql_slot_is_open(header))
        return true;
    bool committed = ql_secret_equal(&header->cursor.key, &header->staged.key, sizeof(QlBlock));
    bool wiped = ql_is_zero(&header->cursor.key, sizeof(QlBlock));
    ql_secret_scrub();
    if (wiped) {
        /* The writer was killed while it closed the slot. */
        ql_secret_wipe(&header->staged, sizeof header->staged);
        header->status = QL_SLOT_CLOSED;
        return true;
    }
    if (committed)
        header->cursor.at = header->staged.at;
    return is_sound(header, file_size);
}

static int open_locked(const QlDir *dir, const char *name, struct stat *status)
{
    for (;;) {
        g_auto(QlFd) fd = ql_dir_file(dir, QL_DIR_LOGS, name, O_RDWR | O_CREAT);
        if (fd < 0 || !ql_lock_wait(fd, LOCK_EX, LOCK_MILLISECONDS) || fstat(fd, status) != 0)
            return -1;
        /* Pruning may have removed it before the lock was ours. */
        if (status->st_nlink > 0)
            return ql_fd_steal(&fd);
    }
}

/* The blocks are allocated first, because a store to a hole in a full disk would be fatal. */
static void *map(int fd, size_t offset, size_t size, size_t locked)
{
    errno = posix_fallocate(fd, (off_t)offset, (off_t)size);
    void *mapping = errno ? MAP_FAILED
                          : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
    if (mapping == MAP_FAILED)
        return NULL;
    ql_secret_protect(mapping, size, locked);
    return mapping;
}

static void reset(QlSlotFile *file, const char *log)
{
    ql_secret_wipe(file, sizeof *file);
    g_strlcpy(file->path, log, sizeof file->path);
    ql_slot_order();
    memcpy(file->header.magic, MAGIC, sizeof file->header.magic);
}

QlSlot *ql_slot_open(const QlDir *dir, const char *log, bool *was_damaged, GError **error)
{
    QlIdText name = ql_slot_name(log);
    struct stat status;
    g_auto(QlFd) fd = open_locked(dir, name.text, &status);
    QlSlotFile *file = fd < 0 ? NULL : map(fd, 0, sizeof *file, sizeof file->header);
    if (!file) {
        if (errno == EWOULDBLOCK)
            ql_fail(error, QL_ERROR_BUSY,
                    "another process is already sealing %s; give each writer a log of its own",
                    log);
        else
            ql_fail_errno(error, "cannot keep the state of %s in %s", log, dir->path);
        return NULL;
    }
    g_autoptr(QlSlot) slot = g_new(QlSlot, 1);
    *slot = (QlSlot){dir, name, file};
    *was_damaged = false;
    if (!ql_slot_settle(&file->header, (guint64)status.st_size)) {
        *was_damaged = !ql_is_zero(&file->header, sizeof file->header);
        reset(file, log);
    }
    if (strncmp(file->path, log, sizeof file->path) != 0)
        g_strlcpy(file->path, log, sizeof file->path);
    if (ql_slot_is_open(&file->header) && !ql_slot_reserve(slot, ql_slot_pending(slot).length)) {
        ql_fail_errno(error, "cannot read the state of %s in %s", log, dir->path);
        return NULL;
    }
    return g_steal_pointer(&slot);
}

/* How far into their page the pending bytes start. With 4 KiB pages, not at all. */
static size_t pending_skew(void)
{
    return sizeof(QlSlotFile) % (size_t)sysconf(_SC_PAGESIZE);
}

static void unmap_pending(QlSlot *slot)
{
    if (slot->pending)
        munmap(slot->pending - pending_skew(), pending_skew() + slot->capacity);
    slot->pending = NULL;
    slot->capacity = 0;
}

void ql_slot_free(QlSlot *slot)
{
    unmap_pending(slot);
    munmap(slot->file, sizeof *slot->file);
    g_free(slot);
}

bool ql_slot_reserve(QlSlot *slot, size_t size)
{
    if (size <= slot->capacity)
        return true;
    size_t capacity = SMALLEST_CAPACITY;
    while (capacity < size)
        capacity += MIN(capacity, (size_t)1 << 20);
    g_auto(QlFd) fd = ql_dir_file(slot->dir, QL_DIR_LOGS, slot->name.text, O_RDWR);
    size_t skew = pending_skew();
    uint8_t *mapping = fd < 0 ? NULL : map(fd, sizeof(QlSlotFile) - skew, skew + capacity, 0);
    if (!mapping)
        return false;
    unmap_pending(slot);
    slot->pending = mapping + skew;
    slot->capacity = capacity;
    return true;
}

void ql_slot_shrink(QlSlot *slot)
{
    bool is_large = slot->capacity > QL_PENDING_MAX;
    unmap_pending(slot);
    g_auto(QlFd) fd = is_large ? ql_dir_file(slot->dir, QL_DIR_LOGS, slot->name.text, O_RDWR) : -1;
    if (fd >= 0 && ftruncate(fd, sizeof(QlSlotFile) + QL_PENDING_MAX) != 0)
        errno = 0; /* it only stays larger than it need be */
}

void ql_slot_close(QlSlot *slot, bool listed)
{
    static const QlBlock zero;
    QlSlotHeader *header = &slot->file->header;
    if (listed)
        header->previous = header->chain;
    ql_slot_order();
    ql_key_store(&header->cursor.key, &zero);
    ql_slot_order();
    ql_secret_wipe(&header->cursor, sizeof header->cursor);
    ql_secret_wipe(&header->staged, sizeof header->staged);
    header->written = header->tags_written = 0;
    ql_slot_order();
    header->status = QL_SLOT_CLOSED;
}

QlMark ql_slot_mark(const QlSlotHeader *header, QlMarkKind kind)
{
    const QlProgress *at = &header->cursor.at;
    return (QlMark){
        .kind = kind,
        .chain = header->chain,
        .pos = at->taken + 1,
        .time = ql_clock_now(),
        .since = at->since,
        .entries = at->entries,
        .bytes = at->bytes,
        .lines = at->lines,
        .length = at->length,
        .began = at->began,
        .ended = at->ended,
        .first = (guint32)at->first,
        .tags = at->tags,
        .end = (guint64)(header->base + (gint64)at->bytes),
        .doubt = QL_NONE,
        .cut = header->cut ? (gint64)(at->bytes - header->written) : QL_NONE,
        .copied = header->cut == QL_CUT_COPIED,
    };
}
