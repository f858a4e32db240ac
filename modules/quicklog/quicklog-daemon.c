#include "quicklog-daemon.h"

#include <gprocess.h>
#include <messages.h>
#include <timeutils/misc.h>

/* The same that file() takes. They are raised for the calling thread alone. */
static gpointer raise_privileges(void)
{
    cap_t saved = g_process_cap_save();
    g_process_enable_cap("cap_dac_override");
    g_process_enable_cap("cap_chown");
    g_process_enable_cap("cap_fowner");
    return saved;
}

static void lower_privileges(gpointer saved)
{
    g_process_cap_restore(saved);
}

void ql_daemon_lend_privileges(void)
{
    ql_writer_set_privileges(raise_privileges, lower_privileges);
}

void ql_daemon_complain(const char *problem)
{
    g_autofree char *shown = ql_text_printable(problem);
    g_autofree char *text = g_strconcat("quicklog(): ", shown, NULL);
    msg_error(text);
}

gboolean ql_daemon_refuse(LogPipe *pipe, const char *plugin, const GError *error)
{
    g_autofree char *text = g_strconcat(plugin, "() cannot start: ", error->message, NULL);
    msg_error(text, log_pipe_location_tag(pipe));
    return FALSE;
}

/* The daemon does not show its options to modules. */
static gboolean was_started_with(const char *option)
{
    g_autofree char *words = NULL;
    gsize length;

    if (!g_file_get_contents("/proc/self/cmdline", &words, &length, NULL))
        return FALSE;
    for (gsize at = 0; at < length; at += strlen(words + at) + 1) {
        if (g_str_equal(words + at, option))
            return TRUE;
    }
    return FALSE;
}

gboolean ql_daemon_can_do_without(const GError *error)
{
    return g_error_matches(error, QL_ERROR, QL_ERROR_BUSY) && was_started_with("--check-startup");
}

void ql_daemon_start_timer(struct iv_timer *timer, glong milliseconds)
{
    if (iv_timer_registered(timer))
        iv_timer_unregister(timer);
    iv_validate_now();
    timer->expires = iv_now;
    timespec_add_msec(&timer->expires, milliseconds);
    iv_timer_register(timer);
}
