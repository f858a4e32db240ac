/* No caller can steer a pass so that it counts what it has not checked. */
#include "prover.h"

static void test_idle_caller(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log");
    ql_totals_add_pass(prover->totals, ql_totals_open_pass(prover->totals, &claim, NULL));
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    host_add_tests("/prove/pass/idle-caller", test_idle_caller);
    return g_test_run();
}
