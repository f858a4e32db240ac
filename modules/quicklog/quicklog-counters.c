#include "quicklog-counters.h"

#include "quicklog-compat.h"

#include <stats/stats-cluster-logpipe.h>
#include <stats/stats-registry.h>

enum { WRITTEN, DROPPED, QUEUED, PROCESSED, ROWS };

static const gint row_types[ROWS] = {
    [WRITTEN] = SC_TYPE_WRITTEN,
    [DROPPED] = SC_TYPE_DROPPED,
    [QUEUED] = SC_TYPE_QUEUED,
    [PROCESSED] = SC_TYPE_PROCESSED,
};

struct QlCounters {
    const QlOutput *output;
    StatsClusterKey key;
    StatsCounterItem *rows[ROWS];
    /* The daemon's counters outlast a reload and can be reset, so they only get differences. */
    guint64 reported[ROWS];
};

QlCounters *ql_counters_new(const QlOutput *output, const char *id, const char *instance)
{
    QlCounters *counters = g_new0(QlCounters, 1);
    guint16 component = stats_register_type("quicklog") | SCS_DESTINATION;

    counters->output = output;
    stats_cluster_logpipe_key_legacy_set(&counters->key, component, id, instance);
    stats_lock();
    for (int row = 0; row < ROWS; row++)
        stats_register_counter(STATS_LEVEL0, &counters->key, row_types[row], &counters->rows[row]);
    stats_unlock();
    return counters;
}

static void report(QlCounters *counters, int row, guint64 value)
{
    stats_counter_add(counters->rows[row], (gssize)(value - counters->reported[row]));
    counters->reported[row] = value;
}

void ql_counters_update(QlCounters *counters)
{
    guint64 written = ql_output_count(counters->output, QL_COUNT_SEALED);
    guint64 dropped = ql_output_count(counters->output, QL_COUNT_DROPPED);
    guint64 queued = ql_output_count(counters->output, QL_COUNT_WAITING);

    report(counters, WRITTEN, written);
    report(counters, DROPPED, dropped);
    report(counters, QUEUED, queued);
    report(counters, PROCESSED, MAX(written + dropped + queued, counters->reported[PROCESSED]));
}

void ql_counters_free(QlCounters *counters)
{
    ql_counters_update(counters);
    report(counters, QUEUED, 0);
    stats_lock();
    for (int row = 0; row < ROWS; row++)
        stats_unregister_counter(&counters->key, row_types[row], &counters->rows[row]);
    stats_unlock();
    g_free(counters);
}
