#include "report.h"

void report_describe_finding(json_object *object, const QlFinding *finding)
{
    put_text(object, "kind", finding->kind);
    if (finding->verdict != QL_INTACT)
        put_text(object, "verdict", ql_verdict_name(finding->verdict));
    if (finding->is_accepted)
        put_flag(object, "accepted", true);
    put_text(object, "id", finding->id);
    put_text(object, "log", finding->log);
    put_text(object, "file", finding->file);
    if (finding->line > 0) {
        put_count(object, "line", finding->line);
        put_count(object, "last_line", MAX(finding->line, finding->last_line));
    }
    put_count(object, "entries", finding->entries);
    put_time(object, "after", finding->after);
    put_time(object, "before", finding->before);
    put_text(object, "message", finding->message);
    put_text(object, "hint", finding->hint);
}

static void describe_finding(json_object *object, gconstpointer item)
{
    report_describe_finding(object, item);
}

static void describe_file(json_object *object, gconstpointer item)
{
    const QlFileResult *file = item;
    put_text(object, "path", file->path);
    put_time(object, "from", file->from);
    put_time(object, "to", file->to);
    put_count(object, "entries", file->entries);
    put_flag(object, "unusual", file->is_unusual);
}

static void describe_log(json_object *object, gconstpointer item)
{
    const QlLogResult *log = item;
    put_text(object, "name", log->name);
    put_text(object, "verdict", ql_verdict_name(log->verdict));
    put_count(object, "entries", log->entries);
    put_count(object, "chains", log->chains);
    put_count(object, "files", log->files);
    put_time(object, "since", log->since);
    put_time(object, "began", report_began(log));
    if (log->file_results)
        put_each(object, "verified_files", log->file_results, describe_file);
    if (!log->host)
        return;
    put_text(object, "host", log->host);
    put_text(object, "installation", log->installation);
    put_time(object, "proven", log->proven);
}

void report_print_json(FILE *stream, const QlReport *report, const char *warning)
{
    json_object *object = json_object_new_object();
    put_text(object, "verdict", ql_verdict_name(report->verdict));
    put_count(object, "entries", report->entries);
    put_time(object, "time", report->time);
    put_text(object, "host", report->host);
    put_text(object, "installation", report->installation);
    put_text(object, "key_id", report->key_id);
    put_text(object, "challenge", report->challenge);
    put_each(object, "logs", report->logs, describe_log);
    put_each(object, "findings", report->findings, describe_finding);
    put_each(object, "notes", report->notes, describe_finding);
    json_object *warnings = put_array(object, "warnings");
    if (warning)
        append_text(warnings, warning);
    print_json(stream, object);
}

static const char *error_name(const GError *error)
{
    static const char *const names[] = {
        [QL_ERROR_USAGE] = "usage", [QL_ERROR_IO] = "io",     [QL_ERROR_KEY] = "key",
        [QL_ERROR_STATE] = "state", [QL_ERROR_BUSY] = "busy",
    };
    bool known = error->domain == QL_ERROR && (guint)error->code < G_N_ELEMENTS(names);
    return known ? names[error->code] : "io";
}

void report_print_json_error(FILE *stream, const GError *error)
{
    json_object *object = json_object_new_object();
    put_text(object, "verdict", "error");
    put_text(object, "error", error_name(error));
    put_text(object, "message", error->message);
    put_count(object, "entries", 0);
    put_array(object, "findings");
    put_array(object, "notes");
    print_json(stream, object);
}
