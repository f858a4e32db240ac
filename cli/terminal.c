#include "terminal.h"

#include "print.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define FIRST_DRAW G_USEC_PER_SEC
#define NEXT_DRAW (G_USEC_PER_SEC / 10)
#define BAR "=============================="
#define USUAL_COLUMNS 80

static struct {
    gint64 due;
    int width; /* of what is on the screen */
} bar;

static bool is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

const char *terminal_colour(FILE *stream, QlVerdict verdict)
{
    const char *refusal = g_getenv("NO_COLOR");
    if ((refusal && *refusal) || !is_terminal(stream))
        return NULL;
    if (verdict == QL_TAMPERED)
        return "\033[1;31m";
    return verdict == QL_INCOMPLETE ? "\033[1;33m" : "\033[32m";
}

/* A line that wrapped could not be drawn over. */
static int room(void)
{
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return (size.ws_col > 0 ? size.ws_col : USUAL_COLUMNS) - 1;
}

static void draw(guint64 done, guint64 total, G_GNUC_UNUSED gpointer data)
{
    gint64 now = g_get_monotonic_time();
    if (now < bar.due)
        return;
    bar.due = now + NEXT_DRAW;
    int percent = (int)(100 * ((double)done / (double)total));
    int length = (int)strlen(BAR);
    g_autofree char *line = g_strdup_printf("verifying %3d%% [%-*.*s] %s of %s", percent, length,
                                            percent * length / 100, BAR, phrase_size(done).text,
                                            phrase_size(total).text);
    bar.width = MIN(MAX(bar.width, (int)strlen(line)), room());
    fprintf(stderr, "\r%-*.*s", bar.width, bar.width, line);
}

/* A job in the background would draw over whatever the user is doing. */
static bool is_in_background(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

void terminal_follow(QlAudit *audit)
{
    bar.due = g_get_monotonic_time() + FIRST_DRAW;
    if (is_terminal(stderr) && !is_in_background())
        ql_audit_set_progress_func(audit, draw, NULL);
}

void terminal_clear(void)
{
    if (bar.width > 0)
        fprintf(stderr, "\r%*s\r", bar.width, "");
    bar.width = 0;
}
