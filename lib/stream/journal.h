/* The streams' ledger on a sender. Its keys are in memory only while it is open. */
#ifndef QL_STREAM_JOURNAL_H
#define QL_STREAM_JOURNAL_H

#include "state/dir.h"
#include "state/ledgerkey.h"
#include "wire/control.h"

typedef struct {
    const QlDir *dir;
    QlFd file, key_file;
    QlLedgerKey *key;
    GString *records; /* all of them */
    gint64 now;       /* the time of those that are added */
} QlJournal;

/* Locks it, and mends what a kill left at its end. */
QlJournal *ql_journal_open(const QlDir *dir, GError **error);
void ql_journal_free(QlJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlJournal, ql_journal_free)

/* Whether it has grown past that many bytes. Takes no lock. */
bool ql_journal_has_grown(const QlDir *dir, guint64 length);

/* Finds a stream's last chain, or zeros, and returns whether that has yet to be ended. */
bool ql_journal_last_chain(const QlJournal *journal, const char *name, QlId *chain);
/* Gives the record its place, in today's volume, and adds it in memory. With `seed`, gives the
 * first state of the chain that it opens. */
bool ql_journal_add(QlJournal *journal, QlControl *record, QlBlock *seed, GError **error);
/* Makes what was added durable, and erases its keys. After a failure it may still count. */
bool ql_journal_commit(QlJournal *journal, GError **error);
/* When the present volume's day is over. */
gint64 ql_journal_day_end(const QlJournal *journal);

#endif
