#include "verify/route.h"

typedef struct {
    guint64 serial; /* of the line that announces it; 0 for the opening */
    guint hops;     /* 0 if nothing does */
} Announcer;

typedef struct {
    GString *text;
    bool is_needed;
} Line;

struct QlRoute {
    QlSignature signature;
    GArray *announcers; /* by generation: the one that is nearest to the opening */
    GTree *lines;       /* by serial */
};

static gint in_order(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return (GPOINTER_TO_SIZE(a) > GPOINTER_TO_SIZE(b)) -
           (GPOINTER_TO_SIZE(a) < GPOINTER_TO_SIZE(b));
}

static void free_line(gpointer line)
{
    g_string_free(((Line *)line)->text, TRUE);
    g_free(line);
}

static Announcer *announcer_of(QlRoute *route, guint64 generation)
{
    if (generation >= route->announcers->len)
        g_array_set_size(route->announcers, (guint)generation + 1);
    return &g_array_index(route->announcers, Announcer, generation);
}

static void announce(QlRoute *route, guint64 serial, guint count)
{
    QlTargets targets = ql_series_targets(route->signature, serial);
    guint hops = announcer_of(route, ql_series_generation(route->signature, serial))->hops + 1;
    for (guint i = 0; i < MIN(count, targets.count); i++) {
        Announcer *best = announcer_of(route, targets.generations[i]);
        if (best->hops == 0 || hops < best->hops)
            *best = (Announcer){serial, hops};
    }
}

QlRoute *ql_route_new(QlSignature signature, guint opens)
{
    QlRoute *route = g_new(QlRoute, 1);
    *route = (QlRoute){signature, g_array_new(FALSE, TRUE, sizeof(Announcer)),
                       g_tree_new_full(in_order, NULL, NULL, free_line)};
    announce(route, 0, opens);
    return route;
}

void ql_route_free(QlRoute *route)
{
    g_array_unref(route->announcers);
    g_tree_unref(route->lines);
    g_free(route);
}

static Line *line_of(const QlRoute *route, guint64 serial)
{
    return g_tree_lookup(route->lines, GSIZE_TO_POINTER(serial));
}

void ql_route_add(QlRoute *route, const QlStatement *statement)
{
    if (line_of(route, statement->serial))
        return;
    Line *line = g_new(Line, 1);
    *line = (Line){g_string_new(NULL)};
    ql_statement_write_signed(statement, line->text);
    g_tree_insert(route->lines, GSIZE_TO_POINTER(statement->serial), line);
    announce(route, statement->serial, statement->keys.count);
}

bool ql_route_choose(QlRoute *route, guint64 serial, const GString *rest)
{
    Line *line = line_of(route, serial);
    if (!line)
        return false;
    g_string_append_len(line->text, rest->str, (gssize)rest->len);
    for (; line && !line->is_needed; line = line_of(route, serial)) {
        line->is_needed = true;
        serial = announcer_of(route, ql_series_generation(route->signature, serial))->serial;
    }
    return true;
}

static gboolean write_line(G_GNUC_UNUSED gpointer serial, gpointer value, gpointer out)
{
    const Line *line = value;
    if (line->is_needed)
        g_string_append_len(out, line->text->str, (gssize)line->text->len);
    return FALSE;
}

void ql_route_write(const QlRoute *route, GString *out)
{
    g_tree_foreach(route->lines, write_line, out);
}
