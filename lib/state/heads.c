#include "state/heads.h"

#include "state/file-match.h"
#include "state/ledgersign.h"
#include "state/slotsign.h"
#include "state/view.h"

#define MOST_TRIES 100

typedef struct {
    QlEvidence *evidence;
    const QlDir *dir;
    GHashTable *files; /* the evidence's, by inode */
    gint64 time;
    QlHash snapshot;
    GString *text;
} Heads;

static void add_ledger_head(Heads *heads, const QlLedgerKey *key, const char *challenge)
{
    GString *text = g_string_assign(heads->text, QL_DAMAGED_HEAD);
    QlRecord head = {.kind = QL_RECORD_HEAD, .time = heads->time};
    if (key) {
        head.volume = heads->evidence->last_volume = key->volume;
        heads->evidence->last_length = key->length;
        head.record = key->records + 1;
        head.doubt = !ql_id_equal(&key->boot, &heads->dir->boot);
        ql_secret_random(&head.nonce, sizeof head.nonce);
        g_strlcpy(head.challenge, challenge ? challenge : "", sizeof head.challenge);
        ql_record_write(&head, text);
    }
    ql_sha256(text->str, text->len, &heads->snapshot);
    if (key)
        ql_ledger_prove(key, &head, text);
    g_string_append_c(text, '\n');
}

static QlFileMatchKind match_file(const QlView *view)
{
    struct stat status;
    g_auto(QlFd) fd = ql_file_open(AT_FDCWD, view->log, &status);
    if (fd < 0 || !ql_slot_is_file(view->header, &status))
        return QL_FILE_IN_STEP;
    return ql_file_match(fd, (guint64)status.st_size, view->header, ql_span_of_bytes(view->pending))
        .kind;
}

/* Declares an emptied file. If the file looks wrong because the writer has moved on, looks again.
 */
static QlView *view_with_cut(const QlDir *dir, const char *name)
{
    for (unsigned tries = 1;; tries++) {
        g_autoptr(QlView) view = ql_view_new(dir, name, true);
        if (!view || !ql_slot_is_open(view->header) || view->header->cut)
            return g_steal_pointer(&view);
        QlFileMatchKind kind = match_file(view);
        if (kind == QL_FILE_IN_STEP || kind == QL_FILE_LONGER)
            return g_steal_pointer(&view);
        g_autoptr(QlView) later = ql_view_new(dir, name, false);
        if (later && later->header->cursor.at.bytes != view->header->cursor.at.bytes &&
            tries < MOST_TRIES)
            continue;
        if (kind == QL_FILE_EMPTIED)
            view->header->cut =
                ql_file_has_copy(view->log, view->header) ? QL_CUT_COPIED : QL_CUT_EMPTIED;
        return g_steal_pointer(&view);
    }
}

static void keep_unwritten(Heads *heads, const QlView *view)
{
    QlUnwritten *unwritten = g_new(QlUnwritten, 1);
    *unwritten = (QlUnwritten){view->header->chain, g_bytes_ref(view->pending),
                               g_bytes_ref(view->tags), view->header->tags_written};
    g_hash_table_replace(heads->evidence->unwritten, &unwritten->chain, unwritten);
}

/* An archive can take over the inode number of the file that it replaces. */
static bool is_plain_file_of(const QlListed *file, const char *log)
{
    if (g_strcmp0(file->log, log) != 0)
        return false;
    if (g_str_equal(file->path, log))
        return true;
    struct stat status;
    g_auto(QlFd) fd = ql_listed_open(file, &status);
    return !ql_file_is_archive(fd, file->path);
}

static void add_chain_head(Heads *heads, const QlView *view)
{
    const QlSlotHeader *header = view->header;
    QlMark head = ql_slot_mark(header, QL_MARK_HEAD);
    head.time = heads->time;
    head.snapshot = heads->snapshot;
    head.pending = g_bytes_get_size(view->pending);
    if (!ql_id_equal(&header->boot, &heads->dir->boot))
        head.doubt = (gint64)header->synced_position;
    QlListed wanted = {.device = header->device, .inode = header->inode};
    QlListed *file = header->cut ? NULL : g_hash_table_lookup(heads->files, &wanted);
    if (file && is_plain_file_of(file, view->log)) {
        head.size = file->size;
        /* The ledger may not list a chain that is still being opened. */
        if (header->status == QL_SLOT_OPEN)
            file->reach = MAX(file->size, head.end);
    }
    g_autoptr(GString) line = g_string_new(NULL);
    ql_slot_seal_mark(header, &view->stock, &head, line);
    g_string_append_printf(heads->text, "%s\n", line->str);
    keep_unwritten(heads, view);
}

bool ql_heads_make(QlEvidence *evidence, const QlDir *dir, const QlLedgerKey *key,
                   const GPtrArray *open_slots, const char *challenge, gint64 time, GError **error)
{
    g_autoptr(GHashTable) files = g_hash_table_new(ql_listed_hash, ql_listed_equal);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < evidence->files->len; i++)
        g_hash_table_add(files, evidence->files->pdata[i]);
    Heads heads = {evidence, dir, files, time, .text = text};
    add_ledger_head(&heads, key, challenge);
    for (guint i = 0; i < open_slots->len; i++) {
        const char *name = open_slots->pdata[i];
        g_autoptr(QlView) view = view_with_cut(dir, name);
        if (!view && errno != EBADMSG && errno != ENOENT)
            return ql_fail_errno(error, "cannot read %s/" QL_DIR_LOGS "/%s", dir->path, name);
        if (view && ql_slot_is_open(view->header))
            add_chain_head(&heads, view);
    }
    g_clear_pointer(&evidence->heads, g_bytes_unref);
    evidence->heads = g_string_free_to_bytes(g_steal_pointer(&text));
    return true;
}
