/* The quicklog() parser, which tags messages for their way to a collector. */
#ifndef QUICKLOG_TAGGER_H
#define QUICKLOG_TAGGER_H

#include <quicklog.h>

#include <logpipe.h>

typedef struct {
    char *state_dir, *name;
    QlSettings *settings;
} QlTaggerOptions;

/* Touches no file. `options` receives the parser's own, for the grammar to fill in. */
LogPipe *ql_tagger_new(GlobalConfig *cfg, QlTaggerOptions **options);

#endif
