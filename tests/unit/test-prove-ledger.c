/* What the kernel demands of the ledger's volumes, of the snapshot, and of the key. */
#include "forger.h"

static const char *failing; /* the function that fails */
static guint calls_to_pass;

static bool fails(const char *function)
{
    return g_strcmp0(failing, function) == 0 && calls_to_pass-- == 0;
}

static gpointer refuse(GError **error)
{
    ql_fail(error, QL_ERROR_IO, "refused");
    return NULL;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__typeof__(ql_reader_error) __real_ql_reader_error, __wrap_ql_reader_error;
__typeof__(ql_evidence_volumes) __real_ql_evidence_volumes, __wrap_ql_evidence_volumes;
__typeof__(ql_evidence_volume) __real_ql_evidence_volume, __wrap_ql_evidence_volume;
__typeof__(ql_evidence_heads) __real_ql_evidence_heads, __wrap_ql_evidence_heads;

int __wrap_ql_reader_error(const QlReader *reader)
{
    return fails("read") ? EIO : __real_ql_reader_error(reader);
}

GArray *__wrap_ql_evidence_volumes(const QlEvidence *evidence, GError **error)
{
    return fails("list") ? refuse(error) : __real_ql_evidence_volumes(evidence, error);
}

QlReader *__wrap_ql_evidence_volume(const QlEvidence *evidence, guint64 volume, GError **error)
{
    return fails("volume") ? refuse(error) : __real_ql_evidence_volume(evidence, volume, error);
}

QlReader *__wrap_ql_evidence_heads(const QlEvidence *evidence, GError **error)
{
    return fails("heads") ? refuse(error) : __real_ql_evidence_heads(evidence, error);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Volume 1 has three beats, 10 seconds apart, and its end. Volume 2 opens at START + 100. */
static Forger *fill(Forger *forger)
{
    forge_beats(forger, 3, 10);
    forge_next_volume(forger, 70);
    return forger;
}

static void assert_refused(Forger *forger)
{
    prover_accept_flaws(forger->prover);
    g_assert_cmpint(forger_verdict(forger), ==, QL_INCOMPLETE);
}

static void assert_whole(Forger *forger)
{
    const QlCheckedLedger *ledger = forger_read(forger);
    ASSERT_NO_FLAW(forger);
    g_assert_true(ledger->is_whole);
    g_assert_false(ledger->has_restarted || ledger->is_state_damaged);
    g_assert_cmpint(ledger->time, ==, forger->time);
    g_assert_cmpuint(ledger->pruned + ledger->logs->len + ledger->crashes->len, ==, 0);
    g_assert_cmpint(forger_verdict(forger), ==, QL_INTACT);
}

static void test_whole(void)
{
    g_autoptr(Forger) forger = fill(forger_new());
    assert_whole(forger);
    g_assert_cmpstr(forger->heard->str, ==, "1.1 1.2 1.3 1.4 1.5 2.1");
    g_assert_null(forger->prover->ledger->challenge);
    forge_beats(forger, 300, 1);
    forger->prover->demands.challenge = "fresh";
    assert_whole(forger);
    g_assert_cmpstr(forger->prover->ledger->challenge, ==, "fresh");
    g_assert_cmpint(forger->prover->work.credit, ==, QL_CREDIT_START);
}

static void test_signed(void)
{
    g_autoptr(Forger) forger = fill(forger_new_public());
    assert_whole(forger);
    spoil_proof(forged_line(forger, 1, 3));
    forger_read(forger);
    g_assert_cmpstr(forger->heard->str, ==, "1.1 1.2 ~1.4 1.5 2.1");
    assert_refused(forger);
}

static void assert_damaged(Forger *forger, guint first, guint last, gint64 after, const char *heard)
{
    g_assert_false(forger_read(forger)->is_whole);
    ASSERT_FLAWS(forger, {QL_FLAW_DAMAGED_VOLUME, .volume = 1, .record = first, .count = last,
                          .after = after, .before = START + 100});
    g_assert_cmpstr(forger->heard->str, ==, heard);
    assert_refused(forger);
}

static void test_changed_record(void)
{
    g_autoptr(Forger) forger = fill(forger_new());
    spoil_proof(forged_line(forger, 1, 3));
    assert_damaged(forger, 3, 5, START, "1.1 1.2 ~1.4 1.5 2.1");
}

static void test_removed_records(void)
{
    g_autoptr(Forger) forger = fill(forger_new());
    g_string_truncate(forged_line(forger, 1, 2), 0);
    g_string_truncate(forged_line(forger, 1, 4), 0);
    assert_damaged(forger, 2, 5, START, "1.1 ~1.3 ~1.5 2.1");
}

static void test_repeated_record(void)
{
    g_autoptr(Forger) forger = fill(forger_new());
    g_string_append(forged_line(forger, 1, 3), forged_line(forger, 1, 2)->str);
    assert_damaged(forger, 4, 5, START, "1.1 1.2 1.3 ~1.4 1.5 2.1");
}

static void test_malformed_record(void)
{
    g_autoptr(Forger) forger = forger_new();
    FORGE(forger, QL_RECORD_DROP, .log = "/log/../a");
    forge_next_volume(forger, 100);
    assert_damaged(forger, 2, 3, START, "1.1 ~1.3 2.1");
}

static void test_cut_volume(void)
{
    g_autoptr(Forger) forger = fill(forger_new());
    GString *end = forged_line(forger, 1, 5);
    g_string_truncate(end, end->len - 1);
    assert_damaged(forger, 5, 4, START + 30, "1.1 1.2 1.3 1.4 2.1");
    forger_cut(forger, 1, 2);
    assert_damaged(forger, 3, 2, START + 10, "1.1 1.2 2.1");
    g_string_assign(forged_line(forger, 1, 2), "junk\n");
    assert_damaged(forger, 2, 1, START, "1.1 ~2.1");
    forger_cut(forger, 1, 0);
    assert_damaged(forger, 1, 0, 0, "2.1");
}

static void test_record_after_end(void)
{
    g_autoptr(Forger) forger = forger_new();
    FORGE(forger, QL_RECORD_END);
    forge_next_volume(forger, 100);
    assert_damaged(forger, 3, 2, START, "1.1 1.2 2.1");
}

static void test_misplaced_records(void)
{
    QlRecord *records[] = {&(QlRecord){QL_RECORD_BEAT, .volume = 2}, &(QlRecord){QL_RECORD_HEAD},
                           &(QlRecord){QL_RECORD_VOLUME, .host = "test"}};
    for (size_t i = 0; i < G_N_ELEMENTS(records); i++) {
        g_autoptr(Forger) forger = forger_new();
        forge_record(forger, records[i]);
        forge_next_volume(forger, 100);
        assert_damaged(forger, 2, 3, START, "1.1 ~1.3 2.1");
    }
}

static void test_beat_as_first_record(void)
{
    g_autoptr(Forger) forger = forger_new_empty(QL_AUDITOR_SECRET);
    QlLedgerKey first = forger->key;
    ql_ledgerkey_next_volume(&first);
    forge_volume(forger, false);
    forger_cut(forger, 1, 0);
    forger->key = first;
    forge_beats(forger, 1, 0);
    forge_next_volume(forger, 100);
    assert_damaged(forger, 1, 2, 0, "1.2 ~2.1");
}

static void use_up_credit(gpointer prover, const QlRecord *record,
                          const QlPreceding *preceding G_GNUC_UNUSED,
                          const QlListedChain *chain G_GNUC_UNUSED)
{
    g_assert_cmpuint(record->record, <, 1000);
    ((Prover *)prover)->work.credit = 0;
}

static void test_far_record_with_no_credit(void)
{
    g_autoptr(Forger) forger = forger_new();
    FORGE(forger, QL_RECORD_BEAT, .record = 1000);
    forger->prover->listener.record = use_up_credit;
    forger_read(forger);
    ASSERT_FLAWS(forger,
                 {QL_FLAW_DAMAGED_VOLUME, .volume = 1, .record = 2, .count = 1, .after = START});
}

static void test_absent_volumes(void)
{
    g_autoptr(Forger) forger = forger_new();
    for (guint i = 0; i < 4; i++) {
        forge_beats(forger, 1, 10);
        forge_next_volume(forger, 90);
    }
    forger_remove(forger, 1);
    forger_remove(forger, 3);
    forger_remove(forger, 4);
    g_assert_false(forger_read(forger)->is_whole);
    ASSERT_FLAWS(forger, {QL_FLAW_ABSENT_VOLUMES, .volume = 1, .count = 1, .before = START + 100},
                 {QL_FLAW_ABSENT_VOLUMES, .volume = 3, .count = 2, .after = START + 110,
                  .before = START + 400});
    assert_refused(forger);
}

static void test_far_volume(void)
{
    g_autoptr(Forger) forger = fill(forger_new());
    forge_beats(forger, 1, 0);
    forger_read(forger);
    host_put(&forger->host, "ledger/00200000", "");
    g_assert_true(prover_read_ledger(forger->prover, NULL));
    ASSERT_FLAWS(forger, {QL_FLAW_FAR_VOLUME, .volume = 200000});
    assert_refused(forger);
}

static void test_cut_by_crash(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_beats(forger, 3, 10);
    g_string_truncate(forged_line(forger, 1, 2), 0);
    forge_volume(forger, true);
    g_assert_true(forger_read(forger)->is_whole);
    ASSERT_FLAWS(forger, {QL_FLAW_CUT_VOLUME, .volume = 1, .record = 2, .count = 4, .after = START,
                          .before = START + 30});
    assert_id(forger, loss_of_flaw(forger, 0), "power-loss", "1 %s",
              gaps_checksum((guint64[]){1, 3, 4, 0}, 2).text);
    g_assert_cmpint(forger_verdict(forger), ==, QL_INCOMPLETE);
    prover_accept_flaws(forger->prover);
    forger_read(forger);
    g_assert_cmpint(forger_verdict(forger), ==, QL_INTACT);
    forger_cut(forger, 1, 3);
    forger_read(forger);
    g_assert_cmpint(forger_verdict(forger), ==, QL_INCOMPLETE);
}

static void test_recovery_speaks_for_the_volume_before(void)
{
    g_autoptr(Forger) forger = forger_new_empty(QL_AUDITOR_SECRET);
    forge_volume(forger, true);
    assert_whole(forger);
    forge_beats(forger, 1, 0);
    forge_volume(forger, true);
    forge_volume(forger, true);
    forger_remove(forger, 2);
    forger_read(forger);
    g_assert_cmpuint(prover_count_flaws(forger->prover, QL_FLAW_DAMAGED_VOLUME), ==, 1);
    g_assert_cmpuint(prover_count_flaws(forger->prover, QL_FLAW_CUT_VOLUME), ==, 0);
}

static void test_head_past_the_records(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_beats(forger, 2, 10);
    forge_head(forger, true);
    g_assert_true(forger_read(forger)->has_restarted);
    ASSERT_NO_FLAW(forger);
    forger_cut(forger, 1, 2);
    g_assert_true(forger_read(forger)->is_whole);
    QlFlaw flaw = {QL_FLAW_CUT_VOLUME, .volume = 1, .record = 3, .count = 2, .after = START + 10};
    ASSERT_FLAWS(forger, flaw);
    forge_head(forger, false);
    g_assert_false(forger_read(forger)->is_whole);
    flaw.kind = QL_FLAW_DAMAGED_VOLUME;
    ASSERT_FLAWS(forger, flaw);
}

static void assert_bad_head(Forger *forger, QlFlawKind kind)
{
    const QlCheckedLedger *ledger = forger_read(forger);
    ASSERT_FLAWS(forger, {kind});
    g_assert_false(ledger->is_whole || ledger->has_restarted || ledger->is_state_damaged);
    g_assert_cmpint(ledger->time, ==, QL_NO_TIME);
    assert_refused(forger);
}

static void test_no_head(void)
{
    g_autoptr(Forger) forger = fill(forger_new());
    forge_head(forger, false);
    g_string_truncate(forger->snapshot, forger->snapshot->len - 1);
    assert_bad_head(forger, QL_FLAW_NO_HEAD);
    forge_head(forger, false);
    g_string_replace(forger->snapshot, "nonce=", "once=", 1);
    assert_bad_head(forger, QL_FLAW_NO_HEAD);
    g_string_assign(forger->snapshot, QL_DAMAGED_HEAD " too\n");
    assert_bad_head(forger, QL_FLAW_NO_HEAD);
    forge_beats(forger, 1, 0);
    g_string_assign(forger->snapshot, forged_line(forger, 2, 2)->str);
    forger_cut(forger, 2, 1);
    assert_bad_head(forger, QL_FLAW_NO_HEAD);
}

static void test_wrong_head(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_head(forger, true);
    spoil_proof(forger->snapshot);
    assert_bad_head(forger, QL_FLAW_FORGED_HEAD);
    forge_head(forger, true);
    forge_beats(forger, 1, 0);
    assert_bad_head(forger, QL_FLAW_OLD_HEAD);
    forge_next_volume(forger, 0);
    assert_bad_head(forger, QL_FLAW_HEAD_OF_OTHER_VOLUME);
    forger_remove(forger, 1);
    forger_remove(forger, 2);
    assert_bad_head(forger, QL_FLAW_HEAD_OF_OTHER_VOLUME);
}

/* Puts a head in the place of the first record of volume 1. */
static void forge_first_head(Forger *forger, bool doubt)
{
    ql_ledgerkey_derive(&forger->key, forger->audit, QL_BRANCH_FILES,
                        ql_ledgerkey_auditor(&forger->key));
    ql_ledgerkey_next_volume(&forger->key);
    forge_head(forger, doubt);
}

static void test_damaged_state(void)
{
    g_autoptr(Forger) forger = fill(forger_new());
    forge_damaged_head(forger);
    g_assert_true(forger_read(forger)->is_state_damaged);
    QlFlaw damaged = {QL_FLAW_DAMAGED_STATE, .after = START + 100};
    ASSERT_FLAWS(forger, damaged);
    assert_refused(forger);
    forger_cut(forger, 1, 2);
    g_string_append(forged_line(forger, 2, 1), "torn");
    forger_read(forger);
    ASSERT_FLAWS(forger, damaged,
                 {QL_FLAW_DAMAGED_VOLUME, .volume = 1, .record = 3, .count = 2, .after = START + 10,
                  .before = START + 100},
                 {QL_FLAW_VOLUME_OF_DAMAGED_STATE, .volume = 2, .record = 2, .count = 1,
                  .after = START + 100});
}

static void test_signed_head_whose_key_is_lost(void)
{
    g_autoptr(Forger) forger = forger_new_public();
    forge_beats(forger, 5, 0);
    forger_cut(forger, 1, 2);
    forge_head(forger, true);
    const QlCheckedLedger *ledger = forger_read(forger);
    ASSERT_FLAWS(forger, {QL_FLAW_UNPROVEN_RESTART},
                 {QL_FLAW_CUT_VOLUME, .volume = 1, .record = 3, .count = 2, .after = START});
    g_assert_true(ledger->has_restarted);
    g_assert_false(ledger->is_whole);
    assert_refused(forger);
    forge_head(forger, false);
    assert_bad_head(forger, QL_FLAW_FORGED_HEAD);
}

static void test_forged_signed_head(void)
{
    g_autoptr(Forger) forger = forger_new_public();
    forge_head(forger, true);
    spoil_proof(forger->snapshot);
    assert_bad_head(forger, QL_FLAW_FORGED_HEAD);
    forge_first_head(forger, true);
    assert_bad_head(forger, QL_FLAW_FORGED_HEAD);
}

static void test_signed_head_of_empty_volume(void)
{
    g_autoptr(Forger) forger = forger_new_public();
    forge_next_volume(forger, 0);
    forge_beats(forger, 5, 0);
    forger_cut(forger, 2, 0);
    forge_head(forger, true);
    forger_read(forger);
    ASSERT_FLAWS(forger, {QL_FLAW_FORGED_HEAD}, {QL_FLAW_DAMAGED_VOLUME, .volume = 2, .record = 1});
}

static void test_stray_heads(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 0);
    forge_head(forger, false);
    QlMark head = end_of(QL_MARK_HEAD, 1, 0);
    QlMark inconsistent = head;
    inconsistent.since = 0;
    forge_chain_head(forger, inconsistent);
    forge_chain_head(forger, end_of(QL_MARK_CLOSE, 1, 0));
    forge_chain_head(forger, head);
    g_string_truncate(forger->snapshot, forger->snapshot->len - 1);
    forger_read(forger);
    ASSERT_FLAWS(forger, {QL_FLAW_STRAY_HEADS, .count = 3});
    g_assert_false(forged_chain(forger, 1)->has_end);
}

/* Chain 1 has a head of this snapshot. Chain 2, and chain 3 that is not listed, have others. */
static guint count_foreign_heads(Forger *forger)
{
    forge_chain_head(forger, end_of(QL_MARK_HEAD, 1, 0));
    forger->covered = (QlHash){0};
    forge_chain_head(forger, end_of(QL_MARK_HEAD, 2, 0));
    forge_chain_head(forger, end_of(QL_MARK_HEAD, 3, 0));
    forger_read(forger);
    g_assert_true(forged_chain(forger, 1)->has_end);
    return prover_count_flaws(forger->prover, QL_FLAW_HEAD_OF_OTHER_SNAPSHOT);
}

static void test_head_of_other_snapshot(void)
{
    g_autoptr(Forger) forger = forger_new();
    forge_open(forger, 1, "/log/a", 0);
    forge_open(forger, 2, "/log/b", 0);
    forge_head(forger, false);
    g_assert_cmpuint(count_foreign_heads(forger), ==, 1);
    ASSERT_FLAWS(forger, {QL_FLAW_HEAD_OF_OTHER_SNAPSHOT});
    g_assert_true(g_array_index(forger->prover->flaws, QlFlaw, 0).chain == forged_chain(forger, 2));
    forge_damaged_head(forger);
    g_assert_cmpuint(count_foreign_heads(forger), ==, 1);
    g_string_assign(forger->snapshot, "junk\n");
    g_assert_cmpuint(count_foreign_heads(forger), ==, 0);
}

static void assert_error(Forger *forger, QlError code, const char *words)
{
    g_autoptr(GError) error = NULL;
    g_assert_false(forger_try_read(forger, &error));
    g_assert_error(error, QL_ERROR, (gint)code);
    g_assert_nonnull(strstr(error->message, words));
    g_assert_false(forger->prover->ledger->is_whole);
}

static void test_key_of_other_installation(void)
{
    g_autoptr(Forger) forger = forger_new();
    g_strlcpy(forger->key.host, "second", sizeof forger->key.host);
    forge_next_volume(forger, 0);
    QlKey key = *forger->audit;
    forger->prover->demands.key = &key;
    key.installation.bytes[0] ^= 1;
    assert_error(forger, QL_ERROR_KEY, "from host test,");
    key = *forger->audit;
    g_strlcpy(key.host, "other", sizeof key.host);
    assert_error(forger, QL_ERROR_KEY, "from host test,");
}

static void test_nothing_authentic(void)
{
    g_autoptr(Forger) forger = fill(forger_new());
    g_string_assign(forged_line(forger, 1, 2), "junk\n");
    QlKey key = *forger->audit;
    forger->prover->demands.key = &key;
    key.secret[0] = (QlHash){0};
    g_assert_true(forger_read(forger)->flaws.is_contradicted);
    key.kind = QL_KEY_PUBLIC;
    g_assert_true(forger_read(forger)->flaws.is_contradicted);
    key.kind = QL_KEY_HOST;
    assert_error(forger, QL_ERROR_KEY, "or forged evidence");
    forger_remove(forger, 1);
    forger_remove(forger, 2);
    g_assert_true(forger_read(forger)->flaws.is_contradicted);
}

static void test_only_the_head_is_authentic(void)
{
    g_autoptr(Forger) forger = forger_new();
    QlKey key = *forger->audit;
    key.kind = QL_KEY_HOST;
    ql_keytree_host_seed(forger->audit, QL_TREE_SEALING, key.host, &key.secret[0]);
    forger->prover->demands.key = &key;
    forger_cut(forger, 1, 0);
    forge_first_head(forger, false);
    g_assert_false(forger_read(forger)->is_whole);
    ASSERT_FLAWS(forger, {QL_FLAW_DAMAGED_VOLUME, .volume = 1, .record = 1});
}

static void test_unreadable(void)
{
    static const struct {
        const char *function;
        guint calls_to_pass;
        const char *words;
    } failures[] = {{"list", 0, "refused"},
                    {"volume", 1, "refused"},
                    {"heads", 0, "refused"},
                    {"read", 1, "cannot read the ledger"},
                    {"read", 2, "cannot read the snapshot"}};
    g_autoptr(Forger) forger = fill(forger_new());
    for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
        failing = failures[i].function;
        calls_to_pass = failures[i].calls_to_pass;
        assert_error(forger, QL_ERROR_IO, failures[i].words);
    }
    failing = NULL;
}

static void test_first_error_stays(void)
{
    QlWork work = {0};
    g_assert_false(ql_work_has_failed(&work));
    ql_work_fail(&work, g_error_new(QL_ERROR, QL_ERROR_IO, "first"));
    ql_work_fail(&work, g_error_new(QL_ERROR, QL_ERROR_KEY, "second"));
    g_assert_true(ql_work_has_failed(&work));
    g_autoptr(GError) error = work.error;
    g_assert_cmpstr(error->message, ==, "first");
}

static void test_ranks_of_flaws(void)
{
    g_autoptr(Forger) forger = forger_new();
    for (QlFlawKind kind = 0; kind < QL_FLAW_KINDS; kind++) {
        g_autoptr(QlLosses) losses = ql_losses_new("");
        QlFlaws flaws = {&forger->prover->listener, losses};
        ql_flaws_add(&flaws, (QlFlaw){kind});
        g_assert_cmpint(flaws.is_contradicted, ==, kind <= QL_FLAW_CHAIN_FORKED);
        g_assert_cmpint(ql_flaws_are_accepted(&flaws, forger->prover->demands.accepted), ==,
                        kind > QL_FLAW_NO_LOGS);
    }
}

static void test_id_covers_the_log(void)
{
    g_autoptr(Forger) forger = forger_new();
    g_autoptr(QlLosses) losses = ql_losses_new("scope");
    QlFlaws flaws = {&forger->prover->listener, losses};
    QlFlaw flaw = {QL_FLAW_DROPPED, ql_checked_ledger_log(forger_read(forger), "/log/a")};
    QlIdText id = ql_id_of("scope", "dropped", "1", "/log/a");
    g_assert_cmpstr(ql_flaws_add_loss(&flaws, flaw, QL_LOSS_DROPPED, "1")->id.text, ==, id.text);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/ledger/whole", test_whole);
    g_test_add_func("/prove/ledger/signed", test_signed);
    g_test_add_func("/prove/ledger/changed-record", test_changed_record);
    g_test_add_func("/prove/ledger/removed-records", test_removed_records);
    g_test_add_func("/prove/ledger/repeated-record", test_repeated_record);
    g_test_add_func("/prove/ledger/malformed-record", test_malformed_record);
    g_test_add_func("/prove/ledger/cut-volume", test_cut_volume);
    g_test_add_func("/prove/ledger/record-after-end", test_record_after_end);
    g_test_add_func("/prove/ledger/misplaced-records", test_misplaced_records);
    g_test_add_func("/prove/ledger/beat-as-first-record", test_beat_as_first_record);
    g_test_add_func("/prove/ledger/far-record-with-no-credit", test_far_record_with_no_credit);
    g_test_add_func("/prove/ledger/absent-volumes", test_absent_volumes);
    g_test_add_func("/prove/ledger/far-volume", test_far_volume);
    g_test_add_func("/prove/ledger/cut-by-crash", test_cut_by_crash);
    g_test_add_func("/prove/ledger/recovery-speaks-for-the-volume-before",
                    test_recovery_speaks_for_the_volume_before);
    g_test_add_func("/prove/ledger/head-past-the-records", test_head_past_the_records);
    g_test_add_func("/prove/ledger/no-head", test_no_head);
    g_test_add_func("/prove/ledger/wrong-head", test_wrong_head);
    g_test_add_func("/prove/ledger/damaged-state", test_damaged_state);
    g_test_add_func("/prove/ledger/signed-head-whose-key-is-lost",
                    test_signed_head_whose_key_is_lost);
    g_test_add_func("/prove/ledger/forged-signed-head", test_forged_signed_head);
    g_test_add_func("/prove/ledger/signed-head-of-empty-volume", test_signed_head_of_empty_volume);
    g_test_add_func("/prove/ledger/stray-heads", test_stray_heads);
    g_test_add_func("/prove/ledger/head-of-other-snapshot", test_head_of_other_snapshot);
    g_test_add_func("/prove/ledger/key-of-other-installation", test_key_of_other_installation);
    g_test_add_func("/prove/ledger/nothing-authentic", test_nothing_authentic);
    g_test_add_func("/prove/ledger/only-the-head-is-authentic", test_only_the_head_is_authentic);
    g_test_add_func("/prove/ledger/unreadable", test_unreadable);
    g_test_add_func("/prove/ledger/first-error-stays", test_first_error_stays);
    g_test_add_func("/prove/ledger/ranks-of-flaws", test_ranks_of_flaws);
    g_test_add_func("/prove/ledger/id-covers-the-log", test_id_covers_the_log);
    return g_test_run();
}
