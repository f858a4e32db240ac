/* What one reading of streams remembers for the next, up to the bounds on that. */
#include "prove/stream/copies.h"
#include "prove/stream/unmet.h"

#define PAGE_POSITIONS 256
#define MOST_PAGES 32768
#define MOST_UNMET (1U << 18)

static const QlHost web = {(char *)"web1", 4, 4};

static QlText name_of(const QlHost *host)
{
    return ql_text_of_span(ql_span_of(host->name));
}

static void assert_copy(QlCopies *copies, guint32 position, int tag_byte, bool is_copy, QlCopy copy)
{
    QlBlock tag;
    memset(&tag, tag_byte, sizeof tag);
    g_assert_cmpint(ql_copies_compare(copies, &web, position, &tag, is_copy), ==, copy);
}

static void copies_wait_for_the_next_reading(void)
{
    QlCopies *copies = ql_copies_new();
    assert_copy(copies, 1, 'a', false, QL_COPY_SAME);
    assert_copy(copies, 1, 'a', true, QL_COPY_NEXT_TIME);
    assert_copy(copies, 1, 'b', true, QL_COPY_NEXT_TIME);
    ql_copies_rewind(copies);
    assert_copy(copies, 1, 'a', false, QL_COPY_SAME);
    assert_copy(copies, 1, 'a', true, QL_COPY_SAME);
    assert_copy(copies, 1, 'b', true, QL_COPY_DIFFERS);
    ql_copies_free(copies);
}

static void too_many_copies(void)
{
    QlCopies *copies = ql_copies_new();
    for (guint32 page = 0; page < MOST_PAGES; page++)
        assert_copy(copies, page * PAGE_POSITIONS + 1, 'a', true, QL_COPY_NEXT_TIME);
    assert_copy(copies, MOST_PAGES * PAGE_POSITIONS, 'a', true, QL_COPY_TOO_MANY);
    assert_copy(copies, 2, 'a', true, QL_COPY_NEXT_TIME);
    ql_copies_free(copies);
}

static void first_record_keeps_its_position(void)
{
    QlCopies *copies = ql_copies_new();
    QlHash first = {0};
    QlHash other;
    memset(&other, 1, sizeof other);
    g_assert_true(ql_copies_is_only(copies, &web, 1, &first));
    g_assert_false(ql_copies_is_only(copies, &web, 1, &other));
    g_assert_false(ql_copies_is_only(copies, &web, 1, &other));
    g_assert_true(ql_copies_is_only(copies, &web, 1, &first));
    ql_copies_free(copies);
}

static void unmet_chain_in_the_window(void)
{
    QlUnmet *unmet = ql_unmet_new();
    ql_unmet_add_chain(unmet, 1, name_of(&web), true);
    g_assert_true(ql_unmet_has_chain(unmet, 1, true));
    g_assert_false(ql_unmet_has_early(unmet, &web));
    ql_unmet_free(unmet);
}

static void unmet_chain_before_the_window(void)
{
    QlUnmet *unmet = ql_unmet_new();
    ql_unmet_add_chain(unmet, 1, name_of(&web), false);
    g_assert_true(ql_unmet_has_chain(unmet, 1, false));
    g_assert_false(ql_unmet_has_chain(unmet, 1, true));
    g_assert_true(ql_unmet_has_early(unmet, &web));
    ql_unmet_free(unmet);
}

static void unmet_end(void)
{
    QlUnmet *unmet = ql_unmet_new();
    g_assert_false(ql_unmet_has_end(unmet, 1));
    ql_unmet_add_end(unmet, 1);
    g_assert_true(ql_unmet_has_end(unmet, 1));
    ql_unmet_free(unmet);
}

static void too_much_unmet_to_tell(void)
{
    QlUnmet *unmet = ql_unmet_new();
    for (guint64 label = 1; label < MOST_UNMET; label++)
        ql_unmet_add_end(unmet, label);
    g_assert_false(ql_unmet_has_host(unmet, &web));
    g_assert_false(ql_unmet_has_chain(unmet, 0, false));
    for (guint64 label = MOST_UNMET; label <= MOST_UNMET + 1; label++) {
        ql_unmet_add_end(unmet, label);
        g_assert_true(ql_unmet_has_host(unmet, &web));
        g_assert_true(ql_unmet_has_chain(unmet, 0, false));
    }
    ql_unmet_free(unmet);
}

static void label_cache_keeps_the_newest(void)
{
    QlLabelCache cache = {0};
    QlReceivedChain chains[QL_LABEL_CACHE_WAYS + 1];
    /* All these labels share the first bucket. */
    for (size_t i = 0; i < G_N_ELEMENTS(chains); i++)
        ql_label_cache_add(&cache, (i + 1) * QL_LABEL_CACHE_BUCKETS, &chains[i]);
    g_assert_null(ql_label_cache_find(&cache, QL_LABEL_CACHE_BUCKETS));
    for (size_t i = 1; i < G_N_ELEMENTS(chains); i++)
        g_assert_true(ql_label_cache_find(&cache, (i + 1) * QL_LABEL_CACHE_BUCKETS) == &chains[i]);
}

static void add(const char *name, GTestFunc run)
{
    g_autofree char *path = g_strconcat("/prove-stream-tables/", name, NULL);
    g_test_add_func(g_strdelimit(path, "_", '-'), run);
}

#define ADD(run) add(#run, run)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD(copies_wait_for_the_next_reading);
    ADD(first_record_keeps_its_position);
    ADD(unmet_chain_in_the_window);
    ADD(unmet_chain_before_the_window);
    ADD(unmet_end);
    ADD(label_cache_keeps_the_newest);
    ADD(too_many_copies);
    ADD(too_much_unmet_to_tell);
    return g_test_run();
}
