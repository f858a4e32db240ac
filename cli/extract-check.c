#include "audit.h"
#include "entries.h"
#include "extract.h"
#include "fail.h"
#include "print-json.h"
#include "print.h"

static const QlExtractedEntry *entry_at(const QlExtract *extract, guint index)
{
    return extract->entries->pdata[index];
}

static void show_json(const QlKey *key, const QlExtract *extract)
{
    json_object *object = json_object_new_object();
    put_text(object, "verdict", ql_verdict_name(extract->verdict));
    put_text(object, "host", ql_key_host(key));
    put_text(object, "installation", ql_key_installation(key));
    put_count(object, "entries", extract->entries->len);
    put_text(object, "fault", extract->fault);
    put_count(object, "fault_line", extract->fault_line);
    json_object *shown = put_array(object, "shown");
    for (guint i = 0; i < extract->entries->len; i++) {
        const QlExtractedEntry *entry = entry_at(extract, i);
        json_object *member = append_object(shown);
        put_text(member, "log", entry->log);
        put_text(member, "chain", entry->chain);
        put_count(member, "entry", entry->entry);
        put_count(member, "serial", entry->serial);
        put_time(member, "time", entry->time);
    }
    print_json(stderr, object);
}

static void show_chains(const QlExtract *extract)
{
    for (guint start = 0, end = 0; start < extract->entries->len; start = end) {
        const QlExtractedEntry *first = entry_at(extract, start);
        while (end < extract->entries->len && entry_at(extract, end)->chain == first->chain)
            end++;
        print_line(stderr, "%s: %s of chain %s, signed from %s to %s", first->log,
                   phrase_count(end - start, "entry", "entries").text, first->chain,
                   phrase_time(first->time).text,
                   phrase_time(entry_at(extract, end - 1)->time).text);
    }
}

static void show_text(const QlKey *key, const QlExtract *extract, const char *path)
{
    show_chains(extract);
    if (extract->fault)
        print_line(stderr, "tampered: %s:%" G_GUINT64_FORMAT ": %s", path, extract->fault_line,
                   extract->fault);
    else
        print_line(stderr, "intact: %s signed %s; an extract says nothing of any others",
                   ql_key_host(key), phrase_count(extract->entries->len, "entry", "entries").text);
}

/* Whoever gives one of these would take the extract to have been held to it. */
static bool check_options(const Args *args, GError **error)
{
    static const char *const allowed[] = {"check", "key", "host", "installation", "json", NULL};
    for (const Option *option = extract_command.options; option->name; option++)
        if (args_has(args, option->name) && !g_strv_contains(allowed, option->name))
            return fail(error, QL_ERROR_USAGE,
                        "an extract is checked with the key alone; leave out --%s", option->name);
    return !args_operands(args)[0] ||
           fail(error, QL_ERROR_USAGE, "--check takes one extract; leave out %s",
                args_operands(args)[0]);
}

static GBytes *read_extract(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    char *text = NULL;
    gsize length = 0;
    if (g_file_get_contents(g_str_equal(path, "-") ? "/dev/stdin" : path, &text, &length, &cause))
        return g_bytes_new_take(text, length);
    g_set_error(error, QL_ERROR, QL_ERROR_IO, "cannot read the extract: %s", cause->message);
    return NULL;
}

int extract_check(const Args *args, GError **error)
{
    const char *path = args_value(args, "check", NULL);
    g_autoptr(QlKey) key = check_options(args, error) ? audit_key(args, error) : NULL;
    g_autoptr(GBytes) bytes = key ? read_extract(path, error) : NULL;
    g_autoptr(QlExtract) extract = bytes ? ql_extract_check(key, bytes, error) : NULL;
    if (!extract)
        return EXIT_ERROR;
    QlEntryFunc print = entries_printer();
    for (guint i = 0; i < extract->entries->len; i++)
        print(entry_at(extract, i)->text, entry_at(extract, i)->length, NULL);
    if (!print_flush(error))
        return EXIT_ERROR;
    if (args_has(args, "json"))
        show_json(key, extract);
    else
        show_text(key, extract, path);
    return (int)extract->verdict;
}
