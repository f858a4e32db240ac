/* Which files the kernel lists for each log, and which of them must be proven. */
#include "mishaps.h"

#include <utime.h>

/* No directory whose path has this ending can be read. */
static const char *unreadable;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__typeof__(ql_file_list) __real_ql_file_list, __wrap_ql_file_list;

GPtrArray *__wrap_ql_file_list(int dir, const char *path)
{
    if (!unreadable || !g_str_has_suffix(path, unreadable))
        return __real_ql_file_list(dir, path);
    errno = EIO;
    return NULL;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static char *path_of(const Host *host, const char *name)
{
    return g_build_filename(host->dir, name, NULL);
}

static const QlFilesOfLog *files_of(const Prover *prover, const char *log)
{
    return &prover->files->logs[prover_log(prover, log)->index];
}

static QlVerdict finish(Prover *prover)
{
    prover_list_files(prover);
    prover_try_all(prover);
    return prover_close(prover);
}

static void make_link(const Host *host, const char *from, const char *to)
{
    g_autofree char *old = path_of(host, from);
    g_autofree char *new = path_of(host, to);
    g_assert_no_errno(link(old, new));
}

static void test_selection(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    host_seal_to(host, "other.log", "two\n");
    host_put(host, "other.log.1", "forged\n");
    g_autofree char *export = host_export(host);
    for (int is_export = 0; is_export <= 1; is_export++) {
        g_autoptr(Prover) prover = prover_new(host);
        prover->export = is_export ? export : NULL;
        g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
        g_assert_cmpint(ql_totals_verdict_of(prover->totals, prover_log(prover, "app.log")), ==,
                        QL_INTACT);
        g_assert_cmpint(ql_totals_verdict_of(prover->totals, prover_log(prover, "other.log")), ==,
                        QL_INCOMPLETE);
        g_assert_false(prover_file(prover, "app.log")->is_loose);
        g_assert_cmpuint(prover->files->listed->len, ==, is_export ? 3 : 0);
        prover->only = "app.log";
        g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
        g_assert_null(prover_file(prover, "other.log.1"));
        g_assert_cmpint(ql_totals_verdict_of(prover->totals, prover_log(prover, "other.log")), ==,
                        QL_INCOMPLETE);
    }
}

static void test_two_names_for_one_file(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    make_link(host, "app.log", "app.1.log");
    make_link(host, "app.log", "app.log.2");
    host_put(host, "app.log-bak", "forged\n");
    make_link(host, "app.log-bak", "app.log.3");
    make_link(host, "app.log-bak", "app.log.4");
    make_link(host, "app.log-bak", "app.log.old");
    host_put(host, "app.log.x", "notes\n");
    make_link(host, "app.log.x", "app.log.y");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover->files->all->len, ==, 3);
    g_assert_true(files_of(prover, "app.log")->own == prover_file(prover, "app.log"));
    g_assert_false(prover_file(prover, "app.log.3")->is_sibling);
    g_assert_true(prover_file(prover, "app.log.x")->is_sibling);
}

/* The auditor's copy stands in place of the evidence's, and may have grown since. */
static void test_other_home(void)
{
    g_autoptr(Host) host = host_new(0);
    host_kill_writer(host, "one\n", "");
    host_seal_to(host, "other.log", "");
    host_kill_writer(host, "two\n", "");
    g_autofree char *export = host_export(host);
    host_put(host, "copy/other.log.1", "forged\n");
    for (int is_export = 0; is_export <= 1; is_export++) {
        g_autoptr(Prover) prover = prover_new(host);
        prover->export = is_export ? export : NULL;
        for (int is_right = 0; is_right <= 1; is_right++) {
            host_put(host, "copy/app.log", is_right ? "one\ntwo\nlater\n" : "one\ntwx\n");
            g_assert_true(prover_read_ledger(prover, NULL));
            g_hash_table_insert(prover->selection.homes, (gpointer)prover_log(prover, "app.log"),
                                path_of(host, "copy"));
            g_assert_cmpint(finish(prover), ==, is_right ? QL_INTACT : QL_INCOMPLETE);
            g_assert_cmpuint(files_of(prover, "app.log")->files->len, ==, 1);
            g_assert_true(prover_file(prover, "copy/app.log")->is_loose);
        }
    }
}

static QlVerdict search(Prover *prover, const char *dir)
{
    g_assert_true(prover_read_ledger(prover, NULL));
    g_ptr_array_add(prover->selection.search, path_of(prover->host, dir));
    return finish(prover);
}

static void test_further_directory(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    host_move(host, "app.log", "old/app.log.1");
    host_seal(host, "two\n");
    g_autofree char *export = host_export(host);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    g_assert_cmpint(search(prover, "old"), ==, QL_INTACT);
    g_assert_true(prover_file(prover, "old/app.log.1")->is_loose);
    g_assert_true(prover_read_ledger(prover, NULL));
    g_ptr_array_add(prover->selection.search, path_of(host, "old"));
    g_ptr_array_add(prover->selection.search, path_of(host, "old"));
    g_assert_cmpint(finish(prover), ==, QL_INTACT);
    g_assert_cmpuint(prover->files->all->len, ==, 2);
    host_put(host, "old/app.log.2", "forged\n");
    g_assert_cmpint(search(prover, "old"), ==, QL_INCOMPLETE);
}

static void test_found_by_host(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal_to(host, "log/app.log", "one\n");
    host_move(host, "log/app.log", "old/app.log.1");
    host_seal_to(host, "log/app.log", "two\n");
    g_autofree char *old = path_of(host, "old");
    g_autofree char *out = path_of(host, "export");
    g_autoptr(QlExport) export = ql_export_new(host->state);
    ql_export_add_search_dir(export, old);
    g_free(ql_export_to_dir(export, out, NULL));
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = out;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    g_assert_false(prover_file(prover, "app.log.1")->is_loose);

    prover->export = NULL;
    prover->search = old;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

/* It must be proven only if every log that it may belong to is audited. */
static void test_file_of_two_logs(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal_to(host, "b/app.log", "one\n");
    host_seal_to(host, "a/app.log", "two\n");
    host_seal_to(host, "c/app.log", "three\n");
    host_put(host, "old/app.log.1", "forged\n");
    g_autofree char *export = host_export(host);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    g_assert_cmpint(search(prover, "old"), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover->files->all->len, ==, 4);
    g_assert_true(prover_file(prover, "app.log.1")->owner == prover_log(prover, "c/app.log"));
    g_assert_cmpint(ql_totals_verdict_of(prover->totals, prover_log(prover, "a/app.log")), ==,
                    QL_INTACT);
    g_assert_true(prover_read_ledger(prover, NULL));
    g_hash_table_remove(prover->selection.logs, prover_log(prover, "c/app.log"));
    g_ptr_array_add(prover->selection.search, path_of(host, "old"));
    g_assert_cmpint(finish(prover), ==, QL_INCOMPLETE);
    g_assert_true(prover_file(prover, "app.log.1")->owner == prover_log(prover, "b/app.log"));
    g_assert_cmpuint(prover_count_flaws(prover, QL_FLAW_LOOKALIKE), ==, 1);
    prover->only = "c/app.log";
    g_assert_cmpint(search(prover, "old"), ==, QL_INTACT);
}

static void test_lookalike_in_other_folder(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal_to(host, "a/app.log", "one\n");
    host_seal_to(host, "b/app.log.1", "two\n");
    g_autofree char *old = path_of(host, "old");
    g_autoptr(Prover) prover = prover_new(host);
    prover->search = old;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    host_put(host, "old/app.log.1", "two\n");
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover_count_flaws(prover, QL_FLAW_LOOKALIKE), ==, 1);
}

/* A file of the log's bare name makes a folder look like another program's. */
static void test_folder_with_entries(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    host_move(host, "app.log", "app.log.2");
    host_seal(host, "two\n");
    host_put(host, "top/old/app.log", "");
    host_put(host, "top/old/app.log.notes", "anything\n");
    host_put(host, "top/old/app.log.1", "forged\n");
    g_autofree char *top = path_of(host, "top");
    g_autoptr(Prover) prover = prover_new(host);
    prover->search = top;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    host_move(host, "app.log.2", "top/old/app.log.2");
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    host_remove(host, "top/old/app.log.1");
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

static QlListed *give(Prover *prover, const char *file, const char *log)
{
    g_autofree char *path = path_of(prover->host, file);
    QlListed *listed = ql_listed_new(path);
    g_assert_true(prover_read_ledger(prover, NULL));
    g_array_append_val(prover->selection.given,
                       ((QlGiven){listed, log ? prover_log(prover, log) : NULL}));
    return listed;
}

static void test_given_files(void)
{
    static const char *const rows[][2] = {
        {"app.log.notes", "app.log"}, {"elsewhere/notes", "app.log"}, {"notes", NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Host) host = host_new(0);
        host_seal(host, "one\n");
        host_put(host, rows[i][0], "forged\n");
        g_autoptr(Prover) prover = prover_new(host);
        for (int round = 0; round < 3; round++) {
            QlListed *listed = give(prover, rows[i][0], rows[i][1]);
            prover_list_files(prover);
            prover_try_all(prover);
            g_assert_cmpuint(prover->files->all->len, ==, 2);
            if (round > 0)
                prover_accept(prover,
                              ql_totals_claim_unsealed(prover->totals,
                                                       (QlSource){prover_file(prover, rows[i][0])})
                                  .loss);
            g_assert_cmpint(prover_close(prover), ==, round > 0 ? QL_INTACT : QL_INCOMPLETE);
            ql_listed_free(listed);
        }
    }
}

static void test_id_of_stray(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    host_put(host, "notes", "x");
    g_autoptr(Prover) prover = prover_new(host);
    QlListed *listed = give(prover, "notes", NULL);
    prover_list_files(prover);
    QlId checksum = {0};
    ql_checksum_add(&checksum, ql_span_of("x"));
    g_autofree char *identity = g_strjoin(" ", "1", ql_id_text(&checksum).text, listed->path, NULL);
    QlIdText id = ql_id_of(prover->work.scope, "unsealed", identity, NULL);
    g_assert_cmpstr(
        ql_totals_claim_unsealed(prover->totals, (QlSource){prover_file(prover, "notes")})
            .loss->id.text,
        ==, id.text);
    ql_listed_free(listed);
}

/* old.log has nothing in the prover's window. */
static Host *host_with_old_log(Prover **prover)
{
    clock_behind = 10 * QL_DAY_SECONDS;
    Host *host = host_new(0);
    host_seal_to(host, "old.log", "old\n");
    clock_behind = 0;
    host_seal(host, "new\n");
    *prover = prover_new(host);
    ql_windows_add((*prover)->windows, NULL, time(NULL) - QL_DAY_SECONDS);
    return host;
}

static void test_idle_log(void)
{
    g_autoptr(Prover) prover = NULL;
    g_autoptr(Host) host = host_with_old_log(&prover);
    host_put(host, "old.log.1", "not read\n");
    host_put(host, "far/old.log.2", "not read\n");
    g_autofree char *far = path_of(host, "far");
    prover->search = far;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    g_assert_true(files_of(prover, "old.log")->is_idle);
    g_assert_cmpuint(files_of(prover, "old.log")->files->len, ==, 1);
    g_assert_false(files_of(prover, "app.log")->is_idle);

    QlListed *listed = give(prover, "old.log", "old.log");
    g_assert_cmpint(finish(prover), ==, QL_INCOMPLETE);
    ql_listed_free(listed);
    listed = give(prover, "app.log", "app.log");
    g_assert_cmpint(finish(prover), ==, QL_INTACT);
    ql_listed_free(listed);

    host_put(host, "old.log", "odd\n");
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    host_put(host, "old.log", "old\nand more\n");
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    g_assert_false(files_of(prover, "old.log")->is_idle);
    host_remove(host, "old.log");
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    prover->only = "app.log";
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    g_assert_false(files_of(prover, "old.log")->is_idle);
    prover->only = "old.log";
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    g_assert_cmpuint(prover_count_flaws(prover, QL_FLAW_NO_LOGS), ==, 1);
    prover->demands.is_recent = true;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

/* As the anchor adds one whose evidence has been pruned. */
static void test_log_with_no_chains(void)
{
    static const struct {
        const char *text;
        QlVerdict verdict;
    } rows[] = {{"", QL_INTACT}, {"old\n", QL_INTACT}, {"old\nnew\n", QL_INCOMPLETE}};
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    g_autofree char *name = path_of(host, "gone.log");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        host_put(host, "gone.log", rows[i].text);
        g_autoptr(Prover) prover = prover_new(host);
        g_assert_true(prover_read_ledger(prover, NULL));
        QlListedLog *log = ql_checked_ledger_log(prover->ledger, name);
        log->anchored_end = 4;
        g_hash_table_add(prover->selection.logs, log);
        g_assert_cmpint(finish(prover), ==, rows[i].verdict);
        g_assert_cmpint(files_of(prover, "gone.log")->is_idle, ==, rows[i].verdict == QL_INTACT);
        g_assert_false(ql_totals_prove_carried(prover->totals, log));
    }
}

static void set_age(const Host *host, const char *file, gint64 days)
{
    g_autofree char *path = path_of(host, file);
    time_t then = time(NULL) - days * QL_DAY_SECONDS;
    g_assert_no_errno(utime(path, &(struct utimbuf){then, then}));
}

static void test_recent_look(void)
{
    g_autoptr(Prover) prover = NULL;
    g_autoptr(Host) host = host_with_old_log(&prover);
    host_put(host, "app.log.1", "forged\n");
    host_put(host, "far/app.log.2", "forged\n");
    g_autofree char *far = path_of(host, "far");
    prover->search = far;
    set_age(host, "app.log", 9);
    set_age(host, "app.log.1", 9);
    set_age(host, "far/app.log.2", 9);
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
    prover->demands.is_recent = true;
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    set_age(host, "app.log.1", 2);
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
}

static guint count_lookalikes(const Host *host, const char *only)
{
    g_autoptr(Prover) prover = prover_new(host);
    prover->only = only;
    QlVerdict verdict = prover_run(prover);
    guint count = prover_count_flaws(prover, QL_FLAW_LOOKALIKE);
    g_assert_cmpint(verdict, ==, count > 0 ? QL_INCOMPLETE : QL_INTACT);
    prover_accept_flaws(prover);
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    return count;
}

static void test_lookalikes(void)
{
    static const struct {
        const char *first, *second, *moved_to;
        guint count;
    } rows[] = {{"app.log", "app.log.1", NULL, 1},
                {"app", "app.log", "app.1.log", 1},
                {"app.log", "app.log.err", NULL, 0},
                {"app.log", "app.log.1", "app.log.1.1", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Host) host = host_new(0);
        host_seal_to(host, rows[i].first, "one\n");
        host_seal_to(host, rows[i].second, "two\n");
        host_seal_to(host, "other.log", "three\n");
        if (rows[i].moved_to)
            host_move(host, rows[i].second, rows[i].moved_to);
        g_assert_cmpuint(count_lookalikes(host, NULL), ==, rows[i].count);
        g_assert_cmpuint(count_lookalikes(host, rows[i].first), ==, rows[i].count);
        g_assert_cmpuint(count_lookalikes(host, rows[i].second), ==, rows[i].count);
        g_assert_cmpuint(count_lookalikes(host, "other.log"), ==, 0);
    }
}

/* In the later volume, the second log's record has the lower number. */
static void test_age_of_lookalike(void)
{
    static const char *const names[] = {"app.log", "app.log.1"};
    for (guint days = 0; days <= 3; days += 3)
        for (guint first = 0; first <= 1; first++) {
            clock_behind = days * QL_DAY_SECONDS;
            g_autoptr(Host) host = host_new(0);
            host_seal_to(host, "other.log", "one\n");
            host_seal_to(host, names[first], "two\n");
            clock_behind = 0;
            host_seal_to(host, names[!first], "three\n");
            g_assert_cmpuint(count_lookalikes(host, NULL), ==, first == 0);
        }
}

static void test_lookalike_with_no_file(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    host_seal_to(host, "app.log.1", "two\n");
    host_remove(host, "app.log.1");
    g_assert_cmpuint(count_lookalikes(host, "app.log"), ==, 1);
}

static void test_lookalike_with_no_chains(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    g_autofree char *name = path_of(host, "app.log.1");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_true(prover_read_ledger(prover, NULL));
    ql_checked_ledger_log(prover->ledger, name)->first_volume = 9;
    g_assert_cmpint(finish(prover), ==, QL_INTACT);
}

/* Its name fits both. The id names the longer. */
static void test_lookalike_of_two_logs(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal_to(host, "a", "one\n");
    host_seal_to(host, "a.1", "two\n");
    host_seal_to(host, "a.1.1", "three\n");
    g_autoptr(Prover) prover = prover_new(host);
    prover_start(prover);
    g_assert_true(files_of(prover, "a.1.1")->older == prover_log(prover, "a.1"));
}

static void test_file_after_snapshot(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_true(prover_read_ledger(prover, NULL));
    host_put(host, "app.log.1", "later\n");
    g_assert_cmpint(finish(prover), ==, QL_INTACT);
}

static void test_other_home_with_no_chains(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal(host, "one\n");
    host_put(host, "copy/gone.log", "forged\n");
    g_autofree char *name = path_of(host, "gone.log");
    g_autoptr(Prover) prover = prover_new(host);
    g_assert_true(prover_read_ledger(prover, NULL));
    QlListedLog *log = ql_checked_ledger_log(prover->ledger, name);
    g_hash_table_add(prover->selection.logs, log);
    g_hash_table_insert(prover->selection.homes, log, path_of(host, "copy"));
    g_assert_cmpint(finish(prover), ==, QL_INCOMPLETE);
}

static void test_log_with_no_end_is_not_idle(void)
{
    g_autoptr(Prover) prover = NULL;
    g_autoptr(Host) host = host_with_old_log(&prover);
    g_assert_true(prover_read_ledger(prover, NULL));
    ((QlListedChain *)prover_log(prover, "old.log")->chains->pdata[0])->has_end = false;
    prover_list_files(prover);
    g_assert_false(files_of(prover, "old.log")->is_idle);
}

/* The auditor's search leaves a log's own directory out. The host cannot make one do so. */
static void test_search_meets_own_directory(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal_to(host, "log/app.log", "one\n");
    g_autofree char *export = host_export(host);
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    host_put(host, "log/app.log.1", "forged\n");
    g_assert_cmpint(search(prover, "log"), ==, QL_INTACT);
    g_assert_null(prover_file(prover, "app.log.1"));
    host_put(host, "export/found/0/unrelated", "");
    g_autofree char *link = path_of(host, "export/found/0/1");
    g_assert_no_errno(symlink("../../../log", link));
    g_assert_cmpint(prover_run(prover), ==, QL_INCOMPLETE);
}

/* What it holds would go unproven. */
static void test_directory_cannot_be_read(void)
{
    static const struct {
        const char *dir;
        bool is_listed;
    } rows[] = {
        {"/mine", false}, {"/far", false}, {"found", false}, {"found/0", false}, {"/theirs", true}};
    g_autoptr(Host) host = host_new(0);
    host_seal_to(host, "mine/app.log", "one\n");
    host_seal_to(host, "theirs/other.log", "two\n");
    g_autofree char *export = host_export(host);
    host_put(host, "far/unrelated", "");
    host_put(host, "export/found/0/unrelated", "");
    g_autoptr(Prover) prover = prover_new(host);
    prover->export = export;
    prover->only = "mine/app.log";
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_assert_true(prover_read_ledger(prover, NULL));
        g_ptr_array_add(prover->selection.search, path_of(host, "far"));
        g_autoptr(GError) error = NULL;
        unreadable = rows[i].dir;
        g_autoptr(QlLogFiles) files = ql_log_files_list(prover->ledger, &prover->selection,
                                                        &prover->demands, &prover->work, &error);
        unreadable = NULL;
        g_assert_cmpint(files != NULL, ==, rows[i].is_listed);
        g_assert_cmpint(error == NULL, ==, rows[i].is_listed);
    }
    host_move(host, "export/found", "aside");
    host_put(host, "export/found", "");
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

/* Only a rotation that must be proven can be taken from a log, and only by another. */
static void test_further_files_of_no_lookalike(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal_to(host, "a/app.log", "one\n");
    host_put(host, "old/app.log.1.1", "");
    g_autofree char *old = path_of(host, "old");
    g_autoptr(Prover) prover = prover_new(host);
    prover->search = old;
    prover->only = "a/app.log";
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
    host_seal_to(host, "b/app.log", "two\n");
    host_move(host, "old/app.log.1.1", "old/app.log.notes");
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

/* A snapshot knows the logs from a ledger that it has not authenticated. */
static void test_namesake_is_not_in_ledger(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal_to(host, "a/app.log", "one\n");
    host_seal_to(host, "b/app.log", "two\n");
    host_put(host, "old/app.log.1", "");
    g_autofree char *old = path_of(host, "old");
    g_autoptr(Prover) prover = prover_new(host);
    prover->search = old;
    prover->only = "a/app.log";
    g_assert_true(prover_read_ledger(prover, NULL));
    g_hash_table_remove(prover->ledger->logs_by_name, prover_log(prover, "b/app.log")->name);
    prover_list_files(prover);
    g_assert_true(prover_file(prover, "app.log.1")->is_sibling);
}

static void test_folder_shared_with_older_log(void)
{
    g_autoptr(Host) host = host_new(0);
    host_seal_to(host, "a/app.log", "one\n");
    host_seal_to(host, "b/app.log", "two\n");
    host_move(host, "a/app.log", "old/app.log.2");
    host_move(host, "b/app.log", "old/app.log.1");
    g_autofree char *old = path_of(host, "old");
    g_autoptr(Prover) prover = prover_new(host);
    prover->search = old;
    prover->only = "b/app.log";
    g_assert_cmpint(prover_run(prover), ==, QL_INTACT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/listing/selection", test_selection);
    g_test_add_func("/prove/listing/two-names-for-one-file", test_two_names_for_one_file);
    g_test_add_func("/prove/listing/other-home", test_other_home);
    g_test_add_func("/prove/listing/further-directory", test_further_directory);
    g_test_add_func("/prove/listing/found-by-host", test_found_by_host);
    g_test_add_func("/prove/listing/file-of-two-logs", test_file_of_two_logs);
    g_test_add_func("/prove/listing/lookalike-in-other-folder", test_lookalike_in_other_folder);
    g_test_add_func("/prove/listing/folder-with-entries", test_folder_with_entries);
    g_test_add_func("/prove/listing/given-files", test_given_files);
    g_test_add_func("/prove/listing/id-of-stray", test_id_of_stray);
    g_test_add_func("/prove/listing/idle-log", test_idle_log);
    g_test_add_func("/prove/listing/log-with-no-chains", test_log_with_no_chains);
    g_test_add_func("/prove/listing/recent-look", test_recent_look);
    g_test_add_func("/prove/listing/lookalikes", test_lookalikes);
    g_test_add_func("/prove/listing/age-of-lookalike", test_age_of_lookalike);
    g_test_add_func("/prove/listing/lookalike-with-no-file", test_lookalike_with_no_file);
    g_test_add_func("/prove/listing/lookalike-with-no-chains", test_lookalike_with_no_chains);
    g_test_add_func("/prove/listing/lookalike-of-two-logs", test_lookalike_of_two_logs);
    g_test_add_func("/prove/listing/file-after-snapshot", test_file_after_snapshot);
    g_test_add_func("/prove/listing/other-home-with-no-chains", test_other_home_with_no_chains);
    g_test_add_func("/prove/listing/log-with-no-end-is-not-idle", test_log_with_no_end_is_not_idle);
    g_test_add_func("/prove/listing/search-meets-own-directory", test_search_meets_own_directory);
    g_test_add_func("/prove/listing/directory-cannot-be-read", test_directory_cannot_be_read);
    g_test_add_func("/prove/listing/further-files-of-no-lookalike",
                    test_further_files_of_no_lookalike);
    g_test_add_func("/prove/listing/namesake-is-not-in-ledger", test_namesake_is_not_in_ledger);
    g_test_add_func("/prove/listing/folder-shared-with-older-log",
                    test_folder_shared_with_older_log);
    return g_test_run();
}
