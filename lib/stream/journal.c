#include "stream/journal.h"

#include "crypto/secret.h"
#include "format/clock.h"
#include "format/entry.h"

#include <sys/file.h>

#define FILE_NAME "ledger"
#define LOCK_MILLISECONDS 10000
/* Thousands of years of honest records. */
#define MOST_BYTES ((gint64)1 << 30)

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

static QlSpan records_from(const QlJournal *journal, size_t offset)
{
    return ql_span_from(ql_span(journal->records->str, journal->records->len), offset);
}

static bool save_key(const QlJournal *journal)
{
    return ql_ledgerkey_write(journal->key, journal->key_file) && fdatasync(journal->key_file) == 0;
}

/* Records are written before the key that follows them, so some may lie past it. */
static bool mend(QlJournal *journal)
{
    QlLedgerKey *key = journal->key;
    if (journal->records->len == key->length)
        return true;
    QlControl record;
    for (QlSpan line; ql_ends_line(line = ql_first_line(records_from(journal, key->length))) &&
                      ql_control_parse(line, &record) && record.volume == key->volume &&
                      record.position == key->records + 1 &&
                      ql_control_is_authentic(&record, &key->state[QL_TREE_SEALING]);)
        pass(key, &record, line.length);
    ql_secret_scrub();
    g_string_truncate(journal->records, key->length);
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
    g_string_set_size(journal->records, (gsize)MIN(status.st_size, MOST_BYTES));
    if (ql_file_read_at(journal->file, journal->records->str, journal->records->len, 0) !=
        (ssize_t)journal->records->len)
        return ql_fail_errno(error, "cannot read the streams' ledger in %s", dir->path);
    if (journal->records->len < journal->key->length)
        return ql_dir_fail_damaged(dir, error, QL_DIR_STREAMS "/" FILE_NAME " has lost its end");
    return mend(journal) || fail_to_write(journal, error);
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
    journal->now = ql_clock_now();
    return g_steal_pointer(&journal);
}

void ql_journal_free(QlJournal *journal)
{
    ql_secret_free(journal->key);
    ql_fd_clear(&journal->key_file);
    ql_fd_clear(&journal->file);
    g_string_free(journal->records, TRUE);
    g_free(journal);
}

bool ql_journal_has_grown(const QlDir *dir, guint64 length)
{
    g_auto(QlFd) fd = ql_dir_file(dir, QL_DIR_STREAMS, FILE_NAME, O_RDONLY);
    return fd >= 0 && lseek(fd, 0, SEEK_END) > (off_t)length;
}

bool ql_journal_last_chain(const QlJournal *journal, const char *name, QlId *chain)
{
    bool is_open = false;
    *chain = (QlId){0};
    QlControl record;
    QlSpan rest = records_from(journal, 0);
    for (QlSpan line; rest.length > 0; rest = ql_span_from(rest, line.length)) {
        line = ql_first_line(rest);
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
    g_string_append_len(journal->records, text->str, (gssize)text->len);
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
    return (stored >= 0 && (guint64)stored <= journal->records->len &&
            ql_file_write(journal->file, records_from(journal, (size_t)stored)) &&
            fdatasync(journal->file) == 0 && save_key(journal)) ||
           fail_to_write(journal, error);
}

gint64 ql_journal_day_end(const QlJournal *journal)
{
    return journal->key->opened + (gint64)journal->key->volume * QL_DAY_SECONDS;
}
