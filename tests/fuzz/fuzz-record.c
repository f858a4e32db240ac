/* A ledger record, or the ledger's head. */
#include "targets.h"

#include "format/record.h"
#include "input.h"

/* An export has the log under this name, below a folder that it must not leave. */
static void check_log_name(const char *log)
{
    g_autofree char *file = g_strconcat("/export/logs", log, NULL);
    g_autofree char *canonical = g_canonicalize_filename(file, NULL);
    g_assert_cmpint(log[0], ==, '/');
    g_assert_cmpstr(canonical, ==, file);
}

static void check_spelling(QlRecord *record)
{
    g_autoptr(GString) text = g_string_new(NULL);
    ql_record_write(record, text);
    assert_same(span_of_string(text), record->text);
}

bool fuzz_record(QlSpan input)
{
    QlRecord record;
    if (!ql_record_parse(input, &record))
        return false;
    g_assert_cmpuint(input.length, <=, QL_CONTROL_MAX);
    g_assert_false(ql_record_is_authentic(&record, &(QlBlock){{0}}));
    if (record.kind == QL_RECORD_OPEN || record.kind == QL_RECORD_DROP)
        check_log_name(record.log);
    if (!record.extended)
        check_spelling(&record);
    return true;
}
