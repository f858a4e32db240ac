/* The logs by directory, each with its files, and each file with its chains. */
#include "../report.h"
#include "page.h"

#include <string.h>

/* Past this many logs, those that are intact start folded. */
#define FEW_LOGS 8
#define MOST_CHAINS_IN_FILE 12
#define NO_FILE ""

static const char *explain_ending(const char *ending)
{
    static const char *const endings[][2] = {
        {"open", "still open"},
        {"unproven", "its end is not proven"},
        {"closed", "it was closed"},
        {"stop", "the writer stopped"},
        {"rotated", "the file was rotated"},
        {"cut", "the file was emptied"},
        {"full", "it was full"},
        {"aged", "it was a day old"},
        {"changed", "settings or the file changed"},
        {"recovered", "the writer had died"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_equal(ending, endings[i][0]))
            return endings[i][1];
    return ending;
}

static void add_chain(GString *out, const QlChainResult *chain)
{
    markup(out, "<li class=chain>%s", spell_time(chain->opened).text);
    if (chain->ended != QL_NO_TIME)
        markup(out, " to %s", spell_time(chain->ended).text);
    markup(out, ": %s verified; %s <code>%s</code></li>\n", spell_number(chain->entries).text,
           explain_ending(chain->ending), chain->id);
}

static void add_chains(GString *out, const GPtrArray *chains)
{
    guint count = chains ? chains->len : 0;
    for (guint i = 0; i < MIN(count, MOST_CHAINS_IN_FILE); i++)
        add_chain(out, chains->pdata[i]);
    if (count > MOST_CHAINS_IN_FILE)
        markup(out, "<li class=chain>and %s</li>",
               spell_count(count - MOST_CHAINS_IN_FILE, "more chain", "more chains").text);
}

/* From a file's path, or NO_FILE, to a GPtrArray of QlChainResult. */
static GHashTable *chains_by_file(const GPtrArray *chains)
{
    GHashTable *files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; chains && i < chains->len; i++) {
        QlChainResult *chain = chains->pdata[i];
        const char *path = chain->file ? chain->file : NO_FILE;
        if (!g_hash_table_contains(files, path))
            g_hash_table_insert(files, (char *)path, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(files, path), chain);
    }
    return files;
}

static void add_file(GString *out, const QlFileResult *file, const GPtrArray *chains)
{
    markup(out, "<li class=file><bdi>%s</bdi> ", file->path);
    if (file->is_unusual)
        markup(out, "<span class='badge unusual'>Unusual name</span> ");
    markup(out, "<span class=aside>%s to %s: %s verified</span><ul>\n",
           file->from == QL_NO_TIME ? "unknown" : spell_time(file->from).text,
           file->to == QL_NO_TIME ? "unknown" : spell_time(file->to).text,
           spell_number(file->entries).text);
    add_chains(out, chains);
    markup(out, "</ul></li>\n");
}

static void add_files(GString *out, const QlLogResult *log)
{
    g_autoptr(GHashTable) chains = chains_by_file(log->chain_results);
    for (guint i = 0; i < log->file_results->len; i++) {
        const QlFileResult *file = log->file_results->pdata[i];
        add_file(out, file, g_hash_table_lookup(chains, file->path));
    }
    if (!g_hash_table_contains(chains, NO_FILE))
        return;
    markup(out, "<li class=file>(in no file)<ul>\n");
    add_chains(out, g_hash_table_lookup(chains, NO_FILE));
    markup(out, "</ul></li>\n");
}

/* The length of the part of its name that a log shares with its neighbours. */
static size_t folder_length(const QlLogResult *log)
{
    const char *slash = strrchr(log->name, '/');
    return slash ? (size_t)(slash - log->name) + 1 : 0;
}

static const char *openness(const Page *page, bool is_intact)
{
    return !is_intact || page->logs->len <= FEW_LOGS ? "open" : "";
}

static void add_log(const Page *page, const QlLogResult *log)
{
    GString *out = page->out;
    markup(out, "<li class=log><details %s><summary><bdi>%s</bdi> ",
           openness(page, log->verdict == QL_INTACT), log->name + folder_length(log));
    markup_verdict(out, log->verdict);
    markup(out, " <span class=aside>%s", spell_count(log->entries, "entry", "entries").text);
    if (!log->host)
        markup(out, " in %s", spell_count(log->files, "file", "files").text);
    else if (log->proven != QL_NO_TIME)
        markup(out, ", proven up to %s", spell_time(log->proven).text);
    if (report_since(log) != QL_NO_TIME)
        markup(out, ", audited since %s", spell_time(log->since).text);
    if (report_began(log) != QL_NO_TIME)
        markup(out, "; sealing began %s", spell_time(log->began).text);
    markup(out, "</span></summary><ul>\n");
    if (log->file_results)
        add_files(out, log);
    else
        add_chains(out, log->chain_results);
    markup(out, "</ul></details></li>\n");
}

static void add_folder(const Page *page, const char *name, const GPtrArray *logs)
{
    guint intact = 0;
    for (guint i = 0; i < logs->len; i++)
        intact += ((const QlLogResult *)logs->pdata[i])->verdict == QL_INTACT;
    markup(page->out,
           "<li><details %s><summary><b><bdi>%s</bdi></b> <span class=aside>%s of %s intact</span>"
           "</summary><ul>\n",
           openness(page, intact == logs->len), name[0] ? name : "(hosts with no stream)",
           spell_number(intact).text, spell_count(logs->len, "log", "logs").text);
    /* Many intact logs, which come last, are folded away from the few that are not. */
    guint shown = intact > FEW_LOGS && intact < logs->len ? logs->len - intact : logs->len;
    for (guint i = 0; i < logs->len; i++) {
        if (i == shown)
            markup(page->out, "<li><details><summary>%s intact logs</summary><ul>\n",
                   spell_number(intact).text);
        add_log(page, logs->pdata[i]);
    }
    if (shown < logs->len)
        markup(page->out, "</ul></details></li>\n");
    markup(page->out, "</ul></details></li>\n");
}

void page_add_tree(const Page *page)
{
    g_autoptr(GHashTable) folders =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < page->logs->len; i++) {
        QlLogResult *log = page->logs->pdata[i];
        g_autofree char *name = g_strndup(log->name, folder_length(log));
        if (!g_hash_table_contains(folders, name)) {
            g_ptr_array_add(names, g_strdup(name));
            g_hash_table_insert(folders, names->pdata[names->len - 1], g_ptr_array_new());
        }
        g_ptr_array_add(g_hash_table_lookup(folders, name), log);
    }
    markup(page->out,
           "<section id=tree><h2>Tree of logs</h2>\n<p class=aside>%s its chains: runs of entries "
           "that were sealed without a break.</p>\n<ul class=scroll>\n",
           page->report->is_stream ? "Each host has its streams, and each stream"
                                   : "Each log has its files, oldest first, and each file");
    for (guint i = 0; i < names->len; i++)
        add_folder(page, names->pdata[i], g_hash_table_lookup(folders, names->pdata[i]));
    markup(page->out, "</ul></section>\n");
}
