#include "io/anchorfile.h"

#include "crypto/secret.h"
#include "io/typed.h"

#include <stdio.h>
#include <sys/file.h>

static bool is_still_named(int fd, const char *path)
{
    struct stat held;
    struct stat named;
    return fstat(fd, &held) == 0 && lstat(path, &named) == 0 && held.st_ino == named.st_ino &&
           held.st_dev == named.st_dev;
}

/* The draft is the lock too, so an anchor that cannot be written fails before the audit. */
static bool lock_draft(QlAnchorFile *file, GError **error)
{
    g_auto(QlFd) fd =
        open(file->draft_path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd < 0)
        return ql_fail_errno(error, "cannot write the anchor's draft %s", file->draft_path);
    bool is_locked = flock(fd, LOCK_EX | LOCK_NB) == 0;
    if (!is_locked && errno != EWOULDBLOCK)
        return ql_fail_errno(error, "cannot lock %s", file->draft_path);
    if (!is_locked || !is_still_named(fd, file->draft_path))
        return ql_fail(error, QL_ERROR_BUSY,
                       "another audit is using the anchor %s; wait for it, or give each its own",
                       file->path);
    file->draft = ql_fd_steal(&fd);
    return true;
}

static QlSpan drop_blank_lines(char *text)
{
    size_t kept = 0;
    for (const char *at = text; *at; at++)
        if (*at != '\n' || (kept > 0 && text[kept - 1] != '\n'))
            text[kept++] = *at;
    return ql_span(text, kept);
}

static bool load(QlAnchorFile *file, GError **error)
{
    struct stat status;
    g_auto(QlFd) fd = ql_file_open(AT_FDCWD, file->path, &status);
    if (fd < 0)
        return errno == ENOENT || ql_fail_errno(error, "cannot read the anchor %s", file->path);
    char *text = ql_typed_read(fd, G_MAXSIZE, error);
    file->anchor = text ? ql_anchor_parse(drop_blank_lines(text), error) : NULL;
    ql_secret_free(text);
    if (!file->anchor)
        g_prefix_error(error, "cannot use the anchor %s: ", file->path);
    return file->anchor != NULL;
}

QlAnchorFile *ql_anchor_file_open(const char *path, GError **error)
{
    g_autoptr(QlAnchorFile) file = g_new0(QlAnchorFile, 1);
    file->path = ql_file_canonical(path);
    file->draft_path = g_strconcat(file->path, ".draft", NULL);
    file->draft = -1;
    return lock_draft(file, error) && load(file, error) ? g_steal_pointer(&file) : NULL;
}

bool ql_anchor_file_save(QlAnchorFile *file, const QlAnchor *anchor, GError **error)
{
    g_autoptr(GString) text = ql_anchor_write(anchor);
    if (ftruncate(file->draft, 0) != 0 ||
        !ql_file_write(file->draft, ql_span(text->str, text->len)) || fsync(file->draft) != 0 ||
        rename(file->draft_path, file->path) != 0)
        return ql_fail_errno(error, "cannot write the anchor %s", file->path);
    ql_fd_clear(&file->draft);
    file->draft = -1;
    return ql_file_sync_parent(file->path) ||
           ql_fail_errno(error, "cannot sync the anchor %s", file->path);
}

void ql_anchor_file_close(QlAnchorFile *file)
{
    if (file->draft >= 0)
        unlink(file->draft_path);
    ql_fd_clear(&file->draft);
    g_clear_pointer(&file->anchor, ql_anchor_free);
    g_free(file->draft_path);
    g_free(file->path);
    g_free(file);
}
