/* How the parts of one chain, and the gaps between them, are counted. */
#include "prove/stream/chain-gaps.h"

#define NOON INT64_C(1740830400)

/* One chain under an aggregate, opened at noon on its sender's first day. */
typedef struct {
    QlKey key;
    QlStreamRules rules;
    QlSenders *senders;
    QlReceivedChain *chain;
    guint seen[QL_SEEN_KINDS];
    const QlLoss *loss; /* the last */
} World;

static void on_event(gpointer data, const QlStreamEvent *event)
{
    World *world = data;
    world->seen[event->kind]++;
    if (event->loss)
        world->loss = event->loss;
}

static void set_up(World *world, gconstpointer unused G_GNUC_UNUSED)
{
    static const QlSendersCalls calls = {0};
    *world = (World){{QL_KEY_FLEET},
                     {&world->key, QL_NO_TIME, NOON + 60, .observer = {world, .tell = on_event}}};
    world->senders = ql_senders_new(&world->key, &calls, NULL);
    QlSender *sender = ql_sender_new(world->senders, "web1", &(QlId){0}, &(QlOuter){0});
    sender->epoch = NOON / QL_DAY_SECONDS;
    struct QlOpening opening = {QL_MODE_AGGREGATE, ql_record_rank(1, 1), 60, .time = NOON};
    world->chain =
        ql_received_add_chain(ql_sender_stream(sender, "uplink"), &opening, &(QlBlock){0});
    world->chain->facts.has_original = true;
}

static void tear_down(World *world, gconstpointer unused G_GNUC_UNUSED)
{
    ql_senders_free(world->senders);
}

static void append(World *world, QlPart part)
{
    g_assert_true(ql_positions_restore(&world->chain->arrived, &part));
    ql_received_count(world->chain, part.last, part.kind != QL_PART_DATA);
    if (part.kind != QL_PART_DATA)
        world->chain->facts.last_control = part.last;
}

/* Returns the time up to which the chain is proven. */
static gint64 count(World *world)
{
    bool is_at_front = true;
    return ql_chain_gaps_count(&world->rules, world->chain, &is_at_front, &(QlLateStart){0});
}

static guint64 counted(const World *world)
{
    return world->chain->stream->totals.counted;
}

#define CASE(name) static void name(World *world, gconstpointer unused G_GNUC_UNUSED)

CASE(messages_after_a_late_start_are_no_loss_of_their_own)
{
    world->chain->facts.has_original = false;
    append(world, (QlPart){5000, 5001, QL_PART_DATA, 2});
    append(world, (QlPart){5002, 5002, QL_PART_CONTROL, .time = NOON + 20});
    count(world);
    g_assert_null(world->loss);
    g_assert_cmpuint(world->chain->host->totals.due, ==, 5001);
}

CASE(entry_with_no_time_keeps_the_last)
{
    append(world, (QlPart){0, 4, .time = NOON + 20});
    append(world, (QlPart){6, 6, QL_PART_CONTROL, 4});
    append(world, (QlPart){8, 8, QL_PART_DATA, 1});
    g_assert_cmpint(count(world), ==, NOON + 20);
}

CASE(proof_ends_at_the_first_gap_in_flight)
{
    world->chain->facts.displacement = 1;
    append(world, (QlPart){2, 2, QL_PART_CONTROL, .time = NOON + 20});
    append(world, (QlPart){4, 4, QL_PART_CONTROL, 2, .time = NOON + 40});
    g_assert_cmpint(count(world), ==, NOON);
    g_assert_cmpuint(world->seen[QL_SEEN_GAP_IN_FLIGHT], ==, 1);
}

CASE(expired_chain_does_not_start_late)
{
    world->rules.since = world->rules.until = NOON + 2 * QL_DAY_SECONDS;
    world->chain->facts.has_original = false;
    append(world, (QlPart){3, 3, QL_PART_CONTROL, .time = NOON + 20});
    count(world);
    g_assert_cmpuint(world->chain->host->totals.due, ==, 0);
}

/* Auditors keep ids, so what goes into one is part of the format. */
CASE(lost_key_after_whole_intervals_is_named_by_its_position)
{
    append(world, (QlPart){0, 4, .time = NOON + 20});
    world->chain->facts.ending = QL_ENDING_LOST;
    count(world);
    QlId identity = world->chain->opening.id;
    ql_checksum_add(&identity, ql_span("\4\0\0\0", 4));
    g_autoptr(QlLosses) losses = ql_losses_new(QL_STREAM_SCOPE);
    const QlLoss *expected =
        ql_losses_add(losses, QL_LOSS_POWER, ql_id_text(&identity).text, "web1/uplink");
    g_assert_nonnull(world->loss);
    g_assert_cmpstr(world->loss->id.text, ==, expected->id.text);
}

CASE(end_of_a_later_release_is_not_counted)
{
    world->chain->opening.is_extended = true;
    count(world);
    g_assert_cmpuint(counted(world), ==, world->chain->stream->totals.due);
    world->chain->opening.is_extended = false;
    count(world);
    g_assert_cmpuint(counted(world), ==, world->chain->stream->totals.due + 1);
}

static void add_case(const char *name, void (*run)(World *, gconstpointer))
{
    g_autofree char *path = g_strconcat("/prove-stream/chain-gaps/", name, NULL);
    g_test_add(g_strdelimit(path, "_", '-'), World, NULL, set_up, run, tear_down);
}

#define ADD(name) add_case(#name, name)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD(messages_after_a_late_start_are_no_loss_of_their_own);
    ADD(entry_with_no_time_keeps_the_last);
    ADD(proof_ends_at_the_first_gap_in_flight);
    ADD(expired_chain_does_not_start_late);
    ADD(lost_key_after_whole_intervals_is_named_by_its_position);
    ADD(end_of_a_later_release_is_not_counted);
    return g_test_run();
}
