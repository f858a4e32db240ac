/* What a signature signs: the part of a line that an extract may show, and a digest of the rest. */
#ifndef QL_FORMAT_STATEMENT_H
#define QL_FORMAT_STATEMENT_H

#include "format/mark.h"
#include "format/record.h"

typedef enum {
    QL_STATEMENT_VOLUME,
    QL_STATEMENT_OPEN,
    QL_STATEMENT_RECORD,
    QL_STATEMENT_INTERVAL,
    QL_STATEMENT_KINDS
} QlStatementKind;

/* docs/spec/format-public.md gives the meaning of each field, and the kinds that have it. */
typedef struct {
    unsigned kind;
    guint64 serial;
    gint64 time;
    QlId id; /* of the installation or the chain */
    guint64 entries, lines;
    QlBlock commit;
    QlHash digest;
    QlKeyList keys, opens;
    QlSig sig;
    QlChainWords words;
    char host[QL_HOST_MAX + 1];
    QlBlock name; /* the salted tag of the log's name */
} QlStatement;

/* These take all but the signature from a line that is about to be signed, too. They say whether
 * it has the shape of a signed line. */
bool ql_statement_of_record(const QlRecord *record, QlStatement *statement);
bool ql_statement_of_mark(const QlMark *mark, QlStatement *statement);

/* What shows the log's name behind the statement of an `open` record. */
void ql_statement_name_key(const QlRecord *record, QlBlock *key);

/* Appends the text that is signed. */
void ql_statement_write(const QlStatement *statement, GString *out);
/* Appends it as an extract has it, with its signature and an LF. */
void ql_statement_write_signed(const QlStatement *statement, GString *out);
/* Checks the form alone, of such a line without its LF. */
bool ql_statement_parse(QlSpan line, QlStatement *statement);

#endif
