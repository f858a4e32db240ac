/* An interval against its mark, and a line against its tag. */
#include "made-chain.h"
#include "prove/interval.h"

#include <sys/mman.h>

typedef struct {
    const char *name;
    QlMode mode;
    QlLayout layout;
    QlScheme scheme;
} Kind;

static const Kind kinds[] = {
    {"tags-detached", QL_MODE_TAGS, QL_LAYOUT_DETACHED},
    {"tags-inline", QL_MODE_TAGS, QL_LAYOUT_INLINE},
    {"aggregate-detached", QL_MODE_AGGREGATE, QL_LAYOUT_DETACHED},
    {"aggregate-inline", QL_MODE_AGGREGATE, QL_LAYOUT_INLINE},
    {"inverted-detached", QL_MODE_TAGS, QL_LAYOUT_DETACHED, {.mac = QL_MAC_RHM}},
    {"inverted-inline", QL_MODE_TAGS, QL_LAYOUT_INLINE, {.mac = QL_MAC_RHM}},
    {"signed-detached", QL_MODE_TAGS, QL_LAYOUT_DETACHED, {.signature = QL_SIGNATURE_ED25519}},
    {"signed-inline", QL_MODE_TAGS, QL_LAYOUT_INLINE, {.signature = QL_SIGNATURE_ED25519}},
    {"signed-aggregate",
     QL_MODE_AGGREGATE,
     QL_LAYOUT_DETACHED,
     {.signature = QL_SIGNATURE_ED25519}},
};

static bool has_tags(const Kind *kind)
{
    return kind->mode == QL_MODE_TAGS;
}

static bool has_suffixes(const Kind *kind)
{
    return has_tags(kind) && kind->layout == QL_LAYOUT_INLINE;
}

static bool is_signed(const Kind *kind)
{
    return kind->scheme.signature != QL_SIGNATURE_NONE;
}

static bool is_keyed(const Kind *kind)
{
    return !is_signed(kind);
}

static bool has_records(const Kind *kind)
{
    return has_tags(kind) && (kind->layout == QL_LAYOUT_DETACHED || is_signed(kind));
}

/* Its open interval is the second, and has three entries. */
static MadeChain *begin(const Kind *kind)
{
    MadeChain *chain = made_chain_new(kind->mode, kind->layout, kind->scheme);
    made_add_intervals(chain, 1, 2, 10);
    made_add(chain, "first\n");
    made_add(chain, "\n");
    made_add(chain, "third\n");
    return chain;
}

static MadeInterval *end(MadeChain *chain)
{
    return made_end(chain, QL_MARK_CHECKPOINT);
}

/* The text follows spaces, which could pass for a suffix's, and ends where reading would crash. */
static QlIntervalResult check_with(const MadeChain *chain, const MadeInterval *interval,
                                   QlSpan tags)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t length = interval->text->len;
    size_t size = (length / page + 2) * page;
    uint8_t *area =
        mmap(NULL, size + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    g_assert_no_errno(mprotect(area + size, page, PROT_NONE));
    memset(area, ' ', size - length);
    QlSpan text = ql_span(memcpy(area + size - length, interval->text->str, length), length);
    QlBlock state = interval->before;
    QlIntervalResult result =
        ql_interval_check(&chain->listed, &interval->mark, text, tags, &state);
    g_assert_cmpmem(text.data, text.length, interval->text->str, length);
    bool has_moved = result != QL_INTERVAL_BAD && !chain->listed.scheme.signature;
    assert_block(&state, has_moved ? &interval->after : &interval->before);
    munmap(area, size + page);
    return result;
}

static QlIntervalResult check(const MadeChain *chain, const MadeInterval *interval)
{
    return check_with(chain, interval, text_span(interval->tags));
}

static void test_good(gconstpointer kind)
{
    g_autoptr(MadeChain) chain = begin(kind);
    made_add_lines(chain, 300, 20);
    g_assert_cmpint(check(chain, end(chain)), ==, QL_INTERVAL_GOOD);
    g_assert_cmpint(check(chain, made_end(chain, QL_MARK_CLOSE)), ==, QL_INTERVAL_GOOD);
}

static void test_long_line(gconstpointer data)
{
    const Kind *kind = data;
    g_autoptr(MadeChain) chain = made_chain_new(kind->mode, kind->layout, kind->scheme);
    for (guint more = 0; more < 2; more++) {
        made_add_lines(chain, 1, QL_XMAC_MAX + more);
        const MadeInterval *interval = end(chain);
        g_assert_cmpint(check(chain, interval), ==, QL_INTERVAL_GOOD);
        g_assert_cmpuint(ql_line_positions(&chain->listed, text_span(interval->text)), ==,
                         is_signed(kind) ? 1 : 1 + more);
    }
}

static void test_changed_byte(gconstpointer kind)
{
    g_autoptr(MadeChain) chain = begin(kind);
    MadeInterval *interval = end(chain);
    for (size_t i = 0; i < interval->text->len; i++) {
        interval->text->str[i] ^= 1;
        g_assert_cmpint(check(chain, interval), ==, QL_INTERVAL_BAD);
        interval->text->str[i] ^= 1;
    }
}

static void test_line_shorter_than_suffix(gconstpointer kind)
{
    g_autoptr(MadeChain) chain = begin(kind);
    MadeInterval *interval = end(chain);
    interval->text->str[1] = '\n';
    text_replace(interval->text, 2, "\n", "x");
    g_assert_cmpint(check(chain, interval), ==, QL_INTERVAL_BAD);
}

static void test_changed_tag(gconstpointer data)
{
    const Kind *kind = data;
    g_autoptr(MadeChain) chain = begin(kind);
    MadeInterval *interval = end(chain);
    for (size_t i = 0; i < interval->tags->len; i++) {
        if (i % ql_tag_record_size(kind->scheme) == 0)
            continue;
        interval->tags->str[i] ^= 1;
        g_assert_cmpint(check(chain, interval), ==,
                        ql_scheme_inverts(kind->scheme) ? QL_INTERVAL_BAD : QL_INTERVAL_BAD_TAGS);
        interval->tags->str[i] ^= 1;
    }
}

static void test_too_few_tags(gconstpointer data)
{
    const Kind *kind = data;
    g_autoptr(MadeChain) chain = begin(kind);
    const MadeInterval *interval = end(chain);
    QlSpan tags = ql_span(interval->tags->str, 2 * ql_tag_record_size(kind->scheme));
    g_assert_cmpint(check_with(chain, interval, tags), ==,
                    ql_scheme_inverts(kind->scheme) ? QL_INTERVAL_BAD : QL_INTERVAL_BAD_TAGS);
}

static void test_too_many_tags(gconstpointer kind)
{
    g_autoptr(MadeChain) chain = begin(kind);
    MadeInterval *interval = end(chain);
    g_string_append(interval->tags, "\1abcdefgh");
    g_assert_cmpint(check(chain, interval), ==, QL_INTERVAL_BAD_TAGS);
}

/* Whoever has the live key can seal a mark that says anything. */
static void test_lying_mark(gconstpointer kind)
{
    const size_t fields[] = {offsetof(QlMark, length), offsetof(QlMark, lines),
                             offsetof(QlMark, pos)};
    for (size_t i = 0; i < (is_signed(kind) ? 2 : G_N_ELEMENTS(fields)); i++)
        for (int error = -1; error <= 1; error += 2) {
            g_autoptr(MadeChain) chain = begin(kind);
            G_STRUCT_MEMBER(guint64, &chain->open->mark, fields[i]) += (guint64)error;
            g_assert_cmpint(check(chain, end(chain)), ==, QL_INTERVAL_BAD);
        }
}

static void test_text_after_last_line(gconstpointer kind)
{
    g_autoptr(MadeChain) chain = begin(kind);
    g_string_append(chain->open->text, "more");
    chain->open->mark.length += 4;
    g_assert_cmpint(check(chain, end(chain)), ==, QL_INTERVAL_BAD);
}

static void test_sealed_without_line_end(gconstpointer kind)
{
    g_autoptr(MadeChain) chain = begin(kind);
    made_add(chain, "torn");
    g_assert_cmpint(check(chain, end(chain)), ==, QL_INTERVAL_BAD);
}

static void test_changed_mark(gconstpointer kind)
{
    g_autoptr(MadeChain) chain = begin(kind);
    MadeInterval *interval = end(chain);
    interval->mark.time++;
    g_assert_cmpint(check(chain, interval), ==, QL_INTERVAL_BAD);
}

static bool check_first_line(const MadeChain *chain, const MadeInterval *interval, size_t length,
                             guint64 position)
{
    const QlBlock *state =
        chain->listed.scheme.signature ? &interval->mark.proof.salt : &interval->before;
    const uint8_t *tag = interval->tags->len > 0 ? (uint8_t *)interval->tags->str + 1 : NULL;
    return ql_line_check(&chain->listed, ql_span(interval->text->str, length), position, state,
                         tag);
}

static void test_line(gconstpointer data)
{
    const Kind *kind = data;
    g_autoptr(MadeChain) chain = begin(kind);
    MadeInterval *interval = end(chain);
    size_t length = ql_first_line(text_span(interval->text)).length;
    guint64 position = interval->mark.since + 1;
    g_assert_true(check_first_line(chain, interval, length, position));
    for (size_t i = 0; i < length; i++) {
        interval->text->str[i] ^= 1;
        g_assert_false(check_first_line(chain, interval, length, position));
        interval->text->str[i] ^= 1;
    }
    if (has_suffixes(kind))
        g_assert_false(check_first_line(chain, interval, length, position + 1));
    for (size_t i = 1; has_records(kind) && i <= ql_tag_size(kind->scheme); i++) {
        interval->tags->str[i] ^= 1;
        g_assert_false(check_first_line(chain, interval, length, position));
        interval->tags->str[i] ^= 1;
    }
}

static void test_committed_tags(void)
{
    g_autoptr(MadeChain) chain =
        begin(&(Kind){NULL, QL_MODE_TAGS, QL_LAYOUT_DETACHED, MADE_SIGNED});
    MadeInterval *interval = end(chain);
    QlSpan tags = text_span(interval->tags);
    g_assert_true(ql_signed_are_tags_committed(&interval->mark, tags));
    g_assert_false(
        ql_signed_are_tags_committed(&interval->mark, ql_span(tags.data, tags.length - 1)));
    g_assert_false(
        ql_signed_are_tags_committed(&interval->mark, ql_span(tags.data, tags.length + 1)));
    interval->tags->str[tags.length - 1] ^= 1;
    g_assert_false(ql_signed_are_tags_committed(&interval->mark, tags));
}

static void add(const char *name, GTestDataFunc test, bool (*applies)(const Kind *))
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *path = g_strdup_printf("/prove/interval/%s/%s", name, kinds[i].name);
        if (!applies || applies(&kinds[i]))
            g_test_add_data_func(path, &kinds[i], test);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add("good", test_good, NULL);
    add("long-line", test_long_line, NULL);
    add("changed-byte", test_changed_byte, NULL);
    add("line-shorter-than-suffix", test_line_shorter_than_suffix, has_suffixes);
    add("changed-tag", test_changed_tag, has_records);
    add("too-few-tags", test_too_few_tags, has_records);
    add("too-many-tags", test_too_many_tags, NULL);
    add("lying-mark", test_lying_mark, NULL);
    add("text-after-last-line", test_text_after_last_line, NULL);
    add("sealed-without-line-end", test_sealed_without_line_end, NULL);
    add("changed-mark", test_changed_mark, is_keyed);
    add("line", test_line, has_tags);
    g_test_add_func("/prove/interval/committed-tags", test_committed_tags);
    return g_test_run();
}
