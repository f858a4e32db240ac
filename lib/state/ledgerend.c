#include "state/ledgerend.h"

#include "crypto/secret.h"
#include "format/entry.h"

static QlReader *read_volume(const QlDir *dir, guint64 volume)
{
    int fd = ql_dir_file(dir, QL_DIR_LEDGER, ql_volume_name(volume).text, O_RDONLY);
    return fd >= 0 || errno == ENOENT ? ql_reader_new(fd) : NULL;
}

/* Pages reach the disk in any order, so a restart can leave a hole before a good last record. */
static guint64 count_whole_records(QlReader *reader, guint64 most)
{
    QlRecord record;
    guint64 count = 0;
    for (; count < most; count++) {
        QlSpan line = ql_reader_line(reader, QL_CONTROL_MAX);
        if (!ql_ends_line(line) || !ql_record_parse(line, &record) || record.record != count + 1)
            break;
    }
    return count;
}

static bool reaches(QlReader *reader, guint64 length)
{
    if (length == 0)
        return true;
    ql_reader_seek(reader, length - 1);
    return ql_ends_line(ql_reader_line(reader, 1)) && ql_reader_offset(reader) == length;
}

static void follow(QlReader *reader, QlLedgerKey *key, QlLedgerEnd *end)
{
    QlRecord record;
    while (ql_reader_peek(reader, 1).length > 0) {
        QlSpan line = ql_reader_line(reader, QL_CONTROL_MAX);
        end->torn = !ql_ledgerkey_expects(key, line, &record);
        if (end->torn)
            return;
        ql_ledgerkey_pass(key, &record, line.length);
        end->moved = true;
        end->ended = record.kind == QL_RECORD_END;
    }
}

static bool examine(const QlDir *dir, QlLedgerKey *key, QlLedgerEnd *end)
{
    g_autoptr(QlReader) reader = read_volume(dir, key->volume);
    if (!reader)
        return false;
    bool restarted = !ql_id_equal(&key->boot, &dir->boot);
    end->broken = (restarted && count_whole_records(reader, key->records) < key->records) ||
                  !reaches(reader, key->length);
    if (end->broken) {
        ql_reader_seek(reader, 0);
        end->headless = count_whole_records(reader, 1) == 0;
    } else {
        follow(reader, key, end);
    }
    errno = ql_reader_error(reader);
    return errno == 0;
}

/* Moves the key and `end` to the next volume if that has been opened. */
static bool try_next(const QlDir *dir, QlLedgerKey *key, QlLedgerEnd *end)
{
    QlLedgerKey *next = ql_secret_new(sizeof *next);
    QlLedgerEnd next_end = {0};
    *next = *key;
    ql_ledgerkey_next_volume(next);
    bool readable = examine(dir, next, &next_end);
    if (readable && next_end.moved) {
        *key = *next;
        *end = next_end;
    }
    ql_secret_free(next);
    ql_secret_scrub();
    return readable;
}

bool ql_ledger_find_end(const QlDir *dir, QlLedgerKey *key, QlLedgerEnd *end)
{
    *end = (QlLedgerEnd){0};
    if (!examine(dir, key, end))
        return false;
    /* An old key file may also predate a volume that was opened to declare a recovery. */
    for (guint64 tried = 0; tried != key->volume;) {
        tried = key->volume;
        bool may_go_on = end->ended || end->broken || end->torn || end->moved ||
                         !ql_id_equal(&key->boot, &dir->boot);
        if (may_go_on && !try_next(dir, key, end))
            return false;
    }
    return true;
}
