#include "verify/seeker.h"

#include "crypto/secret.h"

#define VOLUME_COST 4096
/* Centuries of daily volumes. */
#define MOST_VOLUMES ((guint64)1 << 17)

/* In secret memory. */
struct QlSeeker {
    const QlKey *key;
    QlTree tree;
    QlCredit *credit, unlimited;
    QlHash outer;
    guint64 volume; /* the last that was opened */
    QlKeys *keys;   /* of that volume */
};

QlSeeker *ql_seeker_new(const QlKey *key, QlTree tree, QlCredit *credit)
{
    QlSeeker *seeker = ql_secret_new(sizeof *seeker);
    *seeker = (QlSeeker){key, tree, credit ? credit : &seeker->unlimited, G_MAXINT64};
    return seeker;
}

void ql_seeker_free(QlSeeker *seeker)
{
    g_clear_pointer(&seeker->keys, ql_keys_free);
    ql_secret_free(seeker);
}

static bool open_volume(QlSeeker *seeker, guint64 volume)
{
    bool starts_over = volume < seeker->volume || !seeker->keys;
    if (volume > MOST_VOLUMES ||
        !ql_credit_spend(seeker->credit,
                         (volume - (starts_over ? 0 : seeker->volume)) * VOLUME_COST))
        return false;
    if (starts_over) {
        ql_keytree_first_outer(seeker->key, seeker->tree, QL_BRANCH_FILES, &seeker->outer);
        seeker->volume = 0;
    }
    QlBlock seed;
    while (seeker->volume < volume)
        ql_keytree_open_volume(&seeker->outer, seeker->tree, ++seeker->volume, &seed);
    g_clear_pointer(&seeker->keys, ql_keys_free);
    seeker->keys = ql_keys_new(&seed, seeker->credit);
    ql_secret_wipe(&seed, sizeof seed);
    return true;
}

bool ql_seeker_find(QlSeeker *seeker, const QlRecord *record, QlBlock *state)
{
    return ((seeker->keys && record->volume == seeker->volume) ||
            open_volume(seeker, record->volume)) &&
           ql_keys_after(seeker->keys, record->record - 1, state);
}
