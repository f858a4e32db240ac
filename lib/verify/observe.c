#include "verify/observe.h"

#include "verify/excerpt.h"
#include "verify/extraction.h"
#include "verify/memory.h"
#include "verify/period.h"
#include "verify/progress.h"
#include "verify/trace.h"

static QlTrace *trace_of(const QlWalker *walker)
{
    return walker->style == QL_WALK_FULL ? walker->run->trace : NULL;
}

static QlMemory *memory_of(const QlWalker *walker)
{
    return walker->style == QL_WALK_FULL ? walker->audit_case->memory : NULL;
}

static void observe(QlWalker *walker, QlSpan text, QlLineStatus status)
{
    if (walker->style == QL_WALK_FULL)
        ql_progress_add(walker->audit_case, text.length);
    if (walker->run->excerpt)
        ql_excerpt_add(walker->run->excerpt, walker->line, text, status);
}

void ql_observe_entries(QlWalker *walker, QlSpan text, guint64 lines)
{
    if (trace_of(walker))
        ql_trace_entries(trace_of(walker), walker->spot.chain, lines);
    ql_memory_take_entries(memory_of(walker), &walker->chain->id, text, lines);
    observe(walker, text, QL_LINE_VERIFIED);
}

bool ql_observe_needs_no_text(const QlWalker *walker)
{
    const QlAudit *audit = walker->audit_case->audit;
    return !audit->entry_func && !audit->choose_func && !memory_of(walker) && !walker->run->excerpt;
}

void ql_observe_unread(QlWalker *walker, guint64 bytes, guint64 lines)
{
    if (trace_of(walker))
        ql_trace_entries(trace_of(walker), walker->spot.chain, lines);
    if (walker->style == QL_WALK_FULL)
        ql_progress_add(walker->audit_case, bytes);
}

/* Before a chain's first position, a walk also steps over adopted and expired text. */
static bool is_control(const QlWalker *walker, QlSpan text)
{
    if (walker->spot.position > 0)
        return true;
    if (!walker->chain || text.length != walker->chain->entry_length)
        return false;
    QlHash hash;
    ql_sha256(text.data, text.length, &hash);
    return memcmp(&hash, &walker->chain->entry_hash, sizeof hash) == 0;
}

void ql_observe_stepped(QlWalker *walker, QlSpan text)
{
    observe(walker, text,
            walker->run->excerpt && is_control(walker, text) ? QL_LINE_CONTROL
                                                             : QL_LINE_UNVERIFIED);
}

void ql_observe_passed(QlWalker *walker, QlSpan text)
{
    observe(walker, text, QL_LINE_UNVERIFIED);
}

void ql_observe_interval(QlWalker *walker, const QlMark *mark)
{
    if (trace_of(walker))
        ql_trace_interval(trace_of(walker), walker->spot.chain, walker->spot.time, mark);
    ql_period_enter(walker, mark);
    ql_memory_take_mark(memory_of(walker), &walker->chain->id, mark);
    if (walker->style == QL_WALK_FULL && walker->audit_case->audit->choose_func)
        ql_extraction_offer(walker, mark);
}
