#include "writer/rotations.h"

#include "format/names.h"

/* Reading such a directory for each of its new logs would take quadratic time. */
#define LARGE_DIRECTORY 500

struct QlRotations {
    const QlDir *state;
    QlKnownLogs *known;

    GMutex mutex; /* guards the last large directory */
    char *dir;
    GPtrArray *names;
    gint64 read_at;
};

QlRotations *ql_rotations_new(const QlDir *state, QlKnownLogs *known)
{
    QlRotations *rotations = g_new(QlRotations, 1);
    *rotations = (QlRotations){state, known};
    g_mutex_init(&rotations->mutex);
    return rotations;
}

static void forget_names(QlRotations *rotations)
{
    g_clear_pointer(&rotations->dir, g_free);
    g_clear_pointer(&rotations->names, g_ptr_array_unref);
}

void ql_rotations_free(QlRotations *rotations)
{
    forget_names(rotations);
    g_mutex_clear(&rotations->mutex);
    g_free(rotations);
}

static GPtrArray *names_in(QlRotations *rotations, const char *dir, bool afresh)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&rotations->mutex);
    if (!afresh && g_strcmp0(dir, rotations->dir) == 0 &&
        (guint64)(g_get_monotonic_time() - rotations->read_at) < G_TIME_SPAN_SECOND)
        return g_ptr_array_ref(rotations->names);
    GPtrArray *names = ql_file_list(AT_FDCWD, dir);
    if (names && names->len >= LARGE_DIRECTORY) {
        forget_names(rotations);
        rotations->dir = g_strdup(dir);
        rotations->names = g_ptr_array_ref(names);
        rotations->read_at = g_get_monotonic_time();
    }
    return names;
}

/* Whoever may write beside a log could otherwise learn the digest of any file. */
static bool is_safe_to_read(const QlRotations *rotations, const QlListed *file)
{
    return !file->target ||
           !(file->is_planted || ql_path_is_within(file->target, rotations->state->path));
}

static gint oldest_first(gconstpointer a, gconstpointer b)
{
    return ql_name_compare_age((*(QlListed *const *)a)->path, (*(QlListed *const *)b)->path);
}

GPtrArray *ql_rotations_list(QlRotations *rotations, const char *log, guint64 own_inode,
                             bool afresh)
{
    QL_PRIVILEGED_SCOPE;
    g_autofree char *dir = g_path_get_dirname(log);
    g_autoptr(GPtrArray) names = names_in(rotations, dir, afresh);
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)ql_listed_free);
    const char *base = ql_name_base(log);
    const char *extension = strrchr(base, '.');
    size_t stem = extension ? (size_t)(extension - base) : strlen(base);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        if (strncmp(name, base, stem) != 0 || ql_name_fit(name, base) != QL_NAME_ROTATION ||
            ql_known_logs_is_another(rotations->known, log, name))
            continue;
        g_autofree char *path = g_build_filename(dir, name, NULL);
        QlListed *file = ql_listed_new(path);
        if (file && file->size > 0 && file->inode != own_inode && is_safe_to_read(rotations, file))
            g_ptr_array_add(files, file);
        else if (file)
            ql_listed_free(file);
    }
    g_ptr_array_sort(files, oldest_first);
    return files;
}
