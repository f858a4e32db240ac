#include "print-json.h"

#include "print.h"

#include <printbuf.h>

typedef struct {
    const GPtrArray *items;
    void (*describe)(json_object *object, gconstpointer item);
} LazyArray;

/* json-c reports a lack of memory where GLib aborts, and a report must never lose a finding. */
static void need_memory(bool available)
{
    if (!available)
        g_error("out of memory");
}

static json_object *made(json_object *value)
{
    need_memory(value != NULL);
    return value;
}

static json_object *put(json_object *object, const char *name, json_object *value)
{
    need_memory(json_object_object_add_ex(object, name, value, JSON_C_OBJECT_KEY_IS_CONSTANT) == 0);
    return value;
}

static json_object *append(json_object *array, json_object *value)
{
    need_memory(json_object_array_add(array, value) == 0);
    return value;
}

static json_object *string_new(const char *text)
{
    g_autofree char *printable = ql_text_printable(text);
    return made(json_object_new_string(printable));
}

void put_text(json_object *object, const char *name, const char *text)
{
    put(object, name, text ? string_new(text) : NULL);
}

void put_time(json_object *object, const char *name, gint64 time)
{
    g_autofree char *text = time == QL_NO_TIME ? NULL : ql_time_format(time);
    put_text(object, name, text);
}

void put_count(json_object *object, const char *name, guint64 count)
{
    put(object, name, made(json_object_new_uint64(count)));
}

void put_flag(json_object *object, const char *name, bool flag)
{
    put(object, name, made(json_object_new_boolean(flag)));
}

json_object *put_array(json_object *object, const char *name)
{
    return put(object, name, made(json_object_new_array()));
}

static void add_bytes(printbuf *out, const char *bytes, size_t length)
{
    need_memory(bytes && printbuf_memappend(out, bytes, (int)length) >= 0);
}

static int write_each(json_object *array, printbuf *out, int level G_GNUC_UNUSED, int flags)
{
    const LazyArray *lazy = json_object_get_userdata(array);
    add_bytes(out, "[", 1);
    for (guint i = 0; i < lazy->items->len; i++) {
        json_object *object = made(json_object_new_object());
        lazy->describe(object, lazy->items->pdata[i]);
        size_t length;
        const char *text = json_object_to_json_string_length(object, flags, &length);
        add_bytes(out, ",", i > 0);
        add_bytes(out, text, length);
        json_object_put(object);
    }
    add_bytes(out, "]", 1);
    return 0;
}

static void free_lazy_array(json_object *array G_GNUC_UNUSED, void *lazy)
{
    g_free(lazy);
}

void put_each(json_object *object, const char *name, const GPtrArray *items,
              void (*describe)(json_object *object, gconstpointer item))
{
    json_object_set_serializer(put_array(object, name), write_each,
                               g_memdup2(&(LazyArray){items, describe}, sizeof(LazyArray)),
                               free_lazy_array);
}

json_object *append_object(json_object *array)
{
    return append(array, made(json_object_new_object()));
}

void append_text(json_object *array, const char *text)
{
    append(array, string_new(text));
}

void print_json(FILE *stream, json_object *object)
{
    const char *text = json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE);
    need_memory(text != NULL);
    print_as_is(stream, text);
    json_object_put(object);
}
