#include "prove/stream/unknown-lines.h"

/* Past this, lines count as the file's unsealed ones. */
#define MOST_GROUPS 65536

typedef struct {
    guint64 kind_and_file, subject;
    QlUnknownLine first;
    char *name;
    QlWhere from, to;
    guint64 count;
    QlId checksum;
} Group;

struct QlUnknownLines {
    QlSubtotal *totals;
    GHashTable *groups;
};

static void free_group(gpointer data)
{
    g_free(((Group *)data)->name);
    g_free(data);
}

QlUnknownLines *ql_unknown_lines_new(QlSubtotal *totals)
{
    QlUnknownLines *lines = g_new(QlUnknownLines, 1);
    *lines =
        (QlUnknownLines){totals, g_hash_table_new_full(ql_id_hash, ql_id_equal, free_group, NULL)};
    return lines;
}

void ql_unknown_lines_free(QlUnknownLines *lines)
{
    g_hash_table_unref(lines->groups);
    g_free(lines);
}

static Group key_of(const QlUnknownLine *line, QlWhere where)
{
    return (Group){(guint64)ql_where_file(where) << 8 | line->kind,
                   line->label ^ (guintptr)line->host ^ (guint64)(guintptr)line->source << 20};
}

static Group *find_group(GHashTable *groups, QlUnknownLine line, QlWhere where)
{
    Group key = key_of(&line, where);
    Group *group = g_hash_table_lookup(groups, &key);
    if (!group && key.subject != 0 && line.kind != QL_SEEN_LINES_CONVERTED &&
        g_hash_table_size(groups) >= MOST_GROUPS) {
        line = (QlUnknownLine){QL_SEEN_LINES_UNSEALED};
        key = key_of(&line, where);
        group = g_hash_table_lookup(groups, &key);
    }
    if (!group) {
        group = g_new(Group, 1);
        *group = (Group){key.kind_and_file, key.subject, line,
                         g_strndup(line.name.bytes, MIN(line.name.length, QL_HOST_MAX)), where};
        g_hash_table_add(groups, group);
    }
    return group;
}

static bool is_passed_over(QlSeen kind)
{
    return kind == QL_SEEN_LINES_EXPIRED || kind == QL_SEEN_LINES_NOT_COVERED;
}

bool ql_unknown_lines_add(QlUnknownLines *lines, QlUnknownLine line, QlSpan text, QlWhere where)
{
    Group *group = find_group(lines->groups, line, where);
    lines->totals->due++;
    group->to = where;
    group->count++;
    if (!is_passed_over(line.kind))
        ql_checksum_add(&group->checksum, text);
    return true;
}

/* Whether the host's streams have gone on well after those lines, so that their open record would
 * have come. */
static bool has_outlasted(const QlHost *host, const Group *group)
{
    for (guint i = 0; host && host->first_proven < group->from && i < host->senders->len; i++) {
        const GPtrArray *streams = ((QlSender *)host->senders->pdata[i])->streams;
        for (guint k = 0; k < streams->len; k++) {
            const QlReceivedChain *last = ql_received_last_chain(streams->pdata[k]);
            if (last->facts.furthest > 0 && last->arrived.top->to > group->to &&
                ql_received_chain(last->stream, 0)->facts.has_original)
                return true;
        }
    }
    return false;
}

static const QlLoss *count_group(QlSubtotal *totals, const QlStreamEvent *group)
{
    switch (group->kind) {
    case QL_SEEN_LINES_UNSEALED:
    case QL_SEEN_LINES_OF_UNKNOWN_CHAIN:
        return ql_subtotal_lose(totals, group->count, QL_LOSS_UNSEALED, group->identity);
    case QL_SEEN_LINES_OF_OLD_CHAIN:
        return ql_subtotal_lose(totals, group->count, QL_LOSS_OLDEST_MISSING, group->identity);
    case QL_SEEN_LINES_IMPERSONATED:
        return ql_subtotal_lose(totals, group->count, QL_LOSS_IMPERSONATED, group->identity);
    default:
        totals->counted += is_passed_over(group->kind) ? group->count : 0;
        return NULL;
    }
}

static gint by_place(gconstpointer a, gconstpointer b)
{
    const Group *one = a;
    const Group *other = b;
    if (one->from != other->from)
        return one->from < other->from ? -1 : 1;
    return (gint)one->first.kind - (gint)other->first.kind;
}

void ql_unknown_lines_count(const QlUnknownLines *lines, const QlStreamRules *rules,
                            const QlSenders *senders, const QlUnmet *unmet)
{
    g_autoptr(GList) groups = g_list_sort(g_hash_table_get_keys(lines->groups), by_place);
    for (const GList *link = groups; link; link = link->next) {
        const Group *group = link->data;
        QlHost *host = group->first.host;
        QlIdText identity = ql_id_text(&group->checksum);
        QlStreamEvent event = {group->first.kind,
                               group->from,
                               group->to,
                               .count = group->count,
                               .name =
                                   group->first.source ? group->first.source->name : group->name,
                               .identity = identity.text};
        if (event.kind == QL_SEEN_LINES_OF_UNKNOWN_CHAIN) {
            host = ql_senders_find_host(senders, ql_text_of_span(ql_span_of(group->name)), false);
            if (ql_unmet_has_end(unmet, group->first.label))
                event.kind = QL_SEEN_LINES_OF_OLD_CHAIN;
            else if (has_outlasted(host, group))
                event.kind = QL_SEEN_LINES_OF_FORGED_CHAIN;
        }
        QlSubtotal *totals = host ? &host->totals : lines->totals;
        ql_subtotal_move(lines->totals, totals, group->count);
        event.host = host;
        event.loss = count_group(totals, &event);
        ql_rules_tell(rules, event);
    }
}
