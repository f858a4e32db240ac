#include "verify/leftover.h"

#include "format/entry.h"
#include "format/names.h"
#include "verify/kin.h"
#include "verify/period.h"
#include "verify/source.h"
#include "verify/walk.h"

#define CHUNK ((size_t)256 << 10)

typedef struct {
    QlCase *audit_case;
    QlAuditedLog *log;
    GPtrArray *runs; /* those that have a file, newest first */
    QlKin *kin;
} Judging;

static void report(const Judging *judging, QlFile *file, QlKind kind, const char *message,
                   const char *detail)
{
    file->is_judged = true;
    ql_findings_add(judging->log->findings,
                    &(QlDraftFinding){kind, judging->log->name, file->listed->path,
                                      ql_kind_verdict(kind) != QL_INTACT},
                    "%s%s", message, detail);
}

static void report_unsealed(const Judging *judging, QlFile *file, const char *message,
                            const char *detail)
{
    guint64 lines;
    g_autofree char *identity = ql_source_identify(judging->audit_case, file, &lines);
    file->is_judged = true;
    ql_findings_add(judging->log->findings,
                    &(QlDraftFinding){QL_KIND_UNSEALED, judging->log->name, file->listed->path, 1,
                                      lines, .identity = identity},
                    "%s%s", message, detail);
}

static bool is_start_of(QlReader *part, QlReader *whole)
{
    for (QlSpan chunk; (chunk = ql_reader_peek(part, CHUNK)).length > 0;) {
        QlSpan other = ql_reader_peek(whole, chunk.length);
        if (other.length != chunk.length || memcmp(chunk.data, other.data, chunk.length) != 0)
            return false;
        ql_reader_consume(part, chunk.length);
        ql_reader_consume(whole, chunk.length);
    }
    return true;
}

/* As while it is being copied or compressed. */
static bool is_start_of_run(const Judging *judging, const QlFile *file, const QlRun *run)
{
    QlReader *part = ql_source_open(judging->audit_case, file);
    QlReader *whole = ql_source_open_run(judging->audit_case, run->file, run);
    if (ql_file_is_packed(file))
        ql_reader_set_limit(part, MIN(ql_file_furthest(file), run->start + run->bytes + 1));
    bool is_start = is_start_of(part, whole) && ql_reader_offset(part) < ql_file_furthest(file);
    ql_source_close(judging->audit_case, file, part);
    ql_source_close(judging->audit_case, run->file, whole);
    return is_start;
}

static bool is_carried_so_far(const Judging *judging, const QlFile *file, const QlMark *head)
{
    g_autoptr(GBytes) carried = ql_source_pending(judging->audit_case, head);
    QlSpan bytes = ql_span_of_bytes(carried);
    QlReader *reader = ql_source_open(judging->audit_case, file);
    QlSpan held = ql_reader_peek(reader, bytes.length + !file->is_loose);
    bool is_right = held.length <= bytes.length && memcmp(held.data, bytes.data, held.length) == 0;
    ql_source_close(judging->audit_case, file, reader);
    return is_right;
}

/* The snapshot found the log emptied, so its file may hold nothing but the carried bytes. */
static bool judge_emptied(const Judging *judging, QlFile *file)
{
    const GPtrArray *chains = judging->log->chains;
    const QlListedChain *last = chains->len > 0 ? chains->pdata[chains->len - 1] : NULL;
    if (!file->is_exact || !last || !last->has_end || last->end.kind != QL_MARK_HEAD ||
        last->end.cut == QL_NONE)
        return false;
    if (!is_carried_so_far(judging, file, &last->end)) {
        report(
            judging, file, QL_KIND_INSERTED,
            "the host declares that this file was emptied, but it holds text that was not sealed",
            "");
    } else if (file->is_loose && file->listed->size > last->end.pending) {
        report(judging, file, QL_KIND_LATER, "its text lies past the snapshot, and was not read",
               "");
        ql_period_report_later(judging->audit_case, judging->log, file);
    }
    return true;
}

/* A log can start each file with the same lines, and an old file then shares them with a new one.
 */
static bool is_alike_by_chance(const Judging *judging, const QlFile *file, const QlRun *run,
                               QlOutcome outcome)
{
    if (file->is_exact || file->is_given || run->chains->len == 0 ||
        2 * outcome.entries_in_file > MAX(run->entries, outcome.lines))
        return false;
    return file->is_away || (ql_run_chain(run, 0)->layout == QL_LAYOUT_DETACHED &&
                             (judging->log->has_past || outcome.lines > 2 * run->entries ||
                              ql_file_predates(file, judging->log->chains->pdata[0])));
}

static bool judge_as_copy(const Judging *judging, QlFile *file, const QlRun *run)
{
    bool is_whole = ql_walk(judging->audit_case, run, file, QL_WALK_STRICT, 0).faults == 0;
    if (!is_whole && (file->is_exact || file->is_given || !is_start_of_run(judging, file, run)))
        return false;
    if (file->is_exact)
        report(judging, file, QL_KIND_SWAPPED, "it has the log's own name, but is a copy of ",
               run->file->listed->path);
    else
        report(judging, file, QL_KIND_COPY,
               is_whole ? "it is a copy of " : "it is a copy of the start of ",
               run->file->listed->path);
    return true;
}

static bool judge_as_kin(Judging *judging, QlFile *file)
{
    const QlRun *kin = NULL;
    for (guint i = 0; i < judging->runs->len; i++) {
        const QlRun *run = judging->runs->pdata[i];
        if (!ql_file_has_anchor(judging->audit_case, file, run))
            continue;
        if (judge_as_copy(judging, file, run))
            return true;
        kin = kin ? kin : run;
    }
    if (!kin && !judging->kin)
        judging->kin = ql_kin_new(judging->audit_case, judging->runs);
    kin = kin ? kin : ql_kin_find(judging->kin, file);
    if (!kin || is_alike_by_chance(judging, file, kin,
                                   ql_walk(judging->audit_case, kin, file, QL_WALK_QUIET, 0)))
        return false;
    QlOutcome outcome = ql_walk(judging->audit_case, kin, file, QL_WALK_COPY, 0);
    file->is_judged = outcome.faults > 0;
    /* Its findings may be those of the original, and accepted. */
    if (file->is_exact && file->is_judged && !outcome.is_tampered)
        report_unsealed(judging, file, "it has the log's own name, but its text is like that of ",
                        kin->file->listed->path);
    return file->is_judged;
}

/* Text after the close of an idle log is the same finding once the chain has expired, so that it
 * stays accepted in a narrower window. */
static bool judge_as_idle(const Judging *judging, QlFile *file)
{
    const GPtrArray *runs = judging->log->runs;
    const QlRun *last = runs->len > 0 ? runs->pdata[runs->len - 1] : NULL;
    file->is_judged = file->is_exact && last && last->is_expired &&
                      ql_file_has_anchor(judging->audit_case, file, last) &&
                      !ql_walk(judging->audit_case, last, file, QL_WALK_QUIET, 0).is_tampered &&
                      ql_walk(judging->audit_case, last, file, QL_WALK_COPY, 0).faults > 0;
    return file->is_judged;
}

/* Only the file's own time dates such text. That proves nothing, but nor does the text. */
static void report_not_covered(const Judging *judging, QlFile *file)
{
    report(judging, file, QL_KIND_NOT_COVERED,
           "it holds no entry that was sealed within the window", "");
    if (file->listed->reach > 0)
        ql_period_report_gap(judging->audit_case, judging->log, file,
                             file->listed->mtime / 1000000000, "this file's text was not sealed");
}

/* Whether the auditor would take it for the log: by its name, in a directory that they gave. */
static bool stands_for_log(const Judging *judging, const QlFile *file)
{
    g_autofree char *dir = g_path_get_dirname(file->listed->path);
    return file->is_exact || file->is_given ||
           (g_str_equal(ql_name_base(file->listed->path), ql_name_base(judging->log->name)) &&
            !ql_path_is_within(judging->log->name, dir));
}

/* A file in a further directory is offered to each log of its base name in turn. */
static bool is_last_chance(const Judging *judging, const QlFile *file)
{
    return file->last_log == judging->log;
}

static void judge(Judging *judging, QlFile *file)
{
    if (file->listed->reach == 0 && !(file->is_given && !file->is_exact))
        return;
    if (judge_emptied(judging, file) || judge_as_kin(judging, file) || judge_as_idle(judging, file))
        return;
    if (file->listed->reach > 0 && is_last_chance(judging, file) && stands_for_log(judging, file))
        report_unsealed(judging, file,
                        "none of this file's text was sealed to the log within the window", "");
    else if (is_last_chance(judging, file))
        report_not_covered(judging, file);
}

void ql_leftovers_judge(QlCase *audit_case, QlAuditedLog *log)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = log->runs->len; i-- > 0;)
        if (((QlRun *)log->runs->pdata[i])->file)
            g_ptr_array_add(runs, log->runs->pdata[i]);
    Judging judging = {audit_case, log, runs};
    for (guint i = 0; i < log->files->len; i++) {
        QlFile *file = log->files->pdata[i];
        if (!file->run && !file->is_judged && audit_case->credit >= 0)
            judge(&judging, file);
    }
    g_clear_pointer(&judging.kin, ql_kin_free);
}
