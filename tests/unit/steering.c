#include "steering.h"

Host *steered_host_new(guint variant, bool is_public)
{
    Host *host = is_public ? host_new_public(variant) : host_new(variant);
    host_set(host, QL_SET_CHECKPOINT_EVERY, 2);
    if (is_public)
        host_set(host, QL_SET_SIGN_DELAY, 1000);
    return host;
}

static QlPass *open_pass(Prover *prover, const char *file)
{
    QlClaim claim =
        prover_claim(prover, "app.log", 0, prover_log(prover, "app.log")->chains->len, file);
    return ql_totals_open_pass(prover->totals, &claim, NULL);
}

QlPass *steered_pass_new(Prover *prover, const char *file)
{
    prover_start(prover);
    QlPass *pass = open_pass(prover, file);
    ql_pass_follow_all(pass);
    return pass;
}

QlPass *steered_pass_open(Prover *prover)
{
    prover_start(prover);
    return open_pass(prover, "app.log");
}

QlPass *steered_pass_resume(Prover *prover)
{
    QlPass *pass = open_pass(prover, "app.log");
    ql_pass_follow_all(pass);
    return pass;
}

QlListedChain *steered_chain(const Prover *prover, guint index)
{
    return prover_log(prover, "app.log")->chains->pdata[index];
}

QlVerdict steered_close(Prover *prover, QlPass *pass)
{
    ql_totals_add_pass(prover->totals, pass);
    return prover_close(prover);
}

void steered_skip_lines(QlPass *pass, guint count)
{
    for (guint i = 0; i < count; i++)
        ql_pass_skip(pass, ql_first_line(ql_pass_peek(pass, QL_CONTROL_MAX)).length);
}

QlTagged steered_interval(Prover *prover, const QlPass *pass, guint index)
{
    static uint8_t tags[1024];
    g_autoptr(QlTagFile) tag_file = ql_tag_file_new(&prover->work, ql_pass_at(pass)->chain, 0);
    QlTagged tagged = {0};
    for (guint i = 0; i <= index && ql_tag_file_next(tag_file, &tagged);)
        i++;
    g_assert_cmpuint(tagged.tags.length, <=, sizeof tags);
    if (tagged.tags.length > 0)
        tagged.tags.data = memcpy(tags, tagged.tags.data, tagged.tags.length);
    return tagged;
}

bool steered_jump(Prover *prover, QlPass *pass, guint index)
{
    QlTagged tagged = steered_interval(prover, pass, index);
    return ql_pass_jump(pass, &tagged.mark, false, tagged.offset);
}
