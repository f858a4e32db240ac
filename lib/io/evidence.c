#include "io/evidence.h"

#include "format/entry.h"

static void free_unwritten(gpointer data)
{
    QlUnwritten *unwritten = data;
    g_bytes_unref(unwritten->pending);
    g_bytes_unref(unwritten->tags);
    g_free(unwritten);
}

QlEvidence *ql_evidence_open(const char *path, GError **error)
{
    g_auto(QlFd) dir = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (dir < 0) {
        ql_fail_errno(error, "cannot open the evidence in %s", path);
        return NULL;
    }
    if (faccessat(dir, QL_DIR_LEDGER, F_OK, AT_EACCESS) != 0 &&
        faccessat(dir, QL_FILE_SNAPSHOT, F_OK, AT_EACCESS) != 0) {
        ql_fail(error, QL_ERROR_USAGE,
                "%s has no ledger; give a state directory, or what 'quicklog export' wrote", path);
        return NULL;
    }
    QlEvidence *evidence = g_new0(QlEvidence, 1);
    evidence->path = g_strdup(path);
    evidence->dir = ql_fd_steal(&dir);
    evidence->last_volume = evidence->last_length = QL_UNLIMITED;
    evidence->unwritten = g_hash_table_new_full(ql_id_hash, ql_id_equal, NULL, free_unwritten);
    return evidence;
}

void ql_evidence_free(QlEvidence *evidence)
{
    g_clear_pointer(&evidence->heads, g_bytes_unref);
    g_clear_pointer(&evidence->files, g_ptr_array_unref);
    g_clear_pointer(&evidence->catalog, ql_catalog_free);
    g_hash_table_unref(evidence->unwritten);
    ql_fd_clear(&evidence->dir);
    g_free(evidence->path);
    g_free(evidence);
}

QlVolumeName ql_volume_name(guint64 volume)
{
    QlVolumeName name;
    g_snprintf(name.text, sizeof name.text, "%08" G_GUINT64_FORMAT, volume);
    return name;
}

static bool is_absent(int number)
{
    return number == ENOENT || number == ENOTDIR || number == EISDIR || number == EINVAL ||
           number == ELOOP;
}

GArray *ql_evidence_volumes(const QlEvidence *evidence, GError **error)
{
    g_autoptr(GPtrArray) names = ql_file_list(evidence->dir, QL_DIR_LEDGER);
    if (!names && !is_absent(errno)) {
        ql_fail_errno(error, "cannot read the ledger in %s", evidence->path);
        return NULL;
    }
    GArray *volumes = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; names && i < names->len; i++) {
        guint64 volume;
        if (strlen(names->pdata[i]) == 8 &&
            g_ascii_string_to_unsigned(names->pdata[i], 10, 1, evidence->last_volume, &volume,
                                       NULL))
            g_array_append_val(volumes, volume);
    }
    return volumes;
}

/* No link is followed, so that root reads nothing for the directory's owner that they could not. */
static int open_part(const QlEvidence *evidence, const char *folder, const char *name)
{
    g_auto(QlFd) dir = openat(evidence->dir, folder, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (dir < 0 || fstatat(dir, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return -1;
    if (!S_ISREG(status.st_mode)) {
        errno = EINVAL;
        return -1;
    }
    return openat(dir, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

static QlReader *read_part(const QlEvidence *evidence, const char *folder, const char *name,
                           GError **error)
{
    int fd = open_part(evidence, folder, name);
    if (fd >= 0 || is_absent(errno))
        return ql_reader_new(fd);
    ql_fail_errno(error, "cannot read %s/%s/%s", evidence->path, folder, name);
    return NULL;
}

static QlReader *read_memory(GBytes *bytes)
{
    QlReader *reader = ql_reader_new(-1);
    ql_reader_set_tail(reader, bytes, 0, false);
    return reader;
}

QlReader *ql_evidence_volume(const QlEvidence *evidence, guint64 volume, GError **error)
{
    QlReader *reader = read_part(evidence, QL_DIR_LEDGER, ql_volume_name(volume).text, error);
    if (reader && volume == evidence->last_volume)
        ql_reader_set_limit(reader, evidence->last_length);
    return reader;
}

QlReader *ql_evidence_heads(const QlEvidence *evidence, GError **error)
{
    if (evidence->heads)
        return read_memory(evidence->heads);
    return read_part(evidence, ".", QL_FILE_SNAPSHOT, error);
}

QlReader *ql_evidence_tags(const QlEvidence *evidence, const QlId *chain, GError **error)
{
    QlReader *reader = read_part(evidence, QL_DIR_CHAINS, ql_id_text(chain).text, error);
    const QlUnwritten *unwritten = g_hash_table_lookup(evidence->unwritten, chain);
    if (reader && unwritten) {
        ql_reader_set_limit(reader, unwritten->tags_offset);
        ql_reader_set_tail(reader, unwritten->tags, unwritten->tags_offset, false);
    }
    return reader;
}

QlReader *ql_evidence_pending(const QlEvidence *evidence, const QlId *chain, GError **error)
{
    const QlUnwritten *unwritten = g_hash_table_lookup(evidence->unwritten, chain);
    if (unwritten)
        return read_memory(unwritten->pending);
    return read_part(evidence, QL_DIR_PENDING, ql_id_text(chain).text, error);
}

static bool read_volume(const QlEvidence *evidence, guint64 volume, const char *start,
                        QlRecordFunc func, gpointer data, GError **error)
{
    g_autoptr(QlReader) reader = ql_evidence_volume(evidence, volume, error);
    if (!reader)
        return false;
    QlRecord record;
    for (QlSpan line; (line = ql_reader_line(reader, QL_CONTROL_MAX)).length > 0;)
        if (ql_span_starts(line, start) && ql_ends_line(line) && ql_record_parse(line, &record))
            func(&record, data);
    errno = ql_reader_error(reader);
    return errno == 0 || ql_fail_errno(error, "cannot read the ledger in %s", evidence->path);
}

static bool read_records(const QlEvidence *evidence, guint64 first_volume, const char *start,
                         QlRecordFunc func, gpointer data, GError **error)
{
    g_autoptr(GArray) volumes = ql_evidence_volumes(evidence, error);
    for (guint i = 0; volumes && i < volumes->len; i++) {
        guint64 volume = g_array_index(volumes, guint64, i);
        if (volume >= first_volume && !read_volume(evidence, volume, start, func, data, error))
            return false;
    }
    return volumes != NULL;
}

bool ql_evidence_read_records(const QlEvidence *evidence, guint64 first_volume, QlRecordFunc func,
                              gpointer data, GError **error)
{
    return read_records(evidence, first_volume, QL_CONTROL_PREFIX, func, data, error);
}

bool ql_evidence_read_opens(const QlEvidence *evidence, QlRecordFunc func, gpointer data,
                            GError **error)
{
    return read_records(evidence, 1, QL_CONTROL_PREFIX "open ", func, data, error);
}
