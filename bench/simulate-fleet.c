/* Usage: simulate-fleet KEY SCRATCH HOSTS MESSAGES BYTES MODE
 * Writes a collector's file to standard output: that many messages from each host, with texts of
 * that length, tagged by the real library and interleaved at random. */
#include "quicklog.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARGUMENTS 7

typedef struct {
    const QlKey *key;
    const char *scratch;
    guint messages;
    GString *text;
    QlSettings *settings;
    QlOutbox *outbox;
} Plan;

static void check(gboolean worked, GError **error)
{
    if (worked)
        return;
    g_printerr("simulate-fleet: %s\n", (*error)->message);
    exit(EXIT_FAILURE);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

static void collect(const Plan *plan, guint count, GString *lines)
{
    for (guint i = 0; i < count; i++)
        ql_outgoing_format_line(ql_outbox_get(plan->outbox, i), lines);
}

static QlStream *start_host(const Plan *plan, const char *host, const char *state)
{
    GError *error = NULL;
    g_autofree char *path = g_build_filename(plan->scratch, "seed", NULL);
    g_autoptr(QlKey) seed = ql_key_derive_seed(plan->key, host, &error);
    check(seed && ql_key_save(seed, path, &error) &&
              ql_state_init_from_seed(state, path, NULL, NULL, &error),
          &error);
    QlStream *stream = ql_stream_open(state, "uplink", plan->settings, &error);
    check(stream != NULL, &error);
    return stream;
}

static char *run_host(const Plan *plan, guint number)
{
    g_autofree char *host = g_strdup_printf("host%05u", number);
    g_autofree char *state = g_build_filename(plan->scratch, "state", NULL);
    QlStream *stream = start_host(plan, host, state);
    GString *lines = g_string_new(NULL);
    QlMessage message = {38, .host = {host, strlen(host)}, .program = {"sshd", 4},
                         .process = {"4242", 4}, .text = {plan->text->str, plan->text->len}};
    for (guint i = 0; i < plan->messages; i++) {
        message.time = g_get_real_time();
        collect(plan, ql_stream_tag(stream, &message, TRUE, plan->outbox), lines);
    }
    collect(plan, ql_stream_stop(stream, plan->outbox), lines);
    ql_stream_close(stream);
    nftw(state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return g_string_free(lines, FALSE);
}

static gboolean interleave(const GPtrArray *hosts)
{
    g_autoptr(GPtrArray) rests = g_ptr_array_new();
    g_ptr_array_extend(rests, (GPtrArray *)hosts, NULL, NULL);
    while (rests->len > 0) {
        guint index = (guint)g_random_int_range(0, (gint32)rests->len);
        char *line = rests->pdata[index];
        char *rest = rests->pdata[index] = strchr(line, '\n') + 1;
        if (fwrite(line, (size_t)(rest - line), 1, stdout) != 1)
            return FALSE;
        if (!*rest)
            g_ptr_array_remove_index_fast(rests, index);
    }
    return fflush(stdout) == 0;
}

static guint number_of(const char *text)
{
    guint64 number = 0;
    GError *error = NULL;
    check(g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT32, &number, &error), &error);
    return (guint)number;
}

int main(int argc, char **argv)
{
    if (argc != ARGUMENTS) {
        g_printerr("usage: simulate-fleet KEY SCRATCH HOSTS MESSAGES BYTES MODE\n");
        return EXIT_FAILURE;
    }
    GError *error = NULL;
    QlMode mode = QL_MODE_TAGS;
    g_autoptr(QlKey) key = ql_key_load(argv[1], &error);
    g_autoptr(QlSettings) settings = ql_settings_new();
    check(key && ql_mode_parse(argv[6], &mode, &error) &&
              ql_settings_set(settings, QL_SET_MODE, mode, &error),
          &error);
    g_autoptr(GString) text = g_string_new(NULL);
    while (text->len < number_of(argv[5]))
        g_string_append(text, "Accepted-publickey-for-alice-from-192.0.2.10-port-50122-ssh2,");
    g_autoptr(QlOutbox) outbox = ql_outbox_new();
    Plan plan = {key,      argv[2], number_of(argv[4]), g_string_truncate(text, number_of(argv[5])),
                 settings, outbox};
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(g_free);
    for (guint count = number_of(argv[3]); hosts->len < count;)
        g_ptr_array_add(hosts, run_host(&plan, hosts->len));
    return interleave(hosts) ? EXIT_SUCCESS : EXIT_FAILURE;
}
