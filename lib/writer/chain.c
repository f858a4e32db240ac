#include "writer/chain.h"

#include "writer/losses.h"

QlChain *ql_chain_new(QlStore *store, const char *log, const QlSettings *settings, GError **error)
{
    bool was_damaged;
    QlSlot *slot = ql_slot_open(store->dir, log, &was_damaged, error);
    if (!slot)
        return NULL;
    /* If the ledger cannot be written now, the next start records the loss. */
    G_GNUC_UNUSED g_autoptr(GHashTable) ended =
        was_damaged ? ql_losses_record(store, true, NULL) : NULL;
    QlChain *chain = g_new(QlChain, 1);
    *chain = (QlChain){store, settings, slot, &slot->file->header, g_strdup(log), -1, -1};
    chain->inherited = ql_chain_is_open(chain);
    chain->closing = chain->inherited ? "recovered" : NULL;
    return chain;
}

void ql_chain_free(QlChain *chain)
{
    ql_chain_set_file(chain, -1);
    g_clear_pointer(&chain->adoption, ql_adoption_unref);
    ql_slot_free(chain->slot);
    ql_secret_free(chain->reading);
    g_free((char *)chain->log);
    g_free(chain);
}

void ql_chain_review(QlChain *chain)
{
    const QlSettings *settings = chain->settings;
    chain->outdated = (gint64)chain->header->mode != settings->value[QL_SET_MODE] ||
                      (gint64)chain->header->layout != settings->value[QL_SET_LAYOUT] ||
                      !ql_scheme_equal(chain->scheme, settings->scheme);
}

void ql_chain_set_file(QlChain *chain, int fd)
{
    chain->store->open_logs += (guint)((fd >= 0) - (chain->fd >= 0));
    ql_fd_clear(&chain->fd);
    ql_fd_clear(&chain->tags_fd);
    chain->fd = fd;
}

void ql_chain_release_if_crowded(QlChain *chain)
{
    if (chain->store->open_logs > chain->store->most_open_logs)
        ql_chain_set_file(chain, -1);
}

void ql_chain_release(QlChain *chain)
{
    ql_chain_set_file(chain, -1);
    if (ql_slot_pending(chain->slot).length == 0 && !ql_signing_is_owed(chain))
        ql_slot_shrink(chain->slot);
}
