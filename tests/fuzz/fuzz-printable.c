/* What reaches a terminal. Takes text that needs no escape. */
#include "targets.h"

#include "input.h"

static bool sets_direction(gunichar character)
{
    return character == 0x061c || character == 0x200e || character == 0x200f ||
           (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

bool fuzz_printable(QlSpan input)
{
    g_autofree char *text = input_string(input);
    g_autofree char *printable = ql_text_printable(text);
    g_assert_true(g_utf8_validate(printable, -1, NULL));
    for (const char *at = printable; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_assert_true(character >= ' ' && (character < 0x7f || character > 0x9f));
        g_assert_false(sets_direction(character));
    }

    g_autofree char *again = ql_text_printable(printable);
    g_assert_cmpstr(again, ==, printable);
    return g_str_equal(printable, text);
}
