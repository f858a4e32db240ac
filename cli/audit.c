#include "audit.h"

#include "accept.h"
#include "command.h"
#include "evidence.h"
#include "fail.h"
#include "terminal.h"
#include "time-options.h"

#include <errno.h>
#include <unistd.h>

#define THREADS_MAX 1024

/* NULL when files are to be checked with the key alone. */
static const char *evidence_dir(const Args *args)
{
    return args_value(args, "evidence", args_operands(args)[0] ? NULL : QL_DEFAULT_STATE_DIR);
}

static bool is_evidence(const char *path)
{
    if (ql_state_is_live(path) || g_str_has_suffix(path, ".tar"))
        return true;
    g_autoptr(QlInventory) export = ql_inventory_read(path, NULL);
    return export != NULL;
}

bool audit_check_evidence(const Args *args, GError **error)
{
    if (args_has(args, "evidence"))
        return true;
    if (!args_operands(args)[0] && access(QL_DEFAULT_STATE_DIR, F_OK) != 0 && errno == ENOENT)
        return fail(error, QL_ERROR_USAGE,
                    "--evidence is missing, and there is no " QL_DEFAULT_STATE_DIR
                    "; give what 'quicklog export' wrote");
    for (const char *const *path = args_operands(args); *path; path++)
        if (is_evidence(*path))
            return fail(error, QL_ERROR_USAGE, "%s is evidence, not a log; give --evidence %s",
                        *path, *path);
    return true;
}

static bool add_window(QlAudit *audit, const char *text, gint64 earliest, GError **error)
{
    g_autofree char *glob = NULL;
    gint64 time;
    if (!option_window(text, &glob, &time, error))
        return false;
    ql_audit_add_since(audit, glob, MAX(time, earliest));
    return true;
}

static bool set_freshness(QlAudit *audit, const Args *args, GError **error)
{
    gint64 max_age = 0;
    gint64 max_silence = 0;
    if (!option_duration(args, "max-age", &max_age, error) ||
        !option_duration(args, "max-silence", &max_silence, error))
        return false;
    ql_audit_set_anchor(audit, args_value(args, "anchor", NULL));
    ql_audit_set_challenge(audit, args_value(args, "challenge", NULL));
    ql_audit_set_max_age(audit, max_age);
    ql_audit_set_max_silence(audit, max_silence);
    return true;
}

bool audit_set_evidence(QlAudit *audit, const Args *args, const Scratch *scratch, GError **error)
{
    const char *name = evidence_dir(args);
    g_autofree char *dir =
        args_has(args, "evidence") ? evidence_open(args, scratch, error) : g_strdup(name);
    ql_audit_set_evidence(audit, dir);
    ql_audit_set_evidence_name(audit, g_strcmp0(dir, name) == 0 ? NULL : name);
    return dir || !name;
}

static bool add_accepted(QlAudit *audit, const char *path, GError **error)
{
    g_auto(GStrv) ids = accept_load(path, error);
    for (char **id = ids; id && *id; id++)
        ql_audit_accept(audit, *id);
    return ids != NULL;
}

static bool set_threads(QlAudit *audit, const Args *args, GError **error)
{
    gint64 threads = 0;
    if (!args_has(args, "threads"))
        return true;
    if (!args_number(args, "threads", &threads, error))
        return false;
    if (threads < 1 || threads > THREADS_MAX)
        return fail(error, QL_ERROR_USAGE, "--threads must be from 1 to %d", THREADS_MAX);
    ql_audit_set_threads(audit, (guint)threads);
    return true;
}

static bool configure(QlAudit *audit, const Args *args, gint64 earliest, GError **error)
{
    if (earliest != QL_NO_TIME)
        ql_audit_add_since(audit, NULL, earliest);
    for (const char *const *glob = args_values(args, "log"); *glob; glob++)
        ql_audit_add_log(audit, *glob);
    for (const char *const *path = args_operands(args); *path; path++)
        ql_audit_add_path(audit, *path);
    for (const char *const *since = args_values(args, "since"); *since; since++)
        if (!add_window(audit, *since, earliest, error))
            return false;
    for (const char *const *path = args_values(args, "accept"); *path; path++)
        if (!add_accepted(audit, *path, error))
            return false;
    return set_freshness(audit, args, error) && set_threads(audit, args, error);
}

QlAudit *audit_new(const Args *args, const QlKey *key, gint64 earliest, GError **error)
{
    g_autoptr(QlAudit) audit = ql_audit_new(key);
    return configure(audit, args, earliest, error) ? g_steal_pointer(&audit) : NULL;
}

/* Of the key that was last loaded, which may have come through a pipe. */
static const char *exposure;

static const char *exposure_of(const QlKey *key)
{
    if (g_str_equal(ql_key_kind(key), "public"))
        return "on this host could have replaced the key or this program";
    return g_str_equal(ql_key_kind(key), "public-reader")
               ? "who finds the reading key on this host can read its logs"
               : NULL;
}

QlKey *audit_key(const Args *args, GError **error)
{
    if (!args_require(args, "key", "the audit key that 'quicklog init' wrote", error))
        return NULL;
    g_autoptr(QlKey) key = ql_key_load(args_value(args, "key", NULL), error);
    exposure = key ? exposure_of(key) : NULL;
    if (!key || !(args_has(args, "host") || args_has(args, "installation")))
        return g_steal_pointer(&key);
    return ql_key_narrow_reader(key, args_value(args, "host", NULL),
                                args_value(args, "installation", NULL), error);
}

/* Only `cat` has --until, and only what it prints is narrowed. */
static bool set_period(QlAudit *audit, const Args *args, GError **error)
{
    gint64 until = QL_NO_TIME;
    if (!option_until(args, &until, error))
        return false;
    ql_audit_set_entry_period(audit, until);
    return true;
}

QlReport *audit_run_with(const Args *args, void (*prepare)(QlAudit *, gpointer), gpointer data,
                         GError **error)
{
    g_autoptr(Scratch) scratch = NULL;
    g_autoptr(QlKey) key = evidence_prepare(args, &scratch, error) ? audit_key(args, error) : NULL;
    if (!key || !audit_check_evidence(args, error))
        return NULL;
    g_autoptr(QlAudit) audit = audit_new(args, key, QL_NO_TIME, error);
    if (!audit || !set_period(audit, args, error) ||
        !audit_set_evidence(audit, args, scratch, error))
        return NULL;
    prepare(audit, data);
    ql_audit_set_detail(audit, args_has(args, "html"));
    QlReport *report = ql_audit_run(audit, error);
    terminal_clear();
    return report;
}

static void deliver_or_follow(QlAudit *audit, gpointer on_entries)
{
    if (*(QlEntryFunc *)on_entries)
        ql_audit_set_entry_func(audit, *(QlEntryFunc *)on_entries, NULL);
    else
        terminal_follow(audit);
}

QlReport *audit_run(const Args *args, QlEntryFunc on_entries, GError **error)
{
    return audit_run_with(args, deliver_or_follow, &on_entries, error);
}

char *audit_warning(const Args *args)
{
    const char *dir = evidence_dir(args);
    if (!dir || !ql_state_is_live(dir))
        return NULL;
    return g_strdup_printf(
        "%s is a live state directory, and an intruder %s; run 'quicklog export' "
        "here and verify on another machine",
        dir, exposure ? exposure : "who finds the audit key on this host can forge its logs");
}
