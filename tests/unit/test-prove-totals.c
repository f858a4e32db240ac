/* The totals close only on claims that are possible, and on losses that are accepted. */
#include "mishaps.h"
#include "prove/pass-private.h"

/* app.log.2, app.log.1 and app.log have a chain each, with the same text. So has other.log. */
static Host *rotated_host(void)
{
    Host *host = host_new(0);
    host_seal(host, "same\n");
    host_move(host, "app.log", "app.log.2");
    host_seal(host, "same\n");
    host_move(host, "app.log", "app.log.1");
    host_seal(host, "same\n");
    host_seal_to(host, "other.log", "same\n");
    return host;
}

static bool follow(Prover *prover, guint chain, const char *file)
{
    return prover_follow(prover, prover_claim(prover, "app.log", chain, 1, file));
}

static void test_each_counts_once(void)
{
    g_autoptr(Host) host = rotated_host();
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_assert_true(follow(prover, 0, "app.log.2"));
    g_assert_false(follow(prover, 1, "app.log.2"));
    prover_start(prover);
    g_assert_true(follow(prover, 0, "app.log.2"));
    g_assert_false(follow(prover, 0, "app.log.1"));
}

static void test_trial_does_not_count(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log");
    QlPass *trial = ql_pass_new(&prover->work, &claim, 0, NULL);
    ql_pass_follow_all(trial);
    g_assert_true(ql_pass_is_closed(trial));
    ql_totals_add_pass(prover->totals, trial);
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
}

static void test_swapped(void)
{
    g_autoptr(Host) host = rotated_host();
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_assert_false(follow(prover, 1, "app.log"));
    g_assert_true(follow(prover, 2, "app.log.1"));
}

/* A later chain with no entries does not take the log's name away. One with no end may have some.
 */
static void test_later_chain_is_empty(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    host_kill_writer(host, "", "");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log");
    g_assert_false(ql_claim_is_swapped(&claim));
    ((QlListedChain *)claim.log->chains->pdata[1])->has_end = false;
    g_assert_true(ql_claim_is_swapped(&claim));
    claim = prover_claim(prover, "app.log", 0, 0, "app.log");
    claim.carrier = claim.log->chains->pdata[1];
    g_assert_false(ql_claim_is_swapped(&claim));
    claim.carrier = NULL;
    ((QlListedChain *)claim.log->chains->pdata[1])->has_end = true;
    g_assert_true(ql_claim_is_swapped(&claim));
}

static void test_other_logs(void)
{
    g_autoptr(Host) host = rotated_host();
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_assert_false(prover_follow(prover, prover_claim(prover, "other.log", 0, 1, "app.log.1")));
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "other.log", 0, 1, "app.log.1");
    claim.log = prover_log(prover, "app.log");
    g_assert_false(prover_follow(prover, claim));
    claim = prover_claim(prover, "app.log", 0, 1, "app.log.2");
    claim.carrier = prover_log(prover, "other.log")->chains->pdata[0];
    g_assert_false(prover_follow(prover, claim));
    prover->only = "app.log";
    prover_start(prover);
    g_assert_false(prover_follow(prover, prover_claim(prover, "other.log", 0, 0, NULL)));
}

static void test_carrier_comes_first(void)
{
    for (guint carrier = 0; carrier <= 2; carrier += 2) {
        g_autoptr(Host) host = rotated_host();
        g_autoptr(Prover) prover = prover_new(host);
        prover_start(prover);
        QlClaim claim = prover_claim(prover, "app.log", 1, 1, "app.log.1");
        claim.carrier = claim.log->chains->pdata[carrier];
        g_assert_cmpint(prover_follow(prover, claim), ==, carrier == 0);
    }
}

static void test_carrier_is_closed(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal_to(host, "other.log", "one\n");
    host_kill_writer(host, "one\n", "");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 0, 0, NULL);
    claim.carrier = claim.log->chains->pdata[0];
    g_assert_false(prover_follow(prover, claim));
    claim.carrier = prover_log(prover, "other.log")->chains->pdata[0];
    g_assert_false(prover_follow(prover, claim));
    claim.carrier = NULL;
    g_assert_true(prover_follow(prover, claim));
}

static const QlLoss *claim_missing(Prover *prover, guint last)
{
    prover_start(prover);
    prover_try_all(prover);
    return ql_totals_claim_oldest_missing(prover->totals,
                                          prover_log(prover, "app.log")->chains->pdata[last]);
}

static void test_oldest_missing(void)
{
    g_autoptr(Host) host = host_new(0);
    static const char *const names[] = {"app.log.2", "app.log.1", "app.log"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        host_seal(host, names[i]);
        host_move(host, "app.log", names[i]);
    }
    g_autoptr(Prover) prover = prover_new(host);
    host_move(host, "app.log.1", "aside");
    g_assert_null(claim_missing(prover, 1));
    host_remove(host, "app.log.2");
    prover_accept(prover, claim_missing(prover, 0));
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    const QlLoss *loss = claim_missing(prover, 1);
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    prover_accept(prover, loss);
    claim_missing(prover, 1);
    g_assert_cmpint(prover_close(prover), ==, QL_INTACT);
    host_remove(host, "app.log");
    g_assert_null(claim_missing(prover, 2));
    ql_windows_add(prover->windows, NULL, time(NULL) - QL_DAY_SECONDS);
    g_assert_null(claim_missing(prover, 1));
}

static void test_expiry_excuses_absence_alone(void)
{
    clock_behind = 10 * QL_DAY_SECONDS;
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "old\n");
    host_move(host, "app.log", "app.log.bak");
    clock_behind = 0;
    host_seal(host, "new\n");
    host_put(host, "app.log.bak", "odd\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    ql_windows_add(prover->windows, NULL, time(NULL) - QL_DAY_SECONDS);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    prover_start(prover);
    prover_try_all(prover);
    g_assert_false(follow(prover, 0, NULL));
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
}

/* Gives the log a drop at the opening of each of these chains. */
static QlVerdict with_drops(Prover *prover, guint first, guint last)
{
    prover_start(prover);
    const QlListedLog *log = prover_log(prover, "app.log");
    for (guint i = first; i <= last; i++) {
        const QlListedChain *chain = log->chains->pdata[i];
        g_array_append_val(log->drops, ((QlDrop){i + 3, chain->volume, chain->record, chain->opened,
                                                 chain->opened_at}));
    }
    prover_try_all(prover);
    return prover_close(prover);
}

static void test_drops(void)
{
    clock_behind = 10 * QL_DAY_SECONDS;
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "old\n");
    clock_behind = 0;
    host_seal(host, "new\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(with_drops(prover, 0, 0), ==, QL_INCOMPLETE);
    ql_windows_add(prover->windows, NULL, time(NULL) - QL_DAY_SECONDS);
    g_assert_cmpint(with_drops(prover, 0, 0), ==, QL_INTACT);
    g_assert_cmpint(with_drops(prover, 0, 1), ==, QL_INCOMPLETE);
    const QlFlaw *flaw = &g_array_index(prover->flaws, QlFlaw, 0);
    g_assert_cmpint(flaw->kind, ==, QL_FLAW_DROPPED);
    g_assert_cmpuint(flaw->count, ==, 3);
    g_assert_cmpuint(flaw->entries, ==, 4);
    prover_accept_flaws(prover);
    g_assert_cmpint(with_drops(prover, 1, 1), ==, QL_INTACT);
}

static void test_host_is_named(void)
{
    g_autoptr(Host) host = rotated_host();
    g_autoptr(Prover) prover = prover_new(host);
    prover->only = "other.log";
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    g_assert_cmpuint(prover->flaws->len, ==, 0);
    prover->demands.is_named = false;
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover_count_flaws(prover, QL_FLAW_UNNAMED), ==, 1);
    g_assert_cmpint(ql_totals_verdict_of(prover->totals, prover_log(prover, "other.log")), ==,
                    QL_INCOMPLETE);
}

static void test_no_logs(void)
{
    g_autoptr(Host) host = host_new(0);
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover_count_flaws(prover, QL_FLAW_NO_LOGS), ==, 1);
    prover_start(prover);
    prover->ledger->is_whole = false;
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover->flaws->len, ==, 0);
}

static void test_host_is_not_proven(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    for (int fault = 0; fault < 4; fault++) {
        prover_start(prover);
        prover_try_all(prover);
        if (fault == 0)
            prover->ledger->is_whole = false;
        else if (fault == 1)
            prover->ledger->time = QL_NO_TIME;
        else if (fault == 2)
            ql_flaws_add(&prover->ledger->flaws, (QlFlaw){QL_FLAW_STRAY_HEADS});
        else
            ql_work_fail(&prover->work,
                         g_error_new_literal(QL_ERROR, QL_ERROR_IO, "a read failed"));
        g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    }
}

/* The latest window of a selected log counts, also if others have none. */
static void test_snapshot_before_window(void)
{
    g_autoptr(Host) host = rotated_host();
    g_autoptr(Prover) prover = prover_new(host);
    ql_windows_add(prover->windows, "app.log", time(NULL) + 60);
    prover_run(prover);
    g_assert_cmpuint(prover_count_flaws(prover, QL_FLAW_BEFORE_WINDOW), ==, 1);
    prover->only = "other.log";
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

static void test_anchor_is_held(void)
{
    g_autoptr(Host) host = host_new(0);
    host_kill_writer(host, "one\n", "");
    g_autofree char *export = host_export(host);
    host_seal(host, "two\n");
    g_autoptr(Prover) prover = prover_new(host);
    prover->keeps_anchor = true;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    g_assert_cmpuint(prover->anchor->chains->len, ==, 2);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    host_replace(host, "app.log", "two", "twx");
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover->flaws->len, ==, 0);
    prover_start(prover);
    g_assert_false(prover_follow(prover, prover_claim(prover, "app.log", 0, 2, "app.log")));
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover->flaws->len, ==, 0);
    prover->export = export;
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover_count_flaws(prover, QL_FLAW_VOLUME_ROLLED_BACK), ==, 1);
}

static void test_many_losses(void)
{
    g_autoptr(GHashTable) accepted = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(QlLosses) losses = ql_losses_new("scope");
    QlLoss *last = NULL;
    for (guint i = 0; i < QL_MOST_OF_A_KIND; i++) {
        last = ql_losses_add(losses, QL_LOSS_POWER, "same", NULL);
        last->has_expired = true;
    }
    g_assert_true(ql_losses_accept(losses, accepted));
    QlIdText id = last->id;
    g_hash_table_add(accepted, id.text);
    g_assert_true(ql_losses_add(losses, QL_LOSS_POWER, "one more", "log") == last);
    g_assert_false(ql_losses_accept(losses, accepted));
    g_hash_table_add(accepted, last->id.text);
    g_assert_true(ql_losses_accept(losses, accepted));
}

static void test_spoiled_file_gets_no_other_pass(void)
{
    g_autoptr(Host) host = rotated_host();
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_assert_false(prover_follow(prover, prover_claim(prover, "app.log", 0, 0, "app.log.1")));
    g_assert_false(follow(prover, 1, "app.log.1"));
}

static void test_own_file_with_no_claim_to_it(void)
{
    g_autoptr(Host) host = host_new(0);
    host_kill_writer(host, "", "");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 0, 0, "app.log");
    g_assert_true(ql_claim_is_swapped(&claim));
}

static void test_pass_with_no_file_is_no_file(void)
{
    g_autoptr(Host) host = rotated_host();
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_assert_false(follow(prover, 0, NULL));
    g_assert_nonnull(ql_totals_claim_oldest_missing(
        prover->totals, prover_log(prover, "app.log")->chains->pdata[0]));
}

/* It hears of each chain once, and judges none that has had no pass. */
static void test_anchor_follows_passes(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    host_move(host, "app.log", "app.log.1");
    host_seal(host, "two\n");
    g_autoptr(Prover) prover = prover_new(host);
    prover->keeps_anchor = true;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    prover_start(prover);
    const QlListedLog *log = prover_log(prover, "app.log");
    ((QlListedChain *)log->chains->pdata[0])->end.entries = 0;
    QlClaim claim = prover_claim(prover, "app.log", 1, 1, "app.log");
    g_autoptr(QlPass) first = ql_totals_open_pass(prover->totals, &claim, NULL);
    g_autoptr(QlPass) second = ql_totals_open_pass(prover->totals, &claim, NULL);
    g_assert_nonnull(first->anchor);
    g_assert_null(second->anchor);
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover->flaws->len, ==, 0);
}

static void test_drops_of_other_log(void)
{
    g_autoptr(Host) host = rotated_host();
    g_autoptr(Prover) prover = prover_new(host);
    prover->only = "other.log";
    g_assert_cmpint(with_drops(prover, 0, 0), ==, QL_INTACT);
    g_assert_cmpuint(prover->flaws->len, ==, 0);
}

static void test_id_is_a_hash(void)
{
    static const char *const rows[][2] = {{NULL, "scope kind identity\n"},
                                          {"/log", "scope kind identity\n/log"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, rows[i][1], -1);
        QlIdText id = ql_id_of("scope", "kind", "identity", rows[i][0]);
        g_assert_cmpmem(id.text, strlen(id.text), hash, 32);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/totals/each-counts-once", test_each_counts_once);
    g_test_add_func("/prove/totals/trial-does-not-count", test_trial_does_not_count);
    g_test_add_func("/prove/totals/swapped", test_swapped);
    g_test_add_func("/prove/totals/later-chain-is-empty", test_later_chain_is_empty);
    g_test_add_func("/prove/totals/other-logs", test_other_logs);
    g_test_add_func("/prove/totals/carrier-comes-first", test_carrier_comes_first);
    g_test_add_func("/prove/totals/carrier-is-closed", test_carrier_is_closed);
    g_test_add_func("/prove/totals/oldest-missing", test_oldest_missing);
    g_test_add_func("/prove/totals/expiry-excuses-absence-alone",
                    test_expiry_excuses_absence_alone);
    g_test_add_func("/prove/totals/drops", test_drops);
    g_test_add_func("/prove/totals/host-is-named", test_host_is_named);
    g_test_add_func("/prove/totals/no-logs", test_no_logs);
    g_test_add_func("/prove/totals/host-is-not-proven", test_host_is_not_proven);
    g_test_add_func("/prove/totals/snapshot-before-window", test_snapshot_before_window);
    g_test_add_func("/prove/totals/anchor-is-held", test_anchor_is_held);
    g_test_add_func("/prove/totals/many-losses", test_many_losses);
    g_test_add_func("/prove/totals/spoiled-file-gets-no-other-pass",
                    test_spoiled_file_gets_no_other_pass);
    g_test_add_func("/prove/totals/own-file-with-no-claim-to-it",
                    test_own_file_with_no_claim_to_it);
    g_test_add_func("/prove/totals/pass-with-no-file-is-no-file",
                    test_pass_with_no_file_is_no_file);
    g_test_add_func("/prove/totals/anchor-follows-passes", test_anchor_follows_passes);
    g_test_add_func("/prove/totals/drops-of-other-log", test_drops_of_other_log);
    g_test_add_func("/prove/totals/id-is-a-hash", test_id_is_a_hash);
    return g_test_run();
}
