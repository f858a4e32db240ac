#include "streams.h"

#include "audit.h"
#include "fail.h"
#include "terminal.h"
#include "time-options.h"

#include <string.h>

/* As a spreadsheet, or a terminal's selection, may part them. */
#define SEPARATORS " ,;\""

static bool expect_line(QlAudit *audit, const char *line, guint *hosts, GError **error)
{
    g_autofree char *text = g_strndup(line, strcspn(line, "#"));
    char *host = g_strstrip(g_strdelimit(text, SEPARATORS, ' '));
    char *installation = host + strcspn(host, " ");
    if (*installation)
        *installation++ = '\0';
    *hosts += *host != '\0';
    return !*host ||
           ql_audit_expect_host(audit, host, *installation ? g_strchug(installation) : NULL, error);
}

static bool expect_hosts(QlAudit *audit, const char *path, GError **error)
{
    g_auto(GStrv) lines = ql_list_load(path, error);
    guint hosts = 0;
    g_autoptr(GError) cause = NULL;
    for (guint i = 0; lines && lines[i]; i++)
        if (!expect_line(audit, lines[i], &hosts, &cause))
            return fail(error, QL_ERROR_USAGE,
                        "line %u: %s (a line has a host, then perhaps its installation; put # "
                        "before anything else)",
                        i + 1, cause->message);
    return lines &&
           (hosts > 0 || fail(error, QL_ERROR_USAGE, "it names no host; give one on each line"));
}

bool streams_are_meant(const Args *args)
{
    return args_has(args, "stream") || args_has(args, "expect-hosts") || args_has(args, "until");
}

bool streams_configure(QlAudit *audit, const Args *args, GError **error)
{
    if (!args_has(args, "stream"))
        return !streams_are_meant(args) ||
               fail(error, QL_ERROR_USAGE, "--%s is for a collector's files; give --stream too",
                    args_has(args, "until") ? "until" : "expect-hosts");
    gint64 until = QL_NO_TIME;
    if (!option_until(args, &until, error))
        return false;
    ql_audit_set_stream(audit, until);
    ql_audit_set_evidence(audit, args_value(args, "evidence", NULL));
    for (const char *const *path = args_values(args, "expect-hosts"); *path; path++)
        if (!expect_hosts(audit, *path, error)) {
            g_prefix_error(error, "cannot use the list of hosts %s: ", *path);
            return false;
        }
    return true;
}

QlReport *streams_audit(const Args *args, GError **error)
{
    g_autoptr(QlKey) key = audit_key(args, error);
    g_autoptr(QlAudit) audit = key ? audit_new(args, key, QL_NO_TIME, error) : NULL;
    if (!audit || !streams_configure(audit, args, error))
        return NULL;
    terminal_follow(audit);
    ql_audit_set_detail(audit, args_has(args, "html"));
    QlReport *report = ql_audit_run(audit, error);
    terminal_clear();
    return report;
}
