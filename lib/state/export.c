/* Writes a snapshot, and the logs cut at its heads. */
#include "format/names.h"
#include "state/manifest.h"
#include "state/sink.h"
#include "state/snapshot.h"

#define MOST_TRIES 50
#define CHUNK ((size_t)256 << 10)

typedef struct {
    const QlExport *request;
    const QlEvidence *evidence;
    const QlManifest *manifest;
    QlSink *sink;
    QlExported *totals;
    GHashTable *found; /* the numbers of the further directories */
    bool is_overtaken;
} Copying;

static bool copy(Copying *copying, QlReader *reader, const char *name, guint64 size, gint64 mtime,
                 GError **error)
{
    QlSink *sink = copying->sink;
    if (!sink->begin(sink, name, size, mtime, error))
        return false;
    for (QlSpan chunk; (chunk = ql_reader_peek(reader, MIN(size, CHUNK))).length > 0;) {
        if (!sink->write(sink, chunk, error))
            return false;
        copying->totals->bytes += chunk.length;
        size -= chunk.length;
        ql_reader_consume(reader, chunk.length);
    }
    copying->is_overtaken |= size > 0;
    errno = ql_reader_error(reader);
    return errno == 0 || ql_fail_errno(error, "cannot read the source of %s", name);
}

static guint64 measure(QlReader *reader)
{
    for (size_t length; (length = ql_reader_peek(reader, CHUNK).length) > 0;)
        ql_reader_consume(reader, length);
    guint64 size = ql_reader_offset(reader);
    ql_reader_seek(reader, 0);
    return size;
}

/* Takes the reader, which is NULL after an error. With `is_optional`, nothing empty is written. */
static bool copy_part(Copying *copying, QlReader *source, const char *folder, const char *name,
                      bool is_optional, GError **error)
{
    g_autoptr(QlReader) reader = source;
    if (!reader)
        return false;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    guint64 size = measure(reader);
    return (is_optional && size == 0 && ql_reader_error(reader) == 0) ||
           copy(copying, reader, path, size, g_get_real_time() * 1000, error);
}

/* Takes `source`, which tells one folder of found/ from another. */
static guint number_in_found(Copying *copying, char *source)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(copying->found, source));
    if (number == 0)
        number = g_hash_table_size(copying->found) + 1;
    g_hash_table_insert(copying->found, source, GUINT_TO_POINTER(number));
    return number;
}

/* A file that is away keeps its path below the directory that was searched, since the names of
 * folders say what it is. An export does not show that a folder lay above the log's own, so such a
 * folder gets a word for a name, which counts the same. */
static char *name_in_export(Copying *copying, const QlListed *file)
{
    const char *base = ql_name_base(file->path);
    if (file->log) {
        g_autofree char *home = g_path_get_dirname(file->log);
        return g_build_filename(QL_DIR_LOGS, home, base, NULL);
    }
    if (file->is_above) {
        char *source = g_strdup_printf("above %.*s", (int)(base - file->path), file->path);
        return g_strdup_printf(QL_DIR_FOUND "/%u/above/%s", number_in_found(copying, source), base);
    }
    guint number = number_in_found(copying, g_strndup(file->path, file->top_length));
    return g_strdup_printf(QL_DIR_FOUND "/%u/%s", number, file->path + file->top_length);
}

/* Whoever may write beside a log could otherwise have root export the keys, or any other file. */
static bool is_withheld(const Copying *copying, const QlListed *file)
{
    g_autofree char *state = file->target ? ql_file_canonical(copying->evidence->path) : NULL;
    return file->target && (file->is_planted || ql_path_is_within(file->target, state));
}

/* The name stays, so that the auditor learns that it holds no sealed text. */
static bool copy_stand_in(Copying *copying, const QlListed *file, GError **error)
{
    static const char text[] = "quicklog export: this is a link that was not safe to follow\n";
    QlSink *sink = copying->sink;
    g_autofree char *name = name_in_export(copying, file);
    return sink->begin(sink, name, strlen(text), file->mtime, error) &&
           sink->write(sink, ql_span_of(text), error);
}

static bool copy_file(Copying *copying, const QlListed *file, GError **error)
{
    if (is_withheld(copying, file))
        return copy_stand_in(copying, file, error);
    struct stat status;
    int fd = ql_listed_open(file, &status);
    if (fd < 0)
        return errno == ENOENT || ql_fail_errno(error, "cannot read %s", file->path);
    g_autoptr(QlReader) reader = ql_reader_new(fd);
    g_autofree char *name = name_in_export(copying, file);
    copying->totals->files++;
    return copy(copying, reader, name, MIN(file->reach, (guint64)status.st_size), file->mtime,
                error);
}

static bool copy_files(Copying *copying, GError **error)
{
    const GPtrArray *files = copying->evidence->files;
    for (guint i = 0; i < files->len && !copying->is_overtaken; i++)
        if (g_hash_table_contains(copying->manifest->files, files->pdata[i]) &&
            !copy_file(copying, files->pdata[i], error))
            return false;
    copying->is_overtaken |= ql_snapshot_is_overtaken(copying->evidence);
    return true;
}

static bool copy_evidence(Copying *copying, GError **error)
{
    const QlEvidence *evidence = copying->evidence;
    g_autoptr(GArray) volumes = ql_evidence_volumes(evidence, error);
    for (guint i = 0; volumes && i < volumes->len; i++) {
        guint64 volume = g_array_index(volumes, guint64, i);
        if (!copy_part(copying, ql_evidence_volume(evidence, volume, error), QL_DIR_LEDGER,
                       ql_volume_name(volume).text, false, error))
            return false;
    }
    for (guint i = 0; volumes && i < copying->manifest->chains->len; i++) {
        const QlId *chain = &g_array_index(copying->manifest->chains, QlId, i);
        QlIdText id = ql_id_text(chain);
        if (!copy_part(copying, ql_evidence_tags(evidence, chain, error), QL_DIR_CHAINS, id.text,
                       true, error) ||
            !copy_part(copying, ql_evidence_pending(evidence, chain, error), QL_DIR_PENDING,
                       id.text, true, error))
            return false;
    }
    return volumes != NULL;
}

/* The snapshot comes last, so that a stream which has it is whole. */
static bool conclude(Copying *copying, GError **error)
{
    const QlExport *request = copying->request;
    QlSink *sink = copying->sink;
    bool is_narrowed = request->globs->len > 0 || request->windows->len > 0;
    return (!is_narrowed ||
            sink->begin(sink, QL_FILE_NARROWED, 0, g_get_real_time() * 1000, error)) &&
           copy_part(copying, ql_evidence_heads(copying->evidence, error), "", QL_FILE_SNAPSHOT,
                     false, error) &&
           sink->finish(sink, error);
}

/* The logs go first, because they are what rotation can overtake. */
static bool try_export(const QlExport *request, QlSink *sink, QlExported *totals,
                       bool *is_overtaken, GError **error)
{
    g_autoptr(QlEvidence) evidence =
        ql_snapshot_take(request->state, request->challenge,
                         (const char *const *)request->search_dirs->pdata, &totals->time, error);
    g_autoptr(QlManifest) manifest = evidence ? ql_manifest_new(request, evidence, error) : NULL;
    if (!manifest)
        return false;
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Copying copying = {request, evidence, manifest, sink, totals, found};
    totals->logs = manifest->logs;
    bool is_written = copy_files(&copying, error) &&
                      (copying.is_overtaken || copy_evidence(&copying, error)) &&
                      (copying.is_overtaken || conclude(&copying, error));
    *is_overtaken = copying.is_overtaken;
    return is_written;
}

QlExported *ql_export_write(const QlExport *request, QlSink *sink, GError **error)
{
    for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
        QlExported totals = {0};
        bool is_overtaken = false;
        bool is_written = try_export(request, sink, &totals, &is_overtaken, error);
        if (is_written && !is_overtaken)
            return g_memdup2(&totals, sizeof totals);
        bool is_undone = sink->undo(sink);
        if (!is_written)
            return NULL;
        if (!is_undone)
            break;
    }
    ql_fail(error, QL_ERROR_BUSY,
            "a log was emptied while it was being copied; export again, between rotations");
    return NULL;
}
