/* Lists that people type, and save with any editor. */
#ifndef QL_CLI_TYPED_H
#define QL_CLI_TYPED_H

#include <quicklog.h>
#include <stdbool.h>

QL_CHECKED bool typed_read(const char *path, GString *bytes, GError **error);
/* Each line, without its end and its leading blanks. A comment's is empty. */
GStrv typed_lines(const char *bytes, gsize length, GError **error);
const char *typed_skip_blanks(const char *text);

#endif
