#include "prove/stream/unmet.h"

#define MOST_ENTRIES (1U << 18)

typedef enum { CHAIN, HOST, EARLY_HOST } Kind;
enum { IN_WINDOW = 1, ENDED = 2 };

typedef struct {
    guint64 kind, value;
    unsigned flags;
} Entry;

struct QlUnmet {
    GHashTable *entries;
};

QlUnmet *ql_unmet_new(void)
{
    QlUnmet *unmet = g_new(QlUnmet, 1);
    unmet->entries = g_hash_table_new_full(ql_id_hash, ql_id_equal, g_free, NULL);
    return unmet;
}

void ql_unmet_free(QlUnmet *unmet)
{
    g_hash_table_unref(unmet->entries);
    g_free(unmet);
}

static guint64 hash_name(const char *name, size_t length)
{
    guint64 hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash * 1099511628211U + (guint64)(name[i] | 0x20);
    return hash;
}

static Entry *find(const QlUnmet *unmet, Kind kind, guint64 value)
{
    return g_hash_table_lookup(unmet->entries, &(Entry){kind, value});
}

static bool is_full(const QlUnmet *unmet)
{
    return g_hash_table_size(unmet->entries) == MOST_ENTRIES;
}

static void add(QlUnmet *unmet, Kind kind, guint64 value, unsigned flags)
{
    Entry *entry = find(unmet, kind, value);
    if (entry)
        entry->flags |= flags;
    else if (!is_full(unmet))
        g_hash_table_add(unmet->entries, g_memdup2(&(Entry){kind, value, flags}, sizeof *entry));
}

void ql_unmet_add_host(QlUnmet *unmet, QlText name)
{
    add(unmet, HOST, hash_name(name.bytes, name.length), 0);
}

void ql_unmet_add_chain(QlUnmet *unmet, guint64 label, QlText host, bool is_in_window)
{
    add(unmet, CHAIN, label, is_in_window ? IN_WINDOW : 0);
    if (!is_in_window)
        add(unmet, EARLY_HOST, hash_name(host.bytes, host.length), 0);
}

void ql_unmet_add_end(QlUnmet *unmet, guint64 label)
{
    add(unmet, CHAIN, label, ENDED);
}

bool ql_unmet_has_host(const QlUnmet *unmet, const QlHost *host)
{
    return is_full(unmet) || find(unmet, HOST, hash_name(host->name, host->length)) ||
           find(unmet, HOST, hash_name(host->name, host->short_length));
}

bool ql_unmet_has_chain(const QlUnmet *unmet, guint64 label, bool is_expired)
{
    const Entry *entry = find(unmet, CHAIN, label);
    return is_full(unmet) || (entry && (entry->flags & IN_WINDOW || !is_expired));
}

bool ql_unmet_has_end(const QlUnmet *unmet, guint64 label)
{
    const Entry *entry = find(unmet, CHAIN, label);
    return entry && entry->flags & ENDED;
}

bool ql_unmet_has_early(const QlUnmet *unmet, const QlHost *host)
{
    return find(unmet, EARLY_HOST, hash_name(host->name, host->length)) != NULL;
}
