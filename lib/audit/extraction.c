#include "audit/extraction.h"

#include "crypto/salted.h"
#include "format/extract.h"

typedef struct {
    bool is_shown, starts_message;
    QlCipherKey key; /* of that message */
} Choice;

/* A proven interval from which entries may yet be chosen. */
typedef struct {
    const QlListedChain *chain;
    QlMark mark;
    guint64 line;     /* of its first entry, in the file */
    GString *entries; /* as they were tagged, without their suffixes */
    bool is_chosen;
    Choice choices[];
} Interval;

static Interval *interval_new(const QlPassAt *at, const QlMark *mark, QlSpan text)
{
    Interval *interval = g_malloc0(sizeof *interval + mark->lines * sizeof(Choice));
    *interval = (Interval){at->chain, *mark, at->line, g_string_sized_new(mark->length)};
    for (QlSpan line; text.length > 0; text = ql_span_from(text, line.length)) {
        line = ql_first_line(text);
        g_string_append_len(interval->entries, (const char *)line.data,
                            (gssize)(line.length - ql_line_suffix_size(interval->chain) - 1));
        g_string_append_c(interval->entries, '\n');
    }
    return interval;
}

static void write_hidden(QlPiece *hidden, GString *out)
{
    if (hidden->count > 0)
        ql_piece_write(hidden, out);
    hidden->count = 0;
}

static void write_entries(const Interval *interval, GString *out)
{
    QlPiece hidden = {QL_PIECE_HIDDEN};
    QlPiece shown = {QL_PIECE_SHOWN};
    QlBlock state = interval->mark.proof.salt;
    QlSpan text = ql_span(interval->entries->str, interval->entries->len);
    for (const Choice *choice = interval->choices; text.length > 0; choice++) {
        QlSpan entry = ql_first_line(text);
        text = ql_span_from(text, entry.length);
        ql_salted_next_key(&state, &shown.key);
        if (choice->is_shown || hidden.count == QL_HIDDEN_MAX)
            write_hidden(&hidden, out);
        if (choice->starts_message)
            ql_piece_write(&(QlPiece){QL_PIECE_MESSAGE, .message = choice->key}, out);
        if (choice->is_shown) {
            ql_piece_write(&shown, out);
            g_string_append_len(out, (const char *)entry.data, (gssize)entry.length);
        } else {
            ql_salted_tag(&shown.key, entry, &hidden.tags[hidden.count++]);
        }
    }
    write_hidden(&hidden, out);
}

static void clear_pick(gpointer pick)
{
    g_string_free(((QlPick *)pick)->entries, TRUE);
}

static void add_pick(QlExtraction *extraction, const Interval *interval)
{
    if (!extraction->picks) {
        extraction->picks = g_array_new(FALSE, FALSE, sizeof(QlPick));
        g_array_set_clear_func(extraction->picks, clear_pick);
    }
    QlPick pick = {interval->chain, ql_mark_serial(&interval->mark), g_string_new(NULL)};
    write_entries(interval, pick.entries);
    g_array_append_val(extraction->picks, pick);
}

static void finish_interval(QlExtraction *extraction, Interval *interval)
{
    if (interval->is_chosen)
        add_pick(extraction, interval);
    g_string_free(interval->entries, TRUE);
    g_free(interval);
}

static bool is_wanted(const QlExtraction *extraction, guint64 line, QlSpan entry)
{
    const QlAudit *audit = extraction->options;
    return audit->choose_func(extraction->file, line, (const char *)entry.data, entry.length,
                              audit->choose_data);
}

static void choose(QlExtraction *extraction, Interval *interval)
{
    QlSpan text = ql_span(interval->entries->str, interval->entries->len);
    for (guint64 i = 0; text.length > 0; i++) {
        QlSpan entry = ql_first_line(text);
        text = ql_span_from(text, entry.length);
        if (interval->chain->layout == QL_LAYOUT_INLINE && ql_span_starts(entry, QL_ESCAPE))
            entry = ql_span_from(entry, QL_ESCAPE_SIZE);
        if (!is_wanted(extraction, interval->line + i, entry))
            continue;
        interval->is_chosen = interval->choices[i].is_shown = true;
        extraction->count++;
    }
}

void ql_extraction_offer(QlExtraction *extraction, const QlPassAt *at, const QlMark *mark,
                         QlSpan text)
{
    Interval *interval = interval_new(at, mark, text);
    if (interval->chain->scheme.cipher != QL_CIPHER_NONE) {
        g_queue_push_tail(&extraction->held, interval);
        return;
    }
    choose(extraction, interval);
    finish_interval(extraction, interval);
}

typedef struct {
    Interval *interval;
    guint64 index;
} Chunk;

/* Beside damage, some may be in no proven interval. */
static GArray *find_chunks(const QlExtraction *extraction, const QlDecrypted *message)
{
    GArray *chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
    for (GList *link = extraction->held.head; link; link = link->next) {
        Interval *interval = link->data;
        guint64 start = interval->mark.since + 1;
        for (guint64 at = MAX(start, message->first);
             at < interval->mark.pos && at <= message->last; at++)
            g_array_append_val(chunks, ((Chunk){interval, at - start}));
    }
    return chunks;
}

/* It is offered under the line of each of its chunks. */
void ql_extraction_offer_message(QlExtraction *extraction, const QlDecrypted *message)
{
    g_autoptr(GArray) found = find_chunks(extraction, message);
    const Chunk *chunks = (const Chunk *)(const void *)found->data;
    bool is_chosen = false;
    for (guint i = 0; found->len == message->chunks && i < found->len; i++)
        is_chosen |=
            is_wanted(extraction, chunks[i].interval->line + chunks[i].index, message->text);
    for (guint i = 0; is_chosen && i < found->len; i++) {
        chunks[i].interval->is_chosen = true;
        chunks[i].interval->choices[chunks[i].index] = (Choice){true, i == 0, message->key};
    }
    extraction->count += is_chosen;
}

void ql_extraction_release(QlExtraction *extraction, guint64 position)
{
    for (Interval *interval;
         (interval = g_queue_peek_head(&extraction->held)) && interval->mark.pos < position;)
        finish_interval(extraction, g_queue_pop_head(&extraction->held));
}
