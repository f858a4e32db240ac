/* Tells which files hold a log's newer chains, by each chain's first line. Names and times of files
 * would be cheaper, but a rotation or a `touch` can change those. */
#include "state/manifest.h"

#include "format/entry.h"
#include "format/names.h"

typedef struct {
    guint64 offset;
    const QlId *opens; /* the line is this chain's open entry; or if NULL, */
    guint32 fingerprint;
    guint files; /* in which it was found */
} ChainStart;

static bool read_lead(const QlEvidence *evidence, const QlManifestChain *chain, guint32 *lead)
{
    QlMark mark = chain->end;
    if (mark.since > 1) {
        g_autoptr(QlReader) reader = ql_evidence_tags(evidence, &chain->id, NULL);
        if (!reader)
            return false;
        ql_reader_line(reader, QL_CONTROL_MAX);
        size_t size = ql_tag_record_size(chain->scheme);
        for (QlSpan tag;
             (tag = ql_reader_peek(reader, size)).length > 0 && tag.data[0] == QL_TAG_MARKER;)
            ql_reader_consume(reader, tag.length);
        if (!ql_mark_parse(ql_reader_line(reader, QL_MARK_MAX), &mark))
            return false;
    }
    *lead = mark.first;
    return mark.lines > 0;
}

static bool add_starts(const QlEvidence *evidence, const QlManifestChain *chain, GArray *marks)
{
    if (!chain->has_end)
        return false;
    if (chain->end.kind == QL_MARK_CLOSE && chain->end.cut > 0)
        g_array_append_val(marks, ((ChainStart){.fingerprint = chain->end.lead}));
    if (chain->end.bytes == 0)
        return true;
    ChainStart first = {chain->offset, chain->layout == QL_LAYOUT_INLINE ? &chain->id : NULL};
    if (!first.opens && !read_lead(evidence, chain, &first.fingerprint))
        return false;
    g_array_append_val(marks, first);
    return true;
}

static bool is_at(QlReader *reader, const ChainStart *mark)
{
    ql_reader_seek(reader, mark->offset);
    QlSpan text = ql_reader_peek(reader, QL_CONTROL_MAX);
    if (text.length == 0)
        return false;
    if (!mark->opens)
        return ql_fingerprint(text) == mark->fingerprint;
    /* It is not parsed as a record, since a signed chain's has no proof. */
    g_autofree char *field = g_strdup_printf(" chain=%s ", ql_id_text(mark->opens).text);
    QlSpan line = ql_first_line(text);
    return ql_span_starts(line, QL_CONTROL_PREFIX "open ") &&
           memmem(line.data, line.length, field, strlen(field));
}

/* An archive is read far into only for what no plain file has, as the verifier does it. */
static bool holds_any(const QlListed *file, bool is_packed, GArray *marks)
{
    struct stat status;
    int fd = ql_listed_open(file, &status);
    if (fd < 0)
        return true;
    g_autoptr(QlReader) reader = ql_reader_new(fd);
    if (is_packed)
        ql_reader_decompress(reader);
    bool holds = false;
    for (guint i = 0; i < marks->len; i++) {
        ChainStart *mark = &g_array_index(marks, ChainStart, i);
        if ((is_packed && mark->offset > 0 && mark->files > 0) || !is_at(reader, mark))
            continue;
        mark->files++;
        holds = true;
    }
    return holds;
}

static gint by_offset(gconstpointer a, gconstpointer b)
{
    guint64 left = ((const ChainStart *)a)->offset;
    guint64 right = ((const ChainStart *)b)->offset;
    return (left > right) - (left < right);
}

static GPtrArray *find_holders(const QlManifestLog *log, GArray *marks)
{
    GPtrArray *holders = g_ptr_array_new();
    g_array_sort(marks, by_offset);
    for (int packed = 0; packed <= 1; packed++)
        for (guint i = 0; i < log->files->len; i++) {
            QlListed *file = log->files->pdata[i];
            bool is_exact = g_str_equal(file->path, log->name);
            bool is_packed = !is_exact && ql_name_compression(file->path) > 0;
            if (is_packed == packed && (holds_any(file, is_packed, marks) || is_exact))
                g_ptr_array_add(holders, file);
        }
    return holders;
}

bool ql_chain_starts_narrow(const QlEvidence *evidence, QlManifestLog *log, guint first)
{
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(ChainStart));
    for (guint i = first; i < log->chains->len; i++)
        if (!add_starts(evidence, log->chains->pdata[i], marks))
            return false;
    g_autoptr(GPtrArray) holders = find_holders(log, marks);
    for (guint i = 0; i < marks->len; i++)
        if (g_array_index(marks, ChainStart, i).files != 1)
            return false;
    g_ptr_array_unref(log->files);
    log->files = g_steal_pointer(&holders);
    return true;
}
