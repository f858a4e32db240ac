/* Opens a chain at the end of the log's file. */
#include "format/entry.h"
#include "state/adoption-plan.h"
#include "writer/adopt-thread.h"
#include "writer/beat.h"
#include "writer/chain.h"
#include "writer/logfile.h"

static bool digest_start(int fd, guint64 size, QlHash *hash)
{
    g_autoptr(QlReader) reader = ql_reader_new(fcntl(fd, F_DUPFD_CLOEXEC, 0));
    ql_reader_set_limit(reader, size);
    QlDigest *digest = ql_digest_new();
    for (QlSpan chunk; (chunk = ql_reader_peek(reader, QL_PENDING_MAX)).length > 0;) {
        ql_digest_add(digest, chunk.data, chunk.length);
        ql_reader_consume(reader, chunk.length);
    }
    ql_digest_finish(digest, hash);
    errno = ql_reader_error(reader) ? ql_reader_error(reader) : EAGAIN;
    return ql_reader_offset(reader) == size;
}

/* The rotated files to adopt, or NULL. A slot can be lost, so only the ledger can say that a chain
 * is its log's first. */
static GPtrArray *find_old_rotations(const QlChain *chain, guint64 inode, QlRecord *record)
{
    QlStore *store = chain->store;
    if (!ql_is_zero(&record->prev, sizeof record->prev) ||
        !ql_known_logs_last_chain(store->known_logs, chain->log, &record->prev) ||
        !ql_is_zero(&record->prev, sizeof record->prev))
        return NULL;
    GPtrArray *files = ql_rotations_list(store->rotations, chain->log, inode, false);
    record->adopts = files->len;
    return files;
}

/* Settles where the chain starts, and what it adopts. */
static bool place_in_file(QlChain *chain, guint64 size, QlRecord *record)
{
    /* An inline open entry must start a line. Detached, the file is what the daemon would write. */
    if (record->layout == QL_LAYOUT_INLINE && !ql_file_starts_line(chain->fd, size)) {
        if (!ql_file_write(chain->fd, ql_span_of("\n")))
            return false;
        size++;
    }
    record->offset = size;
    return size == 0 || !ql_is_zero(&record->prev, sizeof record->prev) ||
           digest_start(chain->fd, size, &record->adopted);
}

/* It may be meant, and a refusal would lose lines. */
static void warn_if_exposed(const QlChain *chain, const QlRecord *record)
{
    if (chain->header->cipher != QL_CIPHER_NONE && record->scheme.cipher == QL_CIPHER_NONE)
        ql_store_report(chain->store,
                        "%s was encrypted until now, and goes on in the clear; unless that is "
                        "meant, set encrypt again",
                        chain->log);
}

static void describe(QlChain *chain, const QlRecord *record, const struct stat *status)
{
    QlSlotHeader *header = chain->header;
    header->chain = record->chain;
    header->boot = chain->store->dir->boot;
    header->mode = record->mode;
    header->layout = record->layout;
    header->cipher = record->scheme.cipher;
    header->signature = record->scheme.signature;
    chain->scheme = record->scheme;
    chain->outdated = false;
    chain->signed_at = g_get_monotonic_time();
    header->opened = CLAMP(g_get_real_time(), 0, G_MAXINT64 / 1000) * 1000;
    header->offset = record->offset;
    header->base = (gint64)record->offset;
    header->volume = record->volume;
    header->record_offset = ql_ledger_key(chain->store->ledger)->length;
    header->device = status->st_dev;
    header->inode = status->st_ino;
    header->written = header->tags_written = 0;
    header->synced_position = header->synced_bytes = header->cut = 0;
    header->cursor.at = (QlProgress){.taken = 1, .since = 1};
    ql_secret_wipe(&header->staged, sizeof header->staged);
}

/* Returns the open entry, and leaves the key that follows it in the slot. */
static GString *seal_open_entry(QlChain *chain, const GString *text)
{
    QlBlock seed;
    QlSpan span = ql_span(text->str, text->len);
    ql_keytree_chain_seed(&ql_ledger_key(chain->store->ledger)->state[QL_TREE_SEALING], span,
                          &seed);
    GString *entry = ql_record_open_entry(span, chain->scheme.signature ? NULL : &seed);
    ql_state_derive(&seed, QL_USE_NEXT, &chain->header->cursor.key);
    ql_secret_wipe(&seed, sizeof seed);
    ql_secret_scrub();
    return entry;
}

static void take_reading_key(QlChain *chain, const GString *text)
{
    g_clear_pointer(&chain->reading, ql_secret_free);
    if (chain->scheme.cipher == QL_CIPHER_NONE)
        return;
    chain->reading = ql_secret_new(sizeof *chain->reading);
    ql_keytree_reading_seed(&ql_ledger_key(chain->store->ledger)->state[QL_TREE_READING],
                            ql_span(text->str, text->len), &chain->reading->state);
    ql_secret_scrub();
}

static bool store_open_entry(QlChain *chain, const GString *entry)
{
    QlSlotHeader *header = chain->header;
    if (header->layout == QL_LAYOUT_INLINE) {
        if (!ql_slot_reserve(chain->slot, entry->len))
            return false;
        memcpy(chain->slot->pending, entry->str, entry->len);
        header->cursor.at.bytes = entry->len;
    }
    if (!ql_slot_has_tag_file(header))
        return true;
    header->cursor.at.tags = header->tags_written = entry->len;
    chain->tags_fd = ql_dir_file(chain->store->dir, QL_DIR_CHAINS, ql_id_text(&header->chain).text,
                                 O_WRONLY | O_CREAT | O_EXCL);
    return chain->tags_fd >= 0 && ql_file_write(chain->tags_fd, ql_span(entry->str, entry->len));
}

/* The plan follows the slot, through which a recovery finds it. */
static bool store_opening(QlChain *chain, const GString *entry, const GPtrArray *rotations)
{
    if (!store_open_entry(chain, entry))
        return false;
    ql_slot_order();
    chain->header->status = QL_SLOT_OPENING;
    return !rotations || rotations->len == 0 ||
           ql_plan_write(chain->store->dir, &chain->header->chain, rotations);
}

/* The slot is filled before the ledger lists the chain, so a listed chain always has its key. */
static bool record_opening(QlChain *chain, QlRecord *record, const struct stat *status,
                           const GPtrArray *rotations, GError **error)
{
    QlLedger *ledger = chain->store->ledger;
    g_autoptr(GString) text = g_string_new(NULL);
    record->installation = ql_ledger_key(ledger)->installation;
    if (!ql_ledger_prepare(ledger, record, text, error))
        return false;
    warn_if_exposed(chain, record);
    describe(chain, record, status);
    take_reading_key(chain, text);
    g_autoptr(GString) entry = seal_open_entry(chain, text);
    if (!store_opening(chain, entry, rotations)) {
        ql_fail_errno(error, "cannot keep the state of %s in %s", chain->log,
                      chain->store->dir->path);
        ql_dir_remove(chain->store->dir, QL_DIR_CHAINS, ql_id_text(&record->chain).text);
        ql_plan_remove(chain->store->dir, &record->chain);
        ql_slot_close(chain->slot, false);
        return false;
    }
    if (!ql_ledger_commit(ledger, record, text, error)) {
        chain->inherited = true;
        chain->closing = "recovered";
        return false;
    }
    chain->header->status = QL_SLOT_OPEN;
    if (record->adopts > 0) {
        chain->adoption = ql_adoption_new(chain->store, chain->log, chain->header, false);
        ql_adopt_thread_request(chain->store, chain->adoption);
    }
    return true;
}

bool ql_chain_open(QlChain *chain, GError **error)
{
    if (!ql_settings_check_for(chain->settings, ql_ledger_auditor(chain->store->ledger), error))
        return false;
    if (chain->moved)
        ql_logfile_await(chain->log, chain->moved);
    struct stat status;
    ql_chain_set_file(chain, ql_logfile_open(chain->log, chain->settings, &status, error));
    if (chain->fd < 0)
        return false;
    QlRecord record = {
        .kind = QL_RECORD_OPEN,
        .prev = chain->header->previous,
        .mode = (QlMode)chain->settings->value[QL_SET_MODE],
        .layout = (QlLayout)chain->settings->value[QL_SET_LAYOUT],
        .scheme = chain->settings->scheme,
    };
    ql_secret_random(&record.chain, sizeof record.chain);
    g_strlcpy(record.log, chain->log, sizeof record.log);
    g_autoptr(GPtrArray) rotations = find_old_rotations(chain, status.st_ino, &record);
    if (!place_in_file(chain, (guint64)status.st_size, &record))
        return ql_fail_errno(error, "cannot take over the text that is in %s", chain->log);
    QlLedger *ledger = chain->store->ledger;
    if (!ql_beat_announce(chain->store, error) || !ql_ledger_lock(ledger, error))
        return false;
    bool opened = record_opening(chain, &record, &status, rotations, error);
    ql_ledger_unlock(ledger);
    chain->opened = record.time;
    chain->ticket = ql_ledger_ticket(ledger);
    chain->synced = 0;
    chain->followed = true;
    chain->unsure = false;
    return opened;
}
