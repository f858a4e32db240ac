/* The key tree: audit key, root, host seed, outer keys, volumes, chains. A writer follows these
 * calls with ql_secret_scrub(). */
#ifndef QL_FORMAT_KEYTREE_H
#define QL_FORMAT_KEYTREE_H

#include "format/bounds.h"
#include "format/text.h"

typedef enum { QL_TREE_SEALING, QL_TREE_READING, QL_TREES } QlTree;
typedef enum { QL_BRANCH_FILES, QL_BRANCH_STREAMS } QlBranch;

typedef enum {
    QL_KEY_AUDIT,
    QL_KEY_FLEET,
    QL_KEY_SEED,
    QL_KEY_HOST,
    QL_KEY_CHAIN,
    QL_KEY_PUBLIC,
    QL_KEY_STREAM,
    QL_KEY_HOST_READER,
    QL_KEY_CHAIN_READER,
    QL_KEY_PUBLIC_READER,
    QL_KEY_KINDS
} QlKeyKind;

/* A public key has those of so many volumes. Its reader has the reading tree's seed after them. */
#define QL_PUBLIC_KEYS 2

/* Always in secret memory. What it does not have is zero. */
struct QlKey {
    QlKeyKind kind;
    QlHash secret[QL_PUBLIC_KEYS + 1]; /* a seed and a host's reader have one for each tree */
    QlId installation, chain;
    QlId origin; /* the id of the file's key that it is, or was narrowed from */
    QlIdText installation_text, chain_text;
    char host[QL_HOST_MAX + 1];
};

/* Whether it checks signatures, and no MAC. */
static inline bool ql_key_is_public(const QlKey *key)
{
    return key->kind == QL_KEY_PUBLIC || key->kind == QL_KEY_PUBLIC_READER;
}

/* Only a seed, and a key that reads more than one chain, reach the reading tree. */
void ql_keytree_host_seed(const QlKey *key, QlTree tree, const char *host, QlHash *seed);
/* The outer key of volume 1. */
void ql_keytree_first_outer(const QlKey *key, QlTree tree, QlBranch branch, QlHash *outer);
/* For streams, overwrites that key with the one that volume 1 really has. */
void ql_keytree_begin_epoch(QlHash *outer, QlTree tree, guint64 epoch);
/* Overwrites a volume's outer key with the next volume's. */
void ql_keytree_skip_volume(QlHash *outer, QlTree tree);
/* Gives the first state of a volume, and overwrites its outer key with the next volume's. */
void ql_keytree_open_volume(QlHash *outer, QlTree tree, guint64 volume, QlBlock *state);
/* The first state of the chain that this `open` record starts. `ledger` is the volume's sealing
 * state before the record. */
void ql_keytree_chain_seed(const QlBlock *ledger, QlSpan record_text, QlBlock *seed);

/* The same in the reading tree. */
void ql_keytree_reading_seed(const QlBlock *ledger, QlSpan record_text, QlBlock *seed);

#endif
