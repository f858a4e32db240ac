/* What the kernel demands of a chain's text and tags. */
#include "prover.h"

static void test_changed_line(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_seal(host, "first\nsecond\nthird\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    host_replace(host, "app.log", "second", "secund");
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    host_add_tests("/prove/text/changed-line", test_changed_line);
    return g_test_run();
}
