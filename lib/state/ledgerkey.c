#include "state/ledgerkey.h"

#include "crypto/secret.h"
#include "format/entry.h"
#include "io/file.h"
#include "state/ledgersign.h"

/* A release takes one that it does not know for damage, and so writes nothing. */
static const char *const magics[QL_AUDITORS] = {"qlledg1\n", "qlledg2\n", "qlledg3\n"};

void ql_ledgerkey_derive(QlLedgerKey *key, const QlKey *audit, QlBranch branch, QlAuditor auditor)
{
    *key = (QlLedgerKey){.installation = audit->installation};
    memcpy(key->magic, magics[auditor], sizeof key->magic);
    g_strlcpy(key->host, audit->host, sizeof key->host);
    for (QlTree tree = 0; tree < QL_TREES; tree++)
        ql_keytree_first_outer(audit, tree, branch, &key->outer[tree]);
    ql_secret_scrub();
}

QlAuditor ql_ledgerkey_auditor(const QlLedgerKey *key)
{
    QlAuditor auditor = 0;
    while (auditor < QL_AUDITORS && memcmp(key->magic, magics[auditor], sizeof key->magic) != 0)
        auditor++;
    return auditor;
}

bool ql_ledgerkey_is_public(const QlLedgerKey *key)
{
    return ql_ledgerkey_auditor(key) != QL_AUDITOR_SECRET;
}

static QlHash checksum(const QlLedgerKey *key)
{
    QlHash check;
    ql_sha256(key, offsetof(QlLedgerKey, check), &check);
    ql_secret_scrub();
    return check;
}

bool ql_ledgerkey_read(QlLedgerKey *key, int fd)
{
    ssize_t count = ql_file_read_at(fd, key, sizeof *key, 0);
    if (count < 0)
        return false;
    QlHash check = checksum(key);
    errno = EBADMSG;
    return count == sizeof *key && ql_ledgerkey_auditor(key) != QL_AUDITORS &&
           ql_secret_equal(&check, &key->check, sizeof check) && key->host[QL_HOST_MAX] == '\0' &&
           key->records <= QL_VOLUME_MAX_RECORDS && key->length <= QL_NUMBER_MAX &&
           key->volume < QL_NUMBER_MAX && (guint64)key->opened <= QL_TIME_MAX &&
           (guint64)key->last <= QL_TIME_MAX;
}

bool ql_ledgerkey_write(QlLedgerKey *key, int fd)
{
    key->check = checksum(key);
    return ql_file_write_at(fd, ql_span(key, sizeof *key), 0);
}

void ql_ledgerkey_next_volume(QlLedgerKey *key)
{
    key->volume++;
    key->records = key->length = 0;
    for (QlTree tree = 0; tree < QL_TREES; tree++)
        ql_keytree_open_volume(&key->outer[tree], tree, key->volume, &key->state[tree]);
    ql_secret_scrub();
}

void ql_ledgerkey_advance(QlLedgerKey *key, gint64 time, size_t length)
{
    for (QlTree tree = 0; tree < QL_TREES; tree++)
        ql_state_advance(&key->state[tree], 1);
    ql_secret_scrub();
    key->records++;
    key->length += length;
    key->last = time;
}

void ql_ledgerkey_pass(QlLedgerKey *key, const QlRecord *record, size_t length)
{
    ql_ledgerkey_advance(key, record->time, length);
    if (key->records == 1)
        key->opened = record->time;
}

bool ql_ledgerkey_expects(const QlLedgerKey *key, QlSpan line, QlRecord *record)
{
    bool expected = ql_ends_line(line) && ql_record_parse(line, record) &&
                    record->kind != QL_RECORD_HEAD && record->volume == key->volume &&
                    record->record == key->records + 1 && ql_ledger_has_proven(key, record);
    ql_secret_scrub();
    return expected;
}
