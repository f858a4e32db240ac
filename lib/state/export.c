/* Writes a snapshot, and the logs cut at its heads, to a directory. */
#include "format/mark.h"
#include "format/names.h"
#include "state/snapshot.h"

#include <ftw.h>
#include <stdio.h>

#define MOST_TRIES 50
#define CHUNK ((size_t)256 << 10)

typedef struct {
    const QlEvidence *evidence;
    const char *out;
    QlExported totals;
    GArray *chains;   /* of QlId */
    GHashTable *logs; /* a set of names */
    GPtrArray *found; /* the further directories, in the order of their numbers */
} Export;

/* Takes the reader, which may be NULL after an error. `mtime` may be NULL too. */
static bool copy(Export *export, QlReader *source, const char *folder, const char *name,
                 const gint64 *mtime, GError **error)
{
    g_autoptr(QlReader) reader = source;
    if (!reader)
        return false;
    g_autofree char *path = g_build_filename(export->out, folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_auto(QlFd) fd = g_mkdir_with_parents(parent, 0700) != 0
                          ? -1
                          : open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0)
        return ql_fail_errno(error, "cannot write %s", path);
    for (QlSpan chunk; (chunk = ql_reader_peek(reader, CHUNK)).length > 0;) {
        if (!ql_file_write(fd, chunk))
            return ql_fail_errno(error, "cannot write %s", path);
        export->totals.bytes += chunk.length;
        ql_reader_consume(reader, chunk.length);
    }
    if (mtime) {
        struct timespec time = {*mtime / 1000000000, *mtime % 1000000000};
        futimens(fd, (struct timespec[]){time, time});
    }
    errno = ql_reader_error(reader);
    return errno == 0 || ql_fail_errno(error, "cannot read the source of %s", path);
}

static bool copy_file(Export *export, const QlListed *file, GError **error)
{
    struct stat status;
    int fd = ql_listed_open(file, &status);
    if (fd < 0)
        return errno == ENOENT || ql_fail_errno(error, "cannot read %s", file->path);
    QlReader *reader = ql_reader_new(fd);
    ql_reader_set_limit(reader, file->reach);
    export->totals.files++;
    if (file->log)
        return copy(export, reader, QL_DIR_LOGS, file->path, &file->mtime, error);
    g_autofree char *dir = g_path_get_dirname(file->path);
    guint index = export->found->len;
    if (!g_ptr_array_find_with_equal_func(export->found, dir, g_str_equal, &index))
        g_ptr_array_add(export->found, g_steal_pointer(&dir));
    g_autofree char *folder = g_strdup_printf(QL_DIR_FOUND "/%u", index + 1);
    return copy(export, reader, folder, ql_name_base(file->path), &file->mtime, error);
}

static void add_chain(const QlRecord *record, gpointer data)
{
    Export *export = data;
    if (record->kind != QL_RECORD_OPEN)
        return;
    g_hash_table_add(export->logs, g_strdup(record->log));
    if (record->layout == QL_LAYOUT_DETACHED)
        g_array_append_val(export->chains, record->chain);
}

static bool copy_pending(Export *export, GError **error)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, export->evidence->unwritten);
    for (gpointer value; g_hash_table_iter_next(&each, NULL, &value);) {
        const QlUnwritten *unwritten = value;
        if (g_bytes_get_size(unwritten->pending) > 0 &&
            !copy(export, ql_evidence_pending(export->evidence, &unwritten->chain, error),
                  QL_DIR_PENDING, ql_id_text(&unwritten->chain).text, NULL, error))
            return false;
    }
    return true;
}

static bool copy_evidence(Export *export, GError **error)
{
    const QlEvidence *evidence = export->evidence;
    g_autoptr(GArray) volumes = ql_evidence_volumes(evidence, error);
    if (!volumes || !ql_evidence_skim(evidence, 1, add_chain, export, error))
        return false;
    for (guint i = 0; i < volumes->len; i++) {
        guint64 volume = g_array_index(volumes, guint64, i);
        if (!copy(export, ql_evidence_volume(evidence, volume, error), QL_DIR_LEDGER,
                  ql_volume_name(volume).text, NULL, error))
            return false;
    }
    for (guint i = 0; i < export->chains->len; i++) {
        const QlId *chain = &g_array_index(export->chains, QlId, i);
        if (!copy(export, ql_evidence_tags(evidence, chain, error), QL_DIR_CHAINS,
                  ql_id_text(chain).text, NULL, error))
            return false;
    }
    return copy_pending(export, error) &&
           copy(export, ql_evidence_heads(evidence, error), ".", QL_FILE_SNAPSHOT, NULL, error);
}

/* The logs go first, because they are what rotation can overtake. */
static bool write_export(const QlEvidence *evidence, const char *out, QlExported *totals,
                         bool *overtaken, GError **error)
{
    g_autoptr(GArray) chains = g_array_new(FALSE, FALSE, sizeof(QlId));
    g_autoptr(GHashTable) logs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    Export export = {evidence, out, {.time = totals->time}, chains, logs, found};
    for (guint i = 0; i < evidence->files->len; i++)
        if (!copy_file(&export, evidence->files->pdata[i], error))
            return false;
    *overtaken = ql_snapshot_is_overtaken(evidence);
    if (!*overtaken && !copy_evidence(&export, error))
        return false;
    *totals = export.totals;
    totals->logs = g_hash_table_size(logs);
    return true;
}

static int remove_below(const char *path, const struct stat *status, int type, struct FTW *where)
{
    (void)status;
    (void)type;
    return where->level > 0 ? remove(path) : 0;
}

static bool prepare_out(const char *dir, const char *out, GError **error)
{
    g_autofree char *state = ql_file_canonical(dir);
    if (ql_path_is_within(out, state))
        return ql_fail(error, QL_ERROR_USAGE,
                       "cannot export into the state directory; give another place");
    g_autoptr(GPtrArray) names =
        g_mkdir_with_parents(out, 0700) == 0 ? ql_file_list(AT_FDCWD, out) : NULL;
    if (!names)
        return ql_fail_errno(error, "cannot export to %s", out);
    return names->len == 0 || ql_fail(error, QL_ERROR_USAGE,
                                      "%s is not empty; export to a new or empty directory", out);
}

static bool check_search_dirs(const char *const *dirs, GError **error)
{
    for (; dirs && *dirs; dirs++)
        if (!g_file_test(*dirs, G_FILE_TEST_IS_DIR))
            return ql_fail(error, QL_ERROR_USAGE,
                           "%s is not a directory; give only directories that hold rotated files",
                           *dirs);
    return true;
}

QlExported *ql_state_export(const char *dir, const char *out, const char *challenge,
                            const char *const *search_dirs, GError **error)
{
    if (!check_search_dirs(search_dirs, error))
        return NULL;
    g_autofree char *target = ql_file_canonical(out);
    for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
        QlExported totals;
        g_autoptr(QlEvidence) evidence =
            ql_snapshot_take(dir, challenge, search_dirs, &totals.time, error);
        if (!evidence || !prepare_out(dir, target, error))
            return NULL;
        bool overtaken = false;
        bool written = write_export(evidence, target, &totals, &overtaken, error);
        if (written && !overtaken)
            return g_memdup2(&totals, sizeof totals);
        nftw(target, remove_below, 16, FTW_DEPTH | FTW_PHYS);
        if (!written)
            return NULL;
    }
    ql_fail(error, QL_ERROR_BUSY,
            "the logs keep being emptied while they are copied; export between rotations");
    return NULL;
}
