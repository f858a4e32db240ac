/* ledger.key and stream.key: where a ledger stands, and its current keys. */
#ifndef QL_STATE_LEDGERKEY_H
#define QL_STATE_LEDGERKEY_H

#include "format/keytree.h"
#include "format/record.h"

/* One sector, as docs/format.md lays it out. Always in secret memory. */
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

/* Stands before volume 1. */
void ql_ledgerkey_derive(QlLedgerKey *key, const QlKey *audit, QlBranch branch);
/* Makes it a public installation's: records are signed, and no auditor has its secrets. */
void ql_ledgerkey_make_public(QlLedgerKey *key);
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
