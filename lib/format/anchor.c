#include "format/anchor.h"

#include "format/entry.h"

#define MAGIC "quicklog-anchor "
#define FIRST_LINE MAGIC "2\n"
/* The same, with no logs. */
#define FIRST_LINE_1 MAGIC "1\n"

enum { AUDIT, VOLUME, CHAIN, LOG, END, KINDS };
static const char *const kinds[KINDS] = {"audit", "volume", "chain", "log", "end"};

typedef struct {
    unsigned kind;
    QlAnchor audit;
    QlAnchorVolume volume;
    QlAnchorChain chain;
    QlAnchorLog log;
    QlHash check;
    char name[QL_PATH_SIZE];
} Line;

static void clear_log(gpointer log)
{
    g_free(((QlAnchorLog *)log)->name);
}

QlAnchor *ql_anchor_new(void)
{
    QlAnchor *anchor = g_new0(QlAnchor, 1);
    anchor->volumes = g_array_new(FALSE, FALSE, sizeof(QlAnchorVolume));
    anchor->chains = g_array_new(FALSE, FALSE, sizeof(QlAnchorChain));
    anchor->logs = g_array_new(FALSE, FALSE, sizeof(QlAnchorLog));
    g_array_set_clear_func(anchor->logs, clear_log);
    return anchor;
}

void ql_anchor_free(QlAnchor *anchor)
{
    g_array_unref(anchor->volumes);
    g_array_unref(anchor->chains);
    g_array_unref(anchor->logs);
    g_free(anchor);
}

static void prefix_fields(QlFields *fields, const char *length, const char *hash, QlPrefix *prefix)
{
    ql_field_number(fields, length, &prefix->length, QL_NUMBER_MAX);
    ql_field_hex(fields, hash, &prefix->hash, sizeof prefix->hash);
}

static void audit_fields(QlFields *fields, QlAnchor *audit)
{
    ql_field_text(fields, "host", audit->host, sizeof audit->host);
    ql_field_hex(fields, "installation", &audit->installation, sizeof audit->installation);
    ql_field_time(fields, "time", &audit->time);
    ql_field_number(fields, "pruned", &audit->pruned, QL_NUMBER_MAX);
}

static void volume_fields(QlFields *fields, QlAnchorVolume *volume)
{
    ql_field_number(fields, "volume", &volume->number, QL_NUMBER_MAX);
    ql_field_number(fields, "records", &volume->records, QL_NUMBER_MAX);
    ql_field_hex(fields, "opening", &volume->opening, sizeof volume->opening);
    prefix_fields(fields, "length", "text", &volume->text);
}

static void chain_fields(QlFields *fields, QlAnchorChain *chain)
{
    ql_field_hex(fields, "chain", &chain->id, sizeof chain->id);
    ql_field_number(fields, "volume", &chain->volume, QL_NUMBER_MAX);
    ql_field_number(fields, "entries", &chain->entries, QL_NUMBER_MAX);
    ql_field_time(fields, "began", &chain->began);
    prefix_fields(fields, "length", "text", &chain->text);
    prefix_fields(fields, "timed", "times", &chain->times);
}

static void log_fields(QlFields *fields, Line *line)
{
    ql_field_text(fields, "log", line->name, sizeof line->name);
    ql_field_number(fields, "first", &line->log.first, QL_NUMBER_MAX);
    ql_field_number(fields, "end", &line->log.end, QL_NUMBER_MAX);
}

static void line_fields(QlFields *fields, Line *line)
{
    ql_field_kind(fields, kinds, KINDS, &line->kind);
    if (line->kind == AUDIT)
        audit_fields(fields, &line->audit);
    else if (line->kind == VOLUME)
        volume_fields(fields, &line->volume);
    else if (line->kind == CHAIN)
        chain_fields(fields, &line->chain);
    else if (line->kind == LOG)
        log_fields(fields, line);
    else if (line->kind == END)
        ql_field_hex(fields, "check", &line->check, sizeof line->check);
    else
        fields->failed = true;
}

static void write_line(GString *text, Line *line)
{
    QlFields fields = ql_fields_writing(text);
    line_fields(&fields, line);
    g_string_append_c(text, '\n');
}

GString *ql_anchor_write(const QlAnchor *anchor)
{
    GString *text = g_string_new(FIRST_LINE);
    write_line(text, &(Line){AUDIT, *anchor});
    for (guint i = 0; i < anchor->volumes->len; i++)
        write_line(text,
                   &(Line){VOLUME, .volume = g_array_index(anchor->volumes, QlAnchorVolume, i)});
    for (guint i = 0; i < anchor->chains->len; i++)
        write_line(text, &(Line){CHAIN, .chain = g_array_index(anchor->chains, QlAnchorChain, i)});
    for (guint i = 0; i < anchor->logs->len; i++) {
        Line line = {LOG, .log = g_array_index(anchor->logs, QlAnchorLog, i)};
        g_strlcpy(line.name, line.log.name, sizeof line.name);
        write_line(text, &line);
    }
    Line end = {END};
    ql_sha256(text->str, text->len, &end.check);
    write_line(text, &end);
    return text;
}

static bool take_line(QlSpan *rest, Line *line)
{
    QlSpan text = ql_first_line(*rest);
    *rest = ql_span_from(*rest, text.length);
    if (!ql_ends_line(text))
        return false;
    QlFields fields = ql_fields_parsing(ql_span(text.data, text.length - 1));
    line_fields(&fields, line);
    return !fields.failed && fields.rest.length == 0;
}

static void keep_line(QlAnchor *anchor, const Line *line)
{
    if (line->kind == VOLUME)
        g_array_append_val(anchor->volumes, line->volume);
    else if (line->kind == CHAIN)
        g_array_append_val(anchor->chains, line->chain);
    else
        g_array_append_vals(
            anchor->logs, &(QlAnchorLog){g_strdup(line->name), line->log.first, line->log.end}, 1);
}

static bool parse_lines(QlSpan text, QlAnchor *anchor)
{
    QlSpan rest = ql_span_from(text, strlen(FIRST_LINE));
    Line line = {.audit = *anchor};
    if (!take_line(&rest, &line) || line.kind != AUDIT)
        return false;
    *anchor = line.audit;
    size_t covered = text.length - rest.length;
    bool is_taken = take_line(&rest, &line);
    for (unsigned kind = VOLUME; is_taken && line.kind >= kind && line.kind < END;
         is_taken = take_line(&rest, &line)) {
        keep_line(anchor, &line);
        kind = line.kind;
        covered = text.length - rest.length;
    }
    QlHash check;
    ql_sha256(text.data, covered, &check);
    return is_taken && line.kind == END && rest.length == 0 &&
           memcmp(&check, &line.check, sizeof check) == 0;
}

QlAnchor *ql_anchor_parse(QlSpan text, GError **error)
{
    g_autoptr(QlAnchor) anchor = ql_anchor_new();
    if (!ql_span_starts(text, MAGIC))
        ql_fail(error, QL_ERROR_USAGE,
                "it is not an anchor; give the file that earlier audits used, or restore it from a "
                "backup");
    else if (!ql_span_starts(text, FIRST_LINE) && !ql_span_starts(text, FIRST_LINE_1))
        ql_fail(error, QL_ERROR_USAGE,
                "its version is neither 1 nor 2; use the release that wrote it");
    else if (!parse_lines(text, anchor))
        ql_fail(error, QL_ERROR_IO,
                "it is damaged; restore it from a backup, since without it a rollback goes unseen");
    else
        return g_steal_pointer(&anchor);
    return NULL;
}
