/* Threads share logs while these are rotated, reopened, reconfigured and verified. */
#include "host.h"

#include <stdatomic.h>
#include <stdio.h>

#define THREADS 4
#define LOGS 20
#define ROUNDS 6
/* Each audit checks all that went before, so a costly flood must not grow while audits are slow. */
#define COSTLY_BATCHES THREADS

typedef struct {
    const Host *host;
    QlWriter *writer;
    gint64 ration; /* of batches, before each disturbance and again during it */
    _Atomic gint64 batches_left;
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
    for (guint serial = 0; !shared->is_done; g_usleep(20000)) {
        if (shared->batches_left-- <= 0)
            continue;
        QlOutput *output = ql_output_new(shared->writer, shared->host->settings);
        QlBatch *batch = ql_batch_new();
        for (guint i = 0; i < 200; i++, serial++) {
            g_autofree char *path = log_path(shared, serial / 3 % LOGS);
            g_autofree char *text = g_strdup_printf("thread %u sends message %u", thread, serial);
            g_assert_cmpint(ql_output_write(output, batch, path, text, strlen(text), NULL), ==,
                            QL_WRITE_SEALED);
            shared->sent++;
        }
        ql_batch_free(batch);
        ql_output_free(output);
    }
    return NULL;
}

static void disturb(Shared *shared, guint round)
{
    shared->batches_left = shared->ration;
    g_usleep(G_USEC_PER_SEC / 4);
    shared->batches_left = shared->ration;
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

/* Each kind, in some of the variants. */
static QlDeferral deferral_for(const QlSettings *settings)
{
    if (ql_settings_get(settings, QL_SET_MODE) == QL_MODE_TAGS)
        return QL_DEFER_BUSY_OR_NEW;
    return ql_settings_get(settings, QL_SET_LAYOUT) == QL_LAYOUT_DETACHED ? QL_DEFER_BUSY
                                                                          : QL_DEFER_NEVER;
}

static void share_logs(Host *host, gint64 ration)
{
    host_set(host, QL_SET_CHECKPOINT_EVERY, 50);
    host_set(host, QL_SET_METRONOME, 1);
    host_set(host, QL_SET_DEFER_WRITES, deferral_for(host->settings));
    Shared shared = {host, host_open_writer(host), ration};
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

static void test_shared_logs(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    share_logs(host, G_MAXINT64);
}

/* A thread pauses for longer than the delay, so the timer's thread signs beside the others. */
static void test_signed_logs(gconstpointer signature)
{
    g_autoptr(Host) host = host_new_public(0);
    host_set(host, QL_SET_SIGNATURE, GPOINTER_TO_UINT(signature));
    host_set(host, QL_SET_MODE,
             GPOINTER_TO_UINT(signature) == QL_SIGNATURE_ED25519 ? QL_MODE_TAGS
                                                                 : QL_MODE_AGGREGATE);
    host_set(host, QL_SET_SIGN_DELAY, 15);
    share_logs(host, COSTLY_BATCHES);
}

/* Each entry takes two chunks, between which a rotation can fall. */
static void test_encrypted_logs(void)
{
    g_autoptr(Host) host = host_new(0);
    host_set(host, QL_SET_CIPHER, QL_CIPHER_AES_GCM);
    host_set(host, QL_SET_CHUNK_LENGTH, 16);
    share_logs(host, COSTLY_BATCHES);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    host_add_tests("/threads/shared-logs", test_shared_logs);
    g_test_add_data_func("/threads/signed-logs/ed25519", GUINT_TO_POINTER(QL_SIGNATURE_ED25519),
                         test_signed_logs);
    g_test_add_data_func("/threads/signed-logs/galindo-garcia",
                         GUINT_TO_POINTER(QL_SIGNATURE_GALINDO_GARCIA), test_signed_logs);
    g_test_add_func("/threads/encrypted-logs", test_encrypted_logs);
    return g_test_run();
}
