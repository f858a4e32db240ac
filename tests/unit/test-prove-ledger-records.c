/* What each authentic record adds to the ledger: chains, their ends, adoptions and crashes. */
#include "forger.h"
#include "prove/crash.h"

static QlFlaw at_record(QlFlawKind kind, guint record)
{
    return (QlFlaw){kind, .volume = 1, .record = record, .after = START};
}

static void test_chains(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 0);
    FORGE(forger, QL_RECORD_OPEN, .chain = chain_id(2), .log = "/log/b", .prev = chain_id(9));
    forge_next_volume(forger, 10);
    forge_open(forger, 3, "/log/a", 0);
    FORGE(forger, QL_RECORD_DROP, .log = "/log/c", .count = 7);
    const QlCheckedLedger *ledger = forger_read(forger);
    ASSERT_NO_FLAW(forger);
    g_assert_cmpuint(ledger->logs->len, ==, 3);
    const QlListedLog *log = forged_log(forger, "/log/a");
    g_assert_cmpuint(log->chains->len, ==, 2);
    g_assert_true(log->adopter == forged_chain(forger, 1));
    g_assert_true(ql_last_chain(log->chains) == forged_chain(forger, 3));
    g_assert_null(ql_last_end(log->chains));
    g_assert_cmpuint(log->first_volume, ==, 1);
    g_assert_cmpuint(log->first_record, ==, 2);
    g_assert_null(forged_log(forger, "/log/b")->adopter);
    log = forged_log(forger, "/log/c");
    g_assert_null(ql_last_chain(log->chains));
    g_assert_null(ql_last_end(log->chains));
    g_assert_cmpuint(log->drops->len, ==, 1);
    g_assert_cmpuint(g_array_index(log->drops, QlDrop, 0).count, ==, 7);
}

static void assert_open_entry(Forger *forger, bool is_signed)
{
    forge_open(forger, 1, "/log/a", 0);
    forger_read(forger);
    ASSERT_NO_FLAW(forger);
    const QlListedChain *chain = forged_chain(forger, 1);
    g_assert_cmpint(chain->opens != NULL, ==, is_signed);
    QlRecord record;
    g_assert_true(ql_record_parse(ql_span_of(forged_line(forger, 1, 2)->str), &record));
    g_autoptr(GString) entry = ql_record_open_entry(record.text, is_signed ? NULL : &chain->seed);
    g_assert_true(ql_listed_chain_opens_with(chain, ql_span_of(entry->str)));
    spoil_proof(entry);
    g_assert_false(ql_listed_chain_opens_with(chain, ql_span_of(entry->str)));
}

static void test_open_entry(void)
{
    g_autoptr(Forger) secret = forger_new();
    assert_open_entry(secret, false);
    g_autoptr(Forger) public = forger_new_public();
    assert_open_entry(public, true);
}

static void test_opened_twice(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 0);
    forge_open(forger, 1, "/log/b", 0);
    g_assert_cmpuint(forger_read(forger)->chain_count, ==, 1);
    ASSERT_FLAWS(forger, at_record(QL_FLAW_OPENED_TWICE, 3));
}

static void test_other_host(void)
{
    g_autoptr(Forger) forger = forger_new();
    forger->key.host[0] = 'b';
    forge_next_volume(forger, 0);
    forger->key.host[0] = 't';
    forger->key.installation.bytes[0] ^= 1;
    forge_next_volume(forger, 0);
    forger_read(forger);
    ASSERT_FLAWS(forger, {QL_FLAW_OTHER_HOST, .volume = 2, .record = 1, .after = START},
                 {QL_FLAW_OTHER_HOST, .volume = 3, .record = 1, .after = START});
}

static void test_later_format(void)
{
    g_autoptr(Forger) forger = forger_new();
    forger->extension = " later=1";
    forge_open(forger, 1, "/log/a", 0);
    forge_open(forger, 2, "/log/b", 0);
    forge_close_with(forger, end_of(QL_MARK_HEAD, 2, 0));
    QlMark inconsistent = end_of(QL_MARK_CLOSE, 2, 0);
    inconsistent.since = 0;
    forge_close_with(forger, inconsistent);
    forger->extension = " later=1";
    g_assert_false(forger_read(forger)->flaws.is_contradicted);
    ASSERT_FLAWS(forger, at_record(QL_FLAW_LATER_RECORD, 2), at_record(QL_FLAW_LATER_CLOSE, 4),
                 at_record(QL_FLAW_LATER_CLOSE, 5), {QL_FLAW_LATER_SNAPSHOT});
    g_assert_cmpuint(forged_log(forger, "/log/a")->chains->len, ==, 0);
    g_assert_false(forged_chain(forger, 2)->has_end);
}

static void forge_lost(Forger *forger, guint chain)
{
    FORGE(forger, QL_RECORD_LOST, .chain = chain_id(chain));
}

static QlMark doubted(QlMarkKind kind, guint chain)
{
    QlMark mark = end_of(kind, chain, chain);
    mark.doubt = 1;
    return mark;
}

static void test_first_end_counts(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 0);
    forge_open(forger, 2, "/log/b", 0);
    forge_close_with(forger, end_of(QL_MARK_CLOSE, 1, 5));
    forge_lost(forger, 2);
    forge_close_with(forger, doubted(QL_MARK_CLOSE, 1));
    forge_lost(forger, 1);
    forge_close(forger, 2);
    forge_lost(forger, 9);
    forge_head(forger, false);
    forge_chain_head(forger, end_of(QL_MARK_HEAD, 1, 0));
    forge_chain_head(forger, end_of(QL_MARK_HEAD, 2, 0));
    g_assert_cmpuint(forger_read(forger)->crashes->len, ==, 0);
    ASSERT_NO_FLAW(forger);
    g_assert_cmpuint(ql_last_end(forged_log(forger, "/log/a")->chains)->entries, ==, 5);
    g_assert_false(forged_chain(forger, 1)->lost);
    g_assert_true(forged_chain(forger, 2)->lost);
    g_assert_false(forged_chain(forger, 2)->has_end);
}

/* A letter for each of the chains: y or n. */
#define ASSERT_CHAINS(forger, field, expected)                                                     \
    for (guint i = 0; (expected)[i]; i++)                                                          \
    g_assert_cmpint(forged_chain(forger, i + 1)->field ? 'y' : 'n', ==, (expected)[i])

static void test_who_may_lack_an_end(void)
{
    g_autoptr(Forger) forger = forger_new();
    for (guint chain = 1; chain <= 6; chain++)
        forge_open(forger, chain, "/log/a", 0);
    forge_close(forger, 1);
    forge_close_with(forger, doubted(QL_MARK_CLOSE, 2));
    forge_lost(forger, 3);
    for (guint doubt = 0; doubt < 2; doubt++) {
        forge_head(forger, doubt);
        forge_chain_head(forger, doubted(QL_MARK_HEAD, 5));
        forge_chain_head(forger, end_of(QL_MARK_HEAD, 6, 0));
        forger_read(forger);
        ASSERT_CHAINS(forger, has_end, "yynnny");
        ASSERT_CHAINS(forger, may_lack_end, doubt ? "nyyyyy" : "nyynnn");
    }
}

static void test_one_crash_until_an_open(void)
{
    g_autoptr(Forger) forger = forger_new();
    for (guint chain = 1; chain <= 3; chain++)
        forge_open(forger, chain, "/log/a", 0);
    forge_close_with(forger, doubted(QL_MARK_CLOSE, 1));
    forge_close(forger, 2);
    forge_close_with(forger, doubted(QL_MARK_CLOSE, 3));
    forge_open(forger, 4, "/log/a", 0);
    forge_close_with(forger, doubted(QL_MARK_CLOSE, 4));
    g_assert_cmpuint(forger_read(forger)->crashes->len, ==, 2);
    ASSERT_CHAINS(forger, crash, "ynyy");
    g_assert_true(forged_chain(forger, 1)->crash == forged_chain(forger, 3)->crash);
    g_assert_true(forged_chain(forger, 3)->crash != forged_chain(forger, 4)->crash);
}

static void test_crash_of_unlisted_chain(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_head(forger, false);
    forge_chain_head(forger, doubted(QL_MARK_HEAD, 9));
    g_assert_cmpuint(forger_read(forger)->crashes->len, ==, 0);
    forge_next_volume(forger, 0);
    forger_cut(forger, 1, 1);
    forge_open(forger, 1, "/log/a", 0);
    forge_close(forger, 1);
    forge_close_with(forger, doubted(QL_MARK_CLOSE, 1));
    forge_head(forger, false);
    g_assert_cmpuint(forger_read(forger)->crashes->len, ==, 0);
    forge_chain_head(forger, doubted(QL_MARK_HEAD, 9));
    g_assert_cmpuint(forger_read(forger)->crashes->len, ==, 1);
}

/* The ends come in falling order, to show that the id does not depend on it. */
static void share_id(Forger *forger, guint ends, QlLoss *losses, guint count)
{
    QlCrash *crash = ql_crash_new();
    for (guint chain = ends; chain > 0; chain--) {
        QlMark end = doubted(QL_MARK_CLOSE, chain);
        ql_crash_add_end(crash, &end);
    }
    for (guint i = 0; i < count; i++) {
        g_strlcpy(losses[i].id.text, i == 0 ? "whole" : "bare", sizeof losses[i].id.text);
        ql_crash_add_loss(crash, &losses[i], i > 0);
    }
    ql_crash_share_id(crash, forger->audit->installation_text.text,
                      forger->prover->demands.accepted);
    ql_crash_free(crash);
}

static void test_id_of_crash(void)
{
    g_autoptr(Forger) forger = forger_new();
    QlId ids[] = {chain_id(1), chain_id(2)};
    QlIdText one = ql_id_text(&ids[0]);
    QlIdText two = ql_id_text(&ids[1]);
    QlLoss losses[2];
    share_id(forger, 1, losses, 1);
    g_assert_cmpstr(losses[0].id.text, ==, "whole");
    share_id(forger, 2, losses, 1);
    assert_id(forger, &losses[0], "crash", "%s:1 %s:2 whole", one.text, two.text);
    share_id(forger, 1, losses, 2);
    assert_id(forger, &losses[0], "crash", "%s:1 whole", one.text);
    g_hash_table_add(forger->prover->demands.accepted, g_strdup("whole"));
    share_id(forger, 1, losses, 2);
    g_assert_cmpstr(losses[0].id.text, ==, "whole");
    assert_id(forger, &losses[1], "crash", "%s:1 whole", one.text);
}

static void test_crash_covers_volume_and_chains(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 0);
    forge_open(forger, 2, "/log/b", 0);
    forge_volume(forger, true);
    forge_close_with(forger, doubted(QL_MARK_CLOSE, 1));
    forge_close_with(forger, doubted(QL_MARK_CLOSE, 2));
    forger_read(forger);
    QlIdText own = loss_of_flaw(forger, 0)->id;
    forger_verdict(forger);
    g_assert_cmpstr(loss_of_flaw(forger, 0)->id.text, !=, own.text);
}

static void forge_adopt(Forger *forger, guint chain, guint number, uint8_t digest)
{
    FORGE(forger, QL_RECORD_ADOPT, .chain = chain_id(chain), .number = number,
          .adopted = {{digest}});
}

/* 0 if the log has not adopted that text. */
static guint64 number_of(const Forger *forger, uint8_t digest)
{
    GHashTable *adoptions = forged_log(forger, "/log/a")->adoptions;
    const QlAdoption *found =
        adoptions ? g_hash_table_lookup(adoptions, &(QlAdoption){{{digest}}}) : NULL;
    return found ? found->number : 0;
}

static void test_adoptions(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 4);
    forge_open(forger, 2, "/log/b", 1);
    forge_adopt(forger, 2, 1, 'z');
    forge_adopt(forger, 1, 1, 'x');
    forge_adopt(forger, 1, 2, 'x');
    forge_next_volume(forger, 0);
    forge_next_volume(forger, 0);
    forge_adopt(forger, 1, 4, 'y');
    forge_adopt(forger, 1, 3, 'y');
    forger_read(forger);
    ASSERT_NO_FLAW(forger);
    g_assert_cmpuint(number_of(forger, 'x'), ==, 2);
    g_assert_cmpuint(number_of(forger, 'y'), ==, 4);
    g_assert_cmpuint(number_of(forger, 'z'), ==, 0);
}

static void test_false_numbers(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 1);
    forge_adopt(forger, 1, 1, 'x');
    forge_adopt(forger, 1, 0, 'y');
    forge_adopt(forger, 1, 1, 'y');
    forge_adopt(forger, 1, 2, 'y');
    forger_read(forger);
    ASSERT_FLAWS(forger, at_record(QL_FLAW_FALSE_ADOPTION, 4), at_record(QL_FLAW_FALSE_ADOPTION, 5),
                 at_record(QL_FLAW_FALSE_ADOPTION, 6));
    g_assert_cmpuint(number_of(forger, 'y'), ==, 0);
}

static void test_false_adopters(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 2);
    forge_open(forger, 2, "/log/a", 1);
    forge_adopt(forger, 2, 1, 'x');
    forge_adopt(forger, 9, 1, 'x');
    forge_close(forger, 1);
    forge_adopt(forger, 1, 1, 'x');
    forger_read(forger);
    ASSERT_FLAWS(forger, at_record(QL_FLAW_FALSE_ADOPTION, 3), at_record(QL_FLAW_FALSE_ADOPTION, 4),
                 at_record(QL_FLAW_FALSE_ADOPTION, 5), at_record(QL_FLAW_FALSE_ADOPTION, 7));
    g_assert_cmpuint(number_of(forger, 'x'), ==, 0);
}

static void test_adoption_after_pruned_volume(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 1);
    forge_next_volume(forger, 0);
    forge_next_volume(forger, 0);
    forger_cut(forger, 2, 1);
    forge_adopt(forger, 1, 1, 'x');
    forge_adopt(forger, 9, 1, 'x');
    forge_open(forger, 2, "/log/b", 1);
    forge_adopt(forger, 2, 1, 'x');
    g_assert_false(forger_read(forger)->flaws.is_contradicted);
    g_assert_cmpuint(number_of(forger, 'x'), ==, 0);
    g_assert_nonnull(forged_log(forger, "/log/b")->adoptions);
}

static void test_recovery_adopts(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 2);
    forge_volume(forger, true);
    forge_adopt(forger, 1, 1, 'x');
    forge_volume(forger, true);
    forge_adopt(forger, 1, 2, 'y');
    forge_next_volume(forger, 0);
    forger_read(forger);
    g_assert_cmpuint(number_of(forger, 'x'), ==, 1);
    g_assert_cmpuint(number_of(forger, 'y'), ==, 2);
}

/* An old cut needs no accepting, so an intruder could deepen it to take away a digest. */
static void test_adoption_long_after_crash(void)
{
    for (guint has_end = 0; has_end < 2; has_end++) {
        g_autoptr(Forger) forger = forger_new();
        forge_open(forger, 1, "/log/a", 1);
        forge_adopt(forger, 1, 1, 'x');
        forge_close(forger, 1);
        if (has_end)
            FORGE(forger, QL_RECORD_END);
        forge_volume(forger, true);
        forge_next_volume(forger, 10 * DAY);
        g_string_truncate(forged_line(forger, 1, 3), 0);
        g_string_truncate(forged_line(forger, 1, 4), 0);
        forge_adopt(forger, 1, 1, 'y');
        forge_close(forger, 1);
        ql_windows_add(forger->prover->windows, NULL, START + 7 * DAY);
        forger_read(forger);
        g_assert_true(loss_of_flaw(forger, 0)->has_expired);
        g_assert_cmpuint(number_of(forger, 'y'), ==, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/records/chains", test_chains);
    g_test_add_func("/prove/records/open-entry", test_open_entry);
    g_test_add_func("/prove/records/opened-twice", test_opened_twice);
    g_test_add_func("/prove/records/other-host", test_other_host);
    g_test_add_func("/prove/records/later-format", test_later_format);
    g_test_add_func("/prove/records/first-end-counts", test_first_end_counts);
    g_test_add_func("/prove/records/who-may-lack-an-end", test_who_may_lack_an_end);
    g_test_add_func("/prove/records/one-crash-until-an-open", test_one_crash_until_an_open);
    g_test_add_func("/prove/records/crash-of-unlisted-chain", test_crash_of_unlisted_chain);
    g_test_add_func("/prove/records/id-of-crash", test_id_of_crash);
    g_test_add_func("/prove/records/crash-covers-volume-and-chains",
                    test_crash_covers_volume_and_chains);
    g_test_add_func("/prove/records/adoptions", test_adoptions);
    g_test_add_func("/prove/records/false-numbers", test_false_numbers);
    g_test_add_func("/prove/records/false-adopters", test_false_adopters);
    g_test_add_func("/prove/records/adoption-after-pruned-volume",
                    test_adoption_after_pruned_volume);
    g_test_add_func("/prove/records/recovery-adopts", test_recovery_adopts);
    g_test_add_func("/prove/records/adoption-long-after-crash", test_adoption_long_after_crash);
    return g_test_run();
}
