/* A subcommand's options and operands. */
#ifndef QL_CLI_ARGS_H
#define QL_CLI_ARGS_H

#include "quicklog.h"

#include <stdbool.h>

/* A list of these ends with a NULL name. */
typedef struct {
    const char *name;
    const char *value; /* what the help calls it; NULL for a flag */
    const char *help;
    bool repeats;
} Option;

typedef struct Args Args;

/* Returns what it understood even with an error, so that --json can shape the error's report. */
Args *args_parse(const Option *options, int argc, char **argv, GError **error);
/* The same options with other operands, which must outlive it. */
Args *args_with_operands(const Args *args, const GPtrArray *operands);
void args_free(Args *args);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Args, args_free)

bool args_has(const Args *args, const char *name);
const char *args_value(const Args *args, const char *name, const char *fallback);
/* These three lists end with NULL. */
const char *const *args_values(const Args *args, const char *name);
const char *const *args_operands(const Args *args);
/* All that was typed, from the subcommand's name on. */
const char *const *args_words(const Args *args);

/* Fails if the option is absent. `purpose` completes "give ...". */
QL_CHECKED bool args_require(const Args *args, const char *name, const char *purpose,
                             GError **error);
/* Leaves `number` alone if the option is absent. */
QL_CHECKED bool args_number(const Args *args, const char *name, gint64 *number, GError **error);

#endif
