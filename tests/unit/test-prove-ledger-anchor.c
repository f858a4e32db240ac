/* How the kernel holds an audit against its anchor, and what it puts in the next. */
#include "forger.h"
#include "format/entry.h"
#include "prove/prefix-hash.h"

typedef struct {
    QlMarkKind kind; /* QL_MARK_KINDS for entries that are proven with no mark */
    const char *text;
    gint64 began;
} Interval;

static Forger *new_anchored(void)
{
    Forger *forger = forger_new();
    forger->prover->keeps_anchor = true;
    return forger;
}

/* Does what a pass would do with the intervals, which end at one with no text. */
static void check_chain(const Forger *forger, guint number, const Interval *intervals,
                        bool is_damaged)
{
    Prover *prover = forger->prover;
    const QlListedChain *chain = forged_chain(forger, number);
    guint64 entries = 0;
    for (const Interval *each = intervals; each->text; each++) {
        guint64 lines = ql_lines_count(ql_span_of(each->text));
        QlMark mark = {each->kind, .entries = entries += lines, .began = each->began};
        if (each->kind != QL_MARK_KINDS)
            ql_anchor_check_take_mark(prover->anchor_check, &chain->id, &mark);
        ql_anchor_check_take_entries(prover->anchor_check, &chain->id, ql_span_of(each->text),
                                     lines);
    }
    ql_anchor_check_chain(prover->anchor_check, prover->ledger->logs->pdata[chain->log_index],
                          chain, is_damaged, &prover->ledger->flaws);
}

/* Ends an audit. Returns the new anchor, or NULL if the old one stays. */
static const QlAnchor *advance(const Forger *forger)
{
    Prover *prover = forger->prover;
    ql_anchor_check_volumes(prover->anchor_check, prover->ledger);
    QlAnchor *next = ql_anchor_check_next(prover->anchor_check, prover->ledger, forger->audit);
    if (next) {
        g_clear_pointer(&prover->anchor, ql_anchor_free);
        prover->anchor = next;
    }
    return next;
}

static const QlAnchor *audit(Forger *forger)
{
    forger_read(forger);
    return advance(forger);
}

static const Interval one_entry[] = {{QL_MARK_HEAD, "a\n", 100}, {0}};

/* An audit that proves one entry of each chain, but for those that have no end. */
static const QlAnchor *audit_chains(Forger *forger)
{
    for (guint i = 1, count = forger_read(forger)->chain_count; i <= count; i++)
        if (forged_chain(forger, i)->has_end)
            check_chain(forger, i, one_entry, false);
    return advance(forger);
}

static void forge_chain(Forger *forger, guint chain, const char *log)
{
    forge_open(forger, chain, log, 0);
    QlMark close = end_of(QL_MARK_CLOSE, chain, 1);
    close.end = 10 * (guint64)chain;
    forge_close_with(forger, close);
}

#define NO_END (-1)
#define FIRST                                                                                      \
    {                                                                                              \
        QL_MARK_CHECKPOINT, "a\nb\n", 100                                                          \
    }
#define SECOND                                                                                     \
    {                                                                                              \
        QL_MARK_HEAD, "c\n", 200                                                                   \
    }
#define MORE                                                                                       \
    {QL_MARK_CHECKPOINT, "c\nd\n", 200},                                                           \
    {                                                                                              \
        QL_MARK_CHECKPOINT, "e\n", 300                                                             \
    }

/* What becomes of a chain whose intervals were FIRST and SECOND. */
static const struct Change {
    const char *name;
    Interval intervals[5];
    gint64 end; /* the entries that its head counts */
    bool is_damaged;
    QlFlawKind flaw;  /* or QL_FLAW_KINDS */
    guint64 anchored; /* the entries in the next anchor, or 0 if there is none */
    gint64 began;
} changes[] = {
    {"same", {FIRST, SECOND}, 3, false, QL_FLAW_KINDS, 3, 200},
    {"grown", {FIRST, MORE, {QL_MARK_HEAD, ""}}, 5, false, QL_FLAW_KINDS, 5, 300},
    {"grown-with-no-end", {FIRST, MORE}, NO_END, false, QL_FLAW_KINDS, 5, 300},
    {"mark-lost", {FIRST, {QL_MARK_KINDS, "c\n"}}, 3, false, QL_FLAW_KINDS, 3, 0},
    {"rolled-back", {FIRST}, 2, false, QL_FLAW_CHAIN_ROLLED_BACK},
    {"other-text", {FIRST, {QL_MARK_HEAD, "x\n", 200}}, 3, false, QL_FLAW_CHAIN_FORKED},
    {"shorter-text", {FIRST, {QL_MARK_HEAD, "\n", 200}}, 3, false, QL_FLAW_CHAIN_FORKED},
    {"other-times", {{QL_MARK_CHECKPOINT, "a\nb\n", 99}, SECOND}, 3, false, QL_FLAW_CHAIN_FORKED},
    {"redated", {FIRST, {QL_MARK_HEAD, "c\n", 201}}, 3, false, QL_FLAW_CHAIN_FORKED},
    {"part-lost", {FIRST}, 3, false, QL_FLAW_UNCONFIRMED, 3, 200},
    {"all-lost", {{0}}, NO_END, false, QL_FLAW_UNCONFIRMED, 3, 200},
    {"times-lost", {{QL_MARK_KINDS, "a\nb\n"}, SECOND}, 3, false, QL_FLAW_UNCONFIRMED, 3, 200},
    {"damaged-grown", {FIRST, MORE}, 5, true, QL_FLAW_KINDS, 3, 200},
    {"damaged-with-hole", {FIRST, {QL_MARK_HEAD, "d\n", 200}}, 4, true, QL_FLAW_KINDS, 3, 200},
    {"damaged-other-text", {FIRST, {QL_MARK_HEAD, "x\n", 200}}, 3, true, QL_FLAW_CHAIN_FORKED},
    {"damaged-shorter-text", {FIRST, {QL_MARK_HEAD, "\n", 200}}, 3, true, QL_FLAW_CHAIN_FORKED},
};

static void read_chain(Forger *forger, const Interval *intervals, gint64 end, bool is_damaged)
{
    forge_head(forger, false);
    if (end != NO_END)
        forge_chain_head(forger, end_of(QL_MARK_HEAD, 1, (guint64)end));
    forger_read(forger);
    check_chain(forger, 1, intervals, is_damaged);
}

static Forger *new_with_anchored_chain(const Interval *intervals)
{
    Forger *forger = new_anchored();
    forge_open(forger, 1, "/log/a", 0);
    read_chain(forger, intervals, 3, false);
    g_assert_nonnull(advance(forger));
    ASSERT_NO_FLAW(forger);
    return forger;
}

static void check_change(gconstpointer data)
{
    const struct Change *change = data;
    g_autoptr(Forger) forger = new_with_anchored_chain(changes[0].intervals);
    read_chain(forger, change->intervals, change->end, change->is_damaged);
    QlFlaw flaw = {change->flaw, .count = 3, .after = START,
                   .entries = change->flaw == QL_FLAW_CHAIN_ROLLED_BACK ? 1 : 3};
    assert_flaws(forger, &flaw, change->flaw != QL_FLAW_KINDS, G_STRLOC);
    /* In an audit, a chain's flaws go to its log. */
    forger->prover->ledger->flaws.is_contradicted = false;
    const QlAnchor *next = advance(forger);
    g_assert_cmpint(next != NULL, ==, change->anchored > 0);
    if (!next)
        return;
    g_assert_cmpuint(next->chains->len, ==, 1);
    g_assert_cmpuint(g_array_index(next->chains, QlAnchorChain, 0).entries, ==, change->anchored);
    g_assert_cmpint(g_array_index(next->chains, QlAnchorChain, 0).began, ==, change->began);
}

static void test_date_that_was_not_proven(void)
{
    g_autoptr(Forger) forger =
        new_with_anchored_chain((Interval[]){FIRST, {QL_MARK_KINDS, "c\n"}, {0}});
    read_chain(forger, changes[0].intervals, 3, false);
    ASSERT_NO_FLAW(forger);
}

static void test_id_of_unconfirmed(void)
{
    g_autoptr(Forger) forger = new_with_anchored_chain(changes[0].intervals);
    read_chain(forger, (Interval[]){{QL_MARK_KINDS, "a\n"}, {0}}, 3, false);
    QlId checksum = chain_id(1);
    QlHash hash;
    ql_sha256("a\n", 2, &hash);
    ql_checksum_add(&checksum, ql_span(&hash, sizeof hash));
    ql_sha256("", 0, &hash);
    ql_checksum_add(&checksum, ql_span(&hash, sizeof hash));
    QlIdText id = ql_id_of(forger->audit->installation_text.text, "unconfirmed",
                           ql_id_text(&checksum).text, "/log/a");
    g_assert_cmpstr(loss_of_flaw(forger, 0)->id.text, ==, id.text);
}

static void test_unlisted_chain_is_ignored(void)
{
    g_autoptr(Forger) forger = new_anchored();
    forger_read(forger);
    QlId id = chain_id(1);
    QlAnchorCheck *checks[] = {NULL, forger->prover->anchor_check};
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        ql_anchor_check_take_mark(checks[i], &id, &(QlMark){0});
        ql_anchor_check_take_entries(checks[i], &id, ql_span_of("a\n"), 1);
    }
    g_assert_cmpuint(advance(forger)->chains->len, ==, 0);
}

static void test_ledger_grows(void)
{
    g_autoptr(Forger) forger = new_anchored();
    for (guint i = 1; i <= 3; i++) {
        const QlAnchor *anchor = audit(forger);
        ASSERT_NO_FLAW(forger);
        g_assert_cmpuint(anchor->volumes->len, ==, i);
        g_assert_cmpint(anchor->time, ==, forger->time);
        g_assert_cmpuint(g_array_index(anchor->volumes, QlAnchorVolume, 0).records, ==, MIN(i, 2));
        forge_next_volume(forger, 10);
    }
}

static void test_volume_gone(void)
{
    g_autoptr(Forger) forger = new_anchored();
    forge_chain(forger, 1, "/log/a");
    forge_next_volume(forger, 0);
    forge_chain(forger, 2, "/log/a");
    audit_chains(forger);
    forger_rewind(forger);
    forge_volume(forger, false);
    forge_chain(forger, 1, "/log/a");
    FORGE(forger, QL_RECORD_END);
    g_assert_null(audit(forger));
    ASSERT_FLAWS(forger,
                 {QL_FLAW_VOLUME_GONE, .volume = 2, .count = 3, .entries = 1, .after = START});
}

static void test_volume_rolled_back(void)
{
    g_autoptr(Forger) forger = new_anchored();
    forge_chain(forger, 1, "/log/a");
    audit_chains(forger);
    forger_rewind(forger);
    forge_volume(forger, false);
    QlFlaw flaw = {QL_FLAW_VOLUME_ROLLED_BACK, .volume = 1, .count = 3, .entries = 1,
                   .after = START};
    g_assert_null(audit(forger));
    ASSERT_FLAWS(forger, flaw);
    FORGE(forger, QL_RECORD_LOST, .chain = chain_id(1));
    forge_next_volume(forger, 0);
    forge_next_volume(forger, 0);
    forger_cut(forger, 2, 1);
    g_assert_null(audit(forger));
    ASSERT_FLAWS(forger, {QL_FLAW_PRUNED, .volume = 2, .before = START}, flaw);
}

static void test_volume_forked(void)
{
    g_autoptr(Forger) forger = new_anchored();
    forge_beats(forger, 1, 0);
    audit(forger);
    forger_rewind(forger);
    forge_volume(forger, false);
    forge_beats(forger, 2, 1);
    g_assert_null(audit(forger));
    QlFlaw flaw = {QL_FLAW_VOLUME_FORKED, .volume = 1, .count = 2, .after = START};
    ASSERT_FLAWS(forger, flaw);

    forger_rewind(forger);
    forger->time -= 10 * DAY;
    forge_volume(forger, false);
    forge_next_volume(forger, 10 * DAY);
    forger_cut(forger, 1, 1);
    ql_windows_add(forger->prover->windows, NULL, START);
    g_assert_null(audit(forger));
    ASSERT_FLAWS(forger, flaw);
}

/* Volume 1 has chain 1 of log a. Volume 2 has chains 2 and 3, of logs b and c. Both are old. */
static void forge_old_history(Forger *forger)
{
    forger_rewind(forger);
    forge_volume(forger, false);
    forge_chain(forger, 1, "/log/a");
    forge_next_volume(forger, 0);
    forge_chain(forger, 2, "/log/b");
    forge_chain(forger, 3, "/log/c");
    forge_next_volume(forger, 10 * DAY);
    ql_windows_add(forger->prover->windows, NULL, START + 7 * DAY);
}

static void test_pruned_volume_stays_pruned(void)
{
    g_autoptr(Forger) forger = new_anchored();
    forge_old_history(forger);
    g_assert_cmpuint(audit_chains(forger)->chains->len, ==, 3);
    forger_cut(forger, 2, 1);
    for (guint i = 0; i < 2; i++) {
        const QlAnchor *anchor = audit(forger);
        ASSERT_NO_FLAW(forger);
        g_assert_cmpuint(anchor->pruned, ==, 2);
        g_assert_cmpuint(anchor->chains->len, ==, 1);
    }
    forge_old_history(forger);
    g_assert_null(audit(forger));
    ASSERT_FLAWS(forger, {QL_FLAW_VOLUME_UNPRUNED, .volume = 2, .count = 1, .after = forger->time});
}

static void test_pruned_entries_have_not_vanished(void)
{
    g_autoptr(Forger) forger = new_anchored();
    forge_old_history(forger);
    forge_beats(forger, 1, 0);
    audit_chains(forger);
    forge_old_history(forger);
    forger_cut(forger, 2, 1);
    g_assert_null(audit(forger));
    ASSERT_FLAWS(forger,
                 {QL_FLAW_VOLUME_ROLLED_BACK, .volume = 3, .count = 2, .after = forger->time});
}

static void assert_log(const QlAnchor *anchor, guint index, const char *name, guint64 first,
                       guint64 end)
{
    const QlAnchorLog *log = &g_array_index(anchor->logs, QlAnchorLog, index);
    g_assert_cmpstr(log->name, ==, name);
    g_assert_cmpuint(log->first, ==, first);
    g_assert_cmpuint(log->end, ==, end);
}

static void test_logs_outlast_their_chains(void)
{
    g_autoptr(Forger) forger = new_anchored();
    forge_old_history(forger);
    FORGE(forger, QL_RECORD_DROP, .log = "/log/d", .count = 1);
    audit(forger);
    forger_cut(forger, 2, 1);
    forge_open(forger, 4, "/log/b", 0);
    const QlAnchor *anchor = audit(forger);
    ASSERT_NO_FLAW(forger);
    g_assert_nonnull(forged_log(forger, "/log/a")->adopter);
    g_assert_null(forged_log(forger, "/log/b")->adopter);
    g_assert_cmpuint(anchor->chains->len, ==, 0);
    g_assert_cmpuint(anchor->logs->len, ==, 3);
    assert_log(anchor, 0, "/log/a", 1, 10);
    assert_log(anchor, 1, "/log/b", 2, 20);
    assert_log(anchor, 2, "/log/c", 2, 30);
}

static void test_anchor_with_no_proven_head(void)
{
    g_autoptr(Forger) forger = forger_new_empty(QL_AUDITOR_SECRET);
    forger->prover->keeps_anchor = true;
    forge_damaged_head(forger);
    g_assert_null(audit(forger));
    forge_volume(forger, false);
    g_assert_cmpint(audit(forger)->time, ==, 0);
    forge_head(forger, false);
    audit(forger);
    forge_beats(forger, 1, 10);
    forge_damaged_head(forger);
    g_assert_cmpint(audit(forger)->time, ==, START);
}

static void test_pruned_mark_never_falls(void)
{
    g_autoptr(Forger) forger = new_anchored();
    audit(forger);
    forger->prover->anchor->pruned = 7;
    g_assert_cmpuint(audit(forger)->pruned, ==, 7);
}

static void test_prefix_hash(void)
{
    static const char *const parts[][3] = {{"ab", "", "cd"}, {"a", "bc", ""}, {"ab", "x", "d"}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        QlPrefixHash series = {.known = {3}};
        ql_sha256("abc", 3, &series.known.hash);
        ql_prefix_hash_add(&series, ql_span_of(parts[i][0]));
        g_assert_true(ql_prefix_hash_is_short(&series));
        g_assert_false(series.differs);
        ql_prefix_hash_add(&series, ql_span_of(parts[i][1]));
        ql_prefix_hash_add(&series, ql_span_of(parts[i][2]));
        g_assert_false(ql_prefix_hash_is_short(&series));
        g_assert_cmpint(series.differs, ==, i == 2);
        ql_prefix_hash_clear(&series);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autofree char *path = g_strconcat("/prove/anchor/chain/", changes[i].name, NULL);
        g_test_add_data_func(path, &changes[i], check_change);
    }
    g_test_add_func("/prove/anchor/date-that-was-not-proven", test_date_that_was_not_proven);
    g_test_add_func("/prove/anchor/id-of-unconfirmed", test_id_of_unconfirmed);
    g_test_add_func("/prove/anchor/unlisted-chain-is-ignored", test_unlisted_chain_is_ignored);
    g_test_add_func("/prove/anchor/ledger-grows", test_ledger_grows);
    g_test_add_func("/prove/anchor/volume-gone", test_volume_gone);
    g_test_add_func("/prove/anchor/volume-rolled-back", test_volume_rolled_back);
    g_test_add_func("/prove/anchor/volume-forked", test_volume_forked);
    g_test_add_func("/prove/anchor/pruned-volume-stays-pruned", test_pruned_volume_stays_pruned);
    g_test_add_func("/prove/anchor/pruned-entries-have-not-vanished",
                    test_pruned_entries_have_not_vanished);
    g_test_add_func("/prove/anchor/logs-outlast-their-chains", test_logs_outlast_their_chains);
    g_test_add_func("/prove/anchor/anchor-with-no-proven-head", test_anchor_with_no_proven_head);
    g_test_add_func("/prove/anchor/pruned-mark-never-falls", test_pruned_mark_never_falls);
    g_test_add_func("/prove/anchor/prefix-hash", test_prefix_hash);
    return g_test_run();
}
