#include "explain/stream/detail.h"

#include "explain/excerpt.h"
#include "explain/timeline.h"
#include "prove/stream/lines.h"
#include "prove/stream/messages.h"

typedef struct {
    guint32 first, last;
} Range;

/* What the intervals of one chain have proven. */
typedef struct {
    GArray *stretches; /* of QlStretch */
    GArray *ranges;    /* of Range */
} Proof;

/* A line that will be shown, and whose seal is right or waits for its checkpoint. */
typedef struct {
    QlExcerpt *excerpt;
    guint64 number, length;
    QlLineStatus status;
    QlSealCheck check;
} Candidate;

struct QlStreamDetail {
    gint64 since, until;
    GHashTable *proofs;   /* by chain */
    GHashTable *excerpts; /* by path; NULL until the last reading */
    GArray *candidates;
    Candidate current; /* with no excerpt unless the line that is being checked is wanted */
};

static void free_proof(gpointer proof)
{
    g_array_unref(((Proof *)proof)->stretches);
    g_array_unref(((Proof *)proof)->ranges);
    g_free(proof);
}

QlStreamDetail *ql_detail_new(gint64 since, gint64 until)
{
    QlStreamDetail *detail = g_new0(QlStreamDetail, 1);
    detail->since = since;
    detail->until = until;
    detail->proofs = g_hash_table_new_full(NULL, NULL, NULL, free_proof);
    detail->candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    return detail;
}

void ql_detail_free(QlStreamDetail *detail)
{
    g_hash_table_unref(detail->proofs);
    g_clear_pointer(&detail->excerpts, g_hash_table_unref);
    g_array_unref(detail->candidates);
    g_free(detail);
}

void ql_detail_rewind(QlStreamDetail *detail)
{
    g_hash_table_remove_all(detail->proofs);
}

static Proof *proof_of(QlStreamDetail *detail, const QlReceivedChain *chain)
{
    Proof *proof = g_hash_table_lookup(detail->proofs, chain);
    if (proof)
        return proof;
    proof = g_new(Proof, 1);
    *proof = (Proof){g_array_new(FALSE, FALSE, sizeof(QlStretch)),
                     g_array_new(FALSE, FALSE, sizeof(Range))};
    g_hash_table_insert(detail->proofs, (gpointer)chain, proof);
    return proof;
}

void ql_detail_proven(QlStreamDetail *detail, const QlReceivedChain *chain,
                      const QlSettled *settled)
{
    Proof *proof = proof_of(detail, chain);
    GArray *ranges = proof->ranges;
    if (ranges->len > 0 && g_array_index(ranges, Range, ranges->len - 1).last + 1 == settled->first)
        g_array_index(ranges, Range, ranges->len - 1).last = settled->position;
    else
        g_array_append_vals(ranges, &(Range){settled->first, settled->position}, 1);
    QlStretch stretch = {settled->first < settled->position ? QL_STRETCH_SEALED : QL_STRETCH_SILENT,
                         settled->after, settled->before};
    gint64 start = MAX(detail->since, ql_received_chain(chain->stream, 0)->opening.time);
    if (stretch.from > 0 && stretch.to >= detail->since)
        ql_stretch_add(proof->stretches, stretch, ql_stretch_grain(detail->until - start));
}

static void tell_chain(const QlReceivedChain *chain, QlLogResult *result)
{
    static const char *const endings[] = {
        [QL_ENDING_NONE] = "open",     [QL_ENDING_CLOSED] = "closed",
        [QL_ENDING_STOPPED] = "stop",  [QL_ENDING_KILLED] = "recovered",
        [QL_ENDING_LOST] = "unproven",
    };
    const QlReceivedStream *stream = chain->stream;
    bool is_cut_off =
        chain->facts.ending == QL_ENDING_NONE && chain != ql_received_last_chain(stream);
    gint64 last_time = chain->facts.last_time;
    ql_result_add_chain(
        result, (QlChainResult){.id = ql_id_text(&chain->opening.id).text,
                                .ending = is_cut_off ? "unproven" : endings[chain->facts.ending],
                                .opened = chain->opening.time,
                                .ended = last_time > 0 ? last_time : QL_NO_TIME,
                                .entries = chain->facts.entries});
}

void ql_detail_publish(const QlStreamDetail *detail, const QlReceivedStream *stream,
                       QlLogResult *result)
{
    ql_result_start_detail(result);
    for (guint i = 0; i < stream->chains->len; i++) {
        const QlReceivedChain *chain = ql_received_chain(stream, i);
        const Proof *proof = g_hash_table_lookup(detail->proofs, chain);
        tell_chain(chain, result);
        if (proof)
            g_array_append_vals(result->timeline, proof->stretches->data, proof->stretches->len);
        if (i > 0 && ql_received_chain(stream, i - 1)->facts.ending >= QL_ENDING_STOPPED &&
            chain->opening.time >= detail->since)
            ql_stretch_add(result->timeline, (QlStretch){QL_STRETCH_RESTART, chain->opening.time},
                           0);
    }
}

bool ql_detail_want_lines(QlStreamDetail *detail, const QlReport *report)
{
    detail->excerpts = ql_excerpts_new(report, NULL);
    return g_hash_table_size(detail->excerpts) > 0;
}

void ql_detail_read(QlStreamDetail *detail, QlSpan text, const char *path, guint64 number)
{
    if (!detail->excerpts)
        return;
    QlExcerpt *excerpt = g_hash_table_lookup(detail->excerpts, path);
    bool is_wanted = excerpt && ql_excerpt_add(excerpt, number, text, QL_LINE_UNVERIFIED);
    text.length -= ql_ends_line(text);
    detail->current =
        (Candidate){is_wanted && !ql_line_has_cr(text) ? excerpt : NULL, number, text.length};
}

void ql_detail_checked(QlStreamDetail *detail, const QlSenders *senders, const QlMessage *message,
                       const QlMessageCheck *checked)
{
    Candidate candidate = detail->current;
    if (!candidate.excerpt || !checked->source || checked->flaw ||
        ql_message_impersonated(senders, checked->source, message->host))
        return;
    candidate.check = *checked->source;
    bool is_control = checked->is_control && checked->source == checked->checks;
    candidate.status = is_control ? QL_LINE_CONTROL : QL_LINE_VERIFIED;
    g_array_append_val(detail->candidates, candidate);
}

static bool is_proven(const QlStreamDetail *detail, const QlSealCheck *check, bool is_settled)
{
    const Proof *proof = g_hash_table_lookup(detail->proofs, check->chain);
    /* Until the copies under an aggregate have been compared, any of them may be forged. */
    if (check->status != QL_SEAL_PENDING || !proof || !is_settled)
        return check->status == QL_SEAL_RIGHT;
    for (guint i = 0; i < proof->ranges->len; i++) {
        const Range *range = &g_array_index(proof->ranges, Range, i);
        if (range->first <= check->position && check->position <= range->last)
            return true;
    }
    return false;
}

void ql_detail_confirm_lines(const QlStreamDetail *detail, bool is_settled)
{
    const GArray *candidates = detail->candidates;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *line = &g_array_index(candidates, Candidate, i);
        if (is_proven(detail, &line->check, is_settled))
            ql_excerpt_confirm(line->excerpt, line->number, line->length, line->status);
    }
}
