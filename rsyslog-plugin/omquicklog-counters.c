/* An action's counts, for impstats. They are copies of the library's, so cannot be reset. */
#include "module.h"
#include "omquicklog.h"

static const char *const names[] = {
    [QL_COUNT_SEALED] = "sealed",
    [QL_COUNT_DROPPED] = "dropped",
    [QL_COUNT_WAITING] = "waiting",
};

struct QlCounters {
    statsobj_t *object;
    intctr_t values[G_N_ELEMENTS(names)];
};

static statsobj_if_t stats = {.ifVersion = statsobjCURR_IF_VERSION};

rsRetVal ql_counters_init(void)
{
    return ql_module_use("statsobj", &stats);
}

static bool publish(QlCounters *counters, const char *name)
{
    statsobj_t *object = counters->object;
    bool sound = stats.SetName(object, (uchar *)name) == RS_RET_OK &&
                 stats.SetOrigin(object, (uchar *)ql_module.name) == RS_RET_OK;
    for (size_t i = 0; sound && i < G_N_ELEMENTS(names); i++)
        sound = stats.AddCounter(object, (const uchar *)names[i], ctrType_IntCtr, CTR_FLAG_NONE,
                                 &counters->values[i]) == RS_RET_OK;
    return sound && stats.ConstructFinalize(object) == RS_RET_OK;
}

QlCounters *ql_counters_new(const char *name)
{
    QlCounters *counters = g_new0(QlCounters, 1);
    if (stats.Construct(&counters->object) != RS_RET_OK || !publish(counters, name))
        g_clear_pointer(&counters, ql_counters_free);
    return counters;
}

void ql_counters_update(QlCounters *counters, const QlOutput *output)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        __atomic_store_n(&counters->values[i], ql_output_count(output, (QlCount)i),
                         __ATOMIC_RELAXED);
}

void ql_counters_free(QlCounters *counters)
{
    if (counters->object)
        stats.Destruct(&counters->object);
    g_free(counters);
}
