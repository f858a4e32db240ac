#include "stream/journal.h"

#include "crypto/secret.h"
#include "format/clock.h"
#include "format/entry.h"

#include <sys/file.h>

#define FILE_NAME "ledger"
#define LOCK_MILLISECONDS 10000
/* Thousands of years of honest records. */
#define MOST_BYTES ((guint64)1 << 30)
/* Longer than any record. */
#define STRIDE ((guint64)4096)

static guint64 epoch_of(const QlLedgerKey *key)
{
    return (guint64)(key->opened / QL_DAY_SECONDS);
}

static bool fail_to_write(const QlJournal *journal, GError **error)
{
    return ql_fail_errno(error, "cannot write the streams' ledger in %s", journal->dir->path);
}

static void move_to_volume(QlLedgerKey *key, guint64 volume)
{
    guint64 length = key->length;
    while (key->volume < volume)
        ql_ledgerkey_next_volume(key);
    key->length = length;
}

static void pass(QlLedgerKey *key, const QlControl *record, size_t length)
{
    ql_ledgerkey_advance(key, record->time, length);
    if (record->kind == QL_CONTROL_END)
        move_to_volume(key, record->next);
}

guint64 ql_journal_length(const QlJournal *journal)
{
    return journal->start + journal->tail->len;
}

static QlSpan bytes_from(const QlJournal *journal, guint64 offset)
{
    return ql_span_from(ql_span(journal->tail->str, journal->tail->len), offset - journal->start);
}

QlSpan ql_journal_from(const QlJournal *journal, guint64 offset)
{
    const char *before = memrchr(journal->tail->str, '\n', offset - journal->start);
    return bytes_from(journal,
                      journal->start + (before ? (size_t)(before - journal->tail->str) + 1 : 0));
}

bool ql_journal_reach(QlJournal *journal, guint64 offset, GError **error)
{
    guint64 start = MIN(offset, ql_journal_length(journal));
    start -= MIN(start, STRIDE);
    if (start >= journal->start)
        return true;
    if (ql_journal_length(journal) - start > MOST_BYTES)
        return ql_dir_fail_damaged(journal->dir, error,
                                   QL_DIR_STREAMS "/" FILE_NAME " is far too long");
    size_t size = journal->start - start;
    g_autofree char *bytes = g_malloc(size);
    if (ql_file_read_at(journal->file, bytes, size, start) != (ssize_t)size)
        return ql_fail_errno(error, "cannot read the streams' ledger in %s", journal->dir->path);
    g_string_prepend_len(journal->tail, bytes, (gssize)size);
    journal->start = start;
    return true;
}

static bool save_key(const QlJournal *journal)
{
    return ql_ledgerkey_write(journal->key, journal->key_file) && fdatasync(journal->key_file) == 0;
}

/* Records are written before the key that follows them, so some may lie past it. */
static bool mend(QlJournal *journal)
{
    QlLedgerKey *key = journal->key;
    if (ql_journal_length(journal) == key->length)
        return true;
    QlControl record;
    for (QlSpan line; ql_ends_line(line = ql_first_line(bytes_from(journal, key->length))) &&
                      ql_control_parse(line, &record) && record.volume == key->volume &&
                      record.position == key->records + 1 &&
                      ql_control_is_authentic(&record, &key->state[QL_TREE_SEALING]);)
        pass(key, &record, line.length);
    ql_secret_scrub();
    g_string_truncate(journal->tail, key->length - journal->start);
    return ftruncate(journal->file, (off_t)key->length) == 0 && fdatasync(journal->file) == 0 &&
           save_key(journal);
}

static bool load(QlJournal *journal, GError **error)
{
    const QlDir *dir = journal->dir;
    journal->key_file = ql_dir_file(dir, ".", QL_FILE_STREAM_KEY, O_RDWR);
    if (journal->key_file < 0 || !ql_ledgerkey_read(journal->key, journal->key_file))
        return errno == ENOENT || errno == EBADMSG || errno == ELOOP
                   ? ql_dir_fail_damaged(dir, error, QL_FILE_STREAM_KEY " is missing or garbled")
                   : ql_fail_errno(error, "cannot read %s/" QL_FILE_STREAM_KEY, dir->path);
    if (ql_ledgerkey_is_public(journal->key))
        return ql_fail(error, QL_ERROR_USAGE,
                       "%s is a public installation, and nobody has the secret that would check a "
                       "stream's tags; give streams a state directory made without --public",
                       dir->path);
    struct stat status;
    if (fstat(journal->file, &status) != 0)
        return fail_to_write(journal, error);
    journal->start = (guint64)status.st_size;
    if (journal->start < journal->key->length)
        return ql_dir_fail_damaged(dir, error, QL_DIR_STREAMS "/" FILE_NAME " has lost its end");
    return ql_journal_reach(journal, journal->key->length, error) &&
           (mend(journal) || fail_to_write(journal, error));
}

static bool lock(QlJournal *journal, GError **error)
{
    const QlDir *dir = journal->dir;
    if (!ql_dir_make(dir, QL_DIR_STREAMS) ||
        (journal->file = ql_dir_file(dir, QL_DIR_STREAMS, FILE_NAME, O_RDWR | O_CREAT)) < 0)
        return fail_to_write(journal, error);
    return ql_lock_wait(journal->file, LOCK_EX, LOCK_MILLISECONDS) ||
           ql_fail(error, QL_ERROR_BUSY,
                   "another process keeps %s/" QL_DIR_STREAMS "/" FILE_NAME
                   " locked; let it go on, or end it",
                   dir->path);
}

QlJournal *ql_journal_open(const QlDir *dir, GError **error)
{
    g_autoptr(QlJournal) journal = g_new(QlJournal, 1);
    *journal = (QlJournal){dir, -1, -1, ql_secret_new(sizeof(QlLedgerKey)), g_string_new(NULL)};
    if (!lock(journal, error) || !load(journal, error))
        return NULL;
    journal->found = ql_journal_length(journal);
    journal->now = ql_clock_now();
    return g_steal_pointer(&journal);
}

void ql_journal_free(QlJournal *journal)
{
    ql_secret_free(journal->key);
    ql_fd_clear(&journal->key_file);
    ql_fd_clear(&journal->file);
    g_string_free(journal->tail, TRUE);
    g_free(journal);
}

bool ql_journal_has_grown(const QlDir *dir, guint64 length)
{
    g_auto(QlFd) fd = ql_dir_file(dir, QL_DIR_STREAMS, FILE_NAME, O_RDONLY);
    return fd >= 0 && lseek(fd, 0, SEEK_END) > (off_t)length;
}

/* Leaves `chain` as it is if the records open none of that stream. The first may be cut. */
static bool is_left_open(QlSpan records, const char *name, QlId *chain)
{
    bool is_open = false;
    QlControl record;
    for (QlSpan line; records.length > 0; records = ql_span_from(records, line.length)) {
        line = ql_first_line(records);
        if (!ql_control_parse(line, &record) ||
            (record.kind == QL_CONTROL_CLOSE && !ql_control_parse(record.enclosed, &record)))
            continue;
        if (record.kind == QL_CONTROL_OPEN && g_str_equal(record.name, name)) {
            *chain = record.chain;
            is_open = true;
        } else if (ql_id_equal(&record.chain, chain)) {
            is_open = false;
        }
    }
    return is_open;
}

/* Each try reads twice as far back. Only a new name takes it to the file's start. */
bool ql_journal_last_chain(QlJournal *journal, const char *name, QlId *chain, bool *is_open,
                           GError **error)
{
    *chain = (QlId){0};
    do {
        *is_open = is_left_open(bytes_from(journal, journal->start), name, chain);
        if (journal->start == 0 || !ql_is_zero(chain, sizeof *chain))
            return true;
    } while (
        ql_journal_reach(journal, journal->start - MIN(journal->start, journal->tail->len), error));
    return false;
}

static void put(QlJournal *journal, QlControl *record, QlBlock *seed)
{
    QlLedgerKey *key = journal->key;
    g_autoptr(GString) text = g_string_new(NULL);
    g_strlcpy(record->host, key->host, sizeof record->host);
    record->installation = key->installation;
    record->epoch = epoch_of(key);
    record->volume = key->volume;
    record->position = key->records + 1;
    record->time = journal->now;
    ql_control_write(record, text);
    const QlBlock *state = &key->state[QL_TREE_SEALING];
    if (seed)
        ql_keytree_chain_seed(state, ql_span(text->str, text->len), seed);
    ql_proof_append(text, (QlPlace){state, record->position, QL_USE_CONTROL}, NULL);
    g_string_append_c(text, '\n');
    g_string_append_len(journal->tail, text->str, (gssize)text->len);
    pass(key, record, text->len);
}

/* The epoch is on disk before any record depends on it. */
static bool begin_epoch(QlJournal *journal)
{
    QlLedgerKey *key = journal->key;
    key->opened = journal->now - journal->now % QL_DAY_SECONDS;
    for (QlTree tree = 0; tree < QL_TREES; tree++)
        ql_keytree_begin_epoch(&key->outer[tree], tree, epoch_of(key));
    move_to_volume(key, 1);
    return ql_dir_sync(journal->dir, QL_DIR_STREAMS, NULL) &&
           ql_dir_sync(journal->dir, ".", NULL) && save_key(journal);
}

bool ql_journal_add(QlJournal *journal, QlControl *record, QlBlock *seed, GError **error)
{
    const QlLedgerKey *key = journal->key;
    if (key->volume == 0 && !begin_epoch(journal))
        return fail_to_write(journal, error);
    bool is_full = key->records >= QL_STREAM_MAX_RECORDS - 1;
    QlControl end = {QL_CONTROL_END, .next = MAX(ql_stream_volume_at(epoch_of(key), journal->now),
                                                 key->volume + is_full)};
    if (end.next > QL_STREAM_MAX_VOLUME)
        return ql_dir_fail_damaged(journal->dir, error, "the streams' ledger is full");
    if (end.next > key->volume)
        put(journal, &end, NULL);
    put(journal, record, seed);
    return true;
}

bool ql_journal_commit(QlJournal *journal, GError **error)
{
    off_t stored = lseek(journal->file, 0, SEEK_END);
    return (stored >= (off_t)journal->found && (guint64)stored <= ql_journal_length(journal) &&
            ql_file_write(journal->file, bytes_from(journal, (guint64)stored)) &&
            fdatasync(journal->file) == 0 && save_key(journal)) ||
           fail_to_write(journal, error);
}

gint64 ql_journal_day_end(const QlJournal *journal)
{
    return journal->key->opened + (gint64)journal->key->volume * QL_DAY_SECONDS;
}
