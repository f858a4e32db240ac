/* What single lines, and the seals in them, mean for an audit of streams. */
#include "prove/stream/lines.h"
#include "prove/stream/messages.h"
#include "tagger.h"

#define NOON INT64_C(1740830400)
#define MOST_GROUPS 65536

typedef struct {
    Tagger tagger;
    TaggedChain chain;
    guint open; /* the index of its open record */
} Host;

/* No line is checked until a case takes it. */
typedef struct {
    QlKey fleet, key;
    QlStreamRules rules;
    QlLineChecker checker;
    QlSubtotal totals;
    GPtrArray *lines;
    QlWhere where;
    GArray *events;
    Host web, relay;
} World;

static void on_event(gpointer data, const QlStreamEvent *event)
{
    g_array_append_vals(((World *)data)->events, event, 1);
}

static void open_host(World *world, Host *host, const char *name, QlControl record)
{
    g_strlcpy(record.name, "uplink", sizeof record.name);
    host->open = world->lines->len;
    host->tagger = tagger_new(&world->fleet, name, world->lines);
    host->chain = tagger_open(&host->tagger, record);
}

static void open_tagged(World *world, Host *host, const char *name)
{
    open_host(world, host, name, (QlControl){.mode = QL_MODE_TAGS});
}

static void set_up(World *world, gconstpointer unused G_GNUC_UNUSED)
{
    tagger_now = NOON;
    *world = (World){{QL_KEY_FLEET},
                     {QL_KEY_FLEET},
                     {&world->key, QL_NO_TIME, NOON, .observer = {world, .tell = on_event}},
                     .totals.scope = "files",
                     .lines = g_ptr_array_new_with_free_func(g_free),
                     .events = g_array_new(FALSE, FALSE, sizeof(QlStreamEvent))};
    ql_line_checker_init(&world->checker, &world->rules);
    ql_line_checker_rewind(&world->checker, &world->totals);
    open_tagged(world, &world->web, "web1");
    open_tagged(world, &world->relay, "relay");
}

static void tear_down(World *world, gconstpointer unused G_GNUC_UNUSED)
{
    ql_line_checker_clear(&world->checker);
    ql_subtotal_reset(&world->totals);
    g_ptr_array_unref(world->lines);
    g_array_unref(world->events);
}

static char *last_line(const World *world)
{
    return world->lines->pdata[world->lines->len - 1];
}

static QlSpan without_lf(const char *line)
{
    return ql_span(line, strlen(line) - 1);
}

static bool take(World *world, const char *line)
{
    return ql_line_checker_take(&world->checker, without_lf(line), ++world->where);
}

static bool take_last(World *world)
{
    return take(world, last_line(world));
}

static QlReceivedChain *take_open(World *world, const Host *host)
{
    g_assert_true(take(world, world->lines->pdata[host->open]));
    QlReceivedChain *chain =
        ql_senders_find_chain(world->checker.senders, ql_seal_label(&host->chain.id),
                              ql_text_of_span(ql_span_of(host->tagger.host)));
    g_assert_nonnull(chain);
    return chain;
}

static void add_edited(World *world, const char *line, const char *old, const char *new)
{
    GString *edited = g_string_new(line);
    g_assert_cmpuint(g_string_replace(edited, old, new, 1), ==, 1);
    g_ptr_array_add(world->lines, g_string_free(edited, FALSE));
}

static void change_last(World *world)
{
    add_edited(world, last_line(world), "event", "Event");
}

static void count_unknown(World *world)
{
    const QlLineChecker *checker = &world->checker;
    ql_unknown_lines_count(checker->unknown, &world->rules, checker->senders, checker->unmet);
}

static const QlStreamEvent *event_at(const World *world, guint index)
{
    g_assert_cmpuint(index, <, world->events->len);
    return &g_array_index(world->events, QlStreamEvent, index);
}

static void assert_only_event(World *world, QlSeen kind)
{
    count_unknown(world);
    g_assert_cmpuint(world->events->len, ==, 1);
    g_assert_cmpint(event_at(world, 0)->kind, ==, kind);
}

#define CASE(name) static void name(World *world, gconstpointer unused G_GNUC_UNUSED)

/* Further readings. */

CASE(twin_chain_needs_another_reading)
{
    Host db;
    open_host(world, &db, "db2", (QlControl){.mode = QL_MODE_TAGS, .chain = world->web.chain.id});
    take_open(world, &world->web);
    g_assert_false(world->checker.needs_again);
    take_open(world, &db);
    g_assert_true(world->checker.needs_again);
}

static bool early_line_needs_again(World *world, gint64 since)
{
    world->rules.since = since;
    chain_send(&world->web.chain, 1);
    g_assert_true(take_last(world));
    take_open(world, &world->web);
    return world->checker.needs_again;
}

CASE(expired_line_of_a_current_chain_is_read_again)
{
    g_assert_true(early_line_needs_again(world, NOON + 1));
}

CASE(expired_line_of_an_expired_chain_is_not_read_again)
{
    g_assert_false(early_line_needs_again(world, NOON + 2 * QL_DAY_SECONDS));
}

CASE(expired_line_that_names_a_later_host_is_not_read_again)
{
    world->rules.since = NOON + 1;
    take_open(world, &world->relay);
    chain_send_as(&world->relay.chain, "web1");
    g_assert_true(take_last(world));
    take_open(world, &world->web);
    g_assert_false(world->checker.needs_again);
}

CASE(copy_that_cannot_be_remembered_is_not_settled)
{
    Host db;
    open_host(world, &db, "db2", (QlControl){.mode = QL_MODE_AGGREGATE});
    take_open(world, &db);
    for (guint32 position = 1; ql_copies_compare(world->checker.copies, world, position,
                                                 &(QlBlock){0}, true) != QL_COPY_TOO_MANY;)
        position += 256;
    chain_send(&db.chain, 1);
    g_assert_true(take_last(world));
    g_assert_false(world->checker.needs_again);
    g_assert_true(take_last(world));
    g_assert_true(world->checker.needs_again);
}

/* Right and wrong seals. */

CASE(message_makes_its_stream_present)
{
    const QlReceivedChain *chain = take_open(world, &world->web);
    g_assert_false(chain->stream->is_present);
    chain_send(&world->web.chain, 1);
    g_assert_true(take_last(world));
    g_assert_true(chain->stream->is_present);
    g_assert_true(chain->facts.has_traffic);
}

CASE(wrong_copy_is_due_in_its_stream_and_takes_no_position)
{
    const QlReceivedChain *chain = take_open(world, &world->web);
    chain_send(&world->web.chain, 1);
    g_assert_true(take_last(world));
    change_last(world);
    g_assert_false(take_last(world));
    g_assert_cmpuint(chain->stream->totals.due, ==, chain->stream->totals.counted + 1);
    g_assert_cmpuint(chain->arrived.top->kind, ==, QL_PART_DATA);
}

CASE(record_under_another_name_is_due_in_its_own_host)
{
    const QlHost *web = take_open(world, &world->web)->host;
    const QlHost *relay = take_open(world, &world->relay)->host;
    add_edited(world, world->lines->pdata[world->web.open], " web1 ", " relay ");
    g_assert_false(take_last(world));
    g_assert_cmpuint(web->totals.due, ==, web->totals.counted + 1);
    g_assert_cmpuint(relay->totals.due, ==, relay->totals.counted);
}

/* Adds the relay's seal to the last line, with a key that is not the relay's. */
static void relay_wrongly(World *world)
{
    ql_state_advance(&world->relay.chain.state, 1);
    chain_relay(&world->relay.chain, last_line(world));
}

CASE(wrong_seal_after_a_right_one)
{
    take_open(world, &world->web);
    take_open(world, &world->relay);
    chain_send(&world->web.chain, 1);
    relay_wrongly(world);
    g_assert_false(take_last(world));
    assert_only_event(world, QL_SEEN_MESSAGE_CHANGED);
}

CASE(wrong_seal_after_an_unknown_one)
{
    take_open(world, &world->relay);
    chain_send(&world->web.chain, 1);
    relay_wrongly(world);
    g_assert_false(take_last(world));
    assert_only_event(world, QL_SEEN_MESSAGE_CHANGED);
}

CASE(wrong_seal_before_an_unknown_one)
{
    take_open(world, &world->web);
    chain_send(&world->web.chain, 1);
    change_last(world);
    chain_relay(&world->relay.chain, last_line(world));
    g_assert_false(take_last(world));
    assert_only_event(world, QL_SEEN_MESSAGE_CHANGED);
}

CASE(covered_wrong_seal_is_left_to_report)
{
    Host outer;
    open_tagged(world, &outer, "outer");
    const QlReceivedChain *chain = take_open(world, &world->web);
    take_open(world, &world->relay);
    chain_send(&world->web.chain, 1);
    change_last(world);
    chain_relay(&world->relay.chain, last_line(world));
    chain_relay(&outer.chain, last_line(world));
    g_assert_true(take_last(world));
    g_assert_cmpuint(chain->arrived.top->kind, ==, QL_PART_BAD);
    g_assert_false(chain->arrived.top->is_marked);
}

/* A collector's checks. */

static void introduce(QlSenders *senders, const Host *host)
{
    QlSender *sender =
        ql_sender_new(senders, host->tagger.host, &host->tagger.installation, &(QlOuter){0});
    ql_received_add_chain(ql_sender_stream(sender, "uplink"),
                          &(struct QlOpening){QL_MODE_TAGS, .id = host->chain.id},
                          &host->chain.state);
}

static void check_last(const World *world, QlSenders *senders, QlMessageCheck *checked)
{
    QlMessage message;
    QlData data;
    g_assert_true(ql_line_parse(without_lf(last_line(world)), &message, &data));
    ql_message_check(senders, &(QlArriving){&message, &data}, checked);
}

CASE(seal_with_an_erased_key_covers_no_wrong_one)
{
    static const QlSendersCalls calls = {0};
    QlSenders *senders = ql_senders_new(NULL, &calls, NULL);
    introduce(senders, &world->web);
    introduce(senders, &world->relay);
    QlMessageCheck checked;
    TaggedChain spent = world->relay.chain;
    chain_send(&world->relay.chain, 1);
    check_last(world, senders, &checked);
    chain_send(&world->web.chain, 1);
    change_last(world);
    chain_relay(&spent, last_line(world));
    check_last(world, senders, &checked);
    g_assert_cmpint(checked.checks[1].status, ==, QL_SEAL_ERASED);
    g_assert_nonnull(checked.flaw);
    g_assert_cmpint(checked.flaw->status, ==, QL_SEAL_WRONG);
    ql_senders_free(senders);
}

CASE(source_with_no_host_impersonates_none)
{
    take_open(world, &world->web);
    g_assert_null(ql_message_impersonated(world->checker.senders, &(QlSealCheck){QL_SEAL_RIGHT},
                                          ql_text_of_span(ql_span_of("web1"))));
}

/* Lines that no seal proves. */

static void empty_line_has_no_cr(void)
{
    const char *text = "\r";
    g_assert_true(ql_line_has_cr(ql_span(text, 1)));
    g_assert_false(ql_line_has_cr(ql_span(text + 1, 0)));
}

CASE(bare_line_before_the_first_proven_is_unsealed_in_each_reading)
{
    take_open(world, &world->web);
    ql_line_checker_rewind(&world->checker, &world->totals);
    g_assert_true(take(world, "<38>1 2025-03-01T12:00:00Z web1 sshd - - - early\n"));
    assert_only_event(world, QL_SEEN_LINES_UNSEALED);
}

/* Under a key for db2.example.com alone, takes a line that another host seals as db2's. */
static void take_short_name_from(World *world, const char *sealer)
{
    Host ours;
    Host other;
    open_tagged(world, &ours, "db2.example.com");
    open_tagged(world, &other, sealer);
    world->key.kind = QL_KEY_HOST;
    g_strlcpy(world->key.host, ours.tagger.host, sizeof world->key.host);
    ql_keytree_host_seed(&world->fleet, QL_TREE_SEALING, world->key.host, world->key.secret);
    take_open(world, &ours);
    chain_send_as(&other.chain, "db2");
    g_assert_true(take_last(world));
}

CASE(our_short_name_from_a_stranger_is_unsealed)
{
    take_short_name_from(world, "relay.example.org");
    assert_only_event(world, QL_SEEN_LINES_UNSEALED);
}

CASE(our_short_name_from_a_namesake_is_not_covered)
{
    take_short_name_from(world, "db2.example.org");
    assert_only_event(world, QL_SEEN_LINES_NOT_COVERED);
}

/* Takes a message of a chain of web1's whose open record never comes. */
static void take_unknown_chain(World *world)
{
    TaggedChain unknown =
        tagger_open(&world->web.tagger, (QlControl){.mode = QL_MODE_TAGS, .name = "other"});
    chain_send(&unknown, 1);
    g_assert_true(take_last(world));
}

static void take_unknown_chain_and_go_on(World *world)
{
    take_unknown_chain(world);
    chain_send(&world->web.chain, 1);
    g_assert_true(take_last(world));
}

CASE(unknown_chain_that_is_outlasted_is_forged)
{
    take_open(world, &world->web);
    take_unknown_chain_and_go_on(world);
    assert_only_event(world, QL_SEEN_LINES_OF_FORGED_CHAIN);
}

CASE(stream_that_starts_late_outlasts_no_chain)
{
    add_edited(world, world->lines->pdata[world->web.open], " quicklog - - ", " quicklog - again ");
    g_assert_true(take_last(world));
    take_unknown_chain_and_go_on(world);
    assert_only_event(world, QL_SEEN_LINES_OF_UNKNOWN_CHAIN);
}

CASE(wrong_seal_outlasts_no_chain)
{
    take_open(world, &world->web);
    take_unknown_chain(world);
    chain_send(&world->web.chain, 1);
    change_last(world);
    g_assert_false(take_last(world));
    g_array_set_size(world->events, 0);
    assert_only_event(world, QL_SEEN_LINES_OF_UNKNOWN_CHAIN);
}

static void add_unknown(World *world, QlUnknownLine line, QlWhere where)
{
    g_assert_true(ql_unknown_lines_add(world->checker.unknown, line, ql_span_of("text"), where));
}

CASE(chains_past_the_limit_are_unsealed_lines)
{
    QlHost *web = take_open(world, &world->web)->host;
    QlUnknownLine line = {QL_SEEN_LINES_OF_UNKNOWN_CHAIN, .name = ql_text_of_span(ql_span_of("x"))};
    for (line.label = 1; line.label <= MOST_GROUPS + 2; line.label++)
        add_unknown(world, line, ++world->where);
    line.label = 1;
    add_unknown(world, line, ++world->where);
    add_unknown(world, (QlUnknownLine){QL_SEEN_LINES_EXPIRED}, ++world->where);
    add_unknown(world, (QlUnknownLine){QL_SEEN_LINES_CONVERTED, .host = web}, ++world->where);
    count_unknown(world);
    g_assert_cmpuint(event_at(world, 0)->count, ==, 2);
    g_assert_cmpint(event_at(world, MOST_GROUPS)->kind, ==, QL_SEEN_LINES_UNSEALED);
    g_assert_cmpuint(event_at(world, MOST_GROUPS)->count, ==, 2);
    g_assert_cmpint(event_at(world, MOST_GROUPS + 1)->kind, ==, QL_SEEN_LINES_EXPIRED);
    g_assert_cmpint(event_at(world, MOST_GROUPS + 2)->kind, ==, QL_SEEN_LINES_CONVERTED);
}

/* Past QL_MOST_OF_A_KIND losses, their order goes into an id. */
CASE(groups_that_start_at_one_line_have_a_fixed_order)
{
    const guint files = 64;
    QlUnknownLine line = {QL_SEEN_LINES_OF_UNKNOWN_CHAIN, 1, ql_text_of_span(ql_span_of("x"))};
    for (QlWhere file = 0; file < files; file++) {
        add_unknown(world, line, file << QL_LINE_BITS | 1);
        add_unknown(world, (QlUnknownLine){QL_SEEN_LINES_UNSEALED}, file << QL_LINE_BITS | 1);
    }
    count_unknown(world);
    for (guint file = 0; file < files; file++)
        g_assert_cmpint(event_at(world, 2 * file)->kind, ==, QL_SEEN_LINES_UNSEALED);
}

static void add_case(const char *name, void (*run)(World *, gconstpointer))
{
    g_autofree char *path = g_strconcat("/prove-stream/lines/", name, NULL);
    g_test_add(g_strdelimit(path, "_", '-'), World, NULL, set_up, run, tear_down);
}

#define ADD(name) add_case(#name, name)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD(twin_chain_needs_another_reading);
    ADD(expired_line_of_a_current_chain_is_read_again);
    ADD(expired_line_of_an_expired_chain_is_not_read_again);
    ADD(expired_line_that_names_a_later_host_is_not_read_again);
    ADD(copy_that_cannot_be_remembered_is_not_settled);
    ADD(message_makes_its_stream_present);
    ADD(wrong_copy_is_due_in_its_stream_and_takes_no_position);
    ADD(record_under_another_name_is_due_in_its_own_host);
    ADD(wrong_seal_after_a_right_one);
    ADD(wrong_seal_after_an_unknown_one);
    ADD(wrong_seal_before_an_unknown_one);
    ADD(covered_wrong_seal_is_left_to_report);
    ADD(seal_with_an_erased_key_covers_no_wrong_one);
    ADD(source_with_no_host_impersonates_none);
    ADD(bare_line_before_the_first_proven_is_unsealed_in_each_reading);
    ADD(our_short_name_from_a_stranger_is_unsealed);
    ADD(our_short_name_from_a_namesake_is_not_covered);
    ADD(unknown_chain_that_is_outlasted_is_forged);
    ADD(stream_that_starts_late_outlasts_no_chain);
    ADD(wrong_seal_outlasts_no_chain);
    ADD(chains_past_the_limit_are_unsealed_lines);
    ADD(groups_that_start_at_one_line_have_a_fixed_order);
    g_test_add_func("/prove-stream/lines/empty-line-has-no-cr", empty_line_has_no_cr);
    return g_test_run();
}
