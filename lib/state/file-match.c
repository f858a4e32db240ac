#include "state/file-match.h"

#include "format/names.h"

/* File times lag the clock by up to a kernel tick. */
#define MTIME_SLACK INT64_C(10000000)

QlFileMatch ql_file_match(int fd, guint64 size, const QlSlotHeader *header, QlSpan pending)
{
    guint64 start = ql_slot_start(header);
    if (!header->cut && size >= start) {
        size_t held = MIN(size - start, pending.length);
        if (ql_file_holds(fd, ql_span(pending.data, held), start))
            return (QlFileMatch){size > start + held ? QL_FILE_LONGER : QL_FILE_IN_STEP, size,
                                 held};
    }
    if (size <= pending.length && ql_file_holds(fd, ql_span(pending.data, size), 0))
        return (QlFileMatch){QL_FILE_EMPTIED, size, size};
    return (QlFileMatch){size < start ? QL_FILE_SHORT : QL_FILE_OTHER, size, 0};
}

bool ql_file_has_copy(const char *log, const QlSlotHeader *header)
{
    QL_PRIVILEGED_SCOPE;
    g_autofree char *dir = g_path_get_dirname(log);
    g_autoptr(GPtrArray) names = ql_file_list(AT_FDCWD, dir);
    const char *base = ql_name_base(log);
    for (guint i = 0; names && i < names->len; i++) {
        if (g_str_equal(names->pdata[i], base) || !ql_name_fits(names->pdata[i], base))
            continue;
        g_autofree char *path = g_build_filename(dir, names->pdata[i], NULL);
        struct stat status;
        if (stat(path, &status) == 0 && status.st_size > 0 &&
            ql_file_mtime(&status) - MTIME_SLACK > header->opened)
            return true;
    }
    return false;
}

bool ql_file_is_archive(int fd, const char *path)
{
    g_autoptr(QlReader) reader = ql_reader_new(fcntl(fd, F_DUPFD_CLOEXEC, 0));
    return ql_name_compression(path) > 0 || ql_reader_unpack(reader, 1) > 0;
}

guint64 ql_file_unpack(QlReader *reader, const QlListed *file)
{
    if (ql_reader_unpack(reader, QL_ALL_LAYERS) > 0)
        return ql_archive_most_text(file->size);
    ql_reader_set_limit(reader, file->reach);
    return file->reach;
}
