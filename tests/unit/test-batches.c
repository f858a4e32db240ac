/* What a batch costs in system calls, and when its lines reach the file. The linker routes the
 * library's calls through this file. */
#include "host.h"

#include "writer/writer.h"

#include <stdio.h>
#include <sys/stat.h>

#define BATCHES 4000

/* Polls, with a deadline of a minute. */
#define AWAIT(condition)                                                                           \
    for (guint tries = 0; !(condition); g_usleep(10000))                                           \
    g_assert_cmpuint(tries++, <, 6000)

static _Atomic guint looks, writes, stalled_syncs;
static atomic_bool syncs_stall;
/* A snapshot syncs too, and is not what these tests hold up. */
static _Thread_local bool is_auditing;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__typeof__(statx) __real_statx, __wrap_statx;
__typeof__(write) __real_write, __wrap_write;
__typeof__(fdatasync) __real_fdatasync, __wrap_fdatasync;

int __wrap_statx(int dir, const char *path, int flags, unsigned mask, struct statx *found)
{
    looks++;
    return __real_statx(dir, path, flags, mask, found);
}

ssize_t __wrap_write(int fd, const void *data, size_t count)
{
    writes++;
    return __real_write(fd, data, count);
}

int __wrap_fdatasync(int fd)
{
    stalled_syncs += syncs_stall;
    AWAIT(!syncs_stall || is_auditing);
    return __real_fdatasync(fd);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

typedef struct {
    Host *host;
    QlWriter *writer;
    QlOutput *output;
} Running;

static Running start(QlDeferral deferral, gint64 fsync_interval)
{
    Host *host = host_new(0);
    host_set(host, QL_SET_DEFER_WRITES, deferral);
    host_set(host, QL_SET_FSYNC_INTERVAL, fsync_interval);
    QlWriter *writer = host_open_writer(host);
    looks = writes = stalled_syncs = 0;
    return (Running){host, writer, ql_output_new(writer, host->settings)};
}

static void stop(Running *running)
{
    ql_output_free(running->output);
    ql_writer_close(running->writer, NULL, NULL);
    host_free(running->host);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Running, stop)

/* Each is one line, of two bytes. */
static void send_batches(const Running *running, const char *path, guint count)
{
    g_autoptr(QlBatch) batch = ql_batch_new();
    for (guint i = 0; i < count; i++) {
        g_assert_cmpint(ql_output_write(running->output, batch, path, "x", 1, NULL), ==,
                        QL_WRITE_SEALED);
        ql_batch_flush(batch);
    }
}

static gint64 lines_in(const char *path)
{
    struct stat status;
    g_assert_no_errno(stat(path, &status));
    return status.st_size / 2;
}

static void test_one_look_for_each_batch(void)
{
    g_auto(Running) running = start(QL_DEFER_NEVER, 3600);
    send_batches(&running, running.host->log, BATCHES);
    g_assert_cmpint(lines_in(running.host->log), ==, BATCHES);
    g_assert_cmpuint(looks, >=, BATCHES);
    g_assert_cmpuint(looks, <, BATCHES * 3 / 2);
}

static void test_busy_log_gathers_its_writes(gconstpointer deferral)
{
    g_auto(Running) running = start(GPOINTER_TO_UINT(deferral), 3600);
    send_batches(&running, running.host->log, 1);
    AWAIT(lines_in(running.host->log) == 1);
    send_batches(&running, running.host->log, BATCHES);
    AWAIT(lines_in(running.host->log) == BATCHES + 1);
    g_assert_cmpuint(writes, <, BATCHES / 4);
    g_assert_cmpuint(looks, <, BATCHES / 4);
}

/* The slot fills so often that the write thread leaves the writes to it, but for the last. */
static void test_end_of_flood_is_written(void)
{
    g_auto(Running) running = start(QL_DEFER_BUSY, 3600);
    g_autofree char *text = g_strnfill(1999, 'x');
    g_autoptr(QlBatch) batch = ql_batch_new();
    for (guint i = 0; i < BATCHES; i++) {
        g_assert_cmpint(
            ql_output_write(running.output, batch, running.host->log, text, strlen(text), NULL), ==,
            QL_WRITE_SEALED);
        ql_batch_flush(batch);
    }
    AWAIT(lines_in(running.host->log) == (gint64)BATCHES * 1000);
}

static void test_synced_batch_is_not_deferred(void)
{
    g_auto(Running) running = start(QL_DEFER_BUSY_OR_NEW, 0);
    for (guint count = 1; count <= 3; count++) {
        send_batches(&running, running.host->log, 1);
        g_assert_cmpint(lines_in(running.host->log), ==, count);
    }
}

static void test_new_chain_waits_in_its_slot(void)
{
    g_auto(Running) running = start(QL_DEFER_BUSY_OR_NEW, 3600);
    syncs_stall = true;
    send_batches(&running, running.host->log, 2);
    AWAIT(stalled_syncs > 0);
    send_batches(&running, running.host->log, 1);
    g_assert_cmpint(lines_in(running.host->log), ==, 0);
    is_auditing = true;
    host_assert_intact(running.host, "x\nx\nx\n");
    is_auditing = false;
    syncs_stall = false;
    AWAIT(lines_in(running.host->log) == 3);
}

/* A chain that the ledger has yet to sync would leave no trace of a power loss. */
static void test_new_chain_is_written_by_its_batch(void)
{
    g_auto(Running) running = start(QL_DEFER_BUSY, 3600);
    send_batches(&running, running.host->log, 1);
    g_assert_cmpint(lines_in(running.host->log), ==, 1);
    /* Other settings start a new chain, most likely while the old one's batch is deferred. */
    send_batches(&running, running.host->log, 10);
    ql_output_free(running.output);
    host_set(running.host, QL_SET_MODE, QL_MODE_AGGREGATE);
    running.output = ql_output_new(running.writer, running.host->settings);
    send_batches(&running, running.host->log, 1);
    const QlLedger *ledger = running.writer->store->ledger;
    g_assert_true(ql_ledger_is_synced(ledger, ql_ledger_ticket(ledger)));
}

/* As a deferred batch may be, this one is still open when the sync thread writes its line. */
static void test_open_batch_follows_a_rotation(void)
{
    g_auto(Running) running = start(QL_DEFER_NEVER, 1);
    const char *log = running.host->log;
    g_autofree char *rotated = g_strconcat(log, ".1", NULL);
    g_autoptr(QlBatch) batch = ql_batch_new();
    g_assert_cmpint(ql_output_write(running.output, batch, log, "x", 1, NULL), ==, QL_WRITE_SEALED);
    AWAIT(lines_in(log) == 1);
    /* Waits out that write, and then the moment for which its look at the path serves. */
    ql_writer_reopen(running.writer);
    g_usleep(1000);
    g_assert_no_errno(rename(log, rotated));
    g_assert_cmpint(ql_output_write(running.output, batch, log, "x", 1, NULL), ==, QL_WRITE_SEALED);
    ql_batch_flush(batch);
    g_assert_cmpint(lines_in(rotated), ==, 1);
    g_assert_cmpint(lines_in(log), ==, 1);
}

/* The log that fails may be wanting one. Idle logs give theirs back too, but later. */
static void test_descriptors_are_given_back_while_a_log_fails(void)
{
    g_auto(Running) running = start(QL_DEFER_NEVER, 3600);
    const QlStore *store = running.writer->store;
    send_batches(&running, running.host->log, 1);
    g_assert_cmpuint(store->open_logs, ==, 1);
    g_autoptr(QlBatch) batch = ql_batch_new();
    g_assert_cmpint(ql_output_write(running.output, batch, running.host->dir, "x", 1, NULL), ==,
                    QL_WRITE_WAITING);
    ql_batch_flush(batch);
    AWAIT(store->open_logs == 0);
    g_assert_cmpuint(store->tick, <, 5 * QL_TICKS_PER_SECOND);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/batches/one-look-for-each", test_one_look_for_each_batch);
    for (guint deferral = QL_DEFER_BUSY_OR_NEW; deferral <= QL_DEFER_BUSY; deferral++) {
        g_autofree char *name = g_strdup_printf("/batches/busy-log-gathers/%u", deferral);
        g_test_add_data_func(name, GUINT_TO_POINTER(deferral), test_busy_log_gathers_its_writes);
    }
    g_test_add_func("/batches/end-of-flood", test_end_of_flood_is_written);
    g_test_add_func("/batches/new-chain-is-written", test_new_chain_is_written_by_its_batch);
    g_test_add_func("/batches/synced-is-not-deferred", test_synced_batch_is_not_deferred);
    g_test_add_func("/batches/new-chain-waits", test_new_chain_waits_in_its_slot);
    g_test_add_func("/batches/open-batch-follows", test_open_batch_follows_a_rotation);
    g_test_add_func("/batches/descriptors-given-back",
                    test_descriptors_are_given_back_while_a_log_fails);
    return g_test_run();
}
