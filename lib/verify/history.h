/* Reads the evidence's ledger and heads into a case. */
#ifndef QL_VERIFY_HISTORY_H
#define QL_VERIFY_HISTORY_H

#include "verify/gaps.h"
#include "verify/model.h"

typedef struct {
    guint64 number;
    guint64 records, last_record; /* the authentic ones, and the position of the last */
    guint64 first_damage;         /* the position at which damage begins, or 0 */
    QlGaps gaps;
    bool is_ended, recovery;
    gint64 opened, last_time;
    QlStamp opened_at;
} QlVolume;

/* What reading has gathered so far. */
typedef struct {
    QlCase *audit_case;
    GArray *volumes; /* of QlVolume */
    gint64 last_time;
    guint64 promised;   /* by the last beat */
    bool is_continuous; /* the record before is here */
} QlHistory;

/* history.c */

bool ql_history_read(QlCase *audit_case, GError **error);

/* records.c */

/* Takes in an authentic record. `state` is the volume's before it. */
void ql_history_add(QlHistory *history, QlVolume *volume, const QlRecord *record,
                    const QlBlock *state);
/* Notes a step of the clock, or a pause, between the last record and this time. */
void ql_history_note_time(QlHistory *history, const QlRecord *record);

/* skim.c */

/* Passes over the beats that come next, unauthenticated, and returns how many. */
guint64 ql_history_skim(QlHistory *history, QlVolume *volume, QlReader *reader);

/* volumes.c */

/* Whether the volume, of which the first record has been read, is so old that the audit would pass
 * without its body. */
bool ql_volume_may_be_pruned(const QlCase *audit_case, const QlVolume *volume);
/* For a finding's identity: which of its records are here. */
char *ql_volume_identify(const QlVolume *volume);
/* Reports the volumes that are not whole, unless they may be absent. */
void ql_history_judge_volumes(const QlHistory *history);

#endif
