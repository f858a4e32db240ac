/* Reads the evidence again for the statements that lead from the public key to each pick. */
#include "format/extract.h"
#include "format/ring.h"
#include "verify/extraction.h"
#include "verify/route.h"

typedef struct {
    QlCase *audit_case;
    const QlPick *next, *end; /* the picks that are left, in the ledger's order */
    QlLedgerRings rings;
    QlRoute *volumes;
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
    g_autoptr(QlRoute) route = ql_route_new(chain->scheme.signature, QL_ANNOUNCED_MAX);
    g_autoptr(QlTrail) trail = ql_trail_new(writing->audit_case, chain, 0);
    QlStatement statement;
    for (QlLeg leg; ql_trail_next(trail, &leg);)
        if (leg.has_mark && ql_statement_of_mark(&leg.mark, &statement) &&
            ql_ring_admit(ring, &statement))
            ql_route_add(route, &statement);
    for (; writing->next < writing->end && writing->next->chain == chain; writing->next++)
        if (!ql_route_choose(route, writing->next->serial, writing->next->entries))
            return false;
    ql_route_write(route, out);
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
static bool read_volume(Writing *writing, guint64 volume, QlRoute *records, GError **error)
{
    g_autoptr(QlReader) reader = ql_evidence_volume(writing->audit_case->evidence, volume, error);
    QlRecord record;
    QlStatement statement;
    for (QlSpan line; reader && (records || writing->rings.volume != volume) &&
                      (line = ql_reader_line(reader, QL_CONTROL_MAX)).length > 0;) {
        if (ql_ends_line(line) && ql_record_parse(line, &record) && record.volume == volume &&
            record.kind != QL_RECORD_HEAD &&
            ql_ledger_rings_admit_record(&writing->rings, &record, &statement)) {
            ql_route_add(record.kind == QL_RECORD_VOLUME ? writing->volumes : records, &statement);
            if (record.kind == QL_RECORD_OPEN)
                keep_name(writing, &record);
        }
    }
    return reader != NULL;
}

static bool write_volume(Writing *writing, guint64 volume, QlRoute *records)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (has_pick_in(writing, volume)) {
        guint64 serial = writing->next->chain->record - 1;
        const char *named = g_hash_table_lookup(writing->names, GSIZE_TO_POINTER(serial));
        if (!named || !write_chain(writing, g_string_assign(text, named)) ||
            !ql_route_choose(records, serial, text))
            return false;
        g_string_truncate(text, 0);
    }
    ql_route_write(records, text);
    return ql_route_choose(writing->volumes, volume, text);
}

static bool fail_on_change(const Writing *writing, GError **error)
{
    return ql_fail(error, QL_ERROR_BUSY,
                   "the evidence in %s lacks a signature that the extract needs, has two that "
                   "disagree, or changed while it was read; extract from an export that verifies",
                   writing->audit_case->evidence->path);
}

static bool write_all(Writing *writing, GString *out, GError **error)
{
    g_autoptr(GArray) numbers = ql_evidence_volumes(writing->audit_case->evidence, error);
    if (!numbers)
        return false;
    for (guint i = 0; i < numbers->len && writing->next < writing->end; i++) {
        guint64 volume = g_array_index(numbers, guint64, i);
        g_autoptr(QlRoute) records = has_pick_in(writing, volume)
                                         ? ql_route_new(QL_SIGNATURE_ED25519, QL_ANNOUNCED_MAX)
                                         : NULL;
        if (!read_volume(writing, volume, records, error))
            return false;
        if (records && !write_volume(writing, volume, records))
            return fail_on_change(writing, error);
    }
    ql_route_write(writing->volumes, out);
    return true;
}

/* What is handed out must verify, whatever an intruder has signed into the evidence. */
static bool check_result(const Writing *writing, GError **error)
{
    const QlCase *audit_case = writing->audit_case;
    g_autoptr(QlExtract) extract =
        ql_extract_check(audit_case->audit->key, audit_case->report->extract, NULL);
    return (extract && extract->entries->len == audit_case->report->extracted) ||
           fail_on_change(writing, error);
}

void ql_extraction_finish(QlCase *audit_case)
{
    GArray *picks = audit_case->picks;
    if (!picks || audit_case->is_stopped)
        return;
    g_array_sort(picks, in_ledger_order);
    const QlKey *key = audit_case->audit->key;
    const QlPick *first = &g_array_index(picks, QlPick, 0);
    g_autoptr(QlRoute) volumes = ql_route_new(QL_SIGNATURE_ED25519, QL_PUBLIC_KEYS);
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Writing writing = {audit_case, first, first + picks->len, {ql_ring_of_key(key)},
                       volumes,    names};
    GString *out = g_string_new(QL_EXTRACT_START);
    GError *error = NULL;
    bool is_written = write_all(&writing, out, &error);
    audit_case->report->extract = g_string_free_to_bytes(out);
    if (!is_written || !check_result(&writing, &error))
        ql_case_fail(audit_case, error);
    ql_ledger_rings_clear(&writing.rings);
}
