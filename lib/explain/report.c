#include "explain/report.h"

#include "format/key.h"

static void free_result(gpointer data)
{
    QlLogResult *result = data;
    g_free((char *)result->name);
    g_free((char *)result->host);
    g_free((char *)result->installation);
    g_clear_pointer(&result->timeline, g_array_unref);
    g_clear_pointer(&result->chain_results, g_ptr_array_unref);
    g_clear_pointer(&result->file_results, g_ptr_array_unref);
    g_free(result);
}

QlReport *ql_report_new(const QlKey *key)
{
    QlReport *report = g_new0(QlReport, 1);
    report->host = g_strdup(ql_key_host(key));
    report->installation = g_strdup(ql_key_installation(key));
    if (!ql_is_zero(&key->origin, sizeof key->origin))
        report->key_id = g_strdup(ql_id_text(&key->origin).text);
    report->verdict = QL_INCOMPLETE;
    report->time = QL_NO_TIME;
    report->logs = g_ptr_array_new_with_free_func(free_result);
    report->findings = g_ptr_array_new_with_free_func((GDestroyNotify)ql_finding_free);
    report->notes = g_ptr_array_new_with_free_func((GDestroyNotify)ql_finding_free);
    return report;
}

void ql_report_free(QlReport *report)
{
    if (!report)
        return;
    g_free((char *)report->host);
    g_free((char *)report->installation);
    g_free((char *)report->challenge);
    g_free((char *)report->key_id);
    g_clear_pointer(&report->extract, g_bytes_unref);
    g_ptr_array_unref(report->logs);
    g_ptr_array_unref(report->findings);
    g_ptr_array_unref(report->notes);
    g_free(report);
}

void ql_report_conclude(QlReport *report, QlVerdict proven)
{
    if (proven != QL_INTACT && report->findings->len == 0) {
        g_autoptr(QlFindings) findings = ql_findings_new("");
        ql_findings_add(findings, &(QlDraftFinding){QL_KIND_UNEXPLAINED},
                        "not everything is proven, and the audit cannot say what is lacking");
        ql_findings_publish(findings, report);
    }
    report->verdict = proven;
    for (guint i = 0; i < report->findings->len; i++)
        report->verdict =
            ql_verdict_worse(report->verdict, ((QlFinding *)report->findings->pdata[i])->verdict);
}
