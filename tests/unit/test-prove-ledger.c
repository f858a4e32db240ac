/* What the kernel demands of the ledger, the snapshot and the anchor. */
#include "prover.h"

static void test_old_snapshot(void)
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

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/ledger/old-snapshot", test_old_snapshot);
    return g_test_run();
}
