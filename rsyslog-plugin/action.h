/* The life of a module's actions: each gets its writer when the daemon starts, and one thread
 * passes on what the writers have to say. */
#ifndef QL_RSYSLOG_ACTION_H
#define QL_RSYSLOG_ACTION_H

#include "daemon.h"

typedef struct QlAction QlAction;
struct QlAction {
    char *state_dir; /* NULL for the default */
    GArray *choices;
    void (*poll)(QlAction *action); /* if set, is called a few times a second while it runs */

    /* NULL until the daemon has started. */
    QlWriter *writer;
    QlOutput *output;
};

/* Has the action started with the daemon. */
void ql_action_register(QlAction *action);
/* The last action of a writer closes its chains. */
void ql_action_clear(QlAction *action);

bool ql_actions_start(GError **error);

#endif
