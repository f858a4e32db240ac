#include "state/ledger.h"

#include "crypto/secret.h"
#include "format/clock.h"
#include "state/ledgerend.h"
#include "state/ledgersign.h"

#include <stdatomic.h>
#include <sys/file.h>

#define LOCK_MILLISECONDS 10000

struct QlLedger {
    const QlDir *dir;

    GMutex mutex;
    QlFd lock;
    QlFd key_file;
    QlLedgerKey *key;
    bool has_key;

    _Atomic QlAuditor auditor;
    _Atomic gint64 last_time;
    _Atomic guint64 last_volume, appended, synced;
    GMutex sync_mutex;
};

static bool fail_to_write(const QlLedger *ledger, GError **error)
{
    return ql_fail_errno(error, "cannot write the ledger in %s", ledger->dir->path);
}

static int open_volume(const QlLedger *ledger, int flags)
{
    return ql_dir_file(ledger->dir, QL_DIR_LEDGER, ql_volume_name(ledger->key->volume).text, flags);
}

static void place(const QlLedger *ledger, QlRecord *record, gint64 time, GString *text)
{
    record->volume = ledger->key->volume;
    record->record = ledger->key->records + 1;
    record->time = time;
    ql_record_write(record, text);
}

/* Appends a record, and moves the key past it in memory alone. */
static bool put(QlLedger *ledger, int fd, const QlRecord *record, GString *text)
{
    QlLedgerKey *key = ledger->key;
    ql_ledger_prove(key, record, text);
    g_string_append_c(text, '\n');
    if (fd < 0 || !ql_file_write_at(fd, ql_span(text->str, text->len), key->length))
        return false;
    ql_ledgerkey_pass(key, record, text->len);
    return true;
}

static bool save_key(QlLedger *ledger)
{
    ledger->key->boot = ledger->dir->boot;
    return ql_ledgerkey_write(ledger->key, ledger->key_file);
}

static bool put_durably(QlLedger *ledger, QlRecord *record, gint64 time)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(QlFd) fd = open_volume(ledger, O_WRONLY | O_CREAT);
    place(ledger, record, time, text);
    return put(ledger, fd, record, text) && ftruncate(fd, (off_t)ledger->key->length) == 0 &&
           fdatasync(fd) == 0;
}

/* The old key stays on disk until the new volume is there, so no crash loses a volume's opening. */
static bool start_volume(QlLedger *ledger, bool recovery, gint64 time)
{
    ql_ledgerkey_next_volume(ledger->key);
    QlRecord record = {
        .kind = QL_RECORD_VOLUME, .installation = ledger->key->installation, .recovery = recovery};
    g_strlcpy(record.host, ledger->key->host, sizeof record.host);
    return put_durably(ledger, &record, time) && ql_dir_sync(ledger->dir, QL_DIR_LEDGER, NULL) &&
           save_key(ledger) && fdatasync(ledger->key_file) == 0;
}

static bool mend(QlLedger *ledger, const QlLedgerEnd *end)
{
    if (end->torn) {
        g_auto(QlFd) fd = open_volume(ledger, O_WRONLY);
        if (fd < 0 || ftruncate(fd, (off_t)ledger->key->length) != 0)
            return false;
    }
    if (end->ended || end->broken)
        return start_volume(ledger, end->broken, ql_clock_now());
    return !end->moved || save_key(ledger);
}

QlLedger *ql_ledger_new(const QlDir *dir, GError **error)
{
    int lock = ql_dir_file(dir, ".", QL_FILE_LOCK, O_RDONLY | O_CREAT);
    if (lock < 0) {
        ql_fail_errno(error,
                      "cannot open %s/" QL_FILE_LOCK ", which must belong to the directory's owner",
                      dir->path);
        return NULL;
    }
    ql_xmac_select();
    QlLedger *ledger = g_new(QlLedger, 1);
    *ledger = (QlLedger){.dir = dir, .lock = lock, .key_file = -1, .last_time = -1};
    ledger->key = ql_secret_new(sizeof *ledger->key);
    g_mutex_init(&ledger->mutex);
    g_mutex_init(&ledger->sync_mutex);
    return ledger;
}

void ql_ledger_free(QlLedger *ledger)
{
    g_mutex_clear(&ledger->mutex);
    g_mutex_clear(&ledger->sync_mutex);
    ql_fd_clear(&ledger->lock);
    ql_fd_clear(&ledger->key_file);
    ql_secret_free(ledger->key);
    g_free(ledger);
}

bool ql_ledger_create(const QlDir *dir, const QlKey *audit, QlAuditor auditor, GError **error)
{
    g_autoptr(QlLedger) ledger = ql_ledger_new(dir, error);
    if (!ledger)
        return false;
    g_auto(QlFd) stream = ql_dir_file(dir, ".", QL_FILE_STREAM_KEY, O_WRONLY | O_CREAT | O_EXCL);
    ql_ledgerkey_derive(ledger->key, audit, QL_BRANCH_STREAMS, auditor);
    if (stream < 0 || !ql_ledgerkey_write(ledger->key, stream) || fdatasync(stream) != 0)
        return fail_to_write(ledger, error);
    ledger->key_file = ql_dir_file(dir, ".", QL_FILE_LEDGER_KEY, O_WRONLY | O_CREAT | O_EXCL);
    ql_ledgerkey_derive(ledger->key, audit, QL_BRANCH_FILES, auditor);
    return (ledger->key_file >= 0 && start_volume(ledger, false, ql_clock_now())) ||
           fail_to_write(ledger, error);
}

static bool take_lock(QlLedger *ledger, GError **error)
{
    g_mutex_lock(&ledger->mutex);
    if (ql_lock_wait(ledger->lock, LOCK_EX, LOCK_MILLISECONDS))
        return true;
    g_mutex_unlock(&ledger->mutex);
    return ql_fail(error, QL_ERROR_BUSY,
                   "another process keeps %s/" QL_FILE_LOCK " locked; let it go on, or end it",
                   ledger->dir->path);
}

static bool load(QlLedger *ledger, int flags, QlLedgerEnd *end, GError **error)
{
    ledger->key_file = ql_dir_file(ledger->dir, ".", QL_FILE_LEDGER_KEY, flags);
    if (ledger->key_file < 0 || !ql_ledgerkey_read(ledger->key, ledger->key_file)) {
        if (errno == ENOENT || errno == EBADMSG || errno == ELOOP)
            return ql_dir_fail_damaged(ledger->dir, error,
                                       QL_FILE_LEDGER_KEY " is missing or garbled");
        return ql_fail_errno(error, "cannot read %s/" QL_FILE_LEDGER_KEY, ledger->dir->path);
    }
    ledger->has_key = true;
    ledger->auditor = ql_ledgerkey_auditor(ledger->key);
    return ql_ledger_find_end(ledger->dir, ledger->key, end) ||
           ql_fail_errno(error, "cannot read the ledger in %s", ledger->dir->path);
}

bool ql_ledger_lock(QlLedger *ledger, GError **error)
{
    if (!take_lock(ledger, error))
        return false;
    QlLedgerEnd end = {0};
    if (load(ledger, O_RDWR, &end, error) &&
        (!end.headless || ql_dir_fail_damaged(ledger->dir, error,
                                              "the ledger's last volume is missing or garbled")) &&
        (mend(ledger, &end) || fail_to_write(ledger, error)))
        return true;
    ql_ledger_unlock(ledger);
    return false;
}

bool ql_ledger_lock_to_read(QlLedger *ledger, GError **error)
{
    if (!take_lock(ledger, error))
        return false;
    QlLedgerEnd end;
    g_autoptr(GError) cause = NULL;
    if (load(ledger, O_RDONLY, &end, &cause) || cause->code == QL_ERROR_STATE)
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    ql_ledger_unlock(ledger);
    return false;
}

void ql_ledger_unlock(QlLedger *ledger)
{
    ql_secret_wipe(ledger->key, sizeof *ledger->key);
    ledger->has_key = false;
    ql_fd_clear(&ledger->key_file);
    flock(ledger->lock, LOCK_UN);
    g_mutex_unlock(&ledger->mutex);
}

const QlLedgerKey *ql_ledger_key(const QlLedger *ledger)
{
    return ledger->has_key ? ledger->key : NULL;
}

bool ql_ledger_prepare(QlLedger *ledger, QlRecord *record, GString *text, GError **error)
{
    const QlLedgerKey *key = ledger->key;
    gint64 now = ql_clock_now();
    if (ql_clock_distance(now, key->opened) >= QL_DAY_SECONDS ||
        key->records >= QL_VOLUME_MAX_RECORDS - 1) {
        QlRecord end = {.kind = QL_RECORD_END};
        if (!put_durably(ledger, &end, key->last) || !start_volume(ledger, false, now))
            return fail_to_write(ledger, error);
    }
    place(ledger, record, now, text);
    return true;
}

bool ql_ledger_commit(QlLedger *ledger, const QlRecord *record, GString *text, GError **error)
{
    g_auto(QlFd) fd = open_volume(ledger, O_WRONLY);
    if (!put(ledger, fd, record, text) || !save_key(ledger))
        return fail_to_write(ledger, error);
    ledger->last_time = record->time;
    ledger->last_volume = record->volume;
    ledger->appended++;
    return true;
}

bool ql_ledger_append(QlLedger *ledger, QlRecord *record, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    return ql_ledger_prepare(ledger, record, text, error) &&
           ql_ledger_commit(ledger, record, text, error);
}

bool ql_ledger_add(QlLedger *ledger, QlRecord *record, GError **error)
{
    if (!ql_ledger_lock(ledger, error))
        return false;
    bool added = ql_ledger_append(ledger, record, error);
    ql_ledger_unlock(ledger);
    return added;
}

QlAuditor ql_ledger_auditor(const QlLedger *ledger)
{
    return ledger->auditor;
}

bool ql_ledger_is_public(const QlLedger *ledger)
{
    return ledger->auditor != QL_AUDITOR_SECRET;
}

gint64 ql_ledger_last_time(const QlLedger *ledger)
{
    return atomic_load_explicit(&ledger->last_time, memory_order_relaxed);
}

guint64 ql_ledger_ticket(const QlLedger *ledger)
{
    return ledger->appended;
}

bool ql_ledger_is_synced(const QlLedger *ledger, guint64 ticket)
{
    return ledger->synced >= ticket;
}

bool ql_ledger_sync(QlLedger *ledger, guint64 ticket, GError **error)
{
    if (ql_ledger_is_synced(ledger, ticket))
        return true;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ledger->sync_mutex);
    if (ql_ledger_is_synced(ledger, ticket))
        return true;
    /* Earlier volumes were synced when they ended. */
    guint64 appended = ledger->appended;
    if (!ql_dir_sync(ledger->dir, QL_DIR_LEDGER, ql_volume_name(ledger->last_volume).text) ||
        !ql_dir_sync(ledger->dir, ".", QL_FILE_LEDGER_KEY))
        return fail_to_write(ledger, error);
    ledger->synced = appended;
    return true;
}
