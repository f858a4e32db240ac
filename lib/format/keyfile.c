#include "format/keyfile.h"

#include "crypto/secret.h"
#include "format/entry.h"

#define CHECK_SIZE 4

typedef enum { VERSION_LINE, KIND, HOST, INSTALLATION, SECRET, CHECK, LINE_KINDS } LineKind;
static const char *const line_names[LINE_KINDS] = {"quicklog-key", "kind", "host",
                                                   "installation", "key",  "check"};

/* Always in secret memory. */
typedef struct {
    char plain[QL_KEYFILE_MAX];
    char values[LINE_KINDS][QL_HOST_MAX + 2];
    bool seen[LINE_KINDS];
} Scratch;

static bool is_host_name(const char *host)
{
    size_t length = strlen(host);
    return length > 0 && length <= QL_HOST_MAX &&
           strspn(host, "abcdefghijklmnopqrstuvwxyz0123456789._-") == length;
}

static void checksum(const QlKey *key, QlHash *out)
{
    static const char label[] = "quicklog 1 key\0audit";
    uint8_t input[sizeof label + sizeof *key];
    uint8_t *end = mempcpy(input, label, sizeof label);
    end = mempcpy(end, key->host, strlen(key->host) + 1);
    end = mempcpy(end, &key->installation, sizeof key->installation);
    end = mempcpy(end, &key->secret, sizeof key->secret);
    ql_sha256(input, (size_t)(end - input), out);
    ql_secret_wipe(input, sizeof input);
}

QlKey *ql_key_generate(const char *host, GError **error)
{
    g_autofree char *name = g_ascii_strdown(host, -1);
    if (!is_host_name(name)) {
        ql_fail(error, QL_ERROR_USAGE,
                "'%s' cannot be a host name; use 1 to %d letters, digits, dots, hyphens and "
                "underscores",
                host, QL_HOST_MAX);
        return NULL;
    }
    QlKey *key = ql_secret_new(sizeof *key);
    g_strlcpy(key->host, name, sizeof key->host);
    ql_secret_random(&key->secret, sizeof key->secret);
    ql_secret_random(&key->installation, sizeof key->installation);
    key->installation_text = ql_id_text(&key->installation);
    return key;
}

static char *write_hex_line(char *out, LineKind kind, const uint8_t *bytes, size_t size)
{
    out = g_stpcpy(out, line_names[kind]);
    /* Groups of four digits are easy to read out, but the key's line must stay short for mail. */
    size_t group = kind == SECRET ? 4 : 2;
    for (size_t i = 0; i < size; i += group) {
        *out++ = ' ';
        ql_hex_encode(bytes + i, group, out);
        out += 2 * group;
    }
    *out++ = '\n';
    return out;
}

size_t ql_keyfile_write(const QlKey *key, char out[static QL_KEYFILE_MAX])
{
    QlHash check;
    checksum(key, &check);
    char *end =
        out + g_snprintf(out, QL_KEYFILE_MAX, "quicklog-key 1\nkind audit\nhost %s\n", key->host);
    end = write_hex_line(end, INSTALLATION, key->installation.bytes, sizeof key->installation);
    end = write_hex_line(end, SECRET, key->secret.bytes, sizeof key->secret);
    end = write_hex_line(end, CHECK, check.bytes, CHECK_SIZE);
    return (size_t)(end - out);
}

/* A key file is ASCII, so dropping every other byte undoes a BOM, UTF-16 and no-break spaces. */
static QlSpan simplify(QlSpan text, char *out)
{
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = text.data[i];
        if (byte == '\r' || byte == '\n')
            out[length++] = '\n';
        else if (byte > ' ' && byte <= '~')
            out[length++] = g_ascii_tolower((char)byte);
    }
    return ql_span(out, length);
}

static bool is_hex_line(LineKind kind)
{
    return kind == INSTALLATION || kind == SECRET || kind == CHECK;
}

static void add_value(Scratch *scratch, LineKind kind, QlSpan text)
{
    char *value = scratch->values[kind];
    size_t length = strlen(value);
    for (size_t i = 0; i < text.length && length + 1 < sizeof scratch->values[kind]; i++)
        if (text.data[i] != '\n' && !(is_hex_line(kind) && text.data[i] == '-'))
            value[length++] = (char)text.data[i];
}

static LineKind kind_of(QlSpan line)
{
    LineKind kind = 0;
    while (kind < LINE_KINDS && !ql_span_starts(line, line_names[kind]))
        kind++;
    return kind;
}

static bool read_lines(QlSpan text, Scratch *scratch, GError **error)
{
    LineKind last = LINE_KINDS;
    while (text.length > 0) {
        QlSpan line = ql_first_line(text);
        text = ql_span_from(text, line.length);
        if (line.data[0] == '\n' || line.data[0] == '#')
            continue;
        LineKind kind = kind_of(line);
        if (kind == LINE_KINDS && is_hex_line(last) && g_ascii_isxdigit(line.data[0])) {
            add_value(scratch, last, line); /* a line that a mailer folded */
            continue;
        }
        if (kind == LINE_KINDS || scratch->seen[kind])
            return ql_fail(error, QL_ERROR_KEY,
                           "it is not a QuickLog key file, or has other text in it; give just the "
                           "six lines that 'quicklog init' wrote");
        scratch->seen[kind] = true;
        add_value(scratch, kind, ql_span_from(line, strlen(line_names[kind])));
        last = kind;
    }
    for (LineKind kind = 0; kind < LINE_KINDS; kind++)
        if (!scratch->seen[kind])
            return ql_fail(error, QL_ERROR_KEY,
                           "it has no '%s' line; give all six lines that 'quicklog init' wrote",
                           line_names[kind]);
    return true;
}

static bool read_hex(const Scratch *scratch, LineKind kind, void *out, size_t size, GError **error)
{
    const char *value = scratch->values[kind];
    if (strlen(value) == 2 * size && ql_hex_decode(value, size, out))
        return true;
    return ql_fail(error, QL_ERROR_KEY,
                   "its '%s' line is mistyped: it should have %zu digits 0-9 and a-f; compare it "
                   "with the original",
                   line_names[kind], 2 * size);
}

static bool read_values(const Scratch *scratch, QlKey *key, GError **error)
{
    if (!g_str_equal(scratch->values[VERSION_LINE], "1") ||
        !g_str_equal(scratch->values[KIND], "audit"))
        return ql_fail(error, QL_ERROR_KEY,
                       "it is not a version 1 audit key; check its first two lines, or use the "
                       "release of QuickLog that made it");
    QlHash given;
    QlHash check;
    g_strlcpy(key->host, scratch->values[HOST], sizeof key->host);
    if (!read_hex(scratch, INSTALLATION, &key->installation, sizeof key->installation, error) ||
        !read_hex(scratch, SECRET, &key->secret, sizeof key->secret, error) ||
        !read_hex(scratch, CHECK, &given, CHECK_SIZE, error))
        return false;
    checksum(key, &check);
    if (!is_host_name(scratch->values[HOST]) || memcmp(&given, &check, CHECK_SIZE) != 0)
        return ql_fail(error, QL_ERROR_KEY,
                       "its checksum is wrong, so something in it is mistyped; compare it with the "
                       "original");
    key->installation_text = ql_id_text(&key->installation);
    return true;
}

QlKey *ql_keyfile_parse(QlSpan text, GError **error)
{
    Scratch *scratch = ql_secret_new(sizeof *scratch);
    QlKey *key = ql_secret_new(sizeof *key);
    text.length = MIN(text.length, QL_KEYFILE_MAX);
    if (!read_lines(simplify(text, scratch->plain), scratch, error) ||
        !read_values(scratch, key, error))
        g_clear_pointer(&key, ql_key_free);
    ql_secret_free(scratch);
    return key;
}

const char *ql_key_host(const QlKey *key)
{
    return key->host;
}

const char *ql_key_installation(const QlKey *key)
{
    return key->installation_text.text;
}

void ql_key_free(QlKey *key)
{
    ql_secret_free(key);
}
