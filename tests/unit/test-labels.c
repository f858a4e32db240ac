/* Finding a chain by its label, when senders have picked labels that collide. */
#include "prove/stream/senders.h"

#define CROWD (3 * QL_LABEL_CACHE_WAYS)

static const QlSendersCalls no_calls;

static QlReceivedChain *add_chain(QlSenders *senders, const char *host, guint64 label)
{
    struct QlOpening opening = {0};
    memcpy(&opening.id, &label, sizeof label);
    QlSender *sender = ql_sender_new(senders, host, &(QlId){0}, &(QlOuter){0});
    return ql_received_add_chain(ql_sender_stream(sender, "uplink"), &opening, &(QlBlock){0});
}

static QlReceivedChain *find(const QlSenders *senders, const char *host, guint64 label)
{
    return ql_senders_find_chain(senders, label, ql_text_of_span(ql_span_of(host)));
}

static void a_crowded_bucket_hides_no_chain(void)
{
    QlSenders *senders = ql_senders_new(NULL, &no_calls, NULL);
    QlReceivedChain *chains[CROWD] = {NULL};
    for (guint step = 0; step < 4 * CROWD; step++) {
        guint turn = step < CROWD ? step : (guint)g_test_rand_int_range(0, CROWD);
        if (chains[turn])
            ql_sender_remove(g_steal_pointer(&chains[turn])->stream->sender);
        else
            chains[turn] = add_chain(senders, "web1", turn * QL_LABEL_CACHE_BUCKETS);
        for (guint i = 0; i < CROWD; i++)
            g_assert_true(find(senders, "web1", i * QL_LABEL_CACHE_BUCKETS) == chains[i]);
    }
    ql_senders_free(senders);
}

static void twins_go_by_their_hosts(void)
{
    QlSenders *senders = ql_senders_new(NULL, &no_calls, NULL);
    QlReceivedChain *first = add_chain(senders, "web1", 7);
    QlReceivedChain *second = add_chain(senders, "web2", 7);
    g_assert_true(find(senders, "web1", 7) == first);
    g_assert_true(find(senders, "web2", 7) == second);
    ql_sender_remove(first->stream->sender);
    g_assert_true(find(senders, "web1", 7) == second);
    ql_senders_free(senders);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/labels/crowded-bucket", a_crowded_bucket_hides_no_chain);
    g_test_add_func("/labels/twins", twins_go_by_their_hosts);
    return g_test_run();
}
