#include "pump.h"

#include "fail.h"
#include "lines.h"
#include "print.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

/* How often the writer is asked for problems and for tickets. */
#define IDLE_MILLISECONDS 1000
#define WAITING_MILLISECONDS 50

typedef struct {
    const char *log;
    int signals;
    QlWriter *writer;
    QlOutput *output;
    QlBatch *batch;
    Lines *lines;
    guint64 waiting; /* lines whose tickets are out; nothing is read while there are any */
    guint64 dropped;
    bool encrypts, input_ended, stopped;
    int failure; /* the errno that ended the input */
} Pump;

/* Must come before the writer starts its thread, which inherits the mask. */
static int watch_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    /* Sealing goes on if nobody reads our messages any more. */
    if (signal(SIGPIPE, SIG_IGN) == SIG_ERR || sigprocmask(SIG_BLOCK, &set, NULL) != 0)
        return -1;
    return signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
}

static void take_signals(Pump *pump)
{
    struct signalfd_siginfo info;
    while (read(pump->signals, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGHUP)
            ql_writer_reopen(pump->writer);
        else
            pump->stopped = true;
    }
}

static void take_news(Pump *pump)
{
    for (char *problem; (problem = ql_writer_take_problem(pump->writer)); g_free(problem))
        print_problem("%s", problem);
    while (ql_writer_take_ticket(pump->writer))
        pump->waiting--;
}

static void seal_line(const char *line, gsize length, gpointer data)
{
    Pump *pump = data;
    QlWriteResult result =
        ql_output_write(pump->output, pump->batch, pump->log, line, length, pump);
    pump->waiting += result == QL_WRITE_WAITING;
    pump->dropped += result == QL_WRITE_DROPPED;
}

/* A read takes all that a pipe holds, so each one ends at a pause and is worth a write. */
static gssize read_input(Pump *pump)
{
    gssize count = lines_read(pump->lines, STDIN_FILENO);
    if (count < 0 && errno != EINTR && errno != EAGAIN)
        pump->failure = errno;
    pump->input_ended = count == 0 || pump->failure != 0;
    if (pump->input_ended)
        lines_finish(pump->lines);
    ql_batch_flush(pump->batch);
    return count;
}

static bool wants_input(const Pump *pump)
{
    return !pump->input_ended && pump->waiting == 0;
}

static void step(Pump *pump)
{
    struct pollfd watched[] = {{pump->signals, POLLIN}, {STDIN_FILENO, POLLIN}};
    bool reading = wants_input(pump);
    if (poll(watched, reading ? 2 : 1, reading ? IDLE_MILLISECONDS : WAITING_MILLISECONDS) < 0 &&
        errno != EINTR) {
        pump->failure = errno;
        pump->stopped = true;
    }
    /* Signals first, so that a line sent after a SIGHUP goes to the new file. */
    if (watched[0].revents)
        take_signals(pump);
    if (watched[1].revents && !pump->stopped)
        read_input(pump);
    take_news(pump);
}

/* What a pipe or a socket holds now would go with us, and its sender counts it as delivered. */
static void drain_input(Pump *pump)
{
    struct stat input;
    int queued = 0;
    if (fstat(STDIN_FILENO, &input) != 0 || S_ISREG(input.st_mode) ||
        ioctl(STDIN_FILENO, FIONREAD, &queued) != 0)
        return;
    for (gssize left = queued, count = 1; left > 0 && count > 0 && wants_input(pump); left -= count)
        count = read_input(pump);
}

static bool seal_input(Pump *pump, GError **error)
{
    g_autoptr(QlBatch) batch = pump->batch = ql_batch_new();
    g_autoptr(Lines) lines = pump->lines = lines_new(seal_line, pump, pump->encrypts);
    take_news(pump);
    if (isatty(STDIN_FILENO))
        print_problem("sealing what you type to %s; end with Ctrl-D", pump->log);
    while (!pump->stopped && (!pump->input_ended || pump->waiting > 0))
        step(pump);
    drain_input(pump);
    lines_finish(lines);
    ql_batch_flush(batch);
    if (pump->failure != 0)
        return fail(error, QL_ERROR_IO, "cannot read standard input: %s",
                    g_strerror(pump->failure));
    return pump->dropped == 0 || fail(error, QL_ERROR_IO, "%s did not reach %s",
                                      phrase_count(pump->dropped, "line", "lines").text, pump->log);
}

static bool use_writer(Pump *pump, const QlSettings *settings, GError **error)
{
    pump->encrypts = ql_settings_get(settings, QL_SET_CIPHER) != QL_CIPHER_NONE;
    pump->output = ql_output_new(pump->writer, settings);
    bool done = ql_writer_check(pump->writer, settings, error) &&
                ql_output_open(pump->output, pump->log, error) && seal_input(pump, error);
    take_news(pump);
    ql_output_free(pump->output);
    return ql_writer_close(pump->writer, NULL, done ? error : NULL) && done;
}

bool pump_run(const char *state_dir, const QlSettings *settings, const char *log, GError **error)
{
    Pump pump = {.log = log, .signals = watch_signals()};
    if (pump.signals < 0)
        return fail(error, QL_ERROR_IO, "cannot watch for signals: %s", g_strerror(errno));
    pump.writer = ql_writer_open(state_dir, error);
    bool done = pump.writer && use_writer(&pump, settings, error);
    close(pump.signals);
    return done;
}
