#include "scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct Scratch {
    char *path;
    pid_t janitor;
    int leash; /* the janitor starts work when this closes */
};

static int remove_one(const char *path, G_GNUC_UNUSED const struct stat *status,
                      G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *where)
{
    return remove(path) == 0 || errno == ENOENT ? 0 : -1;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

/* Outlasts the signals that end a whole job or service, and holds no pipe of the caller's open. */
G_GNUC_NORETURN static void be_janitor(Scratch *scratch, const int leash[static 2])
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setsid();
    close(leash[1]);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        close(fd);
    char byte;
    while (read(leash[0], &byte, 1) < 0 && errno == EINTR)
        continue;
    remove_tree(scratch->path);
    g_free(scratch->path);
    g_free(scratch);
    _exit(EXIT_SUCCESS);
}

static gboolean hire_janitor(Scratch *scratch)
{
    int leash[2];
    if (pipe2(leash, O_CLOEXEC) != 0)
        return FALSE;
    scratch->janitor = fork();
    if (scratch->janitor == 0)
        be_janitor(scratch, leash);
    close(leash[0]);
    scratch->leash = leash[1];
    return scratch->janitor > 0;
}

/* Reports give canonical paths, in which this one must be found again. */
static char *make_directory(void)
{
    g_autofree char *parent = realpath(g_get_tmp_dir(), NULL);
    g_autofree char *path = parent ? g_build_filename(parent, "quicklog.XXXXXX", NULL) : NULL;
    return path && g_mkdtemp(path) ? g_steal_pointer(&path) : NULL;
}

Scratch *scratch_new(GError **error)
{
    g_autoptr(Scratch) scratch = g_new(Scratch, 1);
    *scratch = (Scratch){make_directory(), .janitor = -1, .leash = -1};
    if (scratch->path && hire_janitor(scratch))
        return g_steal_pointer(&scratch);
    g_set_error(error, QL_ERROR, QL_ERROR_IO,
                "cannot make a temporary directory in %s: %s; set TMPDIR to another place",
                g_get_tmp_dir(), g_strerror(errno));
    return NULL;
}

char *scratch_vacate(const Scratch *scratch, const char *name)
{
    char *path = g_build_filename(scratch->path, name, NULL);
    remove_tree(path);
    return path;
}

void scratch_free(Scratch *scratch)
{
    if (scratch->path)
        remove_tree(scratch->path);
    if (scratch->leash >= 0)
        close(scratch->leash);
    if (scratch->janitor > 0)
        waitpid(scratch->janitor, NULL, 0);
    g_free(scratch->path);
    g_free(scratch);
}
