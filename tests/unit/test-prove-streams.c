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

    QlId accepted; /* a checksum of every id that has been */

    /* Of the last proof. */
    guint seen[QL_SEEN_KINDS];
    QlStreamEvent events[QL_SEEN_KINDS]; /* the last of each kind, whose pointers are stale */
    guint64 entries, relayed;
    guint readings;
    GHashTable *ids;
    GString *results; /* "NAME=intact NAME=incomplete " */
} World;

static void on_restart(gpointer data)
{
    World *world = data;
    world->readings++;
    memset(world->seen, 0, sizeof world->seen);
    g_hash_table_remove_all(world->ids);
}

/* An id is final only at the end, but no test has enough losses for that to matter. */
static void on_event(gpointer data, const QlStreamEvent *event)
{
    World *world = data;
    world->seen[event->kind]++;
    world->events[event->kind] = *event;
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

static void add_counts(World *world, const QlReceivedStream *stream)
{
    world->relayed += stream->facts.relayed;
    for (guint i = 0; i < stream->chains->len; i++)
        world->entries += ql_received_chain(stream, i)->facts.entries;
}

static QlVerdict conclude(World *world, QlStreamProof *proof)
{
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(QlStreamResult));
    QlVerdict verdict = ql_stream_proof_conclude(proof, results);
    g_string_truncate(world->results, 0);
    world->entries = world->relayed = 0;
    for (guint i = 0; i < results->len; i++) {
        const QlStreamResult *result = &g_array_index(results, QlStreamResult, i);
        if (result->stream)
            add_counts(world, result->stream);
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
    world->readings = 0;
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
    g_autoptr(GList) ids = g_list_sort(g_hash_table_get_keys(world->ids), (GCompareFunc)strcmp);
    for (const GList *link = ids; link; link = link->next) {
        g_hash_table_add(world->rules.accepted, g_strdup(link->data));
        ql_checksum_add(&world->accepted, ql_span_of(link->data));
    }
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
    g_assert_cmpuint(world->entries, ==, 7);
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
    g_assert_false(ql_stream_proof_is_settled(proof));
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
    g_assert_cmpuint(world->entries, ==, 8);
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

/* Where leniency ends. */

static void only_the_last_chain_is_in_flight(World *world)
{
    restart(world);
    drop(world, 7, 1);
    assert_damage(world, QL_SEEN_GAP);
}

static void closed_chain_is_not_in_flight(World *world)
{
    chain_send(&world->chain, 2);
    chain_close(&world->chain, "stop");
    drop(world, 10, 1);
    assert_damage(world, QL_SEEN_GAP);
}

static void gap_is_described(World *world)
{
    interval(&world->chain, 4);
    interval(&world->chain, 1);
    drop(world, 10, 2);
    assert_damage(world, QL_SEEN_GAP);
    const QlStreamEvent *gap = &world->events[QL_SEEN_GAP];
    g_assert_cmpuint(gap->count, ==, 2);
    g_assert_cmpuint(gap->entries, ==, world->mode == QL_MODE_TAGS ? 2 : 3);
    g_assert_cmpuint(ql_where_line(gap->from), ==, 11);
    g_assert_cmpint(gap->after, ==, NOON + 40);
    g_assert_true(gap->chain && gap->stream && gap->sender && gap->host);
}

static void crash_with_two_gaps(World *world)
{
    chain_send(&world->chain, 4);
    chain_beat(&world->chain);
    lose_key(world);
    restart(world);
    drop(world, 11, 1);
    drop(world, 9, 1);
    assert_loss(world, QL_SEEN_KEY_LOST);
}

static void kill_with_two_gaps(World *world)
{
    chain_send(&world->chain, 4);
    chain_close(&world->chain, "recovered");
    drop(world, 11, 1);
    drop(world, 9, 1);
    assert_loss(world, QL_SEEN_SENDER_KILLED);
    g_assert_cmpuint(ql_where_line(world->events[QL_SEEN_SENDER_KILLED].from), ==, 10);
}

static void front_ends_at_a_right_interval(World *world)
{
    chain_close(&world->chain, "stop");
    restart(world);
    interval(&world->chain, 1);
    mark_as_copy(world, 0);
    mark_as_copy(world, 10);
    drop(world, 11, 1);
    assert_damage(world, QL_SEEN_GAP);
    drop(world, 1, 8);
    assert_loss(world, QL_SEEN_STARTS_LATE);
    edit(world, 0, " again ", " - ");
    assert_damage(world, QL_SEEN_GAP);
    g_assert_cmpuint(world->seen[QL_SEEN_GAP], ==, 2);
}

static void emptied_chain(World *world)
{
    restart(world);
    drop(world, 1, 8);
    assert_damage(world, QL_SEEN_NO_CLOSE);
}

static void early_lines_reach_the_window(World *world)
{
    next_day(world);
    world->rules.since = NOON + 1;
    drop(world, 2, 9);
    drop(world, 0, 1);
    assert_loss(world, QL_SEEN_STARTS_ON_FIRST_DAY);
}

static void installation_reaches_the_window(World *world)
{
    Tagger second;
    tagger_turn(&world->web, 2);
    tagger_open(&world->web, UPLINK(world));
    tagger_now += DAY;
    world->rules.since = tagger_now;
    add_host(world, &second, "web1");
    assert_unproven(world, QL_SEEN_SILENT);
}

static void absent_stream_from_the_future(World *world)
{
    set_until(world, tagger_now);
    tagger_now += 200;
    tagger_open(&world->web, (QlControl){.mode = world->mode, .name = "auth"});
    assert_loss(world, QL_SEEN_STREAM_ABSENT);
}

static void absent_stream_with_two_chains(World *world)
{
    for (int i = 0; i < 2; i++)
        tagger_open(&world->web, (QlControl){.mode = world->mode, .name = "auth"});
    assert_loss(world, QL_SEEN_STREAM_ABSENT);
}

static void silent_beside_a_live_stream(World *world)
{
    chain_send(&world->chain, 2);
    TaggedChain auth = tagger_open(&world->web, (QlControl){.mode = world->mode, .name = "auth"});
    tagger_now += 600;
    interval(&auth, 1);
    assert_loss(world, QL_SEEN_SILENT);
    chain_close(&auth, "aged");
    g_assert_true(is_intact(world));
    g_assert_cmpuint(world->seen[QL_SEEN_STOPPED], ==, 0);
}

/* Seals that do not fit. */

static void tag_removed(World *world)
{
    chain_send(&world->chain, 1);
    char *end = strstr(world->lines->pdata[9], "\"]");
    memmove(end - 2 * QL_TAG_SIZE, end, strlen(end) + 1);
    assert_damage(world, QL_SEEN_MESSAGE_CHANGED);
}

static void sealer_renamed(World *world)
{
    chain_send_as(&world->chain, "printer");
    chain_beat(&world->chain);
    edit(world, 9, ":web1\"", ":web2\"");
    assert_damage(world, QL_SEEN_MESSAGE_CHANGED);
}

static void sealer_named_needlessly(World *world)
{
    edit(world, 2, "\"]", ":web1\"]");
    assert_damage(world, QL_SEEN_MESSAGE_CHANGED);
}

static void wrong_seal_added(World *world)
{
    Tagger tagger;
    TaggedChain relay = add_host(world, &tagger, "relay1");
    ql_state_advance(&relay.state, 1);
    chain_relay(&relay, world->lines->pdata[2]);
    assert_damage(world, QL_SEEN_MESSAGE_CHANGED);
    assert_results(world, "relay1/uplink=incomplete web1/uplink=intact ");
}

static void unknown_seal_added(World *world)
{
    TaggedChain unknown = {&(Tagger){world->lines, "relay1"}, {{1}}, world->mode};
    chain_relay(&unknown, world->lines->pdata[2]);
    assert_loss(world, QL_SEEN_LINES_OF_UNKNOWN_CHAIN);
    g_hash_table_remove_all(world->rules.accepted);
    g_autoptr(QlKey) key = ql_key_narrow(&world->key, "web1", NULL, NULL);
    world->rules.key = key;
    g_assert_true(is_intact(world));
}

static void relayed_control(World *world)
{
    Tagger tagger;
    TaggedChain relay = add_host(world, &tagger, "relay1");
    edit(world, 4, " - - - ", " - - [quicklog@32473] ");
    relay_line(world, &relay, 4);
    g_assert_true(is_intact(world));
}

static void data_added_to_control(World *world)
{
    edit(world, 4, " - - - ", " - - [note a=\"b\"] ");
    assert_damage(world, QL_SEEN_NO_SEAL);
}

static void garbled_control(World *world)
{
    insert(world, 5, world->lines->pdata[4]);
    edit(world, 5, "pos=", "pos=x");
    assert_damage(world, QL_SEEN_CONTROL_FORGED);
}

static void close_outside_the_ledger(World *world)
{
    chain_close(&world->chain, "stop");
    char *record = world->lines->pdata[9];
    QlMessage message;
    QlData data;
    QlControl close;
    g_assert_true(ql_line_parse(ql_span(record, strlen(record) - 1), &message, &data));
    g_assert_true(ql_control_parse(ql_span_of_text(message.text), &close));
    world->lines->pdata[9] =
        g_strdup_printf("%.*s%.*s\n", (int)(message.text.bytes - record), record,
                        (int)close.enclosed.length, close.enclosed.data);
    g_free(record);
    assert_damage(world, QL_SEEN_CONTROL_FORGED);
}

static void wrong_key(World *world)
{
    world->key.secret[0].bytes[0]++;
    drop(world, 1, 8);
    assert_damage(world, QL_SEEN_CONTROL_FORGED);
    assert_results(world, "");
}

static void interval_starts_elsewhere(World *world)
{
    world->chain.since = 4;
    interval(&world->chain, 1);
    assert_damage(world, QL_SEEN_INTERVAL_CHANGED);
}

static void message_before_a_judged_interval(World *world)
{
    chain_send(&world->chain, 1);
    world->chain.since = world->chain.taken;
    world->chain.aggregate = (QlBlock){0};
    interval(&world->chain, 1);
    move(world, 9, last(world));
    assert_damage(world, QL_SEEN_INTERVAL_CHANGED);
}

static void later_chain(World *world)
{
    chain_close(&world->chain, "stop");
    world->web.extension = " new=1";
    restart(world);
    chain_close(&world->chain, "stop");
    assert_damage(world, QL_SEEN_LATER_RECORD);
    g_assert_cmpuint(world->entries, ==, 6);
}

/* Whose lines they are. */

static void same_label_on_two_hosts(World *world)
{
    Tagger db = tagger_new(&world->key, "db2", world->lines);
    QlControl record = UPLINK(world);
    record.chain = world->chain.id;
    TaggedChain twin = tagger_open(&db, record);
    interval(&twin, 2);
    chain_send_as(&twin, "printer");
    interval(&twin, 0);
    interval(&world->chain, 1);
    g_assert_true(is_intact(world));
    move(world, 9, last(world));
    g_assert_true(is_intact(world));
}

static void chain_of_another_installation(World *world)
{
    Tagger second;
    add_host(world, &second, "web1");
    tagger_record(&second, (QlControl){QL_CONTROL_LOST, .chain = world->chain.id});
    g_assert_true(is_intact(world));
    Tagger third = tagger_new(&world->key, "web1", world->lines);
    QlControl record = UPLINK(world);
    record.chain = world->chain.id;
    tagger_open(&third, record);
    assert_damage(world, QL_SEEN_LABEL_REUSED);
}

static void lost_after_close(World *world)
{
    chain_close(&world->chain, "stop");
    lose_key(world);
    assert_noted(world, QL_SEEN_STOPPED);
}

static void key_for_one_installation(World *world)
{
    Tagger second;
    add_host(world, &second, "web1");
    g_autoptr(QlKey) key =
        ql_key_narrow(&world->key, "web1", ql_id_text(&world->web.installation).text, NULL);
    world->rules.key = key;
    assert_loss(world, QL_SEEN_LINES_UNSEALED);
}

static void key_for_a_long_name(World *world)
{
    Tagger db;
    Tagger namesake;
    drop(world, 0, world->lines->len);
    add_host(world, &db, "db2.example.org");
    TaggedChain other = add_host(world, &namesake, "db2.example.net");
    chain_send_as(&other, "db2");
    g_autoptr(QlKey) key = ql_key_narrow(&world->key, db.host, NULL, NULL);
    world->rules.key = key;
    assert_noted(world, QL_SEEN_LINES_NOT_COVERED);
    insert(world, 0, "junk\n");
    assert_loss(world, QL_SEEN_LINES_UNSEALED);
    add_unsealed(world, db.host, tagger_now, "forged");
    assert_damage(world, QL_SEEN_NO_SEAL);
    edit(world, last(world), db.host, "db2");
    assert_damage(world, QL_SEEN_NO_SEAL);
}

static void garbled_lines_of_other_hosts(World *world)
{
    Tagger db;
    TaggedChain chain = add_host(world, &db, "db2");
    edit(world, 10, "seal=\"", "seal=\"x");
    edit(world, 11, "pos=", "pos=x");
    chain_beat(&chain);
    edit(world, 12, "stream-checkpoint", "stream-last");
    g_autoptr(QlKey) key = ql_key_narrow(&world->key, "web1", NULL, NULL);
    world->rules.key = key;
    assert_noted(world, QL_SEEN_LINES_NOT_COVERED);
    edit(world, 2, "seal=\"", "seal=\"x");
    assert_damage(world, QL_SEEN_SEAL_GARBLED);
}

static void address_has_no_short_name(World *world)
{
    Tagger address;
    add_host(world, &address, "192.0.2.1");
    chain_send_as(&world->chain, "192");
    g_assert_true(is_intact(world));
}

static void own_short_name(World *world)
{
    Tagger db;
    TaggedChain chain = add_host(world, &db, "db2.example.org");
    chain_send_as(&chain, "db2");
    g_assert_true(is_intact(world));
    g_assert_cmpuint(world->relayed, ==, 0);
    chain_send_as(&chain, "printer");
    g_assert_true(is_intact(world));
    g_assert_cmpuint(world->relayed, ==, 1);
}

static void impersonated_by_long_name(World *world)
{
    Tagger db;
    chain_send_as(&world->chain, "db2.example.org");
    add_host(world, &db, "db2.example.org");
    assert_loss(world, QL_SEEN_LINES_IMPERSONATED);
}

static void marked_as_unsealed(World *world)
{
    add_unsealed(world, "web1", tagger_now, "lost");
    edit(world, 9, " - - - ", " - - [quicklog@32473 unsealed=\"1\"] ");
    assert_loss(world, QL_SEEN_LINES_UNSEALED);
}

static void expired_chain_opened_late(World *world)
{
    next_day(world);
    world->rules.since = NOON + DAY;
    edit(world, 2, "2025-03-01", "2025-03-02");
    move(world, 0, last(world));
    assert_damage(world, QL_SEEN_MESSAGE_CHANGED);
}

static void unknown_chain_before_the_host(World *world)
{
    TaggedChain unknown = {&world->web, {{1}}, world->mode};
    chain_send(&unknown, 1);
    move(world, 9, 0);
    assert_loss(world, QL_SEEN_LINES_OF_UNKNOWN_CHAIN);
}

static void two_losses_of_the_files(World *world)
{
    insert(world, 1, "junk\n");
    insert(world, 5, "more junk\n");
    world->second_file = 3;
    g_assert_false(is_intact(world));
    g_assert_cmpuint(ql_where_file(world->events[QL_SEEN_LINES_UNSEALED].from), ==, 1);
    g_autoptr(GHashTable) both = world->ids;
    g_autoptr(GList) ids = g_hash_table_get_keys(both);
    world->ids = new_set();
    for (const GList *link = ids; link; link = link->next) {
        g_hash_table_add(world->rules.accepted, g_strdup(link->data));
        g_assert_false(is_intact(world));
        g_hash_table_remove_all(world->rules.accepted);
    }
}

/* Its last piece would pass for a line of another host. */
static void line_hidden_in_a_long_one(World *world)
{
    g_autoptr(QlKey) key = ql_key_narrow(&world->key, "web1", NULL, NULL);
    world->rules.key = key;
    add_unsealed(world, "printer", tagger_now, "");
    g_autofree char *start = g_ptr_array_steal_index(world->lines, 9);
    start[strlen(start) - 1] = '\0';
    g_autofree char *filling = g_strnfill(2 * QL_LINE_MAX - strlen(start), 'x');
    g_ptr_array_add(world->lines, g_strconcat(start, filling, start, "hidden\n", NULL));
    assert_loss(world, QL_SEEN_LINES_UNSEALED);
}

static void too_many_gaps(World *world)
{
    for (guint i = 0; i < 66000; i++) {
        world->chain.taken++;
        ql_state_advance(&world->chain.state, 1);
        chain_send(&world->chain, 1);
    }
    g_assert_cmpint(prove_with(world, (QlStreamObserver){world, on_restart, on_event}), ==,
                    QL_INCOMPLETE);
    g_assert_cmpuint(world->seen[QL_SEEN_TOO_COSTLY], ==, 1);
}

/* Order. */

static void days_in_reverse(World *world)
{
    next_day(world);
    next_day(world);
    for (guint i = 0; i < world->lines->len; i++)
        move(world, i, 0);
    g_assert_true(is_intact(world));
    g_assert_cmpuint(world->readings, ==, 2);
    set_until(world, NOON);
    g_assert_true(is_intact(world));
}

static void first_end_of_a_volume_counts(World *world)
{
    tagger_record(&world->web, (QlControl){QL_CONTROL_END, .next = 2});
    tagger_record(&world->web, (QlControl){QL_CONTROL_END, .next = 2});
    assert_damage(world, QL_SEEN_VOLUME_AFTER_END);
    move(world, 10, 9);
    assert_damage(world, QL_SEEN_VOLUME_AFTER_END);
}

static void first_close_of_a_chain_counts(World *world)
{
    chain_close(&world->chain, "stop");
    chain_close(&world->chain, "stop");
    assert_damage(world, QL_SEEN_PART_AFTER_CLOSE);
    move(world, 10, 9);
    assert_damage(world, QL_SEEN_PART_AFTER_CLOSE);
}

static void right_message_replaces_a_wrong_one(World *world)
{
    Tagger tagger;
    TaggedChain relay = add_host(world, &tagger, "relay1");
    insert(world, 2, world->lines->pdata[2]);
    edit(world, 2, "event", "Event");
    relay_line(world, &relay, 2);
    assert_loss(world, QL_SEEN_LINES_IMPERSONATED);
}

static void wrong_message_is_no_gap(World *world)
{
    edit(world, 2, "event", "Event");
    assert_damage(world, QL_SEEN_MESSAGE_CHANGED);
    g_assert_cmpuint(world->seen[QL_SEEN_FIRST_SEAL_WRONG] + world->seen[QL_SEEN_GAP], ==, 0);
    g_assert_cmpuint(world->events[QL_SEEN_MESSAGE_CHANGED].entries, ==, 1);
    g_assert_cmpint(world->events[QL_SEEN_MESSAGE_CHANGED].after, ==, NOON);
}

static void beat_with_only_the_label_right(World *world)
{
    world->chain.id.bytes[sizeof(QlId) - 1]++;
    chain_beat(&world->chain);
    assert_loss(world, QL_SEEN_LINES_OF_UNKNOWN_CHAIN);
}

static void close_that_encloses_junk(World *world)
{
    tagger_record(&world->web, (QlControl){QL_CONTROL_CLOSE, .enclosed = ql_span_of("junk")});
    restart(world);
    assert_damage(world, QL_SEEN_NO_CLOSE);
}

static void fault_of_one_stream(World *world)
{
    TaggedChain auth = tagger_open(&world->web, (QlControl){.mode = world->mode, .name = "auth"});
    world->web.extension = " new=1";
    chain_beat(&auth);
    assert_damage(world, QL_SEEN_LATER_CONTROL);
    assert_results(world, "web1/uplink=intact web1/auth=incomplete ");
}

static void no_pause_before_the_first_chain(World *world)
{
    world->rules.max_silence = 60;
    world->rules.since = NOON - DAY;
    chain_close(&world->chain, "stop");
    restart(world);
    g_assert_true(is_intact(world));
    g_assert_cmpuint(world->seen[QL_SEEN_NO_HOST_LIST], ==, 1);
    g_assert_cmpuint(world->seen[QL_SEEN_TOO_COSTLY], ==, 0);
    g_assert_cmpuint(world->readings, ==, 1);
}

static void records_alone(World *world)
{
    drop(world, 1, 8);
    tagger_now += 600;
    expect(world, "web1", NULL);
    assert_unproven(world, QL_SEEN_SILENT);
    assert_results(world, "web1/uplink=incomplete ");
    g_assert_cmpuint(world->seen[QL_SEEN_PAUSE] + world->seen[QL_SEEN_NO_HOST_LIST], ==, 0);
}

static void line_with_no_date_never_expires(World *world)
{
    world->rules.since = NOON;
    insert(world, 1, "junk\n");
    assert_loss(world, QL_SEEN_LINES_UNSEALED);
}

static void expired_line_that_was_converted(World *world)
{
    world->rules.since = NOON;
    add_unsealed(world, "web1", NOON - 1, "old\r");
    assert_noted(world, QL_SEEN_LINES_EXPIRED);
    edit(world, 9, "\r", "\x1b");
    assert_damage(world, QL_SEEN_NO_SEAL);
}

/* Listing. */

static char *path_of(const World *world, const char *name)
{
    return g_build_filename(world->dir, name, NULL);
}

/* How many files it gives, or -1 with an error. */
static int count_listed(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (gpointer)path);
    g_autoptr(GPtrArray) files = ql_stream_files_list(paths, &error);
    g_assert_true(!files != !error);
    return files ? (int)files->len : -1;
}

static void links_and_pipes(World *world)
{
    static const char *const links[][2] = {
        {"same", "1"}, {"here", "."}, {"dangling", "none"}, {"loop", "loop"}, {"through", "1/x"}};
    g_autoptr(GPtrArray) files = list_files(world);
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        g_autofree char *path = path_of(world, links[i][0]);
        g_assert_cmpint(symlink(links[i][1], path), ==, 0);
    }
    g_autofree char *pipe = path_of(world, "pipe");
    g_autofree char *dangling = path_of(world, "dangling");
    g_assert_cmpint(mkfifo(pipe, 0600), ==, 0);
    g_assert_cmpint(count_listed(world->dir), ==, 2);
    g_assert_cmpint(count_listed(pipe), ==, -1);
    g_assert_cmpint(count_listed(dangling), ==, -1);
}

static void too_deep(World *world)
{
    g_autofree char *path = path_of(world, "1/2/3/4/5/6/7/8/9/a/b/c/d/e/f/g");
    g_assert_cmpint(g_mkdir_with_parents(path, 0700), ==, 0);
    g_assert_cmpint(count_listed(world->dir), ==, -1);
    for (; strlen(path) > strlen(world->dir); *strrchr(path, '/') = '\0')
        g_assert_cmpint(g_rmdir(path), ==, 0);
}

static void text_after_the_listing(World *world)
{
    g_autoptr(GPtrArray) files = list_files(world);
    insert(world, world->lines->len, "half a line");
    write_lines(world, "2", 0, world->lines->len);
    set_until(world, tagger_now);
    g_autoptr(QlStreamProof) proof = ql_stream_proof_new(&world->rules, files, (QlReadingHooks){0});
    g_assert_true(ql_stream_proof_read(proof, NULL));
    g_assert_true(ql_stream_proof_is_settled(proof));
    g_assert_cmpint(conclude(world, proof), ==, QL_INTACT);
}

typedef struct {
    const char *name;
    void (*test)(World *world);
    QlMode mode;
    const char *ids; /* how World.accepted starts. Auditors keep ids, so they must never change. */
} Case;

static void run_case(gconstpointer data)
{
    const Case *test = data;
    World world;
    set_up(&world, test->mode);
    test->test(&world);
    QlIdText ids = ql_id_text(&world.accepted);
    ids.text[ql_is_zero(&world.accepted, sizeof(QlId)) ? 0 : 6] = '\0';
    g_assert_cmpstr(ids.text, ==, test->ids);
    tear_down(&world);
}

#define TAGS(test, ids)                                                                            \
    {                                                                                              \
#test, test, QL_MODE_TAGS, ids                                                             \
    }
#define AGGREGATE(test, ids)                                                                       \
    {                                                                                              \
#test, test, QL_MODE_AGGREGATE, ids                                                        \
    }
#define BOTH(test, tags_ids, aggregate_ids) TAGS(test, tags_ids), AGGREGATE(test, aggregate_ids)

static const Case cases[] = {
    BOTH(honest, "", ""),
    BOTH(reversed_with_copies, "", ""),
    BOTH(last_messages, "", ""),
    BOTH(overtaken_by_beat, "49887f", "bf8fb9"),
    BOTH(reordered_in_flight, "", ""),
    BOTH(not_in_flight_for_many_beats, "", ""),
    BOTH(not_in_flight_after_close, "", ""),
    TAGS(nothing_read, ""),
    TAGS(no_lines, ""),
    BOTH(one_reading_too_few, "", ""),
    TAGS(file_vanishes, ""),
    TAGS(broken_archive, ""),
    BOTH(changed_message, "", ""),
    BOTH(changed_copy, "", ""),
    BOTH(changed_fraction, "", ""),
    BOTH(other_host, "", ""),
    BOTH(garbled_seal, "", ""),
    BOTH(missing_message, "", ""),
    BOTH(missing_interval, "", ""),
    BOTH(message_after_close, "", ""),
    BOTH(beat_after_close, "", ""),
    BOTH(message_in_place_of_beat, "", ""),
    AGGREGATE(number_far_ahead, "bb2222"),
    AGGREGATE(number_too_early, "55a139"),
    BOTH(converted, "", ""),
    BOTH(relayed, "", ""),
    BOTH(changed_by_relay, "02c182", ""),
    TAGS(forged_number_at_relay, "e2a187"),
    BOTH(impersonated, "576fc9", "7211f6"),
    BOTH(forged_beat, "", ""),
    TAGS(forged_record, ""),
    TAGS(changed_header, ""),
    BOTH(forged_close, "", ""),
    TAGS(later_beat, ""),
    TAGS(later_record, ""),
    TAGS(forked, ""),
    TAGS(label_reused, ""),
    TAGS(unsealed_line, "945e4c"),
    BOTH(unsealed_line_of_sender, "587c39", "587c39"),
    TAGS(very_long_line, "f96908"),
    BOTH(declared_unsealed, "424243", "424243"),
    BOTH(unknown_chain, "6841fb", "540e6d"),
    BOTH(key_for_one_host, "ce4e87", "ce4e87"),
    BOTH(killed, "6c1ca5", "de1330"),
    BOTH(power_loss, "9ff99d", "e376a4"),
    BOTH(no_close, "", ""),
    TAGS(missing_record, ""),
    TAGS(missing_last_record, ""),
    TAGS(volume_with_no_end, ""),
    TAGS(record_after_end, ""),
    TAGS(missing_volume, ""),
    TAGS(skipped_volume, ""),
    TAGS(no_stream, ""),
    BOTH(starts_within_chain, "f482da", "929488"),
    BOTH(starts_at_window, "f1d37f", "f1d37f"),
    BOTH(first_day_missing, "ad0d7b", "d55591"),
    BOTH(chain_before_files, "874ffb", "874ffb"),
    BOTH(expiry_excuses_absence, "", ""),
    BOTH(expiry_excuses_no_change, "", ""),
    AGGREGATE(new_date_in_old_interval, "ff0214"),
    TAGS(window_after_its_end, ""),
    TAGS(until_before_start, ""),
    BOTH(silent, "fead11", "fead11"),
    BOTH(silent_after_stop, "b55134", "b55134"),
    TAGS(nothing_in_window, "fead11"),
    TAGS(time_ahead, "e27aae"),
    BOTH(time_past_its_day, "b06848", "b06848"),
    TAGS(pause_between_beats, "c8c2fb"),
    TAGS(pause_between_chains, "6c44d1"),
    BOTH(absent_stream, "ca7dfc", "ca7dfc"),
    BOTH(absent_stream_that_closed, "ca7dfc", "ca7dfc"),
    TAGS(absent_host, ""),
    TAGS(unexpected_installation, "b255bc"),
    BOTH(accepted_silence_is_no_presence, "fead11", "fead11"),
    BOTH(expired_installation, "fead11", "fead11"),
    BOTH(expired_installation_with_change, "", ""),
    BOTH(expired_keys_in_use, "8543eb", "70a6dd"),
    TAGS(only_the_last_chain_is_in_flight, ""),
    TAGS(closed_chain_is_not_in_flight, ""),
    BOTH(gap_is_described, "", ""),
    BOTH(crash_with_two_gaps, "9cabb1", "03225d"),
    BOTH(kill_with_two_gaps, "4be7ce", "7f56f6"),
    BOTH(front_ends_at_a_right_interval, "22fc25", "22fc25"),
    TAGS(emptied_chain, ""),
    TAGS(early_lines_reach_the_window, "2f02f5"),
    TAGS(installation_reaches_the_window, "a1cbee"),
    TAGS(absent_stream_from_the_future, "ca7dfc"),
    TAGS(absent_stream_with_two_chains, "ca7dfc"),
    BOTH(silent_beside_a_live_stream, "052434", "ab93c5"),
    TAGS(tag_removed, ""),
    BOTH(sealer_renamed, "", ""),
    TAGS(sealer_named_needlessly, ""),
    TAGS(wrong_seal_added, ""),
    TAGS(unknown_seal_added, "141191"),
    TAGS(relayed_control, ""),
    TAGS(data_added_to_control, ""),
    TAGS(garbled_control, ""),
    TAGS(close_outside_the_ledger, ""),
    TAGS(wrong_key, ""),
    BOTH(interval_starts_elsewhere, "", ""),
    BOTH(message_before_a_judged_interval, "", ""),
    TAGS(later_chain, ""),
    BOTH(same_label_on_two_hosts, "", ""),
    TAGS(chain_of_another_installation, ""),
    TAGS(lost_after_close, ""),
    TAGS(key_for_one_installation, "5d7022"),
    TAGS(key_for_a_long_name, "551200"),
    TAGS(garbled_lines_of_other_hosts, ""),
    TAGS(address_has_no_short_name, ""),
    TAGS(own_short_name, ""),
    TAGS(impersonated_by_long_name, "d4e787"),
    TAGS(marked_as_unsealed, "456eb7"),
    TAGS(expired_chain_opened_late, ""),
    TAGS(unknown_chain_before_the_host, "6841fb"),
    TAGS(two_losses_of_the_files, ""),
    TAGS(line_hidden_in_a_long_one, "ccb2a1"),
    TAGS(too_many_gaps, ""),
    TAGS(links_and_pipes, ""),
    TAGS(too_deep, ""),
    TAGS(text_after_the_listing, ""),
    TAGS(days_in_reverse, ""),
    TAGS(first_end_of_a_volume_counts, ""),
    TAGS(first_close_of_a_chain_counts, ""),
    TAGS(right_message_replaces_a_wrong_one, "02c182"),
    TAGS(wrong_message_is_no_gap, ""),
    TAGS(beat_with_only_the_label_right, "e88b9b"),
    TAGS(close_that_encloses_junk, ""),
    TAGS(fault_of_one_stream, ""),
    TAGS(no_pause_before_the_first_chain, ""),
    TAGS(records_alone, "e4afcd"),
    TAGS(expired_line_that_was_converted, ""),
    TAGS(line_with_no_date_never_expires, "945e4c"),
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
