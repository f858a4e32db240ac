/* What a chain needs before another process may close it. After a kill its files are in step with
 * its slot. After a power loss either can be ahead, so every byte is kept and the doubt declared.
 */
#include "format/entry.h"
#include "state/adoption-plan.h"
#include "state/file-match.h"
#include "writer/chain.h"
#include "writer/logfile.h"

static bool is_in_doubt(const QlChain *chain)
{
    return !ql_id_equal(&chain->header->boot, &chain->store->dir->boot);
}

/* Kept in the slot, as if the host had restarted, so that it outlasts a kill during recovery. */
static void declare_doubt(QlChain *chain)
{
    chain->header->boot.bytes[0] = (uint8_t)~chain->store->dir->boot.bytes[0];
    ql_slot_order();
}

static bool find_in_ledger(const QlChain *chain, bool *listed)
{
    const QlSlotHeader *header = chain->header;
    int fd = ql_dir_file(chain->store->dir, QL_DIR_LEDGER, ql_volume_name(header->volume).text,
                         O_RDONLY);
    if (fd < 0 && errno != ENOENT)
        return false;
    g_autoptr(QlReader) reader = ql_reader_new(fd);
    ql_reader_seek(reader, header->record_offset);
    QlSpan line = ql_reader_line(reader, QL_CONTROL_MAX);
    QlRecord record;
    *listed = ql_ends_line(line) && ql_record_parse(line, &record) &&
              record.kind == QL_RECORD_OPEN && ql_id_equal(&record.chain, &header->chain);
    errno = ql_reader_error(reader);
    return errno == 0;
}

static bool settle_opening(QlChain *chain, GError **error)
{
    QlStore *store = chain->store;
    if (!ql_ledger_lock(store->ledger, error))
        return false;
    bool listed = false;
    bool known = find_in_ledger(chain, &listed) ||
                 ql_fail_errno(error, "cannot read the ledger in %s", store->dir->path);
    if (listed) {
        chain->header->status = QL_SLOT_OPEN;
    } else if (known) {
        ql_dir_remove(store->dir, QL_DIR_CHAINS, ql_id_text(&chain->header->chain).text);
        ql_plan_remove(store->dir, &chain->header->chain);
        ql_slot_close(chain->slot, false);
    }
    ql_ledger_unlock(store->ledger);
    return known;
}

/* Its writer may have been killed before the chain's record was synced. */
static bool sync_record(const QlChain *chain)
{
    const QlDir *dir = chain->store->dir;
    return (ql_dir_sync(dir, QL_DIR_LEDGER, ql_volume_name(chain->header->volume).text) ||
            errno == ENOENT) &&
           ql_dir_sync(dir, ".", QL_FILE_LEDGER_KEY);
}

static bool are_tags_in_step(const QlChain *chain)
{
    const QlSlotHeader *header = chain->header;
    if (!ql_slot_has_tag_file(header))
        return true;
    g_auto(QlFd) fd =
        ql_dir_file(chain->store->dir, QL_DIR_CHAINS, ql_id_text(&header->chain).text, O_RDONLY);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return errno != ENOENT;
    return (guint64)status.st_size >= header->tags_written &&
           (guint64)status.st_size <= header->cursor.at.tags;
}

/* A file that was restored or copied into place has another inode. */
static int take_replacement(QlChain *chain)
{
    struct stat status;
    g_auto(QlFd) fd = ql_logfile_open(chain->log, NULL, &status, NULL);
    if (fd < 0 || status.st_size == 0)
        return -1;
    QlFileMatchKind kind =
        ql_file_match(fd, (guint64)status.st_size, chain->header, ql_slot_pending(chain->slot))
            .kind;
    if (kind != QL_FILE_IN_STEP)
        return -1;
    chain->header->device = status.st_dev;
    chain->header->inode = status.st_ino;
    return ql_fd_steal(&fd);
}

static bool could_be_power_loss(const QlSlotHeader *header, QlFileMatch match)
{
    if (match.kind == QL_FILE_SHORT)
        return (gint64)match.size >= header->base + (gint64)header->synced_bytes;
    return match.kind == QL_FILE_LONGER || match.kind == QL_FILE_OTHER;
}

static bool mend_file(QlChain *chain)
{
    QlSlotHeader *header = chain->header;
    struct stat status;
    if (fstat(chain->fd, &status) != 0)
        return false;
    QlSpan pending = ql_slot_pending(chain->slot);
    QlFileMatch match = ql_file_match(chain->fd, (guint64)status.st_size, header, pending);
    if (could_be_power_loss(header, match))
        declare_doubt(chain);
    if (match.kind == QL_FILE_EMPTIED || (match.kind == QL_FILE_IN_STEP && pending.length > 0))
        return true;
    if (match.kind == QL_FILE_LONGER)
        header->written = header->cursor.at.bytes;
    bool is_torn =
        is_in_doubt(chain) && header->written > 0 && !ql_file_starts_line(chain->fd, match.size);
    if (is_torn && !ql_file_write(chain->fd, ql_span_of("\n")))
        return false;
    ql_chain_rebase(chain, match.size + is_torn);
    return true;
}

static bool mend_files(QlChain *chain)
{
    QlSlotHeader *header = chain->header;
    QlSpan pending = ql_slot_pending(chain->slot);
    if (header->written == 0 && pending.length > 0 && !sync_record(chain))
        return false;
    if (!are_tags_in_step(chain))
        declare_doubt(chain);
    /* The buffer's pages did not reach the disk with the header, so it holds no message. */
    if (pending.length > 0 && !(ql_ends_line(pending) && ql_pending_is_allowed(pending))) {
        declare_doubt(chain);
        header->written = header->cursor.at.bytes;
    }
    if (header->cut)
        return true;
    int fd = ql_logfile_find(chain->log, header->inode);
    if (fd < 0 && errno != ENOENT)
        return false;
    ql_chain_set_file(chain, fd >= 0 ? fd : take_replacement(chain));
    return chain->fd < 0 || mend_file(chain);
}

bool ql_chain_mend(QlChain *chain, GError **error)
{
    if (chain->header->status == QL_SLOT_OPENING && !settle_opening(chain, error))
        return false;
    if (ql_chain_is_open(chain) && !mend_files(chain))
        return ql_fail_errno(error, "cannot recover %s", chain->log);
    if (ql_chain_is_open(chain) && ql_is_zero(&chain->header->previous, sizeof(QlId)))
        chain->adoption = ql_adoption_new(chain->store, chain->log, chain->header, true);
    chain->inherited = false;
    chain->unsure = ql_chain_is_open(chain);
    return true;
}
