/* Writes an export's ledger and snapshot with the audit key, so that a record can say anything and
 * still be authentic. Chains are known by small numbers, and have no text. */
#ifndef QL_TESTS_FORGER_H
#define QL_TESTS_FORGER_H

#include "prover.h"
#include "state/ledgerkey.h"

#define START INT64_C(1700000000)
#define DAY QL_DAY_SECONDS

typedef struct {
    Prover *prover;
    gint64 time;           /* of the next line; at first START */
    const char *extension; /* ends the next record's text */
    GString *snapshot;
    /* The records that the last reading took, as "1.1 1.2 ~1.4". A ~ marks a break. */
    GString *heard;

    Host host;
    QlKey *audit;
    QlLedgerKey key;
    QlHash covered;     /* by chains' heads */
    GPtrArray *volumes; /* for each, its lines as GString; none if it is removed */
} Forger;

/* With no volume. */
Forger *forger_new_empty(QlAuditor auditor);
/* With the first record of volume 1. */
Forger *forger_new(void);
Forger *forger_new_public(void);
void forger_free(Forger *forger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forger, forger_free)
/* Starts another history under the same key, with no volume. The prover keeps its anchor. */
void forger_rewind(Forger *forger);

QlId chain_id(guint chain);

/* Fills in the time, and the volume and position unless they are given. */
void forge_record(Forger *forger, QlRecord *record);
#define FORGE(forger, ...) forge_record(forger, &(QlRecord){__VA_ARGS__})
/* Does not end the volume before. */
void forge_volume(Forger *forger, bool recovery);
/* Ends the volume, and opens the next so much later. */
void forge_next_volume(Forger *forger, gint64 seconds);
/* Each is so much later than the record before. */
void forge_beats(Forger *forger, guint count, gint64 seconds);
void forge_open(Forger *forger, guint chain, const char *log, guint64 adopts);
/* A close or head with that many entries. */
QlMark end_of(QlMarkKind kind, guint chain, guint64 entries);
/* A `close` record that encloses the mark. */
void forge_close_with(Forger *forger, QlMark mark);
void forge_close(Forger *forger, guint chain);

/* These two start the snapshot again. */
void forge_head(Forger *forger, bool doubt);
void forge_damaged_head(Forger *forger);
/* Adds to the snapshot. */
void forge_chain_head(Forger *forger, QlMark mark);

/* With its LF, for the test to change. */
GString *forged_line(const Forger *forger, guint volume, guint record);
/* Changes the last digit of the line's proof. */
void spoil_proof(GString *line);
/* Keeps that many records. */
void forger_cut(const Forger *forger, guint volume, guint records);
void forger_remove(const Forger *forger, guint volume);

/* Both write the export and read it. Unless the test has made a snapshot, it has a plain head. */
bool forger_try_read(Forger *forger, GError **error);
QlCheckedLedger *forger_read(Forger *forger);
/* After a reading, at the forger's time. It demands no log. */
QlVerdict forger_verdict(Forger *forger);
QlListedChain *forged_chain(const Forger *forger, guint chain);
QlListedLog *forged_log(const Forger *forger, const char *name);

/* Compares the kinds and all numbers of the prover's flaws. */
#define ASSERT_FLAWS(forger, ...)                                                                  \
    assert_flaws(forger, (const QlFlaw[]){__VA_ARGS__},                                            \
                 sizeof((const QlFlaw[]){__VA_ARGS__}) / sizeof(QlFlaw), G_STRLOC)
#define ASSERT_NO_FLAW(forger) assert_flaws(forger, NULL, 0, G_STRLOC)
void assert_flaws(const Forger *forger, const QlFlaw *expected, size_t count, const char *place);
const QlLoss *loss_of_flaw(const Forger *forger, guint index);
/* For a loss that has no log. */
void assert_id(const Forger *forger, const QlLoss *loss, const char *kind, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* The checksum of one gap after another, each given by the two numbers around it. */
QlIdText gaps_checksum(const guint64 *sides, size_t count);

#endif
