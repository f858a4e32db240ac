/* The quicklog() destination. */
#ifndef QUICKLOG_DESTINATION_H
#define QUICKLOG_DESTINATION_H

#include "quicklog-options.h"

/* Touches no file. `options` receives the destination's own, for the grammar to fill in. */
LogDriver *ql_destination_new(GlobalConfig *cfg, QlOptions **options);

#endif
