/* A writer's beats. An auditor expects a daemon to go on beating, unless its last beat as a daemon
 * had no metronome. */
#ifndef QL_WRITER_BEAT_H
#define QL_WRITER_BEAT_H

#include "writer/store.h"

bool ql_beat_write(QlStore *store, GError **error);
/* Before a chain opens: a daemon's first beat, or one that is due. */
bool ql_beat_announce(QlStore *store, GError **error);
/* For each tick of the sync thread. */
bool ql_beat_if_due(QlStore *store, GError **error);
/* At a clean stop: takes back the promise of another. */
void ql_beat_last(QlStore *store);

#endif
