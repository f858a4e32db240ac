#include "prove/stream/senders.h"

#include "crypto/secret.h"

/* Keyed, since a sender picks its labels. */
static guint hash_label(gconstpointer label)
{
    QlId id = {0};
    memcpy(&id, label, sizeof(guint64));
    return ql_id_hash(&id);
}

static void free_chain(gpointer data)
{
    QlReceivedChain *chain = data;
    GHashTable *chains = chain->stream->sender->all->chains;
    QlReceivedChain *first = g_hash_table_lookup(chains, &chain->label);
    ql_label_cache_remove(chain->stream->sender->all->cache, chain->label, chain);
    if (first == chain) {
        g_hash_table_remove(chains, chain);
        if (chain->twin)
            g_hash_table_add(chains, chain->twin);
    }
    for (; first; first = first->twin)
        if (first->twin == chain)
            first->twin = chain->twin;
    ql_positions_clear(&chain->arrived);
    g_free(chain);
}

static void free_stream(gpointer data)
{
    QlReceivedStream *stream = data;
    g_ptr_array_unref(stream->chains);
    ql_subtotal_reset(&stream->totals);
    g_free(stream->title);
    g_free(stream);
}

static void free_volume(gpointer data)
{
    ql_positions_clear(&((QlReceivedVolume *)data)->arrived);
    g_free(data);
}

static void free_sender(gpointer data)
{
    QlSender *sender = data;
    g_ptr_array_unref(sender->streams);
    g_ptr_array_unref(sender->volumes);
    ql_secret_free(sender->outer);
    g_free(sender);
}

static void free_host(gpointer data)
{
    QlHost *host = data;
    g_ptr_array_unref(host->senders);
    ql_subtotal_reset(&host->totals);
    g_free(host);
}

void ql_sender_require(const QlSender *sender, bool holds, QlStreamEvent event)
{
    const QlSenders *senders = sender->all;
    QlSubtotal *totals = event.stream ? &event.stream->totals : &sender->host->totals;
    event.sender = sender;
    if (!ql_subtotal_require(totals, holds))
        senders->calls->fault(senders->data, &event);
}

static void take_interval(gpointer owner, const QlSettled *settled)
{
    QlReceivedChain *chain = owner;
    struct QlChainFacts *facts = &chain->facts;
    const QlSenders *senders = chain->stream->sender->all;
    if (!settled->is_right) {
        senders->calls->fault(senders->data,
                              &(QlStreamEvent){QL_SEEN_INTERVAL_CHANGED, settled->from, settled->to,
                                               chain, chain->stream, chain->stream->sender,
                                               .entries = settled->count, .after = settled->after,
                                               .before = settled->before});
        return;
    }
    facts->right += settled->position - settled->first + 1;
    if (senders->calls->proven)
        senders->calls->proven(senders->data, chain, settled);
    if (chain->opening.mode == QL_MODE_AGGREGATE)
        facts->entries += settled->count;
    if (settled->position == facts->close)
        return;
    facts->first_right =
        facts->first_right ? MIN(facts->first_right, settled->position) : settled->position;
    facts->last_right = MAX(facts->last_right, settled->position);
}

QlSenders *ql_senders_new(const QlKey *key, const QlSendersCalls *calls, gpointer data)
{
    QlSenders *senders = g_new(QlSenders, 1);
    *senders =
        (QlSenders){key,
                    calls,
                    data,
                    {.is_forward = !key, .credit = QL_CREDIT_START, .settled = take_interval},
                    .hosts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_host),
                    .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    .chains = g_hash_table_new(hash_label, g_int64_equal),
                    .cache = g_aligned_alloc0(QL_LABEL_CACHE_BUCKETS, sizeof(QlLabelCache),
                                              _Alignof(QlLabelCache)),
                    .entry = g_string_new(NULL)};
    return senders;
}

void ql_senders_free(QlSenders *senders)
{
    g_hash_table_unref(senders->hosts);
    g_hash_table_unref(senders->labels);
    g_hash_table_unref(senders->chains);
    g_aligned_free(senders->cache);
    g_string_free(senders->entry, TRUE);
    g_free(senders);
}

static void rewind_sender(QlSender *sender)
{
    sender->first_original = G_MAXUINT64;
    sender->earliest = QL_TIME_MAX;
    for (guint i = 0; i < sender->volumes->len; i++)
        ql_positions_rewind(&((QlReceivedVolume *)sender->volumes->pdata[i])->arrived, 0);
    for (guint i = 0; i < sender->streams->len; i++) {
        QlReceivedStream *stream = sender->streams->pdata[i];
        ql_subtotal_reset(&stream->totals);
        stream->facts = (struct QlStreamFacts){.proven = QL_NO_TIME};
        for (guint k = 0; k < stream->chains->len; k++) {
            QlReceivedChain *chain = ql_received_chain(stream, k);
            chain->facts = (struct QlChainFacts){.last_time = chain->opening.time};
            ql_positions_rewind(&chain->arrived, chain->opening.time);
        }
    }
}

void ql_senders_rewind(QlSenders *senders)
{
    GHashTableIter hosts;
    g_hash_table_iter_init(&hosts, senders->hosts);
    for (QlHost *host; g_hash_table_iter_next(&hosts, NULL, (gpointer *)&host);) {
        host->first_proven = 0;
        ql_subtotal_reset(&host->totals);
        for (guint i = 0; i < host->senders->len; i++)
            rewind_sender(host->senders->pdata[i]);
    }
    senders->shared.credit = QL_CREDIT_START;
}

QlHost *ql_senders_find_host(const QlSenders *senders, QlText name, bool may_be_short)
{
    char lower[QL_HOST_MAX + 1];
    if (name.length > QL_HOST_MAX)
        return NULL;
    for (size_t i = 0; i < name.length; i++)
        lower[i] = g_ascii_tolower(name.bytes[i]);
    lower[name.length] = '\0';
    QlHost *host = g_hash_table_lookup(senders->hosts, lower);
    return host || !may_be_short ? host : g_hash_table_lookup(senders->labels, lower);
}

bool ql_host_answers_to(const QlHost *host, QlText name)
{
    return ql_host_is(name, host->name, host->length) ||
           ql_host_is(name, host->name, host->short_length);
}

bool ql_senders_covers(const QlSenders *senders, QlText host)
{
    if (!senders->key)
        return ql_senders_find_host(senders, host, false) != NULL;
    return !ql_key_host(senders->key) ||
           ql_host_is(host, senders->key->host, strlen(senders->key->host));
}

G_GNUC_NO_INLINE static QlReceivedChain *search_chains(const QlSenders *senders, guint64 label,
                                                       QlText host)
{
    QlReceivedChain *first = g_hash_table_lookup(senders->chains, &label);
    for (QlReceivedChain *chain = first; chain; chain = chain->twin)
        if (ql_host_is(host, chain->host->name, chain->host->length))
            return chain;
    return first;
}

QlReceivedChain *ql_senders_find_chain(const QlSenders *senders, guint64 label, QlText host)
{
    QlReceivedChain *chain = ql_label_cache_find(senders->cache, label);
    return chain && !chain->twin ? chain : search_chains(senders, label, host);
}

static QlHost *add_host(QlSenders *senders, const char *name)
{
    QlHost *host = g_malloc(sizeof *host + strlen(name) + 1);
    *host = (QlHost){memcpy(host + 1, name, strlen(name) + 1), strlen(name), strcspn(name, "."),
                     g_ptr_array_new_with_free_func(free_sender)};
    host->totals = (QlSubtotal){QL_STREAM_SCOPE, host->name};
    /* The first number of an address is no name. */
    if (g_hostname_is_ip_address(name))
        host->short_length = host->length;
    g_hash_table_insert(senders->hosts, host->name, host);
    if (host->short_length < host->length)
        g_hash_table_insert(senders->labels, g_strndup(name, host->short_length), host);
    if (senders->calls->met)
        senders->calls->met(senders->data, host, NULL);
    return host;
}

QlSender *ql_sender_new(QlSenders *senders, const char *host, const QlId *installation,
                        const QlOuter *outer)
{
    QlHost *known = g_hash_table_lookup(senders->hosts, host);
    QlSender *sender = g_new(QlSender, 1);
    *sender = (QlSender){senders,
                         known ? known : add_host(senders, host),
                         *installation,
                         .outer = ql_secret_new(sizeof *outer),
                         .volumes = g_ptr_array_new_with_free_func(free_volume),
                         .streams = g_ptr_array_new_with_free_func(free_stream),
                         .first_original = G_MAXUINT64,
                         .earliest = QL_TIME_MAX,
                         .known_since = senders->shared.now};
    *sender->outer = *outer;
    g_ptr_array_add(sender->host->senders, sender);
    return sender;
}

void ql_sender_remove(QlSender *sender)
{
    g_ptr_array_remove(sender->host->senders, sender);
}

QlReceivedVolume *ql_sender_add_volume(QlSender *sender, guint64 number, const QlBlock *seed)
{
    QlReceivedVolume *volume = g_new0(QlReceivedVolume, 1);
    volume->facts.number = number;
    ql_positions_init(&volume->arrived, &sender->all->shared, seed, 0, NULL);
    guint at = sender->volumes->len;
    while (at > 0 && ((QlReceivedVolume *)sender->volumes->pdata[at - 1])->facts.number > number)
        at--;
    g_ptr_array_insert(sender->volumes, (gint)at, volume);
    return volume;
}

QlReceivedStream *ql_sender_stream(QlSender *sender, const char *name)
{
    for (guint i = 0; i < sender->streams->len; i++)
        if (g_str_equal(((QlReceivedStream *)sender->streams->pdata[i])->name, name))
            return sender->streams->pdata[i];
    QlReceivedStream *stream = g_new(QlReceivedStream, 1);
    *stream = (QlReceivedStream){sender, .chains = g_ptr_array_new_with_free_func(free_chain),
                                 .title = g_strconcat(sender->host->name, "/", name, NULL),
                                 .facts.proven = QL_NO_TIME, .heard = sender->all->shared.now};
    stream->totals = (QlSubtotal){QL_STREAM_SCOPE, stream->title};
    g_strlcpy(stream->name, name, sizeof stream->name);
    g_ptr_array_add(sender->streams, stream);
    return stream;
}

QlReceivedChain *ql_received_add_chain(QlReceivedStream *stream, const struct QlOpening *opening,
                                       const QlBlock *seed)
{
    QlSenders *senders = stream->sender->all;
    QlReceivedChain *chain = g_new(QlReceivedChain, 1);
    *chain =
        (QlReceivedChain){ql_seal_label(&opening->id), .host = stream->sender->host,
                          .stream = stream, .opening = *opening, .facts.last_time = opening->time};
    ql_positions_init(&chain->arrived, &senders->shared, seed, opening->time, chain);
    QlReceivedChain *first = g_hash_table_lookup(senders->chains, chain);
    if (first) {
        chain->twin = first->twin;
        first->twin = chain;
    } else {
        g_hash_table_add(senders->chains, chain);
        ql_label_cache_add(senders->cache, chain->label, chain);
    }
    guint at = stream->chains->len;
    while (at > 0 && ql_received_chain(stream, at - 1)->opening.rank > opening->rank)
        at--;
    g_ptr_array_insert(stream->chains, (gint)at, chain);
    if (senders->calls->met)
        senders->calls->met(senders->data, chain->host, chain);
    return chain;
}
