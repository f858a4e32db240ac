#include "verify/match.h"

#include "verify/kin.h"
#include "verify/leads.h"
#include "verify/runs.h"
#include "verify/source.h"
#include "verify/walk.h"

#define TRIAL_COST 16384

static void assign(QlRun *run, QlFile *file)
{
    run->file = file;
    file->run = run;
}

static bool wants_file(const QlRun *run)
{
    return ql_run_is_audited(run) && !run->file;
}

static bool is_free(const QlFile *file)
{
    return !file->run && !file->is_judged;
}

static gint64 rank(const QlFile *file, const QlRun *run)
{
    bool is_last = !ql_run_after(run);
    return 8 * (file->is_exact == is_last) + 4 * (file->listed->reach == run->start + run->bytes) +
           2 * !ql_file_is_packed(file) + !file->is_away;
}

static gint likeliest_first(gconstpointer a, gconstpointer b, gpointer run)
{
    const QlFile *left = *(QlFile *const *)a;
    const QlFile *right = *(QlFile *const *)b;
    gint64 difference = rank(right, run) - rank(left, run);
    if (difference == 0)
        difference = right->listed->mtime - left->listed->mtime;
    return (difference > 0) - (difference < 0);
}

/* Archives are opened far into only if no plain file will do. */
static GPtrArray *candidates(QlCase *audit_case, QlLeads *leads, QlRun *run)
{
    const GPtrArray *files = ql_leads_files(leads, run);
    GPtrArray *found = g_ptr_array_new();
    for (int packed = 0; packed <= 1 && !(run->anchor_offset > 0 && found->len > 0); packed++)
        for (guint i = 0; i < files->len; i++) {
            QlFile *file = files->pdata[i];
            if (is_free(file) && ql_file_is_packed(file) == packed &&
                ql_file_has_anchor(audit_case, file, run))
                g_ptr_array_add(found, file);
        }
    g_ptr_array_sort_with_data(found, likeliest_first, run);
    return found;
}

static bool is_perfect(QlCase *audit_case, const QlRun *run, const QlFile *file)
{
    return ql_credit_spend(&audit_case->credit, TRIAL_COST) &&
           ql_walk(audit_case, run, file, QL_WALK_STRICT, 0).faults == 0;
}

/* Whether the next run's file could have this run in the text before its own first chain. */
static bool shares_next_file(QlCase *audit_case, const QlRun *run, bool has_other)
{
    const QlRun *next = ql_run_after(run);
    const QlMark *end = ql_run_end(run);
    return next && next->file && !next->carrier && !(end && end->cut != QL_NONE) &&
           next->start > run->anchor_offset &&
           (!has_other || next->start >= run->start + run->bytes) &&
           ql_file_has_anchor(audit_case, next->file, run);
}

static void match_by_anchor(QlCase *audit_case, QlLeads *leads, QlRun *run, bool has_rival)
{
    g_autoptr(GPtrArray) files = candidates(audit_case, leads, run);
    if (shares_next_file(audit_case, run, files->len > 0)) {
        run->file = ql_run_after(run)->file;
        return;
    }
    for (guint i = 0; i < files->len && !run->file; i++) {
        QlFile *file = files->pdata[i];
        bool is_sure =
            files->len == 1 && !has_rival && !(file->listed->like && file->listed->like->len > 1);
        if (is_sure || is_perfect(audit_case, run, file))
            assign(run, file);
    }
}

static gpointer anchor_key(const QlRun *run)
{
    return GUINT_TO_POINTER(run->anchor ^ (guint)run->anchor_offset);
}

void ql_match_sound(QlCase *audit_case, QlAuditedLog *log)
{
    g_autoptr(GHashTable) anchors = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < log->runs->len; i++) {
        const QlRun *run = log->runs->pdata[i];
        if (run->has_anchor && !g_hash_table_add(anchors, anchor_key(run)))
            g_hash_table_add(shared, anchor_key(run));
    }
    g_autoptr(QlLeads) leads = ql_leads_new(audit_case, log);
    /* Newest first, because a run's carried bytes are in the next one's file. */
    for (guint i = log->runs->len; i-- > 0;) {
        QlRun *run = log->runs->pdata[i];
        if (wants_file(run) && run->has_anchor)
            match_by_anchor(audit_case, leads, run, g_hash_table_contains(shared, anchor_key(run)));
    }
    ql_runs_merge(log);
}

static void match_best_anchored(QlCase *audit_case, QlLeads *leads, QlRun *run)
{
    g_autoptr(GPtrArray) files = candidates(audit_case, leads, run);
    QlFile *best = NULL;
    guint64 most = 0;
    for (guint i = 0; i < files->len && ql_credit_spend(&audit_case->credit, TRIAL_COST); i++) {
        QlFile *file = files->pdata[i];
        if (file->is_exact && !ql_run_needs_file(run))
            continue;
        guint64 entries =
            files->len > 1 ? ql_walk(audit_case, run, file, QL_WALK_QUIET, 0).entries_in_file : 0;
        if (!best || entries > most) {
            best = file;
            most = entries;
        }
    }
    if (best)
        assign(run, best);
}

static void report_foreign(QlCase *audit_case, QlAuditedLog *log, QlFile *file)
{
    const QlRun *run = is_free(file) ? ql_file_foreign_run(audit_case, file, log) : NULL;
    if (!run)
        return;
    file->is_judged = true;
    ql_findings_add(log->findings,
                    &(QlDraftFinding){QL_KIND_FOREIGN, log->name, file->listed->path, 1},
                    "it holds entries that were sealed to another log, %s", run->log->name);
}

/* What people will take for the log, or have asked about, is not let off on its first line. */
static bool is_really_expired(QlCase *audit_case, const QlRun *run, const QlFile *file)
{
    if (file->is_exact && run->next)
        return false;
    return !(file->is_exact || file->is_given) ||
           !ql_walk(audit_case, run, file, QL_WALK_QUIET, 0).is_tampered;
}

static bool holds_expired_run(QlCase *audit_case, QlLeads *leads, QlFile *file)
{
    g_autoptr(GPtrArray) runs = ql_leads_expired_runs(leads, file);
    for (guint i = 0; i < runs->len; i++) {
        const QlRun *run = runs->pdata[i];
        const QlMark *end = ql_run_end(run);
        bool is_overlong = end && !ql_file_is_packed(file) && file->listed->reach > end->end;
        bool is_all_adopted =
            !run->has_anchor && run->start > 0 && run->start == file->listed->reach;
        if (!is_overlong && (is_all_adopted || ql_file_has_anchor(audit_case, file, run)) &&
            is_really_expired(audit_case, run, file))
            return true;
    }
    return false;
}

static void note_expired(QlCase *audit_case, QlLeads *leads, QlAuditedLog *log, QlFile *file)
{
    if (!is_free(file) || !holds_expired_run(audit_case, leads, file))
        return;
    file->is_judged = true;
    ql_findings_add(log->findings,
                    &(QlDraftFinding){QL_KIND_EXPIRED, log->name, file->listed->path},
                    "it is older than the window, and was not checked");
}

/* Whether a guess may be made about it: it is a rotation, and no copy of another run's file. */
static bool is_unexplained(QlCase *audit_case, const QlAuditedLog *log, QlFile *file)
{
    for (guint i = 0; i < log->runs->len; i++)
        if (((QlRun *)log->runs->pdata[i])->file &&
            ql_file_has_anchor(audit_case, file, log->runs->pdata[i]))
            return false;
    return !file->is_exact && !file->is_away;
}

static void match_by_kin(QlCase *audit_case, QlKin *kin, const QlAuditedLog *log, bool may_guess)
{
    for (guint i = 0; i < log->files->len; i++) {
        QlFile *file = log->files->pdata[i];
        if (!is_free(file) || file->listed->size == 0 ||
            (may_guess && !is_unexplained(audit_case, log, file)))
            continue;
        QlRun *run = may_guess ? ql_kin_guess(kin, file) : ql_kin_find(kin, file);
        const QlMark *end = run ? ql_run_end(run) : NULL;
        /* An emptied log may already hold the carried bytes. */
        if (run && !run->file && !(file->is_exact && end && end->cut != QL_NONE))
            assign(run, file);
    }
}

/* The last run was left in the file of the log's name, so that is the place to report it. */
static void match_by_name(QlRun *run)
{
    const QlMark *end = ql_run_end(run);
    if (end && (end->cut != QL_NONE || g_str_equal(end->why, "rotated")))
        return;
    for (guint i = 0; i < run->log->files->len && !run->file; i++) {
        QlFile *file = run->log->files->pdata[i];
        if (file->is_exact && is_free(file) && (ql_run_needs_file(run) || file->listed->reach > 0))
            assign(run, file);
    }
}

/* A run with nothing sealed in it can be known only by the text that it adopted. */
static void match_by_prefix(QlCase *audit_case, QlRun *run)
{
    for (guint i = 0; i < run->log->files->len && !run->file; i++) {
        QlFile *file = run->log->files->pdata[i];
        if (is_free(file) && !file->is_exact && file->listed->reach == run->start &&
            is_perfect(audit_case, run, file))
            assign(run, file);
    }
}

void ql_match_damaged(QlCase *audit_case, QlAuditedLog *log)
{
    g_autoptr(QlLeads) leads = ql_leads_new(audit_case, log);
    for (guint i = 0; i < log->files->len; i++)
        note_expired(audit_case, leads, log, log->files->pdata[i]);
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();
    QlRun *last = NULL;
    for (guint i = log->runs->len; i-- > 0;) {
        QlRun *run = log->runs->pdata[i];
        if (wants_file(run))
            match_best_anchored(audit_case, leads, run);
        if (wants_file(run) && !run->has_anchor && run->start > 0)
            match_by_prefix(audit_case, run);
        if (wants_file(run) && (ql_run_needs_file(run) || !ql_run_end(run)))
            g_ptr_array_add(lacking, run);
        last = last || run->is_merged ? last : run;
    }
    g_autoptr(QlKin) kin = ql_kin_new(audit_case, lacking);
    if (lacking->len > 0)
        match_by_kin(audit_case, kin, log, false);
    /* An idle log's file holds only expired text, which another log may share. */
    if (last && wants_file(last) && last->after_expired && !last->has_anchor)
        match_by_name(last);
    for (guint i = 0; i < log->files->len; i++)
        report_foreign(audit_case, log, log->files->pdata[i]);
    if (last && wants_file(last))
        match_by_name(last);
    if (lacking->len > 0)
        match_by_kin(audit_case, kin, log, true);
}
