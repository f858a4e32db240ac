/* What each authentic record adds to the ledger. */
#ifndef QL_PROVE_RECORDS_H
#define QL_PROVE_RECORDS_H

#include "prove/ledger.h"

typedef struct {
    QlCheckedLedger *ledger;
    const QlDemands *demands;
    QlPreceding preceding;
    guint64 count;     /* of the records so far that are neither `volume` nor `end` */
    guint64 last_bare; /* the last volume so far that has nothing but its first record */
    guint64 last_cut;  /* the last that is not whole, of those whose recovery is over */
    guint adopting;    /* how many chains have announced adoptions, and not ended */
    GHashTable *taken; /* the adoptions so far, by chain and number */
    QlCrash *crash;    /* since the last `open` record, or NULL */
} QlRecordReading;

/* `state` is the volume's, before the record. Returns the record's place in ledger time. */
QlStamp ql_records_add(QlRecordReading *reading, const QlRecord *record, const QlBlock *state);
/* Takes the ledger's authentic head. */
void ql_records_add_head(QlRecordReading *reading, const QlRecord *head);
/* Takes a close or a head. Returns its chain if that had no end yet, or else NULL. */
QlListedChain *ql_records_add_end(QlRecordReading *reading, const QlMark *end);
/* The crash to which a loss that is declared now belongs. */
QlCrash *ql_records_crash(QlRecordReading *reading);

#endif
