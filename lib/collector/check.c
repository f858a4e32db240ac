/* A collector's verdict on each message. */
#include "collector/collector.h"
#include "crypto/secret.h"

/* For messages that have overtaken their open record, or that wait for its next copy. */
#define MOST_HELD_BYTES ((gsize)16 << 20)
#define HOLD_SECONDS 600

typedef struct {
    guint64 label, zero;
    gint64 since;
    gsize bytes;
    GPtrArray *messages;
} Held;

const char *ql_arrival_name(QlArrival arrival)
{
    static const char *const names[] = {"intact",  "pending",  "control", "duplicate",
                                        "unknown", "unsealed", "foreign", "tampered"};
    return (unsigned)arrival < G_N_ELEMENTS(names) ? names[arrival] : "unknown";
}

static void on_fault(gpointer data, const QlStreamEvent *fault)
{
    static const char *const messages[QL_SEEN_KINDS] = {
        [QL_SEEN_INTERVAL_CHANGED] =
            "one or more of this stream's messages between two checkpoints are not what was sealed",
        [QL_SEEN_POSITION_TAKEN] = "a message has taken the position of this control message",
        [QL_SEEN_LABEL_REUSED] = "the ledger opens a second chain with this one's label",
        [QL_SEEN_CLOSE_FORGED] = "the close of this stream's chain is not authentic",
        [QL_SEEN_LATER_CONTROL] = "this control message is from a later release",
        [QL_SEEN_LATER_RECORD] = "this record is from a later release",
    };
    bool is_later = fault->kind == QL_SEEN_LATER_CONTROL || fault->kind == QL_SEEN_LATER_RECORD;
    ql_collector_tell(data, is_later ? "unchecked" : "changed", fault->sender, fault->stream, "%s",
                      messages[fault->kind]);
}

static void on_met(gpointer data, const QlHost *host G_GNUC_UNUSED, const QlReceivedChain *chain)
{
    QlCollector *collector = data;
    collector->has_new_chain |= chain != NULL;
    collector->new_label = chain ? chain->label : collector->new_label;
}

const QlSendersCalls ql_collector_calls = {on_fault, .met = on_met};

static void free_held(gpointer data)
{
    g_ptr_array_unref(((Held *)data)->messages);
    g_free(data);
}

GHashTable *ql_held_new(void)
{
    return g_hash_table_new_full(ql_id_hash, ql_id_equal, free_held, NULL);
}

static gboolean has_expired(gpointer key, gpointer value G_GNUC_UNUSED, gpointer data)
{
    const Held *held = key;
    QlCollector *collector = data;
    bool is_old = collector->senders->shared.now - held->since > HOLD_SECONDS;
    collector->held_bytes -= is_old ? held->bytes : 0;
    return is_old;
}

void ql_held_expire(QlCollector *collector)
{
    g_hash_table_foreach_remove(collector->held, has_expired, collector);
}

static void hold(QlCollector *collector, const QlMessage *message, guint64 label)
{
    gsize size = sizeof *message + message->host.length + message->program.length +
                 message->process.length + message->id.length + message->data.length +
                 message->text.length;
    if (collector->held_bytes + size > MOST_HELD_BYTES)
        return;
    Held *held = g_hash_table_lookup(collector->held, &(Held){label});
    if (!held) {
        held = g_new(Held, 1);
        *held = (Held){label, .since = collector->senders->shared.now,
                       .messages = g_ptr_array_new_with_free_func(g_free)};
        g_hash_table_add(collector->held, held);
    }
    QlMessage *copy = g_malloc(size);
    *copy = *message;
    char *end = (char *)(copy + 1);
    QlText *fields[] = {&copy->host, &copy->program, &copy->process,
                        &copy->id,   &copy->data,    &copy->text};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        QlSpan field = ql_span_of_text(*fields[i]);
        fields[i]->bytes = end;
        end = mempcpy(end, field.data, field.length);
    }
    g_ptr_array_add(held->messages, copy);
    held->bytes += size;
    collector->held_bytes += size;
}

static bool judge(QlCollector *collector, const QlMessage *message, QlMessageCheck *checked)
{
    QlData data;
    if (!ql_data_parse_field(message->data, &data) || message->time < 0 ||
        message->priority > QL_PRIORITY_MAX ||
        message->text.length + message->data.length > QL_LINE_MAX)
        return false;
    ql_message_check(collector->senders, &(QlArriving){message, &data}, checked);
    for (guint i = 0; i < checked->count; i++)
        if (checked->checks[i].chain && checked->checks[i].status < QL_SEAL_ERASED)
            checked->checks[i].chain->stream->sender->is_changed = true;
    return true;
}

/* Their verdicts have been given. One that is wrong leaves a gap, which is reported. */
static void judge_held(QlCollector *collector)
{
    while (collector->has_new_chain) {
        collector->has_new_chain = false;
        Held *held;
        if (!g_hash_table_steal_extended(collector->held, &(Held){collector->new_label},
                                         (gpointer *)&held, NULL))
            return;
        QlMessageCheck checked;
        for (guint i = 0; i < held->messages->len; i++)
            judge(collector, held->messages->pdata[i], &checked);
        collector->held_bytes -= held->bytes;
        free_held(held);
    }
}

static QlArrival arrival_of(const QlCollector *collector, const QlMessage *message,
                            const QlMessageCheck *checked)
{
    const QlSealCheck *source = checked->source;
    const QlSealCheck *flaw = checked->flaw;
    if (flaw && flaw->status == QL_SEAL_WRONG)
        return QL_ARRIVAL_TAMPERED;
    if (!source)
        return flaw && flaw->status == QL_SEAL_NONE ? QL_ARRIVAL_UNSEALED : QL_ARRIVAL_UNKNOWN;
    if (source->status == QL_SEAL_ERASED)
        return QL_ARRIVAL_DUPLICATE;
    if (ql_message_impersonated(collector->senders, source, message->host))
        return checked->checks[0].status == QL_SEAL_UNKNOWN ? QL_ARRIVAL_UNKNOWN
                                                            : QL_ARRIVAL_FOREIGN;
    if (checked->is_control && source == checked->checks)
        return QL_ARRIVAL_CONTROL;
    return source->status == QL_SEAL_RIGHT ? QL_ARRIVAL_INTACT : QL_ARRIVAL_PENDING;
}

QlArrival ql_collector_check(QlCollector *collector, const QlMessage *message, const char **sender)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&collector->mutex);
    QlMessageCheck checked;
    if (sender)
        *sender = NULL;
    if (!judge(collector, message, &checked))
        return QL_ARRIVAL_UNSEALED;
    QlArrival arrival = arrival_of(collector, message, &checked);
    const QlSealCheck *decisive = arrival == QL_ARRIVAL_TAMPERED ? checked.flaw : checked.source;
    if (sender && decisive && decisive->host)
        *sender = decisive->host->name;
    for (guint i = 0; i < checked.count; i++)
        if (checked.checks[i].status == QL_SEAL_UNKNOWN)
            hold(collector, message, checked.checks[i].label);
    judge_held(collector);
    ql_secret_scrub();
    return arrival;
}
