/* Every back end against outside vectors, which are kept in $QUICKLOG_SHARED and not in this tree.
 */
#include "checks.h"
#include "reference.h"

#include <glib.h>
#include <json.h>

#ifndef DEFAULT_SHARED_DIR
#define DEFAULT_SHARED_DIR "../shared"
#endif

static const char *shared_dir(void)
{
    const char *dir = g_getenv("QUICKLOG_SHARED");

    return dir && *dir ? dir : DEFAULT_SHARED_DIR;
}

static json_object *member(json_object *object, const char *name)
{
    json_object *value = json_object_object_get(object, name);

    g_assert_nonnull(value);
    return value;
}

static GByteArray *member_bytes(json_object *object, const char *name)
{
    GByteArray *bytes = g_byte_array_sized_new(1);

    for (const char *hex = json_object_get_string(member(object, name)); *hex; hex += 2) {
        guint8 byte = (guint8)(g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]));
        g_byte_array_append(bytes, &byte, 1);
    }
    return bytes;
}

static QlBlock member_block(json_object *object, const char *name)
{
    g_autoptr(GByteArray) bytes = member_bytes(object, name);
    QlBlock block;

    g_assert_cmpuint(bytes->len, ==, sizeof block);
    memcpy(&block, bytes->data, sizeof block);
    return block;
}

static void assert_member(json_object *object, const char *name, QlBlock actual)
{
    QlBlock expected = member_block(object, name);

    g_assert_cmpmem(&actual, sizeof actual, &expected, sizeof expected);
}

/* A vector gives either its message, or the length of one that follows a rule. */
static GByteArray *message_of(json_object *vector)
{
    if (json_object_object_get(vector, "message"))
        return member_bytes(vector, "message");

    guint length = (guint)json_object_get_int(member(vector, "length"));
    GByteArray *message = g_byte_array_set_size(g_byte_array_sized_new(length + 1), length);
    for (guint i = 0; i < length; i++)
        message->data[i] = (guint8)((i * 167 + length) % 251);
    return message;
}

static void check_xmac(const QlBackend *backend, json_object *vector)
{
    g_autoptr(GByteArray) message = message_of(vector);
    QlBlock key = member_block(vector, "key");
    QlBlock tag;

    backend->xmac(&key, message->data, message->len, &tag);
    assert_member(vector, "tag", tag);
}

static void check_update_chain(const QlBackend *backend, json_object *chain)
{
    json_object *steps = member(chain, "steps");

    for (size_t i = 0; i < json_object_array_length(steps); i++) {
        json_object *step = json_object_array_get_idx(steps, i);
        QlBlock state = member_block(chain, "root");
        QlBlock key;

        backend->advance(&state, json_object_get_uint64(member(step, "i")) - 1);
        backend->derive(&state, QL_USE_DATA, &key);
        assert_member(step, "key", key);
        backend->derive(&state, QL_USE_NEXT, &state);
        assert_member(step, "state", state);
    }
}

static void check_quicklog2(const QlBackend *backend, json_object *vector)
{
    g_auto(GStrv) words = g_strsplit(json_object_get_string(member(vector, "messages")), " ", 2);
    g_autofree char *path = g_build_filename(shared_dir(), words[0], NULL);
    g_autofree char *text = NULL;
    const size_t count = json_object_get_uint64(member(vector, "count"));
    g_autofree QlSpan *entries = g_new(QlSpan, count);
    g_autofree QlBlock *tags = g_new(QlBlock, count);
    QlBlock state = member_block(vector, "root");
    QlBlock aggregate = {{0}};

    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), >=, count);
    for (size_t i = 0; i < count; i++)
        entries[i] = (QlSpan){(const uint8_t *)lines[i], strlen(lines[i])};
    backend->tag_entries(&state, (QlEntries){.spans = entries, .count = count}, tags, &aggregate);
    assert_member(vector, "aggregate", aggregate);
    assert_member(vector, "final_state", state);
}

/* A section holds one vector, an array of them, or nothing. Returns how many. */
static size_t check_section(const QlBackend *backend, json_object *file, const char *name,
                            void (*check)(const QlBackend *, json_object *))
{
    json_object *section = json_object_object_get(file, name);

    if (!section)
        return 0;
    if (!json_object_is_type(section, json_type_array)) {
        check(backend, section);
        return 1;
    }
    for (size_t i = 0; i < json_object_array_length(section); i++)
        check(backend, json_object_array_get_idx(section, i));
    return json_object_array_length(section);
}

static void check_file(const QlBackend *backend, const char *dir, const char *name)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    json_object *file = json_object_from_file(path);

    g_assert_nonnull(file);
    size_t count = check_section(backend, file, "xmac", check_xmac) +
                   check_section(backend, file, "update_chains", check_update_chain) +
                   check_section(backend, file, "quicklog2", check_quicklog2);
    g_test_message("%s: %zu vectors", name, count);
    g_assert_cmpuint(count, >, 0);
    json_object_put(file);
}

static void test_vectors(gconstpointer data)
{
    const QlBackend *backend = data;
    g_autofree char *path = g_build_filename(shared_dir(), "vectors", NULL);
    size_t files = 0;

    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_test_skip_printf("no outside vectors: %s does not exist", path);
        return;
    }
    if (!backend->is_supported()) {
        g_test_skip("this processor lacks the instructions");
        return;
    }
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    g_assert_nonnull(dir);
    for (const char *name = g_dir_read_name(dir); name; name = g_dir_read_name(dir)) {
        if (g_str_has_suffix(name, ".json")) {
            check_file(backend, path, name);
            files++;
        }
    }
    g_assert_cmpuint(files, >, 0);
}

static void add_backend(const QlBackend *backend)
{
    g_autofree char *path = g_strconcat("/vectors/", backend->name, NULL);

    g_test_add_data_func(path, backend, test_vectors);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const QlBackend *const *backend = ql_backends; *backend; backend++)
        add_backend(*backend);
#ifdef QL_HAVE_X86
    add_backend(&split_vaes_backend);
#endif
    /* Under emulation a back end meets only the reference, so that must meet the vectors. */
    add_backend(&reference_backend);
    return g_test_run();
}
