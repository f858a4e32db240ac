/* The native output. It takes every transaction, because rsyslog discards part of a refused one at
 * a stop, with no count. To hold senders back it reports a suspension after it has taken one, and
 * then passes over the messages that rsyslog offers again. */
#include "omquicklog.h"

#include "module.h"

#include <poll.h>

/* More than rsyslog gives its queues by default, before it stops their workers. */
#define PATIENCE_AT_STOP (3 * G_USEC_PER_SEC)
#define WATCH_MILLISECONDS 50

enum { LINE, PATH };

static glbl_if_t globals = {.ifVersion = glblCURR_IF_VERSION};

typedef struct {
    QlFileAction *self;
    QlBatch *batch;
    GString *path;
    GQueue taken;     /* hashes of the lines that rsyslog will offer again */
    gint64 stop_time; /* when it saw that the daemon is stopping, or 0 */
} Worker;

static unsigned count_templates(const QlFileAction *self)
{
    return self->dynafile ? PATH + 1 : LINE + 1;
}

static rsRetVal free_action(QlFileAction *self)
{
    ql_action_clear(&self->action);
    g_clear_pointer(&self->counters, ql_counters_free);
    g_free(self->template);
    g_free(self->file);
    g_free(self->dynafile);
    g_free(self);
    return RS_RET_OK;
}

static void update_counters(QlAction *action)
{
    ql_counters_update(((QlFileAction *)action)->counters, action->output);
}

static rsRetVal request_templates(const QlFileAction *self, omodStringRequest_t **request)
{
    const char *names[] = {[LINE] = self->template, [PATH] = self->dynafile};
    rsRetVal result = OMSRconstruct(request, (int)count_templates(self));
    for (unsigned i = 0; result == RS_RET_OK && i < count_templates(self); i++)
        result = OMSRsetEntry(*request, (int)i, (uchar *)g_strdup(names[i]), OMSR_NO_RQD_TPL_OPTS);
    return result;
}

static rsRetVal set_up(QlFileAction *self, struct nvlst *list, omodStringRequest_t **request)
{
    g_autoptr(GError) error = NULL;
    if (!ql_config_read_action(self, list, &error))
        return ql_module_refuse(error->message);
    self->counters = ql_counters_new(self->file ? self->file : self->dynafile);
    self->action.poll = update_counters;
    return self->counters ? request_templates(self, request) : RS_RET_OUT_OF_MEMORY;
}

static rsRetVal new_action(uchar *module G_GNUC_UNUSED, struct nvlst *list, QlFileAction **made,
                           omodStringRequest_t **request)
{
    QlFileAction *self = g_new0(QlFileAction, 1);
    *request = NULL;
    rsRetVal result = set_up(self, list, request);
    if (result != RS_RET_OK) {
        free_action(self);
        return result;
    }
    ql_action_register(&self->action);
    *made = self;
    return RS_RET_OK;
}

static rsRetVal new_worker(Worker **made, QlFileAction *self)
{
    *made = g_new(Worker, 1);
    **made = (Worker){self, ql_batch_new(), g_string_new(NULL)};
    return RS_RET_OK;
}

static rsRetVal free_worker(Worker *worker)
{
    ql_batch_free(worker->batch);
    g_string_free(worker->path, TRUE);
    g_queue_clear(&worker->taken);
    g_free(worker);
    return RS_RET_OK;
}

/* Warns only once, or a sender could fill the daemon's own log. */
static const char *dynamic_path(Worker *worker, const actWrkrIParams_t *name)
{
    GString *path = g_string_truncate(worker->path, 0);
    g_string_append_len(path, (char *)name->param, name->lenStr);
    if (ql_path_mend(path) &&
        g_atomic_int_compare_and_exchange(&worker->self->has_warned, FALSE, TRUE)) {
        g_autofree char *text = g_strdup_printf("a message's fields made an unsafe path, so it is "
                                                "sealed to %s. Further cases are not reported",
                                                path->str);
        ql_module_report(text);
    }
    return path->str;
}

static void seal(Worker *worker, const actWrkrIParams_t *texts)
{
    QlFileAction *self = worker->self;
    if (texts[LINE].lenStr == 0)
        return;
    const char *path = self->file ? self->file : dynamic_path(worker, &texts[PATH]);
    /* The output counts what waits or is dropped, for must_wait() and for impstats. */
    G_GNUC_UNUSED QlWriteResult result =
        ql_output_write(self->action.output, worker->batch, path, (char *)texts[LINE].param,
                        texts[LINE].lenStr, self->retries_for_ever ? self : NULL);
}

/* A stopping daemon ends the retries of a queue's worker, and saves the queue if it can. But it
 * waits for ever for an input that retries in a direct ruleset. */
static bool holds_up_stop(Worker *worker)
{
    if (!worker->stop_time && globals.GetGlobalInputTermState())
        worker->stop_time = g_get_monotonic_time();
    return worker->stop_time && (worker->self->drains_at_stop ||
                                 g_get_monotonic_time() - worker->stop_time >= PATIENCE_AT_STOP);
}

/* With a limit on its retries, rsyslog would discard a suspended action's messages uncounted. Those
 * have no tickets, and go to the library's backlog instead. */
static bool must_wait(Worker *worker)
{
    return ql_output_count(worker->self->action.output, QL_COUNT_HELD) > 0 &&
           !holds_up_stop(worker);
}

/* rsyslog's own sleep between tries would use up the time in which a queue can be drained. */
static rsRetVal try_to_resume(Worker *worker)
{
    while (worker->self->drains_at_stop && must_wait(worker))
        poll(NULL, 0, WATCH_MILLISECONDS);
    return must_wait(worker) ? RS_RET_SUSPENDED : RS_RET_OK;
}

static const actWrkrIParams_t *message_at(const Worker *worker, const actWrkrIParams_t *texts,
                                          size_t index)
{
    return &texts[index * count_templates(worker->self)];
}

static gpointer hash_of(const actWrkrIParams_t *texts)
{
    return GUINT_TO_POINTER(texts[LINE].lenStr ? g_str_hash(texts[LINE].param) : 0);
}

/* They come back in order, before any other, though at a stop some are left out. */
static bool was_taken(Worker *worker, const actWrkrIParams_t *texts)
{
    while (worker->taken.length > 0)
        if (g_queue_pop_head(&worker->taken) == hash_of(texts))
            return true;
    return false;
}

static rsRetVal commit(Worker *worker, const actWrkrIParams_t *texts, unsigned count)
{
    QL_UNCANCELLABLE_SCOPE;
    size_t first = 0;
    while (first < count && was_taken(worker, message_at(worker, texts, first)))
        first++;
    for (size_t i = first; i < count; i++)
        seal(worker, message_at(worker, texts, i));
    ql_batch_flush(worker->batch);
    if (first > 0 || !must_wait(worker))
        return RS_RET_OK;
    for (size_t i = 0; i < count; i++)
        g_queue_push_tail(&worker->taken, hash_of(message_at(worker, texts, i)));
    return RS_RET_SUSPENDED;
}

static rsRetVal reopen(QlFileAction *self)
{
    ql_writer_reopen(self->action.writer);
    return RS_RET_OK;
}

static rsRetVal init(modInfo_t *info G_GNUC_UNUSED)
{
    rsRetVal result = ql_module_use("glbl", &globals);
    return result == RS_RET_OK ? ql_counters_init() : result;
}

static const QlEntryPoint entry_points[] = {
    {"setModCnf", (QlFunction)ql_config_read_module},
    {"newActInst", (QlFunction)new_action},
    {"freeInstance", (QlFunction)free_action},
    {"createWrkrInstance", (QlFunction)new_worker},
    {"freeWrkrInstance", (QlFunction)free_worker},
    {"beginTransaction", (QlFunction)ql_module_agree},
    {"commitTransaction", (QlFunction)commit},
    {"tryResume", (QlFunction)try_to_resume},
    {"doHUP", (QlFunction)reopen},
    {NULL},
};

const QlModule ql_module = {"omquicklog", eMOD_OUT, entry_points, init, ql_actions_start};
