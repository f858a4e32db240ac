/* The verdict of lib/prove/stream/ alone, with nothing to locate or to explain. */
#include "prove/stream/files.h"
#include "prove/stream/proof.h"
#include "tagger.h"

#include <glib/gstdio.h>
#include <zlib.h>

#define NOON INT64_C(1740830400)
#define DAY QL_DAY_SECONDS
#define UPLINK(world) ((QlControl){.mode = (world)->mode, .name = "uplink"})

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
time_t __wrap_time(time_t *out);

time_t __wrap_time(time_t *out G_GNUC_UNUSED)
{
    return tagger_now;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* It starts with web1's stream: the open record, and two intervals with the messages 1 to 3 and 5
 * to
 * 7. So each line's index is its position. */
typedef struct {
    QlMode mode;
    QlKey key;
    char *dir;
    GPtrArray *lines;
    guint second_file; /* the first line of it, or 0 */
    Tagger web;
    TaggedChain chain;
    QlStreamRules rules; /* `until` is now, unless it is given */

    /* Of the last proof. */
    guint seen[QL_SEEN_KINDS];
    GHashTable *ids;
    GString *results; /* "NAME=intact NAME=incomplete " */
} World;

static void on_restart(gpointer data)
{
    World *world = data;
    memset(world->seen, 0, sizeof world->seen);
    g_hash_table_remove_all(world->ids);
}

/* An id is final only at the end, but no test has enough losses for that to matter. */
static void on_event(gpointer data, const QlStreamEvent *event)
{
    World *world = data;
    world->seen[event->kind]++;
    if (event->loss)
        g_hash_table_add(world->ids, g_strdup(event->loss->id.text));
}

static GHashTable *new_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void interval(TaggedChain *chain, guint count)
{
    chain_send(chain, count);
    tagger_now += 20;
    chain_beat(chain);
}

static void set_up(World *world, QlMode mode)
{
    tagger_now = NOON;
    *world = (World){mode,
                     {QL_KEY_FLEET},
                     g_dir_make_tmp("quicklog-prove-XXXXXX", NULL),
                     g_ptr_array_new_with_free_func(g_free),
                     .ids = new_set(),
                     .results = g_string_new(NULL)};
    world->rules = (QlStreamRules){&world->key, QL_NO_TIME, .accepted = new_set()};
    world->web = tagger_new(&world->key, "web1", world->lines);
    world->chain = tagger_open(&world->web, UPLINK(world));
    interval(&world->chain, 3);
    interval(&world->chain, 3);
}

static void tear_down(World *world)
{
    g_autoptr(GDir) dir = g_dir_open(world->dir, 0, NULL);
    for (const char *name; (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(world->dir, name, NULL);
        g_assert_cmpint(g_remove(path), ==, 0);
    }
    g_assert_cmpint(g_rmdir(world->dir), ==, 0);
    g_free(world->dir);
    g_ptr_array_unref(world->lines);
    g_hash_table_unref(world->ids);
    g_hash_table_unref(world->rules.accepted);
    g_clear_pointer(&world->rules.expected, g_hash_table_unref);
    g_string_free(world->results, TRUE);
}

static void write_file(const World *world, const char *name, gconstpointer data, size_t length)
{
    g_autofree char *path = g_build_filename(world->dir, name, NULL);
    FILE *file = fopen(path, "w");
    g_assert_nonnull(file);
    g_assert_cmpuint(fwrite(data, 1, length, file), ==, length);
    g_assert_cmpint(fclose(file), ==, 0);
}

static void write_lines(const World *world, const char *name, guint from, guint to)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = from; i < to; i++)
        g_string_append(text, world->lines->pdata[i]);
    write_file(world, name, text->str, text->len);
}

static GPtrArray *list_files(const World *world)
{
    write_lines(world, "1", 0, world->second_file);
    write_lines(world, "2", world->second_file, world->lines->len);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, world->dir);
    GPtrArray *files = ql_stream_files_list(paths, NULL);
    g_assert_nonnull(files);
    return files;
}

static QlVerdict conclude(World *world, QlStreamProof *proof)
{
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(QlStreamResult));
    QlVerdict verdict = ql_stream_proof_conclude(proof, results);
    g_string_truncate(world->results, 0);
    for (guint i = 0; i < results->len; i++) {
        const QlStreamResult *result = &g_array_index(results, QlStreamResult, i);
        const char *host = result->host ? result->host->name : result->absent;
        g_string_append_printf(world->results, "%s=%s ",
                               result->stream ? result->stream->title : host,
                               result->verdict == QL_INTACT ? "intact" : "incomplete");
    }
    return verdict;
}

static QlVerdict prove_with(World *world, QlStreamObserver observer)
{
    g_autoptr(GPtrArray) files = list_files(world);
    QlStreamRules rules = world->rules;
    rules.until = rules.is_until_given ? rules.until : tagger_now;
    rules.observer = observer;
    g_autoptr(QlStreamProof) proof = ql_stream_proof_new(&rules, files, (QlReadingHooks){0});
    g_assert_true(ql_stream_proof_read(proof, NULL));
    return conclude(world, proof);
}

/* The verdict is the same when nobody listens. */
static bool is_intact(World *world)
{
    QlVerdict unheard = prove_with(world, (QlStreamObserver){0});
    g_assert_cmpint(prove_with(world, (QlStreamObserver){world, on_restart, on_event}), ==,
                    unheard);
    return unheard == QL_INTACT;
}

static void accept_all(World *world)
{
    g_autoptr(GList) ids = g_hash_table_get_keys(world->ids);
    for (const GList *link = ids; link; link = link->next)
        g_hash_table_add(world->rules.accepted, g_strdup(link->data));
}

static void assert_noted(World *world, QlSeen kind)
{
    g_assert_true(is_intact(world));
    g_assert_cmpuint(world->seen[kind], >, 0);
}

static void assert_unproven(World *world, QlSeen kind)
{
    g_assert_false(is_intact(world));
    g_assert_cmpuint(world->seen[kind], >, 0);
    accept_all(world);
}

/* It is unproven until it is accepted, which it then stays. */
static void assert_loss(World *world, QlSeen kind)
{
    assert_unproven(world, kind);
    g_assert_true(is_intact(world));
}

/* No accepting helps. */
static void assert_damage(World *world, QlSeen kind)
{
    assert_unproven(world, kind);
    g_assert_false(is_intact(world));
}

static void assert_results(const World *world, const char *results)
{
    g_assert_cmpstr(world->results->str, ==, results);
}

static guint last(const World *world)
{
    return world->lines->len - 1;
}

static void drop(World *world, guint index, guint count)
{
    g_ptr_array_remove_range(world->lines, index, count);
}

static void insert(World *world, guint index, const char *line)
{
    g_ptr_array_insert(world->lines, (gint)index, g_strdup(line));
}

static void move(World *world, guint from, guint to)
{
    g_ptr_array_insert(world->lines, (gint)to, g_ptr_array_steal_index(world->lines, from));
}

static void edit(World *world, guint index, const char *old, const char *new)
{
    GString *line = g_string_new(world->lines->pdata[index]);
    g_assert_cmpuint(g_string_replace(line, old, new, 1), ==, 1);
    g_free(world->lines->pdata[index]);
    world->lines->pdata[index] = g_string_free(line, FALSE);
}

/* Makes a record one that was sent again. */
static void mark_as_copy(World *world, guint index)
{
    edit(world, index, " quicklog - - ", " quicklog - again ");
}

static void add_unsealed(World *world, const char *host, gint64 time, const char *text)
{
    g_autofree char *stamp = ql_time_format(time);
    g_ptr_array_add(world->lines,
                    g_strdup_printf("<38>1 %s %s sshd - - - %s\n", stamp, host, text));
}

static void expect(World *world, const char *host, const Tagger *installation)
{
    if (!world->rules.expected)
        world->rules.expected = new_set();
    g_hash_table_add(
        world->rules.expected,
        installation ? g_strconcat(host, " ", ql_id_text(&installation->installation).text, NULL)
                     : g_strdup(host));
}

static void set_until(World *world, gint64 until)
{
    world->rules.until = until;
    world->rules.is_until_given = true;
}

/* Gives it one interval. */
static TaggedChain add_host(World *world, Tagger *tagger, const char *host)
{
    *tagger = tagger_new(&world->key, host, world->lines);
    TaggedChain chain = tagger_open(tagger, UPLINK(world));
    interval(&chain, 1);
    return chain;
}

/* Opens web1's next chain, and gives it one interval. */
static void restart(World *world)
{
    QlControl record = UPLINK(world);
    record.prev = world->chain.id;
    world->chain = tagger_open(&world->web, record);
    interval(&world->chain, 1);
}

/* Adds five lines: the close, the volume's end, and the next chain's three. */
static void next_day(World *world)
{
    chain_close(&world->chain, "aged");
    tagger_now += DAY;
    tagger_turn(&world->web, world->web.volume + 1);
    restart(world);
}

static void lose_key(World *world)
{
    tagger_record(&world->web, (QlControl){QL_CONTROL_LOST, .chain = world->chain.id});
}

/* Honest files. */

static void honest(World *world)
{
    Tagger db;
    add_host(world, &db, "db2");
    next_day(world);
    world->rules.max_silence = 2 * DAY;
    g_assert_true(is_intact(world));
    assert_results(world, "db2/uplink=intact web1/uplink=intact ");
    g_assert_cmpuint(world->seen[QL_SEEN_PAUSE_TOO_LONG], ==, 0);
}

static void reversed_with_copies(World *world)
{
    chain_close(&world->chain, "stop");
    restart(world);
    for (guint i = 0; i < world->lines->len; i++)
        move(world, i, 0);
    for (guint i = 0, count = world->lines->len; i < count; i++)
        insert(world, world->lines->len, world->lines->pdata[i]);
    g_assert_true(is_intact(world));
}

static void last_messages(World *world)
{
    chain_send(&world->chain, 2);
    g_assert_true(is_intact(world));
    g_assert_cmpuint(world->seen[QL_SEEN_NO_CHECKPOINT_YET], ==, world->mode == QL_MODE_AGGREGATE);
}

static void overtaken_by_beat(World *world)
{
    drop(world, 7, 1);
    assert_noted(world, QL_SEEN_GAP_IN_FLIGHT);
    tagger_now += 200;
    assert_damage(world, QL_SEEN_GAP);
}

static void reordered_in_flight(World *world)
{
    interval(&world->chain, 3);
    drop(world, 9, 1);
    assert_damage(world, QL_SEEN_GAP);
    move(world, 2, 1);
    assert_noted(world, QL_SEEN_GAP_IN_FLIGHT);
    interval(&world->chain, 30);
    assert_damage(world, QL_SEEN_GAP);
}

static void not_in_flight_for_many_beats(World *world)
{
    move(world, 2, 1);
    drop(world, 5, 1);
    world->rules.max_silence = DAY;
    tagger_now += 200;
    chain_beat(&world->chain);
    assert_damage(world, QL_SEEN_GAP);
}

static void not_in_flight_after_close(World *world)
{
    chain_close(&world->chain, "stop");
    assert_noted(world, QL_SEEN_STOPPED);
    drop(world, 8, 1);
    assert_damage(world, QL_SEEN_GAP);
}

/* Nothing at all. */

static void nothing_read(World *world)
{
    g_autoptr(GPtrArray) files = list_files(world);
    g_autoptr(QlStreamProof) proof = ql_stream_proof_new(&world->rules, files, (QlReadingHooks){0});
    g_assert_cmpint(conclude(world, proof), ==, QL_INCOMPLETE);
}

static void no_lines(World *world)
{
    drop(world, 0, world->lines->len);
    assert_damage(world, QL_SEEN_NO_HOST);
}

static void one_reading_too_few(World *world)
{
    Tagger db;
    chain_send_as(&world->chain, "db2");
    add_host(world, &db, "db2");
    g_autoptr(GPtrArray) files = list_files(world);
    set_until(world, tagger_now);
    g_autoptr(QlStreamProof) proof = ql_stream_proof_new(&world->rules, files, (QlReadingHooks){0});
    g_assert_true(ql_stream_proof_read_once(proof, NULL));
    g_assert_cmpint(conclude(world, proof), ==, QL_INCOMPLETE);
    assert_results(world, "db2/uplink=incomplete web1/uplink=incomplete ");
}

static void file_vanishes(World *world)
{
    write_file(world, "3", "forged\n", strlen("forged\n"));
    g_autoptr(GPtrArray) files = list_files(world);
    g_assert_cmpint(g_remove(((QlListed *)files->pdata[2])->path), ==, 0);
    set_until(world, tagger_now);
    g_autoptr(QlStreamProof) proof = ql_stream_proof_new(&world->rules, files, (QlReadingHooks){0});
    g_assert_false(ql_stream_proof_read(proof, NULL));
    g_assert_cmpint(conclude(world, proof), ==, QL_INCOMPLETE);
}

static void broken_archive(World *world)
{
    g_autofree char *path = g_build_filename(world->dir, "3.gz", NULL);
    gzFile archive = gzopen(path, "w");
    gzputs(archive, world->lines->pdata[1]);
    g_assert_cmpint(gzclose(archive), ==, Z_OK);
    g_assert_true(is_intact(world));
    g_assert_cmpint(truncate(path, 60), ==, 0);
    assert_damage(world, QL_SEEN_ARCHIVE_BROKEN);
}

/* Messages. */

static void changed_message(World *world)
{
    Tagger db;
    add_host(world, &db, "db2");
    edit(world, 2, "event", "Event");
    assert_damage(world,
                  world->mode == QL_MODE_TAGS ? QL_SEEN_MESSAGE_CHANGED : QL_SEEN_INTERVAL_CHANGED);
    assert_results(world, "db2/uplink=intact web1/uplink=incomplete ");
}

static void changed_copy(World *world)
{
    insert(world, 3, world->lines->pdata[2]);
    edit(world, 3, "event", "Event");
    assert_damage(world, QL_SEEN_MESSAGE_CHANGED);
    assert_results(world, "web1/uplink=incomplete ");
}

static void changed_fraction(World *world)
{
    edit(world, 2, ":00Z", ":00.5Z");
    assert_damage(world, QL_SEEN_MESSAGE_CHANGED);
}

static void other_host(World *world)
{
    edit(world, 2, "web1", "db2");
    assert_damage(world, QL_SEEN_OTHER_HOST);
}

static void garbled_seal(World *world)
{
    insert(world, 3, world->lines->pdata[2]);
    edit(world, 3, "seal=\"", "seal=\"x");
    assert_damage(world, QL_SEEN_SEAL_GARBLED);
    assert_results(world, "web1/uplink=incomplete ");
}

static void missing_message(World *world)
{
    drop(world, 2, 1);
    assert_damage(world, QL_SEEN_GAP);
}

static void missing_interval(World *world)
{
    drop(world, 1, 4);
    assert_damage(world, QL_SEEN_GAP);
}

static void message_after_close(World *world)
{
    chain_close(&world->chain, "stop");
    chain_send(&world->chain, 1);
    assert_damage(world, QL_SEEN_AFTER_CLOSE);
    move(world, 10, 9);
    assert_damage(world, QL_SEEN_PART_AFTER_CLOSE);
}

static void beat_after_close(World *world)
{
    chain_close(&world->chain, "stop");
    chain_beat(&world->chain);
    assert_damage(world, QL_SEEN_PART_AFTER_CLOSE);
}

static void message_in_place_of_beat(World *world)
{
    TaggedChain copy = world->chain;
    chain_send(&copy, 1);
    chain_beat(&world->chain);
    assert_damage(world, QL_SEEN_POSITION_TAKEN);
}

static void send_far_ahead(World *world, guint distance)
{
    TaggedChain copy = world->chain;
    copy.taken += distance;
    ql_state_advance(&copy.state, distance);
    chain_send(&copy, 1);
}

static void number_far_ahead(World *world)
{
    send_far_ahead(world, 100);
    assert_noted(world, QL_SEEN_NO_CHECKPOINT_YET);
    send_far_ahead(world, 5000);
    assert_loss(world, QL_SEEN_PART_FAR_OFF);
    edit(world, last(world), "event", "Event");
    g_assert_false(is_intact(world));
}

static void number_too_early(World *world)
{
    send_far_ahead(world, 100);
    interval(&world->chain, 0);
    interval(&world->chain, 0);
    assert_damage(world, QL_SEEN_PART_PREMATURE);
    world->second_file = 10;
    assert_loss(world, QL_SEEN_PART_FAR_OFF);
}

static void converted(World *world)
{
    edit(world, 2, "\n", "\r\n");
    assert_damage(world, QL_SEEN_LINES_CONVERTED);
    assert_results(world, "web1/uplink=incomplete ");
}

/* Relays. */

static void relay_line(World *world, TaggedChain *relay, guint index)
{
    chain_relay(relay, world->lines->pdata[index]);
    drop(world, index, 1);
    move(world, last(world), index);
    chain_beat(relay);
}

static void relayed(World *world)
{
    Tagger tagger;
    TaggedChain relay = add_host(world, &tagger, "relay1");
    chain_send_as(&relay, "printer");
    relay_line(world, &relay, 2);
    g_assert_true(is_intact(world));
}

static void changed_by_relay(World *world)
{
    Tagger tagger;
    TaggedChain relay = add_host(world, &tagger, "relay1");
    edit(world, 2, "event", "Event");
    relay_line(world, &relay, 2);
    assert_damage(world, world->mode == QL_MODE_TAGS ? QL_SEEN_FIRST_SEAL_WRONG
                                                     : QL_SEEN_INTERVAL_CHANGED);
    assert_results(world, "relay1/uplink=intact web1/uplink=incomplete ");
}

static void forged_number_at_relay(World *world)
{
    Tagger tagger;
    TaggedChain relay = add_host(world, &tagger, "relay1");
    send_far_ahead(world, 9);
    edit(world, last(world), "event", "Event");
    relay_line(world, &relay, last(world));
    assert_loss(world, QL_SEEN_LINES_IMPERSONATED);
}

static void impersonated(World *world)
{
    Tagger db;
    chain_send_as(&world->chain, "db2");
    g_assert_true(is_intact(world));
    add_host(world, &db, "db2.example.org");
    g_assert_false(is_intact(world));
    assert_results(world, "db2.example.org/uplink=incomplete web1/uplink=intact ");
    assert_loss(world, QL_SEEN_LINES_IMPERSONATED);
}

/* Control messages. */

static void forged_beat(World *world)
{
    edit(world, 4, "since=0", "since=1");
    assert_damage(world, QL_SEEN_CONTROL_FORGED);
}

static void forged_record(World *world)
{
    insert(world, 1, world->lines->pdata[0]);
    edit(world, 1, "metronome=60", "metronome=61");
    assert_damage(world, QL_SEEN_CONTROL_FORGED);
    move(world, 1, 0);
    assert_damage(world, QL_SEEN_CONTROL_FORGED);
}

static void changed_header(World *world)
{
    edit(world, 4, "T12:", "T13:");
    assert_damage(world, QL_SEEN_HEADER_CHANGED);
}

static void forged_close(World *world)
{
    TaggedChain copy = world->chain;
    ql_state_advance(&copy.state, 1);
    chain_close(&copy, "stop");
    assert_damage(world, QL_SEEN_CLOSE_FORGED);
}

static void later_beat(World *world)
{
    world->web.extension = " new=1";
    chain_beat(&world->chain);
    assert_damage(world, QL_SEEN_LATER_CONTROL);
}

static void later_record(World *world)
{
    world->web.extension = " new=1";
    tagger_turn(&world->web, 2);
    assert_damage(world, QL_SEEN_LATER_RECORD);
}

static void forked(World *world)
{
    Tagger clone = world->web;
    tagger_open(&clone, (QlControl){.mode = world->mode, .name = "auth"});
    g_assert_true(is_intact(world));
    chain_close(&world->chain, "stop");
    assert_damage(world, QL_SEEN_FORK);
}

static void label_reused(World *world)
{
    QlControl record = UPLINK(world);
    record.chain = world->chain.id;
    tagger_open(&world->web, record);
    assert_damage(world, QL_SEEN_LABEL_REUSED);
}

/* Lines with no seal. */

static void unsealed_line(World *world)
{
    insert(world, 2, "junk\n");
    assert_loss(world, QL_SEEN_LINES_UNSEALED);
    edit(world, 2, "junk", "Junk");
    g_assert_false(is_intact(world));
}

static void unsealed_line_of_sender(World *world)
{
    add_unsealed(world, "web1", tagger_now, "forged");
    assert_damage(world, QL_SEEN_NO_SEAL);
    assert_results(world, "web1/uplink=incomplete ");
    move(world, last(world), 0);
    assert_loss(world, QL_SEEN_LINES_UNSEALED);
}

static void very_long_line(World *world)
{
    world->rules.since = NOON;
    g_autofree char *text = g_strnfill(5 * QL_LINE_MAX, 'x');
    add_unsealed(world, "web1", NOON - 1, text);
    assert_loss(world, QL_SEEN_LINES_UNSEALED);
}

static void declared_unsealed(World *world)
{
    chain_close(&world->chain, "stop");
    tagger_open(&world->web, (QlControl){.mode = world->mode, .name = "uplink", .unsealed = 2});
    tagger_now++;
    world->rules.since = tagger_now;
    g_assert_true(is_intact(world));
    world->rules.since--;
    assert_loss(world, QL_SEEN_DECLARED_UNSEALED);
}

static void unknown_chain(World *world)
{
    TaggedChain forged = {&world->web, {{1}}, world->mode};
    chain_send(&forged, 1);
    assert_loss(world, QL_SEEN_LINES_OF_UNKNOWN_CHAIN);
    interval(&world->chain, 1);
    assert_damage(world, QL_SEEN_LINES_OF_FORGED_CHAIN);
}

static void key_for_one_host(World *world)
{
    Tagger db;
    add_host(world, &db, "db2");
    add_unsealed(world, "printer", tagger_now, "paper");
    g_autoptr(QlKey) key = ql_key_narrow(&world->key, "web1", NULL, NULL);
    world->rules.key = key;
    assert_noted(world, QL_SEEN_LINES_NOT_COVERED);
    assert_results(world, "web1/uplink=intact ");
    add_unsealed(world, "printer", tagger_now, "\x1b[2K");
    assert_loss(world, QL_SEEN_LINES_UNSEALED);
    add_unsealed(world, "web1", tagger_now, "forged");
    assert_damage(world, QL_SEEN_NO_SEAL);
}

/* Crashes. */

static void killed(World *world)
{
    chain_send(&world->chain, 3);
    chain_close(&world->chain, "recovered");
    restart(world);
    g_assert_true(is_intact(world));
    drop(world, 11, 1);
    assert_loss(world, QL_SEEN_SENDER_KILLED);
    drop(world, 10, 1);
    assert_loss(world, QL_SEEN_SENDER_KILLED);
    drop(world, 2, 1);
    assert_damage(world, QL_SEEN_GAP);
}

static void power_loss(World *world)
{
    chain_send(&world->chain, 2);
    lose_key(world);
    restart(world);
    assert_loss(world, QL_SEEN_KEY_LOST);
    drop(world, 10, 1);
    assert_loss(world, QL_SEEN_KEY_LOST);
    drop(world, 2, 1);
    assert_damage(world, QL_SEEN_GAP);
}

static void no_close(World *world)
{
    restart(world);
    assert_damage(world, QL_SEEN_NO_CLOSE);
}

/* The ledger. */

static void missing_record(World *world)
{
    tagger_open(&world->web, (QlControl){.mode = world->mode, .name = "auth"});
    chain_close(&world->chain, "stop");
    drop(world, 9, 1);
    assert_damage(world, QL_SEEN_VOLUME_GAP);
}

static void missing_last_record(World *world)
{
    tagger_open(&world->web, (QlControl){.mode = world->mode, .name = "auth"});
    chain_beat(&world->chain);
    drop(world, 9, 1);
    assert_damage(world, QL_SEEN_LEDGER_CUT);
}

static void volume_with_no_end(World *world)
{
    next_day(world);
    drop(world, 10, 1);
    assert_damage(world, QL_SEEN_VOLUME_NO_END);
}

static void record_after_end(World *world)
{
    tagger_record(&world->web, (QlControl){QL_CONTROL_END, .next = 2});
    chain_close(&world->chain, "stop");
    assert_damage(world, QL_SEEN_VOLUME_AFTER_END);
}

static void missing_volume(World *world)
{
    next_day(world);
    next_day(world);
    drop(world, 11, 5);
    assert_damage(world, QL_SEEN_VOLUME_MISSING);
}

static void skipped_volume(World *world)
{
    tagger_record(&world->web, (QlControl){QL_CONTROL_END, .next = 3});
    tagger_enter(&world->web, 2);
    chain_close(&world->chain, "stop");
    assert_damage(world, QL_SEEN_VOLUME_SKIPPED);
}

static void no_stream(World *world)
{
    Tagger db = tagger_new(&world->key, "db2", world->lines);
    tagger_turn(&db, 2);
    assert_damage(world, QL_SEEN_NO_STREAM);
    assert_results(world, "db2=incomplete web1/uplink=intact ");
}

/* The files' start, and the window. */

static void starts_within_chain(World *world)
{
    interval(&world->chain, 1);
    interval(&world->chain, 1);
    mark_as_copy(world, 0);
    drop(world, 1, 1);
    assert_loss(world, QL_SEEN_STARTS_LATE);
    drop(world, 1, 3);
    assert_loss(world, QL_SEEN_STARTS_LATE);
    drop(world, 5, 1);
    assert_damage(world, QL_SEEN_GAP);
}

static void starts_at_window(World *world)
{
    mark_as_copy(world, 0);
    drop(world, 1, 4);
    world->rules.since = NOON + 19;
    assert_damage(world, QL_SEEN_STARTS_IN_WINDOW);
    world->rules.since++;
    assert_loss(world, QL_SEEN_STARTS_ON_FIRST_DAY);
}

static void first_day_missing(World *world)
{
    next_day(world);
    drop(world, 0, 1);
    assert_loss(world, QL_SEEN_LINES_OF_OLD_CHAIN);
    drop(world, 0, 10);
    assert_loss(world, QL_SEEN_STARTS_LATE);
    world->rules.since = NOON;
    assert_damage(world, QL_SEEN_STARTS_IN_WINDOW);
    g_hash_table_remove_all(world->rules.accepted);
    world->rules.since = NOON + DAY;
    g_assert_true(is_intact(world));
}

static void chain_before_files(World *world)
{
    restart(world);
    mark_as_copy(world, 0);
    assert_damage(world, QL_SEEN_NO_CLOSE);
    drop(world, 1, 8);
    assert_loss(world, QL_SEEN_STARTS_LATE);
}

static void expiry_excuses_absence(World *world)
{
    next_day(world);
    world->rules.since = NOON + DAY;
    drop(world, 9, 1);
    drop(world, 2, 1);
    add_unsealed(world, "web1", NOON, "old");
    assert_noted(world, QL_SEEN_LINES_EXPIRED);
    g_assert_cmpuint(world->seen[QL_SEEN_CHAIN_EXPIRED], ==, world->mode == QL_MODE_AGGREGATE);
    add_unsealed(world, "web1", NOON, "old\x1b[2K");
    assert_damage(world, QL_SEEN_NO_SEAL);
}

static void expiry_excuses_no_change(World *world)
{
    next_day(world);
    world->rules.since = NOON + DAY;
    edit(world, 2, "event", "Event");
    assert_damage(world,
                  world->mode == QL_MODE_TAGS ? QL_SEEN_MESSAGE_CHANGED : QL_SEEN_INTERVAL_CHANGED);
}

static void new_date_in_old_interval(World *world)
{
    next_day(world);
    world->rules.since = NOON + DAY;
    edit(world, 1, "2025-03-01", "2025-03-02");
    drop(world, 2, 1);
    assert_loss(world, QL_SEEN_PART_IN_OLD_INTERVAL);
}

static void window_after_its_end(World *world)
{
    world->rules.since = tagger_now + 1;
    g_assert_false(is_intact(world));
    set_until(world, tagger_now + 2);
    g_assert_false(is_intact(world));
    world->rules.since--;
    g_assert_true(is_intact(world));
}

static void until_before_start(World *world)
{
    set_until(world, NOON - QL_GRACE_SECONDS);
    g_assert_true(is_intact(world));
    world->rules.until--;
    g_assert_false(is_intact(world));
}

/* Silence. */

static void silent(World *world)
{
    tagger_now += 185;
    g_assert_true(is_intact(world));
    tagger_now++;
    assert_loss(world, QL_SEEN_SILENT);
    drop(world, 8, 1);
    g_assert_false(is_intact(world));
}

static void silent_after_stop(World *world)
{
    chain_close(&world->chain, "stop");
    tagger_now += QL_GRACE_SECONDS;
    assert_noted(world, QL_SEEN_STOPPED);
    tagger_now++;
    assert_loss(world, QL_SEEN_SILENT);
    tagger_turn(&world->web, 2);
    g_assert_false(is_intact(world));
}

static void nothing_in_window(World *world)
{
    tagger_now += 1000;
    world->rules.max_silence = DAY;
    g_assert_true(is_intact(world));
    world->rules.since = tagger_now - 500;
    assert_loss(world, QL_SEEN_SILENT);
}

static void time_ahead(World *world)
{
    interval(&world->chain, 0);
    tagger_now -= QL_GRACE_SECONDS;
    g_assert_true(is_intact(world));
    tagger_now--;
    assert_loss(world, QL_SEEN_AHEAD);
}

static void time_past_its_day(World *world)
{
    tagger_now += DAY;
    chain_beat(&world->chain);
    assert_loss(world, QL_SEEN_SILENT);
}

static void pause_between_beats(World *world)
{
    tagger_now += 601;
    chain_beat(&world->chain);
    assert_noted(world, QL_SEEN_PAUSE);
    world->rules.max_silence = 601;
    g_assert_true(is_intact(world));
    world->rules.max_silence--;
    interval(&world->chain, 0);
    world->rules.since = tagger_now;
    g_assert_true(is_intact(world));
    world->rules.since = QL_NO_TIME;
    assert_loss(world, QL_SEEN_PAUSE_TOO_LONG);
}

static void pause_between_chains(World *world)
{
    next_day(world);
    world->rules.max_silence = 600;
    assert_loss(world, QL_SEEN_PAUSE_TOO_LONG);
    drop(world, 0, 11);
    world->rules.since = NOON + DAY - 1000;
    assert_loss(world, QL_SEEN_PAUSE_TOO_LONG);
}

/* Streams and hosts that are absent. */

static void absent_stream(World *world)
{
    TaggedChain auth = tagger_open(&world->web, (QlControl){.mode = world->mode, .name = "auth"});
    g_assert_true(is_intact(world));
    assert_results(world, "web1/uplink=intact web1/auth=intact ");
    tagger_now += 200;
    chain_beat(&world->chain);
    assert_loss(world, QL_SEEN_STREAM_ABSENT);
    g_hash_table_remove_all(world->rules.accepted);
    chain_close(&auth, "stop");
    g_assert_true(is_intact(world));
}

static void absent_stream_that_closed(World *world)
{
    TaggedChain auth = tagger_open(&world->web, (QlControl){.mode = world->mode, .name = "auth"});
    chain_send(&auth, 1);
    chain_close(&auth, "stop");
    drop(world, 10, 1);
    assert_loss(world, QL_SEEN_STREAM_ABSENT);
    g_hash_table_remove_all(world->rules.accepted);
    next_day(world);
    world->rules.since = NOON + DAY;
    g_assert_true(is_intact(world));
}

static void absent_host(World *world)
{
    expect(world, "web1", NULL);
    g_assert_true(is_intact(world));
    expect(world, "db2", NULL);
    g_assert_false(is_intact(world));
    assert_results(world, "web1/uplink=intact db2=incomplete ");
}

static void unexpected_installation(World *world)
{
    Tagger second;
    expect(world, "web1", &world->web);
    g_assert_true(is_intact(world));
    add_host(world, &second, "web1");
    assert_loss(world, QL_SEEN_UNEXPECTED);
}

static void accepted_silence_is_no_presence(World *world)
{
    tagger_now += 600;
    assert_loss(world, QL_SEEN_SILENT);
    g_autoptr(QlKey) key = ql_key_narrow(&world->key, "web1", NULL, NULL);
    world->rules.key = key;
    g_assert_false(is_intact(world));
    assert_results(world, "web1/uplink=intact web1=incomplete ");
}

static void expired_installation(World *world)
{
    Tagger second;
    tagger_now += DAY;
    world->rules.since = tagger_now;
    assert_loss(world, QL_SEEN_SILENT);
    g_hash_table_remove_all(world->rules.accepted);
    add_host(world, &second, "web1");
    drop(world, 6, 1);
    assert_noted(world, QL_SEEN_INSTALLATION_EXPIRED);
    expect(world, "web1", &world->web);
    expect(world, "web1", &second);
    g_assert_false(is_intact(world));
}

static void expired_installation_with_change(World *world)
{
    Tagger second;
    tagger_now += DAY;
    world->rules.since = tagger_now;
    add_host(world, &second, "web1");
    edit(world, 2, "event", "Event");
    assert_damage(world, QL_SEEN_INSTALLATION_EXPIRED);
}

static void expired_keys_in_use(World *world)
{
    Tagger second;
    tagger_now += DAY;
    world->rules.since = tagger_now;
    add_host(world, &second, "web1");
    chain_send(&world->chain, 1);
    assert_unproven(world, QL_SEEN_SILENT);
    drop(world, last(world), 1);
    tagger_turn(&world->web, 2);
    assert_unproven(world, QL_SEEN_SILENT);
}

typedef struct {
    const char *name;
    void (*test)(World *world);
    QlMode mode;
} Case;

static void run_case(gconstpointer data)
{
    const Case *test = data;
    World world;
    set_up(&world, test->mode);
    test->test(&world);
    tear_down(&world);
}

#define TAGS(test)                                                                                 \
    {                                                                                              \
#test, test, QL_MODE_TAGS                                                                  \
    }
#define AGGREGATE(test)                                                                            \
    {                                                                                              \
#test, test, QL_MODE_AGGREGATE                                                             \
    }
#define BOTH(test) TAGS(test), AGGREGATE(test)

static const Case cases[] = {
    BOTH(honest),
    BOTH(reversed_with_copies),
    BOTH(last_messages),
    BOTH(overtaken_by_beat),
    BOTH(reordered_in_flight),
    BOTH(not_in_flight_for_many_beats),
    BOTH(not_in_flight_after_close),
    TAGS(nothing_read),
    TAGS(no_lines),
    BOTH(one_reading_too_few),
    TAGS(file_vanishes),
    TAGS(broken_archive),
    BOTH(changed_message),
    BOTH(changed_copy),
    BOTH(changed_fraction),
    BOTH(other_host),
    BOTH(garbled_seal),
    BOTH(missing_message),
    BOTH(missing_interval),
    BOTH(message_after_close),
    BOTH(beat_after_close),
    BOTH(message_in_place_of_beat),
    AGGREGATE(number_far_ahead),
    AGGREGATE(number_too_early),
    BOTH(converted),
    BOTH(relayed),
    BOTH(changed_by_relay),
    TAGS(forged_number_at_relay),
    BOTH(impersonated),
    BOTH(forged_beat),
    TAGS(forged_record),
    TAGS(changed_header),
    BOTH(forged_close),
    TAGS(later_beat),
    TAGS(later_record),
    TAGS(forked),
    TAGS(label_reused),
    TAGS(unsealed_line),
    BOTH(unsealed_line_of_sender),
    TAGS(very_long_line),
    BOTH(declared_unsealed),
    BOTH(unknown_chain),
    BOTH(key_for_one_host),
    BOTH(killed),
    BOTH(power_loss),
    BOTH(no_close),
    TAGS(missing_record),
    TAGS(missing_last_record),
    TAGS(volume_with_no_end),
    TAGS(record_after_end),
    TAGS(missing_volume),
    TAGS(skipped_volume),
    TAGS(no_stream),
    BOTH(starts_within_chain),
    BOTH(starts_at_window),
    BOTH(first_day_missing),
    BOTH(chain_before_files),
    BOTH(expiry_excuses_absence),
    BOTH(expiry_excuses_no_change),
    AGGREGATE(new_date_in_old_interval),
    TAGS(window_after_its_end),
    TAGS(until_before_start),
    BOTH(silent),
    BOTH(silent_after_stop),
    TAGS(nothing_in_window),
    TAGS(time_ahead),
    BOTH(time_past_its_day),
    TAGS(pause_between_beats),
    TAGS(pause_between_chains),
    BOTH(absent_stream),
    BOTH(absent_stream_that_closed),
    TAGS(absent_host),
    TAGS(unexpected_installation),
    BOTH(accepted_silence_is_no_presence),
    BOTH(expired_installation),
    BOTH(expired_installation_with_change),
    BOTH(expired_keys_in_use),
};

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path =
            g_strdup_printf("/prove-streams/%s/%s", cases[i].name, ql_mode_name(cases[i].mode));
        g_test_add_data_func(g_strdelimit(path, "_", '-'), &cases[i], run_case);
    }
    return g_test_run();
}
