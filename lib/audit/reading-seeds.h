/* The seeds with which encrypted chains are read, where the audit's key reaches them. */
#ifndef QL_AUDIT_READING_SEEDS_H
#define QL_AUDIT_READING_SEEDS_H

#include "prove/chain.h"
#include "prove/work.h"

typedef struct QlReadingSeeds QlReadingSeeds;

QlReadingSeeds *ql_reading_seeds_new(const QlKey *key, QlWork *work);
void ql_reading_seeds_free(QlReadingSeeds *seeds);

/* `record` has opened the chain. */
void ql_reading_seeds_add(QlReadingSeeds *seeds, const QlListedChain *chain,
                          const QlRecord *record);
/* NULL if it has none. */
const QlBlock *ql_reading_seeds_find(const QlReadingSeeds *seeds, const QlListedChain *chain);

#endif
