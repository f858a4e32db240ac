/* What each control message turns out to be, for an audit and for a collector. */
#include "prove/stream/controls.h"
#include "tagger.h"

#define NOON INT64_C(1740830400)
#define UPLINK ((QlControl){.mode = QL_MODE_TAGS, .name = "uplink"})
/* More volumes, and more positions, than are stepped over for nothing. */
#define FAR_VOLUME 70
#define FAR_POSITION 5000

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
time_t __wrap_time(time_t *out);

time_t __wrap_time(time_t *out G_GNUC_UNUSED)
{
    return tagger_now;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

typedef enum { AUDIT, COLLECTOR } Role;

/* It starts with web1, which has sent nothing, and which a collector has enrolled. */
typedef struct {
    QlKey key;
    GPtrArray *lines;
    Tagger web;
    QlSendersCalls calls;
    QlSenders *senders;
    guint faults, unknown_ends;
} World;

static void on_fault(gpointer data, const QlStreamEvent *fault G_GNUC_UNUSED)
{
    ((World *)data)->faults++;
}

static void on_ended_unknown(gpointer data, guint64 label G_GNUC_UNUSED)
{
    ((World *)data)->unknown_ends++;
}

static QlText text_of(const char *text)
{
    return ql_text_of_span(ql_span_of(text));
}

static void enroll(World *world, const Tagger *tagger)
{
    QlKey own = world->key;
    QlOuter outer = {0};
    own.installation = tagger->installation;
    g_strlcpy(own.host, tagger->host, sizeof own.host);
    ql_keytree_first_outer(&own, QL_TREE_SEALING, QL_BRANCH_STREAMS, &outer.outer);
    ql_sender_new(world->senders, tagger->host, &tagger->installation, &outer);
}

static QlSender *sender_of(const World *world, const char *name)
{
    const QlHost *host = ql_senders_find_host(world->senders, text_of(name), false);
    g_assert_nonnull(host);
    return host->senders->pdata[0];
}

static QlReceivedVolume *volume_at(const World *world, guint index)
{
    return sender_of(world, "web1")->volumes->pdata[index];
}

static QlReceivedChain *received(const World *world)
{
    return ql_received_last_chain(sender_of(world, "web1")->streams->pdata[0]);
}

static guint last(const World *world)
{
    return world->lines->len - 1;
}

/* A line's place is its index. */
static void assert_line(World *world, guint index, QlSealStatus status)
{
    const char *line = world->lines->pdata[index];
    QlMessage message;
    QlData data;
    g_assert_true(ql_line_parse(ql_span(line, strlen(line) - 1), &message, &data));
    QlSealCheck check = ql_control_check(world->senders, &(QlArriving){&message, &data, index});
    g_assert_cmpint(check.status, ==, status);
}

static void assert_last(World *world, QlSealStatus status)
{
    assert_line(world, last(world), status);
}

static void edit_last(World *world, const char *old, const char *new)
{
    GString *line = g_string_new(world->lines->pdata[last(world)]);
    g_assert_cmpuint(g_string_replace(line, old, new, 1), ==, 1);
    g_ptr_array_remove_index(world->lines, last(world));
    g_ptr_array_add(world->lines, g_string_free(line, FALSE));
}

static TaggedChain open_chain(World *world)
{
    TaggedChain chain = tagger_open(&world->web, UPLINK);
    assert_last(world, QL_SEAL_RIGHT);
    return chain;
}

static void beat_later(TaggedChain *chain, gint64 seconds)
{
    tagger_now += seconds;
    chain_beat(chain);
}

/* A record that changes no chain. */
static void add_record(Tagger *tagger)
{
    tagger_record(tagger, (QlControl){QL_CONTROL_LOST, .chain = tagger->installation});
}

/* An entry of web1 with a right proof, for a test to send in a way that no sender does. */
static GString *sign(QlControl control, const QlBlock *state, const char *old, const char *new)
{
    GString *text = g_string_new(NULL);
    g_strlcpy(control.host, "web1", sizeof control.host);
    control.time = tagger_now;
    ql_control_write(&control, text);
    if (old)
        g_assert_cmpuint(g_string_replace(text, old, new, 1), ==, 1);
    ql_proof_append(text, (QlPlace){state, control.position, QL_USE_CONTROL},
                    ql_control_is_record(&control) ? NULL : &(QlBlock){0});
    return text;
}

static void add_control(World *world, const char *host, const GString *text)
{
    g_autofree char *time = ql_time_format(tagger_now);
    g_ptr_array_add(world->lines,
                    g_strdup_printf("<46>1 %s %s quicklog - - - %s\n", time, host, text->str));
}

static QlControl first_entry(const TaggedChain *chain, QlControlKind kind)
{
    return (QlControl){kind, .chain = chain->id, .position = 1, .before = NOON, .why = "stop"};
}

static void close_with(World *world, const GString *enclosed)
{
    tagger_record(&world->web,
                  (QlControl){QL_CONTROL_CLOSE, .enclosed = ql_span(enclosed->str, enclosed->len)});
    assert_last(world, QL_SEAL_RIGHT);
}

/* Checkpoints. */

static void late_beat_is_not_the_last(World *world)
{
    TaggedChain chain = open_chain(world);
    beat_later(&chain, 20);
    beat_later(&chain, 20);
    assert_line(world, 2, QL_SEAL_RIGHT);
    assert_line(world, 1, QL_SEAL_RIGHT);
    g_assert_cmpuint(received(world)->facts.last_control, ==, 2);
    g_assert_cmpint(received(world)->facts.last_time, ==, NOON + 40);
}

static void only_beats_well_apart_give_an_order(World *world)
{
    TaggedChain chain = open_chain(world);
    beat_later(&chain, 20);
    assert_last(world, QL_SEAL_RIGHT);
    beat_later(&chain, 9);
    assert_last(world, QL_SEAL_RIGHT);
    g_assert_cmpuint(received(world)->facts.older, ==, 0);
    beat_later(&chain, 1);
    assert_last(world, QL_SEAL_RIGHT);
    g_assert_cmpuint(received(world)->facts.older, ==, 1);
}

static void beat_shows_that_its_stream_is_here(World *world)
{
    TaggedChain chain = open_chain(world);
    g_assert_false(received(world)->stream->is_present);
    beat_later(&chain, 20);
    assert_last(world, QL_SEAL_RIGHT);
    g_assert_true(received(world)->stream->is_present);
    g_assert_true(received(world)->facts.has_traffic);
}

static void beat_comes_twice(World *world)
{
    TaggedChain chain = open_chain(world);
    beat_later(&chain, 20);
    assert_last(world, QL_SEAL_RIGHT);
    assert_last(world, QL_SEAL_ERASED);
}

static void beats_around_a_close(World *world)
{
    TaggedChain chain = open_chain(world);
    beat_later(&chain, 20);
    chain_close(&chain, "stop");
    assert_last(world, QL_SEAL_RIGHT);
    assert_line(world, 1, QL_SEAL_RIGHT);
    beat_later(&chain, 20);
    assert_last(world, QL_SEAL_WRONG);
}

static void far_beat_with_no_credit(World *world)
{
    TaggedChain chain = open_chain(world);
    chain.taken = FAR_POSITION;
    chain_beat(&chain);
    world->senders->shared.credit = 0;
    assert_last(world, QL_SEAL_UNTRIED);
}

static void unknown_chain_with_another_header(World *world)
{
    TaggedChain chain = tagger_open(&world->web, UPLINK);
    chain_beat(&chain);
    edit_last(world, "T12:", "T13:");
    assert_last(world, QL_SEAL_UNKNOWN);
}

static void chain_of_a_later_release(World *world)
{
    world->web.extension = " later=1";
    TaggedChain chain = open_chain(world);
    beat_later(&chain, 20);
    assert_last(world, QL_SEAL_UNTRIED);
    tagger_record(&world->web, (QlControl){QL_CONTROL_LOST, .chain = chain.id});
    assert_last(world, QL_SEAL_RIGHT);
    g_assert_cmpuint(received(world)->facts.ending, ==, QL_ENDING_NONE);
}

/* The ends of chains. */

/* Every stream carries it, so it does not show how far back this one's messages reach. */
static void close_does_not_reach_back(World *world)
{
    TaggedChain chain = tagger_open(&world->web, UPLINK);
    edit_last(world, " quicklog - - ", " quicklog - again ");
    assert_last(world, QL_SEAL_RIGHT);
    tagger_now += 100;
    chain_close(&chain, "stop");
    assert_last(world, QL_SEAL_RIGHT);
    g_assert_cmpint(sender_of(world, "web1")->earliest, ==, NOON + 100);
}

static void last_entry_outside_a_close(World *world)
{
    TaggedChain chain = open_chain(world);
    QlControl entry = first_entry(&chain, QL_CONTROL_LAST);
    g_autoptr(GString) own = sign(entry, &chain.state, NULL, NULL);
    add_control(world, "web1", own);
    assert_last(world, QL_SEAL_WRONG);
    g_autoptr(GString) other = sign(entry, &chain.state, "web1", "db2");
    add_control(world, "db2", other);
    assert_last(world, QL_SEAL_UNCOVERED);
}

static void close_needs_a_whole_last_entry(World *world)
{
    TaggedChain chain = open_chain(world);
    QlControl entry = first_entry(&chain, QL_CONTROL_LAST);
    g_autoptr(GString) malformed = sign(entry, &chain.state, " why=", " how=");
    g_autoptr(GString) beat =
        sign(first_entry(&chain, QL_CONTROL_CHECKPOINT), &chain.state, NULL, NULL);
    g_autoptr(GString) whole = sign(entry, &chain.state, NULL, NULL);
    close_with(world, malformed);
    close_with(world, beat);
    g_assert_cmpuint(received(world)->arrived.top->last, ==, 0);
    close_with(world, whole);
    g_assert_cmpuint(received(world)->facts.close, ==, 1);
    g_assert_cmpuint(world->faults, ==, 0);
}

static void end_of_an_unknown_chain(World *world)
{
    TaggedChain chain = open_chain(world);
    add_record(&world->web);
    assert_last(world, QL_SEAL_RIGHT);
    world->calls.ended_unknown = on_ended_unknown;
    chain_close(&chain, "stop");
    assert_last(world, QL_SEAL_RIGHT);
    g_assert_cmpuint(world->unknown_ends, ==, 0);
    add_record(&world->web);
    assert_last(world, QL_SEAL_RIGHT);
    g_assert_cmpuint(world->unknown_ends, ==, 1);
}

/* Records. */

static void copies_of_an_open_record(World *world)
{
    open_chain(world);
    assert_last(world, QL_SEAL_RIGHT);
    edit_last(world, "metronome=60", "metronome=61");
    assert_last(world, QL_SEAL_ERASED);
}

static void later_kind_ends_no_volume(World *world)
{
    QlControl record = {QL_CONTROL_LOST, world->web.installation, .epoch = world->web.epoch,
                        .volume = 1, .position = 1};
    g_autoptr(GString) text = sign(record, &world->web.state, "stream-lost", "stream-later");
    add_control(world, "web1", text);
    assert_last(world, QL_SEAL_RIGHT);
    g_assert_cmpuint(world->faults, ==, 1);
    g_assert_cmpuint(volume_at(world, 0)->facts.end, ==, 0);
}

static void each_epoch_has_its_own_keys(World *world)
{
    tagger_now += QL_DAY_SECONDS;
    Tagger again = tagger_new(&world->key, "web1", world->lines);
    g_assert_true(ql_id_equal(&again.installation, &world->web.installation));
    add_record(&world->web);
    assert_last(world, QL_SEAL_RIGHT);
    add_record(&again);
    assert_last(world, QL_SEAL_RIGHT);
    g_assert_cmpuint(sender_of(world, "web1")->host->senders->len, ==, 2);
}

static void host_that_is_not_enrolled(World *world)
{
    Tagger db = tagger_new(&world->key, "db2", world->lines);
    add_record(&db);
    assert_last(world, QL_SEAL_UNCOVERED);
    g_assert_false(ql_senders_covers(world->senders, text_of("db2")));
    g_assert_true(ql_senders_covers(world->senders, text_of("web1")));
}

static void earlier_volume_comes_later(World *world)
{
    add_record(&world->web);
    tagger_enter(&world->web, 3);
    add_record(&world->web);
    assert_line(world, 1, QL_SEAL_RIGHT);
    assert_line(world, 0, world->senders->key ? QL_SEAL_RIGHT : QL_SEAL_ERASED);
    g_assert_cmpuint(sender_of(world, "web1")->outer->volume, ==, 4);
}

static void only_a_far_volume_needs_credit(World *world)
{
    world->senders->shared.credit = -1;
    add_record(&world->web);
    assert_last(world, QL_SEAL_RIGHT);
    tagger_now += FAR_VOLUME * QL_DAY_SECONDS;
    tagger_enter(&world->web, FAR_VOLUME);
    add_record(&world->web);
    assert_last(world, QL_SEAL_UNTRIED);
    world->senders->shared.credit = 0;
    assert_last(world, QL_SEAL_RIGHT);
}

/* A collector would erase the keys of all the volumes before it. */
static void volume_far_in_the_future(World *world)
{
    tagger_enter(&world->web, FAR_VOLUME);
    add_record(&world->web);
    assert_last(world, world->senders->key ? QL_SEAL_RIGHT : QL_SEAL_UNTRIED);
}

static void far_record_with_no_credit(World *world)
{
    open_chain(world);
    world->web.records = FAR_POSITION;
    add_record(&world->web);
    world->senders->shared.credit = 0;
    assert_last(world, QL_SEAL_UNTRIED);
}

static void only_the_first_volume_may_start_unseen(World *world)
{
    for (guint volume = 1; volume <= 2; volume++) {
        for (guint i = 0; i < 3; i++)
            add_record(&world->web);
        assert_last(world, QL_SEAL_RIGHT);
        tagger_turn(&world->web, volume + 1);
    }
    g_assert_cmpuint(volume_at(world, 0)->arrived.unchecked, ==, 2);
    g_assert_cmpuint(volume_at(world, 1)->arrived.unchecked, ==, 0);
}

/* The table of senders. */

static void rewinding_forgets_records(World *world)
{
    open_chain(world);
    g_assert_cmpuint(volume_at(world, 0)->arrived.top->last, ==, 1);
    ql_senders_rewind(world->senders);
    g_assert_cmpuint(volume_at(world, 0)->arrived.top->last, ==, 0);
}

static void chain_outlasts_another_with_its_label(World *world)
{
    TaggedChain chain = open_chain(world);
    Tagger db = tagger_new(&world->key, "db2", world->lines);
    QlControl record = UPLINK;
    record.chain = chain.id;
    enroll(world, &db);
    tagger_open(&db, record);
    assert_last(world, QL_SEAL_RIGHT);
    ql_sender_remove(sender_of(world, "db2"));
    beat_later(&chain, 20);
    assert_last(world, QL_SEAL_RIGHT);
}

static void name_too_long_for_a_host(World *world)
{
    g_autofree char *name = g_strnfill(16 * QL_HOST_MAX, 'a');
    g_assert_null(ql_senders_find_host(world->senders, text_of(name), true));
}

typedef struct {
    const char *name;
    void (*run)(World *world);
    Role role;
} Case;

static void run_case(gconstpointer data)
{
    const Case *chosen = data;
    tagger_now = NOON;
    World world = {{QL_KEY_FLEET}, g_ptr_array_new_with_free_func(g_free), .calls = {on_fault}};
    world.web = tagger_new(&world.key, "web1", world.lines);
    world.senders = ql_senders_new(chosen->role == AUDIT ? &world.key : NULL, &world.calls, &world);
    if (chosen->role == COLLECTOR)
        enroll(&world, &world.web);
    chosen->run(&world);
    ql_senders_free(world.senders);
    g_ptr_array_unref(world.lines);
}

#define CASE(run, role)                                                                            \
    {                                                                                              \
#run, run, role                                                                            \
    }
#define BOTH(run) CASE(run, AUDIT), CASE(run, COLLECTOR)

static const Case cases[] = {
    BOTH(late_beat_is_not_the_last),
    CASE(only_beats_well_apart_give_an_order, AUDIT),
    BOTH(beat_shows_that_its_stream_is_here),
    CASE(beat_comes_twice, COLLECTOR),
    CASE(beats_around_a_close, COLLECTOR),
    CASE(far_beat_with_no_credit, COLLECTOR),
    BOTH(unknown_chain_with_another_header),
    BOTH(chain_of_a_later_release),
    CASE(close_does_not_reach_back, AUDIT),
    CASE(last_entry_outside_a_close, COLLECTOR),
    BOTH(close_needs_a_whole_last_entry),
    BOTH(end_of_an_unknown_chain),
    CASE(copies_of_an_open_record, COLLECTOR),
    BOTH(later_kind_ends_no_volume),
    CASE(each_epoch_has_its_own_keys, AUDIT),
    CASE(host_that_is_not_enrolled, COLLECTOR),
    BOTH(earlier_volume_comes_later),
    BOTH(only_a_far_volume_needs_credit),
    BOTH(volume_far_in_the_future),
    CASE(far_record_with_no_credit, COLLECTOR),
    CASE(only_the_first_volume_may_start_unseen, COLLECTOR),
    CASE(rewinding_forgets_records, AUDIT),
    CASE(chain_outlasts_another_with_its_label, COLLECTOR),
    CASE(name_too_long_for_a_host, AUDIT),
};

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strdup_printf("/prove-stream-controls/%s/%s", cases[i].name,
                                                cases[i].role == AUDIT ? "audit" : "collector");
        g_test_add_data_func(g_strdelimit(path, "_", '-'), &cases[i], run_case);
    }
    return g_test_run();
}
