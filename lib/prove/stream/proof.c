#include "prove/stream/proof.h"

#include "crypto/secret.h"
#include "format/clock.h"
#include "prove/stream/files.h"
#include "prove/stream/lines.h"

/* One to learn the keys, one to find the copies, and one to compare them. */
#define MOST_READINGS 3
#define CHUNK (2 * QL_LINE_MAX)
#define PROGRESS_CHUNKS 128

struct QlStreamProof {
    const QlStreamRules *rules;
    const GPtrArray *files;
    QlReadingHooks hooks;
    QlLineChecker checker;
    QlSubtotal totals; /* of the files and their lines */
    QlWhere last_read; /* the rest of a very long line comes at the same place */
};

static void start_reading(QlStreamProof *proof)
{
    const QlStreamObserver *observer = &proof->rules->observer;
    if (observer->restart)
        observer->restart(observer->data);
    ql_subtotal_reset(&proof->totals);
    proof->totals.due = proof->files->len;
    proof->last_read = 0;
    ql_line_checker_rewind(&proof->checker, &proof->totals);
}

QlStreamProof *ql_stream_proof_new(const QlStreamRules *rules, const GPtrArray *files,
                                   QlReadingHooks hooks)
{
    QlStreamProof *proof = g_new(QlStreamProof, 1);
    *proof = (QlStreamProof){rules, files, hooks, .totals.scope = ql_rules_scope(rules)};
    ql_line_checker_init(&proof->checker, rules);
    start_reading(proof);
    return proof;
}

void ql_stream_proof_free(QlStreamProof *proof)
{
    ql_line_checker_clear(&proof->checker);
    ql_subtotal_reset(&proof->totals);
    g_free(proof);
    ql_secret_scrub();
}

/* Returns whether it is accounted for. */
static inline bool read_line(QlStreamProof *proof, QlSpan line, QlWhere *next)
{
    const QlStreamObserver *observer = &proof->rules->observer;
    QlWhere where = *next;
    bool is_rest = where == proof->last_read;
    bool has_end = ql_ends_line(line);
    proof->last_read = where;
    *next += has_end;
    if (observer->read)
        observer->read(observer->data, line, where);
    return is_rest ? ql_unknown_lines_add(proof->checker.unknown,
                                          (QlUnknownLine){QL_SEEN_LINES_UNSEALED}, line, where)
                   : ql_line_checker_take(&proof->checker,
                                          ql_span(line.data, line.length - has_end), where);
}

/* Reads its whole lines, or if it has none then all of it, unless an archive's break has torn it.
 * Returns how much that was. */
static size_t read_chunk(QlStreamProof *proof, QlSpan chunk, bool is_broken, QlWhere *where)
{
    const QlReadingHooks *hooks = &proof->hooks;
    QlSpan lines[QL_STREAM_BATCH];
    size_t done = 0;
    for (size_t count;
         (count = ql_lines_split(ql_span_from(chunk, done), lines, QL_STREAM_BATCH));) {
        proof->totals.due += count;
        if (hooks->before_lines)
            hooks->before_lines(hooks->data, proof->checker.senders, lines, count);
        for (size_t i = 0; i < count; i++) {
            if (hooks->before_line)
                hooks->before_line(hooks->data);
            if (read_line(proof, lines[i], where))
                proof->totals.counted++;
            done += lines[i].length;
        }
    }
    if (done == 0 && !is_broken)
        ql_subtotal_require(&proof->totals, read_line(proof, chunk, where));
    return done ? done : chunk.length;
}

static bool read_file(QlStreamProof *proof, guint index, GError **error)
{
    const QlListed *file = proof->files->pdata[index];
    g_autoptr(QlReader) reader = ql_stream_file_open(file, error);
    if (!reader)
        return false;
    QlWhere where = (QlWhere)index << QL_LINE_BITS | 1;
    guint64 chunks = 0;
    for (QlSpan chunk; (chunk = ql_reader_peek(reader, CHUNK)).length > 0;) {
        ql_credit_earn(&proof->checker.senders->shared.credit, chunk.length);
        ql_reader_consume(reader,
                          read_chunk(proof, chunk, ql_reader_break(reader) != NULL, &where));
        if (++chunks % PROGRESS_CHUNKS == 0 && proof->hooks.progress)
            proof->hooks.progress(proof->hooks.data, index, ql_reader_offset(reader));
    }
    errno = ql_reader_error(reader);
    if (errno != 0)
        return ql_fail_errno(error, "cannot read %s", file->path);
    if (ql_reader_break(reader))
        ql_rules_tell(proof->rules, (QlStreamEvent){QL_SEEN_ARCHIVE_BROKEN, where, where});
    else
        proof->totals.counted++;
    return true;
}

bool ql_stream_proof_read_once(QlStreamProof *proof, GError **error)
{
    start_reading(proof);
    for (guint i = 0; i < proof->files->len; i++)
        if (!read_file(proof, i, error))
            return false;
    return true;
}

bool ql_stream_proof_read(QlStreamProof *proof, GError **error)
{
    unsigned readings = 0;
    do {
        if (!ql_stream_proof_read_once(proof, error))
            return false;
    } while (proof->checker.needs_again && ++readings < MOST_READINGS);
    return true;
}

const QlSenders *ql_stream_proof_senders(const QlStreamProof *proof)
{
    return proof->checker.senders;
}

bool ql_stream_proof_is_settled(const QlStreamProof *proof)
{
    return !proof->checker.needs_again;
}

gint64 ql_stream_proof_start_past_until(const QlStreamProof *proof)
{
    gint64 first = QL_NO_TIME;
    GHashTableIter chains;
    g_hash_table_iter_init(&chains, proof->checker.senders->chains);
    for (QlReceivedChain *chain; g_hash_table_iter_next(&chains, (gpointer *)&chain, NULL);)
        first = first == QL_NO_TIME ? chain->opening.time : MIN(first, chain->opening.time);
    return proof->rules->is_until_given && first > proof->rules->until + QL_GRACE_SECONDS
               ? first
               : QL_NO_TIME;
}

/* In a window that starts after its end, everything would count as expired. */
static bool has_sound_window(const QlStreamProof *proof)
{
    return proof->rules->since <= MIN(proof->rules->until, ql_clock_now()) &&
           ql_stream_proof_start_past_until(proof) == QL_NO_TIME;
}

QlVerdict ql_stream_proof_conclude(QlStreamProof *proof, GArray *results)
{
    const QlStreamRules *rules = proof->rules;
    const QlLineChecker *checker = &proof->checker;
    const QlSenders *senders = checker->senders;
    bool is_examined = !checker->needs_again && senders->shared.credit >= 0;
    if (!is_examined)
        ql_rules_tell(rules, (QlStreamEvent){QL_SEEN_TOO_COSTLY});
    if (!rules->expected && !ql_key_host(rules->key))
        ql_rules_tell(rules,
                      (QlStreamEvent){g_hash_table_size(senders->hosts) ? QL_SEEN_NO_HOST_LIST
                                                                        : QL_SEEN_NO_HOST});
    ql_unknown_lines_count(checker->unknown, rules, senders, checker->unmet);
    bool are_hosts_proven = ql_hosts_count(rules, senders, checker->unmet, is_examined, results);
    bool are_lines_proven = ql_subtotal_close(&proof->totals, rules->accepted);
    return is_examined && are_hosts_proven && are_lines_proven && has_sound_window(proof)
               ? QL_INTACT
               : QL_INCOMPLETE;
}
