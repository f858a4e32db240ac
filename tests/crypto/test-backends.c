/* Every back end against the reference, and the choice among them. */
#include "checks.h"
#include "reference.h"

#include <glib.h>

typedef struct {
    const QlBackend *backend;
    void (*run)(const QlBackend *backend);
} Case;

static void assert_hex(QlBlock block, const char *expected)
{
    g_autoptr(GString) hex = g_string_new(NULL);

    for (size_t i = 0; i < sizeof block; i++)
        g_string_append_printf(hex, "%02x", block.bytes[i]);
    g_assert_cmpstr(hex->str, ==, expected);
}

/* The answers come from a Python model of docs/spec/format.md over `openssl enc -aes-128-ecb`. */
static void test_reference(void)
{
    static const uint8_t line[] = "Dec 25 06:30:00 web1 sshd[812]: Accepted publickey for root\n";
    const QlBlock key = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    static uint8_t zeros[QL_XMAC_MAX + 1];
    QlBlock state = key;

    assert_hex(reference_permute((QlBlock){{0}}), "66e94bd4ef8a2c3b884cfa59ca342b2e");
    assert_hex(reference_derive(key, QL_USE_CONTROL), "08899f30cdf61fe71cfb2f3a95353f77");
    assert_hex(reference_derive(key, QL_USE_HEAD), "dbaeef1aa77de352a3d4bdc1f4bb6c6c");
    assert_hex(reference_xmac(key, line, 0), "304e566225c916f2086aaee4eeeff285");
    assert_hex(reference_xmac(key, line, 14), "0a92e5f5116819695d3b8d6ef5aecc0c");
    assert_hex(reference_xmac(key, line, sizeof line - 1), "7ea4e27931592e3faeeacbca5cc84fba");
    assert_hex(reference_seal(&state, zeros, QL_XMAC_MAX + 1), "d3907bfa555916ea739339890119e697");
    assert_hex(state, "61142de2e6c29e7745663df1a4145c71");
}

static gpointer seal_many(gpointer backend)
{
    static const uint8_t entry[700];
    QlBlock *state = g_new0(QlBlock, 1);
    QlBlock sum = {{0}};

    for (size_t i = 0; i < 5000; i++) {
        QlBlock tag;
        ((const QlBackend *)backend)->seal(state, entry, i % sizeof entry, state, &tag);
        ql_block_xor(&sum, &tag);
    }
    ql_block_xor(state, &sum);
    return state;
}

static void check_threads(const QlBackend *backend)
{
    g_autofree QlBlock *alone = seal_many((gpointer)backend);
    GThread *threads[4];

    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new("seal", seal_many, (gpointer)backend);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        g_autofree QlBlock *result = g_thread_join(threads[i]);
        g_assert_cmpmem(result, sizeof *result, alone, sizeof *alone);
    }
}

static void seal_wrongly(const QlBlock *state, const uint8_t *entry, size_t length, QlBlock *next,
                         QlBlock *tag)
{
    ql_backend_evp.seal(state, entry, length - 1, next, tag);
}

static void test_wrong_answers_are_unusable(void)
{
    QlBackend faulty = ql_backend_evp;

    g_assert_true(ql_backend_is_usable(&faulty));
    faulty.seal = seal_wrongly;
    g_assert_false(ql_backend_is_usable(&faulty));
}

/* The choice is made once, so each is tried in a process of its own. */
static void assert_choice(const char *request, const char *expected)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }

    QlBlock state = {{0}};
    g_setenv("QUICKLOG_BACKEND", request, TRUE);
    g_assert_cmpstr(ql_xmac_select(), ==, expected);
    ql_state_advance(&state, 1);
    assert_hex(state, "66e94bd4ef8a2c3b884cfa59ca342b2e");
}

static void test_choose_fastest(void)
{
    const QlBackend *const *fastest = ql_backends;

    while (!(*fastest)->is_supported())
        fastest++;
    assert_choice("", (*fastest)->name);
}

static void test_choose_unknown(void)
{
    assert_choice("aes-ni", NULL);
}

static void test_choose_by_name(gconstpointer data)
{
    const QlBackend *backend = data;

    assert_choice(backend->name, backend->is_supported() ? backend->name : NULL);
}

static void run_case(gconstpointer data)
{
    const Case *test = data;

    if (test->backend->is_supported())
        test->run(test->backend);
    else
        g_test_skip("this processor lacks the instructions; emulated.sh covers them");
}

/* `cases` owns them, because GLib would free only those that it runs. */
static void add_case(GPtrArray *cases, const QlBackend *backend, const Check *check)
{
    g_autofree char *path = g_strdup_printf("/%s/%s", backend->name, check->name);
    Case *test = g_new(Case, 1);

    *test = (Case){backend, check->run};
    g_ptr_array_add(cases, test);
    g_test_add_data_func(path, test, run_case);
}

static void add_backend(GPtrArray *cases, const QlBackend *backend)
{
    for (const Check *check = checks; check->name; check++)
        add_case(cases, backend, check);
    add_case(cases, backend, &(Check){"threads", check_threads});
}

int main(int argc, char **argv)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(g_free);

    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/reference/known-answers", test_reference);
    g_test_add_func("/choice/fastest", test_choose_fastest);
    g_test_add_func("/choice/unknown", test_choose_unknown);
    g_test_add_func("/choice/wrong-answers", test_wrong_answers_are_unusable);
    for (const QlBackend *const *backend = ql_backends; *backend; backend++) {
        g_autofree char *path = g_strconcat("/choice/", (*backend)->name, NULL);
        g_test_add_data_func(path, *backend, test_choose_by_name);
        add_backend(cases, *backend);
    }
#ifdef QL_HAVE_X86
    add_backend(cases, &split_vaes_backend);
#endif
    return g_test_run();
}
