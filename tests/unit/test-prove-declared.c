/* A loss that the host declares covers what the declaration allows, and its id covers all of it. */
#include "prove/crash.h"
#include "steering.h"

#define DETACHED 0

/* The first interval is synced. */
static Host *crashed_host(const char *pending)
{
    Host *host = steered_host_new(DETACHED, false);
    host_kill_writer(host, SEVEN, pending);
    host_restart_machine(host, 4);
    return host;
}

/* Gives up all that the pass cannot follow in each chain, and returns the first loss. */
static const QlLoss *give_up_rest(QlPass *pass, GPtrArray *losses)
{
    for (const QlPassAt *at = ql_pass_at(pass); at->chain;) {
        bool has_ended = ql_pass_follow(pass);
        guint64 end = at->chain->has_end ? at->chain->end.end : G_MAXUINT16;
        ql_pass_skip(pass, end - MIN(end, ql_reader_offset(ql_pass_reader(pass))));
        if (!has_ended || at->skipped > 0)
            g_ptr_array_add(losses,
                            (gpointer)ql_pass_claim_power_loss(
                                pass, (QlDamaged){at->spot.position, QL_CHAIN_MAX_POSITIONS}));
        g_ptr_array_add(losses, (gpointer)ql_pass_leave_chain(pass));
    }
    g_ptr_array_add(losses, (gpointer)ql_pass_check_tail(pass).loss);
    while (g_ptr_array_remove(losses, NULL))
        continue;
    return losses->len > 0 ? losses->pdata[0] : NULL;
}

typedef struct {
    QlVerdict verdict;
    guint losses;
    QlIdText id;
} Outcome;

/* Accepts the losses for the next audit. */
static Outcome audit(Prover *prover)
{
    g_autoptr(GPtrArray) losses = g_ptr_array_new();
    QlPass *pass = steered_pass_new(prover, "app.log");
    const QlLoss *first = give_up_rest(pass, losses);
    Outcome outcome = {steered_close(prover, pass), losses->len};
    for (guint i = 0; i < losses->len; i++)
        prover_accept(prover, losses->pdata[i]);
    outcome.id = first ? first->id : outcome.id;
    return outcome;
}

static void assert_needs_accepting(Prover *prover, guint losses)
{
    Outcome outcome = audit(prover);
    g_assert_cmpint(outcome.verdict, ==, QL_INCOMPLETE);
    g_assert_cmpuint(outcome.losses, ==, losses);
    g_assert_cmpint(audit(prover).verdict, ==, QL_INTACT);
}

static void test_doubt_alone(void)
{
    g_autoptr(Host) host = crashed_host("");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    assert_needs_accepting(prover, 1);
    const QlListedChain *chain = prover_log(prover, "app.log")->chains->pdata[0];
    g_autofree char *identity = g_strdup_printf("%s %u 0 0 %032d", ql_id_text(&chain->id).text,
                                                (unsigned)chain->end.pos, 0);
    QlId gaps = {0};
    ql_checksum_add(&gaps, ql_span_of(identity));
    QlIdText own = ql_id_of(prover->work.scope, "power-loss", identity, host->log);
    QlIdText expected = ql_id_of(own.text, "power-loss", ql_id_text(&gaps).text, NULL);
    Outcome outcome = audit(prover);
    g_assert_cmpstr(outcome.id.text, ==, expected.text);
}

static void test_id_covers_loss(void)
{
    g_autoptr(Host) host = crashed_host("");
    g_autoptr(Prover) prover = prover_new(host);
    assert_needs_accepting(prover, 1);
    host_replace(host, "app.log", "line g", "line x");
    assert_needs_accepting(prover, 1);
    host_replace(host, "app.log", "line x", "line y");
    assert_needs_accepting(prover, 1);
    host_cut_at(host, "app.log", "line e");
    assert_needs_accepting(prover, 1);
    host_cut_at(host, "app.log", "line c");
    assert_needs_accepting(prover, 1);
}

/* The caller may claim what it likes, but the next proven position must be in doubt. */
static void test_synced_part_is_not_lost(void)
{
    static const char *const edits[][2] = {{"line a\nline b\n", ""}, {"line a", "line x"}};
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++)
        for (int claims = 0; claims <= 1; claims++) {
            g_autoptr(Host) host = crashed_host("");
            host_replace(host, "app.log", edits[i][0], edits[i][1]);
            g_autoptr(Prover) prover = prover_new(host);
            for (int round = 0; round < 2; round++) {
                g_autoptr(GPtrArray) losses = g_ptr_array_new();
                QlPass *pass = steered_pass_new(prover, "app.log");
                steered_skip_lines(pass, 2 * (guint)i);
                g_assert_null(ql_pass_claim_power_loss(pass, (QlDamaged){1, 4}));
                if (claims)
                    g_ptr_array_add(losses,
                                    (gpointer)ql_pass_claim_power_loss(pass, (QlDamaged){1, 9}));
                g_assert_true(steered_jump(prover, pass, 1));
                prover_accept(prover, give_up_rest(pass, losses));
                g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
            }
        }
}

/* No position is skipped here, but the text lies among those that were synced. */
static void test_text_in_synced_part(void)
{
    g_autoptr(Host) host = crashed_host("");
    host_replace(host, "app.log", "line a", "added\nline a");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(GPtrArray) losses = g_ptr_array_new();
    QlPass *pass = steered_pass_new(prover, "app.log");
    steered_skip_lines(pass, 1);
    g_ptr_array_add(losses, (gpointer)ql_pass_claim_power_loss(pass, (QlDamaged){1, 9}));
    g_assert_true(ql_pass_follow(pass));
    ql_pass_leave_chain(pass);
    prover_accept(prover, losses->pdata[0]);
    g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
}

/* The caller brings tags or marks that the tag file lacks. Only a doubt can excuse that. */
static void test_detour_in_synced_part(void)
{
    for (guint64 synced = 1; synced <= 4; synced += 3) {
        g_autoptr(Host) host = steered_host_new(DETACHED, false);
        host_kill_writer(host, SEVEN, "");
        host_restart_machine(host, synced);
        g_autoptr(Prover) prover = prover_new(host);
        prover_start(prover);
        QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log");
        QlPass *pass = ql_totals_open_pass(prover->totals, &claim, NULL);
        g_assert_true(steered_jump(prover, pass, 0));
        QlTagged tagged = {0};
        bool are_tags_right;
        for (guint i = 0; !tagged.is_last; i++) {
            tagged = steered_interval(prover, pass, i);
            g_assert_true(ql_pass_prove_interval(pass, &tagged.mark, tagged.tags, &are_tags_right));
        }
        prover_accept(prover, ql_pass_leave_chain(pass));
        g_assert_cmpint(steered_close(prover, pass), ==, synced == 1 ? QL_INTACT : QL_INCOMPLETE);
    }
}

static QlVerdict jump_over_gap(Prover *prover, guint interval)
{
    QlPass *pass = steered_pass_new(prover, "app.log");
    g_assert_true(steered_jump(prover, pass, interval));
    g_assert_true(ql_pass_follow(pass));
    const QlLoss *loss = ql_pass_leave_chain(pass);
    QlVerdict verdict = steered_close(prover, pass);
    prover_accept(prover, loss);
    return verdict;
}

/* The doubt's own id changes with each gap, also one that the caller does not claim. */
static void test_unclaimed_gap(void)
{
    g_autoptr(Host) host = crashed_host("");
    g_autoptr(Prover) prover = prover_new(host);
    assert_needs_accepting(prover, 1);
    host_replace(host, "app.log", "line c\nline d\n", "");
    g_assert_cmpint(jump_over_gap(prover, 2), ==, QL_INCOMPLETE);
    g_assert_cmpint(jump_over_gap(prover, 2), ==, QL_INTACT);
}

static void assert_restart_keeps_ids(const Host *host)
{
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(audit(prover).verdict, ==, QL_INCOMPLETE);
    g_assert_cmpint(audit(prover).verdict, ==, QL_INTACT);
    host_seal(host, "after\n");
    g_assert_cmpint(audit(prover).verdict, ==, QL_INTACT);
}

static void test_restart(void)
{
    static const char *const cuts[] = {NULL, "line g", "ne g", "line e", "\nline e"};
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++) {
        g_autoptr(Host) host = crashed_host("");
        if (cuts[i])
            host_cut_at(host, "app.log", cuts[i]);
        assert_restart_keeps_ids(host);
    }
}

static void test_restart_with_pending(void)
{
    static const char *const ends[] = {"", "pend", "pending\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        g_autoptr(Host) host = crashed_host("pending\n");
        host_append(host, "app.log", ends[i]);
        assert_restart_keeps_ids(host);
    }
}

static void test_text_after_doubted_head(void)
{
    g_autoptr(Host) host = crashed_host("");
    host_append(host, "app.log", "torn");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
    QlSpan rest = ql_pass_peek(pass, 99);
    g_assert_cmpmem(rest.data, rest.length, "torn\n", 5);
}

static void test_pending_beside_loss(void)
{
    g_autoptr(Host) host = crashed_host("pending\n");
    host_cut_at(host, "app.log", "ne f");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
    QlSpan rest = ql_pass_peek(pass, 99);
    g_assert_cmpmem(rest.data, rest.length, "line e\nli\npending\n", 18);
}

/* Old losses need no accepting, unless they leave text that is not proven. */
static void test_expired_loss(void)
{
    clock_behind = 10 * QL_DAY_SECONDS;
    g_autoptr(Host) host = crashed_host("");
    host_cut_at(host, "app.log", "line e");
    host_seal(host, "after\n");
    clock_behind = 0;
    host_seal(host, "new\n");
    g_autoptr(Prover) prover = prover_new(host);
    ql_windows_add(prover->windows, NULL, time(NULL) - QL_DAY_SECONDS);
    g_assert_cmpint(audit(prover).verdict, ==, QL_INTACT);
    host_replace(host, "app.log", "line d", "line x");
    g_assert_cmpint(audit(prover).verdict, ==, QL_INCOMPLETE);
}

static void lose_slots(const Host *host)
{
    g_autofree char *dir = g_build_filename(host->state, "logs", NULL);
    files_remove(dir);
    g_assert_no_errno(mkdir(dir, 0700));
}

static void test_lost_key(void)
{
    g_autoptr(Host) host = crashed_host("");
    lose_slots(host);
    g_autoptr(Prover) prover = prover_new(host);
    assert_needs_accepting(prover, 2);
    g_assert_cmpuint(prover_log(prover, "app.log")->chains->len, ==, 1);
    host_replace(host, "app.log", "line g\n", "");
    assert_needs_accepting(prover, 2);
    host_cut_at(host, "app.log", "line e");
    assert_needs_accepting(prover, 2);
}

static void test_no_end_and_no_excuse(void)
{
    g_autoptr(Host) host = steered_host_new(DETACHED, false);
    host_kill_writer(host, SEVEN, "");
    lose_slots(host);
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpuint(audit(prover).losses, ==, 0);
    g_assert_cmpint(audit(prover).verdict, ==, QL_INCOMPLETE);
}

/* Two logs share the crash's id, which then covers what each has lost. */
static void test_one_crash(void)
{
    g_autoptr(Host) host = steered_host_new(DETACHED, false);
    host_kill_writer(host, SEVEN, "");
    host_restart_machine(host, 4);
    g_autoptr(Prover) prover = prover_new(host);
    QlIdText ids[3];
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        g_autoptr(GPtrArray) losses = g_ptr_array_new();
        QlPass *pass = steered_pass_new(prover, "app.log");
        ql_crash_add_end(ql_pass_at(pass)->chain->crash, &(QlMark){0});
        if (i == 1)
            g_assert_true(steered_jump(prover, pass, 2));
        const QlLoss *loss = give_up_rest(pass, losses);
        QlIdText own = loss->id;
        steered_close(prover, pass);
        ids[i] = loss->id;
        g_assert_cmpstr(ids[i].text, !=, own.text);
        g_autofree char *end = g_strdup_printf(
            "%032d:0 %s:7", 0,
            ql_id_text(&((QlListedChain *)prover_log(prover, "app.log")->chains->pdata[0])->id)
                .text);
        QlIdText bare = ql_id_of(prover->work.scope, "crash", end, NULL);
        g_assert_cmpint(g_str_equal(ids[i].text, bare.text), ==, i == 0);
        if (i == 0)
            host_replace(host, "app.log", "line c\nline d\n", "");
    }
}

static char *pending_file(const Prover *prover)
{
    const QlListedChain *chain = ql_last_chain(prover_log(prover, "app.log")->chains);
    return g_build_filename("export", QL_DIR_PENDING, ql_id_text(&chain->id).text, NULL);
}

static void test_pending(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_kill_writer(host, "one\n", "two\n");
    g_autofree char *export = host_export(host);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    QlPass *pass = steered_pass_new(prover, "app.log");
    g_assert_cmpuint(ql_pass_at(pass)->entries, ==, 2);
    g_assert_cmpint(steered_close(prover, pass), ==, QL_INTACT);
    g_autofree char *file = pending_file(prover);
    g_autofree char *own = g_build_filename("export/logs", host->log, NULL);
    g_autofree char *pending = host_get(host, file);
    host_append(host, own, pending);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);

    host_replace(host, file, "two", "twx");
    pass = steered_pass_new(prover, "app.log");
    g_assert_cmpint(ql_pass_check_tail(pass).kind, ==, QL_TAIL_NOT_LAST);
    g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
    for (int is_longer = 0; is_longer <= 1; is_longer++) {
        host_put(host, file, pending);
        if (is_longer)
            host_append(host, file, "x");
        else
            host_put(host, file, "");
        pass = steered_pass_new(prover, "app.log");
        g_assert_cmpint(ql_pass_check_tail(pass).kind, ==, QL_TAIL_NOT_DECLARED);
        g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
    }
}

static void test_all_is_pending(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_kill_writer(host, "", "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    QlPass *pass = steered_pass_new(prover, NULL);
    g_assert_cmpuint(ql_pass_at(pass)->entries, ==, 1);
    g_assert_cmpuint(ql_pass_at(pass)->entries_in_file, ==, 0);
    ql_totals_add_pass(prover->totals, pass);
    g_assert_true(
        ql_totals_prove_empty(prover->totals, (QlSource){prover_file(prover, "app.log")}));
    g_assert_cmpint(prover_close(prover), ==, QL_INTACT);
}

static void test_forged_pending_beside_loss(void)
{
    g_autoptr(Host) host = crashed_host("pending\n");
    host_append(host, "app.log", "pending\n");
    g_autofree char *export = host_export(host);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    assert_needs_accepting(prover, 1);
    g_autofree char *file = pending_file(prover);
    host_put(host, file, "forgery\n");
    for (int is_accepted = 0; is_accepted <= 1; is_accepted++) {
        QlPass *pass = steered_pass_new(prover, "app.log");
        steered_skip_lines(pass, 1);
        const QlLoss *unsealed = ql_pass_claim_unsealed(pass);
        prover_accept(prover, ql_pass_leave_chain(pass));
        prover_accept(prover, unsealed);
        const QlLoss *tail = ql_pass_check_tail(pass).loss;
        g_assert_nonnull(tail);
        g_assert_cmpint(steered_close(prover, pass), ==, is_accepted ? QL_INTACT : QL_INCOMPLETE);
        prover_accept(prover, tail);
    }
}

/* app.log.1 is a copy that lacks the last three lines, and app.log was then emptied. */
static Host *emptied_host(const char *pending, bool restarts)
{
    Host *host = steered_host_new(DETACHED, false);
    host_kill_writer(host, SEVEN, pending);
    host_put(host, "app.log.1", "line a\nline b\nline c\nline d\n");
    host_put(host, "app.log", "");
    if (restarts)
        host_seal(host, "after\n");
    return host;
}

static QlPass *open_copy(Prover *prover)
{
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log.1");
    claim.next = (QlSource){prover_file(prover, "app.log")};
    QlPass *pass = ql_totals_open_pass(prover->totals, &claim, NULL);
    ql_pass_follow_all(pass);
    return pass;
}

static QlVerdict close_emptied(Prover *prover, QlPass *pass)
{
    ql_totals_add_pass(prover->totals, pass);
    const QlListedLog *log = prover_log(prover, "app.log");
    if (log->chains->len == 1) {
        ql_totals_prove_carried(prover->totals, log);
    } else {
        QlClaim next = prover_claim(prover, "app.log", 1, 1, "app.log");
        next.carrier = log->chains->pdata[0];
        prover_follow(prover, next);
    }
    return prover_close(prover);
}

static QlVerdict audit_emptied(Prover *prover)
{
    QlPass *pass = open_copy(prover);
    ql_pass_skip(pass, 999);
    const QlLoss *loss =
        ql_pass_claim_copytruncate(pass, (QlDamaged){ql_pass_at(pass)->spot.position, 12});
    ql_pass_leave_chain(pass);
    const QlLoss *tail = ql_pass_check_tail(pass).loss;
    QlVerdict verdict = close_emptied(prover, pass);
    if (loss)
        prover_accept(prover, loss);
    if (tail)
        prover_accept(prover, tail);
    return verdict;
}

static void test_copytruncate(void)
{
    for (int way = 0; way < 4; way++) {
        g_autoptr(Host) host = emptied_host(way & 1 ? "pending\n" : "", way & 2);
        g_autoptr(Prover) prover = prover_new(host);
        g_assert_cmpint(audit_emptied(prover), ==, QL_INCOMPLETE);
        g_assert_cmpint(audit_emptied(prover), ==, QL_INTACT);
        host_cut_at(host, "app.log.1", "line c");
        g_assert_cmpint(audit_emptied(prover), ==, QL_INCOMPLETE);
        g_assert_cmpint(audit_emptied(prover), ==, QL_INTACT);
    }
}

static void test_damage_before_cut(void)
{
    g_autoptr(Host) host = emptied_host("pending\n", true);
    g_autoptr(Prover) prover = prover_new(host);
    g_autofree char *long_line = g_strnfill(9, 'x');
    host_replace(host, "app.log.1", "line a", long_line);
    QlPass *pass = open_copy(prover);
    steered_skip_lines(pass, 2);
    g_assert_null(ql_pass_claim_copytruncate(pass, (QlDamaged){1, 4}));
    ql_pass_free(pass);
}

/* The copy has all but what was carried, so nothing is lost. */
static void test_whole_copy(void)
{
    g_autoptr(Host) host = emptied_host("pending\n", true);
    host_put(host, "app.log.1", SEVEN);
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(close_emptied(prover, open_copy(prover)), ==, QL_INTACT);
    host_replace(host, "app.log.1", "line g", "line x");
    g_assert_cmpint(audit_emptied(prover), ==, QL_INCOMPLETE);
    g_assert_cmpint(audit_emptied(prover), ==, QL_INCOMPLETE);
    host_put(host, "app.log.1", SEVEN "pending\n");
    g_assert_cmpint(close_emptied(prover, open_copy(prover)), ==, QL_INTACT);
    host_replace(host, "app.log", "pending", "forgery");
    g_assert_cmpint(close_emptied(prover, open_copy(prover)), ==, QL_INCOMPLETE);
}

/* With the key of one chain, what follows that chain is not read. */
static void test_one_chain(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_seal(host, "one\n");
    host_seal(host, "two\n");
    g_autoptr(Prover) prover = prover_new(host);
    for (int is_for_one = 0; is_for_one <= 1; is_for_one++) {
        prover_start(prover);
        prover->work.is_for_one_chain = is_for_one;
        QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log");
        g_autoptr(QlPass) pass = ql_pass_new(&prover->work, &claim, 0, NULL);
        ql_pass_follow_all(pass);
        g_assert_cmpint(ql_pass_is_closed(pass), ==, is_for_one);
    }
}

static const QlChainLoss *chain_loss(const QlPass *pass, guint index)
{
    g_assert_cmpuint(index, <, pass->chain_losses->len);
    return &g_array_index(pass->chain_losses, QlChainLoss, index);
}

/* As the ledger lists a chain whose key is lost. */
static void lose_end(QlListedChain *chain)
{
    chain->has_end = false;
    chain->end = (QlMark){0};
    chain->may_lack_end = true;
}

/* It covers the entries so far, and any text before the chain, which may have been sealed. */
static void test_id_of_lost_end(void)
{
    g_autoptr(Host) host = steered_host_new(DETACHED, false);
    host_seal(host, SEVEN);
    host_cut_at(host, "app.log", "line c");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    lose_end(steered_chain(prover, 0));
    QlIdText chain = ql_id_text(&steered_chain(prover, 0)->id);
    g_autofree char *before = g_strdup_printf("%s 0 %032d", chain.text, 0);
    g_autofree char *identity = g_strdup_printf("%s 4 2 0 %032d", chain.text, 0);
    QlGaps gaps = {4};
    ql_checksum_add(&gaps.checksum, ql_span_of(before));
    ql_checksum_add(&gaps.checksum, ql_span_of(identity));
    QlId all = ql_gaps_unended(&gaps);
    QlIdText own = ql_id_of(prover->work.scope, "power-loss", identity, host->log);
    QlIdText expected = ql_id_of(own.text, "power-loss", ql_id_text(&all).text, NULL);
    QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log");
    g_autoptr(QlPass) pass = ql_totals_open_pass(prover->totals, &claim, NULL);
    ql_pass_skip(pass, 0);
    g_assert_nonnull(ql_pass_claim_unsealed(pass));
    g_assert_false(ql_pass_follow(pass));
    g_assert_cmpstr(ql_pass_leave_chain(pass)->id.text, ==, expected.text);
    g_assert_false(chain_loss(pass, 1)->is_bare);
    g_assert_true(ql_pass_is_closed(pass));
}

static void test_gaps(void)
{
    QlGaps gaps = {0};
    ql_gaps_prove(&gaps, 1, 4);
    ql_gaps_prove(&gaps, 5, 6);
    g_assert_true(ql_is_zero(&gaps.checksum, sizeof gaps.checksum));
    ql_gaps_prove(&gaps, 8, 8);
    g_assert_false(ql_is_zero(&gaps.checksum, sizeof gaps.checksum));
}

static void test_unclaimed_text_is_no_doubt(void)
{
    g_autoptr(Host) host = crashed_host("");
    host_append(host, "app.log", "added\n");
    g_autoptr(Prover) prover = prover_new(host);
    for (int claims = 0; claims <= 1; claims++) {
        g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
        steered_skip_lines(pass, 1);
        if (claims)
            g_assert_nonnull(ql_pass_claim_unsealed(pass));
        g_assert_nonnull(ql_pass_leave_chain(pass));
        g_assert_cmpint(ql_pass_is_closed(pass), ==, claims);
        g_assert_cmpint(chain_loss(pass, 0)->crash == NULL, ==, claims);
        g_assert_nonnull(chain_loss(pass, (guint)claims)->crash);
    }
}

/* The crash's id must cover a loss of text, also where no position is missing. */
static void test_claimed_loss_is_not_bare(void)
{
    g_autoptr(Host) host = crashed_host("");
    g_autoptr(Prover) prover = prover_new(host);
    for (int claims = 0; claims <= 1; claims++) {
        g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
        if (claims)
            g_assert_nonnull(ql_pass_claim_power_loss(pass, (QlDamaged){12, 13}));
        ql_pass_leave_chain(pass);
        g_assert_cmpint(chain_loss(pass, 0)->is_bare, ==, !claims);
    }
}

/* The last loss of a kind stands for others, so neither expiry nor a crash can speak for it. */
static void test_many_losses_in_a_chain(void)
{
    g_autoptr(Host) host = crashed_host("");
    g_autoptr(Prover) prover = prover_new(host);
    for (guint count = 1; count <= QL_MOST_OF_A_KIND + 1; count += QL_MOST_OF_A_KIND) {
        g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
        steered_chain(prover, 0)->expired = true;
        for (guint i = 0; i < count; i++)
            g_assert_nonnull(ql_pass_claim_unsealed(pass));
        const QlLoss *loss = ql_pass_leave_chain(pass);
        g_assert_cmpuint(pass->chain_losses->len, ==, MIN(count, QL_MOST_OF_A_KIND) + 1);
        g_assert_cmpint(loss->has_expired, ==, count == 1);
        g_assert_cmpint(chain_loss(pass, 0)->is_bare, ==, count == 1);
    }
}

/* The copy lacks the end of the first chain, and all of the second. */
static Host *twice_started_host(void)
{
    Host *host = steered_host_new(DETACHED, false);
    host_seal(host, SEVEN);
    host_kill_writer(host, "more\n", "");
    host_put(host, "app.log.1", "line a\nline b\n");
    host_put(host, "app.log", "");
    return host;
}

static void test_cut_takes_later_chains(void)
{
    g_autoptr(Host) host = twice_started_host();
    g_autoptr(Prover) prover = prover_new(host);
    for (int is_sound = 0; is_sound <= 1; is_sound++) {
        g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log.1");
        steered_chain(prover, 0)->expired = true;
        steered_chain(prover, 1)->expired = !is_sound;
        steered_chain(prover, 1)->end.time += !is_sound;
        const QlLoss *loss = ql_pass_claim_copytruncate(pass, (QlDamaged){4, 12});
        g_assert_null(ql_pass_leave_chain(pass));
        g_assert_cmpint(loss->has_expired, ==, !is_sound);
        g_assert_null(ql_pass_leave_chain(pass));
        g_assert_null(ql_pass_claim_copytruncate(pass, (QlDamaged){4, 12}));
        g_assert_cmpint(ql_pass_is_closed(pass), ==, is_sound);
    }
    g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log.1");
    lose_end(steered_chain(prover, 1));
    g_assert_null(ql_pass_claim_copytruncate(pass, (QlDamaged){4, 12}));
}

static void test_damage_after_cut(void)
{
    g_autoptr(Host) host = emptied_host("pending\n", false);
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = open_copy(prover);
    ql_pass_skip(pass, 2);
    g_assert_nonnull(ql_pass_claim_copytruncate(pass, (QlDamaged){7, 12}));
    ql_pass_skip(pass, 2);
    g_assert_null(ql_pass_claim_copytruncate(pass, (QlDamaged){7, 12}));
}

/* The first chain has carried a line, which is all that app.log has of its own. */
static void test_carried_start(void)
{
    g_autoptr(Host) host = emptied_host("pending\n", true);
    g_autoptr(Prover) prover = prover_new(host);
    host_put(host, "app.log", "pending\nadded\n");
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 0, 0, "app.log");
    g_autoptr(QlPass) unnamed = ql_pass_new(&prover->work, &claim, 0, NULL);
    g_assert_null(ql_pass_claim_unsealed(unnamed));
    claim.carrier = steered_chain(prover, 0);
    g_autoptr(QlPass) pass = ql_pass_new(&prover->work, &claim, 0, NULL);
    ql_pass_follow_all(pass);
    ql_pass_follow_all(pass);
    steered_skip_lines(pass, 1);
    g_assert_nonnull(ql_pass_claim_unsealed(pass));
    g_assert_true(ql_pass_is_closed(pass));

    host_put(host, "app.log", "after\n");
    prover_start(prover);
    steered_chain(prover, 1)->offset = 0;
    claim = prover_claim(prover, "app.log", 1, 1, "app.log");
    claim.carrier = steered_chain(prover, 0);
    g_autoptr(QlPass) changed = ql_pass_new(&prover->work, &claim, 0, NULL);
    ql_pass_follow_all(changed);
    g_assert_cmpuint(ql_pass_at(changed)->entries, ==, 0);
}

static void test_tail_is_checked_last(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_open(prover);
    ql_pass_check_tail(pass);
    ql_pass_follow_all(pass);
    g_assert_false(ql_pass_is_closed(pass));
}

static void test_tail_ends_with_chains(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_seal(host, "one\n");
    host_kill_writer(host, "two\n", "three\n");
    g_autofree char *export = host_export(host);
    g_autofree char *own = g_build_filename("export/logs", host->log, NULL);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    static const char *const texts[] = {"one\ntwo\nthree\nadded\n", "one\ntwx\nthree\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        host_put(host, own, texts[i]);
        g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
        ql_pass_skip(pass, 99);
        ql_pass_leave_chain(pass);
        g_assert_cmpint(ql_pass_check_tail(pass).kind, ==, QL_TAIL_RIGHT);
    }
}

/* A trial leaves the tail to the pass that counts. */
static void test_kind_of_tail_loss(void)
{
    g_autoptr(Host) host = crashed_host("pending\n");
    g_autoptr(Prover) prover = prover_new(host);
    for (int way = 0; way < 3; way++) {
        g_autoptr(QlPass) pass = steered_pass_open(prover);
        pass->is_counted = way < 2;
        g_assert_nonnull(ql_pass_leave_chain(pass));
        ql_pass_skip(pass, 8);
        steered_chain(prover, 0)->end.cut = way == 1 ? 8 : QL_NONE;
        QlTail tail = ql_pass_check_tail(pass);
        g_assert_cmpint(tail.kind, ==, way < 2 ? QL_TAIL_BESIDE_LOSS : QL_TAIL_RIGHT);
        g_assert_true(way == 2 || tail.loss->kind == (way ? QL_LOSS_COPYTRUNCATE : QL_LOSS_POWER));
        g_assert_true(ql_pass_check_tail(pass).loss == tail.loss);
    }
}

/* No writer holds so many lines back, so they can neither complete a file nor be its tail. */
static void test_too_much_is_carried(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    g_autofree char *text = numbered_lines("a line that is long enough", 3000);
    host_seal(host, text);
    host_put(host, "app.log.1", "");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
    QlMark *end = &steered_chain(prover, 0)->end;
    end->cut = (gint64)strlen(text);
    ql_sha256(text, strlen(text), &end->carried);
    g_assert_cmpint(ql_pass_check_tail(pass).kind, ==, QL_TAIL_NOT_LAST);
    QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log.1");
    claim.next = (QlSource){prover_file(prover, "app.log")};
    g_autoptr(QlReader) reader = ql_source_open_claim(&prover->work, &claim, NULL);
    g_assert_cmpuint(ql_reader_peek(reader, 1).length, ==, 0);
}

static void test_wrong_carried_bytes_complete_nothing(void)
{
    g_autoptr(Host) host = emptied_host("pending\n", true);
    host_replace(host, "app.log", "pending", "forgery");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = open_copy(prover);
    g_assert_cmpuint(ql_pass_peek(pass, 1).length, ==, 0);
}

static bool has_pending(Prover *prover, const char *text, gint64 cut)
{
    g_autofree char *file = pending_file(prover);
    host_put(prover->host, file, text);
    QlMark head = {.chain = steered_chain(prover, 0)->id, .pending = strlen(text), .cut = cut};
    g_autoptr(GBytes) bytes = ql_source_pending(&prover->work, &head);
    return bytes != NULL;
}

static void test_pending_that_no_writer_has(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_kill_writer(host, "one\n", "two\n");
    g_autofree char *export = host_export(host);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    prover_start(prover);
    g_autofree char *many = numbered_lines("a line that is long enough", 3000);
    g_assert_false(has_pending(prover, many, QL_NONE));
    g_assert_false(has_pending(prover, "two\n", 3));
    g_assert_true(has_pending(prover, "two\n", 4));
    ql_fd_clear(&prover->evidence->dir);
    g_assert_false(has_pending(prover, "two\n", 4));
    g_assert_true(ql_work_has_failed(&prover->work));
}

typedef struct {
    const char *file, *pending, *read;
    guint64 end, bytes; /* of the head */
    enum { DOUBTED, CERTAIN, EMPTIED, CLOSED, PACKED, LOOSE, GONE, NO_FILE } way;
} Recovery;

static void assert_read_as(Prover *prover, const Recovery *row)
{
    g_autofree char *own = g_build_filename("export/logs", prover->host->log, NULL);
    g_autofree char *pending = pending_file(prover);
    host_put(prover->host, own, row->file);
    host_put(prover->host, pending, row->pending);
    prover_start(prover);
    QlMark *end = &steered_chain(prover, 0)->end;
    end->kind = row->way == CLOSED ? QL_MARK_CLOSE : QL_MARK_HEAD;
    end->size = end->end = row->end;
    end->bytes = row->bytes;
    end->pending = strlen(row->pending);
    end->doubt = row->way == CERTAIN ? QL_NONE : 1;
    end->cut = row->way == EMPTIED ? (gint64)end->pending : QL_NONE;
    ql_sha256("", 0, &end->carried);
    QlClaim claim = prover_claim(prover, "app.log", 0, 1, row->way == NO_FILE ? NULL : "app.log");
    claim.source.layers = row->way == PACKED;
    ((QlLogFile *)prover_file(prover, "app.log"))->is_loose = row->way == LOOSE;
    if (row->way == GONE)
        host_remove(prover->host, own);
    g_autoptr(QlReader) reader = ql_source_open_claim(&prover->work, &claim, NULL);
    QlSpan text = ql_reader_peek(reader, 99);
    g_assert_cmpmem(text.data, text.length, row->read, strlen(row->read));
}

/* Only a file that a restart will recover is read as that will leave it. */
static void test_recovery(void)
{
    static const Recovery rows[] = {
        {"a\nb", "bb\n", "a\nbb\n", 5, 5},
        {"a\nbb\nc", "bb\n", "a\nbb\nc\n", 5, 5},
        {"a\nbb\nc\n", "bb\n", "a\nbb\nc\n", 5, 5},
        {"a\nx", "bb\n", "a\nx\nbb\n", 5, 5},
        {"a", "bb\n", "a\nbb\n", 5, 5},
        {"ab", "", "ab\n", 2, 2},
        {"x", "bb\n", "xbb\n", 5, 3},
        {"abb\nc", "bb\n", "abb\nc\n", 4, 3},
        {"a\nx", "bb\n", "a\nxb\n", 5, 5, CERTAIN},
        {"a\nx", "bb\n", "a\nxb\n", 5, 5, EMPTIED},
        {"a\nx", "", "a\nx", 5, 5, CLOSED},
        {"a\nx", "bb\n", "a\nxb\n", 5, 5, PACKED},
        {"a\nx", "bb\n", "a\nxb\n", 5, 5, LOOSE},
        {"a\nx", "bb\n", "bb\n", 5, 5, GONE},
        {"a\nx", "bb\n", "bb\n", 5, 5, NO_FILE},
    };
    g_autoptr(Host) host = host_new(DETACHED);
    host_kill_writer(host, "one\n", "two\n");
    g_autofree char *export = host_export(host);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    prover_start(prover);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_read_as(prover, &rows[i]);
}

static void test_loss_moves_later_chains(void)
{
    g_autoptr(Host) host = crashed_host("");
    host_seal(host, "after\n");
    host_replace(host, "app.log", "line g\n", "");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
    g_assert_nonnull(ql_pass_leave_chain(pass));
    g_assert_true(ql_pass_follow(pass));
    ql_pass_leave_chain(pass);
    g_assert_true(ql_pass_is_closed(pass));
}

/* Or the crash's id would stand for entries that nobody has claimed as lost. */
static void test_unclaimed_end_is_not_bare(void)
{
    g_autoptr(Host) host = crashed_host("");
    host_cut_at(host, "app.log", "line e");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
    g_assert_nonnull(ql_pass_leave_chain(pass));
    g_assert_false(chain_loss(pass, 0)->is_bare);
}

static void test_forged_end_is_no_end(void)
{
    g_autoptr(Host) host = crashed_host("");
    host_cut_at(host, "app.log", "line e");
    g_autoptr(Prover) prover = prover_new(host);
    QlIdText ids[2];
    for (int is_forged = 0; is_forged <= 1; is_forged++) {
        prover_start(prover);
        if (is_forged)
            steered_chain(prover, 0)->end.time++;
        else
            lose_end(steered_chain(prover, 0));
        g_autoptr(QlPass) pass = steered_pass_resume(prover);
        ids[is_forged] = ql_pass_leave_chain(pass)->id;
    }
    g_assert_cmpstr(ids[0].text, ==, ids[1].text);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/declared/doubt-alone", test_doubt_alone);
    g_test_add_func("/prove/declared/id-covers-loss", test_id_covers_loss);
    g_test_add_func("/prove/declared/synced-part-is-not-lost", test_synced_part_is_not_lost);
    g_test_add_func("/prove/declared/text-in-synced-part", test_text_in_synced_part);
    g_test_add_func("/prove/declared/unclaimed-gap", test_unclaimed_gap);
    g_test_add_func("/prove/declared/restart", test_restart);
    g_test_add_func("/prove/declared/restart-with-pending", test_restart_with_pending);
    g_test_add_func("/prove/declared/text-after-doubted-head", test_text_after_doubted_head);
    g_test_add_func("/prove/declared/pending-beside-loss", test_pending_beside_loss);
    g_test_add_func("/prove/declared/expired-loss", test_expired_loss);
    g_test_add_func("/prove/declared/lost-key", test_lost_key);
    g_test_add_func("/prove/declared/no-end-and-no-excuse", test_no_end_and_no_excuse);
    g_test_add_func("/prove/declared/one-crash", test_one_crash);
    host_add_tests("/prove/declared/pending", test_pending);
    g_test_add_func("/prove/declared/all-is-pending", test_all_is_pending);
    g_test_add_func("/prove/declared/forged-pending-beside-loss", test_forged_pending_beside_loss);
    g_test_add_func("/prove/declared/copytruncate", test_copytruncate);
    g_test_add_func("/prove/declared/damage-before-cut", test_damage_before_cut);
    g_test_add_func("/prove/declared/whole-copy", test_whole_copy);
    g_test_add_func("/prove/declared/one-chain", test_one_chain);
    g_test_add_func("/prove/declared/id-of-lost-end", test_id_of_lost_end);
    g_test_add_func("/prove/declared/gaps", test_gaps);
    g_test_add_func("/prove/declared/unclaimed-text-is-no-doubt", test_unclaimed_text_is_no_doubt);
    g_test_add_func("/prove/declared/claimed-loss-is-not-bare", test_claimed_loss_is_not_bare);
    g_test_add_func("/prove/declared/many-losses-in-a-chain", test_many_losses_in_a_chain);
    g_test_add_func("/prove/declared/cut-takes-later-chains", test_cut_takes_later_chains);
    g_test_add_func("/prove/declared/damage-after-cut", test_damage_after_cut);
    g_test_add_func("/prove/declared/carried-start", test_carried_start);
    g_test_add_func("/prove/declared/tail-is-checked-last", test_tail_is_checked_last);
    g_test_add_func("/prove/declared/tail-ends-with-chains", test_tail_ends_with_chains);
    g_test_add_func("/prove/declared/kind-of-tail-loss", test_kind_of_tail_loss);
    g_test_add_func("/prove/declared/too-much-is-carried", test_too_much_is_carried);
    g_test_add_func("/prove/declared/wrong-carried-bytes-complete-nothing",
                    test_wrong_carried_bytes_complete_nothing);
    g_test_add_func("/prove/declared/pending-that-no-writer-has", test_pending_that_no_writer_has);
    g_test_add_func("/prove/declared/recovery", test_recovery);
    g_test_add_func("/prove/declared/loss-moves-later-chains", test_loss_moves_later_chains);
    g_test_add_func("/prove/declared/unclaimed-end-is-not-bare", test_unclaimed_end_is_not_bare);
    g_test_add_func("/prove/declared/forged-end-is-no-end", test_forged_end_is_no_end);
    g_test_add_func("/prove/declared/detour-in-synced-part", test_detour_in_synced_part);
    return g_test_run();
}
