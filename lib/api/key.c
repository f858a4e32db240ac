/* Reads an audit key from a file or a pipe, through secret memory alone. */
#include "crypto/secret.h"
#include "format/keyfile.h"
#include "io/file.h"

static ssize_t read_all(int fd, char *out, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t count = read(fd, out + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            break;
        else if (errno != EINTR)
            return -1;
    }
    return (ssize_t)done;
}

QlKey *ql_key_load(const char *path, GError **error)
{
    g_auto(QlFd) fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    char *text = ql_secret_new(QL_KEYFILE_MAX + 1);
    ssize_t length = fd < 0 ? -1 : read_all(fd, text, QL_KEYFILE_MAX + 1);
    QlKey *key = NULL;
    if (length < 0) {
        ql_fail_errno(error, "cannot read the key file %s", path);
    } else {
        key = ql_keyfile_parse(ql_span(text, (size_t)length), error);
        if (!key)
            g_prefix_error(error, "%s: ", path);
    }
    ql_secret_free(text);
    return key;
}
