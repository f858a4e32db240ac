/* Makes lib/locate/ answer at random. Answers that are wrong throughout would prove too little to
 * be a danger, so half of the audits get the right ones with a few mistakes. */
#include "faults.h"
#include "locate/match.h"
#include "locate/other-files.h"
#include "locate/stream/file-order.h"

#define MOST_PROPOSALS 200

/* Of the log in hand. */
static const GPtrArray *log_files;

static guint below(guint count)
{
    return (guint)g_rand_int_range(faults.random, 0, (gint32)count);
}

static QlSource any_source(const GPtrArray *files)
{
    guint index = below(files->len + 1);
    return index < files->len ? (QlSource){files->pdata[index], below(3)} : (QlSource){0};
}

static void mislead(QlClaim *claim, QlClaim *other)
{
    GPtrArray *chains = claim->chains;
    const GPtrArray *all = claim->log->chains;
    QlSource source = claim->source;
    switch (below(6)) {
    case 0:
        claim->source = any_source(log_files);
        break;
    case 1:
        claim->source = other->source;
        other->source = source;
        break;
    case 2:
        claim->next = any_source(log_files);
        break;
    case 3:
        g_ptr_array_set_size(chains, 0);
        *claim = (QlClaim){claim->log, chains};
        break;
    case 4:
        if (chains->len > 1)
            g_ptr_array_remove_index(chains, below(chains->len));
        break;
    default:
        if (chains->len > 0)
            chains->pdata[below(chains->len)] = all->pdata[below(all->len)];
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

WRAP(void, ql_locate_runs, QlLocator *locator, const QlListedLog *log, const GPtrArray *files)
{
    if (!faults.random || g_rand_boolean(faults.random)) {
        __real_ql_locate_runs(locator, log, files);
        return;
    }
    const GPtrArray *runs = ql_locator_runs(locator, log);
    for (guint i = 0; i < runs->len; i++)
        ((QlRun *)runs->pdata[i])->claim.source = any_source(files);
}

void faults_note_files(const GPtrArray *files)
{
    log_files = files;
}

WRAP(void, ql_locate_settle, GPtrArray *runs)
{
    __real_ql_locate_settle(runs);
    for (guint count = faults.random && runs->len > 0 ? below(3) : 0; count > 0; count--)
        mislead(&((QlRun *)runs->pdata[below(runs->len)])->claim,
                &((QlRun *)runs->pdata[below(runs->len)])->claim);
}

WRAP(void, ql_locate_other_files, QlLocator *locator, QlTotals *totals, const QlListedLog *log,
     const GPtrArray *files)
{
    __real_ql_locate_other_files(locator, totals, log, files);
    for (guint i = 0; faults.random && i < MIN(20 * files->len, MOST_PROPOSALS); i++) {
        QlSource source = {files->pdata[below(files->len)], below(3)};
        const QlLogFile *original = files->pdata[below(files->len)];
        ql_totals_prove_empty(totals, source);
        ql_totals_prove_adopted(totals, log, source);
        if (ql_totals_prove_copy(totals, source, original))
            ql_locator_candidate(locator, log, source.file)->original = original;
    }
}

WRAP(gint64, ql_file_start_time, const QlListed *file)
{
    return faults.random ? g_rand_int(faults.random) : __real_ql_file_start_time(file);
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
