/* Destinations, and the batches in which threads write to them. */
#include "writer/write-thread.h"
#include "writer/writer.h"

/* Each may hold two descriptors until the batch is flushed. */
#define MOST_BATCH_LOGS 16

struct QlBatch {
    QlLog *logs[MOST_BATCH_LOGS];
    guint count;

    /* The last lookup. */
    QlLog *log;
    const QlWriter *writer;
    GString *path;
};

/* Adds or removes an output, and has the writer beat as often as any of them asks. */
static void list_output(QlOutput *output, bool listed)
{
    QlWriter *writer = output->writer;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->outputs_mutex);
    if (listed)
        g_ptr_array_add(writer->outputs, output);
    else
        g_ptr_array_remove_fast(writer->outputs, output);
    gint64 shortest = 0;
    for (guint i = 0; i < writer->outputs->len; i++) {
        gint64 metronome =
            ((QlOutput *)writer->outputs->pdata[i])->settings.value[QL_SET_METRONOME];
        if (metronome > 0 && (shortest == 0 || metronome < shortest))
            shortest = metronome;
    }
    QlStore *store = writer->store;
    /* A daemon that is between two configurations, or stopping, has not turned its metronome off.
     */
    if (writer->outputs->len > 0 || !store->is_daemon)
        store->metronome = (guint64)shortest;
    store->outputs_changed = writer->outputs->len > 0 ? store->tick + 1 : 0;
}

gboolean ql_writer_check(const QlWriter *writer, const QlSettings *settings, GError **error)
{
    return ql_settings_check_for(settings, ql_ledger_auditor(writer->store->ledger), error);
}

QlOutput *ql_output_new(QlWriter *writer, const QlSettings *settings)
{
    QlOutput *output = g_atomic_rc_box_new0(QlOutput);
    output->writer = writer;
    output->settings = *settings;
    if (ql_ledger_is_public(writer->store->ledger) && !settings->scheme.signature) {
        output->settings.value[QL_SET_SIGNATURE] = QL_SIGNATURE_ED25519;
        ql_settings_derive(&output->settings);
    }
    list_output(output, true);
    return output;
}

void ql_output_free(QlOutput *output)
{
    list_output(output, false);
    output->retired = output->writer->store->tick + 1;
    g_atomic_rc_box_release(output);
}

gboolean ql_output_open(QlOutput *output, const char *path, GError **error)
{
    for (;;) {
        g_autoptr(QlLog) log = ql_table_get(output->writer->table, path, output);
        QL_LOG_LOCKED(log);
        if (!log->dead)
            return ql_log_open(log, output, error);
    }
}

guint64 ql_output_count(const QlOutput *output, QlCount count)
{
    return (unsigned)count < G_N_ELEMENTS(output->counts) ? output->counts[count] : 0;
}

static void look_up(QlBatch *batch, QlOutput *output, const char *path)
{
    g_autoptr(QlLog) log = ql_table_get(output->writer->table, path, output);
    guint index = 0;
    while (index < batch->count && batch->logs[index] != log)
        index++;
    if (index == MOST_BATCH_LOGS) {
        ql_batch_flush(batch);
        index = 0;
    }
    if (index == batch->count)
        batch->logs[batch->count++] = ql_log_ref(log);
    batch->log = log;
    batch->writer = output->writer;
    g_string_assign(batch->path, path);
}

QlWriteResult ql_output_write(QlOutput *output, QlBatch *batch, const char *path, const char *text,
                              gsize length, gpointer ticket)
{
    for (;; batch->log = NULL) {
        if (!batch->log || batch->writer != output->writer || strcmp(path, batch->path->str) != 0)
            look_up(batch, output, path);
        QL_LOG_LOCKED(batch->log);
        if (!batch->log->dead)
            return ql_log_write(batch->log, output, ql_span(length ? text : "", length), ticket);
    }
}

QlBatch *ql_batch_new(void)
{
    QlBatch *batch = g_new0(QlBatch, 1);
    batch->path = g_string_new(NULL);
    return batch;
}

void ql_batch_flush(QlBatch *batch)
{
    for (guint i = 0; i < batch->count; i++) {
        g_autoptr(QlLog) log = batch->logs[i];
        QL_LOG_LOCKED(log);
        ql_write_thread_flush(log);
    }
    batch->count = 0;
    batch->log = NULL;
}

void ql_batch_free(QlBatch *batch)
{
    ql_batch_flush(batch);
    g_string_free(batch->path, TRUE);
    g_free(batch);
}
