/* What another auditor needs to get the same result. */
#include "page.h"

#include <string.h>

static char *quoted(const char *word)
{
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=/.,:@";
    return word[0] && strspn(word, plain) == strlen(word) ? g_strdup(word) : g_shell_quote(word);
}

static void add_command(GString *out, const Args *args)
{
    markup(out, "<dt>Command</dt><dd><code id=command>quicklog");
    for (const char *const *word = args_words(args); *word; word++) {
        g_autofree char *text = quoted(*word);
        markup(out, " <bdi>%s</bdi>", text);
    }
    markup(out, "</code></dd>\n");
}

static void add_each(GString *out, const char *name, const char *const *values)
{
    if (values[0])
        markup(out, "<dt>%s</dt>", name);
    for (; *values; values++)
        markup(out, "<dd><bdi>%s</bdi></dd>\n", *values);
}

static void add_inputs(GString *out, const Args *args)
{
    const char *unnamed = args_operands(args)[0] ? "none" : QL_DEFAULT_STATE_DIR;
    if (!args_has(args, "stream"))
        markup_fact(out, "Evidence", args_value(args, "evidence", unnamed));
    add_each(out, "Paths", args_operands(args));
    add_each(out, "Hosts expected", args_values(args, "expect-hosts"));
    add_each(out, "Logs chosen", args_values(args, "log"));
    add_each(out, "Window asked for", args_values(args, "since"));
    add_each(out, "Accepted findings", args_values(args, "accept"));
    add_each(out, "Earlier audits", args_values(args, "anchor"));
}

void page_add_method(const Page *page, const Args *args, const char *warning)
{
    const QlReport *report = page->report;
    GString *out = page->out;
    markup(out, "<section id=method><h2>Key and inputs</h2>\n<dl class=facts>\n");
    markup_fact(out, "Host", report->host);
    markup_fact(out, "Installation", report->installation);
    markup_fact(out, "Key id", report->key_id);
    add_each(out, "Key file", args_values(args, "key"));
    add_inputs(out, args);
    markup_fact(out, "Challenge answered", report->challenge);
    add_command(out, args);
    markup_fact(out, "Warning", warning);
    markup(out, "<dt>Made</dt><dd>%s, by QuickLog %s</dd>\n</dl>\n",
           spell_time(g_get_real_time() / G_USEC_PER_SEC).text, ql_version());
    markup(out, "<p class=aside>An entry is one line of a log. The host sealed each as it was "
                "logged, with a key that it then erased. Nothing is promised about entries from "
                "after a break-in. This page is not sealed itself: to confirm it, run the command "
                "again with the same key and evidence.</p>\n</section>\n");
}
