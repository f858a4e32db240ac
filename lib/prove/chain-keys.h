/* The keys of one chain, at any position: secret ones, or the public ones of a signed chain. */
#ifndef QL_PROVE_CHAIN_KEYS_H
#define QL_PROVE_CHAIN_KEYS_H

#include "prove/chain.h"
#include "prove/work.h"

typedef struct QlChainKeys QlChainKeys;

QlChainKeys *ql_chain_keys_new(QlWork *work, const QlListedChain *chain, QlCredit *credit);
void ql_chain_keys_free(QlChainKeys *keys);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlChainKeys, ql_chain_keys_free)

/* The state after that many positions. Fails when the credit has run out. */
bool ql_chain_keys_after(QlChainKeys *keys, guint64 taken, QlBlock *state);
/* Whether the mark was made with the key of its own place. Marks may come in any order, but those
 * in the chain's own cost least. */
bool ql_chain_keys_authenticate(QlChainKeys *keys, const QlMark *mark);

#endif
