/* The thread that digests old rotations, so that no message waits for that. */
#ifndef QL_WRITER_ADOPT_THREAD_H
#define QL_WRITER_ADOPT_THREAD_H

#include "writer/adoption.h"

void ql_adopt_thread_request(QlStore *store, QlAdoptionJob *job);

GThread *ql_adopt_thread_start(QlStore *store, GError **error);
/* Waits for the job in hand. The others are left for their chains' closes. */
void ql_adopt_thread_stop(QlStore *store, GThread *thread);

#endif
