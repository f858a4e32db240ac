#include "audit/ledger-keys.h"

#include "crypto/secret.h"

#define VOLUME_COST 4096
/* Centuries of daily volumes. */
#define MOST_VOLUMES ((guint64)1 << 17)

/* In secret memory. */
struct QlLedgerKeys {
    const QlKey *key;
    QlTree tree;
    QlCredit *credit, unlimited;
    QlHash outer;
    guint64 volume; /* the last that was opened */
    QlKeys *keys;   /* of that volume */
};

QlLedgerKeys *ql_ledger_keys_new(const QlKey *key, QlTree tree, QlCredit *credit)
{
    QlLedgerKeys *ledger = ql_secret_new(sizeof *ledger);
    *ledger = (QlLedgerKeys){key, tree, credit ? credit : &ledger->unlimited, G_MAXINT64};
    return ledger;
}

void ql_ledger_keys_free(QlLedgerKeys *ledger)
{
    g_clear_pointer(&ledger->keys, ql_keys_free);
    ql_secret_free(ledger);
}

static bool open_volume(QlLedgerKeys *ledger, guint64 volume)
{
    bool starts_over = volume < ledger->volume || !ledger->keys;
    if (volume > MOST_VOLUMES ||
        !ql_credit_spend(ledger->credit,
                         (volume - (starts_over ? 0 : ledger->volume)) * VOLUME_COST))
        return false;
    if (starts_over) {
        ql_keytree_first_outer(ledger->key, ledger->tree, QL_BRANCH_FILES, &ledger->outer);
        ledger->volume = 0;
    }
    QlBlock seed;
    while (ledger->volume < volume)
        ql_keytree_open_volume(&ledger->outer, ledger->tree, ++ledger->volume, &seed);
    g_clear_pointer(&ledger->keys, ql_keys_free);
    ledger->keys = ql_keys_new(&seed, ledger->credit);
    ql_secret_wipe(&seed, sizeof seed);
    return true;
}

bool ql_ledger_keys_find(QlLedgerKeys *ledger, const QlRecord *record, QlBlock *state)
{
    return ((ledger->keys && record->volume == ledger->volume) ||
            open_volume(ledger, record->volume)) &&
           ql_keys_after(ledger->keys, record->record - 1, state);
}
