/* The file for the textfile collector of Prometheus's node exporter. */
#include "fail.h"
#include "watch.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    GString *text;
    char *labels; /* that every sample has, so that several watches can share a collector */
    const char *name;
} Page;

static char *label(const char *name, const char *value)
{
    g_autofree char *printable = ql_text_printable(value);
    GString *text = g_string_new(printable);
    g_string_replace(text, "\\", "\\\\", 0);
    g_string_replace(text, "\"", "\\\"", 0);
    g_autofree char *escaped = g_string_free(text, FALSE);
    return g_strdup_printf("%s=\"%s\"", name, escaped);
}

static void begin(Page *page, const char *name, const char *help)
{
    page->name = name;
    g_string_append_printf(page->text, "# HELP quicklog_%s %s\n# TYPE quicklog_%s %s\n", name, help,
                           name, g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void sample(const Page *page, const char *more, double value)
{
    g_string_append_printf(page->text, "quicklog_%s{%s%s%s} %.15g\n", page->name, page->labels,
                           more ? "," : "", more ? more : "", value);
}

static void add_totals(Page *page, const Watch *watch)
{
    const struct {
        const char *name, *help;
        double value;
    } rows[] = {
        {"status", "0 intact, 1 tampered, 2 error, 3 incomplete.", watch_status(watch, NULL)},
        {"findings", "Findings that stand.", g_hash_table_size(watch->open_findings)},
        {"alerts_waiting", "Alerts that --exec has not taken.", watch->alerts.length},
        {"looks_total", "Looks since the watch started.", (double)watch->looks},
        {"errors_total", "Looks that ended in an error.", (double)watch->failures},
        {"look_duration_seconds", "How long the last look took.", watch->duration},
        {"look_timestamp_seconds", "When the last look began.", (double)watch->looked},
        {"success_timestamp_seconds", "When the last look with a verdict began.",
         (double)watch->succeeded},
        {"rescan_timestamp_seconds", "When the last full look with a verdict began.",
         (double)watch->rescanned},
        {"rescan_period_seconds", "The longest time between full looks.", (double)watch->rescan},
        {"snapshot_timestamp_seconds", "The last proven snapshot, by the host's clock.",
         (double)watch->snapshot},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        begin(page, rows[i].name, rows[i].help);
        sample(page, NULL, rows[i].value);
    }
}

/* Two names can look alike once they are printable, and a series that came twice would spoil the
 * whole file. Such logs share one, with the higher count or the worse status. */
static void add_logs(const Page *page, const Watch *watch, bool are_entries)
{
    g_autoptr(GHashTable) series = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, watch->logs);
    for (gpointer name, entries; g_hash_table_iter_next(&each, &name, &entries);) {
        char *labels = label("log", name);
        gsize value = are_entries ? (gsize) * (guint64 *)entries : (gsize)watch_status(watch, name);
        gsize other = GPOINTER_TO_SIZE(g_hash_table_lookup(series, labels));
        bool is_tampered = !are_entries && (value == QL_TAMPERED || other == QL_TAMPERED);
        g_hash_table_insert(series, labels,
                            GSIZE_TO_POINTER(is_tampered ? QL_TAMPERED : MAX(value, other)));
    }
    g_hash_table_iter_init(&each, series);
    for (gpointer labels, value; g_hash_table_iter_next(&each, &labels, &value);)
        sample(page, labels, (double)GPOINTER_TO_SIZE(value));
}

bool watch_check_metrics(const Watch *watch, GError **error)
{
    const char *path = args_value(watch->args, "metrics", NULL);
    g_autofree char *dir = path ? g_path_get_dirname(path) : NULL;
    if (path && g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, QL_ERROR_USAGE, "--metrics would replace %s; give a file's name", path);
    return !path || access(dir, W_OK | X_OK) == 0 ||
           fail(error, QL_ERROR_IO, "cannot write the metrics in %s: %s", dir, g_strerror(errno));
}

bool watch_write_metrics(const Watch *watch, GError **error)
{
    const char *path = args_value(watch->args, "metrics", NULL);
    if (!path)
        return true;
    g_autofree char *name = g_path_get_basename(path);
    if (g_str_has_suffix(name, ".prom"))
        name[strlen(name) - strlen(".prom")] = '\0';
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *labels = label("watch", name);
    Page page = {text, labels};
    add_totals(&page, watch);
    begin(&page, "log_status", "As quicklog_status, for one log.");
    add_logs(&page, watch, false);
    begin(&page, "log_entries", "Entries that the last full look verified.");
    add_logs(&page, watch, true);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents_full(path, text->str, (gssize)text->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0644, &failure) ||
           fail(error, QL_ERROR_IO, "cannot write the metrics: %s", failure->message);
}
