#include "host.h"

#include <ftw.h>
#include <stdio.h>

static Host *make(guint variant, bool is_public)
{
    g_autoptr(GError) error = NULL;
    Host *host = g_new0(Host, 1);
    host->dir = g_dir_make_tmp("quicklog-XXXXXX", &error);
    g_assert_no_error(error);
    host->state = g_build_filename(host->dir, "state", NULL);
    host->log = g_build_filename(host->dir, "app.log", NULL);
    g_autofree char *key_path = g_build_filename(host->dir, "key", NULL);
    if (is_public ? ql_state_init_public(host->state, key_path, NULL, "test", NULL, NULL, &error)
                  : ql_state_init(host->state, key_path, "test", NULL, &error))
        host->key = ql_key_load(key_path, &error);
    g_assert_no_error(error);
    host->settings = ql_settings_new();
    host_set(host, QL_SET_MODE, variant / 2);
    host_set(host, QL_SET_LAYOUT, variant % 2);
    return host;
}

Host *host_new(guint variant)
{
    return make(variant, false);
}

Host *host_new_public(guint variant)
{
    return make(variant, true);
}

bool host_variant_has_tags(guint variant)
{
    return variant / 2 == QL_MODE_TAGS;
}

void host_add_tests(const char *name, GTestDataFunc test)
{
    for (guint variant = 0; variant < HOST_VARIANTS; variant++) {
        g_autofree char *path = g_strdup_printf("%s/%s-%s", name, ql_mode_name(variant / 2),
                                                ql_layout_name(variant % 2));
        g_test_add_data_func(path, GUINT_TO_POINTER(variant), test);
    }
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *where G_GNUC_UNUSED)
{
    return remove(path);
}

void files_remove(const char *dir)
{
    g_assert_no_errno(nftw(dir, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
}

void host_free(Host *host)
{
    files_remove(host->dir);
    ql_settings_free(host->settings);
    ql_key_free(host->key);
    g_free(host->dir);
    g_free(host->state);
    g_free(host->log);
    g_free(host);
}

void host_set(Host *host, QlSetting setting, gint64 value)
{
    g_assert_true(ql_settings_set(host->settings, setting, value, NULL));
}

QlWriter *host_open_writer(const Host *host)
{
    g_autoptr(GError) error = NULL;
    QlWriter *writer = ql_writer_open(host->state, &error);
    g_assert_no_error(error);
    return writer;
}

void host_close_writer(QlWriter *writer)
{
    g_autoptr(GError) error = NULL;
    ql_writer_close(writer, NULL, &error);
    g_assert_no_error(error);
}

void host_seal(const Host *host, const char *text)
{
    QlWriter *writer = host_open_writer(host);
    QlOutput *output = ql_output_new(writer, host->settings);
    QlBatch *batch = ql_batch_new();
    g_assert_cmpint(ql_output_write(output, batch, host->log, text, strlen(text), NULL), ==,
                    QL_WRITE_SEALED);
    ql_batch_free(batch);
    ql_output_free(output);
    host_close_writer(writer);
}

char *host_export(const Host *host)
{
    char *out = g_build_filename(host->dir, "export", NULL);
    g_autoptr(QlExport) export = ql_export_new(host->state);
    g_autofree QlExported *totals = ql_export_to_dir(export, out, NULL);
    g_assert_nonnull(totals);
    return out;
}

GHashTable *files_read(const char *dir)
{
    GHashTable *files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(dir));
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing));)
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
        char *data;
        gsize length;
        if (!listing && g_file_get_contents(path, &data, &length, NULL))
            g_hash_table_insert(files, g_strdup(path), g_bytes_new_take(data, length));
    }
    return files;
}

void file_write(const char *path, gconstpointer data, gsize length)
{
    FILE *file = fopen(path, "wb");
    g_assert_nonnull(file);
    g_assert_true(length == 0 || fwrite(data, length, 1, file) == 1);
    g_assert_no_errno(fclose(file));
}
