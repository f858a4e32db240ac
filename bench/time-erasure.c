/* Preloaded into syslog-ng, times each message from the destination's queue() to the return of
 * ql_output_write(), by which its key is gone. At exit, writes the nanoseconds, as 32-bit numbers,
 * to the file that QUICKLOG_BENCH_TIMES names. */
#include <quicklog.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MOST_MESSAGES (1 << 24)
#define MODULE_NAME "quicklog"

static guint32 times[MOST_MESSAGES];
static _Atomic size_t count;
static _Thread_local gint64 began;

static gint64 now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static gboolean is_in_module(const void *address)
{
    static _Thread_local const void *ours, *other;
    Dl_info info;
    if (address != ours && address != other) {
        const char *name = dladdr(address, &info) ? strrchr(info.dli_fname, '/') : NULL;
        *(name && strstr(name, MODULE_NAME) ? &ours : &other) = address;
    }
    return address == ours;
}

/* The first thing that queue() calls. */
QL_API GString *scratch_buffers_alloc_and_mark(void *marker);
GString *scratch_buffers_alloc_and_mark(void *marker)
{
    static _Thread_local GString *(*real)(void *);
    if (!real)
        *(void **)&real = dlsym(RTLD_NEXT, "scratch_buffers_alloc_and_mark");
    if (began == 0 && is_in_module(__builtin_return_address(0)))
        began = now();
    return real(marker);
}

QlWriteResult ql_output_write(QlOutput *output, QlBatch *batch, const char *path, const char *text,
                              gsize length, gpointer ticket)
{
    static _Thread_local __typeof__(ql_output_write) *real;
    if (!real)
        *(void **)&real = dlsym(dlopen("libquicklog.so.0", RTLD_LAZY | RTLD_NOLOAD), __func__);
    QlWriteResult result = real(output, batch, path, text, length, ticket);
    gint64 taken = now() - began;
    size_t index = began > 0 && result == QL_WRITE_SEALED ? count++ : MOST_MESSAGES;
    if (index < MOST_MESSAGES)
        times[index] = (guint32)MIN(taken, G_MAXUINT32);
    began = 0;
    return result;
}

static __attribute__((destructor)) void write_times(void)
{
    const char *path = getenv("QUICKLOG_BENCH_TIMES");
    FILE *file = path && count > 0 ? fopen(path, "wbe") : NULL;
    if (file &&
        (fwrite(times, sizeof *times, MIN(count, MOST_MESSAGES), file) == 0 || fclose(file)))
        perror(path);
}
