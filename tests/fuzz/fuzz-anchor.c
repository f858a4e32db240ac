/* An auditor's anchor. Its check would stop every mutant, so each input is also tried with a right
 * one. */
#include "targets.h"

#include "format/anchor.h"
#include "format/entry.h"
#include "input.h"

#define END "#ql1 end check="

/* Version 1 is written back as version 2, which changes the first line and the check. */
static QlSpan body_of(QlSpan text)
{
    QlSpan rest = ql_span_from(text, ql_first_line(text).length);
    return ql_span(rest.data, rest.length - strlen(END) - 2 * sizeof(QlHash) - 1);
}

static bool parses(QlSpan text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(QlAnchor) anchor = ql_anchor_parse(text, &error);
    g_assert_true(!anchor != !error);
    if (!anchor)
        return false;
    g_autoptr(GString) again = ql_anchor_write(anchor);
    assert_same(body_of(span_of_string(again)), body_of(text));
    return true;
}

bool fuzz_anchor(QlSpan input)
{
    const uint8_t *end = memmem(input.data, input.length, END, strlen(END));
    g_autoptr(GString) mended =
        g_string_new_len((const char *)input.data, end ? end - input.data : (gssize)input.length);
    g_autofree char *check =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)mended->str, mended->len);
    g_string_append_printf(mended, END "%s\n", check);
    parses(span_of_string(mended));
    return parses(input);
}
