#include "verify/extraction.h"

#include "crypto/salted.h"
#include "format/extract.h"

static void clear_pick(gpointer pick)
{
    g_string_free(((QlPick *)pick)->entries, TRUE);
}

static void write_hidden(QlPiece *hidden, GString *out)
{
    if (hidden->count > 0)
        ql_piece_write(hidden, out);
    hidden->count = 0;
}

static void write_entries(const QlMark *mark, QlSpan text, const bool *chosen, GString *out)
{
    QlPiece hidden = {QL_PIECE_HIDDEN};
    QlPiece shown = {QL_PIECE_SHOWN};
    QlBlock state = mark->proof.salt;
    for (guint64 i = 0; i < mark->lines; i++) {
        QlSpan entry = ql_first_line(text);
        text = ql_span_from(text, entry.length);
        ql_salted_next_key(&state, &shown.key);
        if (chosen[i] || hidden.count == QL_HIDDEN_MAX)
            write_hidden(&hidden, out);
        if (chosen[i]) {
            ql_piece_write(&shown, out);
            g_string_append_len(out, (const char *)entry.data, (gssize)entry.length);
        } else {
            ql_salted_tag(&shown.key, entry, &hidden.tags[hidden.count++]);
        }
    }
    write_hidden(&hidden, out);
}

static guint64 choose(const QlWalker *walker, QlSpan text, bool *chosen)
{
    const QlAudit *audit = walker->audit_case->audit;
    const char *file = walker->file ? walker->file->listed->path : NULL;
    guint64 count = 0;
    for (guint64 i = 0; text.length > 0; i++) {
        QlSpan entry = ql_first_line(text);
        text = ql_span_from(text, entry.length);
        chosen[i] = audit->choose_func(file, walker->line + i, (const char *)entry.data,
                                       entry.length, audit->choose_data);
        count += chosen[i];
    }
    return count;
}

void ql_extraction_offer(QlWalker *walker, const QlMark *mark)
{
    QlCase *audit_case = walker->audit_case;
    QlSpan text = ql_reader_peek(walker->reader, mark->length);
    g_autofree bool *chosen = g_new0(bool, mark->lines + 1);
    guint64 count = choose(walker, text, chosen);
    if (count == 0)
        return;
    if (!audit_case->picks) {
        audit_case->picks = g_array_new(FALSE, FALSE, sizeof(QlPick));
        g_array_set_clear_func(audit_case->picks, clear_pick);
    }
    QlPick pick = {walker->chain, ql_mark_serial(mark), g_string_new(NULL)};
    write_entries(mark, text, chosen, pick.entries);
    g_array_append_val(audit_case->picks, pick);
    audit_case->report->extracted += count;
}
