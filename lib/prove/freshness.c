#include "prove/freshness.h"

#include "format/clock.h"

static bool require(QlCheckedLedger *ledger, bool holds, QlFlaw flaw)
{
    if (!holds)
        ql_flaws_add(&ledger->flaws, flaw);
    return holds;
}

/* Under --max-age, a snapshot from the future does not stay fresh for as long as its date says. */
static bool is_young(QlCheckedLedger *ledger, const QlDemands *demands)
{
    gint64 now = ql_clock_now();
    bool has_time = ledger->time != QL_NO_TIME;
    QlFlaw flaw = {QL_FLAW_TOO_OLD, .after = ledger->time, .limit = demands->max_age};
    if (demands->max_age > 0)
        return require(ledger, has_time && ql_clock_distance(ledger->time, now) <= flaw.limit,
                       flaw);
    flaw.limit = QL_DAY_SECONDS;
    return demands->challenge ||
           (has_time && require(ledger, now - ledger->time <= flaw.limit, flaw));
}

static bool has_running_daemon(QlCheckedLedger *ledger, const QlDemands *demands)
{
    gint64 limit = MAX(QL_DAY_SECONDS, 2 * (gint64)ledger->daemon_metronome);
    return demands->max_silence > 0 || ledger->daemon_metronome == 0 ||
           require(ledger, ledger->time <= ledger->daemon_time + limit,
                   (QlFlaw){QL_FLAW_STOPPED, .after = ledger->daemon_time, .before = ledger->time});
}

static void check_window(QlCheckedLedger *ledger, gint64 since)
{
    if (ledger->time == QL_NO_TIME || ledger->time >= since)
        return;
    g_autofree char *taken = ql_time_format(ledger->time);
    g_autofree char *start = ql_time_format(since);
    g_autofree char *identity = g_strconcat(taken, start, NULL);
    ql_flaws_add_loss(&ledger->flaws,
                      (QlFlaw){QL_FLAW_BEFORE_WINDOW, .after = ledger->time, .limit = since},
                      QL_LOSS_STALE, identity);
}

bool ql_freshness_check(QlCheckedLedger *ledger, const QlDemands *demands, gint64 since)
{
    check_window(ledger, since);
    bool is_fresh = !demands->challenge ||
                    require(ledger, g_strcmp0(ledger->challenge, demands->challenge) == 0,
                            (QlFlaw){QL_FLAW_CHALLENGE, .after = ledger->time});
    is_fresh &= is_young(ledger, demands);
    return has_running_daemon(ledger, demands) && is_fresh;
}
