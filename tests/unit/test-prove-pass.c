/* No caller can steer a pass so that it counts what it has not checked. */
#include "steering.h"

#include <stdio.h>

enum { DETACHED, INLINE, AGGREGATE };
#define RANDOM_ROUNDS 300

static void test_idle_caller(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log");
    g_assert_cmpint(steered_close(prover, ql_totals_open_pass(prover->totals, &claim, NULL)), ==,
                    QL_INCOMPLETE);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

typedef struct {
    guint64 intervals, entries, controls, others, flawless, bytes;
    gint64 time;
} Heard;

static void hear_interval(gpointer heard, const QlPassAt *at G_GNUC_UNUSED, const QlMark *mark,
                          QlSpan text G_GNUC_UNUSED)
{
    ((Heard *)heard)->intervals++;
    ((Heard *)heard)->time = mark->lines > 0 ? mark->ended : mark->time;
}

static void hear_entries(gpointer heard, const QlPassAt *at G_GNUC_UNUSED, QlSpan text,
                         guint64 lines, guint64 position G_GNUC_UNUSED)
{
    ((Heard *)heard)->entries += lines;
    ((Heard *)heard)->bytes += text.length;
}

static void hear_other(gpointer heard, const QlPassAt *at G_GNUC_UNUSED, QlSpan text,
                       bool is_control)
{
    *(is_control ? &((Heard *)heard)->controls : &((Heard *)heard)->others) += ql_lines_count(text);
    ((Heard *)heard)->bytes += text.length;
}

static void hear_leaving(gpointer heard, const QlPassAt *at, bool is_flawless)
{
    ((Heard *)heard)->flawless += is_flawless;
    g_assert_cmpint(at->spot.time, ==, ((Heard *)heard)->time);
}

static void test_listener(gconstpointer variant)
{
    for (int is_public = 0; is_public <= 1; is_public++) {
        g_autoptr(Host) host = steered_host_new(GPOINTER_TO_UINT(variant), is_public);
        host_put(host, "app.log", "from before\n");
        host_seal(host, SEVEN);
        host_seal(host, "last\n");
        g_autoptr(Prover) prover = prover_new(host);
        prover_start(prover);
        Heard heard = {0};
        QlClaim claim = prover_claim(prover, "app.log", 0, 2, "app.log");
        QlPass *pass = ql_totals_open_pass(
            prover->totals, &claim,
            &(QlPassListener){hear_interval, hear_entries, hear_other, hear_leaving, true, &heard});
        gint64 credit = prover->work.credit;
        ql_pass_follow_all(pass);
        ql_pass_follow_all(pass);
        const QlPassAt *at = ql_pass_at(pass);
        g_assert_cmpint(prover->work.credit, >, credit);
        g_assert_cmpint(at->start, ==, QL_START_ADOPTED);
        g_assert_cmpuint(at->entries_in_file, ==, 8);
        g_assert_cmpuint(at->line, ==, heard.entries + heard.controls + heard.others + 1);
        g_assert_cmpuint(heard.bytes, ==, claim.source.file->listed->size);
        g_assert_cmpuint(heard.entries, ==, 8);
        g_assert_cmpuint(heard.others, ==, 1);
        g_assert_cmpuint(heard.flawless, ==, 2);
        g_assert_cmpuint(heard.controls, ==,
                         GPOINTER_TO_UINT(variant) % 2 == INLINE ? heard.intervals : 0);
        g_assert_false(ql_pass_follow(pass));
        g_assert_null(ql_pass_leave_chain(pass));
        g_assert_cmpuint(at->spot.chain, ==, 2);
        g_assert_null(ql_pass_claim_power_loss(pass, (QlDamaged){0, 9}));
        g_assert_null(ql_pass_claim_copytruncate(pass, (QlDamaged){0, 9}));
        g_assert_null(ql_pass_claim_unsealed(pass));
        g_assert_false(ql_pass_prove_line(pass, 7, 2, (QlTagPlace){0}));
        g_assert_false(ql_pass_prove_interval(pass, &(QlMark){0}, ql_span(NULL, 0), NULL));
        g_assert_cmpint(steered_close(prover, pass), ==, QL_INTACT);
    }
}

static void test_adopted_text(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    g_autofree char *before = numbered_lines("before", 30000);
    host_put(host, "app.log", before);
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    host_replace(host, "app.log", "before 2\n", "bef0re 2\n");
    QlPass *pass = steered_pass_new(prover, "app.log");
    g_assert_cmpuint(ql_pass_at(pass)->spot.position, ==, 0);
    ql_pass_skip(pass, ql_pass_at(pass)->start_unread);
    prover_accept(prover, ql_pass_claim_unsealed(pass));
    g_assert_true(ql_pass_follow(pass));
    ql_pass_leave_chain(pass);
    g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
}

static void test_only_first_chain_adopts(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_put(host, "app.log", "before\n");
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_true(prover_read_ledger(prover, NULL));
    ((QlListedLog *)prover_log(prover, "app.log"))->adopter = NULL;
    prover_list_files(prover);
    g_assert_false(prover_follow(prover, prover_claim(prover, "app.log", 0, 1, "app.log")));
}

/* Goes on with a pass that has stopped at a chain's end, and accepts that many lines there. */
static QlIdText pass_unsealed(Prover *prover, QlPass *pass, guint lines)
{
    steered_skip_lines(pass, lines);
    const QlLoss *loss = ql_pass_claim_unsealed(pass);
    prover_accept(prover, loss);
    ql_pass_leave_chain(pass);
    return loss->id;
}

static void test_text_after_end(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_seal(host, "one\n");
    host_append(host, "app.log", "added\n");
    g_autoptr(Prover) prover = prover_new(host);
    QlPass *pass = steered_pass_new(prover, "app.log");
    g_assert_true(ql_pass_follow(pass));
    ql_pass_leave_chain(pass);
    g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);

    for (int leaves_first = 0; leaves_first <= 1; leaves_first++) {
        pass = steered_pass_new(prover, "app.log");
        if (leaves_first)
            ql_pass_leave_chain(pass);
        steered_skip_lines(pass, 1);
        ql_pass_leave_chain(pass);
        g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
    }

    pass = steered_pass_new(prover, "app.log");
    QlId checksum = {0};
    ql_checksum_add(&checksum, ql_span_of("added\n"));
    g_autofree char *identity =
        g_strdup_printf("%s 4194304 0 6 %s", ql_id_text(&ql_pass_at(pass)->chain->id).text,
                        ql_id_text(&checksum).text);
    QlIdText expected = ql_id_of(prover->work.scope, "unsealed", identity, host->log);
    QlIdText id = pass_unsealed(prover, pass, 1);
    g_assert_cmpstr(id.text, ==, expected.text);
    g_assert_cmpint(steered_close(prover, pass), ==, QL_INTACT);

    host_replace(host, "app.log", "added", "other");
    pass = steered_pass_new(prover, "app.log");
    steered_skip_lines(pass, 1);
    g_assert_nonnull(ql_pass_claim_unsealed(pass));
    ql_pass_leave_chain(pass);
    g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
}

/* The second chain must start where the ledger says. */
static void test_text_between_chains(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_seal(host, "one\n");
    host_append(host, "app.log", "added\n");
    host_seal(host, "two\n");
    g_autoptr(Prover) prover = prover_new(host);
    for (guint lines = 1; lines <= 2; lines++) {
        QlPass *pass = steered_pass_new(prover, "app.log");
        g_assert_cmpuint(ql_pass_at(pass)->spot.chain, ==, 0);
        pass_unsealed(prover, pass, lines);
        g_assert_null(ql_pass_claim_unsealed(pass));
        g_assert_true(ql_pass_follow(pass));
        ql_pass_leave_chain(pass);
        g_assert_cmpint(steered_close(prover, pass), ==, lines == 1 ? QL_INTACT : QL_INCOMPLETE);
        host_replace(host, "app.log", "added\n", "added\nmore\n");
    }
}

static void test_text_before_chain(gconstpointer variant)
{
    clock_behind = 10 * QL_DAY_SECONDS;
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_seal(host, "old\n");
    host_put(host, "app.log", "stray\n");
    clock_behind = 0;
    host_seal(host, "new\n");
    g_autoptr(Prover) prover = prover_new(host);
    ql_windows_add(prover->windows, NULL, time(NULL) - QL_DAY_SECONDS);
    for (int round = 0; round < 3; round++) {
        prover_start(prover);
        QlClaim claim = prover_claim(prover, "app.log", 1, 1, "app.log");
        QlPass *pass = ql_totals_open_pass(prover->totals, &claim, NULL);
        ql_pass_follow_all(pass);
        g_assert_cmpuint(ql_pass_at(pass)->spot.position, ==, 0);
        steered_skip_lines(pass, 1);
        const QlLoss *loss = round > 0 ? ql_pass_claim_unsealed(pass) : NULL;
        g_assert_true(ql_pass_follow(pass));
        ql_pass_leave_chain(pass);
        g_assert_cmpint(steered_close(prover, pass), ==, round == 2 ? QL_INTACT : QL_INCOMPLETE);
        if (loss)
            prover_accept(prover, loss);
    }
}

/* The whole of it verifies, with a line that was added at the start. */
static void test_shifted_file(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_seal(host, "one\n");
    g_autofree char *text = host_get(host, "app.log");
    host_put(host, "app.log", "added\n");
    host_append(host, "app.log", text);
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log");
    QlPass *pass = ql_totals_open_pass(prover->totals, &claim, NULL);
    steered_skip_lines(pass, 1);
    prover_accept(prover, ql_pass_claim_unsealed(pass));
    g_assert_true(ql_pass_follow(pass));
    ql_pass_leave_chain(pass);
    g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
}

static void test_damage_is_no_loss(gconstpointer variant)
{
    g_autoptr(Host) host = steered_host_new(GPOINTER_TO_UINT(variant), false);
    host_seal(host, SEVEN);
    host_cut_at(host, "app.log", "line c");
    g_autoptr(Prover) prover = prover_new(host);
    QlPass *pass = steered_pass_new(prover, "app.log");
    g_assert_cmpuint(ql_pass_at(pass)->entries, ==, 2);
    g_assert_null(ql_pass_claim_unsealed(pass));
    g_assert_null(ql_pass_claim_power_loss(pass, (QlDamaged){4, 12}));
    g_assert_null(ql_pass_claim_copytruncate(pass, (QlDamaged){4, 12}));
    g_assert_null(ql_pass_leave_chain(pass));
    g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
}

static void test_jump(void)
{
    g_autoptr(Host) host = steered_host_new(DETACHED, false);
    host_seal(host, SEVEN);
    host_replace(host, "app.log", "line c\nline d\n", "");
    g_autoptr(Prover) prover = prover_new(host);
    QlPass *pass = steered_pass_new(prover, "app.log");
    QlTagged forged = steered_interval(prover, pass, 2);
    forged.mark.time++;
    g_assert_false(ql_pass_jump(pass, &forged.mark, false, forged.offset));
    g_assert_false(ql_pass_jump(pass, &forged.mark, true, 0));
    g_assert_false(steered_jump(prover, pass, 0));
    g_assert_true(steered_jump(prover, pass, 2));
    g_assert_cmpuint(ql_pass_at(pass)->line, ==, 3);
    g_assert_true(ql_pass_follow(pass));
    g_assert_false(steered_jump(prover, pass, 3));
    g_assert_cmpuint(ql_pass_at(pass)->entries, ==, 5);
    ql_pass_leave_chain(pass);
    g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
}

static void test_jump_past_checkpoint(void)
{
    g_autoptr(Host) host = steered_host_new(INLINE, false);
    host_seal(host, SEVEN);
    host_replace(host, "app.log", "line c", "line x");
    g_autoptr(Prover) prover = prover_new(host);
    QlPass *pass = steered_pass_new(prover, "app.log");
    g_assert_false(ql_pass_jump(pass, &(QlMark){0}, true, 0));
    steered_skip_lines(pass, 2);
    g_assert_true(ql_pass_jump(pass, &(QlMark){0}, true, 0));
    g_assert_cmpuint(ql_pass_at(pass)->spot.position, ==, 7);
    g_assert_cmpuint(ql_pass_at(pass)->line, ==, 8);
    g_assert_true(ql_pass_follow(pass));
    g_assert_cmpuint(ql_pass_at(pass)->entries, ==, 5);
    ql_pass_leave_chain(pass);
    g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
}

static bool prove_line(Prover *prover, QlPass *pass, guint64 position, guint interval,
                       guint32 index)
{
    const QlListedChain *chain = ql_pass_at(pass)->chain;
    bool has_tag_file = chain->layout == QL_LAYOUT_DETACHED || chain->scheme.signature;
    return ql_pass_prove_line(
        pass, 200, position,
        (QlTagPlace){has_tag_file ? steered_interval(prover, pass, interval).offset : 0, index});
}

static void test_lines_one_by_one(gconstpointer variant)
{
    bool has_tags = host_variant_has_tags(GPOINTER_TO_UINT(variant));
    for (int is_public = 0; is_public <= 1; is_public++) {
        g_autoptr(Host) host = steered_host_new(GPOINTER_TO_UINT(variant), is_public);
        host_seal(host, SEVEN);
        host_replace(host, "app.log", "line c", "line x");
        g_autoptr(Prover) prover = prover_new(host);
        g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
        g_assert_false(prove_line(prover, pass, 5, 1, 0));
        steered_skip_lines(pass, 1);
        g_assert_false(prove_line(prover, pass, 5, 1, 1));
        g_assert_false(prove_line(prover, pass, 8, 2, 0));
        g_assert_false(prove_line(prover, pass, QL_CHAIN_MAX_POSITIONS + 1, 1, 1));
        if (GPOINTER_TO_UINT(variant) == DETACHED)
            g_assert_false(prove_line(prover, pass, 6, 1, 2));
        g_assert_cmpint(prove_line(prover, pass, 6, 1, 1), ==, has_tags);
        steered_skip_lines(pass, GPOINTER_TO_UINT(variant) == INLINE);
        g_assert_cmpint(prove_line(prover, pass, 8, 2, 0), ==, has_tags);
        g_assert_cmpint(prove_line(prover, pass, 9, 2, 1), ==, has_tags);
        g_assert_cmpuint(ql_pass_at(pass)->entries, ==, has_tags ? 5 : 2);
    }
}

static void test_nothing_counts_twice(void)
{
    g_autoptr(Host) host = steered_host_new(DETACHED, false);
    host_seal(host, SEVEN);
    host_replace(host, "app.log", "line c\n", "line c\nline c\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
    g_assert_true(prove_line(prover, pass, 5, 1, 0));
    g_assert_false(prove_line(prover, pass, 5, 1, 0));
    QlTagged tagged = steered_interval(prover, pass, 1);
    bool are_tags_right;
    g_assert_false(ql_pass_prove_interval(pass, &tagged.mark, tagged.tags, &are_tags_right));
}

static char *tag_file_of(const Host *host)
{
    g_autofree char *dir = g_build_filename(host->state, QL_DIR_CHAINS, NULL);
    g_autoptr(GDir) listing = g_dir_open(dir, 0, NULL);
    return g_build_filename(dir, g_dir_read_name(listing), NULL);
}

/* Flips a bit that far after the last of `count` such texts. */
static void damage_tag_file(const Host *host, const char *text, guint count, size_t distance)
{
    g_autofree char *path = tag_file_of(host);
    g_autofree char *data = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, &data, &size, NULL));
    char *at = data;
    for (guint i = 0; i < count; i++) {
        at = memmem(at, size - (size_t)(at - data), text, strlen(text));
        g_assert_nonnull(at);
        at += strlen(text);
    }
    at[distance] ^= 1;
    file_write(path, data, size);
}

/* Every interval is proven, and yet the evidence is not what was sealed. */
static void test_wrong_tag(void)
{
    for (int is_public = 0; is_public <= 1; is_public++) {
        g_autoptr(Host) host = steered_host_new(DETACHED, is_public);
        host_seal(host, SEVEN);
        damage_tag_file(host, "\n\1", 1, 0);
        g_autoptr(Prover) prover = prover_new(host);
        QlPass *pass = steered_pass_new(prover, "app.log");
        g_assert_cmpuint(ql_pass_at(pass)->entries, ==, 0);
        g_assert_false(prove_line(prover, pass, 2, 0, 0));
        bool are_tags_right;
        for (guint i = 0, is_last = false; !is_last; i++) {
            QlTagged later = steered_interval(prover, pass, 3);
            g_assert_true(i >= 3 ||
                          !ql_pass_prove_interval(pass, &later.mark, later.tags, &are_tags_right));
            QlTagged tagged = steered_interval(prover, pass, i);
            g_assert_true(ql_pass_prove_interval(pass, &tagged.mark, tagged.tags, &are_tags_right));
            g_assert_cmpint(are_tags_right, ==, i > 0);
            is_last = tagged.is_last;
        }
        g_assert_true(ql_pass_follow(pass));
        ql_pass_leave_chain(pass);
        g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
    }
}

/* The tags of a signed interval count only if they all are as its signature says. */
static void test_signed_tags(void)
{
    static const struct {
        const char *text;
        guint count;
    } rows[] = {{"\n\1", 1}, {"checkpoint ", 1}, {" ended=", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Host) host = steered_host_new(DETACHED, true);
        host_seal(host, SEVEN);
        damage_tag_file(host, rows[i].text, rows[i].count, i == 2 ? 9 : 0);
        g_autoptr(Prover) prover = prover_new(host);
        g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
        g_assert_cmpuint(ql_pass_at(pass)->entries, ==, 0);
        steered_skip_lines(pass, 1);
        g_assert_false(prove_line(prover, pass, 3, 0, 1));
    }
}

static void test_damaged_tag_file(void)
{
    static const struct {
        guint variant;
        bool is_public;
        const char *text;
    } rows[] = {{DETACHED, false, "#ql1 open "},
                {DETACHED, false, "checkpoint "},
                {AGGREGATE, false, "checkpoint "},
                {INLINE, true, "checkpoint "}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Host) host = steered_host_new(rows[i].variant, rows[i].is_public);
        host_seal(host, SEVEN);
        damage_tag_file(host, rows[i].text, 1, 0);
        g_autoptr(Prover) prover = prover_new(host);
        QlPass *pass = steered_pass_new(prover, "app.log");
        g_assert_nonnull(ql_pass_at(pass)->chain);
        g_assert_cmpuint(ql_pass_inline_damage(pass), ==, rows[i].is_public ? 4 : 0);
        ql_pass_leave_chain(pass);
        g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
    }
}

static void test_longer_tag_file(void)
{
    g_autoptr(Host) host = steered_host_new(AGGREGATE, false);
    host_seal(host, SEVEN);
    g_autofree char *path = tag_file_of(host);
    host_append(host, path + strlen(host->dir), "more\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
}

static void test_inline_controls(void)
{
    static const char *const rows[][2] = {{"#ql1 open ", "#ql1 opem "},
                                          {"#ql1 checkpoint ", "#ql1 checkpoimt "},
                                          {"line c", "#ql1 x\nline c"},
                                          {"line g", "line x"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Host) host = steered_host_new(AGGREGATE + INLINE, false);
        host_seal(host, SEVEN);
        host_replace(host, "app.log", rows[i][0], rows[i][1]);
        g_autoptr(Prover) prover = prover_new(host);
        g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    }
}

/* The first is found by a search of several steps, and the second is an interval by itself. */
static void test_long_inline_lines(void)
{
    g_autoptr(Host) host = steered_host_new(AGGREGATE + INLINE, false);
    g_autofree char *shorter = g_strnfill(150000, 'x');
    g_autofree char *longer = g_strnfill(QL_INTERVAL_MAX_BYTES + 200000, 'y');
    g_autofree char *text = g_strjoin("\n", shorter, "a", longer, SEVEN, NULL);
    host_seal(host, text);
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

static void test_keys_of_any_chain(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    for (int i = 0; i < 3; i++)
        host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 0, 3, "app.log");
    g_autoptr(QlPass) pass = ql_pass_new(&prover->work, &claim, 0, NULL);
    for (guint i = 0; i < 6; i++)
        g_assert_true(ql_chain_keys_authenticate(
            ql_pass_keys(pass, i % 3), &((QlListedChain *)claim.chains->pdata[i % 3])->end));
    ((QlListedChain *)claim.chains->pdata[0])->end.time++;
    g_assert_false(ql_pass_has_end(pass));
}

static void test_conversion_is_undone(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_seal(host, "one\n");
    host_put(host, "app.log", "one\r\n");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log");
    g_autoptr(QlPass) pass = ql_pass_new(&prover->work, &claim, QL_UNDO_CRLF, NULL);
    ql_pass_follow_all(pass);
    g_assert_true(ql_pass_is_closed(pass));
}

/* libarchive gives none of the second member's text, which zcat shows. */
static void test_broken_archive(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    g_autofree char *text = g_strnfill(65536, 'x');
    text[65535] = '\n';
    host_seal(host, text);
    host_remove(host, "app.log");
    g_autofree char *longer = g_strconcat(text, "forged\n", NULL);
    g_autoptr(Prover) prover = prover_new(host);
    host_put_gzip(host, "app.log.1.gz", text, 0);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    host_put_gzip(host, "app.log.1.gz", longer, 9);
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
}

static void test_spot_leads_to(void)
{
    QlMark mark = {.since = 4, .entries = 5, .lines = 3, .bytes = 50, .length = 30};
    g_assert_true(ql_spot_leads_to(&(QlSpot){0, 4, 2, 20}, &mark));
    g_assert_false(ql_spot_leads_to(&(QlSpot){0, 5, 2, 20}, &mark));
    g_assert_false(ql_spot_leads_to(&(QlSpot){0, 4, 3, 20}, &mark));
    g_assert_false(ql_spot_leads_to(&(QlSpot){0, 4, 2, 21}, &mark));
}

static void test_interval_must_follow_spot(void)
{
    g_autoptr(Host) host = steered_host_new(DETACHED, true);
    host_seal(host, SEVEN);
    host_replace(host, "app.log", "line a\nline b\n", "");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
    QlTagged tagged = steered_interval(prover, pass, 1);
    bool are_tags_right;
    g_assert_false(ql_pass_prove_interval(pass, &tagged.mark, tagged.tags, &are_tags_right));
}

/* Text that has been read elsewhere has only its length. */
static void test_times(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_open(prover);
    const QlPassAt *at = ql_pass_at(pass);
    g_assert_cmpint(at->spot.time, ==, at->chain->opened);
    ql_pass_take_interval(pass, &(QlMark){.lines = 1, .ended = 5, .time = 6}, ql_span(NULL, 4));
    g_assert_cmpint(at->spot.time, ==, 5);
    g_assert_cmpuint(ql_reader_offset(ql_pass_reader(pass)), ==, 0);
    ql_pass_take_interval(pass, &(QlMark){.time = 7}, ql_span(NULL, 0));
    g_assert_cmpint(at->spot.time, ==, 7);
}

/* It earns nothing, and pays only for text that fails. */
static void test_credit_of_trial(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    g_autofree char *text = numbered_lines("line", 300);
    host_seal(host, text);
    g_autoptr(Prover) prover = prover_new(host);
    for (guint is_changed = 0; is_changed <= 1; is_changed++) {
        prover_start(prover);
        QlClaim claim = prover_claim(prover, "app.log", 0, 1, "app.log");
        g_autoptr(QlPass) pass = ql_pass_new(&prover->work, &claim, 0, NULL);
        g_assert_true(ql_reader_is_plain(ql_pass_reader(pass)));
        gint64 credit = prover->work.credit;
        ql_pass_follow_all(pass);
        g_assert_cmpint(credit - prover->work.credit, ==, is_changed * strlen(text));
        ql_pass_skip(pass, 1);
        g_assert_true(ql_is_zero(&ql_pass_at(pass)->skipped_checksum, sizeof(QlId)));
        host_replace(host, "app.log", "line", "lime");
    }
}

static bool has_to_seek(Prover *prover, QlPass *pass, guint chain)
{
    gint64 credit = prover->work.credit;
    QlBlock state;
    g_assert_true(ql_chain_keys_after(ql_pass_keys(pass, chain), 256, &state));
    return prover->work.credit < credit;
}

static void test_keys_are_kept(void)
{
    static const guint rows[][2] = {{1, true}, {0, true},  {1, false},
                                    {2, true}, {0, false}, {2, false}};
    g_autoptr(Host) host = host_new(DETACHED);
    for (int i = 0; i < 3; i++)
        host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_open(prover);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        g_assert_cmpint(has_to_seek(prover, pass, rows[i][0]), ==, rows[i][1]);
}

static void test_failed_work_stops(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_open(prover);
    ql_work_fail(&prover->work, g_error_new_literal(QL_ERROR, QL_ERROR_IO, "a read failed"));
    g_assert_false(ql_pass_follow(pass));
}

static char *line_of(const QlMark *mark)
{
    GString *line = g_string_new(NULL);
    ql_mark_write(mark, line);
    ql_proof_write(&mark->proof, line);
    return g_string_free(g_string_append_c(line, '\n'), FALSE);
}

/* The ledger has no end for the chain, and an authentic one lies where a checkpoint would. */
static void test_end_out_of_place(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_autofree char *line = line_of(&steered_chain(prover, 0)->end);
    bool is_inline = GPOINTER_TO_UINT(variant) % 2 == INLINE;
    g_autofree char *tags = is_inline ? NULL : tag_file_of(host);
    FILE *file = fopen(is_inline ? host->log : tags, "ab");
    fputs(line, file);
    g_assert_no_errno(fclose(file));
    prover_start(prover);
    steered_chain(prover, 0)->has_end = false;
    steered_chain(prover, 0)->end = (QlMark){0};
    g_autoptr(QlPass) pass = steered_pass_resume(prover);
    g_assert_nonnull(ql_pass_at(pass)->chain);
    g_assert_false(ql_pass_has_end(pass));
    g_assert_cmpint(prover->work.credit, >, 0);
    g_assert_false(ql_pass_jump(pass, &(QlMark){0}, true, 0));
}

static void test_checkpoint_is_a_line_of_its_own(void)
{
    static const char *const rows[][2] = {{"line b\n", "line b\nadded\n"},
                                          {"\nline c", ""},
                                          {"\nline c", " \nline c"},
                                          {" commit=", " x commit="}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Host) host = steered_host_new(AGGREGATE + INLINE, false);
        host_seal(host, SEVEN);
        /* The open entry has a proof too. */
        g_autofree char *text = host_get(host, "app.log");
        char *found = strstr(strstr(text, "line a"), rows[i][0]);
        *found = '\0';
        host_put(host, "app.log", text);
        host_append(host, "app.log", rows[i][1]);
        if (rows[i][1][0])
            host_append(host, "app.log", found + strlen(rows[i][0]));
        g_autoptr(Prover) prover = prover_new(host);
        g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
        g_assert_cmpuint(ql_pass_at(pass)->entries, ==, 0);
        g_assert_false(ql_pass_prove_line(pass, 200, 2, (QlTagPlace){0}));
        steered_skip_lines(pass, 2);
        g_assert_false(ql_pass_jump(pass, &(QlMark){0}, true, 0));
    }
}

/* Otherwise a chain that is in doubt could hold any number of them, under no loss. */
static void test_checkpoint_is_passed_once(gconstpointer variant)
{
    g_autoptr(Host) host = steered_host_new(GPOINTER_TO_UINT(variant), false);
    host_seal(host, SEVEN);
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) first = steered_pass_open(prover);
    bool is_inline = GPOINTER_TO_UINT(variant) % 2 == INLINE;
    QlMark mark;
    steered_skip_lines(first, 3);
    if (is_inline)
        g_assert_true(ql_mark_parse(ql_first_line(ql_pass_peek(first, QL_MARK_MAX)), &mark));
    else
        mark = steered_interval(prover, first, 0).mark;
    g_autofree char *line = line_of(&mark);
    host_put(host, "app.log", line);
    host_append(host, "app.log", line);
    g_autoptr(QlPass) pass = steered_pass_open(prover);
    g_assert_cmpint(ql_pass_jump(pass, &mark, true, 0), ==, is_inline);
    g_assert_false(ql_pass_jump(pass, &mark, true, 0));
}

/* The next line is a checkpoint made a minute after its interval, and the key after it is the first
 * that costs any credit. */
static void test_jump_to_made_checkpoint(void)
{
    g_autoptr(Host) host = host_new(INLINE);
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    for (int way = 0; way < 3; way++) {
        bool has_credit = way > 0;
        guint64 lines = way == 2 ? 0 : 254;
        prover_start(prover);
        const QlListedChain *chain = steered_chain(prover, 0);
        QlMark mark = {QL_MARK_CHECKPOINT, .chain = chain->id, .pos = 256,     .since = 1,
                       .entries = lines,   .bytes = 9999,      .lines = lines, .length = 9 * lines,
                       .time = 160,        .began = 90,        .ended = 100};
        QlBlock state = chain->seed;
        ql_state_advance(&state, 255);
        g_autoptr(GString) line = g_string_new(NULL);
        ql_mark_seal(&mark, &state, &(QlBlock){0}, line);
        host_put(host, "app.log", g_string_append_c(line, '\n')->str);
        g_autoptr(QlPass) pass = steered_pass_open(prover);
        prover->work.credit *= has_credit;
        g_assert_cmpint(ql_pass_jump(pass, &mark, true, 0), ==, has_credit);
        if (has_credit)
            g_assert_cmpint(ql_pass_at(pass)->spot.time, ==, lines > 0 ? mark.ended : mark.time);
    }
}

/* The end says that its interval is the second. Checkpoints beyond count only if it is forged. */
static void test_checkpoints_beyond_end(void)
{
    g_autoptr(Host) host = steered_host_new(INLINE, false);
    host_seal(host, SEVEN);
    g_autoptr(Prover) prover = prover_new(host);
    for (int is_authentic = 0; is_authentic <= 1; is_authentic++) {
        g_autoptr(QlPass) pass = steered_pass_open(prover);
        steered_chain(prover, 0)->end.since = 4;
        if (is_authentic)
            pass->tally.end = QL_END_AUTHENTIC;
        g_assert_false(ql_pass_follow(pass));
        g_assert_cmpuint(ql_pass_at(pass)->entries, ==, is_authentic ? 2 : 7);
    }
}

static void test_only_listed_end_counts(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_open(prover);
    g_assert_true(steered_jump(prover, pass, 0));
    QlTagged tagged = steered_interval(prover, pass, 0);
    steered_chain(prover, 0)->end.time++;
    bool are_tags_right;
    g_assert_false(ql_pass_prove_interval(pass, &tagged.mark, tagged.tags, &are_tags_right));
}

static void test_follow_all_only_from_start(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_seal(host, "one\n");
    host_seal(host, "two\n");
    g_autoptr(Prover) prover = prover_new(host);
    for (int leaves = 0; leaves <= 1; leaves++) {
        g_autoptr(QlPass) pass = steered_pass_open(prover);
        if (leaves) {
            ql_pass_leave_chain(pass);
            steered_skip_lines(pass, 1);
        } else {
            g_assert_true(steered_jump(prover, pass, 0));
        }
        ql_pass_follow_all(pass);
        g_assert_cmpuint(ql_pass_at(pass)->entries, ==, 0);
    }
}

static void test_nothing_is_adopted(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_put(host, "app.log", "before\n");
    host_seal(host, "one\n");
    host_move(host, "app.log", "app.log.gz");
    g_autoptr(Prover) prover = prover_new(host);
    for (int way = 0; way < 4; way++) {
        prover_start(prover);
        QlListedChain *chain = steered_chain(prover, 0);
        QlClaim claim = prover_claim(prover, "app.log", 0, way < 3, "app.log.gz");
        if (way == 0)
            chain->adopted = (QlHash){0};
        else if (way == 3)
            ((QlListedLog *)claim.log)->adopter = NULL;
        else
            chain->offset = way == 1 ? 0 : QL_NUMBER_MAX;
        g_autoptr(QlPass) pass = ql_pass_new(&prover->work, &claim, 0, NULL);
        ql_pass_follow_all(pass);
        g_assert_cmpint(ql_pass_at(pass)->start, ==, QL_START_PLAIN);
    }
}

static void test_no_file_has_no_offsets(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_put(host, "app.log", "before\n");
    host_kill_writer(host, "", "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_new(prover, NULL);
    g_assert_cmpuint(ql_pass_at(pass)->entries, ==, 1);
    g_assert_true(ql_pass_is_closed(pass));
}

static void test_tag_must_be_in_its_place(void)
{
    for (int is_public = 0; is_public <= 1; is_public++) {
        g_autoptr(Host) host = steered_host_new(DETACHED, is_public);
        host_seal(host, SEVEN);
        g_autoptr(Prover) prover = prover_new(host);
        g_autoptr(QlPass) pass = steered_pass_open(prover);
        /* The tags of a signed interval are read in their order. */
        g_assert_false(prove_line(prover, pass, 3, 0, 1));
        g_assert_cmpint(prove_line(prover, pass, 2, 0, 0), ==, !is_public);
        steered_skip_lines(pass, is_public);
        g_assert_true(prove_line(prover, pass, 3, 0, 1));

        host_put(host, "app.log", "line d\n");
        g_autoptr(QlPass) other = steered_pass_new(prover, "app.log");
        g_assert_false(prove_line(prover, other, 5, 1, 0));
        g_assert_false(prove_line(prover, other, 6, 3, 1));
        g_assert_true(prove_line(prover, other, 6, 1, 1));
    }
}

static void test_lines_with_no_checkpoint(void)
{
    g_autoptr(Host) host = steered_host_new(DETACHED, false);
    host_seal(host, SEVEN);
    damage_tag_file(host, "checkpoint ", 1, 0);
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
    g_assert_false(prove_line(prover, pass, 2, 0, 1));
    prover->work.credit = 0;
    g_assert_false(prove_line(prover, pass, QL_CHAIN_MAX_POSITIONS + 1, 0, 0));
    g_assert_cmpint(prover->work.credit, ==, 0);
    g_assert_false(prove_line(prover, pass, 1000, 0, 0));
    g_assert_cmpint(prover->work.credit, <, 0);
    g_assert_true(prove_line(prover, pass, 2, 0, 0));
    prover->work.credit = 0;
    g_assert_false(prove_line(prover, pass, 257, 0, 1));
    g_assert_cmpint(prover->work.credit, ==, 0);
}

static void test_inline_tags(void)
{
    g_autoptr(Host) host = steered_host_new(INLINE, true);
    host_seal(host, SEVEN);
    host_replace(host, "app.log", "line c", "line x");
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_new(prover, "app.log");
    g_assert_cmpuint(ql_pass_inline_tags(pass), ==, steered_interval(prover, pass, 1).offset);
}

static void test_flawed_chain_is_not_flawless(void)
{
    g_autoptr(Host) host = host_new(DETACHED);
    host_seal(host, "one\n");
    host_append(host, "app.log", "added\n");
    g_autoptr(Prover) prover = prover_new(host);
    for (int follows = 0; follows <= 1; follows++) {
        g_autoptr(QlPass) pass = steered_pass_open(prover);
        Heard heard = {0};
        pass->listener = (QlPassListener){.leaving = hear_leaving, .data = &heard};
        if (follows) {
            g_assert_true(ql_pass_follow(pass));
            steered_skip_lines(pass, 1);
            g_assert_nonnull(ql_pass_claim_unsealed(pass));
        }
        heard.time = ql_pass_at(pass)->spot.time;
        ql_pass_leave_chain(pass);
        g_assert_cmpuint(heard.flawless, ==, 0);
    }
}

static void test_far_line_of_signed_interval(void)
{
    g_autoptr(Host) host = steered_host_new(DETACHED, true);
    host_set(host, QL_SET_CHECKPOINT_EVERY, 1000);
    g_autofree char *text = numbered_lines("line", 300);
    host_seal(host, text);
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_open(prover);
    steered_skip_lines(pass, 299);
    g_assert_true(ql_pass_prove_line(pass, 200, 301, (QlTagPlace){0, 299}));
}

/* A log may go on after its head, but none of that counts. */
static void test_no_detour_after_end(void)
{
    g_autoptr(Host) host = steered_host_new(DETACHED, false);
    host_seal(host, SEVEN);
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) pass = steered_pass_open(prover);
    pass->tally.has_ended = true;
    g_assert_false(steered_jump(prover, pass, 1));
    g_assert_false(prove_line(prover, pass, 2, 0, 0));
}

/* Its fields and its signature are right, but it has one field too many. */
static void test_tags_of_malformed_checkpoint(void)
{
    g_autoptr(Host) host = steered_host_new(DETACHED, true);
    host_seal(host, SEVEN);
    g_autoptr(Prover) prover = prover_new(host);
    g_autoptr(QlPass) first = steered_pass_open(prover);
    QlTagged tagged = steered_interval(prover, first, 0);
    g_autoptr(GString) fields = g_string_new(NULL);
    ql_mark_write(&tagged.mark, fields);
    g_autofree char *path = tag_file_of(host);
    g_autofree char *data = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, &data, &size, NULL));
    const char *at = memmem(data, size, fields->str, fields->len);
    g_autoptr(GString) changed = g_string_new_len(data, (gssize)size);
    g_string_insert(changed, at - data + (gssize)fields->len, " x");
    file_write(path, changed->str, changed->len);
    g_autoptr(QlPass) pass = steered_pass_open(prover);
    g_assert_false(prove_line(prover, pass, 2, 0, 0));
}

static void take_random_step(Prover *prover, QlPass *pass, GPtrArray *losses)
{
    if (!ql_pass_at(pass)->chain) {
        ql_pass_skip(pass, (size_t)g_test_rand_int_range(0, 99));
        return;
    }
    guint64 position = (guint64)g_test_rand_int_range(1, 14);
    QlTagged tagged = steered_interval(prover, pass, (guint)g_test_rand_int_range(0, 4));
    QlDamaged damaged = {ql_pass_at(pass)->spot.position, position};
    bool are_tags_right;
    switch (g_test_rand_int_range(0, 9)) {
    case 0:
    case 1:
        steered_skip_lines(pass, 1);
        break;
    case 2:
        ql_pass_jump(pass, &tagged.mark, g_test_rand_bit(), tagged.offset);
        break;
    case 3:
        ql_pass_prove_interval(pass, &tagged.mark, tagged.tags, &are_tags_right);
        break;
    case 4:
        ql_pass_prove_line(pass, 200, position, (QlTagPlace){tagged.offset, g_test_rand_bit()});
        break;
    case 5:
        g_ptr_array_add(losses, (gpointer)ql_pass_claim_power_loss(pass, damaged));
        g_ptr_array_add(losses, (gpointer)ql_pass_claim_copytruncate(pass, damaged));
        break;
    case 6:
        g_ptr_array_add(losses, (gpointer)ql_pass_claim_unsealed(pass));
        break;
    case 7:
        ql_pass_follow(pass);
        break;
    default:
        g_ptr_array_add(losses, (gpointer)ql_pass_leave_chain(pass));
    }
}

/* The auditor accepts every id that the caller can get. */
static void test_random_caller(gconstpointer variant)
{
    static const char *const edits[][2] = {{"line a", "line x"},
                                           {"line d", "line x"},
                                           {"line g", "line x"},
                                           {"line e", "added\nline e"}};
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(Host) host = steered_host_new(GPOINTER_TO_UINT(variant), false);
        host_seal(host, SEVEN);
        host_seal(host, "last\n");
        host_replace(host, "app.log", edits[i][0], edits[i][1]);
        g_autoptr(Prover) prover = prover_new(host);
        for (int round = 0; round < RANDOM_ROUNDS / (int)G_N_ELEMENTS(edits); round++) {
            g_autoptr(GPtrArray) losses = g_ptr_array_new();
            QlPass *pass = steered_pass_new(prover, "app.log");
            for (int step = 0; step < 30; step++)
                take_random_step(prover, pass, losses);
            for (guint k = 0; k < losses->len; k++)
                if (losses->pdata[k])
                    prover_accept(prover, losses->pdata[k]);
            g_assert_cmpint(steered_close(prover, pass), ==, QL_INCOMPLETE);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    host_add_tests("/prove/pass/idle-caller", test_idle_caller);
    host_add_tests("/prove/pass/listener", test_listener);
    g_test_add_func("/prove/pass/adopted-text", test_adopted_text);
    g_test_add_func("/prove/pass/only-first-chain-adopts", test_only_first_chain_adopts);
    host_add_tests("/prove/pass/text-after-end", test_text_after_end);
    host_add_tests("/prove/pass/text-between-chains", test_text_between_chains);
    host_add_tests("/prove/pass/text-before-chain", test_text_before_chain);
    host_add_tests("/prove/pass/shifted-file", test_shifted_file);
    host_add_tests("/prove/pass/damage-is-no-loss", test_damage_is_no_loss);
    g_test_add_func("/prove/pass/jump", test_jump);
    g_test_add_func("/prove/pass/jump-past-checkpoint", test_jump_past_checkpoint);
    host_add_tests("/prove/pass/lines-one-by-one", test_lines_one_by_one);
    g_test_add_func("/prove/pass/nothing-counts-twice", test_nothing_counts_twice);
    g_test_add_func("/prove/pass/wrong-tag", test_wrong_tag);
    g_test_add_func("/prove/pass/signed-tags", test_signed_tags);
    g_test_add_func("/prove/pass/damaged-tag-file", test_damaged_tag_file);
    g_test_add_func("/prove/pass/longer-tag-file", test_longer_tag_file);
    g_test_add_func("/prove/pass/inline-controls", test_inline_controls);
    g_test_add_func("/prove/pass/long-inline-lines", test_long_inline_lines);
    g_test_add_func("/prove/pass/keys-of-any-chain", test_keys_of_any_chain);
    g_test_add_func("/prove/pass/conversion-is-undone", test_conversion_is_undone);
    g_test_add_func("/prove/pass/broken-archive", test_broken_archive);
    host_add_tests("/prove/pass/random-caller", test_random_caller);
    g_test_add_func("/prove/pass/spot-leads-to", test_spot_leads_to);
    g_test_add_func("/prove/pass/interval-must-follow-spot", test_interval_must_follow_spot);
    g_test_add_func("/prove/pass/times", test_times);
    g_test_add_func("/prove/pass/credit-of-trial", test_credit_of_trial);
    g_test_add_func("/prove/pass/keys-are-kept", test_keys_are_kept);
    host_add_tests("/prove/pass/failed-work-stops", test_failed_work_stops);
    host_add_tests("/prove/pass/end-out-of-place", test_end_out_of_place);
    g_test_add_func("/prove/pass/checkpoint-is-a-line-of-its-own",
                    test_checkpoint_is_a_line_of_its_own);
    host_add_tests("/prove/pass/checkpoint-is-passed-once", test_checkpoint_is_passed_once);
    g_test_add_func("/prove/pass/jump-to-made-checkpoint", test_jump_to_made_checkpoint);
    g_test_add_func("/prove/pass/checkpoints-beyond-end", test_checkpoints_beyond_end);
    g_test_add_func("/prove/pass/only-listed-end-counts", test_only_listed_end_counts);
    g_test_add_func("/prove/pass/follow-all-only-from-start", test_follow_all_only_from_start);
    g_test_add_func("/prove/pass/nothing-is-adopted", test_nothing_is_adopted);
    g_test_add_func("/prove/pass/no-file-has-no-offsets", test_no_file_has_no_offsets);
    g_test_add_func("/prove/pass/tag-must-be-in-its-place", test_tag_must_be_in_its_place);
    g_test_add_func("/prove/pass/lines-with-no-checkpoint", test_lines_with_no_checkpoint);
    g_test_add_func("/prove/pass/inline-tags", test_inline_tags);
    g_test_add_func("/prove/pass/flawed-chain-is-not-flawless", test_flawed_chain_is_not_flawless);
    g_test_add_func("/prove/pass/far-line-of-signed-interval", test_far_line_of_signed_interval);
    g_test_add_func("/prove/pass/no-detour-after-end", test_no_detour_after_end);
    g_test_add_func("/prove/pass/tags-of-malformed-checkpoint", test_tags_of_malformed_checkpoint);
    return g_test_run();
}
