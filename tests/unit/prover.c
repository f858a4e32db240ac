#include "prover.h"

#include "prove/ledger-reader.h"
#include "state/snapshot.h"

#include <stdio.h>

static char *path_in(const Host *host, const char *name)
{
    return g_build_filename(host->dir, name, NULL);
}

static void hear_flaw(gpointer prover, const QlFlaw *flaw)
{
    g_array_append_val(((Prover *)prover)->flaws, *flaw);
}

static void hear_record(gpointer prover G_GNUC_UNUSED, const QlRecord *record G_GNUC_UNUSED,
                        const QlPreceding *preceding G_GNUC_UNUSED,
                        const QlListedChain *chain G_GNUC_UNUSED)
{
}

Prover *prover_new(const Host *host)
{
    Prover *prover = g_new(Prover, 1);
    GArray *windows = ql_windows_new();
    *prover = (Prover){host,
                       .demands = {host->key, true, windows,
                                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)},
                       .windows = windows,
                       .listener = {hear_flaw, hear_record, prover},
                       .flaws = g_array_new(FALSE, FALSE, sizeof(QlFlaw)),
                       .chains = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    return prover;
}

static void end_audit(Prover *prover)
{
    g_array_set_size(prover->flaws, 0);
    g_ptr_array_set_size(prover->chains, 0);
    g_clear_pointer(&prover->totals, ql_totals_free);
    g_clear_pointer(&prover->files, ql_log_files_free);
    g_clear_pointer(&prover->selection.logs, g_hash_table_unref);
    g_clear_pointer(&prover->selection.export, g_free);
    g_clear_pointer(&prover->selection.homes, g_hash_table_unref);
    g_clear_pointer(&prover->selection.search, g_ptr_array_unref);
    g_clear_pointer(&prover->selection.given, g_array_unref);
    g_clear_pointer(&prover->ledger, ql_checked_ledger_free);
    g_clear_pointer(&prover->anchor_check, ql_anchor_check_free);
    g_clear_pointer(&prover->evidence, ql_evidence_free);
    if (prover->work.error)
        g_error_free(prover->work.error);
}

void prover_free(Prover *prover)
{
    end_audit(prover);
    g_clear_pointer(&prover->anchor, ql_anchor_free);
    g_hash_table_unref(prover->demands.accepted);
    g_array_unref(prover->windows);
    g_array_unref(prover->flaws);
    g_ptr_array_unref(prover->chains);
    g_free(prover);
}

static void select_logs(Prover *prover)
{
    prover->selection = (QlSelection){g_hash_table_new(NULL, NULL), g_strdup(prover->export),
                                      g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                      g_ptr_array_new_with_free_func(g_free),
                                      g_array_new(FALSE, FALSE, sizeof(QlGiven))};
    for (guint i = 0; i < prover->ledger->logs->len; i++)
        if (!prover->only || prover->ledger->logs->pdata[i] == prover_log(prover, prover->only))
            g_hash_table_add(prover->selection.logs, prover->ledger->logs->pdata[i]);
}

bool prover_read_ledger(Prover *prover, GError **error)
{
    end_audit(prover);
    const QlKey *key = prover->demands.key;
    gint64 time;
    prover->evidence = prover->export
                           ? ql_evidence_open(prover->export, NULL)
                           : ql_snapshot_take(prover->host->state, prover->demands.challenge,
                                              (const char *[]){prover->search, NULL}, &time, NULL);
    g_assert_nonnull(prover->evidence);
    prover->work =
        (QlWork){prover->evidence, key->installation_text.text, .credit = QL_CREDIT_START};
    prover->ledger = ql_checked_ledger_new(key, &prover->listener);
    prover->anchor_check = prover->keeps_anchor ? ql_anchor_check_new(prover->anchor) : NULL;
    if (!ql_checked_ledger_read(prover->ledger, &prover->demands, &prover->work,
                                prover->anchor_check, error))
        return false;
    select_logs(prover);
    return true;
}

void prover_list_files(Prover *prover)
{
    prover->files = ql_log_files_list(prover->ledger, &prover->selection, &prover->demands,
                                      &prover->work, NULL);
    g_assert_nonnull(prover->files);
    prover->totals = ql_totals_new(prover->ledger, prover->files, &prover->demands, &prover->work,
                                   prover->anchor_check);
}

void prover_start(Prover *prover)
{
    g_autoptr(GError) error = NULL;
    prover_read_ledger(prover, &error);
    g_assert_no_error(error);
    prover_list_files(prover);
}

const QlListedLog *prover_log(const Prover *prover, const char *log)
{
    g_autofree char *path = path_in(prover->host, log);
    const QlListedLog *found = g_hash_table_lookup(prover->ledger->logs_by_name, path);
    g_assert_nonnull(found);
    return found;
}

const QlLogFile *prover_file(const Prover *prover, const char *file)
{
    g_autofree char *ending = g_strconcat("/", file, NULL);
    for (guint i = 0; i < prover->files->all->len; i++)
        if (g_str_has_suffix(((QlLogFile *)prover->files->all->pdata[i])->listed->path, ending))
            return prover->files->all->pdata[i];
    return NULL;
}

static QlSource source_of(const QlLogFile *file)
{
    return (QlSource){file, file && g_str_has_suffix(file->listed->path, ".gz")};
}

static QlClaim new_claim(Prover *prover, const QlListedLog *log, guint first, guint count)
{
    QlClaim claim = {log, g_ptr_array_new()};
    g_ptr_array_add(prover->chains, claim.chains);
    g_assert_cmpuint(first + count, <=, log->chains->len);
    for (guint i = first; i < first + count; i++)
        g_ptr_array_add(claim.chains, log->chains->pdata[i]);
    return claim;
}

QlClaim prover_claim(Prover *prover, const char *log, guint first, guint count, const char *file)
{
    QlClaim claim = new_claim(prover, prover_log(prover, log), first, count);
    claim.source = source_of(file ? prover_file(prover, file) : NULL);
    g_assert_true(!file || claim.source.file);
    return claim;
}

bool prover_follow(Prover *prover, QlClaim claim)
{
    QlPass *pass = ql_totals_open_pass(prover->totals, &claim, NULL);
    ql_pass_follow_all(pass);
    bool is_closed = ql_pass_is_closed(pass);
    ql_totals_add_pass(prover->totals, pass);
    return is_closed;
}

QlVerdict prover_close(Prover *prover)
{
    QlVerdict verdict = ql_totals_close(prover->totals);
    QlAnchor *next =
        prover->anchor_check
            ? ql_anchor_check_next(prover->anchor_check, prover->ledger, prover->demands.key)
            : NULL;
    if (next) {
        g_clear_pointer(&prover->anchor, ql_anchor_free);
        prover->anchor = next;
    }
    return verdict;
}

static void try_files(Prover *prover, QlClaim claim, const GPtrArray *files)
{
    for (guint i = 0; i < files->len; i++) {
        claim.source = source_of(files->pdata[i]);
        g_autoptr(QlPass) trial = ql_pass_new(&prover->work, &claim, 0, NULL);
        ql_pass_follow_all(trial);
        if (ql_pass_is_closed(trial) &&
            ql_totals_standing(prover->totals, files->pdata[i]) == QL_FILE_UNPROVEN) {
            prover_follow(prover, claim);
            return;
        }
    }
}

static void try_log(Prover *prover, const QlListedLog *log, const GPtrArray *files)
{
    for (guint first = 0, end = 1; first < log->chains->len; first = end++) {
        while (end < log->chains->len && ((QlListedChain *)log->chains->pdata[end])->offset > 0)
            end++;
        try_files(prover, new_claim(prover, log, first, end - first), files);
    }
    for (guint i = 0; i < files->len; i++) {
        ql_totals_prove_empty(prover->totals, source_of(files->pdata[i]));
        ql_totals_prove_adopted(prover->totals, log, source_of(files->pdata[i]));
    }
    for (guint i = 0; i < files->len; i++)
        for (guint k = 0; k < files->len; k++)
            ql_totals_prove_copy(prover->totals, source_of(files->pdata[i]), files->pdata[k]);
}

void prover_try_all(Prover *prover)
{
    for (guint i = 0; i < prover->files->log_count; i++)
        if (prover->files->logs[i].is_selected)
            try_log(prover, prover->ledger->logs->pdata[i], prover->files->logs[i].files);
}

QlVerdict prover_run(Prover *prover)
{
    prover_start(prover);
    prover_try_all(prover);
    return prover_close(prover);
}

guint prover_count_flaws(const Prover *prover, QlFlawKind kind)
{
    guint count = 0;
    for (guint i = 0; i < prover->flaws->len; i++)
        count += g_array_index(prover->flaws, QlFlaw, i).kind == kind;
    return count;
}

void prover_accept(Prover *prover, const QlLoss *loss)
{
    g_assert_nonnull(loss);
    g_hash_table_add(prover->demands.accepted, g_strdup(loss->id.text));
}

void prover_accept_flaws(Prover *prover)
{
    for (guint i = 0; i < prover->flaws->len; i++)
        if (g_array_index(prover->flaws, QlFlaw, i).loss)
            prover_accept(prover, g_array_index(prover->flaws, QlFlaw, i).loss);
}

void host_seal_to(const Host *host, const char *log, const char *text)
{
    Host other = *host;
    g_autofree char *path = other.log = path_in(host, log);
    g_autofree char *dir = g_path_get_dirname(path);
    g_assert_no_errno(g_mkdir_with_parents(dir, 0700));
    host_seal(&other, text);
}

void host_move(const Host *host, const char *from, const char *to)
{
    g_autofree char *old = path_in(host, from);
    g_autofree char *new = path_in(host, to);
    g_autofree char *dir = g_path_get_dirname(new);
    g_assert_no_errno(g_mkdir_with_parents(dir, 0700));
    g_assert_no_errno(rename(old, new));
}

void host_remove(const Host *host, const char *file)
{
    g_autofree char *path = path_in(host, file);
    g_assert_no_errno(remove(path));
}

void host_put(const Host *host, const char *file, const char *text)
{
    g_autofree char *path = path_in(host, file);
    g_autofree char *dir = g_path_get_dirname(path);
    g_assert_no_errno(g_mkdir_with_parents(dir, 0700));
    file_write(path, text, strlen(text));
}

char *host_get(const Host *host, const char *file)
{
    g_autofree char *path = path_in(host, file);
    char *text;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

void host_replace(const Host *host, const char *file, const char *old, const char *new)
{
    g_autofree char *text = host_get(host, file);
    g_autoptr(GString) changed = g_string_new(text);
    g_assert_cmpuint(g_string_replace(changed, old, new, 1), ==, 1);
    host_put(host, file, changed->str);
}
