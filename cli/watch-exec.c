/* Runs --exec for each alert. An intruder chooses part of an alert's text, so it goes only to the
 * command's standard input and environment, and never into its words. */
#include "child.h"
#include "fail.h"
#include "print.h"
#include "watch.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MOST_WAITING 10000
#define MOST_FAILURES 3

void watch_alert(Watch *watch, json_object *event)
{
    if (watch->exec && watch->alerts.length < MOST_WAITING)
        g_queue_push_tail(&watch->alerts, json_object_get(event));
    print_json(stdout, event);
}

static GStrv environment_for(json_object *event)
{
    static const char *const members[] = {"event", "host", "verdict",   "kind",    "id",  "log",
                                          "file",  "line", "last_line", "message", "hint"};
    GStrv environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        const char *value = json_object_get_string(json_object_object_get(event, members[i]));
        g_autofree char *upper = g_ascii_strup(members[i], -1);
        g_autofree char *name = g_strconcat("QUICKLOG_", upper, NULL);
        environment = g_environ_setenv(environment, name, value ? value : "", TRUE);
    }
    return environment;
}

/* The input is a file, so that a command which does not read it cannot block us. */
static bool run_for(const Watch *watch, json_object *event, GError **error)
{
    g_autofree char *line = g_strconcat(
        json_object_to_json_string_ext(event, JSON_C_TO_STRING_NOSLASHESCAPE), "\n", NULL);
    g_auto(GStrv) environment = environment_for(event);
    int input = memfd_create("event", MFD_CLOEXEC);
    ChildPlan plan = {watch->exec,   environment, input,         STDERR_FILENO,
                      STDERR_FILENO, -1,          watch->timeout};
    bool is_taken = (pwrite(input, line, strlen(line), 0) == (ssize_t)strlen(line) ||
                     fail(error, QL_ERROR_IO, "cannot make its input: %s", g_strerror(errno))) &&
                    child_start(&plan, error) && child_wait(&plan, error);
    if (input >= 0)
        close(input);
    return is_taken;
}

/* What fails goes to the back, so that one alert cannot hold up the others. */
void watch_run_alerts(Watch *watch)
{
    guint failures = 0;
    for (guint left = watch->alerts.length; left > 0 && failures < MOST_FAILURES; left--) {
        json_object *event = g_queue_pop_head(&watch->alerts);
        g_autoptr(GError) error = NULL;
        if (run_for(watch, event, &error)) {
            json_object_put(event);
            continue;
        }
        print_problem("--exec failed, and will run again after the next look: %s", error->message);
        g_queue_push_tail(&watch->alerts, event);
        failures++;
    }
}
