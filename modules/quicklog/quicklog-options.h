/* What the configuration says about one destination. The grammar fills it in. */
#ifndef QUICKLOG_OPTIONS_H
#define QUICKLOG_OPTIONS_H

#include "quicklog-log-path.h"

#include <quicklog.h>

#include <driver.h>
#include <file-perms.h>
#include <logwriter.h>

typedef struct {
    QlLogPath *path;
    char *state_dir;
    QlSettings *settings;
    LogWriterOptions writer;
    FilePermOptions permissions;
    int create_dirs; /* -1 until it is given or inherited */
    gboolean overwrites, makes_symlink;
} QlOptions;

void ql_options_init(QlOptions *options);
void ql_options_clear(QlOptions *options);

/* Fails, with the reason, on an option of file() that a sealed log cannot have. */
QL_CHECKED gboolean ql_options_check(const QlOptions *options, LogDestDriver *driver,
                                     GError **error);

/* Inherits from the global options, which may stand later in the file, and completes `settings`. */
QL_CHECKED gboolean ql_options_resolve(QlOptions *options, LogDestDriver *driver, GError **error);

#endif
