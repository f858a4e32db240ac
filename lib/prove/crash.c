#include "prove/crash.h"

struct QlCrash {
    guint ends;
    GPtrArray *parts;  /* the texts that its id covers */
    GPtrArray *losses; /* of QlLoss */
};

QlCrash *ql_crash_new(void)
{
    QlCrash *crash = g_new(QlCrash, 1);
    *crash = (QlCrash){0, g_ptr_array_new_with_free_func(g_free), g_ptr_array_new()};
    return crash;
}

void ql_crash_free(QlCrash *crash)
{
    g_ptr_array_unref(crash->parts);
    g_ptr_array_unref(crash->losses);
    g_free(crash);
}

/* A recovery may add control entries, but no others. */
void ql_crash_add_end(QlCrash *crash, const QlMark *end)
{
    crash->ends++;
    g_ptr_array_add(crash->parts, g_strdup_printf("%s:%" G_GUINT64_FORMAT,
                                                  ql_id_text(&end->chain).text, end->entries));
}

void ql_crash_add_loss(QlCrash *crash, QlLoss *loss, bool is_bare)
{
    g_ptr_array_add(crash->losses, loss);
    if (!is_bare)
        g_ptr_array_add(crash->parts, g_strdup(loss->id.text));
}

static gint in_order(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void ql_crash_share_id(QlCrash *crash, const char *scope, GHashTable *accepted)
{
    if (crash->ends <= 1 && crash->losses->len <= 1)
        return;
    g_ptr_array_sort(crash->parts, in_order);
    g_ptr_array_add(crash->parts, NULL);
    g_autofree char *identity = g_strjoinv(" ", (char **)crash->parts->pdata);
    QlIdText id = ql_id_of(scope, "crash", identity, NULL);
    for (guint i = 0; i < crash->losses->len; i++) {
        QlLoss *loss = crash->losses->pdata[i];
        if (!g_hash_table_contains(accepted, loss->id.text))
            loss->id = id;
    }
}
