#include "print-json.h"

#include "print.h"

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
    need_memory(json_object_object_add(object, name, value) == 0);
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
    print_line(stream, "%s", text);
    json_object_put(object);
}
