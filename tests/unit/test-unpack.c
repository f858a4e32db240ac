/* Reading compressed files, which libarchive's own writer makes. */
#include "io/reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/mman.h>

typedef int (*Compressor)(struct archive *);

static const Compressor compressors[] = {
    archive_write_add_filter_gzip, archive_write_add_filter_bzip2,    archive_write_add_filter_lz4,
    archive_write_add_filter_lzip, archive_write_add_filter_lzma,     archive_write_add_filter_zstd,
    archive_write_add_filter_xz,   archive_write_add_filter_compress,
};
/* The others take text after their end for a break, or have no end. */
#define WITH_CLEAN_END 5

static la_ssize_t collect(struct archive *archive, void *out, const void *bytes, size_t size)
{
    (void)archive;
    g_string_append_len(out, bytes, (gssize)size);
    return (la_ssize_t)size;
}

static void pack(GString *file, Compressor compressor)
{
    g_autoptr(GString) text = g_string_new_len(file->str, (gssize)file->len);
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    g_assert_cmpint(compressor(archive), ==, ARCHIVE_OK);
    archive_write_set_format_raw(archive);
    archive_write_set_bytes_per_block(archive, 0);
    archive_write_open(archive, g_string_truncate(file, 0), NULL, collect, NULL);
    archive_write_header(archive, entry);
    archive_write_data(archive, text->str, text->len);
    archive_entry_free(entry);
    g_assert_cmpint(archive_write_free(archive), ==, ARCHIVE_OK);
}

/* Random, so that it is longer than the buffers when packed too. */
static GString *new_text(guint lines)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < lines; i++)
        g_string_append_printf(text, "%u %u\n", i, (guint)g_test_rand_int());
    return text;
}

static QlReader *open_file(const GString *file)
{
    int fd = memfd_create("packed", MFD_CLOEXEC);
    g_assert_true(ql_file_write(fd, ql_span(file->str, file->len)));
    return ql_reader_new(fd);
}

static void assert_gives(const GString *file, unsigned most, unsigned layers, const GString *text)
{
    g_autoptr(QlReader) reader = open_file(file);
    g_assert_cmpuint(ql_reader_unpack(reader, most), ==, layers);
    g_assert_cmpint(ql_reader_is_plain(reader), ==, layers == 0);
    QlSpan given = ql_reader_peek(reader, text->len + 1);
    g_assert_cmpstr(ql_reader_break(reader), ==, NULL);
    g_assert_cmpmem(given.data, (int)given.length, text->str, (int)text->len);
}

static void test_layers(void)
{
    g_autoptr(GString) text = new_text(20000);
    assert_gives(text, QL_ALL_LAYERS, 0, text);
    for (size_t i = 0; i < G_N_ELEMENTS(compressors); i++) {
        g_autoptr(GString) once = g_string_new(text->str);
        pack(once, compressors[i]);
        assert_gives(once, 0, 0, once);
        assert_gives(once, QL_ALL_LAYERS, 1, text);
        g_autoptr(GString) twice = g_string_new_len(once->str, (gssize)once->len);
        pack(twice, archive_write_add_filter_gzip);
        assert_gives(twice, 1, 1, once);
        assert_gives(twice, QL_ALL_LAYERS, 2, text);
    }
}

static void test_text_after_each_layer(void)
{
    static const char *const trailers[] = {"", "x", "abc\n",
                                           "a forged line, longer than any magic\n"};
    for (size_t i = 0; i < WITH_CLEAN_END; i++)
        for (size_t k = 0; k < G_N_ELEMENTS(trailers); k++) {
            g_test_message("compressor %zu, trailer %zu", i, k);
            g_autoptr(GString) text = new_text(k % 2 ? 20000 : 3);
            g_autoptr(GString) file = g_string_new(text->str);
            for (int layer = 0; layer < 2; layer++) {
                pack(file, compressors[i]);
                g_string_append(file, trailers[k]);
                g_string_append(text, trailers[k]);
            }
            assert_gives(file, QL_ALL_LAYERS, 2, text);
        }
}

static bool ends_in_break(const GString *file)
{
    g_autoptr(QlReader) reader = open_file(file);
    g_assert_cmpuint(ql_reader_unpack(reader, QL_ALL_LAYERS), >, 0);
    ql_reader_seek(reader, QL_UNLIMITED);
    return ql_reader_break(reader) != NULL;
}

static void test_cut_archive(void)
{
    /* The last compressor's format has no end that could be missed. */
    for (size_t i = 0; i < G_N_ELEMENTS(compressors) - 1; i++) {
        g_test_message("compressor %zu", i);
        g_autoptr(GString) file = new_text(20000);
        pack(file, compressors[i]);
        g_assert_true(ends_in_break(g_string_truncate(file, file->len / 2)));
        g_assert_true(ends_in_break(g_string_truncate(file, 40)));
        pack(file, archive_write_add_filter_gzip);
        g_assert_true(ends_in_break(file));
    }
}

/* Text that is dropped at the cut must not be taken for no text. */
static void test_each_cut(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(compressors) - 1; i++) {
        g_autoptr(GString) text = new_text(2);
        g_autoptr(GString) file = g_string_new(text->str);
        pack(file, compressors[i]);
        while (g_string_truncate(file, file->len - 1)->len > 0) {
            g_autoptr(QlReader) reader = open_file(file);
            unsigned layers = ql_reader_unpack(reader, 1);
            QlSpan given = ql_reader_peek(reader, 999);
            g_assert_true(layers == 0 || ql_reader_break(reader) ||
                          ql_span_starts(given, text->str));
        }
    }
}

#define BYTES(literal)                                                                             \
    {                                                                                              \
        (const uint8_t *)(literal), sizeof(literal) - 1                                            \
    }
#define FORGED "a line that cat shows\n"
#define GZIP_OF_NOTHING                                                                            \
    "\3\0"                                                                                         \
    "\0\0\0\0\0\0\0\0"

static void test_text_beside_archive(void)
{
    static const struct {
        Compressor compressor;
        QlSpan bytes;
        bool is_break;
    } rows[] = {
        {archive_write_add_filter_zstd, BYTES("\x50\x2a\x4d\x18\x16\0\0\0" FORGED), true},
        {archive_write_add_filter_zstd, BYTES("\x50\x2a\x4d\x18\4\0\0\0size"), false},
        {archive_write_add_filter_lz4, BYTES("\x5f\x2a\x4d\x18\x16\0\0\0" FORGED), true},
        {archive_write_add_filter_gzip,
         BYTES("\x1f\x8b\x08\x18\0\0\0\0\0\3name\0" FORGED "\0" GZIP_OF_NOTHING), true},
        {archive_write_add_filter_gzip,
         BYTES("\x1f\x8b\x08\x04\0\0\0\0\0\3\x17\0\0" FORGED GZIP_OF_NOTHING), true},
        {archive_write_add_filter_gzip,
         BYTES("\x1f\x8b\x08\x08\0\0\0\0\0\3a-long-name-of-a.log-20261229\0" GZIP_OF_NOTHING),
         false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_test_message("row %zu", i);
        g_autoptr(GString) file = new_text(20000);
        pack(file, rows[i].compressor);
        g_autoptr(GString) again = g_string_new_len(file->str, (gssize)file->len);
        g_string_append_len(file, (const char *)rows[i].bytes.data, (gssize)rows[i].bytes.length);
        g_string_append_len(file, again->str, (gssize)again->len);
        g_assert_cmpint(ends_in_break(file), ==, rows[i].is_break);
        pack(file, archive_write_add_filter_xz);
        g_assert_cmpint(ends_in_break(file), ==, rows[i].is_break);
    }
}

static void test_depth_is_bounded(void)
{
    g_autoptr(GString) text = new_text(3);
    g_autoptr(GString) file = g_string_new(text->str);
    for (int layer = 0; layer < 64; layer++)
        pack(file, archive_write_add_filter_gzip);
    assert_gives(file, QL_ALL_LAYERS, 64, text);
    pack(file, archive_write_add_filter_gzip);
    g_assert_true(ends_in_break(file));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/unpack/layers", test_layers);
    g_test_add_func("/unpack/text-after-each-layer", test_text_after_each_layer);
    g_test_add_func("/unpack/cut-archive", test_cut_archive);
    g_test_add_func("/unpack/each-cut", test_each_cut);
    g_test_add_func("/unpack/text-beside-archive", test_text_beside_archive);
    g_test_add_func("/unpack/depth-is-bounded", test_depth_is_bounded);
    return g_test_run();
}
