/* Messages that wait, unsealed, for a failing log, and the count of those that found no room. */
#include "writer/log.h"

/* For all of a writer's logs together. */
#define MOST_BYTES ((gsize)64 << 20)
/* What a message may cost besides its text, if it is its log's only one. */
#define OVERHEAD ((gsize)512)

typedef struct {
    QlOutput *output;
    gpointer ticket;
    gsize cost;
    QlSpan rest;
    uint8_t text[];
} Waiting;

static void count_drop(QlLog *log, QlOutput *output)
{
    log->dropped++;
    output->counts[QL_COUNT_DROPPED]++;
}

/* The caller decides where the ticket goes. */
static gpointer take_ticket(Waiting *waiting)
{
    if (waiting->ticket)
        waiting->output->counts[QL_COUNT_HELD]--;
    return g_steal_pointer(&waiting->ticket);
}

static void release_ticket(gpointer data, gpointer store)
{
    gpointer ticket = take_ticket(data);
    if (ticket)
        g_async_queue_push(((QlStore *)store)->tickets, ticket);
}

void ql_backlog_release_tickets(QlLog *log)
{
    g_queue_foreach(&log->backlog, release_ticket, log->store);
}

QlWriteResult ql_backlog_add(QlLog *log, QlOutput *output, QlSpan text, gpointer ticket)
{
    gsize cost = text.length + OVERHEAD;
    log->used_tick = log->store->tick;
    if ((!ticket || log->skipped) && (log->backlog.length >= log->settings.value[QL_SET_BACKLOG] ||
                                      log->store->waiting_bytes + cost > MOST_BYTES)) {
        count_drop(log, output);
        return QL_WRITE_DROPPED;
    }
    Waiting *waiting = g_malloc(sizeof *waiting + text.length);
    *waiting = (Waiting){g_atomic_rc_box_acquire(output), ticket, cost,
                         ql_span(waiting->text, text.length)};
    memcpy(waiting->text, text.data, text.length);
    g_queue_push_tail(&log->backlog, waiting);
    log->store->waiting_bytes += cost;
    output->counts[QL_COUNT_WAITING]++;
    if (ticket)
        output->counts[QL_COUNT_HELD]++;
    if (log->skipped)
        release_ticket(waiting, log->store);
    return QL_WRITE_WAITING;
}

static void remove_first(QlLog *log)
{
    Waiting *waiting = g_queue_pop_head(&log->backlog);
    log->store->waiting_bytes -= waiting->cost;
    waiting->output->counts[QL_COUNT_WAITING]--;
    g_atomic_rc_box_release(waiting->output);
    explicit_bzero(waiting->text, waiting->cost - OVERHEAD);
    g_free(waiting);
}

bool ql_backlog_drain(QlLog *log, bool (*seal)(QlLog *, QlOutput *, QlSpan *, GError **),
                      GError **error)
{
    for (Waiting *waiting; (waiting = g_queue_peek_head(&log->backlog)); remove_first(log)) {
        if (!seal(log, waiting->output, &waiting->rest, error))
            return false;
        waiting->output->counts[QL_COUNT_SEALED]++;
        release_ticket(waiting, log->store);
    }
    return true;
}

void ql_backlog_abandon(QlLog *log, GDestroyNotify release)
{
    for (Waiting *waiting; (waiting = g_queue_peek_head(&log->backlog)); remove_first(log)) {
        count_drop(log, waiting->output);
        gpointer ticket = take_ticket(waiting);
        if (ticket && release)
            release(ticket);
    }
}

bool ql_backlog_record_drops(QlLog *log, GError **error)
{
    if (log->dropped == 0)
        return true;
    QlRecord record = {.kind = QL_RECORD_DROP, .count = log->dropped};
    /* The path may be the very thing that cannot work: too long, or the root directory. */
    g_strlcpy(record.log, log->name, sizeof record.log - 1);
    if (g_str_has_suffix(record.log, "/"))
        g_strlcat(record.log, "?", sizeof record.log);
    if (!ql_ledger_add(log->store->ledger, &record, error))
        return false;
    ql_store_report(log->store,
                    "%" G_GUINT64_FORMAT " %s for %s %s dropped; the ledger has the count",
                    log->dropped, ql_plural(log->dropped, "message", "messages"), log->name,
                    ql_plural(log->dropped, "was", "were"));
    log->dropped = 0;
    return true;
}
