/* What syslog-ng looks up when it loads the module. */
#include "quicklog-syntax.h"

#include <quicklog.h>

#include <plugin-types.h>
#include <plugin.h>

static Plugin plugins[] = {
    {.type = LL_CONTEXT_DESTINATION, .name = "quicklog", .parser = &ql_syntax},
    {.type = LL_CONTEXT_PARSER, .name = "quicklog", .parser = &ql_syntax},
    {.type = LL_CONTEXT_PARSER, .name = "quicklog-verify", .parser = &ql_syntax},
};

QL_API gboolean quicklog_module_init(PluginContext *context, CfgArgs *args);

gboolean quicklog_module_init(PluginContext *context, CfgArgs *args G_GNUC_UNUSED)
{
    plugin_register(context, plugins, G_N_ELEMENTS(plugins));
    return TRUE;
}

QL_API const ModuleInfo module_info = {
    .canonical_name = "quicklog",
    .version = SYSLOG_NG_VERSION,
    .description = "Seals log files, and messages in flight, against later change.",
    .core_revision = SYSLOG_NG_SOURCE_REVISION,
    .plugins = plugins,
    .plugins_len = G_N_ELEMENTS(plugins),
};
