/* A chain's checkpoint, close or head. */
#include "targets.h"

#include "format/mark.h"
#include "input.h"

static QlSpan text_of(QlSpan line)
{
    QlSpan text;
    QlProof proof;
    g_assert_true(ql_proof_split(line, &text, &proof));
    return text;
}

/* A mark is authenticated from its fields, so a second spelling would be an unseen change. */
bool fuzz_mark(QlSpan input)
{
    static const QlBlock state = {{1}};
    static const QlBlock aggregate = {{2}};
    QlMark mark;
    if (!ql_mark_parse(input, &mark))
        return false;
    g_assert_cmpuint(input.length, <=, QL_MARK_MAX);
    g_assert_false(ql_mark_is_authentic(&mark, &state));

    g_autoptr(GString) line = g_string_new(NULL);
    ql_mark_seal(&mark, &state, &aggregate, line);
    assert_same(text_of(span_of_string(line)), text_of(input));
    g_assert_true(ql_mark_parse(span_of_string(line), &mark));
    g_assert_true(ql_mark_is_authentic(&mark, &state));
    g_assert_true(ql_mark_commits_to(&mark, &state, &aggregate));
    return true;
}
