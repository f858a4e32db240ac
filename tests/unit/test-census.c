/* Finding a chain by its label, when senders have picked labels that collide. */
#include "verify/stream/census.h"

#define CROWD (3 * QL_QUICK_WAYS)

static const QlCensusCalls no_calls;

static QlFlowChain *add_chain(QlCensus *census, const char *host, guint64 label)
{
    struct QlOpening opening = {0};
    memcpy(&opening.id, &label, sizeof label);
    QlSender *sender = ql_sender_new(census, host, &(QlId){0}, &(QlOuter){0});
    return ql_flow_add_chain(ql_sender_flow(sender, "uplink"), &opening, &(QlBlock){0});
}

static QlFlowChain *find(const QlCensus *census, const char *host, guint64 label)
{
    return ql_census_find_chain(census, label, ql_text_of_span(ql_span_of(host)));
}

static void a_crowded_bucket_hides_no_chain(void)
{
    QlCensus *census = ql_census_new(NULL, &no_calls, NULL);
    QlFlowChain *chains[CROWD] = {NULL};
    for (guint step = 0; step < 4 * CROWD; step++) {
        guint turn = step < CROWD ? step : (guint)g_test_rand_int_range(0, CROWD);
        if (chains[turn])
            ql_sender_remove(g_steal_pointer(&chains[turn])->flow->sender);
        else
            chains[turn] = add_chain(census, "web1", turn * QL_QUICK_BUCKETS);
        for (guint i = 0; i < CROWD; i++)
            g_assert_true(find(census, "web1", i * QL_QUICK_BUCKETS) == chains[i]);
    }
    ql_census_free(census);
}

static void twins_go_by_their_hosts(void)
{
    QlCensus *census = ql_census_new(NULL, &no_calls, NULL);
    QlFlowChain *first = add_chain(census, "web1", 7);
    QlFlowChain *second = add_chain(census, "web2", 7);
    g_assert_true(find(census, "web1", 7) == first);
    g_assert_true(find(census, "web2", 7) == second);
    ql_sender_remove(first->flow->sender);
    g_assert_true(find(census, "web1", 7) == second);
    ql_census_free(census);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/census/crowded-bucket", a_crowded_bucket_hides_no_chain);
    g_test_add_func("/census/twins", twins_go_by_their_hosts);
    return g_test_run();
}
