#include "prove/keys.h"

#include "crypto/secret.h"

#define STRIDE 256
#define POSITION_COST 16

struct QlKeys {
    QlCredit *credit;
    GArray *milestones; /* the state after each STRIDE positions */
};

QlKeys *ql_keys_new(const QlBlock *seed, QlCredit *credit)
{
    QlKeys *keys = g_new(QlKeys, 1);
    *keys = (QlKeys){credit, g_array_new(FALSE, FALSE, sizeof(QlBlock))};
    g_array_append_vals(keys->milestones, seed, 1);
    return keys;
}

void ql_keys_free(QlKeys *keys)
{
    ql_secret_wipe(keys->milestones->data, keys->milestones->len * sizeof(QlBlock));
    g_array_unref(keys->milestones);
    g_free(keys);
}

bool ql_keys_after(QlKeys *keys, guint64 taken, QlBlock *state)
{
    GArray *milestones = keys->milestones;
    guint64 wanted = taken / STRIDE;
    if (wanted >= milestones->len &&
        !ql_credit_spend(keys->credit, (wanted + 1 - milestones->len) * STRIDE * POSITION_COST))
        return false;
    while (wanted >= milestones->len) {
        *state = g_array_index(milestones, QlBlock, milestones->len - 1);
        ql_state_advance(state, STRIDE);
        g_array_append_vals(milestones, state, 1);
    }
    *state = g_array_index(milestones, QlBlock, wanted);
    ql_state_advance(state, taken % STRIDE);
    return true;
}
