/* A chain's keys at any position, and what finding them costs. */
#include "made-chain.h"
#include "prove/chain-keys.h"

static void test_credit(void)
{
    QlCredit credit = 10;
    g_assert_true(ql_credit_spend(&credit, 10));
    g_assert_false(ql_credit_spend(&credit, 1));
    ql_credit_earn(&credit, 1 << 30);
    g_assert_false(ql_credit_spend(&credit, 1));
}

static void assert_key(QlKeys *keys, const QlBlock *seed, guint64 taken)
{
    QlBlock expected = *seed;
    ql_state_advance(&expected, taken);
    QlBlock state;
    g_assert_true(ql_keys_after(keys, taken, &state));
    assert_block(&state, &expected);
}

static void test_any_order(void)
{
    g_assert_nonnull(ql_xmac_select());
    const QlBlock seed = {{1}};
    QlCredit credit = QL_CREDIT_START;
    g_autoptr(QlKeys) keys = ql_keys_new(&seed, &credit);
    assert_key(keys, &seed, 1000);
    gint64 left = credit;
    g_assert_cmpint(left, <, QL_CREDIT_START);
    const guint64 known[] = {0, 255, 256, 257, 1023};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        assert_key(keys, &seed, known[i]);
    g_assert_cmpint(credit, ==, left);

    credit = 0;
    g_assert_false(ql_keys_after(keys, 1024, &(QlBlock){0}));
    assert_key(keys, &seed, 1000);
}

static QlChainKeys *keys_of(MadeChain *chain)
{
    return ql_chain_keys_new(&chain->work, &chain->listed, &chain->work.credit);
}

static void test_secret(void)
{
    g_autoptr(MadeChain) chain = made_chain_new(QL_MODE_TAGS, QL_LAYOUT_DETACHED, MADE_XMAC);
    made_add_intervals(chain, 2, 200, 2);
    MadeInterval *second = made_interval(chain, 1);
    g_autoptr(QlChainKeys) keys = keys_of(chain);
    QlBlock state;
    g_assert_true(ql_chain_keys_after(keys, second->mark.pos, &state));
    assert_block(&state, &second->after);
    g_assert_true(ql_chain_keys_authenticate(keys, &second->mark));
    second->mark.time++;
    g_assert_false(ql_chain_keys_authenticate(keys, &second->mark));
}

/* A key that could not be paid for must not stand as zeros. */
static void test_secret_without_credit(void)
{
    g_autoptr(MadeChain) chain = made_chain_new(QL_MODE_TAGS, QL_LAYOUT_DETACHED, MADE_XMAC);
    made_add_lines(chain, 300, 2);
    chain->state = (QlBlock){0};
    const QlMark *forged = &made_end(chain, QL_MARK_CHECKPOINT)->mark;
    chain->work.credit = 0;
    g_autoptr(QlChainKeys) keys = keys_of(chain);
    g_assert_false(ql_chain_keys_after(keys, 300, &(QlBlock){0}));
    g_assert_false(ql_chain_keys_authenticate(keys, forged));
}

/* The opening announces the keys of the first two checkpoints, and the second and the third each
 * announce that of the fourth. */
static MadeChain *make_signed(void)
{
    MadeChain *chain = made_chain_new(QL_MODE_AGGREGATE, QL_LAYOUT_DETACHED, MADE_SIGNED);
    made_add_intervals(chain, 4, 1, 10);
    return chain;
}

static bool authenticate(QlChainKeys *keys, const MadeChain *chain, guint index)
{
    return ql_chain_keys_authenticate(keys, &made_interval(chain, index)->mark);
}

static void test_signed_in_order(void)
{
    g_autoptr(MadeChain) chain = make_signed();
    g_autoptr(QlChainKeys) keys = keys_of(chain);
    for (guint i = 0; i < 4; i++)
        g_assert_true(authenticate(keys, chain, i));
    g_assert_cmpint(chain->work.credit, ==, QL_CREDIT_START);
}

static gint64 cost_of_fourth(MadeChain *chain)
{
    g_autoptr(QlChainKeys) keys = keys_of(chain);
    gint64 before = chain->work.credit;
    g_assert_true(authenticate(keys, chain, 3));
    return before - chain->work.credit;
}

/* A close announces nothing, so the search does not even check it. */
static void test_signed_out_of_order(void)
{
    g_autoptr(MadeChain) chain = make_signed();
    made_end(chain, QL_MARK_CLOSE);
    gint64 cost = cost_of_fourth(chain);
    g_assert_cmpint(cost, >, 0);
    g_assert_cmpint(cost, <, 1 << 20);
    chain->listed.end.time++;
    g_assert_cmpint(cost_of_fourth(chain), ==, cost);

    chain->work.credit = 0;
    g_autoptr(QlChainKeys) keys = keys_of(chain);
    g_assert_false(authenticate(keys, chain, 3));
}

static void test_signed_unannounced(void)
{
    g_autoptr(MadeChain) chain = make_signed();
    for (guint i = 2; i > 0; i--)
        text_replace(chain->tag_file, made_interval(chain, i)->tags_offset, " salt=", " x=1 salt=");
    g_autoptr(QlChainKeys) keys = keys_of(chain);
    g_assert_false(authenticate(keys, chain, 3));
    gint64 left = chain->work.credit;
    g_assert_false(authenticate(keys, chain, 3));
    g_assert_cmpint(chain->work.credit, ==, left);
}

static void test_signed_forgeries(void)
{
    g_autoptr(MadeChain) chain = make_signed();
    g_autoptr(QlChainKeys) keys = keys_of(chain);
    made_interval(chain, 0)->mark.time++;
    g_assert_false(authenticate(keys, chain, 0));
    g_assert_cmpint(chain->work.credit, <, QL_CREDIT_START);
    g_assert_true(authenticate(keys, chain, 1));
    chain->work.credit = 0;
    g_assert_false(authenticate(keys, chain, 0));
    g_assert_false(authenticate(keys, chain, 1));
}

/* Each has a valid signature under the key of its serial. */
static void test_signed_lies(void)
{
    for (guint i = 0; i < 2; i++) {
        g_autoptr(MadeChain) chain =
            made_chain_new(QL_MODE_AGGREGATE, QL_LAYOUT_DETACHED, MADE_SIGNED);
        made_add_lines(chain, 2, 10);
        if (i == 0)
            chain->open->mark.chain.bytes[0]++;
        else
            chain->open->mark.since++;
        made_end(chain, QL_MARK_CHECKPOINT);
        g_autoptr(QlChainKeys) keys = keys_of(chain);
        g_assert_false(authenticate(keys, chain, 0));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/keys/credit", test_credit);
    g_test_add_func("/prove/keys/any-order", test_any_order);
    g_test_add_func("/prove/keys/secret", test_secret);
    g_test_add_func("/prove/keys/secret-without-credit", test_secret_without_credit);
    g_test_add_func("/prove/keys/signed-in-order", test_signed_in_order);
    g_test_add_func("/prove/keys/signed-out-of-order", test_signed_out_of_order);
    g_test_add_func("/prove/keys/signed-unannounced", test_signed_unannounced);
    g_test_add_func("/prove/keys/signed-forgeries", test_signed_forgeries);
    g_test_add_func("/prove/keys/signed-lies", test_signed_lies);
    return g_test_run();
}
