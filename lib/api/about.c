/* What this library is, and what it runs on. */
#include "format/text.h"

const char *ql_version(void)
{
    return PACKAGE_VERSION;
}

const char *ql_backend_name(GError **error)
{
    const char *name = ql_xmac_select();
    if (!name)
        ql_fail(error, QL_ERROR_USAGE,
                "QUICKLOG_BACKEND is '%s', which is unknown or which this processor lacks; unset "
                "it, or use one of vaes, aesni, armv8 and evp",
                g_getenv("QUICKLOG_BACKEND"));
    return name;
}
