/* Moves sealed bytes from the slot to their files, and notices what others have done to the log. */
#include "state/file-match.h"
#include "writer/chain.h"
#include "writer/logfile.h"

static bool fail_to_write(const QlChain *chain, GError **error)
{
    return ql_fail_errno(error, "cannot write %s", chain->log);
}

/* Gives the size too, unless the file has moved. A path that cannot be looked at has not. */
static bool has_moved(const QlChain *chain, guint64 *size)
{
    struct stat status;
    *size = QL_UNLIMITED;
    if (!ql_logfile_stat(chain->log, &status))
        return errno == ENOENT || errno == ENOTDIR;
    *size = (guint64)status.st_size;
    return !ql_slot_is_file(chain->header, &status);
}

bool ql_chain_has_moved(const QlChain *chain)
{
    guint64 size;
    return has_moved(chain, &size);
}

bool ql_chain_was_seen_within(const QlChain *chain, GTimeSpan span)
{
    return !chain->unsure && (guint64)(g_get_monotonic_time() - chain->seen) < (guint64)span;
}

static void note_rotation(QlChain *chain)
{
    chain->closing = "rotated";
    chain->moved = g_get_monotonic_time();
}

/* The close would have to wait for the digests, so until then lines go on to the rotated file. */
static bool may_stay_in_moved_file(const QlChain *chain)
{
    return ql_adoption_is_pending(chain->adoption) && chain->fd >= 0 &&
           !ql_logfile_may_vanish(chain->fd);
}

bool ql_chain_follow(QlChain *chain, GError **error)
{
    guint64 size;
    if (has_moved(chain, &size)) {
        if (may_stay_in_moved_file(chain))
            chain->followed = true;
        else
            note_rotation(chain);
        return true;
    }
    chain->unsure |= size != ql_slot_start(chain->header);
    chain->followed = !chain->unsure || ql_chain_write(chain, error);
    return chain->followed;
}

void ql_chain_rebase(QlChain *chain, guint64 size)
{
    ql_slot_order();
    chain->header->base = (gint64)size - (gint64)chain->header->written;
    ql_slot_order();
}

static void declare_cut(QlChain *chain)
{
    bool copied = ql_file_has_copy(chain->log, chain->header);
    chain->header->cut = copied ? QL_CUT_COPIED : QL_CUT_EMPTIED;
    ql_slot_order();
    chain->closing = "cut";
}

static void mark_written(QlChain *chain)
{
    chain->header->written = chain->header->cursor.at.bytes;
    ql_slot_order();
    chain->unsure = false;
    chain->followed = false;
}

static bool measure(const QlChain *chain, guint64 *size)
{
    struct stat status;
    if (fstat(chain->fd, &status) != 0)
        return false;
    *size = (guint64)status.st_size;
    return true;
}

/* Returns how many of the pending bytes the file has. */
static size_t reconcile(QlChain *chain, guint64 size, QlSpan pending)
{
    QlFileMatch match = ql_file_match(chain->fd, size, chain->header, pending);
    if (match.kind == QL_FILE_EMPTIED)
        declare_cut(chain);
    else if (match.kind == QL_FILE_SHORT || match.kind == QL_FILE_OTHER)
        ql_chain_rebase(chain, size);
    return match.held;
}

/* The write may have met a rotation, so the bytes stay pending until their place is known. */
static bool confirm(QlChain *chain, QlSpan pending)
{
    guint64 size;
    bool moved = has_moved(chain, &size);
    if (moved && pending.length > 0 && ql_logfile_may_vanish(chain->fd)) {
        declare_cut(chain);
        return true;
    }
    if ((moved || size == QL_UNLIMITED) && !measure(chain, &size))
        return false;
    guint64 expected = ql_slot_start(chain->header) + pending.length;
    if (size < expected && size <= pending.length &&
        ql_file_holds(chain->fd, ql_span(pending.data, size), 0)) {
        declare_cut(chain);
        return true;
    }
    mark_written(chain);
    chain->seen = g_get_monotonic_time();
    if (size != expected)
        ql_chain_rebase(chain, size);
    if (moved && !chain->closing && !ql_adoption_is_pending(chain->adoption))
        note_rotation(chain);
    return true;
}

static bool write_to_file(QlChain *chain, QlSpan pending)
{
    size_t held = 0;
    if (chain->unsure) {
        guint64 size;
        if (!measure(chain, &size))
            return false;
        held = reconcile(chain, size, pending);
    }
    chain->unsure = true;
    return chain->header->cut ||
           (ql_file_write(chain->fd, ql_span_from(pending, held)) && confirm(chain, pending));
}

static void lose_file(QlChain *chain, QlSpan pending)
{
    chain->unsure = false;
    if (pending.length > 0)
        declare_cut(chain);
    else if (!chain->closing)
        chain->closing = "rotated";
}

bool ql_chain_write(QlChain *chain, GError **error)
{
    if (chain->header->cut || (ql_slot_pending(chain->slot).length == 0 && !chain->unsure))
        return true;
    if (!ql_ledger_is_synced(chain->store->ledger, chain->ticket))
        ql_signing_before_sync(chain);
    QlSpan pending = ql_slot_pending(chain->slot);
    if (!ql_ledger_sync(chain->store->ledger, chain->ticket, error)) {
        chain->unsure = true;
        return false;
    }
    if (chain->fd < 0)
        ql_chain_set_file(chain, ql_logfile_find(chain->log, chain->header->inode));
    if (chain->fd >= 0)
        return write_to_file(chain, pending) || fail_to_write(chain, error);
    chain->unsure = true;
    if (errno != ENOENT)
        return fail_to_write(chain, error);
    lose_file(chain, pending);
    return true;
}

bool ql_chain_write_tags(QlChain *chain, GError **error)
{
    QlSlotHeader *header = chain->header;
    QlSpan tags = ql_span(chain->slot->file->tags, header->cursor.at.tags - header->tags_written);
    if (tags.length == 0)
        return true;
    const QlDir *dir = chain->store->dir;
    if (chain->tags_fd < 0)
        chain->tags_fd =
            ql_dir_file(dir, QL_DIR_CHAINS, ql_id_text(&header->chain).text, O_WRONLY | O_CREAT);
    bool written =
        chain->tags_fd >= 0 && ql_file_write_at(chain->tags_fd, tags, header->tags_written);
    if (chain->fd < 0)
        ql_fd_clear(&chain->tags_fd);
    if (!written)
        return ql_fail_errno(error, "cannot write the tags of %s in %s", chain->log, dir->path);
    header->tags_written = header->cursor.at.tags;
    ql_slot_order();
    return true;
}
