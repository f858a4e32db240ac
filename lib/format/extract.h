/* The lines of an extract that stand for entries, or hold a key. Its other lines are statements. */
#ifndef QL_FORMAT_EXTRACT_H
#define QL_FORMAT_EXTRACT_H

#include "crypto/intermac.h"
#include "format/fields.h"

#define QL_EXTRACT_START QL_CONTROL_PREFIX "extract\n"
#define QL_HIDDEN_MAX 256

typedef enum {
    QL_PIECE_HIDDEN,
    QL_PIECE_SHOWN,
    QL_PIECE_NAMED,
    QL_PIECE_MESSAGE,
    QL_PIECE_KINDS
} QlPieceKind;

typedef struct {
    unsigned kind;
    QlBlock key;         /* of the shown entry, which is the next line, or of the name */
    QlCipherKey message; /* of the encrypted message that starts with the next entry */
    size_t count;        /* of the entries that it stands for */
    QlBlock tags[QL_HIDDEN_MAX];
    char log[QL_PATH_SIZE];
} QlPiece;

/* Appends it with an LF. */
void ql_piece_write(QlPiece *piece, GString *out);
/* Takes a line without its LF. */
bool ql_piece_parse(QlSpan line, QlPiece *piece);

#endif
