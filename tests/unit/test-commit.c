/* Stops a writer after every machine instruction of two commits and a checkpoint. Each state of the
 * slot that it passes through is then treated as what a kill left. */
#include "host.h"

#include "state/slot.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#define CANNOT_TRACE 77

static const char *const lines[] = {"one\n", "two\n", "three\n"};

static void write_line(const Host *host, QlOutput *output, QlBatch *batch, guint index)
{
    ql_output_write(output, batch, host->log, lines[index], strlen(lines[index]), NULL);
}

static void run_writer(const Host *host)
{
    QlWriter *writer = host_open_writer(host);
    QlOutput *output = ql_output_new(writer, host->settings);
    QlBatch *batch = ql_batch_new();
    write_line(host, output, batch, 0);
    ql_batch_flush(batch);
    if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
        _exit(CANNOT_TRACE);
    raise(SIGSTOP);
    write_line(host, output, batch, 1);
    write_line(host, output, batch, 2);
    raise(SIGSTOP);
    _exit(0);
}

static char *slot_path(const Host *host)
{
    return g_build_filename(host->state, QL_DIR_LOGS, ql_slot_name(host->log).text, NULL);
}

static bool step(pid_t child)
{
    int status;
    g_assert_no_errno((int)ptrace(PTRACE_SINGLESTEP, child, NULL, NULL));
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    g_assert_true(WIFSTOPPED(status));
    return WSTOPSIG(status) == SIGTRAP;
}

/* All the host's files, once for each state of the slot's header. */
static GPtrArray *trace(const Host *host, pid_t child)
{
    g_autofree char *path = slot_path(host);
    g_auto(QlFd) fd = open(path, O_RDONLY);
    const void *header = mmap(NULL, sizeof(QlSlotHeader), PROT_READ, MAP_SHARED, fd, 0);
    g_assert_true(header != MAP_FAILED);
    GPtrArray *states = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    uint8_t last[sizeof(QlSlotHeader)] = {0};
    do {
        if (memcmp(last, header, sizeof last) == 0)
            continue;
        memcpy(last, header, sizeof last);
        g_ptr_array_add(states, files_read(host->dir));
    } while (step(child));
    munmap((void *)header, sizeof(QlSlotHeader));
    return states;
}

static void restore(GHashTable *files)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (gpointer path, bytes; g_hash_table_iter_next(&each, &path, &bytes);)
        file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

/* `keys` has the key that followed each number of positions. None but the last may remain. */
static guint64 check_keys(GBytes *slot, GArray *keys)
{
    QlSlotHeader header;
    memcpy(&header, g_bytes_get_data(slot, NULL), sizeof header);
    g_assert_true(ql_slot_settle(&header, g_bytes_get_size(slot)));
    guint64 taken = header.cursor.at.taken;
    g_array_set_size(keys, MAX(keys->len, (guint)taken + 1));
    g_array_index(keys, QlBlock, taken) = header.cursor.key;
    for (guint64 old = 0; old < taken; old++) {
        const QlBlock *key = &g_array_index(keys, QlBlock, old);
        if (!ql_is_zero(key, sizeof *key))
            g_assert_null(
                memmem(g_bytes_get_data(slot, NULL), g_bytes_get_size(slot), key, sizeof *key));
    }
    return header.cursor.at.entries;
}

static void check_kills(const Host *host, const GPtrArray *states)
{
    g_autofree char *path = slot_path(host);
    g_autoptr(GArray) keys = g_array_new(FALSE, TRUE, sizeof(QlBlock));
    guint64 entries = 0;
    for (guint i = 0; i < states->len; i++) {
        guint64 before = entries;
        entries = check_keys(g_hash_table_lookup(states->pdata[i], path), keys);
        g_assert_cmpuint(entries - before, <=, 1);
        g_autoptr(GString) text = g_string_new(NULL);
        for (guint64 k = 0; k < entries; k++)
            g_string_append(text, lines[k]);
        restore(states->pdata[i]);
        host_assert_intact(host, text->str);
        host_seal(host, "after\n");
        host_assert_intact(host, g_string_append(text, "after\n")->str);
    }
    g_assert_cmpuint(entries, ==, G_N_ELEMENTS(lines));
}

static void test_kill_at_each_instruction(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_set(host, QL_SET_CHECKPOINT_EVERY, 2);
    host_set(host, QL_SET_FSYNC_INTERVAL, 3600);
    host_set(host, QL_SET_METRONOME, 0);
    pid_t child = fork();
    if (child == 0)
        run_writer(host);
    int status;
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_TRACE) {
        g_test_skip("this machine does not allow ptrace");
        return;
    }
    g_autoptr(GPtrArray) states = trace(host, child);
    kill(child, SIGKILL);
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    /* Three commits of at least four stores each. */
    g_assert_cmpuint(states->len, >, 12);
    check_kills(host, states);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    host_add_tests("/commit/kill-at-each-instruction", test_kill_at_each_instruction);
    return g_test_run();
}
