/* What the kernel demands of the files that hold no chain. */
#include "mishaps.h"
#include "prove/totals-private.h"

#include <zlib.h>

#define FIRST "one\ntwo\n"
/* Such files are read this much at a time. */
#define CHUNK ((size_t)256 << 10)

/* app.log.1 has the first chain, and app.log the second. */
static Host *rotated_host(void)
{
    Host *host = host_new(0);
    host_seal(host, FIRST);
    host_move(host, "app.log", "app.log.1");
    host_seal(host, "three\n");
    return host;
}

static QlFileStanding standing_of(const Prover *prover, const char *file)
{
    return ql_totals_standing(prover->totals, prover_file(prover, file));
}

static void assert_standing(const Host *host, const char *file, QlFileStanding standing)
{
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==,
                    standing == QL_FILE_UNPROVEN ? QL_INCOMPLETE : QL_INTACT);
    g_assert_cmpint(standing_of(prover, file), ==, standing);
    host_remove(host, file);
}

static void test_plain_files(void)
{
    static const struct {
        const char *text;
        QlFileStanding standing;
    } rows[] = {{"", QL_FILE_EMPTY},
                {FIRST, QL_FILE_COPY},
                {"one\nt", QL_FILE_COPY},
                {"three\n", QL_FILE_COPY},
                {"one\ntwp\n", QL_FILE_UNPROVEN},
                {FIRST "\n", QL_FILE_UNPROVEN},
                {"two\n", QL_FILE_UNPROVEN}};
    g_autoptr(Host) host = rotated_host();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        host_put(host, "app.log.2", rows[i].text);
        g_autoptr(Prover) prover = prover_new(host);
        prover_start(prover);
        g_assert_true(prover_follow(prover, prover_claim(prover, "app.log", 0, 1, "app.log.1")));
        g_assert_true(prover_follow(prover, prover_claim(prover, "app.log", 1, 1, "app.log")));
        QlSource source = {prover_file(prover, "app.log.2")};
        bool is_settled =
            standing_of(prover, "app.log.2") == QL_FILE_EMPTY ||
            ql_totals_prove_empty(prover->totals, source) ||
            ql_totals_prove_copy(prover->totals, source, prover_file(prover, "app.log.1")) ||
            ql_totals_prove_copy(prover->totals, source, prover_file(prover, "app.log"));
        g_assert_cmpint(is_settled, ==, rows[i].standing != QL_FILE_UNPROVEN);
        g_assert_cmpint(standing_of(prover, "app.log.2"), ==, rows[i].standing);
        g_assert_cmpint(prover_close(prover), ==, is_settled ? QL_INTACT : QL_INCOMPLETE);
    }
}

static void test_archives(void)
{
    static const struct {
        const char *text;
        size_t lacking;
        QlFileStanding standing;
    } rows[] = {{"", 0, QL_FILE_EMPTY},
                {"one\n", 0, QL_FILE_COPY},
                {FIRST, 6, QL_FILE_COPY},
                {"one\nforged\n", 0, QL_FILE_UNPROVEN},
                {"one\nforged\n", 6, QL_FILE_UNPROVEN},
                {"one\ntwp\n", 6, QL_FILE_UNPROVEN},
                {"forged\n", 8, QL_FILE_UNPROVEN},
                {FIRST "more\n", 6, QL_FILE_UNPROVEN}};
    g_autoptr(Host) host = rotated_host();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        host_put_gzip(host, "app.log.1.gz", rows[i].text, rows[i].lacking);
        assert_standing(host, "app.log.1.gz", rows[i].standing);
    }
}

static void test_text_in_header_of_cut_archive(void)
{
    g_autoptr(Host) host = rotated_host();
    host_put(host, "app.log.2", "\x1f\x8b\x08\x10timeXX\na forged line that cat shows\n");
    assert_standing(host, "app.log.2", QL_FILE_UNPROVEN);
}

static void test_copy_of_archive(void)
{
    g_autoptr(Host) host = rotated_host();
    host_remove(host, "app.log.1");
    host_put_gzip(host, "app.log.1.gz", FIRST, 0);
    host_put(host, "app.log.2", "one\n");
    assert_standing(host, "app.log.2", QL_FILE_COPY);
    host_put_gzip(host, "app.log.2.gz", "one\nforged\n", 6);
    assert_standing(host, "app.log.2.gz", QL_FILE_UNPROVEN);
    host_put_gzip(host, "app.log.2.gz", FIRST, 6);
    assert_standing(host, "app.log.2.gz", QL_FILE_UNPROVEN);
}

static void test_copy_needs_original(void)
{
    g_autoptr(Host) host = rotated_host();
    host_put(host, "app.log.2", "forged\n");
    host_put(host, "app.log.3", "forged\n");
    assert_standing(host, "app.log.3", QL_FILE_UNPROVEN);
}

static void test_own_file_is_no_copy(void)
{
    g_autoptr(Host) host = rotated_host();
    host_move(host, "app.log", "app.log.0");
    host_put(host, "app.log", "one\n");
    assert_standing(host, "app.log", QL_FILE_UNPROVEN);
}

static void test_own_file_is_not_unpacked(void)
{
    g_autoptr(Host) host = rotated_host();
    host_put_gzip(host, "app.log", "three\n", 0);
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    QlClaim claim = prover_claim(prover, "app.log", 1, 1, "app.log");
    claim.source.layers = 1;
    g_assert_false(prover_follow(prover, claim));
}

static void test_sibling(void)
{
    g_autoptr(Host) host = rotated_host();
    host_put(host, "app.log.notes", "anything\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    g_assert_cmpint(standing_of(prover, "app.log.notes"), ==, QL_FILE_UNPROVEN);
}

static QlUnsealed claim_unsealed(Prover *prover, const char *file)
{
    prover_start(prover);
    prover_try_all(prover);
    return ql_totals_claim_unsealed(
        prover->totals, (QlSource){prover_file(prover, file), g_str_has_suffix(file, ".gz")});
}

static void test_unsealed(void)
{
    g_autoptr(Host) host = rotated_host();
    host_put(host, "app.log.2", "a\nb");
    g_autoptr(Prover) prover = prover_new(host);
    QlUnsealed unsealed = claim_unsealed(prover, "app.log.2");
    g_assert_cmpuint(unsealed.lines, ==, 2);
    QlId checksum = {0};
    ql_checksum_add(&checksum, ql_span_of("a\nb"));
    g_autofree char *identity = g_strconcat("3 ", ql_id_text(&checksum).text, NULL);
    QlIdText id = ql_id_of(prover->work.scope, "unsealed", identity, host->log);
    g_assert_cmpstr(unsealed.loss->id.text, ==, id.text);
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    prover_accept(prover, unsealed.loss);
    claim_unsealed(prover, "app.log.2");
    g_assert_cmpint(prover_close(prover), ==, QL_INTACT);

    host_put(host, "app.log.2", "a\nc\n");
    g_assert_cmpuint(claim_unsealed(prover, "app.log.2").lines, ==, 2);
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    g_assert_null(claim_unsealed(prover, "app.log.1").loss);
}

static void test_unsealed_must_be_read(void)
{
    g_autoptr(Host) host = rotated_host();
    host_put_gzip(host, "app.log.2.gz", "forged\n", 6);
    host_put(host, "app.log.3", "forged\n");
    g_autoptr(Prover) prover = prover_new(host);
    QlUnsealed unsealed = claim_unsealed(prover, "app.log.2.gz");
    g_assert_null(unsealed.loss);
    g_assert_nonnull(unsealed.obstacle);
    prover->work.credit = 0;
    unsealed =
        ql_totals_claim_unsealed(prover->totals, (QlSource){prover_file(prover, "app.log.3")});
    g_assert_null(unsealed.loss);
    g_assert_null(unsealed.obstacle);
}

static void test_furthest(void)
{
    QlListed listed = {.size = 10};
    QlLogFile file = {&listed};
    g_assert_cmpuint(ql_source_furthest((QlSource){&file, 0}), ==, QL_UNLIMITED);
    g_assert_cmpuint(ql_source_furthest((QlSource){&file, 1}), ==, QL_ARCHIVE_ALLOWANCE + 11000);
}

/* A file that has gone is empty. One that cannot be opened is not. */
static void test_file_cannot_be_opened(void)
{
    g_autoptr(Host) host = rotated_host();
    host_put(host, "app.log.2", "forged\n");
    g_autofree char *export = host_export(host);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    prover_start(prover);
    QlSource source = {prover_file(prover, "app.log.2")};
    const char *path = source.file->listed->path;
    g_assert_no_errno(unlink(path));
    g_assert_no_errno(symlink(path, path));
    g_assert_false(ql_totals_prove_empty(prover->totals, source));
    g_assert_cmpstr(ql_totals_claim_unsealed(prover->totals, source).obstacle, ==,
                    g_strerror(ELOOP));
    g_assert_no_errno(unlink(path));
    g_assert_true(ql_totals_prove_empty(prover->totals, source));
}

/* app.log.3 is the oldest. */
static Host *adopting_host(void)
{
    Host *host = host_new(0);
    host_put(host, "app.log.3", "oldest\n");
    host_put_gzip(host, "app.log.2.gz", "the middle one\n", 0);
    host_put(host, "app.log.1", "newest\n");
    host_seal(host, FIRST);
    return host;
}

static void test_adopted(void)
{
    g_autoptr(Host) host = adopting_host();
    host_put(host, "app.log.4", "old");
    assert_standing(host, "app.log.4", QL_FILE_COPY);
    host_put(host, "app.log.4", "the middle one\nand more\n");
    assert_standing(host, "app.log.4", QL_FILE_UNPROVEN);
    host_put(host, "app.log.4", "oldesx\n");
    assert_standing(host, "app.log.4", QL_FILE_UNPROVEN);
    assert_standing(host, "app.log.3", QL_FILE_ADOPTED);
    assert_standing(host, "app.log.2.gz", QL_FILE_ADOPTED);
    host_move(host, "app.log", "app.log.0");
    host_move(host, "app.log.1", "app.log");
    assert_standing(host, "app.log", QL_FILE_UNPROVEN);
}

/* As when the anchor knows the log from before. */
static void test_no_adopter(void)
{
    g_autoptr(Host) host = adopting_host();
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    ((QlListedLog *)prover_log(prover, "app.log"))->adopter = NULL;
    g_assert_false(ql_totals_prove_adopted(prover->totals, prover_log(prover, "app.log"),
                                           (QlSource){prover_file(prover, "app.log.1")}));
}

static void test_adopted_missing(void)
{
    clock_behind = 10 * QL_DAY_SECONDS;
    g_autoptr(Host) host = adopting_host();
    clock_behind = 0;
    host_seal(host, "later\n");
    host_remove(host, "app.log.2.gz");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover->flaws->len, ==, 1);
    g_assert_cmpint(g_array_index(prover->flaws, QlFlaw, 0).kind, ==, QL_FLAW_ADOPTED_MISSING);
    g_assert_cmpuint(g_array_index(prover->flaws, QlFlaw, 0).count, ==, strlen("the middle one\n"));
    prover->demands.is_recent = true;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    prover->demands.is_recent = false;
    ql_windows_add(prover->windows, NULL, time(NULL) - QL_DAY_SECONDS);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

static bool is_carried(Prover *prover, bool follows)
{
    prover_start(prover);
    if (follows)
        prover_follow(prover, prover_claim(prover, "app.log", 0, 1, "app.log.1"));
    return ql_totals_prove_carried(prover->totals, prover_log(prover, "app.log"));
}

/* The log is emptied with a line pending, which a restart will write at its start. */
static void test_carried(void)
{
    g_autoptr(Host) host = host_new(0);
    host_kill_writer(host, FIRST, "three\n");
    host_put(host, "app.log.1", FIRST);
    host_put(host, "app.log", "");
    g_autofree char *export = host_export(host);
    g_autofree char *own = g_build_filename("export/logs", host->log, NULL);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    host_put(host, own, "thr");
    g_assert_false(is_carried(prover, false));
    g_assert_true(is_carried(prover, true));
    g_assert_cmpint(prover_close(prover), ==, QL_INTACT);
    host_put(host, own, "thx");
    g_assert_false(is_carried(prover, true));
    host_put(host, own, "three\nx");
    g_assert_false(is_carried(prover, true));
    ((QlLogFile *)prover_file(prover, "app.log"))->is_loose = true;
    g_assert_true(ql_totals_prove_carried(prover->totals, prover_log(prover, "app.log")));
    host_remove(host, own);
    g_assert_false(is_carried(prover, true));
}

static void test_not_carried(void)
{
    for (int restarts = 0; restarts <= 1; restarts++) {
        g_autoptr(Host) host = host_new(0);
        host_kill_writer(host, FIRST, "");
        if (restarts)
            host_seal_to(host, "other.log", "x\n");
        host_move(host, "app.log", "app.log.1");
        host_put(host, "app.log", "");
        g_autoptr(Prover) prover = prover_new(host);
        g_assert_false(is_carried(prover, true));
    }
}

static void test_growth_after_snapshot(void)
{
    g_autoptr(Host) host = rotated_host();
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    host_append(host, "app.log", "later\n");
    host_append(host, "app.log.1", "later\n");
    prover_try_all(prover);
    g_assert_cmpint(prover_close(prover), ==, QL_INTACT);
}

/* It may have grown since a head, but not since a close. */
static void test_loose_file_after_close(void)
{
    g_autoptr(Host) host = rotated_host();
    host_append(host, "app.log.1", "added\n");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    ((QlLogFile *)prover_file(prover, "app.log.1"))->is_loose = true;
    g_assert_false(prover_follow(prover, prover_claim(prover, "app.log", 0, 1, "app.log.1")));
}

static void test_obstacles(void)
{
    int cause;
    errno = EIO;
    g_autoptr(QlReader) none = ql_source_open((QlSource){NULL}, &cause);
    g_assert_null(ql_source_obstacle(none, cause));
    g_autoptr(Host) host = host_new(0);
    host_put(host, "app.log", "");
    QlListed *listed = ql_listed_new(host->log);
    errno = EIO;
    g_autoptr(QlReader) sound = ql_source_open((QlSource){&(QlLogFile){listed}}, &cause);
    g_assert_null(ql_source_obstacle(sound, cause));
    ql_listed_free(listed);
    g_autoptr(QlReader) reader = ql_reader_new(open(g_get_tmp_dir(), O_RDONLY | O_CLOEXEC));
    g_assert_cmpuint(ql_reader_peek(reader, 1).length, ==, 0);
    g_assert_cmpstr(ql_source_obstacle(reader, 0), ==, g_strerror(EISDIR));
}

/* Its text is gone, and a link to itself has its name. */
static void make_unreadable(const QlLogFile *file)
{
    g_assert_no_errno(unlink(file->listed->path));
    g_assert_no_errno(symlink(file->listed->path, file->listed->path));
}

static void test_unreadable_file_has_no_standing(void)
{
    g_autoptr(Host) host = host_new(0);
    host_kill_writer(host, FIRST, "three\n");
    host_put(host, "app.log.1", FIRST);
    host_put(host, "app.log.2", "forged\n");
    host_put(host, "app.log", "");
    g_autofree char *export = host_export(host);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    prover_start(prover);
    g_assert_true(prover_follow(prover, prover_claim(prover, "app.log", 0, 1, "app.log.1")));
    QlSource source = {prover_file(prover, "app.log.2")};
    make_unreadable(source.file);
    make_unreadable(prover_file(prover, "app.log"));
    g_assert_false(ql_totals_prove_carried(prover->totals, prover_log(prover, "app.log")));
    g_assert_false(ql_totals_prove_copy(prover->totals, source, prover_file(prover, "app.log.1")));
    g_assert_false(prover_follow(prover, prover_claim(prover, "app.log", 0, 0, "app.log.2")));
}

static void test_nothing_is_carried(void)
{
    g_autoptr(Host) host = host_new(0);
    host_kill_writer(host, FIRST, "");
    host_put(host, "app.log.1", FIRST);
    host_put(host, "app.log", "");
    g_autofree char *export = host_export(host);
    g_autofree char *own = g_build_filename("export/logs", host->log, NULL);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    g_autofree char *path = g_build_filename(host->dir, own, NULL);
    file_write(path, "", 1);
    g_assert_false(is_carried(prover, true));
    const QlListedLog *log = prover_log(prover, "app.log");
    QlMark *end = &((QlListedChain *)log->chains->pdata[0])->end;
    ((QlLogFile *)prover_file(prover, "app.log"))->is_loose = true;
    end->kind = QL_MARK_CLOSE;
    g_assert_false(ql_totals_prove_carried(prover->totals, log));
    end->kind = QL_MARK_HEAD;
    g_assert_true(ql_totals_prove_carried(prover->totals, log));
}

static void test_empty_file(void)
{
    g_autoptr(Host) host = rotated_host();
    host_put(host, "app.log.2", "");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_assert_cmpint(standing_of(prover, "app.log.2"), ==, QL_FILE_EMPTY);
    g_assert_false(ql_totals_prove_copy(prover->totals,
                                        (QlSource){prover_file(prover, "app.log.2")},
                                        prover_file(prover, "app.log.1")));
    g_assert_false(prover_follow(prover, prover_claim(prover, "app.log", 0, 1, "app.log.2")));
    g_assert_cmpint(standing_of(prover, "app.log.2"), ==, QL_FILE_SPOILED);
}

static bool is_copy(Prover *prover, const char *file, const char *original, guint64 proven)
{
    prover_start(prover);
    g_assert_true(prover_follow(prover, prover_claim(prover, "app.log", 0, 1, original)));
    prover->totals->file_totals[prover_file(prover, original)->index].length = proven;
    gint64 credit = prover->work.credit;
    bool holds = ql_totals_prove_copy(
        prover->totals, (QlSource){prover_file(prover, file), g_str_has_suffix(file, ".gz")},
        prover_file(prover, original));
    g_assert_cmpint(prover->work.credit == credit, ==, holds);
    return holds;
}

/* A file that has grown since its head is proven only so far. */
static void test_copy_of_unproven_part(void)
{
    g_autoptr(Host) host = rotated_host();
    host_put_gzip(host, "app.log.2.gz", FIRST, 0);
    host_put_gzip(host, "app.log.1.gz", FIRST, 6);
    g_autoptr(Prover) prover = prover_new(host);
    for (guint64 proven = 4; proven <= 8; proven += 4) {
        g_assert_cmpint(is_copy(prover, "app.log.1.gz", "app.log.1", proven), ==, proven == 8);
        g_assert_cmpint(is_copy(prover, "app.log.1", "app.log.2.gz", proven), ==, proven == 8);
    }
}

/* An archive of `count` members, each with these bytes. */
static void put_members(const Host *host, const char *file, QlSpan bytes, guint count)
{
    g_autofree char *path = g_build_filename(host->dir, file, NULL);
    gzFile archive = gzopen(path, "wb");
    g_assert_cmpint(gzwrite(archive, bytes.data, (unsigned)bytes.length), ==, (int)bytes.length);
    g_assert_cmpint(gzclose(archive), ==, Z_OK);
    g_autofree char *member = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, &member, &size, NULL));
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_len(all, member, (gssize)size);
    file_write(path, all->str, all->len);
}

/* The archive is longer than its text, and is itself being compressed. */
static void test_archive_is_compressed_again(void)
{
    g_autoptr(Host) host = rotated_host();
    host_remove(host, "app.log.1");
    host_put_gzip(host, "app.log.1.gz", FIRST, 0);
    g_autofree char *path = g_strconcat(host->log, ".1.gz", NULL);
    g_autofree char *again = g_strconcat(path, ".gz", NULL);
    g_autofree char *stored = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, &stored, &size, NULL));
    put_members(host, "app.log.1.gz.gz", ql_span(stored, size), 1);
    struct stat status;
    g_assert_no_errno(stat(again, &status));
    g_assert_no_errno(truncate(again, status.st_size - 6));
    assert_standing(host, "app.log.1.gz.gz", QL_FILE_COPY);
}

static void test_bomb_is_not_read(void)
{
    g_autoptr(Host) host = rotated_host();
    g_autofree char *text = g_strnfill(CHUNK, 'x');
    put_members(host, "app.log.2.gz", ql_span_of(text), QL_ARCHIVE_ALLOWANCE / CHUNK + 1);
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    QlSource source = {prover_file(prover, "app.log.2.gz"), 1};
    ((QlListed *)source.file->listed)->size = 0;
    g_assert_null(ql_totals_claim_unsealed(prover->totals, source).loss);
}

static void test_unsealed_file_spoils_its_log_alone(void)
{
    g_autoptr(Host) host = rotated_host();
    host_seal_to(host, "other.log", "four\n");
    host_put(host, "app.log.2", "forged\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_nonnull(claim_unsealed(prover, "app.log.2").loss);
    g_assert_cmpint(prover_close(prover), ==, QL_INCOMPLETE);
    g_assert_cmpint(ql_totals_verdict_of(prover->totals, prover_log(prover, "other.log")), ==,
                    QL_INTACT);
}

/* It has adopted app.log.1, which has that many of one letter. */
static Host *host_with_long_adoption(size_t length)
{
    Host *host = host_new(0);
    g_autofree char *text = g_strnfill(length, 'x');
    host_put(host, "app.log.1", text);
    host_seal(host, FIRST);
    return host;
}

static bool is_adopted(Prover *prover, const char *file)
{
    return ql_totals_prove_adopted(
        prover->totals, prover_log(prover, "app.log"),
        (QlSource){prover_file(prover, file), g_str_has_suffix(file, ".gz")});
}

static QlAdoption *start_with_adoption(Prover *prover)
{
    prover_start(prover);
    g_autoptr(GList) all = g_hash_table_get_keys(prover_log(prover, "app.log")->adoptions);
    return all->data;
}

static void test_long_adoption(void)
{
    g_autoptr(Host) host = host_with_long_adoption(2 * CHUNK);
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_assert_true(is_adopted(prover, "app.log.1"));
    g_assert_false(is_adopted(prover, "app.log.1"));
    start_with_adoption(prover)->length = 1;
    g_assert_false(is_adopted(prover, "app.log.1"));
    ((uint8_t *)&start_with_adoption(prover)->digest)[sizeof(QlHash) - 1] ^= 1;
    g_assert_false(is_adopted(prover, "app.log.1"));
}

static void test_text_after_adopted(void)
{
    g_autoptr(Host) host = host_with_long_adoption(CHUNK);
    g_autofree char *longer = g_strnfill(CHUNK + 9, 'x');
    host_put(host, "app.log.2", longer);
    host_put_gzip(host, "app.log.3.gz", longer, 9);
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_assert_false(is_adopted(prover, "app.log.3.gz"));
    g_assert_true(is_adopted(prover, "app.log.1"));
    g_assert_false(ql_totals_prove_copy(prover->totals,
                                        (QlSource){prover_file(prover, "app.log.2")},
                                        prover_file(prover, "app.log.1")));
    start_with_adoption(prover)->length = 1;
    g_assert_false(is_adopted(prover, "app.log.2"));
}

/* They are so many that no other order is likely to put the same ones first. */
static void test_adopted_leave_oldest_first(void)
{
    g_autoptr(Host) host = host_new(0);
    char name[16];
    for (guint i = 24; i > 0; i--) {
        g_snprintf(name, sizeof name, "app.log.%u", i);
        host_put(host, name, name);
    }
    host_seal(host, FIRST);
    for (guint i = 24; i > 12; i--) {
        g_snprintf(name, sizeof name, "app.log.%u", i);
        host_remove(host, name);
    }
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/files/plain-files", test_plain_files);
    g_test_add_func("/prove/files/archives", test_archives);
    g_test_add_func("/prove/files/text-in-header-of-cut-archive",
                    test_text_in_header_of_cut_archive);
    g_test_add_func("/prove/files/copy-of-archive", test_copy_of_archive);
    g_test_add_func("/prove/files/copy-needs-original", test_copy_needs_original);
    g_test_add_func("/prove/files/own-file-is-no-copy", test_own_file_is_no_copy);
    g_test_add_func("/prove/files/own-file-is-not-unpacked", test_own_file_is_not_unpacked);
    g_test_add_func("/prove/files/sibling", test_sibling);
    g_test_add_func("/prove/files/unsealed", test_unsealed);
    g_test_add_func("/prove/files/unsealed-must-be-read", test_unsealed_must_be_read);
    g_test_add_func("/prove/files/furthest", test_furthest);
    g_test_add_func("/prove/files/file-cannot-be-opened", test_file_cannot_be_opened);
    g_test_add_func("/prove/files/adopted", test_adopted);
    g_test_add_func("/prove/files/no-adopter", test_no_adopter);
    g_test_add_func("/prove/files/adopted-missing", test_adopted_missing);
    g_test_add_func("/prove/files/carried", test_carried);
    g_test_add_func("/prove/files/not-carried", test_not_carried);
    g_test_add_func("/prove/files/growth-after-snapshot", test_growth_after_snapshot);
    g_test_add_func("/prove/files/loose-file-after-close", test_loose_file_after_close);
    g_test_add_func("/prove/files/obstacles", test_obstacles);
    g_test_add_func("/prove/files/unreadable-file-has-no-standing",
                    test_unreadable_file_has_no_standing);
    g_test_add_func("/prove/files/nothing-is-carried", test_nothing_is_carried);
    g_test_add_func("/prove/files/empty-file", test_empty_file);
    g_test_add_func("/prove/files/copy-of-unproven-part", test_copy_of_unproven_part);
    g_test_add_func("/prove/files/archive-is-compressed-again", test_archive_is_compressed_again);
    g_test_add_func("/prove/files/bomb-is-not-read", test_bomb_is_not_read);
    g_test_add_func("/prove/files/unsealed-file-spoils-its-log-alone",
                    test_unsealed_file_spoils_its_log_alone);
    g_test_add_func("/prove/files/long-adoption", test_long_adoption);
    g_test_add_func("/prove/files/text-after-adopted", test_text_after_adopted);
    g_test_add_func("/prove/files/adopted-leave-oldest-first", test_adopted_leave_oldest_first);
    return g_test_run();
}
