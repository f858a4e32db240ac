/* A log's slot and file, through one chain after another. One thread at a time. Whatever fails here
 * can be tried again, and a kill at any point leaves what recovery needs. */
#ifndef QL_WRITER_CHAIN_H
#define QL_WRITER_CHAIN_H

#include "format/chunk.h"
#include "state/slot.h"
#include "writer/adoption.h"
#include "writer/settings.h"
#include "writer/store.h"

typedef struct {
    QlStore *store;
    const QlSettings *settings; /* NULL for a log that is only being recovered */
    QlSlot *slot;
    QlSlotHeader *header;
    const char *log;
    QlFd fd, tags_fd; /* -1 while released */

    /* Of a chain that this process has opened. */
    QlScheme scheme;
    QlReadingKey *reading;     /* in secret memory; NULL unless it is encrypted */
    QlBlock line_state;        /* if it is signed: the interval's salt, advanced past its entries */
    gint64 signed_at, sign_by; /* its last signature, and the next, on the monotonic clock */

    QlAdoptionJob *adoption; /* NULL unless it may have announced rotated files */

    gint64 opened;
    gint64 seen;         /* when a write last found the file in place, on the monotonic clock */
    gint64 moved;        /* when the file was last found to have moved, on the same clock; or 0 */
    guint64 ticket;      /* the ledger must be synced this far before the log is written */
    guint64 synced;      /* the positions that are on disk */
    const char *closing; /* the reason, once nothing more may be sealed */
    bool inherited;      /* left open by another process, and not yet mended */
    bool followed;       /* the file was at its path when this batch began */
    bool outdated;       /* the settings now ask for another kind of chain */
    bool unsure;         /* the file may not end where the slot says */
} QlChain;

/* chain.c */

/* Takes the log's slot. A chain that is open in it is recovered before anything is sealed. */
QlChain *ql_chain_new(QlStore *store, const char *log, const QlSettings *settings, GError **error);
/* An open chain stays in its slot. */
void ql_chain_free(QlChain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlChain, ql_chain_free)
/* Must follow any change of its settings. */
void ql_chain_review(QlChain *chain);
/* Takes the descriptor, or -1. */
void ql_chain_set_file(QlChain *chain, int fd);
/* Gives back its descriptors if the writer has too many. */
void ql_chain_release_if_crowded(QlChain *chain);
/* Gives back its descriptors and buffers. */
void ql_chain_release(QlChain *chain);

static inline bool ql_chain_is_open(const QlChain *chain)
{
    return ql_slot_is_open(chain->header);
}

/* seal.c */

/* Opens a chain unless one is open. */
bool ql_chain_start(QlChain *chain, GError **error);
/* Seals one line, given without its LF. */
bool ql_chain_seal(QlChain *chain, QlSpan line, GError **error);
/* The two halves of that, for a line that depends on its position and needs no escape. */
bool ql_chain_prepare_entry(QlChain *chain, size_t length, gint64 *time, GError **error);
void ql_chain_add(QlChain *chain, QlSpan line, gint64 time);
/* Adds the checkpoint that lets an inline file be checked to its end with the key alone. */
bool ql_chain_add_last_checkpoint(QlChain *chain, GError **error);
/* There must be room for it. */
void ql_chain_add_checkpoint(QlChain *chain);

/* signing.c */

/* Whether this process has sealed entries that no signature covers yet. */
static inline bool ql_signing_is_owed(const QlChain *chain)
{
    return chain->scheme.signature && chain->header->cursor.at.lines > 0;
}

/* Whether that signature is due in so many microseconds, or sooner. */
bool ql_signing_is_due(const QlChain *chain, GTimeSpan within);
/* Tags an entry, adds it to the commitment in `at`, and stages the key that follows it. */
void ql_signing_tag(QlChain *chain, QlSpan entry, QlBlock *tag, QlProgress *at);
/* Signs what is owed, with no wait for a disk. Inline, pending bytes that leave no room for the
 * checkpoint must be written first, so this then does nothing. */
void ql_signing_sign(QlChain *chain);
/* These sign what should not wait any longer. */
void ql_signing_before_sync(QlChain *chain);
void ql_signing_end_batch(QlChain *chain);

/* encrypt.c */

/* As ql_chain_seal(), under settings that have a cipher. */
bool ql_chain_seal_encrypted(QlChain *chain, QlSpan line, GError **error);

/* flush.c */

/* Whether the log's name has passed to another file, or to none. */
bool ql_chain_has_moved(const QlChain *chain);
/* Whether a write has found the file in place in the last so many microseconds. */
bool ql_chain_was_seen_within(const QlChain *chain, GTimeSpan span);
/* Before a batch: marks the chain for closing if its file has moved or was emptied. */
bool ql_chain_follow(QlChain *chain, GError **error);
/* Writes the pending bytes to the chain's file, or else declares a cut and marks it for closing. */
bool ql_chain_write(QlChain *chain, GError **error);
bool ql_chain_write_tags(QlChain *chain, GError **error);
/* Makes the end of the file the place of the pending bytes. */
void ql_chain_rebase(QlChain *chain, guint64 size);

/* opening.c */

bool ql_chain_open(QlChain *chain, GError **error);

/* closing.c */

/* Marks it for closing, and does all that can precede the close and its sync. */
bool ql_chain_prepare_close(QlChain *chain, const char *why, GError **error);
bool ql_chain_close(QlChain *chain, const char *why, GError **error);
/* Ends a batch: writes, and closes a chain that is marked for it. */
bool ql_chain_flush(QlChain *chain, GError **error);

/* mend.c */

/* Brings an inherited chain's slot and files into step, and declares any doubt. */
bool ql_chain_mend(QlChain *chain, GError **error);

#endif
