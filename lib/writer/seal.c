/* Sealing: entries and checkpoints go into the slot, together with the key that follows them. */
#include "format/clock.h"
#include "format/entry.h"
#include "state/slotsign.h"
#include "writer/beat.h"
#include "writer/chain.h"
#include "writer/cpu-hints.h"

/* A checkpoint before an entry, another after it, and the close. */
#define SPARE_POSITIONS 3
#define MOST_STEPS 100
/* The processor fetches the rest of a long entry's place by itself. */
#define MOST_PREFETCHED ((size_t)1024)
/* Under load a write's look at the path serves the next batch too, whose own write looks again. */
#define FRESH_MICROSECONDS 100

/* Every entry takes these, whose calls would cost as much as their work. */
#define HOT static inline __attribute__((always_inline))

typedef struct {
    QlSpan line;
    size_t escape, length, stored; /* the last two without and with the suffix */
    gint64 time;
} Entry;

typedef enum { STEP_FAILED, STEP_TAKEN, STEP_READY } Step;

static Step step_if(bool succeeded)
{
    return succeeded ? STEP_TAKEN : STEP_FAILED;
}

static inline bool is_inline(const QlChain *chain)
{
    return chain->header->layout == QL_LAYOUT_INLINE;
}

static inline uint8_t *pending_end(const QlChain *chain)
{
    return chain->slot->pending + ql_slot_pending(chain->slot).length;
}

static inline size_t tags_held(const QlChain *chain)
{
    return chain->header->cursor.at.tags - chain->header->tags_written;
}

HOT Step make_room(QlChain *chain, size_t bytes, size_t tags, GError **error)
{
    size_t pending = ql_slot_pending(chain->slot).length;
    if (pending > 0 && pending + bytes > QL_PENDING_MAX)
        return step_if(ql_chain_write(chain, error));
    if (tags_held(chain) + tags > ql_slot_tag_room(chain->header))
        return step_if(ql_chain_write_tags(chain, error));
    if (pending + bytes > chain->slot->capacity)
        return step_if(ql_slot_reserve(chain->slot, pending + bytes) ||
                       ql_fail_errno(error, "cannot keep the state of %s in %s", chain->log,
                                     chain->store->dir->path));
    return STEP_READY;
}

void ql_chain_add_checkpoint(QlChain *chain)
{
    QlSlotHeader *header = chain->header;
    QlMark mark = ql_slot_mark(header, QL_MARK_CHECKPOINT);
    g_autoptr(GString) line = g_string_sized_new(QL_MARK_MAX);
    ql_slot_seal_mark(header, &chain->slot->file->stock, &mark, line);
    g_string_append_c(line, '\n');
    QlProgress at = {.taken = mark.pos,
                     .since = mark.pos,
                     .entries = mark.entries,
                     .bytes = mark.bytes,
                     .tags = mark.tags};
    if (is_inline(chain)) {
        memcpy(pending_end(chain), line->str, line->len);
        at.bytes += line->len;
    }
    if (ql_slot_has_tag_file(header)) {
        memcpy(chain->slot->file->tags + tags_held(chain), line->str, line->len);
        at.tags += line->len;
    }
    ql_slot_stage_after_mark(chain->slot->file);
    ql_slot_commit(header, &at);
    chain->signed_at = g_get_monotonic_time();
}

static Step step_to_checkpoint(QlChain *chain, GError **error)
{
    Step step = make_room(chain, is_inline(chain) ? QL_MARK_MAX : 0,
                          ql_slot_has_tag_file(chain->header) ? QL_MARK_MAX : 0, error);
    if (step != STEP_READY)
        return step;
    ql_chain_add_checkpoint(chain);
    return STEP_TAKEN;
}

HOT bool is_checkpoint_due(const QlChain *chain, const Entry *entry)
{
    const QlProgress *at = &chain->header->cursor.at;
    const gint64 *setting = chain->settings->value;
    return at->lines > 0 &&
           ((gint64)at->lines >= setting[QL_SET_CHECKPOINT_EVERY] ||
            at->length + entry->stored > QL_INTERVAL_MAX_BYTES ||
            (chain->scheme.signature && ql_signing_is_due(chain, 0)) ||
            (setting[QL_SET_METRONOME] > 0 &&
             ql_clock_distance(entry->time, at->began) >= setting[QL_SET_METRONOME]));
}

HOT const char *reason_to_close(const QlChain *chain, const Entry *entry)
{
    const QlSlotHeader *header = chain->header;
    if (chain->closing)
        return chain->closing;
    if (ql_clock_distance(entry->time, chain->opened) >= QL_DAY_SECONDS)
        return "aged";
    if (header->cursor.at.taken + ql_entry_positions(entry->length) + SPARE_POSITIONS >
            QL_CHAIN_MAX_POSITIONS ||
        (header->signature && ql_slot_serial(header) + SPARE_POSITIONS > QL_CHAIN_MAX_SERIALS))
        return "full";
    return chain->outdated ? "changed" : NULL;
}

/* Does the first thing that stands between the chain and this entry. */
HOT Step step_towards(QlChain *chain, const Entry *entry, GError **error)
{
    if (!ql_chain_is_open(chain))
        return step_if(ql_chain_open(chain, error));
    if (!chain->followed)
        chain->followed = ql_chain_was_seen_within(chain, FRESH_MICROSECONDS);
    if (!chain->followed && !chain->closing)
        return step_if(ql_chain_follow(chain, error));
    const char *why = reason_to_close(chain, entry);
    if (why)
        return step_if(ql_chain_close(chain, why, error));
    if (ql_clock_distance(entry->time, ql_ledger_last_time(chain->store->ledger)) >=
        QL_BEAT_SECONDS) {
        ql_signing_before_sync(chain);
        return step_if(ql_beat_write(chain->store, error));
    }
    if (is_checkpoint_due(chain, entry))
        return step_to_checkpoint(chain, error);
    /* With room kept for it, a signature needs no disk and cannot fail. */
    size_t reserve = chain->scheme.signature ? QL_MARK_MAX : 0;
    return make_room(chain, entry->stored + (is_inline(chain) ? reserve : 0),
                     1 + sizeof(QlBlock) + reserve, error);
}

/* Puts a tag of this size in the entry's suffix and among the tags, where the chain has them.
 * Returns what the tags gained. */
HOT size_t store_tag(QlChain *chain, const Entry *entry, uint8_t *out, const QlBlock *tag,
                     size_t size)
{
    if (entry->stored > entry->length) {
        (size == QL_TAG_SIZE ? ql_suffix_write : ql_wide_suffix_write)(
            chain->header->cursor.at.taken + 1, tag, out + entry->length - 1);
        out[entry->stored - 1] = '\n';
    }
    if (chain->header->mode != QL_MODE_TAGS || !ql_slot_has_tag_file(chain->header))
        return 0;
    uint8_t *record = chain->slot->file->tags + tags_held(chain);
    record[0] = QL_TAG_MARKER;
    memcpy(record + 1, tag, size);
    return 1 + size;
}

HOT size_t tag_entry(QlChain *chain, const Entry *entry, uint8_t *out, QlBlock *tag)
{
    QlSlotHeader *header = chain->header;
    if (G_LIKELY(chain->scheme.mac == QL_MAC_XMAC)) {
        ql_entry_seal(&header->cursor.key, out, entry->length, &header->staged.key, tag);
        return store_tag(chain, entry, out, tag, QL_TAG_SIZE);
    }
    ql_suite_seal(chain->scheme.mac, chain->scheme.counter, &header->cursor.key,
                  ql_span(out, entry->length), &header->staged.key, tag);
    return store_tag(chain, entry, out, tag, ql_tag_size(chain->scheme));
}

static QlProgress tag_for_signature(QlChain *chain, const Entry *entry, uint8_t *out, QlProgress at)
{
    QlBlock tag;
    ql_signing_tag(chain, ql_span(out, entry->length), &tag, &at);
    at.tags += store_tag(chain, entry, out, &tag, sizeof tag);
    at.taken++;
    return at;
}

HOT void add_entry(QlChain *chain, const Entry *entry)
{
    QlSlotHeader *header = chain->header;
    QlProgress at = header->cursor.at;
    uint8_t *out = pending_end(chain);
    ql_cpu_prefetch(chain->slot->file->tags + tags_held(chain), 1);
    ql_cpu_prefetch(out, MIN(entry->stored + QL_CACHE_LINE - 1, MOST_PREFETCHED));
    if (entry->escape)
        memcpy(out, QL_ESCAPE, QL_ESCAPE_SIZE);
    memcpy(out + entry->escape, entry->line.data, entry->line.length);
    out[entry->length - 1] = '\n';

    QlBlock tag;
    if (G_UNLIKELY(chain->scheme.signature)) {
        at = tag_for_signature(chain, entry, out, at);
    } else {
        at.tags += tag_entry(chain, entry, out, &tag);
        ql_block_xor(&at.aggregate, &tag);
        at.taken += ql_entry_positions(entry->length);
    }
    if (at.lines == 0) {
        at.began = entry->time;
        at.first = ql_fingerprint(ql_span(out, entry->stored));
    }
    at.entries++;
    at.lines++;
    at.bytes += entry->stored;
    at.length += entry->stored;
    at.ended = entry->time;
    ql_slot_commit(header, &at);
    /* Whoever knows a whole tag, or an earlier aggregate, can take that entry out of the aggregate.
     */
    explicit_bzero(&tag, sizeof tag);
    explicit_bzero(&at.aggregate, sizeof at.aggregate);
}

HOT bool prepare(QlChain *chain, Entry *entry, GError **error)
{
    ql_cpu_prefetch(&chain->header->cursor, sizeof(QlCursor));
    ql_cpu_prefetch(&chain->header->staged, sizeof(QlCursor));
    for (unsigned steps = 0; steps < MOST_STEPS; steps++) {
        entry->time = ql_clock_now();
        Step step = step_towards(chain, entry, error);
        if (step != STEP_TAKEN)
            return step == STEP_READY;
    }
    return ql_fail(error, QL_ERROR_BUSY, "%s keeps being moved or emptied", chain->log);
}

HOT Entry entry_of(const QlChain *chain, QlSpan line, size_t escape)
{
    size_t length = escape + line.length + 1;
    return (Entry){line, escape, length, length + chain->settings->suffix_size};
}

bool ql_chain_seal(QlChain *chain, QlSpan line, GError **error)
{
    bool needs_escape = chain->settings->value[QL_SET_LAYOUT] == QL_LAYOUT_INLINE &&
                        ql_span_starts(line, QL_RESERVED_PREFIX);
    Entry entry = entry_of(chain, line, needs_escape ? QL_ESCAPE_SIZE : 0);
    if (!prepare(chain, &entry, error))
        return false;
    add_entry(chain, &entry);
    return true;
}

bool ql_chain_prepare_entry(QlChain *chain, size_t length, gint64 *time, GError **error)
{
    Entry entry = entry_of(chain, ql_span(NULL, length), 0);
    bool is_ready = prepare(chain, &entry, error);
    *time = entry.time;
    return is_ready;
}

void ql_chain_add(QlChain *chain, QlSpan line, gint64 time)
{
    Entry entry = entry_of(chain, line, 0);
    entry.time = time;
    add_entry(chain, &entry);
}

bool ql_chain_start(QlChain *chain, GError **error)
{
    if (chain->closing && !ql_chain_close(chain, chain->closing, error))
        return false;
    return ql_chain_is_open(chain) || ql_chain_open(chain, error);
}

bool ql_chain_add_last_checkpoint(QlChain *chain, GError **error)
{
    while (is_inline(chain) && chain->header->cursor.at.lines > 0 && !chain->header->cut)
        if (step_to_checkpoint(chain, error) == STEP_FAILED)
            return false;
    return true;
}
