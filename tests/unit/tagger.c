#include "tagger.h"

#include "wire/seal.h"

#define SPELL(text) (int)(text).length, (text).bytes

gint64 tagger_now;

/* The same in every run, so that tests can pin the ids of losses. */
static QlId next_id(const GPtrArray *lines, const char *purpose)
{
    g_autofree char *text = g_strdup_printf("%s %u", purpose, lines->len);
    QlHash hash;
    QlId id;
    ql_sha256(text, strlen(text), &hash);
    memcpy(&id, &hash, sizeof id);
    return id;
}

static QlText text_of(const char *text)
{
    return ql_text_of_span(ql_span_of(text));
}

static void put(const Tagger *tagger, const QlMessage *message, const char *data)
{
    g_autofree char *time = ql_time_format(message->time / QL_MICROSECONDS);
    g_ptr_array_add(tagger->lines,
                    g_strdup_printf("<%u>1 %s %.*s %.*s - - %s %.*s\n", message->priority, time,
                                    SPELL(message->host), SPELL(message->program), data,
                                    SPELL(message->text)));
}

static void put_control(const Tagger *tagger, const GString *text)
{
    QlMessage message =
        ql_control_message(ql_span(text->str, text->len), tagger->host, tagger_now, false);
    put(tagger, &message, "-");
}

static GString *write_control(Tagger *tagger, QlControl *control)
{
    GString *text = g_string_new(NULL);
    g_strlcpy(control->host, tagger->host, sizeof control->host);
    control->time = tagger_now;
    ql_control_write(control, text);
    if (tagger->extension)
        g_string_append(text, g_steal_pointer(&tagger->extension));
    return text;
}

Tagger tagger_new(const QlKey *key, const char *host, GPtrArray *lines)
{
    Tagger tagger = {lines, host, next_id(lines, host), (guint64)(tagger_now / QL_DAY_SECONDS)};
    QlKey own = *key;
    own.installation = tagger.installation;
    g_strlcpy(own.host, host, sizeof own.host);
    ql_keytree_first_outer(&own, QL_TREE_SEALING, QL_BRANCH_STREAMS, &tagger.outer);
    ql_keytree_begin_epoch(&tagger.outer, QL_TREE_SEALING, tagger.epoch);
    tagger_enter(&tagger, 1);
    return tagger;
}

void tagger_enter(Tagger *tagger, guint64 volume)
{
    while (++tagger->volume < volume)
        ql_keytree_skip_volume(&tagger->outer, QL_TREE_SEALING);
    ql_keytree_open_volume(&tagger->outer, QL_TREE_SEALING, volume, &tagger->state);
    tagger->records = 0;
}

/* Returns the seed of the chain that it would open. */
static QlBlock add_record(Tagger *tagger, QlControl *record)
{
    record->installation = tagger->installation;
    record->epoch = tagger->epoch;
    record->volume = tagger->volume;
    record->position = ++tagger->records;
    g_autoptr(GString) text = write_control(tagger, record);
    QlBlock seed;
    ql_keytree_chain_seed(&tagger->state, ql_span(text->str, text->len), &seed);
    ql_proof_append(text, (QlPlace){&tagger->state, record->position, QL_USE_CONTROL}, NULL);
    ql_state_advance(&tagger->state, 1);
    put_control(tagger, text);
    return seed;
}

void tagger_record(Tagger *tagger, QlControl record)
{
    add_record(tagger, &record);
}

void tagger_turn(Tagger *tagger, guint64 volume)
{
    tagger_record(tagger, (QlControl){QL_CONTROL_END, .next = volume});
    tagger_enter(tagger, volume);
}

TaggedChain tagger_open(Tagger *tagger, QlControl record)
{
    record.kind = QL_CONTROL_OPEN;
    record.metronome = record.metronome ? record.metronome : 60;
    if (ql_is_zero(&record.chain, sizeof record.chain))
        record.chain = next_id(tagger->lines, "chain");
    return (TaggedChain){tagger, record.chain, record.mode, add_record(tagger, &record),
                         .before = tagger_now};
}

static void seal_message(TaggedChain *chain, const QlMessage *message, const QlData *data)
{
    const char *host = chain->tagger->host;
    QlSeals seals;
    g_assert_true(ql_seals_find(data, &seals));
    QlSeal seal = {ql_seal_label(&chain->id), (guint32)++chain->taken,
                   .has_tag = chain->mode == QL_MODE_TAGS};
    if (!ql_host_is(message->host, host, strlen(host)))
        seal.by = ql_span_of(host);
    g_autoptr(GString) scratch = g_string_new(NULL);
    QlSpan entry = ql_seal_entry(message, data, &seals, seals.count, 0, scratch);
    QlBlock tag;
    ql_entry_seal(&chain->state, entry.data, entry.length, &chain->state, &tag);
    ql_block_xor(&chain->aggregate, &tag);
    memcpy(seal.tag, &tag, sizeof seal.tag);
    char text[QL_SEAL_SIZE];
    ql_seal_write(&seal, text);
    g_autofree char *sealed =
        g_strdup_printf("%.*s %s=\"%s\"]", (int)message->data.length - 1, message->data.bytes,
                        ql_seal_names[seals.count], text);
    put(chain->tagger, message, sealed);
}

void chain_relay(TaggedChain *chain, const char *line)
{
    QlMessage message;
    QlData data;
    g_assert_true(ql_line_parse(ql_span(line, strlen(line) - 1), &message, &data));
    seal_message(chain, &message, &data);
}

void chain_send_as(TaggedChain *chain, const char *host)
{
    g_autofree char *text = g_strdup_printf("event %" G_GUINT64_FORMAT, chain->taken + 1);
    QlMessage message = {38,
                         tagger_now * QL_MICROSECONDS,
                         text_of(host),
                         text_of("sshd"),
                         text_of("-"),
                         text_of("-"),
                         text_of("[" QL_ELEMENT_PREFIX "32473]"),
                         text_of(text)};
    QlData data;
    g_assert_true(ql_data_parse_field(message.data, &data));
    seal_message(chain, &message, &data);
}

void chain_send(TaggedChain *chain, guint count)
{
    for (guint i = 0; i < count; i++)
        chain_send_as(chain, chain->tagger->host);
}

static GString *end_interval(TaggedChain *chain, QlControl *control)
{
    control->chain = chain->id;
    control->position = ++chain->taken;
    control->since = chain->since;
    control->before = chain->before;
    GString *text = write_control(chain->tagger, control);
    ql_proof_append(text, (QlPlace){&chain->state, control->position, QL_USE_CONTROL},
                    &chain->aggregate);
    ql_state_advance(&chain->state, 1);
    chain->aggregate = (QlBlock){0};
    chain->since = chain->taken;
    chain->before = tagger_now;
    return text;
}

void chain_beat(TaggedChain *chain)
{
    QlControl beat = {QL_CONTROL_CHECKPOINT, .volume = chain->tagger->volume,
                      .record = chain->tagger->records};
    g_autoptr(GString) text = end_interval(chain, &beat);
    put_control(chain->tagger, text);
}

void chain_close(TaggedChain *chain, const char *why)
{
    QlControl last = {QL_CONTROL_LAST};
    g_strlcpy(last.why, why, sizeof last.why);
    g_autoptr(GString) text = end_interval(chain, &last);
    tagger_record(chain->tagger,
                  (QlControl){QL_CONTROL_CLOSE, .enclosed = ql_span(text->str, text->len)});
}
