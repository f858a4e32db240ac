#include "prove/stream/expected-hosts.h"

#include "prove/stream/sender-gaps.h"

/* A pass over the hosts. */
typedef struct {
    const QlStreamRules *rules;
    bool is_examined;
    GHashTable *absent; /* the expected ones that have not been met */
    GArray *results;
} Pass;

static char *entry_of(const QlSender *sender)
{
    return g_strconcat(sender->host->name, " ", ql_id_text(&sender->installation).text, NULL);
}

/* An expired chain's key may have been stolen, so its messages' dates count too. */
static bool has_expired(const QlStreamRules *rules, const QlSender *sender)
{
    if (sender->is_marked ||
        ql_sender_last_record(sender) >> 32 >= ql_rules_first_volume(rules, sender))
        return false;
    for (guint i = 0; i < sender->streams->len; i++) {
        const QlReceivedStream *stream = sender->streams->pdata[i];
        for (guint k = 0; k < stream->chains->len; k++)
            if (ql_received_chain(stream, k)->is_in_window)
                return false;
    }
    return true;
}

static void count_expected(const QlStreamRules *rules, const QlSender *sender)
{
    QlHost *host = sender->host;
    g_autofree char *both = entry_of(sender);
    if (ql_subtotal_require(&host->totals, !rules->expected ||
                                               g_hash_table_contains(rules->expected, host->name) ||
                                               g_hash_table_contains(rules->expected, both)))
        return;
    const QlLoss *loss = ql_subtotal_lose(&host->totals, 1, QL_LOSS_UNEXPECTED_HOST, both);
    ql_rules_tell(rules, (QlStreamEvent){QL_SEEN_UNEXPECTED, host->first_proven, host->first_proven,
                                         .sender = sender, .loss = loss});
}

static bool count_present(const QlStreamRules *rules, QlSender *sender, GPtrArray *present)
{
    g_ptr_array_add(present, sender);
    count_expected(rules, sender);
    return ql_sender_count(rules, sender);
}

/* Returns whether one is live. Beside such a one, an installation that has expired is not
 * `present`, however much of it the files still have. */
static bool count_senders(const QlStreamRules *rules, const GPtrArray *senders, GPtrArray *present)
{
    bool is_live = false;
    for (guint i = 0; i < senders->len; i++) {
        ql_sender_add_due(senders->pdata[i]);
        if (!has_expired(rules, senders->pdata[i]))
            is_live |= count_present(rules, senders->pdata[i], present);
    }
    for (guint i = 0; i < senders->len; i++) {
        QlSender *sender = senders->pdata[i];
        if (!has_expired(rules, sender))
            continue;
        if (is_live) {
            ql_sender_count_expired(sender);
            ql_rules_tell(rules, (QlStreamEvent){QL_SEEN_INSTALLATION_EXPIRED, .sender = sender});
        } else {
            is_live = count_present(rules, sender, present);
        }
    }
    return is_live;
}

static void add_result(const Pass *pass, const QlHost *host, const QlReceivedStream *stream,
                       bool is_proven)
{
    QlVerdict verdict = is_proven && pass->is_examined ? QL_INTACT : QL_INCOMPLETE;
    g_array_append_vals(pass->results, &(QlStreamResult){verdict, host, stream}, 1);
}

/* Returns whether the host and all its streams are proven. */
static bool close_host(const Pass *pass, QlHost *host)
{
    guint results_before = pass->results->len;
    bool is_host_proven = ql_subtotal_close(&host->totals, pass->rules->accepted);
    bool is_all_proven = is_host_proven;
    for (guint i = 0; i < host->senders->len; i++) {
        const GPtrArray *streams = ((QlSender *)host->senders->pdata[i])->streams;
        for (guint k = 0; k < streams->len; k++) {
            QlReceivedStream *stream = streams->pdata[k];
            bool is_proven = ql_subtotal_close(&stream->totals, pass->rules->accepted);
            is_all_proven &= is_proven;
            if (stream->facts.is_listed)
                add_result(pass, host, stream, is_host_proven && is_proven);
        }
    }
    if (pass->results->len == results_before)
        add_result(pass, host, NULL, is_host_proven);
    return is_all_proven;
}

/* Streams whose silence has been accepted do not show that their host is still there. But if others
 * do, they show that an earlier installation is here up to the end that was accepted. A host that
 * is not proven anyway need not be called absent too. */
static bool count_host(const Pass *pass, QlHost *host)
{
    g_autoptr(GPtrArray) present = g_ptr_array_new();
    bool is_live = count_senders(pass->rules, host->senders, present);
    bool is_proven = close_host(pass, host);
    for (guint i = 0; (is_live || !is_proven) && i < present->len; i++) {
        g_autofree char *both = entry_of(present->pdata[i]);
        g_hash_table_remove(pass->absent, host->name);
        g_hash_table_remove(pass->absent, both);
    }
    return is_proven;
}

static GHashTable *list_expected(const QlStreamRules *rules)
{
    GHashTable *expected = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GList) entries = rules->expected ? g_hash_table_get_keys(rules->expected) : NULL;
    for (const GList *link = entries; link; link = link->next)
        g_hash_table_add(expected, link->data);
    if (!entries && ql_key_host(rules->key))
        g_hash_table_add(expected, (gpointer)rules->key->host);
    return expected;
}

static GList *sorted_names(GHashTable *table)
{
    return g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)strcmp);
}

bool ql_hosts_count(const QlStreamRules *rules, const QlSenders *senders, const QlUnmet *unmet,
                    bool is_examined, GArray *results)
{
    g_autoptr(GHashTable) absent = list_expected(rules);
    const Pass pass = {rules, is_examined, absent, results};
    guint proven = 0;
    g_autoptr(GList) names = sorted_names(senders->hosts);
    for (const GList *link = names; link; link = link->next) {
        QlHost *host = g_hash_table_lookup(senders->hosts, link->data);
        host->has_early_lines = ql_unmet_has_early(unmet, host);
        proven += count_host(&pass, host);
    }
    g_autoptr(GList) entries = sorted_names(absent);
    for (const GList *link = entries; link; link = link->next)
        g_array_append_vals(results, &(QlStreamResult){QL_INCOMPLETE, .absent = link->data}, 1);
    return proven > 0 && proven == g_hash_table_size(senders->hosts) && !entries;
}
