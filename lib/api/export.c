/* An export's settings. */
#include "state/export.h"

QlExport *ql_export_new(const char *state_dir)
{
    QlExport *self = g_new0(QlExport, 1);
    self->state = g_strdup(state_dir);
    self->search_dirs = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    self->globs = g_ptr_array_new_with_free_func(g_free);
    self->windows = ql_windows_new();
    return self;
}

void ql_export_free(QlExport *self)
{
    if (!self)
        return;
    g_free(self->state);
    g_free(self->challenge);
    g_ptr_array_unref(self->search_dirs);
    g_ptr_array_unref(self->globs);
    g_array_unref(self->windows);
    g_free(self);
}

void ql_export_set_challenge(QlExport *self, const char *challenge)
{
    g_free(self->challenge);
    self->challenge = g_strdup(challenge);
}

void ql_export_add_search_dir(QlExport *self, const char *dir)
{
    g_ptr_array_add(self->search_dirs, g_strdup(dir));
}

void ql_export_add_log(QlExport *self, const char *glob)
{
    g_ptr_array_add(self->globs, g_strdup(glob));
}

void ql_export_add_since(QlExport *self, const char *glob, gint64 time)
{
    ql_windows_add(self->windows, glob, time);
}

/* Takes the sink. */
static QlExported *export_to(const QlExport *self, QlSink *target, GError **error)
{
    g_autoptr(QlSink) sink = target;
    for (guint i = 0; i < self->search_dirs->len; i++) {
        const char *dir = self->search_dirs->pdata[i];
        if (!g_file_test(dir, G_FILE_TEST_IS_DIR)) {
            ql_fail(error, QL_ERROR_USAGE,
                    "%s is not a directory; give only directories that hold rotated files, and "
                    "choose logs with --log",
                    dir);
            return NULL;
        }
    }
    return ql_export_write(self, sink, error);
}

QlExported *ql_export_to_dir(const QlExport *self, const char *out, GError **error)
{
    g_autofree char *state = ql_file_canonical(self->state);
    g_autofree char *target = ql_file_canonical(out);
    if (!ql_path_is_within(target, state))
        return export_to(self, ql_sink_new_dir(target), error);
    ql_fail(error, QL_ERROR_USAGE, "cannot export into the state directory; give another place");
    return NULL;
}

QlExported *ql_export_to_tar(const QlExport *self, int fd, GError **error)
{
    return export_to(self, ql_sink_new_tar(fd), error);
}
