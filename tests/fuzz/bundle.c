#include "bundle.h"

#include "format/entry.h"
#include "input.h"

#define NAME_START "==> "
#define NAME_END " <==\n"

static void part_free(gpointer data)
{
    Part *part = data;
    g_free(part->name);
    g_string_free(part->bytes, TRUE);
    g_free(part);
}

/* NULL unless the line starts a part. */
static Part *part_new(QlSpan line)
{
    const size_t frame = strlen(NAME_START NAME_END);
    if (line.length <= frame || !ql_span_starts(line, NAME_START) ||
        !ql_span_starts(ql_span_from(line, line.length - strlen(NAME_END)), NAME_END))
        return NULL;
    Part *part = g_new(Part, 1);
    part->name = input_string(ql_span(line.data + strlen(NAME_START), line.length - frame));
    part->bytes = g_string_new(NULL);
    return part;
}

GPtrArray *bundle_parse(QlSpan input)
{
    GPtrArray *bundle = g_ptr_array_new_with_free_func(part_free);
    GString *bytes = NULL;
    while (input.length > 0) {
        QlSpan line = input_take(&input, ql_first_line(input).length);
        Part *next = part_new(line);
        if (next) {
            /* The LF before a name is not the file's. */
            if (bytes && bytes->len > 0)
                g_string_truncate(bytes, bytes->len - 1);
            g_ptr_array_add(bundle, next);
            bytes = next->bytes;
        } else if (bytes) {
            g_string_append_len(bytes, (const char *)line.data, (gssize)line.length);
        }
    }
    return bundle;
}

const Part *bundle_find(const GPtrArray *bundle, const char *name)
{
    for (guint i = 0; i < bundle->len; i++) {
        const Part *part = bundle->pdata[i];
        if (g_str_equal(part->name, name))
            return part;
    }
    return NULL;
}
