/* Options whose values are times. Each leaves its result alone if the option is absent. */
#ifndef QL_CLI_TIME_OPTIONS_H
#define QL_CLI_TIME_OPTIONS_H

#include "args.h"

QL_CHECKED bool option_time(const Args *args, const char *name, gint64 *time, GError **error);
/* Refuses zero. */
QL_CHECKED bool option_duration(const Args *args, const char *name, gint64 *seconds,
                                GError **error);
/* Refuses one that is before a --since with no glob. */
QL_CHECKED bool option_until(const Args *args, gint64 *until, GError **error);
/* One value of --since. `glob` gets NULL if it has none. */
QL_CHECKED bool option_window(const char *text, char **glob, gint64 *time, GError **error);

#endif
