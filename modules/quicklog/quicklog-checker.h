/* The quicklog-verify() parser, which checks tagged messages at a collector. */
#ifndef QUICKLOG_CHECKER_H
#define QUICKLOG_CHECKER_H

#include <logpipe.h>

#define QL_CHECKER_MOST_SECONDS (30 * 24 * 60 * 60)

typedef struct {
    char *state_dir;
    guint gap_timeout, max_silence;
} QlCheckerOptions;

/* Touches no file. `options` receives the parser's own, for the grammar to fill in. */
LogPipe *ql_checker_new(GlobalConfig *cfg, QlCheckerOptions **options);

#endif
