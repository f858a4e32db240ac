#include "explain/evidence-form.h"

#include "explain/conversions.h"

static bool is_later(QlSpan line)
{
    g_autofree char *start = g_strndup((const char *)line.data, MIN(line.length, 16));
    return start && g_regex_match_simple("^#ql([2-9]|[1-9][0-9]+) ", start, G_REGEX_RAW, 0);
}

bool ql_explain_evidence_form(const QlEvidence *evidence, QlFindings *findings)
{
    g_autoptr(QlReader) reader = ql_evidence_heads(evidence, NULL);
    QlSpan line = reader ? ql_reader_line(reader, QL_CONTROL_MAX) : ql_span_of("");
    QlDraftFinding draft = {QL_KIND_CONVERTED, .file = evidence->path};
    const char *cause = NULL;
    if (line.length > 1 && ql_ends_line(line) && line.data[line.length - 2] == '\r') {
        cause = "the evidence's line ends were converted from LF to CRLF";
    } else if (ql_span_starts(line, QL_BOM QL_CONTROL_PREFIX)) {
        cause = "a byte order mark (BOM) was added to the evidence";
    } else if (!ql_span_starts(line, QL_CONTROL_PREFIX) && is_later(line)) {
        draft.kind = QL_KIND_UNSUPPORTED;
        cause = "the evidence says that it is of a later format";
    }
    if (cause)
        ql_findings_add(findings, &draft, "%s, so nothing can be verified", cause);
    return cause != NULL;
}
