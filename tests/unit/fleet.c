#include "fleet.h"

#include "host.h"

#include <string.h>

Fleet *fleet_new(void)
{
    Fleet *fleet = g_new(Fleet, 1);
    *fleet = (Fleet){g_dir_make_tmp("quicklog-fleet-XXXXXX", NULL), ql_key_new_fleet(),
                     ql_outbox_new(), g_ptr_array_new_with_free_func(g_free)};
    g_assert_nonnull(fleet->dir);
    return fleet;
}

void fleet_free(Fleet *fleet)
{
    files_remove(fleet->dir);
    g_free(fleet->dir);
    ql_key_free(fleet->key);
    ql_outbox_free(fleet->outbox);
    g_ptr_array_unref(fleet->lines);
    g_free(fleet);
}

char *fleet_state(const Fleet *fleet, const char *host)
{
    char *state = g_build_filename(fleet->dir, host, NULL);
    if (ql_state_is_live(state))
        return state;
    g_autofree char *path = g_build_filename(fleet->dir, "seed", NULL);
    g_autoptr(QlKey) seed = ql_key_derive_seed(fleet->key, host, NULL);
    g_assert_true(ql_key_save(seed, path, NULL));
    g_assert_true(ql_state_init_from_seed(state, path, NULL, NULL, NULL));
    return state;
}

QlStream *fleet_open(const Fleet *fleet, const char *host, QlMode mode, guint checkpoint_every)
{
    g_autofree char *state = fleet_state(fleet, host);
    g_autoptr(QlSettings) settings = ql_settings_new();
    g_assert_true(ql_settings_set(settings, QL_SET_MODE, mode, NULL));
    g_assert_true(ql_settings_set(settings, QL_SET_CHECKPOINT_EVERY, checkpoint_every, NULL));
    g_autoptr(GError) error = NULL;
    QlStream *stream = ql_stream_open(state, "uplink", settings, &error);
    g_assert_no_error(error);
    return stream;
}

void fleet_collect(Fleet *fleet, guint count)
{
    for (guint i = 0; i < count; i++) {
        GString *line = g_string_new(NULL);
        ql_outgoing_format_line(ql_outbox_get(fleet->outbox, i), line);
        g_ptr_array_add(fleet->lines, g_string_free(line, FALSE));
    }
}

void fleet_send(Fleet *fleet, QlStream *stream, const char *host, guint count)
{
    static const char data[] = "[origin ip=\"192.0.2.1\" note=\"a \\\"b\\\"\"]";
    for (guint i = 0; i < count; i++) {
        g_autofree char *text = g_strdup_printf("event %u", fleet->lines->len);
        /* With no zero at its end, so that no digit of it can change and leave a shorter time. */
        gint64 time = g_get_real_time() / G_USEC_PER_SEC * G_USEC_PER_SEC + 251137;
        QlMessage message = {38,
                             time,
                             {host, strlen(host)},
                             {"sshd", 4},
                             {"812", 3},
                             .data = {data, i % 2 ? strlen(data) : 0},
                             .text = {text, strlen(text)}};
        fleet_collect(fleet, ql_stream_tag(stream, &message, TRUE, fleet->outbox));
    }
}

void fleet_stop(Fleet *fleet, QlStream *stream)
{
    fleet_collect(fleet, ql_stream_stop(stream, fleet->outbox));
    ql_stream_close(stream);
}

GPtrArray *lines_jumbled(const GPtrArray *lines, guint reach, guint copy_one_in)
{
    GPtrArray *jumbled = g_ptr_array_new();
    for (guint i = 0; i < lines->len; i++) {
        guint back = (guint)g_test_rand_int_range(0, (gint32)MIN(reach, jumbled->len) + 1);
        g_ptr_array_insert(jumbled, (gint)(jumbled->len - back), lines->pdata[i]);
        if (copy_one_in && g_test_rand_int_range(0, (gint32)copy_one_in) == 0)
            g_ptr_array_add(jumbled, lines->pdata[g_test_rand_int_range(0, (gint32)i + 1)]);
    }
    return jumbled;
}

QlReport *fleet_verify(const Fleet *fleet, const GPtrArray *lines)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++)
        g_string_append(text, lines->pdata[i]);
    g_autofree char *path = g_build_filename(fleet->dir, "tagged.log", NULL);
    file_write(path, text->str, text->len);
    g_autoptr(QlAudit) audit = ql_audit_new(fleet->key);
    ql_audit_set_stream(audit, QL_NO_TIME);
    ql_audit_add_path(audit, path);
    g_autoptr(GError) error = NULL;
    QlReport *report = ql_audit_run(audit, &error);
    g_assert_no_error(error);
    return report;
}
