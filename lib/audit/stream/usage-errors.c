#include "audit/stream/usage-errors.h"

#include "audit/options.h"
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
static bool check_window(const QlStreamRules *rules, GError **error)
{
    gint64 end = MIN(rules->until, ql_clock_now());
    if (rules->since == QL_NO_TIME)
        return true;
    if (rules->is_until_given && rules->since == rules->until)
        return ql_fail(error, QL_ERROR_USAGE,
                       "--since and --until are the same moment, since a date means the start of "
                       "its day; give a later --until");
    g_autofree char *since = ql_time_format(rules->since);
    g_autofree char *until = ql_time_format(end);
    return rules->since <= end ||
           ql_fail(error, QL_ERROR_USAGE,
                   "--since is %s, but the files cannot go past %s; give an earlier time, or set "
                   "this machine's clock",
                   since, until);
}

bool ql_stream_usage_check_before(const QlAudit *audit, const QlStreamRules *rules, GError **error)
{
    return check_options(audit, error) && check_window(rules, error);
}

/* A key that names the installation cannot be the wrong one by mistake. */
static bool check_key(const QlSenders *senders, GError **error)
{
    return senders->right_records > 0 || senders->wrong_records == 0 ||
           ql_key_installation(senders->key) ||
           ql_fail(error, QL_ERROR_KEY,
                   "wrong key: none of the senders' records was made with it; give the key that "
                   "their seeds came from");
}

static bool check_until(const QlStreamRules *rules, const QlStreamProof *proof, GError **error)
{
    gint64 first = ql_stream_proof_start_past_until(proof);
    if (first == QL_NO_TIME)
        return true;
    g_autofree char *until = ql_time_format(rules->until);
    g_autofree char *start = ql_time_format(first);
    return ql_fail(error, QL_ERROR_USAGE,
                   "--until is %s, but the first stream in these files starts at %s; give the time "
                   "at which they end",
                   until, start);
}

bool ql_stream_usage_check_after(const QlStreamRules *rules, const QlStreamProof *proof,
                                 const QlReport *report, GError **error)
{
    /* Files that start too late because their start was removed have a finding for that. */
    return check_key(ql_stream_proof_senders(proof), error) &&
           (report->findings->len > 0 || check_until(rules, proof, error));
}
