#include "writer/beat.h"

#include "format/clock.h"

/* A reload or a stop takes the outputs away one by one, and what is left for a moment is not
 * meant. */
#define SETTLING_TICKS (2 * QL_TICKS_PER_SECOND)

static bool add_beat(QlStore *store, QlRecord *beat, GError **error)
{
    if (!ql_ledger_add(store->ledger, beat, error))
        return false;
    store->promised = beat->metronome;
    store->beat_time = beat->time;
    return true;
}

bool ql_beat_write(QlStore *store, GError **error)
{
    QlRecord beat = {
        .kind = QL_RECORD_BEAT, .metronome = store->metronome, .daemon = store->is_daemon};
    if (!add_beat(store, &beat, error))
        return false;
    if (beat.daemon)
        store->is_announced = true;
    return true;
}

static bool is_due(const QlStore *store)
{
    gint64 metronome = (gint64)store->metronome;
    return metronome > 0 && ql_clock_distance(ql_clock_now(), store->beat_time) >= metronome;
}

/* After a step of the clock, a chain can open before the next tick. Without a beat, an audit would
 * take the daemon for one that had stopped. */
bool ql_beat_announce(QlStore *store, GError **error)
{
    return !store->is_daemon || (store->is_announced && !is_due(store)) ||
           ql_beat_write(store, error);
}

static bool has_news(const QlStore *store)
{
    guint64 changed = store->outputs_changed;
    if (!store->is_daemon || changed == 0)
        return false;
    return !store->is_announced ||
           (store->metronome != store->promised && store->tick >= changed + SETTLING_TICKS);
}

bool ql_beat_if_due(QlStore *store, GError **error)
{
    return !(is_due(store) || has_news(store)) || ql_beat_write(store, error);
}

/* It is no daemon's beat, which would tell the auditor that the silence is meant. */
void ql_beat_last(QlStore *store)
{
    if (store->promised > 0)
        add_beat(store, &(QlRecord){.kind = QL_RECORD_BEAT}, NULL);
}
