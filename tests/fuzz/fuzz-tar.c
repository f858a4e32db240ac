/* An export as a tar. A header's checksum would stop most mutants, so each input is also tried with
 * right ones. */
#include "targets.h"

#include "input.h"
#include "io/file.h"
#include "scratch.h"

#include <ftw.h>

#define MOST_BYTES ((guint64)1 << 18)
#define BLOCK 512
#define CHECKSUM_AT 148
#define CHECKSUM_SIZE 8
#define MAGIC_AT 257

static guint64 bytes_found;

static int check_node(G_GNUC_UNUSED const char *path, const struct stat *status,
                      G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *where)
{
    g_assert_true(S_ISDIR(status->st_mode) || (S_ISREG(status->st_mode) && status->st_nlink == 1));
    g_assert_cmpuint(status->st_mode & 05077, ==, 0);
    bytes_found += S_ISREG(status->st_mode) ? (guint64)status->st_size : 0;
    return 0;
}

static bool unpacks(QlSpan input)
{
    const char *outer = scratch_dir();
    g_autofree char *dir = g_build_filename(outer, "in", NULL);
    g_assert_cmpint(mkdir(dir, 0700), ==, 0);
    g_auto(QlFd) fd = scratch_file(input);
    g_assert_cmpint(lseek(fd, 0, SEEK_SET), ==, 0);
    g_autoptr(GError) error = NULL;
    g_autofree char *export = ql_export_unpack(fd, dir, MOST_BYTES, &error);
    g_assert_true(!export != !error);
    g_assert_true(!export || (ql_path_is_within(export, dir) && !ql_state_is_live(export)));

    g_autoptr(GPtrArray) names = ql_file_list(AT_FDCWD, outer);
    g_assert_cmpuint(names->len, ==, 1);
    bytes_found = 0;
    g_assert_cmpint(nftw(dir, check_node, 16, FTW_PHYS), ==, 0);
    g_assert_cmpuint(bytes_found, <=, MOST_BYTES);
    return export != NULL;
}

static void mend_checksum(char header[static BLOCK])
{
    unsigned sum = 0;
    memset(header + CHECKSUM_AT, ' ', CHECKSUM_SIZE);
    for (size_t i = 0; i < BLOCK; i++)
        sum += (uint8_t)header[i];
    g_snprintf(header + CHECKSUM_AT, CHECKSUM_SIZE - 1, "%06o", sum);
}

bool fuzz_tar(QlSpan input)
{
    g_autoptr(GString) mended = g_string_new_len((const char *)input.data, (gssize)input.length);
    for (size_t at = 0; at + BLOCK <= mended->len; at += BLOCK)
        if (memcmp(mended->str + at + MAGIC_AT, "ustar", strlen("ustar")) == 0)
            mend_checksum(mended->str + at);
    if (memcmp(mended->str, input.data, input.length) != 0)
        unpacks(span_of_string(mended));
    return unpacks(input);
}
