#include "verify/stream/census.h"

#include "crypto/secret.h"
#include "verify/stream/judge.h"

/* Keyed, since a sender picks its labels. */
static guint hash_label(gconstpointer label)
{
    QlId id = {0};
    memcpy(&id, label, sizeof(guint64));
    return ql_id_hash(&id);
}

static void free_chain(gpointer data)
{
    QlFlowChain *chain = data;
    GHashTable *chains = chain->flow->sender->census->chains;
    QlFlowChain *first = g_hash_table_lookup(chains, &chain->label);
    ql_quick_remove(chain->flow->sender->census->quick, chain->label, chain);
    if (first == chain) {
        g_hash_table_remove(chains, chain);
        if (chain->twin)
            g_hash_table_add(chains, chain->twin);
    }
    for (; first; first = first->twin)
        if (first->twin == chain)
            first->twin = chain->twin;
    ql_track_clear(&chain->track);
    g_free(chain);
}

static void free_flow(gpointer data)
{
    g_ptr_array_unref(((QlFlow *)data)->chains);
    g_free(data);
}

static void free_volume(gpointer data)
{
    ql_track_clear(&((QlVolume *)data)->track);
    g_free(data);
}

static void free_sender(gpointer data)
{
    QlSender *sender = data;
    g_ptr_array_unref(sender->flows);
    g_ptr_array_unref(sender->volumes);
    ql_secret_free(sender->outer);
    g_free(sender);
}

static void free_host(gpointer data)
{
    QlHost *host = data;
    g_ptr_array_unref(host->senders);
    g_free(host);
}

QlCensus *ql_census_new(const QlKey *key, const QlCensusCalls *calls, gpointer data)
{
    QlCensus *census = g_new(QlCensus, 1);
    *census =
        (QlCensus){key,
                   calls,
                   data,
                   {.is_forward = !key, .credit = QL_CREDIT_START, .settled = ql_judge_settled},
                   .hosts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_host),
                   .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .chains = g_hash_table_new(hash_label, g_int64_equal),
                   .quick = g_aligned_alloc0(QL_QUICK_BUCKETS, sizeof(QlQuick), _Alignof(QlQuick)),
                   .entry = g_string_new(NULL)};
    return census;
}

void ql_census_free(QlCensus *census)
{
    g_hash_table_unref(census->hosts);
    g_hash_table_unref(census->labels);
    g_hash_table_unref(census->chains);
    g_aligned_free(census->quick);
    g_string_free(census->entry, TRUE);
    g_free(census);
}

static void rewind_sender(QlSender *sender)
{
    sender->first_original = G_MAXUINT64;
    sender->earliest = QL_TIME_MAX;
    for (guint i = 0; i < sender->volumes->len; i++)
        ql_track_rewind(&((QlVolume *)sender->volumes->pdata[i])->track, 0);
    for (guint i = 0; i < sender->flows->len; i++) {
        const QlFlow *flow = sender->flows->pdata[i];
        for (guint k = 0; k < flow->chains->len; k++) {
            QlFlowChain *chain = ql_flow_chain(flow, k);
            chain->facts = (struct QlChainFacts){.last_time = chain->opening.time};
            ql_track_rewind(&chain->track, chain->opening.time);
        }
    }
}

void ql_census_rewind(QlCensus *census)
{
    GHashTableIter hosts;
    g_hash_table_iter_init(&hosts, census->hosts);
    for (QlHost *host; g_hash_table_iter_next(&hosts, NULL, (gpointer *)&host);) {
        host->first_proven = 0;
        for (guint i = 0; i < host->senders->len; i++)
            rewind_sender(host->senders->pdata[i]);
    }
    census->tracking.credit = QL_CREDIT_START;
}

QlHost *ql_census_find_host(const QlCensus *census, QlText name, bool may_be_short)
{
    char lower[QL_HOST_MAX + 1];
    if (name.length > QL_HOST_MAX)
        return NULL;
    for (size_t i = 0; i < name.length; i++)
        lower[i] = g_ascii_tolower(name.bytes[i]);
    lower[name.length] = '\0';
    QlHost *host = g_hash_table_lookup(census->hosts, lower);
    return host || !may_be_short ? host : g_hash_table_lookup(census->labels, lower);
}

bool ql_host_answers_to(const QlHost *host, QlText name)
{
    return ql_host_is(name, host->name, host->length) ||
           ql_host_is(name, host->name, host->short_length);
}

bool ql_census_covers(const QlCensus *census, QlText host)
{
    if (!census->key)
        return ql_census_find_host(census, host, false) != NULL;
    return !ql_key_host(census->key) ||
           ql_host_is(host, census->key->host, strlen(census->key->host));
}

G_GNUC_NO_INLINE static QlFlowChain *search_chains(const QlCensus *census, guint64 label,
                                                   QlText host)
{
    QlFlowChain *first = g_hash_table_lookup(census->chains, &label);
    for (QlFlowChain *chain = first; chain; chain = chain->twin)
        if (ql_host_is(host, chain->host->name, chain->host->length))
            return chain;
    return first;
}

QlFlowChain *ql_census_find_chain(const QlCensus *census, guint64 label, QlText host)
{
    QlFlowChain *chain = ql_quick_find(census->quick, label);
    return chain && !chain->twin ? chain : search_chains(census, label, host);
}

static QlHost *add_host(QlCensus *census, const char *name)
{
    QlHost *host = g_malloc(sizeof *host + strlen(name) + 1);
    *host = (QlHost){memcpy(host + 1, name, strlen(name) + 1), strlen(name), strcspn(name, "."),
                     g_ptr_array_new_with_free_func(free_sender)};
    /* The first number of an address is no name. */
    if (g_hostname_is_ip_address(name))
        host->short_length = host->length;
    g_hash_table_insert(census->hosts, host->name, host);
    if (host->short_length < host->length)
        g_hash_table_insert(census->labels, g_strndup(name, host->short_length), host);
    if (census->calls->met)
        census->calls->met(census->data, host, NULL);
    return host;
}

QlSender *ql_sender_new(QlCensus *census, const char *host, const QlId *installation,
                        const QlOuter *outer)
{
    QlHost *known = g_hash_table_lookup(census->hosts, host);
    QlSender *sender = g_new(QlSender, 1);
    *sender = (QlSender){census,
                         known ? known : add_host(census, host),
                         *installation,
                         .outer = ql_secret_new(sizeof *outer),
                         .volumes = g_ptr_array_new_with_free_func(free_volume),
                         .flows = g_ptr_array_new_with_free_func(free_flow),
                         .first_original = G_MAXUINT64,
                         .earliest = QL_TIME_MAX,
                         .known_since = census->tracking.now};
    *sender->outer = *outer;
    g_ptr_array_add(sender->host->senders, sender);
    return sender;
}

void ql_sender_remove(QlSender *sender)
{
    g_ptr_array_remove(sender->host->senders, sender);
}

QlVolume *ql_sender_add_volume(QlSender *sender, guint64 number, const QlBlock *seed)
{
    QlVolume *volume = g_new0(QlVolume, 1);
    volume->facts.number = number;
    ql_track_init(&volume->track, &sender->census->tracking, seed, 0, NULL);
    guint at = sender->volumes->len;
    while (at > 0 && ((QlVolume *)sender->volumes->pdata[at - 1])->facts.number > number)
        at--;
    g_ptr_array_insert(sender->volumes, (gint)at, volume);
    return volume;
}

QlFlow *ql_sender_flow(QlSender *sender, const char *name)
{
    for (guint i = 0; i < sender->flows->len; i++)
        if (g_str_equal(((QlFlow *)sender->flows->pdata[i])->name, name))
            return sender->flows->pdata[i];
    QlFlow *flow = g_new(QlFlow, 1);
    *flow = (QlFlow){sender, .chains = g_ptr_array_new_with_free_func(free_chain),
                     .heard = sender->census->tracking.now};
    g_strlcpy(flow->name, name, sizeof flow->name);
    g_ptr_array_add(sender->flows, flow);
    return flow;
}

QlFlowChain *ql_flow_add_chain(QlFlow *flow, const struct QlOpening *opening, const QlBlock *seed)
{
    QlCensus *census = flow->sender->census;
    QlFlowChain *chain = g_new(QlFlowChain, 1);
    *chain = (QlFlowChain){ql_seal_label(&opening->id), .host = flow->sender->host, .flow = flow,
                           .opening = *opening, .facts.last_time = opening->time};
    ql_track_init(&chain->track, &census->tracking, seed, opening->time, chain);
    QlFlowChain *first = g_hash_table_lookup(census->chains, chain);
    if (first) {
        chain->twin = first->twin;
        first->twin = chain;
    } else {
        g_hash_table_add(census->chains, chain);
        ql_quick_add(census->quick, chain->label, chain);
    }
    guint at = flow->chains->len;
    while (at > 0 && ql_flow_chain(flow, at - 1)->opening.rank > opening->rank)
        at--;
    g_ptr_array_insert(flow->chains, (gint)at, chain);
    if (census->calls->met)
        census->calls->met(census->data, chain->host, chain);
    return chain;
}
