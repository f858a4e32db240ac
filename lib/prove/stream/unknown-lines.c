#include "audit/stream/stream-audit.h"

/* Past this, lines count as the file's unsealed ones. */
#define MOST_GROUPS 65536

typedef struct {
    guint64 kind_and_file, subject;
    QlStray stray;
    char *name;
    QlWhere from, to;
    guint64 count;
    QlId checksum;
} Group;

static void free_group(gpointer data)
{
    g_free(((Group *)data)->name);
    g_free(data);
}

GHashTable *ql_strays_new(void)
{
    return g_hash_table_new_full(ql_id_hash, ql_id_equal, free_group, NULL);
}

void ql_strays_add(QlHearing *hearing, QlStray stray, QlSpan line, QlWhere where)
{
    Group key = {(where >> QL_LINE_BITS) << 8 | stray.kind,
                 stray.label ^ (guintptr)stray.victim ^ (guint64)(guintptr)stray.source << 20};
    Group *group = g_hash_table_lookup(hearing->strays, &key);
    if (!group && key.subject != 0 && stray.kind != QL_STRAY_CONVERTED &&
        g_hash_table_size(hearing->strays) >= MOST_GROUPS) {
        stray = (QlStray){QL_STRAY_UNSEALED};
        key = (Group){(where >> QL_LINE_BITS) << 8 | stray.kind};
        group = g_hash_table_lookup(hearing->strays, &key);
    }
    if (!group) {
        group = g_new(Group, 1);
        *group = (Group){key.kind_and_file, key.subject, stray,
                         g_strndup(stray.name.bytes, MIN(stray.name.length, QL_HOST_MAX)), where};
        g_hash_table_add(hearing->strays, group);
    }
    group->to = where;
    group->count++;
    if (stray.kind < QL_STRAY_EXPIRED)
        ql_checksum_add(&group->checksum, line);
}

/* Whether the host's streams have gone on well after those lines, so that their open record would
 * have come. */
static bool has_outlasted(const QlHost *host, const Group *group)
{
    for (guint i = 0; host && host->first_proven < group->from && i < host->senders->len; i++) {
        const GPtrArray *streams = ((QlSender *)host->senders->pdata[i])->streams;
        for (guint k = 0; k < streams->len; k++) {
            const QlReceivedStream *stream = streams->pdata[k];
            if (ql_received_last_chain(stream)->facts.furthest > 0 &&
                ql_received_last_chain(stream)->arrived.top->to > group->to &&
                ql_received_chain(stream, 0)->facts.has_original)
                return true;
        }
    }
    return false;
}

static void report_unknown(QlHearing *hearing, const Group *group, QlDraftFinding draft,
                           const char *lines)
{
    const QlHost *host =
        ql_senders_find_host(hearing->senders, ql_text_of_span(ql_span_of(group->name)), false);
    bool is_real = ql_hearing_knows_end(hearing, group->stray.label);
    draft.kind = is_real                      ? QL_KIND_OLDEST_MISSING
                 : has_outlasted(host, group) ? QL_KIND_INSERTED
                                              : QL_KIND_UNSEALED;
    draft.hint = draft.kind == QL_KIND_INSERTED
                     ? "find out what wrote them"
                     : "give the earlier files too, or say with --since from when they are kept";
    ql_hearing_report(hearing, ql_hearing_sheet(hearing, host, NULL), group->from, group->to, draft,
                      "%s here %s a chain of %s that no record in these files opens", lines,
                      ql_plural(group->count, "names", "name"), group->name);
}

static void report_group(QlHearing *hearing, const Group *group)
{
    static const struct {
        QlKind kind;
        const char *what, *hint;
    } plain[] = {
        [QL_STRAY_UNSEALED] = {QL_KIND_UNSEALED, "not sealed, or not in the format of RFC 5424",
                               "the collector must write RFC 5424, and put messages that are not "
                               "tagged in another file"},
        [QL_STRAY_EXPIRED] = {QL_KIND_EXPIRED, "dated before the window, and not verified"},
        [QL_STRAY_NOT_COVERED] = {QL_KIND_NOT_COVERED, "from hosts that this key is not for"},
    };
    QlIdText identity = ql_id_text(&group->checksum);
    QlCounted lines = ql_counted(group->count, "line", "lines");
    QlDraftFinding draft = {plain[group->stray.kind].kind, .identity = identity.text,
                            .hint = plain[group->stray.kind].hint};
    if (group->stray.kind == QL_STRAY_UNKNOWN) {
        report_unknown(hearing, group, draft, lines.text);
    } else if (group->stray.kind == QL_STRAY_IMPERSONATED) {
        draft.kind = QL_KIND_IMPERSONATED;
        ql_hearing_report(hearing, ql_hearing_sheet(hearing, group->stray.victim, NULL),
                          group->from, group->to, draft,
                          "%s here %s this host, but only %s has sealed %s", lines.text,
                          ql_plural(group->count, "names", "name"), group->stray.source->name,
                          ql_plural(group->count, "it", "them"));
    } else if (group->stray.kind == QL_STRAY_CONVERTED) {
        draft.kind = QL_KIND_CONVERTED;
        ql_hearing_report(hearing, ql_hearing_sheet(hearing, group->stray.source, NULL),
                          group->from, group->to, draft,
                          "%s here had LF converted to CRLF, and %s checked with that undone",
                          lines.text, ql_plural(group->count, "was", "were"));
    } else {
        ql_hearing_report(hearing, NULL, group->from, group->to, draft, "%s here %s %s", lines.text,
                          ql_plural(group->count, "is", "are"), plain[group->stray.kind].what);
    }
}

static gint by_place(gconstpointer a, gconstpointer b)
{
    const Group *one = a;
    const Group *other = b;
    if (one->from != other->from)
        return one->from < other->from ? -1 : 1;
    return (gint)one->stray.kind - (gint)other->stray.kind;
}

void ql_strays_report(QlHearing *hearing)
{
    g_autoptr(GList) groups = g_list_sort(g_hash_table_get_keys(hearing->strays), by_place);
    for (const GList *link = groups; link; link = link->next)
        report_group(hearing, link->data);
}
