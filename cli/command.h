#ifndef QL_CLI_COMMAND_H
#define QL_CLI_COMMAND_H

#include "args.h"

/* The other exit codes are those of QlVerdict. */
enum { EXIT_ERROR = 2 };

typedef struct {
    const char *name, *summary;
    const char *usage, *description;
    const Option *options;
    bool takes_operands;
    bool reports_on_stderr; /* because stdout carries something else */
    /* Returns the exit code, which is EXIT_ERROR exactly when it sets `error`. */
    int (*run)(const Args *args, GError **error);
} Command;

extern const Command init_command, seal_command, verify_command, cat_command, watch_command,
    export_command, extract_command, status_command, tree_command, prune_command, key_command;

/* Rows that several commands share. */
#define STATE_OPTION "state", "DIR", "the state directory [" QL_DEFAULT_STATE_DIR "]"
#define JSON_OPTION "json", NULL, "report as one JSON object"

#endif
