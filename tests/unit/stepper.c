#include "stepper.h"

#include "host.h"
#include "io/file.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#define CANNOT_TRACE 77

void stepper_begin(void)
{
    if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
        _exit(CANNOT_TRACE);
    raise(SIGSTOP);
}

void stepper_end(void)
{
    raise(SIGSTOP);
}

static int wait_for(pid_t child)
{
    int status;
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    return status;
}

static bool step(pid_t child)
{
    g_assert_no_errno((int)ptrace(PTRACE_SINGLESTEP, child, NULL, NULL));
    int status = wait_for(child);
    g_assert_true(WIFSTOPPED(status));
    return WSTOPSIG(status) == SIGTRAP;
}

static GPtrArray *trace(pid_t child, const char *dir, const char *path, size_t size)
{
    g_auto(QlFd) fd = open(path, O_RDONLY);
    void *watched = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    g_assert_true(watched != MAP_FAILED);
    GPtrArray *states = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    g_autofree uint8_t *last = g_malloc0(size);
    do {
        if (memcmp(last, watched, size) == 0)
            continue;
        memcpy(last, watched, size);
        g_ptr_array_add(states, files_read(dir));
    } while (step(child));
    munmap(watched, size);
    return states;
}

GPtrArray *stepper_run(void (*run)(gpointer data), gpointer data, const char *dir, const char *path,
                       size_t size)
{
    pid_t child = fork();
    if (child == 0) {
        run(data);
        _exit(0);
    }
    int status = wait_for(child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_TRACE) {
        g_test_skip("this machine does not allow ptrace");
        return NULL;
    }
    GPtrArray *states = trace(child, dir, path, size);
    g_assert_no_errno((int)ptrace(PTRACE_DETACH, child, NULL, NULL));
    g_assert_cmpint(wait_for(child), ==, 0);
    return states;
}

void stepper_restore(GHashTable *files)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (gpointer path, bytes; g_hash_table_iter_next(&each, &path, &bytes);)
        file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}
