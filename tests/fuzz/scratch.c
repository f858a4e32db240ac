#include "scratch.h"

#include "io/file.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static char *root;

int scratch_file(QlSpan bytes)
{
    int fd = memfd_create("input", MFD_CLOEXEC);
    g_assert_true(fd >= 0 && ql_file_write(fd, bytes));
    return fd;
}

static int remove_below(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, struct FTW *where)
{
    return where->level > 0 ? remove(path) : 0;
}

static void empty_root(void)
{
    g_assert_no_errno(nftw(root, remove_below, 16, FTW_DEPTH | FTW_PHYS));
}

static void remove_root(void)
{
    empty_root();
    g_assert_no_errno(rmdir(root));
}

const char *scratch_dir(void)
{
    if (!root) {
        g_autofree char *made = g_dir_make_tmp("quicklog-fuzz-XXXXXX", NULL);
        root = made ? ql_file_resolve(made) : NULL;
        g_assert_true(root && atexit(remove_root) == 0);
    }
    empty_root();
    return root;
}

bool scratch_put(const char *name, QlSpan bytes)
{
    if (strstr(name, ".."))
        return false;
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_mkdir_with_parents(parent, 0700) != 0)
        return false;
    g_auto(QlFd) fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return fd >= 0 && ql_file_write(fd, bytes);
}
