/* A command that the user gave, run with no shell and with a deadline. One runs at a time. */
#ifndef QL_CLI_CHILD_H
#define QL_CLI_CHILD_H

#include "args.h"

typedef struct {
    char **words;
    char **environment;        /* NULL for ours */
    int input, output, errors; /* -1 for /dev/null */
    int reading;               /* a descriptor of ours that must end at the deadline, or -1 */
    gint64 seconds;
} ChildPlan;

/* Splits an option's value as a shell would, but expands nothing. Leaves `words` alone if absent.
 */
QL_CHECKED bool child_parse(const Args *args, const char *name, GStrv *words, GError **error);
QL_CHECKED bool child_start(const ChildPlan *plan, GError **error);
/* Fails unless it exits with 0 in time. */
QL_CHECKED bool child_wait(const ChildPlan *plan, GError **error);

#endif
