#include "prove/chain-keys.h"

#include "format/ring.h"
#include "prove/tag-file.h"

#define SIGNATURE_COST 8192
#define FORGERY_COST 65536

struct QlChainKeys {
    QlWork *work;
    const QlListedChain *chain;
    QlCredit *credit;
    QlKeys *secret;
    QlRing *ring;     /* learns a signed chain's keys as its marks are checked */
    bool is_searched; /* the tag file has nothing more to announce */
    bool is_spent;    /* forgeries have used up the credit */
};

QlChainKeys *ql_chain_keys_new(QlWork *work, const QlListedChain *chain, QlCredit *credit)
{
    QlChainKeys *keys = g_new(QlChainKeys, 1);
    *keys = (QlChainKeys){work, chain, credit, ql_keys_new(&chain->seed, credit),
                          chain->opens ? ql_ring_new(chain->scheme.signature, chain->opens) : NULL};
    return keys;
}

void ql_chain_keys_free(QlChainKeys *keys)
{
    ql_keys_free(keys->secret);
    g_clear_pointer(&keys->ring, ql_ring_free);
    g_free(keys);
}

bool ql_chain_keys_after(QlChainKeys *keys, guint64 taken, QlBlock *state)
{
    return ql_keys_after(keys->secret, taken, state);
}

static bool admit(QlChainKeys *keys, const QlMark *mark)
{
    QlStatement statement;
    if (keys->is_spent || !ql_ring_knows(keys->ring, ql_mark_serial(mark)) ||
        !ql_id_equal(&mark->chain, &keys->chain->id) || !ql_statement_of_mark(mark, &statement))
        return false;
    if (ql_ring_admit(keys->ring, &statement))
        return true;
    keys->is_spent = !ql_credit_spend(keys->credit, FORGERY_COST);
    return false;
}

/* An intact chain is checked in order, and never needs this. */
static void search_tag_file(QlChainKeys *keys)
{
    keys->is_searched = true;
    g_autoptr(QlTagFile) tag_file = ql_tag_file_new(keys->work, keys->chain, 0);
    for (QlTagged tagged; ql_tag_file_next(tag_file, &tagged) &&
                          ql_credit_spend(keys->credit, tagged.tags.length + SIGNATURE_COST);)
        if (tagged.has_mark && tagged.mark.proof.keys.count > 0)
            admit(keys, &tagged.mark);
}

bool ql_chain_keys_authenticate(QlChainKeys *keys, const QlMark *mark)
{
    QlBlock state = {0};
    if (!keys->ring)
        return ql_keys_after(keys->secret, mark->pos - 1, &state) &&
               ql_mark_is_authentic(mark, &state);
    if (!ql_ring_knows(keys->ring, ql_mark_serial(mark)) && !keys->is_searched)
        search_tag_file(keys);
    return admit(keys, mark);
}
