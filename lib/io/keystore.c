/* Reads and writes key files, through secret memory alone. A key may also be read from a pipe. */
#include "io/keystore.h"

#include "crypto/secret.h"
#include "format/keyfile.h"
#include "io/typed.h"

QlKey *ql_key_load(const char *path, GError **error)
{
    g_auto(QlFd) fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        ql_fail_errno(error, "cannot read the key file %s", path);
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    char *text = ql_typed_read(fd, QL_KEYFILE_MAX, &cause);
    QlKey *key = text ? ql_keyfile_parse(ql_span_of(text), &cause) : NULL;
    ql_secret_free(text);
    if (!key && cause->code == QL_ERROR_IO)
        ql_fail(error, QL_ERROR_IO, "cannot read the key file %s: %s", path, cause->message);
    else if (!key)
        ql_fail(error, QL_ERROR_KEY, "%s: %s", path, cause->message);
    return key;
}

gboolean ql_key_save(const QlKey *key, const char *path, GError **error)
{
    g_auto(QlFd) fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 && errno == EEXIST)
        return ql_fail(error, QL_ERROR_USAGE,
                       "%s exists, and a key is never overwritten; give a new file name", path);
    if (fd < 0)
        return ql_fail_errno(error, "cannot write the key to %s", path);
    char *text = ql_secret_new(QL_KEYFILE_MAX);
    bool written = fchmod(fd, key->kind == QL_KEY_PUBLIC ? 0644 : 0600) == 0 &&
                   ql_file_write(fd, ql_span(text, ql_keyfile_write(key, text))) && fsync(fd) == 0;
    if (!written) {
        ql_fail_errno(error, "cannot write the key to %s", path);
        unlink(path);
    }
    ql_file_sync_parent(path);
    ql_secret_free(text);
    return written;
}

bool ql_keystore_open_to_erase(const char *path, QlFd *fd, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    *fd = open(path, O_WRONLY | O_CLOEXEC);
    return *fd >= 0 || ql_fail(error, QL_ERROR_IO,
                               "%s could not be erased afterwards: %s; make it writable, "
                               "or give it through a pipe",
                               path, g_strerror(errno));
}

bool ql_keystore_blank(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    g_autofree uint8_t *zeros = g_malloc0((size_t)status.st_size + 1);
    return ql_file_write(fd, ql_span(zeros, (size_t)status.st_size)) && fsync(fd) == 0;
}

bool ql_keystore_erase(int fd, const char *path, GError **error)
{
    if (fd < 0)
        return true;
    g_autofree char *real = ql_file_canonical(path);
    if (!ql_keystore_blank(fd))
        return ql_fail_errno(error, "the key is taken in, but you must erase %s yourself", path);
    unlink(real);
    return true;
}
