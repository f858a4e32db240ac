/* Seals a past that ends an hour ago, under a clock of its own.
 * Usage: simulate-history STATE DIR LOGS FILES MINUTES. Each log, DIR/N.log, gets a line a minute,
 * and is rotated after every MINUTES of them until it has FILES files. */
#include <quicklog.h>

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define REPLACES_LIBC __attribute__((visibility("default")))
/* Just too long for the writer to seal without a beat. */
#define MINUTE 61

static _Atomic time_t simulated;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
REPLACES_LIBC time_t time(time_t *out)
{
    if (out)
        *out = simulated;
    return simulated;
}

REPLACES_LIBC int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (clock != CLOCK_REALTIME || simulated == 0)
        return (int)syscall(SYS_clock_gettime, clock, now);
    *now = (struct timespec){simulated};
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void write_lines(QlOutput *output, const GPtrArray *logs)
{
    g_autoptr(QlBatch) batch = ql_batch_new();
    for (guint i = 0; i < logs->len; i++) {
        g_autofree char *line =
            g_strdup_printf("%lld web1 cron[%u]: session opened\n", (long long)simulated, i);
        if (ql_output_write(output, batch, logs->pdata[i], line, strlen(line), NULL) !=
            QL_WRITE_SEALED)
            g_error("cannot seal to %s", (const char *)logs->pdata[i]);
    }
}

static void rotate(const GPtrArray *logs, guint64 number)
{
    for (guint i = 0; i < logs->len; i++) {
        const char *log = logs->pdata[i];
        g_autofree char *rotated = g_strdup_printf("%s.%" G_GUINT64_FORMAT, log, number);
        /* As logrotate's `create` does. The writer would wait for that. */
        if (rename(log, rotated) != 0 || !g_close(creat(log, 0600), NULL))
            g_error("cannot rotate %s", log);
    }
}

static void write_files(QlWriter *writer, const GPtrArray *logs, guint64 files, guint64 minutes)
{
    g_autoptr(QlSettings) settings = ql_settings_new();
    QlOutput *output = ql_output_new(writer, settings);
    for (guint64 left = files; left > 0; left--) {
        for (guint64 i = 0; i < minutes; i++) {
            simulated += MINUTE;
            write_lines(output, logs);
        }
        if (left > 1)
            rotate(logs, left - 1);
        ql_writer_reopen(writer);
    }
    ql_output_free(output);
}

int main(int argc, char **argv)
{
    guint64 numbers[3];
    for (int i = 0; i < 3; i++)
        if (argc != 6 ||
            !g_ascii_string_to_unsigned(argv[3 + i], 10, 1, 100000, &numbers[i], NULL)) {
            g_printerr("usage: simulate-history STATE DIR LOGS FILES MINUTES\n");
            return 2;
        }
    guint64 files = numbers[1];
    guint64 minutes = numbers[2];
    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < numbers[0]; i++)
        g_ptr_array_add(logs, g_strdup_printf("%s/%u.log", argv[2], i));
    simulated = g_get_real_time() / G_USEC_PER_SEC - 3600 - (time_t)(files * minutes * MINUTE);

    g_autoptr(GError) error = NULL;
    g_autofree char *key = g_build_filename(argv[2], "audit.key", NULL);
    QlWriter *writer =
        ql_state_init(argv[1], key, "b", NULL, &error) ? ql_writer_open(argv[1], &error) : NULL;
    if (writer)
        write_files(writer, logs, files, minutes);
    if (!writer || !ql_writer_close(writer, NULL, &error))
        g_error("%s", error->message);
    return 0;
}
