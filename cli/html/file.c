#include "file.h"

#include "../fail.h"
#include "page.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_page(const char *path)
{
    char start[sizeof PAGE_SIGNATURE] = "";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    size_t length = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return length == strlen(PAGE_SIGNATURE) && g_str_equal(start, PAGE_SIGNATURE);
}

bool html_check_path(const char *path, GError **error)
{
    g_autofree char *dir = g_path_get_dirname(path);
    if (access(dir, W_OK | X_OK) != 0)
        return fail(error, QL_ERROR_IO, "--html: cannot write in %s: %s", dir, g_strerror(errno));
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT ||
               fail(error, QL_ERROR_IO, "--html: cannot write %s: %s", path, g_strerror(errno));
    return (S_ISREG(status.st_mode) && (status.st_size == 0 || is_page(path))) ||
           fail(error, QL_ERROR_USAGE,
                "--html: %s exists, and is not an earlier report; name a new file", path);
}

/* The page quotes logs, so it starts as its owner's alone. */
static bool write_page(const char *path, const GString *page, GError **error)
{
    return g_file_set_contents_full(path, page->str, (gssize)page->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

/* If not even that fits, no page is better than the old one. */
void html_withdraw(const char *path, const GError *cause)
{
    g_autoptr(GString) page = page_of_error(cause);
    if (is_page(path) && !write_page(path, page, NULL))
        unlink(path);
}

bool html_save(const char *path, const QlReport *report, const Args *args, const char *warning,
               GError **error)
{
    g_autoptr(GString) page = page_of_report(report, args, warning);
    g_autoptr(GError) cause = NULL;
    return write_page(path, page, &cause) ||
           fail(error, QL_ERROR_IO, "--html: cannot write %s, whose verdict is %s: %s", path,
                ql_verdict_name(report->verdict), cause->message);
}
