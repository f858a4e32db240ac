#include "audit/proof-path.h"

typedef struct {
    guint64 serial; /* of the line that announces it; 0 for the opening */
    guint hops;     /* 0 if nothing does */
} Announcer;

typedef struct {
    GString *text;
    bool is_needed;
} Line;

struct QlProofPath {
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

static Announcer *announcer_of(QlProofPath *path, guint64 generation)
{
    if (generation >= path->announcers->len)
        g_array_set_size(path->announcers, (guint)generation + 1);
    return &g_array_index(path->announcers, Announcer, generation);
}

static void announce(QlProofPath *path, guint64 serial, guint count)
{
    QlTargets targets = ql_series_targets(path->signature, serial);
    guint hops = announcer_of(path, ql_series_generation(path->signature, serial))->hops + 1;
    for (guint i = 0; i < MIN(count, targets.count); i++) {
        Announcer *best = announcer_of(path, targets.generations[i]);
        if (best->hops == 0 || hops < best->hops)
            *best = (Announcer){serial, hops};
    }
}

QlProofPath *ql_proof_path_new(QlSignature signature, guint opens)
{
    QlProofPath *path = g_new(QlProofPath, 1);
    *path = (QlProofPath){signature, g_array_new(FALSE, TRUE, sizeof(Announcer)),
                          g_tree_new_full(in_order, NULL, NULL, free_line)};
    announce(path, 0, opens);
    return path;
}

void ql_proof_path_free(QlProofPath *path)
{
    g_array_unref(path->announcers);
    g_tree_unref(path->lines);
    g_free(path);
}

static Line *line_of(const QlProofPath *path, guint64 serial)
{
    return g_tree_lookup(path->lines, GSIZE_TO_POINTER(serial));
}

void ql_proof_path_add(QlProofPath *path, const QlStatement *statement)
{
    if (line_of(path, statement->serial))
        return;
    Line *line = g_new(Line, 1);
    *line = (Line){g_string_new(NULL)};
    ql_statement_write_signed(statement, line->text);
    g_tree_insert(path->lines, GSIZE_TO_POINTER(statement->serial), line);
    announce(path, statement->serial, statement->keys.count);
}

bool ql_proof_path_choose(QlProofPath *path, guint64 serial, const GString *rest)
{
    Line *line = line_of(path, serial);
    if (!line)
        return false;
    g_string_append_len(line->text, rest->str, (gssize)rest->len);
    for (; line && !line->is_needed; line = line_of(path, serial)) {
        line->is_needed = true;
        serial = announcer_of(path, ql_series_generation(path->signature, serial))->serial;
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

void ql_proof_path_write(const QlProofPath *path, GString *out)
{
    g_tree_foreach(path->lines, write_line, out);
}
