/* Reading a tag file, and holding that of a signed inline chain against its log. */
#include "made-chain.h"
#include "prove/inline-proofs.h"

#define RECORD QL_TAG_RECORD_SIZE

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlInlineProofs, ql_inline_proofs_free)

/* Intervals of five entries, and as yet no end. */
static MadeChain *make(guint count)
{
    MadeChain *chain = made_chain_new(QL_MODE_TAGS, QL_LAYOUT_DETACHED, MADE_XMAC);
    made_add_intervals(chain, count, 5, 10);
    return chain;
}

static QlTagFile *open_at(MadeChain *chain, guint64 offset)
{
    return ql_tag_file_new(&chain->work, &chain->listed, offset);
}

static size_t start_of(const MadeChain *chain, guint index)
{
    return made_interval(chain, index)->tags_offset;
}

static size_t mark_of(const MadeChain *chain, guint index)
{
    return start_of(chain, index) + made_interval(chain, index)->tags->len;
}

static QlTagged next(QlTagFile *tag_file)
{
    QlTagged tagged;
    g_assert_true(ql_tag_file_next(tag_file, &tagged));
    return tagged;
}

static void assert_next(QlTagFile *tag_file, const MadeInterval *interval)
{
    QlTagged tagged = next(tag_file);
    g_assert_true(tagged.has_mark);
    g_assert_cmpuint(tagged.mark.pos, ==, interval->mark.pos);
    g_assert_cmpint(tagged.is_last, ==, interval->mark.kind != QL_MARK_CHECKPOINT);
    g_assert_cmpmem(tagged.tags.data, tagged.tags.length, interval->tags->str, interval->tags->len);
}

static void assert_damage(QlTagFile *tag_file, size_t records, guint64 resumes_at)
{
    QlTagged tagged = next(tag_file);
    g_assert_false(tagged.has_mark);
    g_assert_false(tagged.is_last);
    g_assert_cmpuint(tagged.tags.length, ==, records * RECORD);
    g_assert_cmpuint(ql_tag_file_offset(tag_file), ==, resumes_at);
}

static void test_in_order(void)
{
    g_autoptr(MadeChain) chain = make(2);
    made_add_intervals(chain, 1, 2000, 2);
    made_add_lines(chain, 3, 10);
    made_end(chain, QL_MARK_CLOSE);
    QlTagFile *tag_file = open_at(chain, 0);
    g_assert_true(ql_tag_file_starts_well(tag_file));
    for (guint i = 0; i < 4; i++) {
        g_assert_cmpuint(ql_tag_file_offset(tag_file), ==, start_of(chain, i));
        assert_next(tag_file, made_interval(chain, i));
    }
    g_assert_false(ql_tag_file_next(tag_file, &(QlTagged){0}));
    g_assert_true(ql_tag_file_ends_well(tag_file));
    ql_tag_file_seek(tag_file, start_of(chain, 1));
    assert_next(tag_file, made_interval(chain, 1));
    ql_tag_file_free(tag_file);
    g_assert_no_error(chain->work.error);
}

static void test_changed_open_entry(void)
{
    g_autoptr(MadeChain) chain = make(2);
    text_replace(chain->tag_file, 0, "open", "oven");
    g_autoptr(QlTagFile) from_start = open_at(chain, 0);
    g_assert_false(ql_tag_file_starts_well(from_start));
    g_autoptr(QlTagFile) from_second = open_at(chain, start_of(chain, 1));
    g_assert_true(ql_tag_file_starts_well(from_second));
    assert_next(from_second, made_interval(chain, 1));
}

static void test_no_end(void)
{
    g_autoptr(MadeChain) chain = make(1);
    g_autoptr(QlTagFile) tag_file = open_at(chain, 0);
    assert_next(tag_file, made_interval(chain, 0));
    QlTagged last = next(tag_file);
    g_assert_true(last.is_last);
    g_assert_false(last.has_mark);
    g_assert_true(ql_tag_file_ends_well(tag_file));
}

static void test_longer_than_end(void)
{
    g_autoptr(MadeChain) chain = make(0);
    made_add_lines(chain, 3, 10);
    const MadeInterval *last = made_end(chain, QL_MARK_CLOSE);
    g_string_append(chain->tag_file, "\1abcdefgh\1abcdefgh");
    g_autoptr(QlTagFile) tag_file = open_at(chain, 0);
    assert_next(tag_file, last);
    g_assert_false(ql_tag_file_ends_well(tag_file));
}

static void test_shorter_than_end(void)
{
    g_autoptr(MadeChain) chain = make(0);
    made_add_lines(chain, 3, 10);
    made_end(chain, QL_MARK_CLOSE);
    g_string_truncate(chain->tag_file, chain->tag_file->len - 1);
    g_autoptr(QlTagFile) tag_file = open_at(chain, 0);
    assert_damage(tag_file, 2, chain->tag_file->len);
    g_assert_true(next(tag_file).is_last);
    g_assert_false(ql_tag_file_ends_well(tag_file));
}

static void test_cannot_open(void)
{
    g_autoptr(MadeChain) chain = make(1);
    chain->fails_to_open = true;
    g_autoptr(QlTagFile) tag_file = open_at(chain, 0);
    g_assert_error(chain->work.error, G_FILE_ERROR, G_FILE_ERROR_ACCES);
    g_assert_false(ql_tag_file_starts_well(tag_file));
}

static void test_cannot_read(void)
{
    g_autoptr(MadeChain) chain = make(1);
    chain->fails_to_read = true;
    ql_tag_file_free(open_at(chain, 0));
    const GError *error = chain->work.error;
    g_assert_nonnull(error);
    g_assert_true(g_str_has_prefix(error->message, "cannot read the tags in evidence"));
}

static void test_changed_marker(void)
{
    for (size_t i = 0; i < 5; i++) {
        g_autoptr(MadeChain) chain = make(1);
        chain->tag_file->str[start_of(chain, 0) + i * RECORD] = 2;
        g_autoptr(QlTagFile) tag_file = open_at(chain, 0);
        assert_damage(tag_file, i, mark_of(chain, 0));
    }
}

static void test_tag_in_aggregate_mode(void)
{
    g_autoptr(MadeChain) chain = make(1);
    chain->listed.mode = QL_MODE_AGGREGATE;
    g_autoptr(QlTagFile) tag_file = open_at(chain, 0);
    assert_damage(tag_file, 0, mark_of(chain, 0));
}

static void test_too_many_records(void)
{
    g_autoptr(MadeChain) chain = make(0);
    for (guint i = 0; i <= QL_INTERVAL_MAX_LINES; i++)
        g_string_append(chain->tag_file, "\1abcdefgh");
    g_autoptr(QlTagFile) tag_file = open_at(chain, 0);
    assert_damage(tag_file, QL_INTERVAL_MAX_LINES, chain->tag_file->len);
}

static void test_garbled_checkpoint(void)
{
    const char *const changes[][2] = {{" commit=", " more=1 commit="}, {"chain=07", "chain=08"}};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(MadeChain) chain = make(2);
        text_replace(chain->tag_file, mark_of(chain, 0), changes[i][0], changes[i][1]);
        g_autoptr(QlTagFile) tag_file = open_at(chain, 0);
        assert_damage(tag_file, 5,
                      start_of(chain, 1) + strlen(changes[i][1]) - strlen(changes[i][0]));
        assert_next(tag_file, made_interval(chain, 1));
    }
}

static void test_close_as_checkpoint(void)
{
    g_autoptr(MadeChain) chain = make(0);
    g_string_append(chain->tag_file, made_end(chain, QL_MARK_CLOSE)->line->str);
    chain->listed.has_end = false;
    g_autoptr(QlTagFile) tag_file = open_at(chain, 0);
    assert_damage(tag_file, 0, chain->tag_file->len);
}

static void test_torn_checkpoint(void)
{
    g_autoptr(MadeChain) chain = make(1);
    g_string_truncate(chain->tag_file, chain->tag_file->len - 1);
    g_autoptr(QlTagFile) tag_file = open_at(chain, 0);
    assert_damage(tag_file, 5, chain->tag_file->len);
}

/* The sizes put the checkpoint across the end of the longest mark, and of a chunk of the search. */
static void test_junk_before_checkpoint(void)
{
    const size_t sizes[] = {1, QL_MARK_MAX - 8, 16384 - 8, 40000};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(MadeChain) chain = make(1);
        made_add_intervals(chain, 1, 2000, 2);
        g_autofree char *junk = g_strnfill(sizes[i], 'x');
        if (i > 0)
            memcpy(junk, QL_CONTROL_PREFIX, sizeof QL_CONTROL_PREFIX - 1);
        g_string_insert(chain->tag_file, (gssize)mark_of(chain, 0), junk);
        g_autoptr(QlTagFile) tag_file = open_at(chain, 0);
        assert_damage(tag_file, 5, mark_of(chain, 0) + sizes[i]);
        g_assert_true(next(tag_file).has_mark);
    }
}

/* Four checkpoints and a close. */
static MadeChain *make_signed(QlMode mode)
{
    MadeChain *chain = made_chain_new(mode, QL_LAYOUT_INLINE, MADE_SIGNED);
    made_add_intervals(chain, 4, 2, 10);
    made_add(chain, "last\n");
    made_end(chain, QL_MARK_CLOSE);
    return chain;
}

static guint64 position_of(const MadeChain *chain, guint index)
{
    return made_interval(chain, index)->mark.pos;
}

static guint64 damage_from(MadeChain *chain, guint first)
{
    g_autoptr(QlInlineProofs) proofs = ql_inline_proofs_new(&chain->work, &chain->listed);
    for (guint i = first; i < chain->intervals->len; i++)
        ql_inline_proofs_compare(proofs, &made_interval(chain, i)->mark);
    return ql_inline_proofs_damage(proofs);
}

static void test_proofs_repeated(void)
{
    g_autoptr(MadeChain) tags = make_signed(QL_MODE_TAGS);
    g_assert_cmpuint(damage_from(tags, 0), ==, 0);
    g_assert_cmpuint(damage_from(tags, 2), ==, 0);
    g_autoptr(MadeChain) aggregate = make_signed(QL_MODE_AGGREGATE);
    g_assert_cmpuint(damage_from(aggregate, 0), ==, 0);
    g_assert_cmpuint(ql_inline_proofs_damage(NULL), ==, 0);
}

static void test_proofs_open_entry(void)
{
    g_autoptr(MadeChain) chain = make_signed(QL_MODE_TAGS);
    text_replace(chain->tag_file, 0, "open", "oven");
    g_assert_cmpuint(damage_from(chain, 0), ==, 1);
}

static void test_proofs_changed_mark(void)
{
    const char *const changes[][2] = {{" salt=", " more=1 salt="}, {"lines=2", "lines=1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(MadeChain) chain = make_signed(QL_MODE_TAGS);
        text_replace(chain->tag_file, mark_of(chain, 1), changes[i][0], changes[i][1]);
        g_assert_cmpuint(damage_from(chain, 0), ==, position_of(chain, 1));
    }
}

static void test_proofs_changed_tags(void)
{
    g_autoptr(MadeChain) chain = make_signed(QL_MODE_TAGS);
    chain->tag_file->str[start_of(chain, 1) + 1] ^= 1;
    chain->tag_file->str[start_of(chain, 3) + 1] ^= 1;
    g_assert_cmpuint(damage_from(chain, 0), ==, position_of(chain, 1));
}

static void test_proofs_inserted_line(void)
{
    g_autoptr(MadeChain) chain = make_signed(QL_MODE_TAGS);
    g_string_insert(chain->tag_file, (gssize)start_of(chain, 1), QL_CONTROL_PREFIX "junk\n");
    g_assert_cmpuint(damage_from(chain, 0), ==, position_of(chain, 1));
    g_autoptr(QlInlineProofs) proofs = ql_inline_proofs_new(&chain->work, &chain->listed);
    g_assert_cmpuint(ql_inline_proofs_offset(proofs, position_of(chain, 0)), ==,
                     start_of(chain, 1));
}

static void test_proofs_longer_than_end(void)
{
    g_autoptr(MadeChain) chain = make_signed(QL_MODE_TAGS);
    g_string_append_c(chain->tag_file, 'x');
    g_assert_cmpuint(damage_from(chain, 0), ==, position_of(chain, 4));
}

static void test_proofs_offsets(void)
{
    g_autoptr(MadeChain) chain = make_signed(QL_MODE_TAGS);
    text_replace(chain->tag_file, mark_of(chain, 1), "pos=7 time", "pos=99 tim");
    g_autoptr(QlInlineProofs) proofs = ql_inline_proofs_new(&chain->work, &chain->listed);
    for (guint i = 0; i < 5; i++)
        g_assert_cmpuint(ql_inline_proofs_offset(proofs, position_of(chain, i)), ==,
                         start_of(chain, MIN(i + 1, 4)));
    ql_inline_proofs_compare(proofs, &chain->listed.end);
    g_assert_cmpuint(ql_inline_proofs_damage(proofs), ==, 0);
    g_assert_cmpuint(ql_inline_proofs_offset(proofs, 99), ==, chain->tag_file->len);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/tag-file/in-order", test_in_order);
    g_test_add_func("/prove/tag-file/changed-open-entry", test_changed_open_entry);
    g_test_add_func("/prove/tag-file/no-end", test_no_end);
    g_test_add_func("/prove/tag-file/longer-than-end", test_longer_than_end);
    g_test_add_func("/prove/tag-file/shorter-than-end", test_shorter_than_end);
    g_test_add_func("/prove/tag-file/cannot-open", test_cannot_open);
    g_test_add_func("/prove/tag-file/cannot-read", test_cannot_read);
    g_test_add_func("/prove/tag-file/changed-marker", test_changed_marker);
    g_test_add_func("/prove/tag-file/tag-in-aggregate-mode", test_tag_in_aggregate_mode);
    g_test_add_func("/prove/tag-file/too-many-records", test_too_many_records);
    g_test_add_func("/prove/tag-file/garbled-checkpoint", test_garbled_checkpoint);
    g_test_add_func("/prove/tag-file/close-as-checkpoint", test_close_as_checkpoint);
    g_test_add_func("/prove/tag-file/torn-checkpoint", test_torn_checkpoint);
    g_test_add_func("/prove/tag-file/junk-before-checkpoint", test_junk_before_checkpoint);
    g_test_add_func("/prove/inline-proofs/repeated", test_proofs_repeated);
    g_test_add_func("/prove/inline-proofs/open-entry", test_proofs_open_entry);
    g_test_add_func("/prove/inline-proofs/changed-mark", test_proofs_changed_mark);
    g_test_add_func("/prove/inline-proofs/changed-tags", test_proofs_changed_tags);
    g_test_add_func("/prove/inline-proofs/inserted-line", test_proofs_inserted_line);
    g_test_add_func("/prove/inline-proofs/longer-than-end", test_proofs_longer_than_end);
    g_test_add_func("/prove/inline-proofs/offsets", test_proofs_offsets);
    return g_test_run();
}
