#include "mishaps.h"

#include "state/ledgerkey.h"
#include "state/slot.h"

#include <sys/wait.h>
#include <zlib.h>

static void write_text(QlOutput *output, QlBatch *batch, const Host *host, const char *text)
{
    if (text[0])
        g_assert_cmpint(ql_output_write(output, batch, host->log, text, strlen(text), NULL), ==,
                        QL_WRITE_SEALED);
}

void host_kill_writer(const Host *host, const char *written, const char *pending)
{
    pid_t child = fork();
    g_assert_cmpint(child, >=, 0);
    if (child == 0) {
        QlOutput *output = ql_output_new(host_open_writer(host), host->settings);
        QlBatch *batch = ql_batch_new();
        g_assert_true(ql_output_open(output, host->log, NULL));
        write_text(output, batch, host, written);
        ql_batch_flush(batch);
        write_text(output, batch, host, pending);
        _exit(0);
    }
    int status;
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    g_assert_cmpint(status, ==, 0);
}

void host_restart_machine(const Host *host, guint64 synced)
{
    g_autoptr(GHashTable) files = files_read(host->state);
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    const char *path;
    for (GBytes *bytes; g_hash_table_iter_next(&each, (gpointer *)&path, (gpointer *)&bytes);) {
        gsize size = g_bytes_get_size(bytes);
        g_autofree char *data = g_memdup2(g_bytes_get_data(bytes, NULL), size);
        if (g_str_has_suffix(path, "/ledger.key")) {
            data[offsetof(QlLedgerKey, boot)] ^= 1;
            QlHash check;
            ql_sha256(data, offsetof(QlLedgerKey, check), &check);
            memcpy(data + offsetof(QlLedgerKey, check), &check, sizeof check);
        } else if (ql_span_starts(ql_span(data, size), "qlslot1\n")) {
            data[offsetof(QlSlotHeader, boot)] ^= 1;
            memcpy(data + offsetof(QlSlotHeader, synced_position), &synced, sizeof synced);
        }
        file_write(path, data, size);
    }
}

void host_cut_at(const Host *host, const char *file, const char *text)
{
    g_autofree char *whole = host_get(host, file);
    char *start = strstr(whole, text);
    g_assert_nonnull(start);
    *start = '\0';
    host_put(host, file, whole);
}

void host_append(const Host *host, const char *file, const char *text)
{
    g_autofree char *old = host_get(host, file);
    g_autofree char *longer = g_strconcat(old, text, NULL);
    host_put(host, file, longer);
}

void host_put_gzip(const Host *host, const char *file, const char *text, size_t lacking)
{
    g_autofree char *path = g_build_filename(host->dir, file, NULL);
    gzFile archive = gzopen(path, "wb");
    g_assert_cmpint(gzputs(archive, text), ==, (int)strlen(text));
    g_assert_cmpint(gzclose(archive), ==, Z_OK);
    struct stat status;
    g_assert_no_errno(stat(path, &status));
    g_assert_no_errno(truncate(path, status.st_size - (off_t)lacking));
}

char *numbered_lines(const char *stem, guint count)
{
    GString *text = g_string_new(NULL);
    for (guint i = 1; i <= count; i++)
        g_string_append_printf(text, "%s %u\n", stem, i);
    return g_string_free(text, FALSE);
}
