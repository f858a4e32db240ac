#include "seal-input.h"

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
} Sealer;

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

static void take_signals(Sealer *sealer)
{
    struct signalfd_siginfo info;
    while (read(sealer->signals, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGHUP)
            ql_writer_reopen(sealer->writer);
        else
            sealer->stopped = true;
    }
}

static void take_writer_events(Sealer *sealer)
{
    for (char *problem; (problem = ql_writer_take_problem(sealer->writer)); g_free(problem))
        print_problem("%s", problem);
    while (ql_writer_take_ticket(sealer->writer))
        sealer->waiting--;
}

static void seal_line(const char *line, gsize length, gpointer data)
{
    Sealer *sealer = data;
    QlWriteResult result =
        ql_output_write(sealer->output, sealer->batch, sealer->log, line, length, sealer);
    sealer->waiting += result == QL_WRITE_WAITING;
    sealer->dropped += result == QL_WRITE_DROPPED;
}

/* A read takes all that a pipe holds, so each one ends at a pause and is worth a write. */
static gssize read_input(Sealer *sealer)
{
    gssize count = lines_read(sealer->lines, STDIN_FILENO);
    if (count < 0 && errno != EINTR && errno != EAGAIN)
        sealer->failure = errno;
    sealer->input_ended = count == 0 || sealer->failure != 0;
    if (sealer->input_ended)
        lines_finish(sealer->lines);
    ql_batch_flush(sealer->batch);
    return count;
}

static bool wants_input(const Sealer *sealer)
{
    return !sealer->input_ended && sealer->waiting == 0;
}

static void step(Sealer *sealer)
{
    struct pollfd watched[] = {{sealer->signals, POLLIN}, {STDIN_FILENO, POLLIN}};
    bool reading = wants_input(sealer);
    if (poll(watched, reading ? 2 : 1, reading ? IDLE_MILLISECONDS : WAITING_MILLISECONDS) < 0 &&
        errno != EINTR) {
        sealer->failure = errno;
        sealer->stopped = true;
    }
    /* Signals first, so that a line sent after a SIGHUP goes to the new file. */
    if (watched[0].revents)
        take_signals(sealer);
    if (watched[1].revents && !sealer->stopped)
        read_input(sealer);
    take_writer_events(sealer);
}

/* What a pipe or a socket holds now would go with us, and its sender counts it as delivered. */
static void drain_input(Sealer *sealer)
{
    struct stat input;
    int queued = 0;
    if (fstat(STDIN_FILENO, &input) != 0 || S_ISREG(input.st_mode) ||
        ioctl(STDIN_FILENO, FIONREAD, &queued) != 0)
        return;
    for (gssize left = queued, count = 1; left > 0 && count > 0 && wants_input(sealer);
         left -= count)
        count = read_input(sealer);
}

static bool seal_until_stopped(Sealer *sealer, GError **error)
{
    g_autoptr(QlBatch) batch = sealer->batch = ql_batch_new();
    g_autoptr(Lines) lines = sealer->lines = lines_new(seal_line, sealer, sealer->encrypts);
    take_writer_events(sealer);
    if (isatty(STDIN_FILENO))
        print_problem("sealing what you type to %s; end with Ctrl-D", sealer->log);
    while (!sealer->stopped && (!sealer->input_ended || sealer->waiting > 0))
        step(sealer);
    drain_input(sealer);
    lines_finish(lines);
    ql_batch_flush(batch);
    if (sealer->failure != 0)
        return fail(error, QL_ERROR_IO, "cannot read standard input: %s",
                    g_strerror(sealer->failure));
    return sealer->dropped == 0 ||
           fail(error, QL_ERROR_IO, "%s did not reach %s",
                phrase_count(sealer->dropped, "line", "lines").text, sealer->log);
}

static bool use_writer(Sealer *sealer, const QlSettings *settings, GError **error)
{
    sealer->encrypts = ql_settings_get(settings, QL_SET_CIPHER) != QL_CIPHER_NONE;
    sealer->output = ql_output_new(sealer->writer, settings);
    bool done = ql_writer_check(sealer->writer, settings, error) &&
                ql_output_open(sealer->output, sealer->log, error) &&
                seal_until_stopped(sealer, error);
    take_writer_events(sealer);
    ql_output_free(sealer->output);
    return ql_writer_close(sealer->writer, NULL, done ? error : NULL) && done;
}

bool seal_input(const char *state_dir, const QlSettings *settings, const char *log, GError **error)
{
    Sealer sealer = {.log = log, .signals = watch_signals()};
    if (sealer.signals < 0)
        return fail(error, QL_ERROR_IO, "cannot watch for signals: %s", g_strerror(errno));
    sealer.writer = ql_writer_open(state_dir, error);
    bool done = sealer.writer && use_writer(&sealer, settings, error);
    close(sealer.signals);
    return done;
}
