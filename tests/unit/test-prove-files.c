/* What the kernel demands of the files under a log's names. */
#include "prover.h"

static void test_unsealed_rotation(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    host_put(host, "app.log.1", "forged\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    host_move(host, "app.log.1", "app.log.notes");
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/files/unsealed-rotation", test_unsealed_rotation);
    return g_test_run();
}
