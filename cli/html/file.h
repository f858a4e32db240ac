/* verify --html: the page's way to its file. */
#ifndef QL_CLI_HTML_FILE_H
#define QL_CLI_HTML_FILE_H

#include "../args.h"

/* Comes before the audit, which may be long. Only an earlier page may be replaced. */
QL_CHECKED bool html_check_path(const char *path, GError **error);
/* `warning` may be NULL. */
QL_CHECKED bool html_save(const char *path, const QlReport *report, const Args *args,
                          const char *warning, GError **error);
/* Replaces an earlier page, whose verdict could otherwise pass for this audit's. */
void html_withdraw(const char *path, const GError *cause);

#endif
