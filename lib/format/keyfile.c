#include "format/keyfile.h"

#include "crypto/secret.h"
#include "format/entry.h"

#define CHECK_SIZE 4
#define JOINED_START "quicklog-key1kind"

typedef enum { VERSION_LINE, KIND, HOST, INSTALLATION, CHAIN, SECRET, CHECK, LINE_KINDS } LineKind;
static const char *const line_names[LINE_KINDS] = {"quicklog-key", "kind", "host", "installation",
                                                   "chain",        "key",  "check"};

#define COMMON (1 << VERSION_LINE | 1 << KIND | 1 << SECRET | 1 << CHECK)
static const struct {
    unsigned needed, optional; /* sets of lines */
    size_t secret_size;
} shapes[QL_KEY_KINDS] = {
    [QL_KEY_AUDIT] = {COMMON | 1 << HOST | 1 << INSTALLATION, 0, sizeof(QlHash)},
    [QL_KEY_FLEET] = {COMMON, 0, sizeof(QlHash)},
    [QL_KEY_SEED] = {COMMON | 1 << HOST, 0, QL_TREES * sizeof(QlHash)},
    [QL_KEY_HOST] = {COMMON | 1 << HOST, 1 << INSTALLATION, sizeof(QlHash)},
    [QL_KEY_CHAIN] = {COMMON | 1 << HOST | 1 << INSTALLATION | 1 << CHAIN, 0, sizeof(QlBlock)},
    [QL_KEY_STREAM] = {COMMON | 1 << HOST | 1 << INSTALLATION, 0, sizeof(QlHash)},
    [QL_KEY_PUBLIC] = {COMMON | 1 << HOST | 1 << INSTALLATION, 0, QL_PUBLIC_KEYS * sizeof(QlHash)},
    [QL_KEY_PUBLIC_READER] = {COMMON | 1 << HOST | 1 << INSTALLATION, 0,
                              (QL_PUBLIC_KEYS + 1) * sizeof(QlHash)},
    [QL_KEY_HOST_READER] = {COMMON | 1 << HOST, 1 << INSTALLATION, QL_TREES * sizeof(QlHash)},
    [QL_KEY_CHAIN_READER] = {COMMON | 1 << HOST | 1 << INSTALLATION | 1 << CHAIN, 0,
                             QL_TREES * sizeof(QlBlock)},
};

/* Always in secret memory. */
typedef struct {
    char plain[QL_KEYFILE_MAX + 1];
    char values[LINE_KINDS][QL_HOST_MAX + 2];
    bool seen[LINE_KINDS];
} Scratch;

static void checksum(const QlKey *key, QlHash *out)
{
    static const char label[] = "quicklog 1 key";
    uint8_t input[sizeof label + sizeof *key];
    uint8_t *end = mempcpy(input, label, sizeof label);
    end = mempcpy(end, ql_key_kind(key), strlen(ql_key_kind(key)) + 1);
    end = mempcpy(end, key->host, strlen(key->host) + 1);
    end = mempcpy(end, &key->installation, sizeof key->installation);
    end = mempcpy(end, &key->chain, ql_key_chain(key) ? sizeof key->chain : 0);
    end = mempcpy(end, key->secret, shapes[key->kind].secret_size);
    ql_sha256(input, (size_t)(end - input), out);
    ql_secret_wipe(input, sizeof input);
}

char *ql_key_id(const QlKey *key)
{
    QlHash hash;
    QlId id;
    checksum(key, &hash);
    memcpy(&id, &hash, sizeof id);
    return g_strdup(ql_id_text(&id).text);
}

static char *write_hex_line(char *out, LineKind kind, const void *data, size_t size)
{
    out = g_stpcpy(out, line_names[kind]);
    /* Groups of four digits are easy to read out, but the key's lines must stay short for mail. */
    size_t group = kind == SECRET ? 4 : 2;
    for (size_t i = 0; i < size; i += group) {
        out = g_stpcpy(out, i > 0 && i % sizeof(QlHash) == 0 ? "\n    " : " ");
        ql_hex_encode((const uint8_t *)data + i, group, out);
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
        out + g_snprintf(out, QL_KEYFILE_MAX, "quicklog-key 1\nkind %s\n", ql_key_kind(key));
    if (ql_key_host(key))
        end += g_snprintf(end, QL_KEYFILE_MAX / 2, "host %s\n", key->host);
    if (ql_key_installation(key))
        end = write_hex_line(end, INSTALLATION, &key->installation, sizeof key->installation);
    if (ql_key_chain(key))
        end = write_hex_line(end, CHAIN, &key->chain, sizeof key->chain);
    end = write_hex_line(end, SECRET, key->secret, shapes[key->kind].secret_size);
    end = write_hex_line(end, CHECK, &check, CHECK_SIZE);
    return (size_t)(end - out);
}

/* Drops comments, empty lines, and blanks, quotes and the like, which are in no name or value. A
 * variable or a JSON string spells a line end as \n. */
static QlSpan simplify(QlSpan text, char *out)
{
    size_t length = 0;
    bool is_comment = false;
    for (size_t i = 0; i < text.length; i++) {
        char byte = g_ascii_tolower((char)text.data[i]);
        bool is_escaped = i > 0 && text.data[i - 1] == '\\';
        bool ends_line =
            byte == '\r' || byte == '\n' || (is_escaped && (byte == 'r' || byte == 'n'));
        bool starts_line = length == 0 || out[length - 1] == '\n';
        is_comment = !ends_line && (is_comment || byte == '#');
        if (ends_line && !starts_line)
            out[length++] = '\n';
        else if (!ends_line && !is_comment &&
                 (g_ascii_isalnum(byte) || (byte != '\0' && strchr(".-_", byte))))
            out[length++] = byte;
    }
    return ql_span(out, length);
}

static bool is_hex_line(LineKind kind)
{
    return kind == INSTALLATION || kind == CHAIN || kind == SECRET || kind == CHECK;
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

static bool fail_as_other_text(GError **error)
{
    return ql_fail(error, QL_ERROR_KEY,
                   "it is not a QuickLog key file, or has other text in it; give just the lines "
                   "that QuickLog wrote");
}

static bool fail_as_unknown(GError **error)
{
    return ql_fail(error, QL_ERROR_KEY,
                   "its version or kind is unknown; check its first two lines, or use the release "
                   "of QuickLog that made it");
}

static bool read_lines(QlSpan text, Scratch *scratch, GError **error)
{
    LineKind last = LINE_KINDS;
    while (text.length > 0) {
        QlSpan line = ql_first_line(text);
        text = ql_span_from(text, line.length);
        LineKind kind = kind_of(line);
        if (kind == LINE_KINDS && is_hex_line(last) && g_ascii_isxdigit(line.data[0])) {
            add_value(scratch, last, line); /* a line that a mailer folded */
            continue;
        }
        if (kind == LINE_KINDS || scratch->seen[kind])
            return fail_as_other_text(error);
        scratch->seen[kind] = true;
        add_value(scratch, kind, ql_span_from(line, strlen(line_names[kind])));
        last = kind;
    }
    return true;
}

/* Takes the value after the last `kind` line's name off the end of `text`, if that name is there
 * with at least `least` characters after it. */
static void take_last(char *text, LineKind kind, size_t least, Scratch *scratch)
{
    char *name = g_strrstr(text, line_names[kind]);
    const char *value = name ? name + strlen(line_names[kind]) : NULL;
    if (!value || strspn(value, "0123456789abcdef-") < least)
        return;
    scratch->seen[kind] = true;
    add_value(scratch, kind, ql_span_of(value));
    *name = '\0';
}

/* The longest name of a kind that starts `text`, or QL_KEY_KINDS. */
static unsigned kind_at(const char *text)
{
    unsigned best = QL_KEY_KINDS;
    for (unsigned kind = 0; kind < QL_KEY_KINDS; kind++)
        if (g_str_has_prefix(text, ql_key_kinds[kind]) &&
            (best == QL_KEY_KINDS || strlen(ql_key_kinds[kind]) > strlen(ql_key_kinds[best])))
            best = kind;
    return best;
}

/* A one-line field joins the lines, with or without a blank, and a mailer may break them anew. They
 * are told apart from the end, since a host's name may hold any line's name. */
static bool read_joined(char *text, Scratch *scratch, GError **error)
{
    char *end = text;
    for (const char *at = text; *at; at++)
        if (*at != '\n')
            *end++ = *at;
    *end = '\0';
    char *rest = text + strlen(JOINED_START);
    unsigned kind = kind_at(rest);
    if (kind == QL_KEY_KINDS)
        return fail_as_unknown(error);
    rest += strlen(ql_key_kinds[kind]);
    scratch->seen[VERSION_LINE] = scratch->seen[KIND] = true;
    add_value(scratch, VERSION_LINE, ql_span_of("1"));
    add_value(scratch, KIND, ql_span_of(ql_key_kinds[kind]));
    for (LineKind line = CHECK; line > HOST; line--)
        if ((shapes[kind].needed | shapes[kind].optional) >> line & 1)
            take_last(rest, line, shapes[kind].needed >> line & 1 ? 0 : 2 * sizeof(QlId), scratch);
    return read_lines(ql_span_of(rest), scratch, error);
}

static bool check_lines(const Scratch *scratch, unsigned needed, unsigned allowed, GError **error)
{
    for (LineKind kind = 0; kind < LINE_KINDS; kind++) {
        if (!scratch->seen[kind] && (needed >> kind & 1))
            return ql_fail(error, QL_ERROR_KEY,
                           "it has no '%s' line; give all the lines that QuickLog wrote",
                           line_names[kind]);
        if (scratch->seen[kind] && !(allowed >> kind & 1))
            return ql_fail(error, QL_ERROR_KEY,
                           "its kind of key has no '%s' line; compare it with the original",
                           line_names[kind]);
    }
    return true;
}

static bool read_kind(const Scratch *scratch, QlKey *key, GError **error)
{
    if (!check_lines(scratch, COMMON, G_MAXUINT, error))
        return false;
    while (key->kind < QL_KEY_KINDS && !g_str_equal(scratch->values[KIND], ql_key_kinds[key->kind]))
        key->kind++;
    if (!g_str_equal(scratch->values[VERSION_LINE], "1") || key->kind == QL_KEY_KINDS)
        return fail_as_unknown(error);
    return check_lines(scratch, shapes[key->kind].needed,
                       shapes[key->kind].needed | shapes[key->kind].optional, error);
}

static bool read_hex(const Scratch *scratch, LineKind kind, void *out, size_t size, GError **error)
{
    const char *value = scratch->values[kind];
    if (!scratch->seen[kind] || (strlen(value) == 2 * size && ql_hex_decode(value, size, out)))
        return true;
    return ql_fail(error, QL_ERROR_KEY,
                   "its '%s' line is mistyped: it should have %zu digits 0-9 and a-f; compare it "
                   "with the original",
                   line_names[kind], 2 * size);
}

static bool read_values(const Scratch *scratch, QlKey *key, GError **error)
{
    QlHash given;
    QlHash check;
    g_strlcpy(key->host, scratch->values[HOST], sizeof key->host);
    if (!read_hex(scratch, INSTALLATION, &key->installation, sizeof key->installation, error) ||
        !read_hex(scratch, CHAIN, &key->chain, sizeof key->chain, error) ||
        !read_hex(scratch, SECRET, key->secret, shapes[key->kind].secret_size, error) ||
        !read_hex(scratch, CHECK, &given, CHECK_SIZE, error))
        return false;
    checksum(key, &check);
    if ((scratch->seen[HOST] && !ql_host_name_is_valid(scratch->values[HOST])) ||
        (scratch->seen[INSTALLATION] && !ql_key_installation(key)) ||
        memcmp(&given, &check, CHECK_SIZE) != 0)
        return ql_fail(error, QL_ERROR_KEY,
                       "its checksum is wrong, so something in it is mistyped; compare it with the "
                       "original");
    memcpy(&key->origin, &check, sizeof key->origin);
    ql_key_spell(key);
    return true;
}

QlKey *ql_keyfile_parse(QlSpan text, GError **error)
{
    Scratch *scratch = ql_secret_new(sizeof *scratch);
    QlKey *key = ql_secret_new(sizeof *key);
    text.length = MIN(text.length, QL_KEYFILE_MAX);
    text = simplify(text, scratch->plain);
    bool is_read = ql_span_starts(text, JOINED_START) ? read_joined(scratch->plain, scratch, error)
                                                      : read_lines(text, scratch, error);
    if (!is_read || !read_kind(scratch, key, error) || !read_values(scratch, key, error))
        g_clear_pointer(&key, ql_key_free);
    ql_secret_free(scratch);
    return key;
}
