#include "prove/losses.h"

/* These go into the ids, which are part of the format. */
static const char *const names[QL_LOSS_KINDS] = {
    [QL_LOSS_UNSEALED] = "unsealed",
    [QL_LOSS_OLDEST_MISSING] = "oldest-missing",
    [QL_LOSS_ADOPTED_MISSING] = "adopted-missing",
    [QL_LOSS_LOOKALIKE] = "lookalike",
    [QL_LOSS_POWER] = "power-loss",
    [QL_LOSS_COPYTRUNCATE] = "copytruncate",
    [QL_LOSS_DROPPED] = "dropped",
    [QL_LOSS_STALE] = "stale",
    [QL_LOSS_PRUNED] = "pruned",
    [QL_LOSS_UNREADABLE] = "unreadable",
    [QL_LOSS_CLOCK_STEP] = "clock-step",
    [QL_LOSS_SILENCE] = "silence",
    [QL_LOSS_UNCONFIRMED] = "unconfirmed",
    [QL_LOSS_SILENT] = "silent",
    [QL_LOSS_SENDER_KILLED] = "sender-killed",
    [QL_LOSS_MISSING_STREAM] = "missing-stream",
    [QL_LOSS_UNEXPECTED_HOST] = "unexpected-host",
    [QL_LOSS_IMPERSONATED] = "impersonated",
};

struct QlLosses {
    const char *scope;
    GPtrArray *all;
    guint8 counts[QL_LOSS_KINDS];
    guint16 last[QL_LOSS_KINDS];
};

void ql_checksum_add(QlId *checksum, QlSpan text)
{
    QlSpan parts[] = {ql_span(checksum, sizeof *checksum), text};
    QlHash hash;
    ql_sha256_joined(parts, G_N_ELEMENTS(parts), &hash);
    memcpy(checksum, &hash, sizeof *checksum);
}

/* An intruder chooses both the harmless loss and the other, so an id needs all of its 128 bits. */
QlIdText ql_id_of(const char *scope, const char *kind, const char *identity, const char *log)
{
    g_autofree char *text = g_strdup_printf("%s %s %s\n%s", scope, kind, identity, log ? log : "");
    QlHash hash;
    QlId id;
    ql_sha256(text, strlen(text), &hash);
    memcpy(&id, &hash, sizeof id);
    return ql_id_text(&id);
}

QlLosses *ql_losses_new(const char *scope)
{
    QlLosses *losses = g_new(QlLosses, 1);
    *losses = (QlLosses){scope, g_ptr_array_new_with_free_func(g_free)};
    return losses;
}

void ql_losses_free(QlLosses *losses)
{
    g_ptr_array_unref(losses->all);
    g_free(losses);
}

void ql_loss_extend(QlLoss *loss, const char *identity, const char *log)
{
    loss->has_expired = false;
    loss->id = ql_id_of(loss->id.text, names[loss->kind], identity, log);
}

QlLoss *ql_losses_add(QlLosses *losses, QlLossKind kind, const char *identity, const char *log)
{
    if (losses->counts[kind] == QL_MOST_OF_A_KIND) {
        QlLoss *last = losses->all->pdata[losses->last[kind]];
        ql_loss_extend(last, identity, log);
        return last;
    }
    QlLoss *loss = g_new(QlLoss, 1);
    *loss = (QlLoss){kind, ql_id_of(losses->scope, names[kind], identity, log)};
    losses->counts[kind]++;
    losses->last[kind] = (guint16)losses->all->len;
    g_ptr_array_add(losses->all, loss);
    return loss;
}

bool ql_losses_accept(QlLosses *losses, GHashTable *accepted)
{
    guint count = 0;
    for (guint i = 0; i < losses->all->len; i++) {
        QlLoss *loss = losses->all->pdata[i];
        loss->is_accepted = g_hash_table_contains(accepted, loss->id.text);
        count += loss->is_accepted || loss->has_expired;
    }
    return count == losses->all->len;
}
