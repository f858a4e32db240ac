#include "locate/first-lines.h"

#define PROBE_COST 16
#define OPEN_COST 16384

static bool read_fingerprint(QlSource source, guint64 offset, guint32 *fingerprint)
{
    if (offset >= (source.layers > 0 ? ql_source_furthest(source) : source.file->listed->reach))
        return false;
    g_autoptr(QlReader) reader = ql_source_open(source, NULL);
    ql_reader_seek(reader, offset);
    QlSpan text = ql_reader_peek(reader, QL_FINGERPRINT_SPAN);
    *fingerprint = ql_fingerprint(text);
    return text.length > 0;
}

static unsigned count_layers(const QlLogFile *file)
{
    struct stat status;
    g_autoptr(QlReader) reader =
        ql_reader_new(file->is_own ? -1 : ql_listed_open(file->listed, &status));
    return file->is_own ? 0 : ql_reader_unpack(reader, QL_ALL_LAYERS);
}

static bool is_expected(const QlCandidate *candidate, GHashTable *expected)
{
    return candidate->has_first && expected &&
           g_hash_table_contains(expected, GUINT_TO_POINTER(candidate->first));
}

QlCandidate ql_candidate_of(const QlLogFile *file, GHashTable *expected)
{
    QlCandidate candidate = {{file}};
    candidate.has_first = read_fingerprint(candidate.source, 0, &candidate.first);
    unsigned layers = is_expected(&candidate, expected) ? 0 : count_layers(file);
    while (candidate.source.layers < layers && !is_expected(&candidate, expected)) {
        candidate.source.layers++;
        candidate.has_first = read_fingerprint(candidate.source, 0, &candidate.first);
    }
    return candidate;
}

bool ql_candidate_starts(QlWork *work, const QlCandidate *candidate, const QlRun *run)
{
    if (!run->has_first || !candidate->has_first)
        return false;
    if (run->first_offset == 0)
        return ql_credit_spend(&work->credit, PROBE_COST) && candidate->first == run->first;
    guint64 unpacked = candidate->source.layers > 0
                           ? MIN(run->first_offset, 16 * candidate->source.file->listed->size)
                           : 0;
    guint32 fingerprint;
    return ql_credit_spend(&work->credit, OPEN_COST + unpacked) &&
           read_fingerprint(candidate->source, run->first_offset, &fingerprint) &&
           fingerprint == run->first;
}
