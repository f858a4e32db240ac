/* Accounts for the files that hold no chain. */
#include "format/names.h"
#include "io/gzip.h"
#include "prove/totals-private.h"

#define CHUNK ((size_t)256 << 10)

static QlFileTotal *total_of(const QlTotals *totals, const QlLogFile *file)
{
    return &totals->file_totals[file->index];
}

QlFileStanding ql_totals_standing(const QlTotals *totals, const QlLogFile *file)
{
    QlFileStanding standing = total_of(totals, file)->standing;
    return standing == QL_FILE_UNPROVEN && file->listed->reach == 0 ? QL_FILE_EMPTY : standing;
}

/* A folder that holds the log's entries is not another program's. */
bool ql_totals_may_leave(const QlTotals *totals, const QlLogFile *file)
{
    if (!file->is_sibling || !file->listed->is_sibling)
        return file->is_sibling;
    const char *path = file->listed->path;
    g_autofree char *folder = g_path_get_dirname(path);
    return ql_name_fit(ql_name_base(path), ql_name_base(file->owner->name)) == QL_NAME_SIBLING ||
           !g_hash_table_contains(totals->log_totals[file->owner->index].folders, folder);
}

/* A file keeps the first standing that it gets. */
static bool settle(QlTotals *totals, const QlLogFile *file, bool holds, QlFileTotal total)
{
    holds &= total_of(totals, file)->standing == QL_FILE_UNPROVEN;
    if (holds)
        *total_of(totals, file) = total;
    return holds;
}

bool ql_totals_prove_empty(QlTotals *totals, QlSource source)
{
    int cause;
    g_autoptr(QlReader) reader = ql_source_open(source, &cause);
    bool is_empty = ql_reader_peek(reader, 1).length == 0 && !ql_source_obstacle(reader, cause);
    return settle(totals, source.file, is_empty, (QlFileTotal){QL_FILE_EMPTY});
}

static guint64 longest_adoption(const QlListedLog *log)
{
    guint64 longest = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, log->adoptions);
    for (QlAdoption *adoption; g_hash_table_iter_next(&each, (gpointer *)&adoption, NULL);)
        longest = MAX(longest, adoption->length);
    return longest;
}

bool ql_totals_prove_adopted(QlTotals *totals, const QlListedLog *log, QlSource source)
{
    if (!log->adopter || !log->adoptions || source.file->is_own)
        return false;
    int cause;
    g_autoptr(QlReader) reader = ql_source_open(source, &cause);
    guint64 furthest = MIN(ql_source_furthest(source), longest_adoption(log));
    QlDigest *digest = ql_digest_new();
    for (QlSpan chunk;
         ql_reader_offset(reader) <= furthest && (chunk = ql_reader_peek(reader, CHUNK)).length > 0;
         ql_reader_consume(reader, chunk.length))
        ql_digest_add(digest, chunk.data, chunk.length);
    QlHash hash;
    ql_digest_finish(digest, &hash);
    const QlAdoption *adoption = g_hash_table_lookup(log->adoptions, &hash);
    bool holds = adoption && memcmp(&hash, &adoption->digest, sizeof hash) == 0 &&
                 ql_reader_peek(reader, 1).length == 0 && !ql_source_obstacle(reader, cause);
    if (!holds)
        return false;
    QlLogTotal *total = &totals->log_totals[log->index];
    if (!total->adopted)
        total->adopted = g_hash_table_new(NULL, NULL);
    g_hash_table_add(total->adopted, (gpointer)adoption);
    return settle(totals, source.file, true,
                  (QlFileTotal){QL_FILE_ADOPTED, source.layers, ql_reader_offset(reader)});
}

/* Only as much of it as has its standing. */
static QlReader *open_original(const QlTotals *totals, const QlLogFile *original, bool unpacks)
{
    const QlFileTotal *known = total_of(totals, original);
    QlReader *reader = ql_source_open((QlSource){original, unpacks ? known->layers : 0}, NULL);
    if (unpacks || known->layers == 0)
        ql_reader_set_limit(reader, known->length);
    return reader;
}

static bool is_start_of(QlTotals *totals, QlSource source, const QlLogFile *original)
{
    int cause;
    g_autoptr(QlReader) part = ql_source_open(source, &cause);
    g_autoptr(QlReader) whole = open_original(totals, original, true);
    for (QlSpan chunk; (chunk = ql_reader_peek(part, CHUNK)).length > 0;) {
        QlSpan other = ql_reader_peek(whole, chunk.length);
        if (other.length != chunk.length || memcmp(chunk.data, other.data, chunk.length) != 0) {
            ql_credit_spend(&totals->work->credit, ql_reader_offset(part));
            return false;
        }
        ql_reader_consume(part, chunk.length);
        ql_reader_consume(whole, chunk.length);
    }
    return !ql_source_obstacle(part, cause);
}

bool ql_totals_prove_copy(QlTotals *totals, QlSource source, const QlLogFile *original)
{
    QlFileStanding standing = total_of(totals, original)->standing;
    if (source.file->is_own || (standing != QL_FILE_PASSED && standing != QL_FILE_ADOPTED))
        return false;
    g_autoptr(QlReader) stored = open_original(totals, original, false);
    bool holds =
        ql_gzip_is_cut_from(source.file->listed, stored) || is_start_of(totals, source, original);
    if (!holds)
        ql_credit_spend(&totals->work->credit, CHUNK + ql_reader_offset(stored));
    return settle(totals, source.file, holds, (QlFileTotal){QL_FILE_COPY});
}

bool ql_totals_prove_carried(QlTotals *totals, const QlListedLog *log)
{
    const QlLogFile *own = totals->files->logs[log->index].own;
    const QlListedChain *last = ql_last_chain(log->chains);
    if (!own || !last || totals->chain_totals[last->index].standing != QL_CHAIN_CLOSED ||
        last->end.kind != QL_MARK_HEAD || last->end.cut == QL_NONE)
        return false;
    g_autoptr(GBytes) carried = ql_source_pending(totals->work, &last->end);
    QlSpan bytes = ql_span_of_bytes(carried);
    int cause;
    g_autoptr(QlReader) reader = ql_source_open((QlSource){own}, &cause);
    QlSpan held = ql_reader_peek(reader, bytes.length + !own->is_loose);
    bool holds = held.length <= bytes.length && memcmp(held.data, bytes.data, held.length) == 0 &&
                 !ql_source_obstacle(reader, cause);
    return settle(totals, own, holds, (QlFileTotal){QL_FILE_CARRIED});
}

QlUnsealed ql_totals_claim_unsealed(QlTotals *totals, QlSource source)
{
    int cause;
    g_autoptr(QlReader) reader = ql_source_open(source, &cause);
    QlUnsealed unsealed = {0};
    QlId checksum = {0};
    bool is_torn = false;
    QlSpan chunk;
    while ((chunk = ql_reader_peek(reader, CHUNK)).length > 0 &&
           ql_reader_offset(reader) < ql_source_furthest(source) &&
           ql_credit_spend(&totals->work->credit, 2 * chunk.length)) {
        unsealed.lines += ql_lines_count(chunk);
        is_torn = !ql_ends_line(chunk);
        ql_checksum_add(&checksum, chunk);
        ql_reader_consume(reader, chunk.length);
    }
    unsealed.lines += is_torn;
    unsealed.obstacle = ql_source_obstacle(reader, cause);
    const QlListedLog *log = source.file->owner;
    if (chunk.length > 0 || unsealed.obstacle ||
        !settle(totals, source.file, true, (QlFileTotal){QL_FILE_UNSEALED}))
        return unsealed;
    g_autofree char *identity = g_strdup_printf(
        "%" G_GUINT64_FORMAT " %s%s%s", ql_reader_offset(reader), ql_id_text(&checksum).text,
        log ? "" : " ", log ? "" : source.file->listed->path);
    const QlFlaws *flaws = log ? &totals->log_totals[log->index].flaws : &totals->ledger->flaws;
    unsealed.loss =
        ql_losses_add(flaws->losses, QL_LOSS_UNSEALED, identity, log ? log->name : NULL);
    return unsealed;
}
