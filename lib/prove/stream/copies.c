#include "prove/stream/copies.h"

#define PAGE_POSITIONS 256
#define MOST_PAGES 32768

typedef struct {
    guint64 series, index;
} Place;
G_STATIC_ASSERT(sizeof(Place) == sizeof(QlId));

typedef struct {
    Place place;
    bool is_ready; /* it was there when this reading began */
    guint64 tags[PAGE_POSITIONS];
} Page;

typedef struct {
    Place place;
    QlId mac;
} Record;

struct QlCopies {
    GHashTable *pages, *records;
};

QlCopies *ql_copies_new(void)
{
    QlCopies *copies = g_new(QlCopies, 1);
    copies->pages = g_hash_table_new_full(ql_id_hash, ql_id_equal, g_free, NULL);
    copies->records = g_hash_table_new_full(ql_id_hash, ql_id_equal, g_free, NULL);
    return copies;
}

void ql_copies_free(QlCopies *copies)
{
    g_hash_table_unref(copies->pages);
    g_hash_table_unref(copies->records);
    g_free(copies);
}

void ql_copies_rewind(QlCopies *copies)
{
    GHashTableIter pages;
    g_hash_table_iter_init(&pages, copies->pages);
    for (Page *page; g_hash_table_iter_next(&pages, (gpointer *)&page, NULL);)
        *page = (Page){page->place, true};
}

QlCopy ql_copies_compare(QlCopies *copies, gconstpointer chain, guint32 position,
                         const QlBlock *tag, bool is_copy)
{
    Place place = {(guintptr)chain, position / PAGE_POSITIONS};
    Page *page =
        g_hash_table_size(copies->pages) ? g_hash_table_lookup(copies->pages, &place) : NULL;
    if (page && page->is_ready) {
        guint64 *first = &page->tags[position % PAGE_POSITIONS];
        if (!is_copy)
            memcpy(first, tag, sizeof *first);
        return memcmp(first, tag, sizeof *first) == 0 ? QL_COPY_SAME : QL_COPY_DIFFERS;
    }
    if (!is_copy)
        return QL_COPY_SAME;
    if (!page && g_hash_table_size(copies->pages) == MOST_PAGES)
        return QL_COPY_TOO_MANY;
    if (!page)
        g_hash_table_add(copies->pages, g_memdup2(&(Page){place}, sizeof(Page)));
    return QL_COPY_NEXT_TIME;
}

bool ql_copies_is_only(QlCopies *copies, gconstpointer volume, guint32 position, const QlHash *mac)
{
    Record record = {{(guintptr)volume, position}};
    memcpy(&record.mac, mac, sizeof record.mac);
    const Record *first = g_hash_table_lookup(copies->records, &record);
    if (!first)
        g_hash_table_add(copies->records, g_memdup2(&record, sizeof record));
    return !first || ql_id_equal(&first->mac, &record.mac);
}
