/* Replays every seed, and mutants of it, with no need for libFuzzer. A seed named good-* must be
 * taken and one named bad-* refused. */
#include "targets.h"

#include "input.h"
#include "io/file.h"
#include "mutate.h"

#define MUTANTS 200

typedef struct {
    const Target *target;
    char *path;
} Seed;

static void seed_free(gpointer data)
{
    Seed *seed = data;
    g_free(seed->path);
    g_free(seed);
}

/* On a copy of the exact size, so that a sanitizer sees a read past its end. */
static bool run(const Target *target, QlSpan input)
{
    g_autofree uint8_t *copy = g_malloc(MAX(input.length, 1));
    memcpy(copy, input.data, input.length);
    return target->run(ql_span(copy, input.length));
}

static void run_mutants(const Target *target, QlSpan seed, const char *name)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(name));
    for (unsigned i = 0; i < MUTANTS; i++) {
        g_autoptr(GString) mutant = g_string_new_len((const char *)seed.data, (gssize)seed.length);
        for (unsigned changes = 1 + i % 3; changes > 0 && mutant->len > 0; changes--)
            if (i % 2 == 0 || !mutate_number(mutant, random))
                mutate_bytes(mutant, random);
        run(target, span_of_string(mutant));
    }
}

static void test_seed(gconstpointer data)
{
    const Seed *seed = data;
    g_autofree char *name = g_path_get_basename(seed->path);
    g_autofree char *bytes = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(seed->path, &bytes, &length, NULL));
    g_assert_true(g_str_has_prefix(name, "good-") || g_str_has_prefix(name, "bad-"));

    bool taken = run(seed->target, ql_span(bytes, length));
    if (!seed->target->little_endian || G_BYTE_ORDER == G_LITTLE_ENDIAN)
        g_assert_cmpint(taken, ==, g_str_has_prefix(name, "good-"));
    run_mutants(seed->target, ql_span(bytes, length), name);
}

/* `make check` sets it. */
static const char *source_dir(void)
{
    const char *dir = g_getenv("srcdir");
    return dir ? dir : ".";
}

static void add_seeds(GPtrArray *seeds, const Target *target)
{
    g_autofree char *dir = g_build_filename(source_dir(), "tests/fuzz/corpus", target->name, NULL);
    g_autoptr(GPtrArray) names = ql_file_list(AT_FDCWD, dir);
    g_assert_true(names && names->len > 0);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *test = g_build_path("/", "/", target->name, names->pdata[i], NULL);
        Seed *seed = g_new(Seed, 1);
        *seed = (Seed){target, g_build_filename(dir, names->pdata[i], NULL)};
        g_ptr_array_add(seeds, seed);
        g_test_add_data_func(test, seed, test_seed);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ql_xmac_select();
    g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func(seed_free);
    for (const Target *target = fuzz_targets; target->name; target++)
        add_seeds(seeds, target);
    return g_test_run();
}
