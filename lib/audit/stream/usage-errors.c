/* Audits that cannot be meant, most of which would pass whatever the files lack. */
#include "audit/stream/stream-audit.h"
#include "format/clock.h"
#include "format/key.h"

static bool check_options(const QlAudit *audit, GError **error)
{
    const char *unfit = audit->evidence    ? "--evidence"
                        : audit->anchor    ? "--anchor"
                        : audit->challenge ? "--challenge"
                        : audit->max_age   ? "--max-age"
                                           : NULL;
    if (unfit)
        return ql_fail(error, QL_ERROR_USAGE,
                       "%s is about a snapshot, and streams have none; leave it out (--max-silence "
                       "bounds a stream's age)",
                       unfit);
    bool has_glob = audit->globs->len > 0;
    for (guint i = 0; i < audit->windows->len; i++)
        has_glob |= g_array_index(audit->windows, QlWindow, i).glob != NULL;
    if (has_glob)
        return ql_fail(error, QL_ERROR_USAGE,
                       "streams are not chosen by a pattern; to audit one host, give --host");
    if (audit->entry_func)
        return ql_fail(error, QL_ERROR_USAGE, "an audit of streams delivers no entries");
    return ql_key_check_streams(audit->key, error) &&
           (audit->paths->len > 0 ||
            ql_fail(error, QL_ERROR_USAGE,
                    "--stream needs the collector's files, or their directory, as PATH"));
}

/* Otherwise everything would count as expired, and so nothing as missing. */
static bool check_window(const QlHearing *hearing, GError **error)
{
    gint64 end = MIN(hearing->until, ql_clock_now());
    if (hearing->since == QL_NO_TIME)
        return true;
    if (hearing->since == hearing->audit->stream_until)
        return ql_fail(error, QL_ERROR_USAGE,
                       "--since and --until are the same moment, since a date means the start of "
                       "its day; give a later --until");
    g_autofree char *since = ql_time_format(hearing->since);
    g_autofree char *until = ql_time_format(end);
    return hearing->since <= end ||
           ql_fail(error, QL_ERROR_USAGE,
                   "--since is %s, but the files cannot go past %s; give an earlier time, or set "
                   "this machine's clock",
                   since, until);
}

bool ql_hearing_check_before(const QlHearing *hearing, GError **error)
{
    return check_options(hearing->audit, error) && check_window(hearing, error);
}

/* A key that names the installation cannot be the wrong one by mistake. */
static bool check_key(const QlHearing *hearing, GError **error)
{
    return hearing->senders->right_records > 0 || hearing->senders->wrong_records == 0 ||
           ql_key_installation(hearing->audit->key) ||
           ql_fail(error, QL_ERROR_KEY,
                   "wrong key: none of the senders' records was made with it; give the key that "
                   "their seeds came from");
}

/* Otherwise the files could be cut anywhere, and no stream would count as silent. */
static bool check_until(const QlHearing *hearing, GError **error)
{
    if (hearing->audit->stream_until == QL_NO_TIME ||
        g_hash_table_size(hearing->senders->chains) == 0)
        return true;
    gint64 first = QL_TIME_MAX;
    GHashTableIter chains;
    g_hash_table_iter_init(&chains, hearing->senders->chains);
    for (QlReceivedChain *chain; g_hash_table_iter_next(&chains, (gpointer *)&chain, NULL);)
        first = MIN(first, chain->opening.time);
    g_autofree char *until = ql_time_format(hearing->until);
    g_autofree char *start = ql_time_format(first);
    return first - QL_GRACE_SECONDS <= hearing->until ||
           ql_fail(error, QL_ERROR_USAGE,
                   "--until is %s, but the first stream in these files starts at %s; give the time "
                   "at which they end",
                   until, start);
}

bool ql_hearing_check_after(const QlHearing *hearing, const QlReport *report, GError **error)
{
    /* Files that start too late because their start was removed have a finding for that. */
    return check_key(hearing, error) &&
           (report->verdict != QL_INTACT || check_until(hearing, error));
}
