#include "io/typed.h"

#include "crypto/secret.h"

#include <unicode/ucnv.h>

#define FIRST_SIZE ((size_t)8192)
#define LIST_MAX ((size_t)16 << 20)

typedef struct {
    char *data; /* in secret memory */
    size_t length;
} Bytes;

static void clear_bytes(Bytes *bytes)
{
    ql_secret_free(bytes->data);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bytes, clear_bytes)

static void resize(Bytes *bytes, size_t size)
{
    char *data = ql_secret_new(size);
    if (bytes->length > 0)
        memcpy(data, bytes->data, bytes->length);
    clear_bytes(bytes);
    bytes->data = data;
}

static bool read_bytes(int fd, size_t most, Bytes *bytes, GError **error)
{
    for (size_t size = FIRST_SIZE; bytes->length <= most; size = MIN(2 * size, most + 1)) {
        resize(bytes, size);
        ssize_t count = ql_file_read(fd, bytes->data + bytes->length, size - bytes->length);
        if (count < 0)
            return ql_fail(error, QL_ERROR_IO, "%s", g_strerror(errno));
        bytes->length += (size_t)count;
        if (bytes->length < size && bytes->length <= most)
            return true;
    }
    g_autofree char *size = g_format_size_full(most, G_FORMAT_SIZE_IEC_UNITS);
    return ql_fail(error, QL_ERROR_USAGE, "it is over %s; check that it is the file that you mean",
                   size);
}

/* Returns the text's length, whatever the room, or -1. Bytes that are no text become U+FFFD. */
static int32_t convert(const Bytes *bytes, char *out, int32_t room)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = (int32_t)bytes->length;
    const char *encoding = ucnv_detectUnicodeSignature(bytes->data, length, NULL, &status);
    length = ucnv_convert("UTF-8", encoding ? encoding : "UTF-8", out, room, bytes->data, length,
                          &status);
    return U_SUCCESS(status) || status == U_BUFFER_OVERFLOW_ERROR ? length : -1;
}

/* Leaves room for an LF and a NUL. */
static bool decode(const Bytes *bytes, Bytes *text, GError **error)
{
    int32_t length = convert(bytes, NULL, 0);
    resize(text, (size_t)MAX(length, 0) + 2);
    return (length >= 0 && convert(bytes, text->data, length + 1) == length &&
            g_utf8_validate_len(text->data, (gsize)length, NULL)) ||
           ql_fail(error, QL_ERROR_USAGE, "it is not plain text; save it as UTF-8");
}

static char *end_line(const char *text, char *end)
{
    while (end > text && end[-1] == ' ')
        end--;
    *end = '\n';
    return end + 1;
}

/* Invisible characters go, such as the byte order mark that starts each of several joined files. */
static void tidy(char *text)
{
    char *end = text;
    for (const char *at = text; *at;) {
        gunichar character = g_utf8_get_char(at);
        at = g_utf8_next_char(at);
        bool starts_line = end == text || end[-1] == '\n';
        if (character == '\n' || (character == '\r' && *at != '\n'))
            end = end_line(text, end);
        else if (g_unichar_isspace(character))
            end += starts_line ? 0 : g_unichar_to_utf8(' ', end);
        else if (g_unichar_type(character) != G_UNICODE_FORMAT)
            end += g_unichar_to_utf8(character, end);
    }
    if (end > text && end[-1] != '\n')
        end = end_line(text, end);
    *end = '\0';
}

char *ql_typed_read(int fd, size_t most, GError **error)
{
    /* ICU counts in 32 bits, and a byte can become three. */
    most = MIN(most, G_MAXINT32 / 4);
    g_auto(Bytes) bytes = {0};
    g_auto(Bytes) text = {0};
    if (!read_bytes(fd, most, &bytes, error))
        return NULL;
    bool is_text = decode(&bytes, &text, error);
    if (is_text)
        tidy(text.data);
    ql_secret_scrub();
    return is_text ? g_steal_pointer(&text.data) : NULL;
}

GStrv ql_list_load(const char *path, GError **error)
{
    g_auto(QlFd) fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        ql_fail(error, QL_ERROR_IO, "%s", g_strerror(errno));
    char *text = fd < 0 ? NULL : ql_typed_read(fd, LIST_MAX, error);
    GStrv lines = text ? g_strsplit(text, "\n", -1) : NULL;
    ql_secret_free(text);
    for (guint i = 0; lines && lines[i]; i++)
        if (lines[i][0] == '#')
            lines[i][0] = '\0';
    return lines;
}
