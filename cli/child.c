#include "child.h"

#include "fail.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t group, reading = -1, is_late;

static void end_child(void)
{
    if (group > 0)
        kill(-group, SIGKILL);
}

/* What the child started may have left its group, and still hold the pipe. */
static void on_deadline(G_GNUC_UNUSED int number)
{
    int saved = errno;
    is_late = true;
    end_child();
    int nothing = reading < 0 ? -1 : open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing >= 0) {
        dup2(nothing, reading);
        close(nothing);
    }
    errno = saved;
}

static void on_stop(int number)
{
    end_child();
    (void)raise(number);
}

static void catch_signals(void)
{
    static const int stops[] = {SIGTERM, SIGINT, SIGHUP};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_deadline, .sa_flags = SA_RESTART},
              NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(stops); i++) {
        struct sigaction old;
        if (sigaction(stops[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(stops[i],
                      &(struct sigaction){.sa_handler = on_stop, .sa_flags = (int)SA_RESETHAND},
                      NULL);
    }
}

static void enter_own_group(gpointer mask)
{
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, mask, NULL);
}

bool child_parse(const Args *args, const char *name, GStrv *words, GError **error)
{
    static const char *const operators[] = {"|", "||", "&&", ";", "<", ">", ">>", NULL};
    const char *text = args_value(args, name, NULL);
    if (!text)
        return true;
    if (!g_shell_parse_argv(text, NULL, words, NULL))
        return fail(error, QL_ERROR_USAGE, "--%s has no command, or an open quote", name);
    for (char **word = *words; *word; word++)
        if (g_strv_contains(operators, *word))
            return fail(error, QL_ERROR_USAGE,
                        "--%s is run with no shell, so '%s' would not work; put it in a script",
                        name, *word);
    g_autofree char *program = g_find_program_in_path((*words)[0]);
    return program || fail(error, QL_ERROR_USAGE, "--%s: %s is not a program that can be run", name,
                           (*words)[0]);
}

bool child_start(const ChildPlan *plan, GError **error)
{
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        (plan->output < 0 ? G_SPAWN_STDOUT_TO_DEV_NULL : 0) |
                        (plan->errors < 0 ? G_SPAWN_STDERR_TO_DEV_NULL : 0);
    g_autoptr(GError) failure = NULL;
    GPid pid;
    catch_signals();
    /* A stop that came before the child's group is known would leave it running. */
    sigset_t all;
    sigset_t mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    if (g_spawn_async_with_fds(NULL, plan->words, plan->environment, flags, enter_own_group, &mask,
                               &pid, plan->input, plan->output, plan->errors, &failure))
        group = pid;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (failure)
        return fail(error, QL_ERROR_IO, "%s", failure->message);
    reading = plan->reading;
    is_late = false;
    alarm((unsigned)MIN(plan->seconds, G_MAXINT));
    return true;
}

bool child_wait(const ChildPlan *plan, GError **error)
{
    int status = 0;
    reading = -1;
    pid_t ended = waitpid(group, &status, 0);
    group = 0;
    alarm(0);
    const char *name = plan->words[0];
    if (is_late)
        return fail(error, QL_ERROR_IO, "%s was ended after the --timeout of %" G_GINT64_FORMAT "s",
                    name, plan->seconds);
    if (ended < 0)
        return fail(error, QL_ERROR_IO, "cannot wait for %s: %s", name, g_strerror(errno));
    if (WIFSIGNALED(status))
        return fail(error, QL_ERROR_IO, "%s died of signal %d", name, WTERMSIG(status));
    return WEXITSTATUS(status) == 0 ||
           fail(error, QL_ERROR_IO, "%s exited with %d", name, WEXITSTATUS(status));
}
