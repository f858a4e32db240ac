/* The settings of an audit of a collector's files. */
#include "audit/options.h"
#include "format/key.h"

void ql_audit_set_stream(QlAudit *audit, gint64 until)
{
    audit->is_stream = true;
    audit->stream_until = until == QL_NO_TIME ? until : CLAMP(until, 0, QL_TIME_MAX);
}

gboolean ql_audit_expect_host(QlAudit *audit, const char *host, const char *installation,
                              GError **error)
{
    g_autofree char *name = g_ascii_strdown(host, -1);
    QlId id;
    if (!ql_host_name_is_valid(name))
        return ql_fail(error, QL_ERROR_USAGE,
                       "'%s' is not a host's name; give the one that 'quicklog init' printed",
                       host);
    if (installation && !ql_id_parse(installation, "an installation", &id, error))
        return FALSE;
    if (!audit->expected)
        audit->expected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(audit->expected, installation
                                          ? g_strconcat(name, " ", ql_id_text(&id).text, NULL)
                                          : g_steal_pointer(&name));
    return TRUE;
}
