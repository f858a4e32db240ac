/* The streams' ledger on a sender. Its keys are in memory only while it is open. It is read from
 * the end, and only as far as is needed. */
#ifndef QL_STREAM_JOURNAL_H
#define QL_STREAM_JOURNAL_H

#include "state/dir.h"
#include "state/ledgerkey.h"
#include "wire/control.h"

typedef struct {
    const QlDir *dir;
    QlFd file, key_file;
    QlLedgerKey *key;
    GString *tail; /* the file from `start` on, and what has been added */
    guint64 start;
    guint64 found; /* its length when it was opened */
    gint64 now;    /* the time of those that are added */
} QlJournal;

/* Locks it, and mends what a kill left at its end. */
QlJournal *ql_journal_open(const QlDir *dir, GError **error);
void ql_journal_free(QlJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlJournal, ql_journal_free)

/* Whether it has grown past that many bytes. Takes no lock. */
bool ql_journal_has_grown(const QlDir *dir, guint64 length);

guint64 ql_journal_length(const QlJournal *journal);
/* Reads back to the record that holds that offset. */
bool ql_journal_reach(QlJournal *journal, guint64 offset, GError **error);
/* That record and all later ones. The offset must have been reached, and not lie past the end. */
QlSpan ql_journal_from(const QlJournal *journal, guint64 offset);

/* Finds a stream's last chain, or zeros, and whether that has yet to be ended. */
bool ql_journal_last_chain(QlJournal *journal, const char *name, QlId *chain, bool *is_open,
                           GError **error);
/* Gives the record its place, in today's volume, and adds it in memory. With `seed`, gives the
 * first state of the chain that it opens. */
bool ql_journal_add(QlJournal *journal, QlControl *record, QlBlock *seed, GError **error);
/* Makes what was added durable, and erases its keys. After a failure it may still count. */
bool ql_journal_commit(QlJournal *journal, GError **error);
/* When the present volume's day is over. */
gint64 ql_journal_day_end(const QlJournal *journal);

#endif
