/* The input is a ledger.key and then the volume that it describes. Takes them if the ledger is
 * whole. */
#include "targets.h"

#include "input.h"
#include "scratch.h"
#include "state/ledgerend.h"

static bool read_key(QlSpan file, QlLedgerKey *key)
{
    g_auto(QlFd) fd = scratch_file(file);
    bool whole = ql_ledgerkey_read(key, fd);
    g_assert_true(whole || errno == EBADMSG);
    return whole;
}

/* No fuzzer would get past the checksum, so it is made right. */
static bool read_mended_key(QlSpan file, QlLedgerKey *key)
{
    QlLedgerKey mended;
    if (read_key(file, key))
        return true;
    input_fill(&file, &mended, sizeof mended);
    ql_sha256(&mended, offsetof(QlLedgerKey, check), &mended.check);
    return read_key(ql_span(&mended, sizeof mended), key);
}

bool fuzz_ledgerkey(QlSpan input)
{
    QlLedgerKey key;
    if (!read_mended_key(input_take(&input, sizeof key), &key))
        return false;
    g_assert_cmpuint(strlen(key.host), <=, QL_HOST_MAX);

    g_autoptr(QlDir) dir = ql_dir_open_bare(scratch_dir(), NULL);
    g_autofree char *name = g_build_filename(QL_DIR_LEDGER, ql_volume_name(key.volume).text, NULL);
    g_assert_true(scratch_put(name, input));
    dir->boot = (QlId){0};
    guint64 records = key.records;
    QlLedgerEnd end;
    g_assert_true(ql_ledger_find_end(dir, &key, &end));
    g_assert_cmpint(end.moved, ==, key.records > records);
    if (end.broken)
        return false;
    g_assert_cmpuint(key.length, <=, input.length);
    g_assert_cmpint(end.torn, ==, key.length < input.length);
    return !end.torn;
}
