/* How a proof of streams reads its files, and what it concludes of hosts and of silence. */
#include "prove/stream/copies.h"
#include "prove/stream/files.h"
#include "prove/stream/proof.h"
#include "tagger.h"

#include <glib/gstdio.h>

#define NOON INT64_C(1740830400)
#define MIDNIGHT (NOON + QL_DAY_SECONDS / 2)
#define UPLINK ((QlControl){.mode = QL_MODE_AGGREGATE, .name = "uplink"})

static int read_error;
static bool has_too_many_copies;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
time_t __wrap_time(time_t *out);
__typeof__(ql_reader_error) __wrap_ql_reader_error, __real_ql_reader_error;
__typeof__(ql_copies_compare) __wrap_ql_copies_compare, __real_ql_copies_compare;

time_t __wrap_time(time_t *out G_GNUC_UNUSED)
{
    return tagger_now;
}

int __wrap_ql_reader_error(const QlReader *reader)
{
    return read_error ? read_error : __real_ql_reader_error(reader);
}

QlCopy __wrap_ql_copies_compare(QlCopies *copies, gconstpointer chain, guint32 position,
                                const QlBlock *tag, bool is_copy)
{
    return has_too_many_copies ? QL_COPY_TOO_MANY
                               : __real_ql_copies_compare(copies, chain, position, tag, is_copy);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* It starts with web1, which has sent nothing. */
typedef struct {
    QlKey key;
    char *path; /* of the only file */
    GPtrArray *lines;
    Tagger web;
    QlStreamRules rules;

    /* Of the last proof. */
    guint readings;
    guint seen[QL_SEEN_KINDS];
    QlIdText silent; /* the id of that loss */
    GString *results;
    GError *error;
} World;

static void on_restart(gpointer data)
{
    World *world = data;
    g_assert_cmpuint(++world->readings, <, 10);
    memset(world->seen, 0, sizeof world->seen);
}

static void on_event(gpointer data, const QlStreamEvent *event)
{
    World *world = data;
    world->seen[event->kind]++;
    if (event->kind == QL_SEEN_SILENT)
        world->silent = event->loss->id;
}

static void write_file(const World *world, const GString *text)
{
    g_assert_true(g_file_set_contents_full(world->path, text->str, (gssize)text->len,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static GString *join_lines(const World *world)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < world->lines->len; i++)
        g_string_append(text, world->lines->pdata[i]);
    return text;
}

static void list_results(World *world, const GArray *results)
{
    g_string_truncate(world->results, 0);
    for (guint i = 0; i < results->len; i++) {
        const QlStreamResult *result = &g_array_index(results, QlStreamResult, i);
        const char *host = result->host ? result->host->name : result->absent;
        g_string_append_printf(world->results, "%s=%s;",
                               result->stream ? result->stream->title : host,
                               result->verdict == QL_INTACT ? "intact" : "incomplete");
    }
}

static bool is_file_intact(World *world)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)ql_listed_free);
    g_ptr_array_add(files, ql_listed_new(world->path));
    QlStreamRules rules = world->rules;
    rules.until = rules.until ? rules.until : tagger_now;
    g_autoptr(QlStreamProof) proof = ql_stream_proof_new(&rules, files, (QlReadingHooks){0});
    world->readings = 0;
    bool is_read = ql_stream_proof_read(proof, &world->error);
    g_assert_true(is_read == !world->error);
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(QlStreamResult));
    QlVerdict verdict = ql_stream_proof_conclude(proof, results);
    list_results(world, results);
    return verdict == QL_INTACT;
}

static bool is_intact(World *world)
{
    g_autoptr(GString) text = join_lines(world);
    write_file(world, text);
    return is_file_intact(world);
}

/* Its open record, two messages and a beat, in 20 seconds. */
static TaggedChain add_chain(World *world, QlControl record)
{
    TaggedChain chain = tagger_open(&world->web, record);
    chain_send(&chain, 2);
    tagger_now += 20;
    chain_beat(&chain);
    return chain;
}

static void expect(World *world, const char *entry)
{
    world->rules.expected = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(world->rules.expected, (gpointer)entry);
}

/* Reading. */

static void forged_line_with_no_end(World *world)
{
    add_chain(world, UPLINK);
    g_assert_true(is_intact(world));
    Tagger db = tagger_new(&world->key, "db2", world->lines);
    memset(&db.state, 0, sizeof db.state);
    tagger_open(&db, UPLINK);
    g_strchomp(world->lines->pdata[world->lines->len - 1]);
    g_assert_false(is_intact(world));
    g_assert_cmpuint(world->seen[QL_SEEN_CONTROL_FORGED], ==, 1);
}

static void line_torn_by_a_broken_archive(World *world)
{
    static const char gzip_header[] = "\x1f\x8b\x08\0\0\0\0\0\0\x03";
    static const char stored_block[] = "\0\0\x80\xff\x7f"; /* of 32 KiB */
    add_chain(world, UPLINK);
    g_autoptr(GString) text = join_lines(world);
    /* libarchive gives text 64 KiB at a time, so the break must come after that. */
    const size_t block = 32768;
    while (text->len < 2 * block + 100)
        g_string_append_c(text, 'x');
    for (size_t i = 3; i > 0; i--)
        g_string_insert_len(text, (gssize)((i - 1) * block), stored_block, sizeof stored_block - 1);
    write_file(world, g_string_prepend_len(text, gzip_header, sizeof gzip_header - 1));
    g_assert_false(is_file_intact(world));
    g_assert_cmpstr(world->results->str, ==, "web1/uplink=intact;");
    g_assert_cmpuint(world->seen[QL_SEEN_ARCHIVE_BROKEN], ==, 1);
    g_assert_cmpuint(world->seen[QL_SEEN_LINES_UNSEALED], ==, 0);
}

static void read_fails(World *world)
{
    add_chain(world, UPLINK);
    read_error = EIO;
    g_assert_false(is_intact(world));
    g_assert_nonnull(world->error);
    g_assert_nonnull(strstr(world->error->message, g_strerror(EIO)));
}

static void long_file_with_no_hook_for_progress(World *world)
{
    g_assert_cmpint(truncate(world->path, (off_t)256 * QL_LINE_MAX), ==, 0);
    g_assert_false(is_file_intact(world));
    g_assert_cmpuint(world->seen[QL_SEEN_LINES_UNSEALED], ==, 1);
}

static void readings_never_settle(World *world)
{
    add_chain(world, UPLINK);
    has_too_many_copies = true;
    g_assert_false(is_intact(world));
    g_assert_cmpuint(world->readings, ==, 3);
    g_assert_cmpuint(world->seen[QL_SEEN_TOO_COSTLY], ==, 1);
}

/* The window. */

static void only_a_given_until_can_be_too_early(World *world)
{
    add_chain(world, UPLINK);
    world->rules.until = NOON - QL_GRACE_SECONDS - 1;
    g_assert_true(is_intact(world));
    world->rules.is_until_given = true;
    g_assert_false(is_intact(world));
}

/* Its last beat is 20 seconds before the window, which starts with the next volume. */
static TaggedChain add_expired_chain(World *world)
{
    tagger_now = MIDNIGHT - 40;
    world->rules.since = MIDNIGHT;
    return add_chain(world, UPLINK);
}

static void expired_host_is_there_only_while_live(World *world)
{
    add_expired_chain(world);
    expect(world, "web1");
    tagger_now = MIDNIGHT;
    g_assert_true(is_intact(world));
    tagger_now = MIDNIGHT + 1000;
    g_assert_false(is_intact(world));
    g_hash_table_add(world->rules.accepted, g_strdup(world->silent.text));
    g_assert_false(is_intact(world));
    g_assert_cmpstr(world->results->str, ==, "web1/uplink=intact;web1=incomplete;");
}

static void cut_ledger_expires(World *world)
{
    TaggedChain chain = add_expired_chain(world);
    tagger_open(&world->web, (QlControl){.name = "other"});
    g_ptr_array_remove_index(world->lines, world->lines->len - 1);
    chain_beat(&chain);
    tagger_now = MIDNIGHT;
    g_assert_true(is_intact(world));
    world->rules.since = MIDNIGHT - 1;
    g_assert_false(is_intact(world));
    g_assert_cmpuint(world->seen[QL_SEEN_LEDGER_CUT], ==, 1);
}

/* Hosts and their streams. */

static void empty_stream_is_not_listed(World *world)
{
    TaggedChain other = tagger_open(&world->web, (QlControl){.name = "other"});
    chain_close(&other, "stop");
    add_chain(world, UPLINK);
    g_assert_true(is_intact(world));
    g_assert_cmpstr(world->results->str, ==, "web1/uplink=intact;");
}

static void host_key_stands_for_a_list(World *world)
{
    world->key = (QlKey){QL_KEY_HOST, .host = "web1"};
    g_assert_false(is_intact(world));
    g_assert_cmpstr(world->results->str, ==, "web1=incomplete;");
    g_assert_cmpuint(world->seen[QL_SEEN_NO_HOST], ==, 0);
    expect(world, "db2");
    g_assert_false(is_intact(world));
    g_assert_cmpstr(world->results->str, ==, "db2=incomplete;");
}

/* Silence. */

/* Nothing shows when that chain ended, and its end is a loss of its own. */
static void no_pause_after_a_lost_key(World *world)
{
    TaggedChain chain = add_chain(world, UPLINK);
    tagger_now += 1000;
    tagger_record(&world->web, (QlControl){QL_CONTROL_LOST, .chain = chain.id});
    add_chain(world, UPLINK);
    world->rules.max_silence = 100;
    g_assert_false(is_intact(world));
    g_assert_cmpuint(world->seen[QL_SEEN_KEY_LOST], ==, 1);
    g_assert_cmpuint(world->seen[QL_SEEN_PAUSE_TOO_LONG], ==, 0);
}

static void pause_before_the_files_needs_a_window(World *world)
{
    QlControl record = UPLINK;
    record.prev = world->web.installation;
    add_chain(world, record);
    world->rules.max_silence = 100;
    g_assert_true(is_intact(world));
    world->rules.since = NOON - 1000;
    g_assert_false(is_intact(world));
    g_assert_cmpuint(world->seen[QL_SEEN_PAUSE_TOO_LONG], ==, 1);
}

static void gap_before_a_close_is_not_in_the_id_of_silence(World *world)
{
    TaggedChain chain = tagger_open(&world->web, UPLINK);
    chain_send(&chain, 2);
    chain_beat(&chain);
    chain_send(&chain, 2);
    chain_close(&chain, "stop");
    tagger_now += 1000;
    g_assert_false(is_intact(world));
    QlIdText whole = world->silent;
    g_ptr_array_remove_index(world->lines, 4);
    g_assert_false(is_intact(world));
    g_assert_cmpuint(world->seen[QL_SEEN_GAP], ==, 1);
    g_assert_cmpuint(world->seen[QL_SEEN_SILENT], ==, 1);
    g_assert_cmpstr(world->silent.text, ==, whole.text);
}

typedef struct {
    const char *name;
    void (*run)(World *world);
} Case;

static void run_case(gconstpointer data)
{
    tagger_now = NOON;
    read_error = 0;
    has_too_many_copies = false;
    World world = {{QL_KEY_FLEET},
                   .lines = g_ptr_array_new_with_free_func(g_free),
                   .results = g_string_new(NULL)};
    g_assert_true(g_close(g_file_open_tmp("quicklog-prove-XXXXXX", &world.path, NULL), NULL));
    g_autoptr(GHashTable) accepted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    world.rules = (QlStreamRules){&world.key, QL_NO_TIME, .accepted = accepted,
                                  .observer = {&world, on_restart, on_event}};
    world.web = tagger_new(&world.key, "web1", world.lines);
    ((const Case *)data)->run(&world);
    g_assert_cmpint(g_remove(world.path), ==, 0);
    g_free(world.path);
    g_ptr_array_unref(world.lines);
    g_clear_pointer(&world.rules.expected, g_hash_table_unref);
    g_string_free(world.results, TRUE);
    g_clear_error(&world.error);
}

#define CASE(run)                                                                                  \
    {                                                                                              \
#run, run                                                                                  \
    }

static const Case cases[] = {
    CASE(forged_line_with_no_end),
    CASE(line_torn_by_a_broken_archive),
    CASE(read_fails),
    CASE(readings_never_settle),
    CASE(only_a_given_until_can_be_too_early),
    CASE(expired_host_is_there_only_while_live),
    CASE(cut_ledger_expires),
    CASE(empty_stream_is_not_listed),
    CASE(host_key_stands_for_a_list),
    CASE(no_pause_after_a_lost_key),
    CASE(pause_before_the_files_needs_a_window),
    CASE(gap_before_a_close_is_not_in_the_id_of_silence),
    CASE(long_file_with_no_hook_for_progress),
};

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/prove-stream-proof/", cases[i].name, NULL);
        g_test_add_data_func(g_strdelimit(path, "_", '-'), &cases[i], run_case);
    }
    return g_test_run();
}
