/* Hashes what an audit proves, as it goes. */
#include "verify/memory.h"

static void tally_add(QlTally *tally, QlSpan bytes)
{
    if (!tally->digest)
        tally->digest = ql_digest_new();
    size_t known = MIN(bytes.length, tally->known.length - MIN(tally->known.length, tally->length));
    ql_digest_add(tally->digest, bytes.data, known);
    if (known > 0 && tally->length + known == tally->known.length) {
        QlHash hash;
        ql_digest_peek(tally->digest, &hash);
        tally->differs = memcmp(&hash, &tally->known.hash, sizeof hash) != 0;
    }
    ql_digest_add(tally->digest, bytes.data + known, bytes.length - known);
    tally->length += bytes.length;
}

QlPrefix ql_tally_prefix(const QlTally *tally)
{
    QlPrefix prefix = {tally->length};
    if (tally->digest)
        ql_digest_peek(tally->digest, &prefix.hash);
    else
        ql_sha256("", 0, &prefix.hash);
    return prefix;
}

static void tally_clear(const QlTally *tally)
{
    if (tally->digest)
        ql_digest_finish(tally->digest, NULL);
}

static void free_volume(gpointer volume)
{
    tally_clear(&((QlSeenVolume *)volume)->text);
    g_free(volume);
}

static void free_chain(gpointer data)
{
    QlSeenChain *chain = data;
    tally_clear(&chain->text);
    tally_clear(&chain->times);
    g_free(chain);
}

static QlSeenChain *add_chain(QlMemory *memory, const QlAnchorChain *known)
{
    QlSeenChain *chain = g_new(QlSeenChain, 1);
    *chain = (QlSeenChain){*known, .text.known = known->text, .times.known = known->times};
    g_ptr_array_add(memory->chain_list, chain);
    g_hash_table_insert(memory->chains, &chain->known.id, chain);
    return chain;
}

QlMemory *ql_memory_new(const QlAnchor *anchor)
{
    QlMemory *memory = g_new0(QlMemory, 1);
    memory->anchor = anchor;
    memory->known_volumes = g_hash_table_new(g_int64_hash, g_int64_equal);
    memory->volumes = g_hash_table_new(g_int64_hash, g_int64_equal);
    memory->volume_list = g_ptr_array_new_with_free_func(free_volume);
    memory->chains = g_hash_table_new(ql_id_hash, ql_id_equal);
    memory->chain_list = g_ptr_array_new_with_free_func(free_chain);
    for (guint i = 0; anchor && i < anchor->volumes->len; i++) {
        QlAnchorVolume *volume = &g_array_index(anchor->volumes, QlAnchorVolume, i);
        g_hash_table_insert(memory->known_volumes, &volume->number, volume);
    }
    for (guint i = 0; anchor && i < anchor->chains->len; i++)
        add_chain(memory, &g_array_index(anchor->chains, QlAnchorChain, i));
    return memory;
}

void ql_memory_free(QlMemory *memory)
{
    g_hash_table_unref(memory->known_volumes);
    g_hash_table_unref(memory->volumes);
    g_hash_table_unref(memory->chains);
    g_ptr_array_unref(memory->volume_list);
    g_ptr_array_unref(memory->chain_list);
    g_free(memory);
}

static QlSeenVolume *add_volume(QlMemory *memory, const QlRecord *first)
{
    const QlAnchorVolume *known = g_hash_table_lookup(memory->known_volumes, &first->volume);
    QlSeenVolume *volume = g_new0(QlSeenVolume, 1);
    volume->number = first->volume;
    ql_sha256(first->text.data, first->text.length, &volume->opening);
    if (known)
        volume->text.known = known->text;
    g_ptr_array_add(memory->volume_list, volume);
    g_hash_table_insert(memory->volumes, &volume->number, volume);
    return volume;
}

void ql_memory_take_record(QlMemory *memory, const QlRecord *record)
{
    if (!memory)
        return;
    QlSeenVolume *volume = g_hash_table_lookup(memory->volumes, &record->volume);
    volume = volume ? volume : add_volume(memory, record);
    volume->records++;
    tally_add(&volume->text, record->text);
    tally_add(&volume->text, ql_span_of("\n"));
    if (record->kind != QL_RECORD_OPEN)
        return;
    QlSeenChain *chain = g_hash_table_lookup(memory->chains, &record->chain);
    chain = chain ? chain : add_chain(memory, &(QlAnchorChain){record->chain, record->volume});
    chain->is_listed = true;
}

void ql_memory_take_mark(QlMemory *memory, const QlId *id, const QlMark *mark)
{
    QlSeenChain *chain = memory ? g_hash_table_lookup(memory->chains, id) : NULL;
    if (!chain)
        return;
    chain->next_began = mark->began;
    if (mark->kind != QL_MARK_CHECKPOINT)
        return;
    guint64 times[] = {GUINT64_TO_LE(mark->entries), GUINT64_TO_LE((guint64)mark->time),
                       GUINT64_TO_LE((guint64)mark->began), GUINT64_TO_LE((guint64)mark->ended)};
    tally_add(&chain->times, ql_span(times, sizeof times));
}

void ql_memory_take_entries(QlMemory *memory, const QlId *chain, QlSpan text, guint64 lines)
{
    QlSeenChain *seen = memory ? g_hash_table_lookup(memory->chains, chain) : NULL;
    if (!seen || lines == 0)
        return;
    const QlAnchorChain *known = &seen->known;
    seen->began = seen->next_began;
    seen->next_began = 0;
    if (seen->entries < known->entries && seen->entries + lines >= known->entries)
        seen->is_redated = known->began > 0 && seen->began > 0 && seen->began != known->began;
    seen->entries += lines;
    tally_add(&seen->text, text);
}
