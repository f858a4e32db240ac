/* ledger.key and stream.key: where a ledger stands, and its current keys. */
#ifndef QL_STATE_LEDGERKEY_H
#define QL_STATE_LEDGERKEY_H

#include "format/keytree.h"
#include "format/record.h"

/* One sector, as docs/spec/state-directory.md lays it out. Always in secret memory. */
typedef struct {
    char magic[8];
    QlId installation, boot;
    guint64 volume, records, length;
    gint64 opened, last;
    QlBlock state[QL_TREES];
    QlHash outer[QL_TREES];
    char host[304];
    QlHash check;
} QlLedgerKey;
G_STATIC_ASSERT(sizeof(QlLedgerKey) == 512 && offsetof(QlLedgerKey, host) == 176);

/* What an installation's auditor was given. */
typedef enum {
    QL_AUDITOR_SECRET,
    QL_AUDITOR_PUBLIC,        /* records are signed, and nobody has either tree */
    QL_AUDITOR_PUBLIC_READER, /* the same, but somebody has the reading tree */
    QL_AUDITORS
} QlAuditor;

/* Stands before volume 1. */
void ql_ledgerkey_derive(QlLedgerKey *key, const QlKey *audit, QlBranch branch, QlAuditor auditor);
/* QL_AUDITORS if it is no key file. */
QlAuditor ql_ledgerkey_auditor(const QlLedgerKey *key);
bool ql_ledgerkey_is_public(const QlLedgerKey *key);
/* Fails with EBADMSG if the file is not whole. */
bool ql_ledgerkey_read(QlLedgerKey *key, int fd);
bool ql_ledgerkey_write(QlLedgerKey *key, int fd);

/* Moves to the start of the next volume. */
void ql_ledgerkey_next_volume(QlLedgerKey *key);
/* Moves past a record of either ledger that took `length` bytes, and erases its keys. */
void ql_ledgerkey_advance(QlLedgerKey *key, gint64 time, size_t length);
/* The same for the files' ledger, whose volumes take their time from their first record. */
void ql_ledgerkey_pass(QlLedgerKey *key, const QlRecord *record, size_t length);
/* Whether the line is the authentic next record. */
bool ql_ledgerkey_expects(const QlLedgerKey *key, QlSpan line, QlRecord *record);

#endif
