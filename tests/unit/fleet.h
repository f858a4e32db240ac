/* Senders of one fleet, and the lines that a collector would get from them. */
#ifndef QL_TESTS_FLEET_H
#define QL_TESTS_FLEET_H

#include "quicklog.h"

#include <stdbool.h>

typedef struct {
    char *dir;
    QlKey *key;
    QlOutbox *outbox;
    GPtrArray *lines; /* of strings, each with its LF */
} Fleet;

Fleet *fleet_new(void);
void fleet_free(Fleet *fleet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fleet, fleet_free)

/* Makes the host's state directory, unless it has one, and returns its path. */
char *fleet_state(const Fleet *fleet, const char *host);
QlStream *fleet_open(const Fleet *fleet, const char *host, QlMode mode, guint checkpoint_every);
/* Adds the first `count` messages of the outbox to the lines. */
void fleet_collect(Fleet *fleet, guint count);
void fleet_send(Fleet *fleet, QlStream *stream, const char *host, guint count);
void fleet_stop(Fleet *fleet, QlStream *stream);

/* Moves each line by up to `reach` places, and sends about one in `copy_one_in` again. */
GPtrArray *lines_jumbled(const GPtrArray *lines, guint reach, guint copy_one_in);
QlReport *fleet_verify(const Fleet *fleet, const GPtrArray *lines);

#endif
