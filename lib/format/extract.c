#include "format/extract.h"

static void piece_fields(QlFields *fields, QlPiece *piece)
{
    static const char *const kinds[QL_PIECE_KINDS] = {"hidden", "shown", "named", "message"};
    ql_field_kind(fields, kinds, QL_PIECE_KINDS, &piece->kind);
    if (piece->kind == QL_PIECE_SHOWN) {
        ql_field_hex(fields, "key", &piece->key, sizeof piece->key);
        piece->count = 1;
    } else if (piece->kind == QL_PIECE_NAMED) {
        ql_field_hex(fields, "key", &piece->key, sizeof piece->key);
        ql_field_text(fields, "log", piece->log, sizeof piece->log);
    } else if (piece->kind == QL_PIECE_MESSAGE) {
        ql_field_hex(fields, "key", &piece->message, sizeof piece->message);
    } else {
        piece->count = ql_field_items(fields, "tags", piece->tags, sizeof(QlBlock), piece->count,
                                      QL_HIDDEN_MAX);
    }
}

void ql_piece_write(QlPiece *piece, GString *out)
{
    QlFields fields = ql_fields_writing(out);
    piece_fields(&fields, piece);
    g_string_append_c(out, '\n');
}

bool ql_piece_parse(QlSpan line, QlPiece *piece)
{
    piece->kind = QL_PIECE_KINDS;
    piece->count = 0;
    QlFields fields = ql_fields_parsing(line);
    piece_fields(&fields, piece);
    return !fields.failed && fields.rest.length == 0 && piece->kind != QL_PIECE_KINDS &&
           (piece->count > 0 || piece->kind != QL_PIECE_HIDDEN);
}
