/* The positions of one chain, as an audit and a collector keep them. */
#include "crypto/secret.h"
#include "prove/stream/positions.h"

#define OPENED 1000
#define MOST_PARTS (1U << 20)

typedef struct {
    QlPositionsShared shared;
    QlPositions arrived;
    QlBlock seed;
    guint right, wrong; /* intervals */
    QlSettled last;
} Chain;

static void on_settled(gpointer owner, const QlSettled *settled)
{
    Chain *chain = owner;
    chain->right += settled->is_right;
    chain->wrong += !settled->is_right;
    chain->last = *settled;
}

static void set_up(Chain *chain, gconstpointer is_forward)
{
    *chain = (Chain){{is_forward != NULL, QL_CREDIT_START, .settled = on_settled}};
    memset(&chain->seed, 7, sizeof chain->seed);
    ql_positions_init(&chain->arrived, &chain->shared, &chain->seed, OPENED, chain);
}

static void tear_down(Chain *chain, gconstpointer is_forward G_GNUC_UNUSED)
{
    ql_positions_clear(&chain->arrived);
}

static QlBlock state_after(const Chain *chain, guint32 taken)
{
    QlBlock state = chain->seed;
    ql_state_advance(&state, taken);
    return state;
}

static QlLook look(Chain *chain, guint32 position)
{
    QlBlock before;
    return ql_positions_look(&chain->arrived, position, &before);
}

static void assert_free(Chain *chain, guint32 position)
{
    QlBlock before;
    QlBlock expected = state_after(chain, position - 1);
    g_assert_cmpint(ql_positions_look(&chain->arrived, position, &before), ==, QL_LOOK_FREE);
    g_assert_cmpmem(&before, sizeof before, &expected, sizeof expected);
}

static void add(Chain *chain, guint32 position, QlPart part)
{
    QlBlock before = state_after(chain, position - 1);
    part.first = part.last = position;
    part.after = state_after(chain, position);
    ql_positions_add(&chain->arrived, &part, &before);
}

/* Its tag is zero, and so is any aggregate. */
static void add_data(Chain *chain, guint32 position)
{
    add(chain, position, (QlPart){.kind = QL_PART_DATA, .count = 1});
}

static void add_bad(Chain *chain, guint32 position)
{
    add(chain, position, (QlPart){.kind = QL_PART_BAD});
}

static QlPart control_at(const Chain *chain, guint32 position, guint32 since, gint64 time)
{
    QlBlock before = state_after(chain, position - 1);
    g_autoptr(GString) line = g_string_new("beat");
    ql_proof_append(line, (QlPlace){&before, position, QL_USE_CONTROL}, NULL);
    QlSpan text;
    QlProof proof;
    g_assert_true(ql_proof_split(ql_span(line->str, line->len), &text, &proof));
    return (QlPart){position, position, QL_PART_CONTROL, since, .sum = proof.commit, .time = time};
}

static void add_control(Chain *chain, guint32 position, guint32 since)
{
    add(chain, position, control_at(chain, position, since, OPENED + position));
}

static void assert_judged(const Chain *chain, guint right, guint wrong)
{
    g_assert_cmpuint(chain->right, ==, right);
    g_assert_cmpuint(chain->wrong, ==, wrong);
}

#define CASE(name) static void name(Chain *chain, gconstpointer is_forward G_GNUC_UNUSED)

/* Keys. */

CASE(collector_keeps_no_seed)
{
    g_assert_true(ql_is_zero(&chain->arrived.seed, sizeof chain->arrived.seed));
}

CASE(collector_steps_over_a_gap)
{
    chain->shared.credit = 0;
    assert_free(chain, 1000);
}

CASE(long_gap_costs_credit)
{
    assert_free(chain, 5000);
    g_assert_cmpint(chain->shared.credit, <, QL_CREDIT_START);
    chain->shared.credit = 0;
    g_assert_cmpint(look(chain, 10000), ==, QL_LOOK_TOO_COSTLY);
}

CASE(audit_pays_once_for_a_key)
{
    assert_free(chain, 1000);
    chain->shared.credit = 0;
    assert_free(chain, 999);
}

CASE(copy_costs_credit)
{
    g_assert_true(ql_positions_restore(&chain->arrived, &(QlPart){0, 2000}));
    g_assert_cmpint(look(chain, 500), ==, QL_LOOK_TAKEN);
    chain->shared.credit = 0;
    g_assert_cmpint(look(chain, 1500), ==, QL_LOOK_TOO_COSTLY);
}

/* Limits. */

CASE(all_chains_share_a_limit_on_parts)
{
    add_control(chain, 1, 0);
    chain->shared.parts = MOST_PARTS;
    assert_free(chain, 2);
    g_assert_cmpint(look(chain, 3), ==, QL_LOOK_TOO_COSTLY);
    g_assert_cmpint(chain->shared.credit, <, 0);
}

CASE(wrong_seals_in_a_row_meet_the_limit)
{
    add_bad(chain, 1);
    chain->shared.parts = MOST_PARTS;
    g_assert_cmpint(look(chain, 2), ==, QL_LOOK_TOO_COSTLY);
}

CASE(malformed_part_is_not_restored)
{
    static const QlPart malformed[] = {
        {8, 7, QL_PART_DATA}, {8, QL_CHAIN_MAX_POSITIONS + 1, QL_PART_DATA},
        {0, 7, QL_PART_DATA}, {5, 7, QL_PART_DATA},
        {8, 8, QL_PART_BAD},
    };
    g_assert_true(ql_positions_restore(&chain->arrived, &(QlPart){0, 5}));
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        g_assert_false(ql_positions_restore(&chain->arrived, &malformed[i]));
    g_assert_cmpuint(chain->arrived.top->last, ==, 5);
    g_assert_true(ql_positions_restore(&chain->arrived, &(QlPart){6, 7, QL_PART_DATA}));
}

/* Intervals. */

CASE(right_message_replaces_a_wrong_one)
{
    add_bad(chain, 1);
    add_data(chain, 2);
    add_control(chain, 3, 0);
    assert_judged(chain, 0, 0);
    assert_free(chain, 1);
    add_data(chain, 1);
    assert_judged(chain, 1, 0);
    g_assert_cmpuint(chain->arrived.parts->len, ==, 1);
}

CASE(wrong_seals_stay_apart)
{
    add_bad(chain, 1);
    add_bad(chain, 2);
    g_assert_cmpuint(chain->arrived.parts->len, ==, 3);
    assert_free(chain, 2);
}

CASE(wrong_seal_ends_no_interval)
{
    add_bad(chain, 2);
    add_data(chain, 1);
    assert_judged(chain, 0, 0);
}

CASE(late_control_entry_splits_an_interval)
{
    add_data(chain, 2);
    add_control(chain, 3, 0);
    add_control(chain, 1, 0);
    assert_judged(chain, 1, 1);
    g_assert_cmpuint(chain->last.position, ==, 3);
}

/* An empty interval is judged on arrival, so only a damaged state can hold one that waits. */
CASE(restored_empty_interval_is_not_right)
{
    QlPart waiting = control_at(chain, 2, 1, OPENED);
    g_assert_true(ql_positions_restore(&chain->arrived, &waiting));
    add_control(chain, 1, 0);
    assert_judged(chain, 1, 1);
}

/* What parts remember. */

CASE(part_starts_at_its_earliest_line)
{
    add(chain, 1, (QlPart){.kind = QL_PART_DATA, .from = 5, .to = 5});
    add(chain, 2, (QlPart){.kind = QL_PART_DATA, .from = 9, .to = 9});
    add(chain, 3, (QlPart){.kind = QL_PART_DATA, .from = 7, .to = 7});
    QlPart control = control_at(chain, 4, 0, OPENED);
    control.from = control.to = 10;
    add(chain, 4, control);
    g_assert_cmpuint(chain->last.from, ==, 5);
    g_assert_cmpuint(chain->arrived.top->from, ==, 5);
}

CASE(entry_with_no_time_keeps_the_last)
{
    add(chain, 1, control_at(chain, 1, 0, 0));
    assert_judged(chain, 1, 0);
    g_assert_cmpint(chain->arrived.top->time, ==, OPENED);
}

CASE(split_gap_keeps_its_age)
{
    chain->shared.now = 10;
    add_data(chain, 5);
    chain->shared.now = 20;
    add_data(chain, 3);
    add_data(chain, 7);
    g_assert_cmpint(ql_positions_part(&chain->arrived, 1)->born, ==, 10);
    g_assert_cmpint(ql_positions_part(&chain->arrived, 3)->born, ==, 20);
}

static void add_case(const char *name, const char *role, void (*run)(Chain *, gconstpointer))
{
    g_autofree char *path = g_strdup_printf("/prove-stream/positions/%s/%s", name, role);
    g_test_add(g_strdelimit(path, "_", '-'), Chain, g_str_equal(role, "collector") ? role : NULL,
               set_up, run, tear_down);
}

#define AUDIT(name) add_case(#name, "audit", name)
#define COLLECTOR(name) add_case(#name, "collector", name)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    COLLECTOR(collector_keeps_no_seed);
    COLLECTOR(collector_steps_over_a_gap);
    COLLECTOR(long_gap_costs_credit);
    AUDIT(long_gap_costs_credit);
    AUDIT(audit_pays_once_for_a_key);
    AUDIT(copy_costs_credit);
    AUDIT(all_chains_share_a_limit_on_parts);
    AUDIT(wrong_seals_in_a_row_meet_the_limit);
    COLLECTOR(malformed_part_is_not_restored);
    AUDIT(right_message_replaces_a_wrong_one);
    AUDIT(wrong_seals_stay_apart);
    AUDIT(wrong_seal_ends_no_interval);
    AUDIT(late_control_entry_splits_an_interval);
    COLLECTOR(restored_empty_interval_is_not_right);
    AUDIT(part_starts_at_its_earliest_line);
    AUDIT(entry_with_no_time_keeps_the_last);
    COLLECTOR(split_gap_keeps_its_age);
    return g_test_run();
}
