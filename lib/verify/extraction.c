#include "verify/extraction.h"

#include "crypto/salted.h"
#include "format/extract.h"
#include "verify/interval.h"

typedef struct {
    bool is_shown, starts_message;
    QlCipherKey key; /* of that message */
} Fate;

/* A proven interval from which entries may yet be chosen. */
typedef struct {
    const QlListedChain *chain;
    QlMark mark;
    guint64 line;     /* of its first entry, in the file */
    GString *entries; /* as they were tagged, without their suffixes */
    bool is_chosen;
    Fate fates[];
} Sheet;

static Sheet *sheet_new(QlWalker *walker, const QlMark *mark)
{
    Sheet *sheet = g_malloc0(sizeof *sheet + mark->lines * sizeof(Fate));
    *sheet = (Sheet){walker->chain, *mark, walker->line, g_string_sized_new(mark->length)};
    QlSpan text = ql_reader_peek(walker->reader, mark->length);
    for (QlSpan line; text.length > 0; text = ql_span_from(text, line.length)) {
        line = ql_first_line(text);
        g_string_append_len(sheet->entries, (const char *)line.data,
                            (gssize)(line.length - ql_line_suffix_size(sheet->chain) - 1));
        g_string_append_c(sheet->entries, '\n');
    }
    return sheet;
}

static void write_hidden(QlPiece *hidden, GString *out)
{
    if (hidden->count > 0)
        ql_piece_write(hidden, out);
    hidden->count = 0;
}

static void write_entries(const Sheet *sheet, GString *out)
{
    QlPiece hidden = {QL_PIECE_HIDDEN};
    QlPiece shown = {QL_PIECE_SHOWN};
    QlBlock state = sheet->mark.proof.salt;
    QlSpan text = ql_span(sheet->entries->str, sheet->entries->len);
    for (const Fate *fate = sheet->fates; text.length > 0; fate++) {
        QlSpan entry = ql_first_line(text);
        text = ql_span_from(text, entry.length);
        ql_salted_next_key(&state, &shown.key);
        if (fate->is_shown || hidden.count == QL_HIDDEN_MAX)
            write_hidden(&hidden, out);
        if (fate->starts_message)
            ql_piece_write(&(QlPiece){QL_PIECE_MESSAGE, .message = fate->key}, out);
        if (fate->is_shown) {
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

static void add_pick(QlCase *audit_case, const Sheet *sheet)
{
    if (!audit_case->picks) {
        audit_case->picks = g_array_new(FALSE, FALSE, sizeof(QlPick));
        g_array_set_clear_func(audit_case->picks, clear_pick);
    }
    QlPick pick = {sheet->chain, ql_mark_serial(&sheet->mark), g_string_new(NULL)};
    write_entries(sheet, pick.entries);
    g_array_append_val(audit_case->picks, pick);
}

static void finish_sheet(QlCase *audit_case, Sheet *sheet)
{
    if (sheet->is_chosen)
        add_pick(audit_case, sheet);
    g_string_free(sheet->entries, TRUE);
    g_free(sheet);
}

static bool is_wanted(const QlWalker *walker, guint64 line, QlSpan entry)
{
    const QlAudit *audit = walker->audit_case->audit;
    return audit->choose_func(walker->file ? walker->file->listed->path : NULL, line,
                              (const char *)entry.data, entry.length, audit->choose_data);
}

static void choose(QlWalker *walker, Sheet *sheet)
{
    QlSpan text = ql_span(sheet->entries->str, sheet->entries->len);
    for (guint64 i = 0; text.length > 0; i++) {
        QlSpan entry = ql_first_line(text);
        text = ql_span_from(text, entry.length);
        if (sheet->chain->layout == QL_LAYOUT_INLINE && ql_span_starts(entry, QL_ESCAPE))
            entry = ql_span_from(entry, QL_ESCAPE_SIZE);
        if (!is_wanted(walker, sheet->line + i, entry))
            continue;
        sheet->is_chosen = sheet->fates[i].is_shown = true;
        walker->audit_case->report->extracted++;
    }
}

void ql_extraction_offer(QlWalker *walker, const QlMark *mark)
{
    Sheet *sheet = sheet_new(walker, mark);
    if (sheet->chain->scheme.cipher != QL_CIPHER_NONE) {
        g_queue_push_tail(&walker->sheets, sheet);
        return;
    }
    choose(walker, sheet);
    finish_sheet(walker->audit_case, sheet);
}

typedef struct {
    Sheet *sheet;
    guint64 index;
} Chunk;

/* Beside damage, some may be in no proven interval. */
static GArray *find_chunks(const QlWalker *walker, const QlDecrypted *message)
{
    GArray *chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
    for (GList *link = walker->sheets.head; link; link = link->next) {
        Sheet *sheet = link->data;
        guint64 start = sheet->mark.since + 1;
        for (guint64 at = MAX(start, message->first); at < sheet->mark.pos && at <= message->last;
             at++)
            g_array_append_val(chunks, ((Chunk){sheet, at - start}));
    }
    return chunks;
}

/* It is offered under the line of each of its chunks. */
void ql_extraction_offer_message(QlWalker *walker, const QlDecrypted *message)
{
    g_autoptr(GArray) found = find_chunks(walker, message);
    const Chunk *chunks = (const Chunk *)(const void *)found->data;
    bool is_chosen = false;
    for (guint i = 0; found->len == message->chunks && i < found->len; i++)
        is_chosen |= is_wanted(walker, chunks[i].sheet->line + chunks[i].index, message->text);
    for (guint i = 0; is_chosen && i < found->len; i++) {
        chunks[i].sheet->is_chosen = true;
        chunks[i].sheet->fates[chunks[i].index] = (Fate){true, i == 0, message->key};
    }
    walker->audit_case->report->extracted += is_chosen;
}

void ql_extraction_release(QlWalker *walker, guint64 position)
{
    for (Sheet *sheet; (sheet = g_queue_peek_head(&walker->sheets)) && sheet->mark.pos < position;)
        finish_sheet(walker->audit_case, g_queue_pop_head(&walker->sheets));
}
