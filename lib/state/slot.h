/* A log's slot: its chain's key, and the sealed bytes that are not yet in their files. */
#ifndef QL_STATE_SLOT_H
#define QL_STATE_SLOT_H

#include "crypto/move.h"
#include "format/signer.h"
#include "state/dir.h"

#include <stdatomic.h>

typedef struct {
    QlBlock key;
    struct QlProgress {
        QlBlock aggregate;
        guint64 taken, since, entries, bytes, lines, length;
        gint64 began, ended;
        guint64 first, tags;
    } at;
    uint8_t padding[16];
} QlCursor;
typedef struct QlProgress QlProgress;

enum { QL_SLOT_CLOSED, QL_SLOT_OPENING, QL_SLOT_OPEN };
enum { QL_CUT_NONE, QL_CUT_EMPTIED, QL_CUT_COPIED };

/* One sector, as docs/spec/state-directory.md lays it out. */
typedef struct {
    char magic[8];
    guint64 status;
    QlId chain, previous, boot;
    guint64 mode, layout;
    gint64 opened; /* in nanoseconds */
    guint64 offset;
    guint64 volume, record_offset;
    guint64 device, inode;
    gint64 base; /* where the chain's byte 0 is in the file, as if nothing else had touched it */
    guint64 written, tags_written;
    guint64 synced_position, synced_bytes;
    guint64 cut;
    guint64 cipher; /* a QlCipher; it outlasts the chain */
    uint8_t reserved[64];
    guint64 signature; /* a QlSignature */
    QlCursor cursor, staged;
} QlSlotHeader;

typedef struct {
    QlSlotHeader header;
    char path[QL_PATH_SIZE];
    union {
        uint8_t tags[3584];
        struct {
            uint8_t stocked_tags[1568];
            QlStock stock;
        };
    };
    uint8_t pending[];
} QlSlotFile;
G_STATIC_ASSERT(offsetof(QlSlotHeader, cursor) == 256 && sizeof(QlSlotHeader) == 512 &&
                offsetof(QlSlotFile, stock) == 6176 && sizeof(QlSlotFile) == 8192);

typedef struct {
    const QlDir *dir;
    QlIdText name;
    QlSlotFile *file; /* this mapping holds the lock, so no descriptor is needed */
    uint8_t *pending; /* mapped apart from the key, and only while there are bytes to hold */
    size_t capacity;
} QlSlot;

QlIdText ql_slot_name(const char *log);
/* Locks and maps a log's slot, which is made if there is none. Fails with QL_ERROR_BUSY if another
 * writer has it. One that is damaged is reset, and `was_damaged` says so. */
QlSlot *ql_slot_open(const QlDir *dir, const char *log, bool *was_damaged, GError **error);
void ql_slot_free(QlSlot *slot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlSlot, ql_slot_free)

/* Makes room for that many pending bytes in all. Leaves errno set when it fails. */
bool ql_slot_reserve(QlSlot *slot, size_t size);
/* Gives back the memory, and most of the disk, of a slot that has nothing pending. */
void ql_slot_shrink(QlSlot *slot);
/* Wipes the keys, and makes the chain the previous one if the ledger lists it. */
void ql_slot_close(QlSlot *slot, bool listed);

/* Makes the current cursor the true one, and checks the header against a file of that size. */
bool ql_slot_settle(QlSlotHeader *header, guint64 file_size);
static inline bool ql_slot_is_open(const QlSlotHeader *header)
{
    return header->status != QL_SLOT_CLOSED;
}

/* A signed chain has one in either layout, since its keys must outlast damage to the log. */
static inline bool ql_slot_has_tag_file(const QlSlotHeader *header)
{
    return header->layout == QL_LAYOUT_DETACHED || header->signature;
}

/* How many bytes of the tag file it can hold. */
static inline size_t ql_slot_tag_room(const QlSlotHeader *header)
{
    return header->signature == QL_SIGNATURE_GALINDO_GARCIA
               ? G_SIZEOF_MEMBER(QlSlotFile, stocked_tags)
               : G_SIZEOF_MEMBER(QlSlotFile, tags);
}

static inline QlSpan ql_slot_pending(const QlSlot *slot)
{
    const QlSlotHeader *header = &slot->file->header;
    return ql_span(slot->pending ? slot->pending : slot->file->pending,
                   header->cursor.at.bytes - header->written);
}

/* Keeps the stores before it ahead of those after it, for a kill and for a snapshot alike. */
static inline void ql_slot_order(void)
{
#if defined(__x86_64__) || defined(__i386__)
    atomic_signal_fence(memory_order_seq_cst);
#else
    atomic_thread_fence(memory_order_seq_cst);
#endif
}

/* Makes `at` and the staged key current, in the instant at which the old key is overwritten. */
static inline void ql_slot_commit(QlSlotHeader *header, const QlProgress *at)
{
    ql_slot_order();
    header->staged.at = *at;
    ql_slot_order();
    ql_key_store(&header->cursor.key, &header->staged.key);
    ql_slot_order();
    header->cursor.at = *at;
    ql_slot_order();
}

/* The mark that would stand at the chain's next position. */
QlMark ql_slot_mark(const QlSlotHeader *header, QlMarkKind kind);

#endif
