/* Passes over the beats of volumes that the host might have pruned. They are nearly all of an old
 * ledger, and say nothing about the window. Every other record is still authenticated. */
#ifndef QL_PROVE_SKIP_OLD_BEATS_H
#define QL_PROVE_SKIP_OLD_BEATS_H

#include "prove/records.h"
#include "prove/volumes.h"

/* Passes over the beats that come next, unauthenticated, and returns how many. */
guint64 ql_skip_old_beats(QlRecordReading *reading, QlCheckedVolume *volume, QlReader *reader);

#endif
