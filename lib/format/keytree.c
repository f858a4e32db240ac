#include "format/keytree.h"

#include "crypto/secret.h"

static void derive(QlSpan key, QlTree tree, const char *step, QlSpan context, void *out,
                   size_t size)
{
    char label[64];
    stpcpy(stpcpy(label, tree == QL_TREE_SEALING ? "quicklog 1 sealing " : "quicklog 1 reading "),
           step);
    ql_hkdf(key, label, context, out, size);
}

static void descend(QlHash *key, QlTree tree, const char *step, QlSpan context)
{
    derive(ql_span(key, sizeof *key), tree, step, context, key, sizeof *key);
}

void ql_keytree_host_seed(const QlKey *key, QlTree tree, const char *host, QlHash *seed)
{
    *seed = key->secret[key->kind == QL_KEY_SEED || key->kind == QL_KEY_HOST_READER ? tree : 0];
    /* Anyone could make an HMAC under what descends from a public key, so none may ever match. */
    if (ql_key_is_public(key))
        ql_secret_random(seed, sizeof *seed);
    if (key->kind == QL_KEY_PUBLIC_READER && tree == QL_TREE_READING)
        *seed = key->secret[QL_PUBLIC_KEYS];
    if (key->kind != QL_KEY_AUDIT && key->kind != QL_KEY_FLEET)
        return;
    descend(seed, tree, "root", ql_span_of(""));
    descend(seed, tree, "host", ql_span_of(host));
}

void ql_keytree_first_outer(const QlKey *key, QlTree tree, QlBranch branch, QlHash *outer)
{
    ql_keytree_host_seed(key, tree, key->host, outer);
    descend(outer, tree, branch == QL_BRANCH_FILES ? "ledger" : "stream ledger",
            ql_span(&key->installation, sizeof key->installation));
}

void ql_keytree_begin_epoch(QlHash *outer, QlTree tree, guint64 epoch)
{
    guint64 day = GUINT64_TO_LE(epoch);
    descend(outer, tree, "stream epoch", ql_span(&day, sizeof day));
}

void ql_keytree_skip_volume(QlHash *outer, QlTree tree)
{
    descend(outer, tree, "next volume", ql_span_of(""));
}

void ql_keytree_open_volume(QlHash *outer, QlTree tree, guint64 volume, QlBlock *state)
{
    guint64 number = GUINT64_TO_LE(volume);
    derive(ql_span(outer, sizeof *outer), tree, "volume", ql_span(&number, sizeof number), state,
           sizeof *state);
    ql_keytree_skip_volume(outer, tree);
}

static void chain_seed(const QlBlock *ledger, QlTree tree, QlSpan record_text, QlBlock *seed)
{
    QlHash context;
    ql_sha256(record_text.data, record_text.length, &context);
    QlBlock key;
    ql_state_derive(ledger, QL_USE_CONTROL, &key);
    derive(ql_span(&key, sizeof key), tree, "chain", ql_span(&context, sizeof context), seed,
           sizeof *seed);
    ql_secret_wipe(&key, sizeof key);
}

void ql_keytree_chain_seed(const QlBlock *ledger, QlSpan record_text, QlBlock *seed)
{
    chain_seed(ledger, QL_TREE_SEALING, record_text, seed);
}

void ql_keytree_reading_seed(const QlBlock *ledger, QlSpan record_text, QlBlock *seed)
{
    chain_seed(ledger, QL_TREE_READING, record_text, seed);
}
