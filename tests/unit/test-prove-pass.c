/* No caller can steer a pass so that it counts what it has not checked. */
#include "steering.h"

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
        g_assert_null(ql_pass_claim_power_loss(pass, (QlDamaged){0, 9}));
        g_assert_null(ql_pass_claim_copytruncate(pass, (QlDamaged){0, 9}));
        g_assert_null(ql_pass_claim_unsealed(pass));
        g_assert_false(ql_pass_prove_line(pass, 7, 2, (QlTagPlace){0}));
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
    return g_test_run();
}
