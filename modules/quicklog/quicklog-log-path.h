/* The path of a destination's log, which may be built from the fields of each message. */
#ifndef QUICKLOG_LOG_PATH_H
#define QUICKLOG_LOG_PATH_H

#include <template/templates.h>

typedef struct QlLogPath QlLogPath;

/* Fails if the template does not compile, or leaves senders the choice of directory. */
QlLogPath *ql_log_path_new(const char *text, GlobalConfig *cfg, GError **error);
void ql_log_path_free(QlLogPath *path);

/* As it stands in the configuration. */
const char *ql_log_path_text(const QlLogPath *path);

/* Where `msg` goes: always under the template's fixed directory. The result may be one of the
 * thread's scratch buffers. */
const char *ql_log_path_expand(QlLogPath *path, LogMessage *msg, const LogTemplateOptions *options);

#endif
