/* Reads the evidence again for the statements that lead from the public key to each pick. */
#include "audit/extraction.h"
#include "audit/proof-path.h"
#include "format/extract.h"
#include "format/ring.h"
#include "prove/tag-file.h"

typedef struct {
    QlWork *work;
    const QlPick *next, *end; /* the picks that are left, in the ledger's order */
    QlLedgerRings rings;
    QlProofPath *volumes;
    GHashTable *names; /* by serial, the line that names each log that the volume opens */
} Writing;

static gint in_ledger_order(gconstpointer a, gconstpointer b)
{
    const QlListedChain *one = ((const QlPick *)a)->chain;
    const QlListedChain *other = ((const QlPick *)b)->chain;
    if (one->volume != other->volume)
        return one->volume < other->volume ? -1 : 1;
    return (one->record > other->record) - (one->record < other->record);
}

static bool has_pick_in(const Writing *writing, guint64 volume)
{
    return writing->next < writing->end && writing->next->chain->volume == volume;
}

/* Writes the picks of the next pick's chain. */
static bool write_chain(Writing *writing, GString *out)
{
    const QlListedChain *chain = writing->next->chain;
    g_autoptr(QlRing) ring = ql_ring_new(chain->scheme.signature, chain->opens);
    g_autoptr(QlProofPath) path = ql_proof_path_new(chain->scheme.signature, QL_ANNOUNCED_MAX);
    g_autoptr(QlTagFile) tag_file = ql_tag_file_new(writing->work, chain, 0);
    QlStatement statement;
    for (QlTagged tagged; ql_tag_file_next(tag_file, &tagged);)
        if (tagged.has_mark && ql_statement_of_mark(&tagged.mark, &statement) &&
            ql_ring_admit(ring, &statement))
            ql_proof_path_add(path, &statement);
    for (; writing->next < writing->end && writing->next->chain == chain; writing->next++)
        if (!ql_proof_path_choose(path, writing->next->serial, writing->next->entries))
            return false;
    ql_proof_path_write(path, out);
    return true;
}

static void keep_name(Writing *writing, const QlRecord *record)
{
    QlPiece named = {QL_PIECE_NAMED};
    GString *line = g_string_new(NULL);
    ql_statement_name_key(record, &named.key);
    g_strlcpy(named.log, record->log, sizeof named.log);
    ql_piece_write(&named, line);
    g_hash_table_insert(writing->names, GSIZE_TO_POINTER(ql_record_serial(record)),
                        g_string_free(line, FALSE));
}

/* With NULL `records`, reads no further than the volume's opening. */
static bool read_volume(Writing *writing, guint64 volume, QlProofPath *records, GError **error)
{
    g_autoptr(QlReader) reader = ql_evidence_volume(writing->work->evidence, volume, error);
    QlRecord record;
    QlStatement statement;
    for (QlSpan line; reader && (records || writing->rings.volume != volume) &&
                      (line = ql_reader_line(reader, QL_CONTROL_MAX)).length > 0;) {
        if (ql_ends_line(line) && ql_record_parse(line, &record) && record.volume == volume &&
            record.kind != QL_RECORD_HEAD &&
            ql_ledger_rings_admit_record(&writing->rings, &record, &statement)) {
            ql_proof_path_add(record.kind == QL_RECORD_VOLUME ? writing->volumes : records,
                              &statement);
            if (record.kind == QL_RECORD_OPEN)
                keep_name(writing, &record);
        }
    }
    return reader != NULL;
}

static bool write_volume(Writing *writing, guint64 volume, QlProofPath *records)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (has_pick_in(writing, volume)) {
        guint64 serial = writing->next->chain->record - 1;
        const char *named = g_hash_table_lookup(writing->names, GSIZE_TO_POINTER(serial));
        if (!named || !write_chain(writing, g_string_assign(text, named)) ||
            !ql_proof_path_choose(records, serial, text))
            return false;
        g_string_truncate(text, 0);
    }
    ql_proof_path_write(records, text);
    return ql_proof_path_choose(writing->volumes, volume, text);
}

static bool fail_on_change(const Writing *writing, GError **error)
{
    return ql_fail(error, QL_ERROR_BUSY,
                   "the evidence in %s lacks a signature that the extract needs, has two that "
                   "disagree, or changed while it was read; extract from an export that verifies",
                   writing->work->evidence->path);
}

static bool write_all(Writing *writing, GString *out, GError **error)
{
    g_autoptr(GArray) numbers = ql_evidence_volumes(writing->work->evidence, error);
    if (!numbers)
        return false;
    for (guint i = 0; i < numbers->len && writing->next < writing->end; i++) {
        guint64 volume = g_array_index(numbers, guint64, i);
        g_autoptr(QlProofPath) records =
            has_pick_in(writing, volume) ? ql_proof_path_new(QL_SIGNATURE_ED25519, QL_ANNOUNCED_MAX)
                                         : NULL;
        if (!read_volume(writing, volume, records, error))
            return false;
        if (records && !write_volume(writing, volume, records))
            return fail_on_change(writing, error);
    }
    ql_proof_path_write(writing->volumes, out);
    return true;
}

/* What is handed out must verify, whatever an intruder has signed into the evidence. */
static bool check_result(const Writing *writing, const QlKey *key, const QlReport *report,
                         GError **error)
{
    g_autoptr(QlExtract) extract = ql_extract_check(key, report->extract, NULL);
    return (extract && extract->entries->len == report->extracted) ||
           fail_on_change(writing, error);
}

void ql_extraction_finish(QlExtraction *extraction, QlWork *work, QlReport *report)
{
    GArray *picks = extraction->picks;
    if (!picks || ql_work_has_failed(work))
        return;
    report->extracted = extraction->count;
    g_array_sort(picks, in_ledger_order);
    const QlKey *key = extraction->options->key;
    const QlPick *first = &g_array_index(picks, QlPick, 0);
    g_autoptr(QlProofPath) volumes = ql_proof_path_new(QL_SIGNATURE_ED25519, QL_PUBLIC_KEYS);
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Writing writing = {work, first, first + picks->len, {ql_ring_of_key(key)}, volumes, names};
    GString *out = g_string_new(QL_EXTRACT_START);
    GError *error = NULL;
    bool is_written = write_all(&writing, out, &error);
    report->extract = g_string_free_to_bytes(out);
    if (!is_written || !check_result(&writing, key, report, &error))
        ql_work_fail(work, error);
    ql_ledger_rings_clear(&writing.rings);
}
