/* An auditor's anchor. Its check would stop every mutant, so each input is also tried with a right
 * one. */
#include "targets.h"

#include "format/anchor.h"
#include "input.h"

#define END "#ql1 end check="

static bool parses(QlSpan text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(QlAnchor) anchor = ql_anchor_parse(text, &error);
    g_assert_true(!anchor != !error);
    if (!anchor)
        return false;
    g_autoptr(GString) again = ql_anchor_write(anchor);
    assert_same(span_of_string(again), text);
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
