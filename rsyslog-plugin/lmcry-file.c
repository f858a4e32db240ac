/* omfile's buffer is handed over whenever it is full, so it splits lines, and at the end of each
 * transaction. */
#include "lmcry.h"
#include "params.h"

#include <sys/stat.h>

/* The format's longest entry. A template with no LF must not fill the memory. */
#define LONGEST_LINE ((size_t)16 << 20)

struct QlOpenFile {
    QlWriter *writer;
    QlOutput *output;
    QlBatch *batch;
    char *path;
    ino_t inode; /* of the file that omfile has open, or 0 */
    GString *unfinished;
};

static QlOutput *new_output(const QlAction *action, const struct stat *status)
{
    g_autoptr(GArray) choices = g_array_copy(action->choices);
    ql_choices_add(choices, QL_SET_FILE_UID, status->st_uid);
    ql_choices_add(choices, QL_SET_FILE_GID, status->st_gid);
    ql_choices_add(choices, QL_SET_FILE_PERM, status->st_mode & ALLPERMS);
    g_autoptr(QlSettings) settings = ql_choices_settle(choices, NULL);
    return settings ? ql_output_new(action->writer, settings) : NULL;
}

/* After a rotation the writer may have to make the next file before omfile does. Not all of
 * omfile's settings can be seen from here, so that file takes after this one. */
static QlOutput *output_for(QlProvider *provider, const struct stat *status)
{
    g_autofree char *key =
        g_strdup_printf("%u %u %o", status->st_uid, status->st_gid, status->st_mode);
    QlOutput *output = g_hash_table_lookup(provider->outputs, key);
    if (!output && (output = new_output(&provider->action, status)))
        g_hash_table_insert(provider->outputs, g_steal_pointer(&key), output);
    return output ? output : provider->action.output;
}

QlOpenFile *ql_open_file_new(QlProvider *provider, const char *path)
{
    QlOpenFile *file = g_new(QlOpenFile, 1);
    *file = (QlOpenFile){provider->action.writer, provider->action.output, ql_batch_new(),
                         g_strdup(path), .unfinished = g_string_new(NULL)};
    struct stat status;
    if (stat(path, &status) == 0) {
        file->output = output_for(provider, &status);
        file->inode = status.st_ino;
    }
    return file;
}

/* A line at a time, so that the backlog and the count of drops are in lines. */
static void seal(QlOpenFile *file, const char *line, size_t length)
{
    /* omfile cannot be made to wait. The writer reports a drop, and puts it in the ledger. */
    G_GNUC_UNUSED QlWriteResult result =
        ql_output_write(file->output, file->batch, file->path, line, length, NULL);
}

static void seal_unfinished(QlOpenFile *file)
{
    if (file->unfinished->len > 0)
        seal(file, file->unfinished->str, file->unfinished->len);
    g_string_truncate(file->unfinished, 0);
}

static void take_piece(QlOpenFile *file, const char *piece, size_t length, bool ends_line)
{
    if (ends_line && file->unfinished->len == 0) {
        seal(file, piece, length);
        return;
    }
    g_string_append_len(file->unfinished, piece, (gssize)length);
    if (ends_line || file->unfinished->len >= LONGEST_LINE)
        seal_unfinished(file);
}

void ql_open_file_take(QlOpenFile *file, const char *bytes, size_t length)
{
    for (const char *end = bytes + length; bytes < end;) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        const char *next = newline ? newline + 1 : end;
        take_piece(file, bytes, (size_t)(next - bytes), newline != NULL);
        bytes = next;
    }
    /* In the middle of a line, more of the transaction is about to come. If it does not, the
     * writer's next sync writes what is sealed. */
    if (file->unfinished->len == 0)
        ql_batch_flush(file->batch);
}

/* omfile does not say whether it closes for a HUP, or only to make room in its cache. */
void ql_open_file_free(QlOpenFile *file)
{
    seal_unfinished(file);
    ql_batch_free(file->batch);
    struct stat status;
    if (stat(file->path, &status) != 0 || status.st_ino != file->inode)
        ql_writer_reopen(file->writer);
    g_string_free(file->unfinished, TRUE);
    g_free(file->path);
    g_free(file);
}
