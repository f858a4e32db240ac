/* Keeps the findings that stand, so that each is told once, and then its growth and its end. */
#include "command.h"
#include "report.h"
#include "watch.h"

#include <string.h>
#include <time.h>

static void free_open_finding(gpointer data)
{
    OpenFinding *known = data;
    g_free(known->kind);
    g_free(known->log);
    g_free(known);
}

GHashTable *watch_open_findings_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_open_finding);
}

json_object *watch_event_new(const Watch *watch, const char *event)
{
    json_object *object = json_object_new_object();
    put_text(object, "event", event);
    put_time(object, "time", time(NULL));
    put_text(object, "host", ql_key_host(watch->key));
    return object;
}

static bool is_named_by_place(const QlFinding *finding)
{
    return finding->verdict != QL_INCOMPLETE || g_str_equal(finding->kind, "silence");
}

/* Leaves out what changes while the cause stays: a loss that grows, a silence that goes on, and a
 * file's name, unless there is no id to go by. */
static char *name_of(const QlFinding *finding)
{
    const char *log = finding->log ? finding->log : "";
    if (is_named_by_place(finding))
        return g_strdup_printf("%s %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT " %s", finding->kind,
                               finding->line, finding->after, log);
    return g_strjoin(" ", finding->kind, log, finding->id ? finding->id : finding->file, NULL);
}

/* One name for each finding. Those of one log that share an id, or lack one, are numbered. */
static GPtrArray *names_of(const GPtrArray *findings)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < findings->len; i++) {
        char *name = name_of(findings->pdata[i]);
        guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name));
        guint number = is_named_by_place(findings->pdata[i]) ? 0 : earlier;
        g_ptr_array_add(names, g_strdup_printf("%u %s", number, name));
        g_hash_table_insert(counts, name, GUINT_TO_POINTER(earlier + 1));
    }
    return names;
}

static guint64 extent_of(const QlFinding *finding)
{
    return 1 + finding->entries + (finding->last_line - finding->line);
}

static void tell_finding(Watch *watch, const QlFinding *finding, bool has_grown)
{
    json_object *event = watch_event_new(watch, "finding");
    report_describe_finding(event, finding);
    json_object_object_add(event, "grown", json_object_new_boolean(has_grown));
    watch_alert(watch, event);
}

/* A loss can grow with every line that is logged, so growth is told only by a full look. Findings
 * of one name add up. */
static void take_finding(Watch *watch, const char *name, const QlFinding *finding, bool is_full)
{
    OpenFinding *known = g_hash_table_lookup(watch->open_findings, name);
    bool is_new = !known;
    if (is_new) {
        known = g_new(OpenFinding, 1);
        *known = (OpenFinding){finding->verdict, g_strdup(finding->kind), g_strdup(finding->log)};
        g_hash_table_insert(watch->open_findings, g_strdup(name), known);
    }
    *(is_full ? &known->in_full : &known->in_recent) = true;
    known->extent += extent_of(finding);
    if (is_new || (is_full && known->extent > known->told)) {
        tell_finding(watch, finding, !is_new);
        known->told = known->extent;
    }
    if (known->extent >= 2 * known->noticed)
        known->noticed = known->extent;
}

static gboolean tell_if_cleared(G_GNUC_UNUSED gpointer name, gpointer value, gpointer watch)
{
    const OpenFinding *known = value;
    if (known->in_full || known->in_recent)
        return FALSE;
    json_object *event = watch_event_new(watch, "cleared");
    put_text(event, "kind", known->kind);
    put_text(event, "log", known->log);
    print_json(stdout, event);
    return TRUE;
}

/* A look at the recent chains says nothing of what a full one found. */
static void forget_scope(const Watch *watch, const QlReport *report, bool is_full)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, watch->open_findings);
    for (gpointer value; g_hash_table_iter_next(&each, NULL, &value);) {
        OpenFinding *known = value;
        known->extent = 0;
        known->in_full &= !is_full;
        known->in_recent &= is_full && report->verdict != QL_INTACT;
    }
}

static void take_logs(const Watch *watch, const QlReport *report, bool is_full)
{
    if (is_full)
        g_hash_table_remove_all(watch->logs);
    for (guint i = 0; i < report->logs->len; i++) {
        const QlLogResult *log = report->logs->pdata[i];
        if (!g_hash_table_contains(watch->logs, log->name))
            g_hash_table_insert(watch->logs, g_strdup(log->name),
                                g_memdup2(&log->entries, sizeof log->entries));
    }
}

bool watch_has_new_finding(const Watch *watch, const QlReport *report)
{
    g_autoptr(GPtrArray) names = names_of(report->findings);
    for (guint i = 0; i < names->len; i++) {
        const OpenFinding *known = g_hash_table_lookup(watch->open_findings, names->pdata[i]);
        if (!known || extent_of(report->findings->pdata[i]) >= 2 * known->noticed)
            return true;
    }
    return false;
}

void watch_take_report(Watch *watch, const QlReport *report, bool is_full)
{
    g_clear_error(&watch->failure);
    forget_scope(watch, report, is_full);
    take_logs(watch, report, is_full);
    g_autoptr(GPtrArray) names = names_of(report->findings);
    for (guint i = 0; i < names->len; i++)
        take_finding(watch, names->pdata[i], report->findings->pdata[i], is_full);
    g_hash_table_foreach_remove(watch->open_findings, tell_if_cleared, watch);
}

/* A host that cannot be audited is a cause for alarm, but once for each outage. */
void watch_take_failure(Watch *watch, GError *failure)
{
    json_object *event = watch_event_new(watch, "error");
    put_text(event, "kind", "error");
    put_text(event, "verdict", "error");
    put_text(event, "message", failure->message);
    if (watch->failure)
        print_json(stdout, event);
    else
        watch_alert(watch, event);
    g_clear_error(&watch->failure);
    watch->failure = failure;
    watch->failures++;
}

/* A finding about a whole host holds for each of its streams, which are named HOST/STREAM. */
static bool is_about(const OpenFinding *known, const char *log)
{
    if (!known->log || g_str_equal(log, known->log))
        return true;
    return log[0] != '/' && g_str_has_prefix(log, known->log) && log[strlen(known->log)] == '/';
}

int watch_status(const Watch *watch, const char *log)
{
    int status = watch->failure || watch->succeeded == 0 ? EXIT_ERROR : QL_INTACT;
    GHashTableIter each;
    g_hash_table_iter_init(&each, watch->open_findings);
    for (gpointer value; g_hash_table_iter_next(&each, NULL, &value);) {
        const OpenFinding *known = value;
        bool applies = !log || is_about(known, log);
        if (applies && (status == QL_INTACT || known->verdict == QL_TAMPERED))
            status = (int)known->verdict;
    }
    return status;
}

const char *watch_status_name(int status)
{
    return status == EXIT_ERROR ? "error" : ql_verdict_name((QlVerdict)status);
}
