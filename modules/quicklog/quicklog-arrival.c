/* A value in the message cannot carry the verdict: each path has its own copy, and a sender can set
 * values too. But one thread takes a message down all its paths before it reads the next, so it is
 * enough that each thread remembers its last check. */
#include "quicklog-arrival.h"

#include "quicklog-message.h"

#include <scratch-buffers.h>

typedef struct {
    gconstpointer asker;
    GString *identity;
    QlArrival arrival;
    const char *sender;
} Check;

static void check_free(gpointer check)
{
    g_string_free(((Check *)check)->identity, TRUE);
    g_free(check);
}

static void checks_free(gpointer checks)
{
    g_hash_table_unref(checks);
}

static GPrivate last_checks = G_PRIVATE_INIT(checks_free); /* by collector */

static Check *last_check(QlCollector *collector)
{
    GHashTable *checks = g_private_get(&last_checks);
    if (!checks) {
        checks = g_hash_table_new_full(NULL, NULL, NULL, check_free);
        g_private_set(&last_checks, checks);
    }
    Check *check = g_hash_table_lookup(checks, collector);
    if (!check) {
        check = g_new0(Check, 1);
        check->identity = g_string_new(NULL);
        g_hash_table_insert(checks, collector, check);
    }
    return check;
}

/* Which arrival it is a copy of, and all that a rewrite on one path could have changed. */
static void identify(const LogMessage *msg, const QlMessage *fields, GString *identity)
{
    const QlText texts[] = {fields->host, fields->program, fields->process,
                            fields->id,   fields->data,    fields->text};
    while (msg->original)
        msg = msg->original;
    const UnixTime *received = &msg->timestamps[LM_TS_RECVD];
    const gint64 numbers[] = {(gint64)(gintptr)msg, received->ut_sec, received->ut_usec,
                              fields->priority, fields->time};

    g_string_append_len(identity, (const char *)numbers, sizeof numbers);
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_string_append_len(identity, (const char *)&texts[i].length, sizeof texts[i].length);
        g_string_append_len(identity, texts[i].bytes, (gssize)texts[i].length);
    }
}

QlArrival ql_arrival_check(QlCollector *collector, gconstpointer asker, const LogMessage *msg,
                           const char **sender)
{
    QlMessage fields = ql_message_view(msg, scratch_buffers_alloc());
    if (!asker)
        return ql_collector_check(collector, &fields, sender);

    Check *last = last_check(collector);
    GString *identity = scratch_buffers_alloc();
    identify(msg, &fields, identity);
    /* A parser that sees the same again has been sent it twice. */
    if (asker == last->asker || !g_string_equal(identity, last->identity)) {
        last->asker = asker;
        g_string_append_len(g_string_truncate(last->identity, 0), identity->str,
                            (gssize)identity->len);
        last->arrival = ql_collector_check(collector, &fields, &last->sender);
    }
    *sender = last->sender;
    return last->arrival;
}
