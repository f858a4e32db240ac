/* Stops a writer after every machine instruction of two commits and a checkpoint. Each state of the
 * slot that it passes through is then treated as what a kill left. */
#include "host.h"
#include "stepper.h"

#include "state/slot.h"

static const char *const lines[] = {"one\n", "two\n", "three\n"};

static void write_line(const Host *host, QlOutput *output, QlBatch *batch, guint index)
{
    g_assert_cmpint(
        ql_output_write(output, batch, host->log, lines[index], strlen(lines[index]), NULL), ==,
        QL_WRITE_SEALED);
}

static void run_writer(gpointer data)
{
    const Host *host = data;
    QlWriter *writer = host_open_writer(host);
    QlOutput *output = ql_output_new(writer, host->settings);
    QlBatch *batch = ql_batch_new();
    write_line(host, output, batch, 0);
    ql_batch_flush(batch);
    stepper_begin();
    write_line(host, output, batch, 1);
    write_line(host, output, batch, 2);
    stepper_end();
}

static char *slot_path(const Host *host)
{
    return g_build_filename(host->state, QL_DIR_LOGS, ql_slot_name(host->log).text, NULL);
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
        stepper_restore(states->pdata[i]);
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
    g_autofree char *path = slot_path(host);
    g_autoptr(GPtrArray) states =
        stepper_run(run_writer, host, host->dir, path, sizeof(QlSlotHeader));
    if (!states)
        return;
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
