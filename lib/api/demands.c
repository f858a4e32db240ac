/* What an auditor may ask of an audit beside its key, its evidence and its window. */
#include "audit/options.h"

void ql_audit_set_evidence_name(QlAudit *audit, const char *name)
{
    g_free(audit->evidence_name);
    audit->evidence_name = g_strdup(name);
}

void ql_audit_add_log(QlAudit *audit, const char *glob)
{
    g_ptr_array_add(audit->globs, g_strdup(glob));
}

void ql_audit_set_anchor(QlAudit *audit, const char *path)
{
    g_free(audit->anchor);
    audit->anchor = g_strdup(path);
}

void ql_audit_set_challenge(QlAudit *audit, const char *challenge)
{
    g_free(audit->challenge);
    audit->challenge = g_strdup(challenge);
}

void ql_audit_set_max_age(QlAudit *audit, gint64 seconds)
{
    audit->max_age = seconds;
}

void ql_audit_set_max_silence(QlAudit *audit, gint64 seconds)
{
    audit->max_silence = seconds;
}

void ql_audit_set_entry_period(QlAudit *audit, gint64 until)
{
    audit->has_period = true;
    audit->period_end = until == QL_NO_TIME ? G_MAXINT64 : until;
}

void ql_audit_set_recent(QlAudit *audit, gboolean recent)
{
    audit->is_recent = recent;
}
