/* Old volumes: when they may be pruned, and which of their beats are passed over. */
#include "forger.h"

#define OLD (START + QL_PRUNE_SECONDS)

static void set_window(const Forger *forger, gint64 since)
{
    g_array_set_size(forger->prover->windows, 0);
    ql_windows_add(forger->prover->windows, NULL, since);
}

static void assert_verdict(Forger *forger, QlVerdict verdict)
{
    forger_read(forger);
    g_assert_cmpint(forger_verdict(forger), ==, verdict);
}

/* Volume 4 opens long after the other three, which are 10 seconds apart. */
static Forger *new_with_four_volumes(void)
{
    Forger *forger = forger_new();
    forge_next_volume(forger, 10);
    forge_next_volume(forger, 10);
    forge_next_volume(forger, 10 * DAY);
    return forger;
}

static void test_pruned_in_any_order(void)
{
    g_autoptr(Forger) forger = new_with_four_volumes();
    forger_cut(forger, 1, 1);
    forger_cut(forger, 3, 1);
    set_window(forger, OLD + 20);
    assert_verdict(forger, QL_INTACT);
    ASSERT_NO_FLAW(forger);
    g_assert_cmpuint(forger->prover->ledger->pruned, ==, 3);
    ql_windows_add(forger->prover->windows, "other.log", OLD + 19);
    g_assert_false(forger_read(forger)->is_whole);
    ASSERT_FLAWS(forger, {QL_FLAW_PRUNED_EARLY, .volume = 3, .before = forger->time});
}

static void test_pruned_with_no_window(void)
{
    g_autoptr(Forger) forger = new_with_four_volumes();
    ql_windows_add(forger->prover->windows, "other.log", OLD + 20);
    forger_cut(forger, 3, 1);
    assert_verdict(forger, QL_INCOMPLETE);
    ASSERT_FLAWS(forger, {QL_FLAW_PRUNED, .volume = 3, .before = forger->time});
    assert_id(forger, loss_of_flaw(forger, 0), "pruned", "3 %s",
              gaps_checksum((guint64[]){0, 3}, 1).text);
    for (guint volume = 1; volume <= 2; volume++) {
        prover_accept_flaws(forger->prover);
        assert_verdict(forger, QL_INTACT);
        forger_cut(forger, volume, 1);
        assert_verdict(forger, QL_INCOMPLETE);
    }
    assert_id(forger, loss_of_flaw(forger, 0), "pruned", "3");
}

static void test_pruned_under_forward_step(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_next_volume(forger, 100 * DAY);
    forge_next_volume(forger, 10 - 100 * DAY);
    forge_beats(forger, 1, 10 * DAY);
    forger_cut(forger, 2, 1);
    set_window(forger, OLD + 10);
    assert_verdict(forger, QL_INCOMPLETE);
    ASSERT_FLAWS(forger, {QL_FLAW_PRUNED_BY_CLOCK, .volume = 2, .before = START + 10});
    prover_accept_flaws(forger->prover);
    assert_verdict(forger, QL_INTACT);
}

static void test_cut_by_old_crash(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_beats(forger, 1, 0);
    forger->time += 10 * DAY;
    forge_volume(forger, true);
    set_window(forger, OLD - 1);
    assert_verdict(forger, QL_INCOMPLETE);
    set_window(forger, OLD);
    assert_verdict(forger, QL_INTACT);
    g_assert_cmpuint(prover_count_flaws(forger->prover, QL_FLAW_CUT_VOLUME), ==, 1);

    forger_cut(forger, 1, 1);
    assert_verdict(forger, QL_INTACT);
    ASSERT_NO_FLAW(forger);
    set_window(forger, OLD - 1);
    assert_verdict(forger, QL_INCOMPLETE);
    ASSERT_FLAWS(forger, {QL_FLAW_CUT_VOLUME, .volume = 1, .record = 2, .count = 1, .after = START,
                          .before = forger->time});

    forger_cut(forger, 1, 0);
    set_window(forger, OLD);
    assert_verdict(forger, QL_INCOMPLETE);
}

static void test_last_volume_is_never_old(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_beats(forger, 2, 5 * DAY);
    forger_cut(forger, 1, 1);
    forge_head(forger, true);
    set_window(forger, OLD);
    assert_verdict(forger, QL_INCOMPLETE);
    ASSERT_FLAWS(forger,
                 {QL_FLAW_CUT_VOLUME, .volume = 1, .record = 2, .count = 1, .after = START});
}

static Forger *make_old(Forger *forger)
{
    forge_next_volume(forger, 10 * DAY);
    set_window(forger, OLD);
    return forger;
}

/* Records 2 to 5 are beats. */
static Forger *with_old_beats(Forger *forger)
{
    forge_beats(forger, 4, 60);
    return make_old(forger);
}

#define ALL_HEARD "1.1 1.2 1.3 1.4 1.5 1.6 2.1"

static void assert_heard(Forger *forger, const char *heard, bool is_whole)
{
    g_assert_cmpint(forger_read(forger)->is_whole, ==, is_whole);
    g_assert_cmpstr(forger->heard->str, ==, heard);
}

static void test_beats_are_skipped(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_beats(forger, 300, 60);
    forge_open(forger, 1, "/log/a", 0);
    forge_beats(forger, 3, 0);
    assert_heard(make_old(forger), "1.1 1.301 1.302 1.305 1.306 2.1", true);
}

static void test_beats_that_are_needed(void)
{
    g_autoptr(Forger) forger = with_old_beats(forger_new());
    assert_heard(forger, "1.1 1.5 1.6 2.1", true);
    forger->prover->keeps_anchor = true;
    assert_heard(forger, ALL_HEARD, true);
    forger->prover->keeps_anchor = false;
    set_window(forger, OLD - 1);
    assert_heard(forger, ALL_HEARD, true);
    set_window(forger, OLD);
    forger_remove(forger, 2);
    assert_heard(forger, "1.1 1.2 1.3 1.4 1.5 1.6", false);
    g_autoptr(Forger) public = with_old_beats(forger_new_public());
    assert_heard(public, ALL_HEARD, true);
}

static void test_beats_after_damage(void)
{
    g_autoptr(Forger) forger = with_old_beats(forger_new());
    g_string_prepend(forged_line(forger, 1, 2), "junk\n");
    assert_heard(forger, "1.1 ~1.2 1.3 1.4 1.5 1.6 2.1", false);
}

static void test_beats_after_end(void)
{
    g_autoptr(Forger) forger = forger_new();
    FORGE(forger, QL_RECORD_END);
    forger_read(with_old_beats(forger));
    ASSERT_FLAWS(forger, {QL_FLAW_DAMAGED_VOLUME, .volume = 1, .record = 3, .count = 2,
                          .after = START, .before = forger->time});
}

static void test_lines_unlike_beats(void)
{
    static const char *const lines[] = {
        "#ql1 beat volume=2 record=3 time=1700000120\n",
        "#ql1 beat volume=1 record=9 time=1700000120\n",
        "#ql1 beat volume=1 record=3 date=1700000120\n",
        "3 time=1700000120\n",
        "#ql1 beat volume=1 record=3 time=18446744075409551736\n", /* 2^64 too much */
    };
    g_autoptr(Forger) forger = with_old_beats(forger_new());
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_string_assign(forged_line(forger, 1, 3), lines[i]);
        assert_heard(forger, i < 4 ? "1.1 1.2 ~1.4 1.5 1.6 2.1" : "1.1 ~1.4 1.5 1.6 2.1", false);
    }
}

static void test_beats_out_of_step(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_beats(forger, 1, 300);
    forge_beats(forger, 1, 301);
    forge_beats(forger, 1, -1);
    forge_beats(forger, 2, 0);
    assert_heard(make_old(forger), "1.1 1.3 1.4 1.6 1.7 2.1", true);
}

static void test_beats_near_the_window(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_beats(forger, 1, OLD - DAY - 2 - START);
    forge_beats(forger, 3, 1);
    assert_heard(make_old(forger), "1.1 1.2 1.4 1.5 1.6 2.1", true);
}

/* The clock falls too far for a return from its step, and then runs on into one. */
static void test_beat_that_is_a_return(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_beats(forger, 1, 1000);
    forge_beats(forger, 2, 300);
    forge_beats(forger, 1, -1400);
    forge_beats(forger, 2, 200);
    assert_id(forger, forger_read(make_old(forger))->unaccepted_step, "clock-step",
              "1 6 %" G_GINT64_FORMAT, START + 400);
}

static void test_last_beat_of_daemon(void)
{
    g_autoptr(Forger) forger = forger_new();
    for (guint i = 0; i < 3; i++)
        FORGE(forger, QL_RECORD_BEAT, .daemon = true, .metronome = 60);
    assert_heard(with_old_beats(forger), "1.1 1.4 1.8 1.9 2.1", true);
    g_assert_cmpint(forger_verdict(forger), ==, QL_INCOMPLETE);
    ASSERT_FLAWS(forger, {QL_FLAW_STOPPED, .after = START, .before = forger->time});
}

static void put_false_beat(const Forger *forger, guint record)
{
    g_string_printf(forged_line(forger, 1, record),
                    "#ql1 beat volume=1 record=%u time=%" G_GINT64_FORMAT "\n", record, START);
}

/* Where a whole beat would say `daemon`, a short one has the line before it. */
static void test_short_beat(void)
{
    g_autoptr(Forger) forger = with_old_beats(forger_new());
    size_t tail = strlen(strstr(forged_line(forger, 1, 2)->str, " commit="));
    put_false_beat(forger, 2);
    put_false_beat(forger, 3);
    GString *line = forged_line(forger, 1, 2);
    g_string_truncate(line, line->len - 1);
    g_string_append_printf(line, " daemon=1%*s", (int)(tail - forged_line(forger, 1, 3)->len),
                           "\n");
    assert_heard(forger, "1.1 1.5 1.6 2.1", true);
}

static void test_false_beats_hide_no_adoption(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 1);
    forge_open(forger, 2, "/log/b", 0);
    forge_close(forger, 2);
    FORGE(forger, QL_RECORD_ADOPT, .chain = chain_id(1), .number = 1, .adopted = {{'x'}});
    forge_close(forger, 1);
    assert_heard(with_old_beats(forger), "1.1 1.2 1.3 1.4 1.5 1.6 1.10 1.11 2.1", true);
    put_false_beat(forger, 5);
    put_false_beat(forger, 6);
    FORGE(forger, QL_RECORD_ADOPT, .chain = chain_id(1), .number = 1, .adopted = {{'y'}});
    forge_close(forger, 1);
    g_assert_true(forger_read(forger)->flaws.is_contradicted);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/old/pruned-in-any-order", test_pruned_in_any_order);
    g_test_add_func("/prove/old/pruned-with-no-window", test_pruned_with_no_window);
    g_test_add_func("/prove/old/pruned-under-forward-step", test_pruned_under_forward_step);
    g_test_add_func("/prove/old/cut-by-old-crash", test_cut_by_old_crash);
    g_test_add_func("/prove/old/last-volume-is-never-old", test_last_volume_is_never_old);
    g_test_add_func("/prove/old/beats-are-skipped", test_beats_are_skipped);
    g_test_add_func("/prove/old/beats-that-are-needed", test_beats_that_are_needed);
    g_test_add_func("/prove/old/beats-after-damage", test_beats_after_damage);
    g_test_add_func("/prove/old/beats-after-end", test_beats_after_end);
    g_test_add_func("/prove/old/lines-unlike-beats", test_lines_unlike_beats);
    g_test_add_func("/prove/old/beats-out-of-step", test_beats_out_of_step);
    g_test_add_func("/prove/old/beats-near-the-window", test_beats_near_the_window);
    g_test_add_func("/prove/old/beat-that-is-a-return", test_beat_that_is_a_return);
    g_test_add_func("/prove/old/last-beat-of-daemon", test_last_beat_of_daemon);
    g_test_add_func("/prove/old/short-beat", test_short_beat);
    g_test_add_func("/prove/old/false-beats-hide-no-adoption", test_false_beats_hide_no_adoption);
    return g_test_run();
}
