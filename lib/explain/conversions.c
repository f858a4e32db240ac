#include "explain/conversions.h"

#include "prove/pass.h"

#define TRIAL_COST 65536

static bool is_sound(QlWork *work, const QlRun *run, unsigned undo)
{
    g_autoptr(QlPass) pass = ql_pass_new(work, &run->claim, undo, NULL);
    ql_pass_follow_all(pass);
    ql_credit_spend(&work->credit, TRIAL_COST + ql_reader_offset(ql_pass_reader(pass)));
    return ql_pass_is_closed(pass);
}

/* The conversions that explain all of the damage, or 0. */
static unsigned find_conversion(QlWork *work, const QlRun *run)
{
    static const unsigned undos[] = {0,
                                     QL_UNDO_CRLF,
                                     QL_UNDO_LF,
                                     QL_UNDO_STRIPPED,
                                     QL_UNDO_CRLF | QL_UNDO_STRIPPED,
                                     QL_UNDO_LF | QL_UNDO_STRIPPED};
    g_autoptr(QlReader) reader = ql_source_open(run->claim.source, NULL);
    for (int bom = ql_span_starts(ql_reader_peek(reader, strlen(QL_BOM)), QL_BOM); bom >= 0; bom--)
        for (size_t i = 0; i < G_N_ELEMENTS(undos); i++) {
            unsigned undo = undos[i] | (bom ? QL_UNDO_BOM : 0);
            if (undo && is_sound(work, run, undo))
                return undo;
        }
    return 0;
}

void ql_explain_conversion(QlWork *work, const QlRun *run, guint64 verified, QlFindings *findings)
{
    static const struct {
        QlUndo undo;
        const char *cause;
    } causes[] = {
        {QL_UNDO_BOM, "a byte order mark (BOM) was added"},
        {QL_UNDO_CRLF, "its line ends were converted from LF to CRLF"},
        {QL_UNDO_LF, "its line ends were converted from CRLF to LF"},
        {QL_UNDO_STRIPPED, "its last newline was stripped"},
    };
    unsigned undo = find_conversion(work, run);
    if (!undo)
        return;
    g_autoptr(GString) message = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (undo & causes[i].undo)
            g_string_append_printf(message, "%s%s", message->len ? ", and " : "", causes[i].cause);
    ql_findings_clear(findings);
    ql_findings_add(findings,
                    &(QlDraftFinding){QL_KIND_CONVERTED, run->claim.log->name,
                                      ql_run_file(run)->listed->path,
                                      .entries = run->entries - MIN(run->entries, verified)},
                    "%s; with that undone, it is what was sealed", message->str);
}
