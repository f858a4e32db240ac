/* The part of host.h that needs a whole audit. */
#include "host.h"

static gboolean collect(const char *text, gsize length, gpointer entries)
{
    g_string_append_len(entries, text, (gssize)length);
    return TRUE;
}

QlReport *host_verify(const Host *host, const char *export, GString *entries)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(QlAudit) audit = ql_audit_new(host->key);
    ql_audit_set_evidence(audit, export ? export : host->state);
    if (entries)
        ql_audit_set_entry_func(audit, collect, entries);
    QlReport *report = ql_audit_run(audit, &error);
    g_assert_no_error(error);
    return report;
}

void host_assert_intact(const Host *host, const char *text)
{
    g_autoptr(GString) entries = g_string_new(NULL);
    g_autoptr(QlReport) report = host_verify(host, NULL, entries);
    if (report->verdict != QL_INTACT)
        g_error("%s", ((QlFinding *)report->findings->pdata[0])->message);
    g_assert_cmpstr(entries->str, ==, text);
}
