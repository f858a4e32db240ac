/* What the ledger's times decide: silence, freshness, and which chains have expired. */
#include "forger.h"
#include "prove/freshness.h"

#include <time.h>

static Forger *new_watched(void)
{
    Forger *forger = forger_new();
    forger->prover->demands.max_silence = 600;
    return forger;
}

static QlFlaw silence(gint64 from, gint64 to)
{
    return (QlFlaw){QL_FLAW_SILENCE, .count = (guint64)(to - from), .after = START + from,
                    .before = START + to, .limit = 600};
}

static void test_silence(void)
{
    g_autoptr(Forger) forger = new_watched();
    forge_beats(forger, 2, 1000);
    forge_beats(forger, 1, 600);
    forger->time += 601;
    forger_read(forger);
    ASSERT_FLAWS(forger, silence(1000, 2000), silence(2600, 3201));
    assert_id(forger, loss_of_flaw(forger, 0), "silence", "1 3 %" G_GINT64_FORMAT, START + 2000);
    ql_windows_add(forger->prover->windows, NULL, START + 3201);
    forger_read(forger);
    ASSERT_FLAWS(forger, silence(2600, 3201));
    forger->prover->demands.max_silence = 0;
    forger_read(forger);
    ASSERT_NO_FLAW(forger);
}

static void test_silence_after_init(void)
{
    g_autoptr(Forger) forger = new_watched();
    forger->time += 1000;
    forger_read(forger);
    ASSERT_FLAWS(forger, silence(0, 1000));
    forge_next_volume(forger, 1000);
    forger->time += 1000;
    forge_next_volume(forger, 1000);
    forger_read(forger);
    ASSERT_FLAWS(forger, silence(2000, 3000), silence(3000, 4000));
}

static void test_silence_after_first_writer(void)
{
    g_autoptr(Forger) forger = new_watched();
    forge_beats(forger, 1, 0);
    forge_next_volume(forger, 10 * DAY);
    forger_read(forger);
    ASSERT_FLAWS(forger, silence(0, 10 * DAY));

    forger_cut(forger, 1, 1);
    ql_windows_add(forger->prover->windows, NULL, START + 10 * DAY - 700);
    forger_read(forger);
    QlFlaw in_window = silence(0, 10 * DAY);
    in_window.count = 700;
    ASSERT_FLAWS(forger, in_window);
    g_array_set_size(forger->prover->windows, 0);
    ql_windows_add(forger->prover->windows, NULL, START + 10 * DAY - 600);
    forger_read(forger);
    ASSERT_NO_FLAW(forger);
}

static bool is_fresh_after(Forger *forger, gint64 seconds, gint64 since)
{
    QlCheckedLedger *ledger = forger_read(forger);
    g_array_set_size(forger->prover->flaws, 0);
    clock_behind = time(NULL) - forger->time - seconds;
    bool is_fresh = ql_freshness_check(ledger, &forger->prover->demands, since);
    clock_behind = 0;
    return is_fresh;
}

static void assert_fresh(Forger *forger, gint64 seconds)
{
    g_assert_true(is_fresh_after(forger, seconds, QL_NO_TIME));
    ASSERT_NO_FLAW(forger);
}

static void assert_stale(Forger *forger, gint64 seconds, QlFlaw flaw)
{
    g_assert_false(is_fresh_after(forger, seconds, QL_NO_TIME));
    ASSERT_FLAWS(forger, flaw);
}

static void test_age(void)
{
    g_autoptr(Forger) forger = forger_new();
    assert_fresh(forger, DAY - 120);
    assert_fresh(forger, -2 * DAY);
    assert_stale(forger, DAY + 1, (QlFlaw){QL_FLAW_TOO_OLD, .after = START, .limit = DAY});
    forger->prover->demands.max_age = 3 * DAY;
    QlFlaw flaw = {QL_FLAW_TOO_OLD, .after = START, .limit = 3 * DAY};
    assert_fresh(forger, 2 * DAY);
    assert_stale(forger, 4 * DAY, flaw);
    assert_stale(forger, -4 * DAY, flaw);
}

static void test_no_proven_time(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_damaged_head(forger);
    g_assert_false(is_fresh_after(forger, 0, START));
    ASSERT_NO_FLAW(forger);
    forger->prover->demands.max_age = DAY;
    assert_stale(forger, 0, (QlFlaw){QL_FLAW_TOO_OLD, .after = QL_NO_TIME, .limit = DAY});
}

static void test_challenge(void)
{
    g_autoptr(Forger) forger = forger_new();
    QlDemands *demands = &forger->prover->demands;
    demands->challenge = "first";
    forge_head(forger, false);
    assert_fresh(forger, 2 * DAY);
    demands->challenge = "second";
    assert_stale(forger, 0, (QlFlaw){QL_FLAW_CHALLENGE, .after = START});
    demands->challenge = NULL;
    assert_fresh(forger, 0);
}

static void test_snapshot_before_window(void)
{
    g_autoptr(Forger) forger = forger_new();
    g_assert_true(is_fresh_after(forger, 0, START));
    ASSERT_NO_FLAW(forger);
    g_assert_true(is_fresh_after(forger, 0, START + 1));
    ASSERT_FLAWS(forger, {QL_FLAW_BEFORE_WINDOW, .after = START, .limit = START + 1});
    assert_id(forger, loss_of_flaw(forger, 0), "stale", "2023-11-14T22:13:20Z2023-11-14T22:13:21Z");
}

static void test_stopped_daemon(void)
{
    g_autoptr(Forger) forger = forger_new();
    FORGE(forger, QL_RECORD_BEAT, .daemon = true, .metronome = 60);
    forge_beats(forger, 1, DAY);
    assert_fresh(forger, 0);
    forger->time++;
    assert_stale(forger, 0, (QlFlaw){QL_FLAW_STOPPED, .after = START, .before = START + DAY + 1});
    forger->prover->demands.max_silence = 2 * DAY;
    assert_fresh(forger, 0);
}

static void test_slow_metronome(void)
{
    g_autoptr(Forger) forger = forger_new();
    FORGE(forger, QL_RECORD_BEAT, .daemon = true, .metronome = DAY);
    forger->time += 2 * DAY;
    assert_fresh(forger, 0);
    forger->time++;
    assert_stale(forger, 0, (QlFlaw){QL_FLAW_STOPPED, .after = START, .before = forger->time});
    FORGE(forger, QL_RECORD_BEAT, .daemon = true);
    forger->time += 9 * DAY;
    assert_fresh(forger, 0);
}

static void test_old_export(void)
{
    clock_behind = QL_DAY_SECONDS + 60;
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    g_autofree char *export = host_export(host);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    clock_behind = 120;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    clock_behind = 0;
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover_count_flaws(prover, QL_FLAW_TOO_OLD), ==, 1);
    prover->demands.max_age = 2 * QL_DAY_SECONDS;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

/* A letter for each chain: e if it has expired, h if the clock holds it, and otherwise -. */
static void assert_expiry(Forger *forger, gint64 since, const char *expected)
{
    ql_windows_add(forger->prover->windows, NULL, since);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 1, count = forger_read(forger)->chain_count; i <= count; i++) {
        const QlListedChain *chain = forged_chain(forger, i);
        g_string_append_c(found, "-eh?"[chain->expired + 2 * chain->held_by_clock]);
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_expiry(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 0);
    forge_close(forger, 1);
    forge_open(forger, 2, "/log/b", 0);
    FORGE(forger, QL_RECORD_LOST, .chain = chain_id(2));
    forge_open(forger, 3, "/log/c", 0);
    forge_open(forger, 4, "/log/c", 0);
    forge_close(forger, 4);
    assert_expiry(forger, START + 60, "----");
    assert_expiry(forger, START + 61, "ee--");
    assert_expiry(forger, START + DAY, "ee--");
    assert_expiry(forger, START + DAY + 1, "eeee");
    ql_windows_add(forger->prover->windows, "b", START);
    assert_expiry(forger, START + DAY + 1, "e-ee");
    forger->time = 0;
    forge_beats(forger, 1, 0);
    assert_expiry(forger, START + DAY + 1, "----");
}

static void forge_chain_at(Forger *forger, guint chain, gint64 time)
{
    forger->time = time;
    forge_open(forger, chain, "/log/a", 0);
    forge_close(forger, chain);
}

static void test_held_by_clock(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_chain_at(forger, 1, START);
    forge_chain_at(forger, 2, START + 100 * DAY);
    forge_chain_at(forger, 3, START + 100);
    forge_chain_at(forger, 4, START + 3 * DAY);
    assert_expiry(forger, START + 2 * DAY, "ehh-");
    prover_accept(forger->prover, forger->prover->ledger->unaccepted_step);
    assert_expiry(forger, START + 2 * DAY, "eee-");
}

static void test_first_unaccepted_step(void)
{
    g_autoptr(Forger) forger = forger_new();
    for (guint i = 0; i < 2; i++) {
        forge_beats(forger, 1, DAY);
        forge_beats(forger, 1, 10 - DAY);
    }
    for (guint i = 1; i <= 2; i++) {
        const QlLoss *step = forger_read(forger)->unaccepted_step;
        assert_id(forger, step, "clock-step", "1 %u %" G_GINT64_FORMAT, 1 + 2 * i,
                  START + 10 * (gint64)i);
        prover_accept(forger->prover, step);
    }
    g_assert_null(forger_read(forger)->unaccepted_step);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/time/silence", test_silence);
    g_test_add_func("/prove/time/silence-after-init", test_silence_after_init);
    g_test_add_func("/prove/time/silence-after-first-writer", test_silence_after_first_writer);
    g_test_add_func("/prove/time/age", test_age);
    g_test_add_func("/prove/time/no-proven-time", test_no_proven_time);
    g_test_add_func("/prove/time/challenge", test_challenge);
    g_test_add_func("/prove/time/snapshot-before-window", test_snapshot_before_window);
    g_test_add_func("/prove/time/stopped-daemon", test_stopped_daemon);
    g_test_add_func("/prove/time/slow-metronome", test_slow_metronome);
    g_test_add_func("/prove/time/old-export", test_old_export);
    g_test_add_func("/prove/time/expiry", test_expiry);
    g_test_add_func("/prove/time/held-by-clock", test_held_by_clock);
    g_test_add_func("/prove/time/first-unaccepted-step", test_first_unaccepted_step);
    return g_test_run();
}
