/* Which of a collector's files are listed, and how much of each is read. */
#include "prove/stream/files.h"

#include <glib/gstdio.h>
#include <zlib.h>

#define MOST_SLEEPS 100

static struct {
    char *dir, *path;           /* the PATH, and the one file in it */
    const char *const *appends; /* what a daemon writes during each sleep, up to a NULL */
    guint sleeps;
    bool is_unlistable, is_unreadable;
} world;

static void append(const char *text)
{
    FILE *file = fopen(world.path, "a");
    g_assert_nonnull(file);
    g_assert_cmpint(fputs(text, file), >=, 0);
    g_assert_cmpint(fclose(file), ==, 0);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __wrap_g_usleep(gulong microseconds);
GPtrArray *__real_ql_file_list(int dir, const char *path);
GPtrArray *__wrap_ql_file_list(int dir, const char *path);
ssize_t __real_ql_file_read_at(int fd, void *out, size_t size, guint64 offset);
ssize_t __wrap_ql_file_read_at(int fd, void *out, size_t size, guint64 offset);

void __wrap_g_usleep(gulong microseconds G_GNUC_UNUSED)
{
    world.sleeps++;
    g_assert_cmpuint(world.sleeps, <=, MOST_SLEEPS);
    if (world.appends && *world.appends)
        append(*world.appends++);
}

/* No mode keeps root out of a directory. */
GPtrArray *__wrap_ql_file_list(int dir, const char *path)
{
    if (!world.is_unlistable)
        return __real_ql_file_list(dir, path);
    errno = EACCES;
    return NULL;
}

/* A read that fails may still have filled the buffer. */
ssize_t __wrap_ql_file_read_at(int fd, void *out, size_t size, guint64 offset)
{
    ssize_t count = __real_ql_file_read_at(fd, out, size, offset);
    if (!world.is_unreadable)
        return count;
    errno = EIO;
    return -1;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static GPtrArray *list(char *path, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, path);
    return ql_stream_files_list(paths, error);
}

static void assert_text(const char *expected)
{
    g_autoptr(GPtrArray) files = list(world.dir, NULL);
    g_assert_nonnull(files);
    g_assert_cmpuint(files->len, ==, 1);
    world.is_unreadable = false;
    g_autoptr(QlReader) reader = ql_stream_file_open(files->pdata[0], NULL);
    g_assert_nonnull(reader);
    QlSpan text = ql_reader_peek(reader, strlen(expected) + 1);
    g_assert_cmpmem(text.data, text.length, expected, strlen(expected));
}

static void assert_refused(char *path, int cause)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) files = list(path, &error);
    g_assert_null(files);
    g_assert_nonnull(error);
    g_assert_nonnull(strstr(error->message, g_strerror(cause)));
}

static void archive_is_read_past_its_own_size(void)
{
    g_autofree char *text = g_strnfill(5000, '\n');
    gzFile archive = gzopen(world.path, "w");
    gzputs(archive, text);
    g_assert_cmpint(gzclose(archive), ==, Z_OK);
    assert_text(text);
}

static void torn_line_is_awaited(void)
{
    static const char *const appends[] = {"co", "nd\n<38>third\n", NULL};
    world.appends = appends;
    append("<38>first\n<38>se");
    assert_text("<38>first\n<38>second\n");
    g_assert_cmpuint(world.sleeps, ==, 2);
}

static void torn_line_is_given_up(void)
{
    static const char *const appends[] = {"co", NULL};
    world.appends = appends;
    append("<38>se");
    assert_text("<38>se");
    g_assert_cmpuint(world.sleeps, ==, MOST_SLEEPS);
}

static void other_text_is_not_awaited(void)
{
    append("no message");
    assert_text("no message");
    g_assert_cmpuint(world.sleeps, ==, 0);
}

static void unreadable_file_is_not_awaited(void)
{
    append("<38>se");
    world.is_unreadable = true;
    assert_text("<38>se");
    g_assert_cmpuint(world.sleeps, ==, 0);
}

static void absent_path_is_refused(void)
{
    assert_refused(world.path, ENOENT);
}

static void link_that_cannot_be_followed_is_refused(void)
{
    g_autofree char *target = g_strnfill(NAME_MAX + 1, 'x');
    g_assert_cmpint(symlink(target, world.path), ==, 0);
    assert_refused(world.dir, ENAMETOOLONG);
}

static void unlistable_directory_is_refused(void)
{
    world.is_unlistable = true;
    assert_refused(world.dir, EACCES);
}

typedef struct {
    const char *name;
    void (*run)(void);
} Case;

static void run_case(gconstpointer data)
{
    memset(&world, 0, sizeof world);
    world.dir = g_dir_make_tmp("quicklog-prove-XXXXXX", NULL);
    world.path = g_build_filename(world.dir, "messages", NULL);
    ((const Case *)data)->run();
    g_assert_true(g_unlink(world.path) == 0 || errno == ENOENT);
    g_assert_cmpint(g_rmdir(world.dir), ==, 0);
    g_free(world.path);
    g_free(world.dir);
}

#define CASE(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }

static const Case cases[] = {
    CASE(archive_is_read_past_its_own_size),
    CASE(torn_line_is_awaited),
    CASE(torn_line_is_given_up),
    CASE(other_text_is_not_awaited),
    CASE(unreadable_file_is_not_awaited),
    CASE(absent_path_is_refused),
    CASE(link_that_cannot_be_followed_is_refused),
    CASE(unlistable_directory_is_refused),
};

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/prove-stream/files/", cases[i].name, NULL);
        g_test_add_data_func(g_strdelimit(path, "_", '-'), &cases[i], run_case);
    }
    return g_test_run();
}
