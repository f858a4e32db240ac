#include "audit/reading-seeds.h"

#include "audit/ledger-keys.h"
#include "crypto/intermac.h"
#include "crypto/secret.h"

struct QlReadingSeeds {
    const QlKey *key;
    QlWork *work;
    QlLedgerKeys *ledger; /* made for the first encrypted chain */
    GHashTable *by_chain;
};

static void free_seed(gpointer seed)
{
    ql_secret_wipe(seed, sizeof(QlBlock));
    g_free(seed);
}

QlReadingSeeds *ql_reading_seeds_new(const QlKey *key, QlWork *work)
{
    QlReadingSeeds *seeds = g_new(QlReadingSeeds, 1);
    *seeds = (QlReadingSeeds){key, work, NULL, g_hash_table_new_full(NULL, NULL, NULL, free_seed)};
    return seeds;
}

void ql_reading_seeds_free(QlReadingSeeds *seeds)
{
    g_clear_pointer(&seeds->ledger, ql_ledger_keys_free);
    g_hash_table_unref(seeds->by_chain);
    g_free(seeds);
}

static bool derive(QlReadingSeeds *seeds, const QlRecord *record, QlBlock *seed)
{
    if (ql_key_chain(seeds->key)) {
        memcpy(seed, seeds->key->secret->bytes + sizeof *seed, sizeof *seed);
        return true;
    }
    if (!seeds->ledger)
        seeds->ledger = ql_ledger_keys_new(seeds->key, QL_TREE_READING, NULL);
    QlBlock state;
    bool is_found = ql_ledger_keys_find(seeds->ledger, record, &state);
    if (is_found)
        ql_keytree_reading_seed(&state, record->text, seed);
    ql_secret_wipe(&state, sizeof state);
    return is_found;
}

void ql_reading_seeds_add(QlReadingSeeds *seeds, const QlListedChain *chain, const QlRecord *record)
{
    if (chain->scheme.cipher == QL_CIPHER_NONE || !ql_key_reads(seeds->key))
        return;
    if (!ql_intermac_has(chain->scheme.cipher)) {
        ql_work_fail(seeds->work,
                     g_error_new(QL_ERROR, QL_ERROR_USAGE,
                                 "this machine's OpenSSL lacks the cipher of %s; read it "
                                 "elsewhere, or verify with a key that does not read",
                                 record->log));
        return;
    }
    QlBlock *seed = g_new(QlBlock, 1);
    if (derive(seeds, record, seed))
        g_hash_table_insert(seeds->by_chain, (gpointer)chain, seed);
    else
        free_seed(seed);
}

const QlBlock *ql_reading_seeds_find(const QlReadingSeeds *seeds, const QlListedChain *chain)
{
    return g_hash_table_lookup(seeds->by_chain, chain);
}
