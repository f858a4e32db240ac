/* Secret memory, as the kernel and a memory scan see it. */
#include "checks.h"
#include "crypto/secret.h"
#include "residue.h"

#include <glib.h>
#include <sys/mman.h>

static size_t count_bytes(const uint8_t *memory, size_t size, uint8_t value)
{
    size_t count = 0;

    for (size_t i = 0; i < size; i++)
        count += memory[i] == value;
    return count;
}

/* The kernel's flags for the mapping at an address: dd is "not dumped" and dc "not copied". */
static gboolean has_flag(const void *address, const char *flag)
{
    g_autofree char *text = NULL;
    gboolean inside = FALSE;

    g_assert_true(g_file_get_contents("/proc/self/smaps", &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *rest = NULL;
        guint64 start = g_ascii_strtoull(*line, &rest, 16);
        if (*rest == '-')
            inside = start <= (uintptr_t)address &&
                     (uintptr_t)address < g_ascii_strtoull(rest + 1, NULL, 16);
        else if (inside && g_str_has_prefix(*line, "VmFlags:"))
            return strstr(*line, flag) != NULL;
    }
    g_assert_not_reached();
}

/* The sanitizers turn mlock() into nothing, and so does a limit of zero. */
static gboolean can_lock(void)
{
    static uint8_t probe;
    gboolean locked = mlock(&probe, 1) == 0 && has_flag(&probe, " lo");

    munlock(&probe, 1);
    return locked;
}

static void test_zeroed_and_apart(void)
{
    enum { COUNT = 250, STEP = 19 };
    uint8_t *secrets[COUNT];

    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT; i++) {
            secrets[i] = ql_secret_new(i * STEP);
            g_assert_cmpuint((uintptr_t)secrets[i] % QL_BLOCK_SIZE, ==, 0);
            g_assert_cmpuint(count_bytes(secrets[i], i * STEP, 0), ==, i * STEP);
            memset(secrets[i], (int)i, i * STEP);
        }
        for (size_t i = 0; i < COUNT; i++) {
            g_assert_cmpuint(count_bytes(secrets[i], i * STEP, (uint8_t)i), ==, i * STEP);
            ql_secret_free(secrets[i]);
        }
    }
    ql_secret_free(NULL);
}

/* A small secret's page stays mapped, and its first word links the free cells. */
static void test_wiped_when_freed(void)
{
    uint8_t *secret = ql_secret_new(100);

    memset(secret, 0xa5, 100);
    ql_secret_free(secret);
    g_assert_cmpuint(count_bytes(secret + sizeof(void *), 100 - sizeof(void *), 0xa5), ==, 0);
}

static void test_small_secrets_share_pages(void)
{
    g_autoptr(GPtrArray) secrets = g_ptr_array_new_with_free_func(ql_secret_free);
    g_autoptr(GHashTable) pages = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < 1000; i++) {
        uint8_t *secret = ql_secret_new(32);
        g_ptr_array_add(secrets, secret);
        g_hash_table_add(pages, secret - (uintptr_t)secret % 4096);
    }
    g_assert_cmpuint(g_hash_table_size(pages), <=, 9);
}

static void test_locked_and_not_dumped(void)
{
    for (size_t size = 16; size <= 4096; size *= 16) {
        uint8_t *secret = ql_secret_new(size);
        g_assert_true(has_flag(secret + size - 1, " dd"));
        g_assert_cmpint(has_flag(secret + size - 1, " lo"), ==, can_lock());
        ql_secret_free(secret);
    }
}

static void test_protect(void)
{
    const size_t size = (size_t)1 << 18;
    uint8_t *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    g_assert_true(mapping != MAP_FAILED);
    ql_secret_protect(mapping, size, 512);
    g_assert_cmpint(has_flag(mapping, " lo"), ==, can_lock());
    g_assert_false(has_flag(mapping + size - 1, " lo"));
    g_assert_true(has_flag(mapping + size - 1, " dd"));
    g_assert_true(has_flag(mapping + size - 1, " dc"));
    munmap(mapping, size);
}

static void litter_and_scrub(void)
{
    residue_litter_stack();
    residue_litter_registers();
    ql_secret_scrub();
}

static void test_scrub(void)
{
    residue_check_search();
    g_assert_cmpuint(residue_count(litter_and_scrub, &residue_litter, 1), ==, 0);
}

static void test_random_and_equal(void)
{
    uint8_t a[32] = {0};
    uint8_t b[32] = {0};

    ql_secret_random(a, sizeof a);
    ql_secret_random(b, sizeof b);
    g_assert_false(ql_secret_equal(a + 16, b + 16, 16));
    for (size_t i = 0; i < sizeof a; i++) {
        memcpy(b, a, sizeof a);
        g_assert_true(ql_secret_equal(a, b, sizeof a));
        b[i] ^= 1;
        g_assert_false(ql_secret_equal(a, b, sizeof a));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/secret/zeroed-and-apart", test_zeroed_and_apart);
    g_test_add_func("/secret/wiped-when-freed", test_wiped_when_freed);
    g_test_add_func("/secret/share-pages", test_small_secrets_share_pages);
    g_test_add_func("/secret/locked-and-not-dumped", test_locked_and_not_dumped);
    g_test_add_func("/secret/protect", test_protect);
    g_test_add_func("/secret/scrub", test_scrub);
    g_test_add_func("/secret/random-and-equal", test_random_and_equal);
    return g_test_run();
}
