/* What a file's name says about it. */
#include "format/names.h"

static void test_fit(void)
{
    static const struct {
        const char *file, *log;
        QlNameFit fit;
    } cases[] = {
        {"app.log", "app.log", QL_NAME_OWN},
        {"app.log.0", "app.log", QL_NAME_ROTATION},
        {"app.log-20261229.zstd", "app.log", QL_NAME_ROTATION},
        {"app.log20261229", "app.log", QL_NAME_ROTATION},
        {"app.log.gz", "app.log", QL_NAME_ROTATION},
        {"app.log.1.gz.1.gz", "app.log", QL_NAME_ROTATION},
        {"app-0.log.gz", "app.log", QL_NAME_ROTATION},
        {"app20261229.log", "app.log", QL_NAME_ROTATION},
        {"app.1.log.gz.1", "app.log", QL_NAME_ROTATION},
        {"mail.err", "mail", QL_NAME_SIBLING},
        {"app.log.gzipped", "app.log", QL_NAME_SIBLING},
        {"app.log52", "app.log", QL_NAME_SIBLING},
        {"web120261229", "web1", QL_NAME_SIBLING},
        {"app..1log", "app.log", QL_NAME_SIBLING},
        {"access.1_log.gz", "access_log", QL_NAME_SIBLING},
        {"site.1.access.log", "site.access.log", QL_NAME_SIBLING},
        {"app.log2", "app.log", QL_NAME_UNRELATED},
        {"app.1.logs", "app.log", QL_NAME_UNRELATED},
        {"app-error.log", "app.log", QL_NAME_UNRELATED},
        {"10.0.0.5.1", "10.0.0.1", QL_NAME_UNRELATED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].file);
        g_assert_cmpint(ql_name_fit(cases[i].file, cases[i].log), ==, cases[i].fit);
        g_autoptr(GPtrArray) origins = ql_name_origins(cases[i].file);
        g_assert_cmpint(g_ptr_array_find_with_equal_func(origins, cases[i].log, g_str_equal, NULL),
                        ==, cases[i].fit != QL_NAME_UNRELATED);
    }
}

/* Otherwise an intruder could seal to app.log-2, and have this year's rotations count as its own.
 */
static void test_rare_fit_comes_last(void)
{
    g_autoptr(GPtrArray) origins = ql_name_origins("app.log-20261229");
    guint usual = 0;
    guint rare = 0;
    g_assert_true(g_ptr_array_find_with_equal_func(origins, "app.log", g_str_equal, &usual));
    g_assert_true(g_ptr_array_find_with_equal_func(origins, "app.log-2", g_str_equal, &rare));
    g_assert_cmpuint(usual, <, rare);
}

static void test_age(void)
{
    static const char *const oldest_first[] = {
        "/log/2025/12/31/app.log", "/log/app.log-20260102.gz", "/log/2026-11-30/app.log.2",
        "/log/2026-11-30/app.log", "/log/app.log.2026-12-01",  "/log/app-20261229.log",
        "/log/app.log.1500",       "/log/app.log.1000",        "/disk2/app.log.10.bz2",
        "/log/app.9.log",          "/log/app.log.1.gz.1.gz",   "/log/app.log.1.gz",
        "/log/app.log.0",          "/log/app.log.gz",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(oldest_first); i++)
        for (size_t k = 0; k < G_N_ELEMENTS(oldest_first); k++) {
            int order = ql_name_compare_age(oldest_first[i], oldest_first[k]);
            g_assert_cmpint((order > 0) - (order < 0), ==, (i > k) - (i < k));
        }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/names/fit", test_fit);
    g_test_add_func("/names/rare-fit-comes-last", test_rare_fit_comes_last);
    g_test_add_func("/names/age", test_age);
    return g_test_run();
}
