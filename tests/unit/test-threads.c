/* Threads share logs while these are rotated, reopened, reconfigured and verified. */
#include "host.h"

#include <stdatomic.h>
#include <stdio.h>

#define THREADS 4
#define LOGS 20
#define ROUNDS 6

typedef struct {
    const Host *host;
    QlWriter *writer;
    atomic_bool is_done;
    _Atomic guint numbers;
    _Atomic guint64 sent;
} Shared;

static char *log_path(const Shared *shared, guint index)
{
    return g_strdup_printf("%s/%u.log", shared->host->dir, index);
}

static gpointer flood(gpointer data)
{
    Shared *shared = data;
    guint thread = shared->numbers++;
    for (guint serial = 0; !shared->is_done;) {
        QlOutput *output = ql_output_new(shared->writer, shared->host->settings);
        QlBatch *batch = ql_batch_new();
        for (guint i = 0; i < 200; i++, serial++) {
            g_autofree char *path = log_path(shared, serial / 3 % LOGS);
            g_autofree char *text = g_strdup_printf("%u %u", thread, serial);
            g_assert_cmpint(ql_output_write(output, batch, path, text, strlen(text), NULL), ==,
                            QL_WRITE_SEALED);
            shared->sent++;
        }
        ql_batch_free(batch);
        ql_output_free(output);
        g_usleep(20000);
    }
    return NULL;
}

static void disturb(Shared *shared, guint round)
{
    g_usleep(G_USEC_PER_SEC / 4);
    for (guint i = round % 3; i < LOGS; i += 3) {
        g_autofree char *path = log_path(shared, i);
        g_autofree char *rotated = g_strdup_printf("%s.%u", path, round);
        rename(path, rotated);
    }
    if (round % 2)
        ql_writer_reopen(shared->writer);
    g_autoptr(QlReport) report = host_verify(shared->host, NULL, NULL);
    g_assert_cmpint(report->verdict, ==, QL_INTACT);
}

static void assert_each_once(const Shared *shared)
{
    g_autoptr(GString) entries = g_string_new(NULL);
    g_autoptr(QlReport) report = host_verify(shared->host, NULL, entries);
    g_assert_cmpint(report->verdict, ==, QL_INTACT);
    g_assert_cmpuint(report->entries, ==, shared->sent);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char *rest, *line = strtok_r(entries->str, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest))
        g_hash_table_add(seen, line);
    g_assert_cmpuint(g_hash_table_size(seen), ==, shared->sent);
}

static void test_shared_logs(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_set(host, QL_SET_CHECKPOINT_EVERY, 50);
    host_set(host, QL_SET_METRONOME, 1);
    host_set(host, QL_SET_DEFER_WRITES, host_variant_has_tags(GPOINTER_TO_UINT(variant)));
    Shared shared = {host, host_open_writer(host)};
    GThread *threads[THREADS];
    for (guint i = 0; i < THREADS; i++)
        threads[i] = g_thread_new("flood", flood, &shared);
    for (guint round = 0; round < ROUNDS; round++)
        disturb(&shared, round);
    shared.is_done = true;
    for (guint i = 0; i < THREADS; i++)
        g_thread_join(threads[i]);
    host_close_writer(shared.writer);
    assert_each_once(&shared);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    host_add_tests("/threads/shared-logs", test_shared_logs);
    return g_test_run();
}
