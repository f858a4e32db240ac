/* An extract, as a bundle with its `key`. Takes one that is intact. */
#include "targets.h"

#include "bundle.h"
#include "format/entry.h"
#include "format/extract.h"
#include "format/keyfile.h"
#include "format/statement.h"
#include "input.h"

/* What the seeds show, of the lines that they sealed. */
static const char *const shown[] = {"two\r\n", "#ql1 three\n", "nine\n", NULL};

/* A statement is verified from its fields, so a second spelling would be an unseen change. */
static void check_spelling(QlSpan line)
{
    g_autoptr(GString) again = g_string_new(NULL);
    QlSpan text = ql_span(line.data, line.length - 1);
    QlStatement statement;
    QlPiece piece;
    if (ql_statement_parse(text, &statement))
        ql_statement_write_signed(&statement, again);
    else if (ql_piece_parse(text, &piece))
        ql_piece_write(&piece, again);
    else
        return;
    assert_same(span_of_string(again), line);
}

static void check_result(const QlExtract *extract)
{
    g_assert_true((extract->verdict == QL_INTACT) == (extract->entries->len > 0));
    g_assert_true((extract->verdict == QL_INTACT) == !extract->fault);
    for (guint i = 0; i < extract->entries->len; i++) {
        const QlExtractedEntry *entry = extract->entries->pdata[i];
        g_autofree char *text = g_strndup(entry->text, entry->length);
        g_assert_true(strlen(text) == entry->length && g_strv_contains(shown, text));
    }
}

bool fuzz_extract(QlSpan input)
{
    for (QlSpan rest = input, line; ql_ends_line(line = ql_first_line(rest));)
        check_spelling(input_take(&rest, line.length));
    g_autoptr(GPtrArray) bundle = bundle_parse(input);
    const Part *key_file = bundle_find(bundle, "key");
    const Part *part = bundle_find(bundle, "extract");
    g_autoptr(QlKey) key =
        key_file && part ? ql_keyfile_parse(span_of_string(key_file->bytes), NULL) : NULL;
    if (!key)
        return false;
    g_autoptr(GBytes) bytes = g_bytes_new(part->bytes->str, part->bytes->len);
    g_autoptr(QlExtract) extract = ql_extract_check(key, bytes, NULL);
    if (extract)
        check_result(extract);
    return extract && extract->verdict == QL_INTACT;
}
