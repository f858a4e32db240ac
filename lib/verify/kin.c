#include "verify/kin.h"

#include "format/entry.h"
#include "verify/index.h"
#include "verify/runs.h"
#include "verify/source.h"
#include "verify/walk.h"

/* Several intervals. */
#define SURVEY ((guint64)4 << 20)
#define PROBE_COST 16
#define LINE_COST 128
#define OPEN_COST 16384
#define MTIME_SLACK_SECONDS 2

struct QlKin {
    QlCase *audit_case;
    const GPtrArray *runs;
    GPtrArray *owners; /* the run of each chain in the index */
    GHashTable *by_chain;
    GArray *index;
    guint64 reach;
};

QlKin *ql_kin_new(QlCase *audit_case, const GPtrArray *runs)
{
    QlKin *kin = g_new(QlKin, 1);
    *kin = (QlKin){audit_case, runs, g_ptr_array_new(), g_hash_table_new(ql_id_hash, ql_id_equal),
                   .reach = SURVEY};
    g_autoptr(GPtrArray) chains = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++) {
        QlRun *run = runs->pdata[i];
        kin->reach = MAX(kin->reach, run->start + SURVEY);
        for (guint k = 0; k < run->chains->len; k++) {
            g_ptr_array_add(chains, ql_run_chain(run, k));
            g_ptr_array_add(kin->owners, run);
            g_hash_table_insert(kin->by_chain, &ql_run_chain(run, k)->id, run);
        }
    }
    kin->index = ql_index_new(audit_case, chains, 0);
    return kin;
}

void ql_kin_free(QlKin *kin)
{
    g_ptr_array_unref(kin->owners);
    g_hash_table_unref(kin->by_chain);
    g_array_unref(kin->index);
    g_free(kin);
}

static QlRun *run_of_line(const QlKin *kin, QlSpan line)
{
    const QlLandmark *landmark = ql_index_find(kin->index, ql_fingerprint(line), 0, -1);
    if (landmark)
        return kin->owners->pdata[landmark->chain];
    QlMark mark;
    return ql_span_starts(line, QL_CONTROL_PREFIX) && ql_mark_parse(line, &mark)
               ? g_hash_table_lookup(kin->by_chain, &mark.chain)
               : NULL;
}

/* Reads up to `reach`, and leaves in it how far it got. */
static QlRun *survey(const QlKin *kin, const QlFile *file, unsigned undo, guint64 *reach)
{
    QlReader *reader = ql_source_open(kin->audit_case, file);
    if (undo)
        ql_reader_set_undo(reader, undo);
    QlRun *run = NULL;
    for (QlSpan line; !run && ql_reader_offset(reader) < *reach &&
                      (line = ql_reader_line(reader, QL_PENDING_MAX)).length > 0;)
        if (ql_credit_spend(&kin->audit_case->credit, line.length + LINE_COST))
            run = run_of_line(kin, line);
        else
            break;
    *reach = ql_reader_offset(reader);
    ql_source_close(kin->audit_case, file, reader);
    return run;
}

static QlRun *run_if_converted(const QlKin *kin, const QlFile *file)
{
    static const unsigned undos[] = {QL_UNDO_BOM, QL_UNDO_CRLF, QL_UNDO_BOM | QL_UNDO_CRLF,
                                     QL_UNDO_LF, QL_UNDO_STRIPPED};
    QlRun *run = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(undos) && !run; i++)
        run = survey(kin, file, undos[i], &(guint64){1});
    return run;
}

/* A file of one interval has no landmark but its first line. */
static QlRun *run_by_tags(const QlKin *kin, const QlFile *file)
{
    for (guint i = 0; i < kin->runs->len; i++) {
        QlRun *run = kin->runs->pdata[i];
        if (run->chains->len > 0 && run->bytes < SURVEY &&
            ql_run_chain(run, 0)->mode == QL_MODE_TAGS &&
            !ql_file_predates(file, ql_run_chain(run, 0)) &&
            ql_credit_spend(&kin->audit_case->credit, OPEN_COST) &&
            ql_walk(kin->audit_case, run, file, QL_WALK_QUIET, 0).entries_in_file > 0)
            return run;
    }
    return NULL;
}

QlRun *ql_kin_find(QlKin *kin, const QlFile *file)
{
    guint64 reach = MIN(kin->reach, ql_file_furthest(file));
    QlRun *run = survey(kin, file, 0, &reach);
    run = run ? run : run_if_converted(kin, file);
    return run || reach >= SURVEY ? run : run_by_tags(kin, file);
}

QlRun *ql_kin_guess(QlKin *kin, const QlFile *file)
{
    guint64 size = ql_file_is_packed(file) ? SURVEY : file->listed->reach;
    if (ql_file_is_packed(file))
        survey(kin, file, 0, &size);
    QlRun *best = NULL;
    guint64 least = QL_UNLIMITED;
    for (guint i = 0;
         i < kin->runs->len && size > 0 && ql_credit_spend(&kin->audit_case->credit, PROBE_COST);
         i++) {
        QlRun *run = kin->runs->pdata[i];
        guint64 expected = run->start + run->bytes;
        guint64 miss = MAX(size, expected) - MIN(size, expected);
        if (!run->file && run->chains->len > 0 && miss <= expected / 8 + 256 && miss < least &&
            !ql_file_predates(file, ql_run_chain(run, 0))) {
            best = run;
            least = miss;
        }
    }
    return best;
}

bool ql_file_has_anchor(QlCase *audit_case, QlFile *file, const QlRun *run)
{
    guint64 cost = PROBE_COST;
    if (run->anchor_offset > 0)
        cost = OPEN_COST +
               (ql_file_is_packed(file) ? MIN(run->anchor_offset, 16 * file->listed->size) : 0);
    guint32 fingerprint;
    return run->has_anchor && ql_credit_spend(&audit_case->credit, cost) &&
           ql_source_fingerprint(audit_case, file, run->anchor_offset, &fingerprint) &&
           fingerprint == run->anchor;
}

bool ql_file_predates(const QlFile *file, const QlListedChain *chain)
{
    return file->listed->mtime / 1000000000 + MTIME_SLACK_SECONDS < chain->opened;
}

/* Daemons write one message to several logs, so files of two logs can be the same by right. */
static bool may_be_alike_by_right(const QlFile *file, const QlAuditedLog *log, const QlRun *run)
{
    if (file->is_exact || file->is_given ||
        (run->chains->len > 0 && ql_run_chain(run, 0)->layout == QL_LAYOUT_INLINE))
        return false;
    return log->has_past || log->chains->len == 0 || ql_file_predates(file, log->chains->pdata[0]);
}

const QlRun *ql_file_foreign_run(QlCase *audit_case, QlFile *file, const QlAuditedLog *log)
{
    guint32 lead;
    if (file->is_away || !ql_source_fingerprint(audit_case, file, 0, &lead))
        return NULL;
    const QlRun *run = ql_run_starting_with(audit_case, lead, log);
    if (!run || may_be_alike_by_right(file, log, run))
        return NULL;
    QlOutcome outcome = ql_walk(audit_case, run, file, QL_WALK_STRICT, 0);
    return outcome.faults == 0 || outcome.entries_in_file > 0 ? run : NULL;
}
