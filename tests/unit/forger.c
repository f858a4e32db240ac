#include "forger.h"

#include "state/ledgersign.h"

#include <time.h>

static void hear_record(gpointer prover, const QlRecord *record, const QlPreceding *preceding,
                        const QlListedChain *chain G_GNUC_UNUSED)
{
    const char *host = (const char *)((Prover *)prover)->host;
    GString *heard = ((const Forger *)(const void *)(host - offsetof(Forger, host)))->heard;
    if (record->kind == QL_RECORD_HEAD)
        return;
    if (heard->len > 0)
        g_string_append(heard, preceding->is_continuous ? " " : " ~");
    g_string_append_printf(heard, "%u.%u", (guint)record->volume, (guint)record->record);
}

Forger *forger_new_empty(QlAuditor auditor)
{
    Forger *forger = g_new0(Forger, 1);
    forger->audit = ql_key_generate("test", NULL);
    forger->host.dir = g_dir_make_tmp("quicklog-XXXXXX", NULL);
    g_assert_nonnull(forger->host.dir);
    forger->host.key =
        auditor == QL_AUDITOR_SECRET ? forger->audit : ql_ledger_public_key(forger->audit);
    forger->prover = prover_new(&forger->host);
    forger->prover->export = forger->host.dir;
    forger->prover->listener.record = hear_record;
    forger->snapshot = g_string_new(NULL);
    forger->heard = g_string_new(NULL);
    forger->volumes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    forger_rewind(forger);
    return forger;
}

Forger *forger_new(void)
{
    Forger *forger = forger_new_empty(QL_AUDITOR_SECRET);
    forge_volume(forger, false);
    return forger;
}

Forger *forger_new_public(void)
{
    Forger *forger = forger_new_empty(QL_AUDITOR_PUBLIC);
    forge_volume(forger, false);
    return forger;
}

void forger_free(Forger *forger)
{
    prover_free(forger->prover);
    files_remove(forger->host.dir);
    if (forger->host.key != forger->audit)
        ql_key_free(forger->host.key);
    ql_key_free(forger->audit);
    g_string_free(forger->snapshot, TRUE);
    g_string_free(forger->heard, TRUE);
    g_ptr_array_unref(forger->volumes);
    g_free(forger->host.dir);
    g_free(forger);
}

void forger_rewind(Forger *forger)
{
    ql_xmac_select();
    ql_ledgerkey_derive(&forger->key, forger->audit, QL_BRANCH_FILES,
                        forger->host.key == forger->audit ? QL_AUDITOR_SECRET : QL_AUDITOR_PUBLIC);
    g_ptr_array_set_size(forger->volumes, 0);
    g_string_truncate(forger->snapshot, 0);
    forger->time = START;
}

QlId chain_id(guint chain)
{
    return (QlId){{(uint8_t)chain}};
}

static void write_record(Forger *forger, QlRecord *record, GString *line)
{
    record->volume = record->volume ? record->volume : forger->key.volume;
    record->record = record->record ? record->record : forger->key.records + 1;
    record->time = forger->time;
    ql_record_write(record, line);
    if (forger->extension)
        g_string_append(line, g_steal_pointer(&forger->extension));
    ql_sha256(line->str, line->len, &forger->covered);
    ql_ledger_prove(&forger->key, record, line);
    g_string_append_c(line, '\n');
}

void forge_record(Forger *forger, QlRecord *record)
{
    GString *line = g_string_new(NULL);
    write_record(forger, record, line);
    g_ptr_array_add(forger->volumes->pdata[forger->key.volume - 1], line);
    ql_ledgerkey_advance(&forger->key, forger->time, line->len);
}

static void free_line(gpointer line)
{
    g_string_free(line, TRUE);
}

void forge_volume(Forger *forger, bool recovery)
{
    ql_ledgerkey_next_volume(&forger->key);
    g_ptr_array_add(forger->volumes, g_ptr_array_new_with_free_func(free_line));
    QlRecord record = {QL_RECORD_VOLUME, .installation = forger->key.installation,
                       .recovery = recovery};
    g_strlcpy(record.host, forger->key.host, sizeof record.host);
    forge_record(forger, &record);
}

void forge_next_volume(Forger *forger, gint64 seconds)
{
    FORGE(forger, QL_RECORD_END);
    forger->time += seconds;
    forge_volume(forger, false);
}

void forge_beats(Forger *forger, guint count, gint64 seconds)
{
    for (guint i = 0; i < count; i++) {
        forger->time += seconds;
        FORGE(forger, QL_RECORD_BEAT);
    }
}

void forge_open(Forger *forger, guint chain, const char *log, guint64 adopts)
{
    QlRecord record = {QL_RECORD_OPEN, .chain = chain_id(chain), .adopts = adopts};
    if (ql_ledgerkey_is_public(&forger->key))
        record.scheme.signature = QL_SIGNATURE_ED25519;
    g_strlcpy(record.log, log, sizeof record.log);
    forge_record(forger, &record);
}

QlMark end_of(QlMarkKind kind, guint chain, guint64 entries)
{
    return (QlMark){kind,
                    .chain = chain_id(chain),
                    .pos = entries + 2,
                    .since = 1,
                    .entries = entries,
                    .doubt = QL_NONE,
                    .cut = QL_NONE,
                    .why = "stop"};
}

/* Only a pass authenticates a mark, so any key will do. */
static GString *seal_mark(const QlMark *mark)
{
    GString *line = g_string_new(NULL);
    ql_mark_seal(mark, &(QlBlock){0}, NULL, line);
    return line;
}

void forge_close_with(Forger *forger, QlMark mark)
{
    g_autoptr(GString) line = seal_mark(&mark);
    FORGE(forger, QL_RECORD_CLOSE, .enclosed = ql_span(line->str, line->len));
}

void forge_close(Forger *forger, guint chain)
{
    forge_close_with(forger, end_of(QL_MARK_CLOSE, chain, 0));
}

void forge_head(Forger *forger, bool doubt)
{
    QlRecord head = {QL_RECORD_HEAD, .doubt = doubt};
    const char *challenge = forger->prover->demands.challenge;
    g_strlcpy(head.challenge, challenge ? challenge : "", sizeof head.challenge);
    write_record(forger, &head, forger->snapshot);
}

void forge_damaged_head(Forger *forger)
{
    g_string_assign(forger->snapshot, QL_DAMAGED_HEAD "\n");
    ql_sha256(QL_DAMAGED_HEAD, strlen(QL_DAMAGED_HEAD), &forger->covered);
}

void forge_chain_head(Forger *forger, QlMark mark)
{
    mark.snapshot = forger->covered;
    g_autoptr(GString) line = seal_mark(&mark);
    g_string_append_printf(forger->snapshot, "%s\n", line->str);
}

GString *forged_line(const Forger *forger, guint volume, guint record)
{
    const GPtrArray *lines = forger->volumes->pdata[volume - 1];
    g_assert_cmpuint(record, <=, lines->len);
    return lines->pdata[record - 1];
}

void spoil_proof(GString *line)
{
    char *digit = line->str + line->len - 2;
    *digit = *digit == '0' ? '1' : '0';
}

void forger_cut(const Forger *forger, guint volume, guint records)
{
    const GPtrArray *lines = forger->volumes->pdata[volume - 1];
    for (guint i = records; i < lines->len; i++)
        g_string_truncate(lines->pdata[i], 0);
}

void forger_remove(const Forger *forger, guint volume)
{
    g_ptr_array_set_size(forger->volumes->pdata[volume - 1], 0);
}

static void write_volumes(const Forger *forger)
{
    g_autofree char *dir = g_build_filename(forger->host.dir, QL_DIR_LEDGER, NULL);
    if (g_file_test(dir, G_FILE_TEST_EXISTS))
        files_remove(dir);
    for (guint i = 0; i < forger->volumes->len; i++) {
        const GPtrArray *lines = forger->volumes->pdata[i];
        g_autoptr(GString) text = g_string_new(NULL);
        for (guint k = 0; k < lines->len; k++)
            g_string_append(text, ((GString *)lines->pdata[k])->str);
        g_autofree char *name = g_build_filename(QL_DIR_LEDGER, ql_volume_name(i + 1).text, NULL);
        if (lines->len > 0)
            host_put(&forger->host, name, text->str);
    }
}

bool forger_try_read(Forger *forger, GError **error)
{
    write_volumes(forger);
    bool has_snapshot = forger->snapshot->len > 0;
    if (!has_snapshot)
        forge_head(forger, false);
    host_put(&forger->host, QL_FILE_SNAPSHOT, forger->snapshot->str);
    if (!has_snapshot)
        g_string_truncate(forger->snapshot, 0);
    g_string_truncate(forger->heard, 0);
    return prover_read_ledger(forger->prover, error);
}

QlCheckedLedger *forger_read(Forger *forger)
{
    g_autoptr(GError) error = NULL;
    bool is_read = forger_try_read(forger, &error);
    g_assert_no_error(error);
    g_assert_true(is_read);
    return forger->prover->ledger;
}

QlVerdict forger_verdict(Forger *forger)
{
    clock_behind = time(NULL) - forger->time;
    forger->prover->demands.is_recent = true;
    prover_list_files(forger->prover);
    QlVerdict verdict = prover_close(forger->prover);
    clock_behind = 0;
    return verdict;
}

QlListedChain *forged_chain(const Forger *forger, guint chain)
{
    QlId id = chain_id(chain);
    QlListedChain *found = g_hash_table_lookup(forger->prover->ledger->chains_by_id, &id);
    g_assert_nonnull(found);
    return found;
}

QlListedLog *forged_log(const Forger *forger, const char *name)
{
    QlListedLog *log = g_hash_table_lookup(forger->prover->ledger->logs_by_name, name);
    g_assert_nonnull(log);
    return log;
}

static char *describe(const QlFlaw *flaws, size_t count, const char *place)
{
    GString *text = g_string_new(place);
    for (const QlFlaw *flaw = flaws; count-- > 0; flaw++)
        g_string_append_printf(text,
                               "; kind=%u volume=%" G_GUINT64_FORMAT " record=%" G_GUINT64_FORMAT
                               " count=%" G_GUINT64_FORMAT " entries=%" G_GUINT64_FORMAT
                               " after=%" G_GINT64_FORMAT " before=%" G_GINT64_FORMAT
                               " limit=%" G_GINT64_FORMAT,
                               flaw->kind, flaw->volume, flaw->record, flaw->count, flaw->entries,
                               flaw->after, flaw->before, flaw->limit);
    return g_string_free(text, FALSE);
}

void assert_flaws(const Forger *forger, const QlFlaw *expected, size_t count, const char *place)
{
    const GArray *flaws = forger->prover->flaws;
    g_autofree char *found = describe((const void *)flaws->data, flaws->len, place);
    g_autofree char *wanted = describe(expected, count, place);
    g_assert_cmpstr(found, ==, wanted);
}

const QlLoss *loss_of_flaw(const Forger *forger, guint index)
{
    g_assert_cmpuint(index, <, forger->prover->flaws->len);
    return g_array_index(forger->prover->flaws, QlFlaw, index).loss;
}

void assert_id(const Forger *forger, const QlLoss *loss, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *identity = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    QlIdText id = ql_id_of(forger->audit->installation_text.text, kind, identity, NULL);
    g_assert_nonnull(loss);
    g_assert_cmpstr(loss->id.text, ==, id.text);
}

QlIdText gaps_checksum(const guint64 *sides, size_t count)
{
    QlId checksum = {0};
    for (size_t i = 0; i < count; i++) {
        guint64 gap[] = {GUINT64_TO_LE(sides[2 * i]), GUINT64_TO_LE(sides[2 * i + 1])};
        ql_checksum_add(&checksum, ql_span(gap, sizeof gap));
    }
    return ql_id_text(&checksum);
}
