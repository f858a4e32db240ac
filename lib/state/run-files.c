#include "state/runs.h"

#include "format/entry.h"
#include "state/file-match.h"

#define CHUNK ((size_t)256 << 10)
#define NO_KEY ((guint64)1 << 62)

/* The two ways in which a run may know a line. */
typedef struct {
    guint64 fingerprint, chain;
} Keys;

typedef struct {
    QlListed *listed;
    Keys first;
    guint64 length; /* of its text; 0 until that is measured */
    bool is_empty, is_recognised;
} File;

/* A reader of the file's text, which is empty if it cannot be opened. */
static QlReader *open_text(const QlListed *listed, guint64 *most)
{
    struct stat status;
    int fd = ql_listed_open(listed, &status);
    QlReader *reader = ql_reader_new(fd);
    bool is_own = g_strcmp0(listed->path, listed->log) == 0;
    *most = is_own || fd < 0 ? listed->reach : ql_file_unpack(reader, listed);
    return reader;
}

/* An open entry is not parsed as a record, since a signed chain's has no proof. */
static Keys keys_of(QlReader *reader)
{
    static const char field[] = " chain=";
    QlSpan line = ql_first_line(ql_reader_peek(reader, QL_CONTROL_MAX));
    Keys keys = {line.length > 0 ? ql_fingerprint(line) : NO_KEY, NO_KEY};
    const uint8_t *at = ql_span_starts(line, QL_CONTROL_PREFIX "open ")
                            ? memmem(line.data, line.length, field, strlen(field))
                            : NULL;
    QlId chain;
    if (at && (size_t)(line.data + line.length - at) >= strlen(field) + 2 * sizeof chain &&
        ql_hex_decode((const char *)at + strlen(field), sizeof chain, &chain))
        keys.chain = ql_run_key_of_chain(&chain);
    return keys;
}

static File *file_of(GHashTable *files, QlListed *listed)
{
    File *file = g_hash_table_lookup(files, listed);
    if (file)
        return file;
    guint64 most;
    g_autoptr(QlReader) reader = open_text(listed, &most);
    file = g_new(File, 1);
    *file = (File){listed, keys_of(reader)};
    bool is_empty_archive = file->first.fingerprint == NO_KEY && most != listed->reach &&
                            !ql_reader_error(reader) && !ql_reader_break(reader);
    file->is_empty = listed->size == 0 || is_empty_archive;
    g_hash_table_insert(files, listed, file);
    return file;
}

static guint64 length_of(File *file)
{
    if (file->length > 0)
        return file->length;
    guint64 most;
    g_autoptr(QlReader) reader = open_text(file->listed, &most);
    if (most == file->listed->reach)
        return file->length = most;
    for (size_t size; file->length <= most && (size = ql_reader_peek(reader, CHUNK).length) > 0;
         file->length += size)
        ql_reader_consume(reader, size);
    return file->length;
}

static void give(QlHostRun *run, File *file)
{
    g_ptr_array_add(run->files, file->listed);
    run->is_found = file->is_recognised = true;
}

/* Where runs share their first line, as a header, a file's length tells them apart. */
static void give_to_alike(const GPtrArray *alike, File *file)
{
    bool has_same_length = false;
    for (guint i = 0; alike && alike->len > 1 && i < alike->len; i++)
        has_same_length |= ((QlHostRun *)alike->pdata[i])->length == length_of(file);
    for (guint i = 0; alike && i < alike->len; i++) {
        QlHostRun *run = alike->pdata[i];
        if (!has_same_length || run->length == file->length)
            give(run, file);
    }
}

/* Key to GPtrArray of those runs that have a line at the start of their file. */
static GHashTable *by_first_line(const GPtrArray *runs)
{
    GHashTable *table =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < runs->len; i++) {
        QlHostRun *run = runs->pdata[i];
        QlRunLine *line = run->lines->len > 0 ? &g_array_index(run->lines, QlRunLine, 0) : NULL;
        if (!line || line->offset > 0)
            continue;
        if (!g_hash_table_contains(table, &line->key))
            g_hash_table_insert(table, &line->key, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(table, &line->key), run);
    }
    return table;
}

/* A run's lines may lie in different files, and an archive is read only forward. */
static bool has_later_line(const QlListed *listed, const QlHostRun *run)
{
    for (guint i = 0; i < run->lines->len; i++) {
        const QlRunLine *line = &g_array_index(run->lines, QlRunLine, i);
        if (line->offset == 0)
            continue;
        guint64 most;
        g_autoptr(QlReader) reader = open_text(listed, &most);
        if (line->offset >= most)
            continue;
        ql_reader_seek(reader, line->offset);
        Keys keys = keys_of(reader);
        if (keys.fingerprint == line->key || keys.chain == line->key)
            return true;
    }
    return false;
}

/* This may unpack a long way, so files that other runs have are tried last. */
static void find_by_later_lines(QlHostRun *run, GHashTable *files)
{
    const GPtrArray *listed = run->log->files;
    for (int is_recognised = 0; is_recognised <= 1; is_recognised++)
        for (guint i = 0; i < listed->len && !(is_recognised && run->is_found); i++) {
            File *file = file_of(files, listed->pdata[i]);
            if (file->is_recognised == is_recognised && has_later_line(file->listed, run))
                give(run, file);
        }
}

/* `runs` are those of one log. */
static void recognise(const GPtrArray *runs, GHashTable *files)
{
    const GPtrArray *listed = ((QlHostRun *)runs->pdata[0])->log->files;
    g_autoptr(GHashTable) table = by_first_line(runs);
    for (guint i = 0; i < listed->len; i++) {
        File *file = file_of(files, listed->pdata[i]);
        give_to_alike(g_hash_table_lookup(table, &file->first.fingerprint), file);
        give_to_alike(g_hash_table_lookup(table, &file->first.chain), file);
    }
    for (guint i = 0; i < runs->len; i++) {
        QlHostRun *run = runs->pdata[i];
        if (run->lines->len > 1 ||
            (run->lines->len == 1 && g_array_index(run->lines, QlRunLine, 0).offset > 0))
            find_by_later_lines(run, files);
    }
}

static bool is_unknown(const File *file)
{
    bool is_unreadable = file->first.fingerprint == NO_KEY;
    return !file->is_recognised && !file->is_empty && (!file->listed->is_sibling || is_unreadable);
}

/* A file that is damaged or unreadable may hold any run that is missing, and is not younger. */
static void give_unknown(QlHostRun *run, GHashTable *unknown)
{
    const QlIndexedChain *first = run->chains->pdata[0];
    for (guint i = 0; !run->is_found && run->length > 0 && i < run->log->files->len; i++) {
        QlListed *listed = run->log->files->pdata[i];
        if (g_hash_table_contains(unknown, listed) &&
            (run->is_adopted || first->time <= listed->mtime / 1000000000 + QL_DAY_SECONDS))
            g_ptr_array_add(run->files, listed);
    }
}

GHashTable *ql_runs_find_files(const GPtrArray *runs)
{
    g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < runs->len;) {
        const QlIndexedLog *log = ((QlHostRun *)runs->pdata[i])->log;
        g_autoptr(GPtrArray) of_log = g_ptr_array_new();
        for (; i < runs->len && ((QlHostRun *)runs->pdata[i])->log == log; i++)
            g_ptr_array_add(of_log, runs->pdata[i]);
        recognise(of_log, files);
    }
    GHashTable *unknown = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (gpointer listed, file; g_hash_table_iter_next(&each, &listed, &file);)
        if (is_unknown(file))
            g_hash_table_add(unknown, listed);
    for (guint i = 0; i < runs->len; i++)
        give_unknown(runs->pdata[i], unknown);
    return unknown;
}
