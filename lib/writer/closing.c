/* Closes a chain. Its bytes are on disk before the ledger says that they are complete. */
#include "format/entry.h"
#include "state/file-match.h"
#include "state/slotsign.h"
#include "writer/logfile.h"
#include "writer/sync.h"

/* Makes the log's present file start with the bytes that the emptied or lost one did not keep. */
static bool carry(QlChain *chain, GError **error)
{
    QlSpan carried = ql_slot_pending(chain->slot);
    if (carried.length == 0)
        return true;
    struct stat status;
    g_auto(QlFd) fd = ql_logfile_open(chain->log, chain->settings, &status, error);
    if (fd < 0)
        return false;
    size_t held = MIN((guint64)status.st_size, carried.length);
    if (!ql_file_holds(fd, ql_span(carried.data, held), 0))
        held = 0;
    return (ql_file_write(fd, ql_span_from(carried, held)) && ql_sync_fd(fd)) ||
           ql_fail_errno(error, "cannot write %s", chain->log);
}

bool ql_chain_prepare_close(QlChain *chain, const char *why, GError **error)
{
    if (chain->inherited && !ql_chain_mend(chain, error))
        return false;
    if (!ql_chain_is_open(chain))
        return true;
    ql_signing_sign(chain);
    if (!chain->closing && !ql_chain_follow(chain, error))
        return false;
    if (!chain->closing && !ql_chain_add_last_checkpoint(chain, error))
        return false;
    if (!chain->closing)
        chain->closing = why;
    return ql_chain_write(chain, error) && ql_chain_write_tags(chain, error);
}

static void write_close(const QlChain *chain, GString *line)
{
    const QlSlotHeader *header = chain->header;
    QlMark mark = ql_slot_mark(header, QL_MARK_CLOSE);
    g_strlcpy(mark.why, chain->closing, sizeof mark.why);
    if (!ql_id_equal(&header->boot, &chain->store->dir->boot))
        mark.doubt = (gint64)header->synced_position;
    QlSpan carried = ql_slot_pending(chain->slot);
    if (carried.length > 0) {
        ql_sha256(carried.data, carried.length, &mark.carried);
        mark.lead = ql_fingerprint(carried);
    }
    ql_slot_seal_mark(header, &chain->slot->file->stock, &mark, line);
}

/* Under one lock, so that a snapshot sees either the close or the open slot. */
static bool record_close(QlChain *chain, GError **error)
{
    QlLedger *ledger = chain->store->ledger;
    if (!ql_ledger_lock(ledger, error))
        return false;
    g_autoptr(GString) line = g_string_sized_new(QL_MARK_MAX);
    write_close(chain, line);
    QlRecord record = {.kind = QL_RECORD_CLOSE, .enclosed = ql_span(line->str, line->len)};
    bool recorded = ql_ledger_append(ledger, &record, error);
    if (recorded)
        ql_slot_close(chain->slot, true);
    ql_ledger_unlock(ledger);
    return recorded;
}

bool ql_chain_close(QlChain *chain, const char *why, GError **error)
{
    if (!ql_chain_prepare_close(chain, why, error))
        return false;
    if (ql_chain_is_open(chain)) {
        if ((chain->adoption && !ql_adoption_finish(chain->adoption, error)) ||
            !ql_sync_chain(chain, error))
            return false;
        /* The sync took time, in which the file may have been emptied. */
        chain->unsure = !ql_chain_has_moved(chain);
        if (!ql_chain_write(chain, error) || !carry(chain, error) || !record_close(chain, error))
            return false;
    }
    chain->closing = NULL;
    g_clear_pointer(&chain->adoption, ql_adoption_unref);
    g_clear_pointer(&chain->reading, ql_secret_free);
    ql_chain_set_file(chain, -1);
    return true;
}

static bool sign_and_write(QlChain *chain, GError **error)
{
    ql_signing_end_batch(chain);
    return !ql_chain_is_open(chain) || chain->closing || ql_chain_write(chain, error);
}

bool ql_chain_flush(QlChain *chain, GError **error)
{
    chain->followed = false;
    if (!sign_and_write(chain, error))
        return false;
    /* The write has made room for a signature that had none. */
    if (ql_signing_is_owed(chain) && !sign_and_write(chain, error))
        return false;
    if (chain->closing && !ql_chain_close(chain, chain->closing, error))
        return false;
    if (chain->settings->value[QL_SET_FSYNC_INTERVAL] == 0 && !ql_sync_chain(chain, error))
        return false;
    ql_chain_release_if_crowded(chain);
    return true;
}
