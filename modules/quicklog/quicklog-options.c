#include "quicklog-options.h"

#include <cfg.h>
#include <messages.h>

void ql_options_init(QlOptions *options)
{
    options->state_dir = g_strdup(QL_DEFAULT_STATE_DIR);
    options->settings = ql_settings_new();
    log_writer_options_defaults(&options->writer);
    options->writer.mark_mode = MM_NONE;
    file_perm_options_defaults(&options->permissions);
    options->create_dirs = -1;
}

void ql_options_clear(QlOptions *options)
{
    g_clear_pointer(&options->path, ql_log_path_free);
    g_clear_pointer(&options->state_dir, g_free);
    g_clear_pointer(&options->settings, ql_settings_free);
    log_writer_options_destroy(&options->writer);
}

static const char *refusal(const QlOptions *options, LogDestDriver *driver)
{
    if (log_driver_lookup_plugin(&driver->super, "diskq"))
        return "disk-buffer(): messages would lie on disk unsealed. Use flags(flow-control)";
    if (options->overwrites)
        return "overwrite-if-older(): it deletes sealed entries. Rotate the log instead";
    if (options->writer.padding)
        return "pad-size(): it replaces the line ends at which entries are sealed";
    if (options->makes_symlink)
        return "symlink-as(): a link can be pointed at other text, and no audit would notice";
    return NULL;
}

gboolean ql_options_check(const QlOptions *options, LogDestDriver *driver, GError **error)
{
    const char *reason = refusal(options, driver);
    if (reason)
        g_set_error(error, QL_ERROR, QL_ERROR_USAGE, "quicklog() refuses %s", reason);
    return reason == NULL && ql_settings_check(options->settings, error);
}

static void warn_of(LogDestDriver *driver, const char *option, const char *instead)
{
    g_autofree char *text = g_strdup_printf("quicklog() ignores %s: %s", option, instead);
    msg_warning(text, log_pipe_location_tag(&driver->super.super));
}

static void warn_of_ignored(const LogWriterOptions *writer, LogDestDriver *driver)
{
    if (writer->suppress > 0)
        warn_of(driver, "suppress()", "every repeat is sealed");
    if (driver->throttle > 0)
        warn_of(driver, "throttle()", "a message that is held back is not yet sealed");
    if (writer->mark_mode != MM_NONE && writer->mark_mode != MM_INTERNAL)
        warn_of(driver, "this mark-mode()", "metronome() shows that the host was alive");
}

/* syslog-ng has two negative values that mean "leave it alone". */
static int or_unchanged(int value)
{
    return MAX(value, -1);
}

static gboolean complete_settings(QlOptions *options, int backlog, GError **error)
{
    const FilePermOptions *permissions = &options->permissions;
    const struct {
        QlSetting setting;
        int value;
    } values[] = {
        {QL_SET_RETRY_INTERVAL, MAX(options->writer.time_reopen, 1)},
        {QL_SET_BACKLOG, backlog},
        {QL_SET_DEFER_WRITES, QL_DEFER_BUSY},
        {QL_SET_CREATE_DIRS, options->create_dirs},
        {QL_SET_FILE_UID, or_unchanged(permissions->file_uid)},
        {QL_SET_FILE_GID, or_unchanged(permissions->file_gid)},
        {QL_SET_FILE_PERM, or_unchanged(permissions->file_perm)},
        {QL_SET_DIR_UID, or_unchanged(permissions->dir_uid)},
        {QL_SET_DIR_GID, or_unchanged(permissions->dir_gid)},
        {QL_SET_DIR_PERM, or_unchanged(permissions->dir_perm)},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++) {
        if (!ql_settings_set(options->settings, values[i].setting, values[i].value, error))
            return FALSE;
    }
    return TRUE;
}

gboolean ql_options_resolve(QlOptions *options, LogDestDriver *driver, GError **error)
{
    GlobalConfig *cfg = log_pipe_get_config(&driver->super.super);

    log_writer_options_init(&options->writer, cfg, 0);
    file_perm_options_inherit_from(&options->permissions, &cfg->file_perm_options);
    if (options->create_dirs < 0)
        options->create_dirs = cfg->create_dirs != 0;
    warn_of_ignored(&options->writer, driver);

    int backlog = driver->log_fifo_size < 0 ? cfg->log_fifo_size : driver->log_fifo_size;
    return complete_settings(options, backlog, error);
}
