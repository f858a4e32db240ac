/* Puts in the ledger the digests of the rotated files that a log's first chain has announced. */
#ifndef QL_WRITER_ADOPTION_H
#define QL_WRITER_ADOPTION_H

#include "state/slot.h"
#include "writer/store.h"

typedef struct QlAdoptionJob QlAdoptionJob;

/* For the open chain of this slot, which has a plan. `is_resumed` if it may have been begun. */
QlAdoptionJob *ql_adoption_new(QlStore *store, const char *log, const QlSlotHeader *header,
                               bool is_resumed);
QlAdoptionJob *ql_adoption_ref(QlAdoptionJob *job);
void ql_adoption_unref(QlAdoptionJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlAdoptionJob, ql_adoption_unref)

/* Does what is left, or waits for the thread that is doing it. Can be tried again. */
bool ql_adoption_finish(QlAdoptionJob *job, GError **error);

/* These two take NULL for a chain that adopts nothing. */

bool ql_adoption_is_pending(const QlAdoptionJob *job);
/* Whether it has finished with numbers to spare, which an intruder could use until the close. */
bool ql_adoption_left_numbers(const QlAdoptionJob *job);

#endif
