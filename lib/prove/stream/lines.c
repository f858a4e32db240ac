#include "prove/stream/lines.h"

#include "prove/stream/messages.h"
#include "prove/stream/silence.h"
#include "wire/escape.h"

static void on_fault(gpointer data, const QlStreamEvent *fault)
{
    ql_rules_tell(((QlLineChecker *)data)->rules, *fault);
}

static void on_beat(gpointer data, QlReceivedStream *stream, gint64 from, gint64 to)
{
    ql_silence_count_pause(((QlLineChecker *)data)->rules, stream, from, to);
}

static void on_met(gpointer data, const QlHost *host, const QlReceivedChain *chain)
{
    QlLineChecker *checker = data;
    if (chain)
        checker->needs_again |= chain != g_hash_table_lookup(checker->senders->chains, chain) ||
                                ql_unmet_has_chain(checker->unmet, chain->label,
                                                   ql_rules_is_expired(checker->rules, chain));
    else
        checker->needs_again |= ql_unmet_has_host(checker->unmet, host);
}

static void on_ended_unknown(gpointer data, guint64 label)
{
    ql_unmet_add_end(((QlLineChecker *)data)->unmet, label);
}

static bool on_aggregated(gpointer data, const QlReceivedChain *chain, guint32 position,
                          const QlBlock *tag, bool is_copy)
{
    QlLineChecker *checker = data;
    QlCopy copy = ql_copies_compare(checker->copies, chain, position, tag, is_copy);
    checker->needs_again |= copy == QL_COPY_NEXT_TIME || copy == QL_COPY_TOO_MANY;
    return copy != QL_COPY_DIFFERS;
}

static bool on_record(gpointer data, const QlReceivedVolume *volume, guint32 position,
                      const QlHash *mac)
{
    return ql_copies_is_only(((QlLineChecker *)data)->copies, volume, position, mac);
}

static void on_proven(gpointer data, const QlReceivedChain *chain, const QlSettled *settled)
{
    const QlStreamObserver *observer = &((QlLineChecker *)data)->rules->observer;
    if (observer->proven)
        observer->proven(observer->data, chain, settled);
}

void ql_line_checker_init(QlLineChecker *checker, const QlStreamRules *rules)
{
    static const QlSendersCalls calls = {on_fault,      on_beat,   on_met,   on_ended_unknown,
                                         on_aggregated, on_record, on_proven};
    *checker = (QlLineChecker){rules, ql_senders_new(rules->key, &calls, checker), ql_copies_new()};
}

void ql_line_checker_clear(QlLineChecker *checker)
{
    g_clear_pointer(&checker->unmet, ql_unmet_free);
    g_clear_pointer(&checker->unknown, ql_unknown_lines_free);
    ql_copies_free(checker->copies);
    ql_senders_free(checker->senders);
}

void ql_line_checker_rewind(QlLineChecker *checker, QlSubtotal *totals)
{
    ql_senders_rewind(checker->senders);
    ql_copies_rewind(checker->copies);
    g_clear_pointer(&checker->unmet, ql_unmet_free);
    g_clear_pointer(&checker->unknown, ql_unknown_lines_free);
    checker->unmet = ql_unmet_new();
    checker->unknown = ql_unknown_lines_new(totals);
    checker->needs_again = false;
}

typedef struct {
    QlSpan text;
    QlWhere where;
    QlMessage message;
    bool is_expired;
    QlMessageCheck checked;
} Line;

/* Whether a terminal may show it as another line than it is, so that it must not be passed over. No
 * sender makes such a line. */
static bool may_mislead(QlSpan text)
{
    return ql_escape_has_control(ql_span(text.data, text.length - ql_line_has_cr(text)));
}

static bool add_unknown(QlLineChecker *checker, const Line *line, QlUnknownLine unknown)
{
    return ql_unknown_lines_add(checker->unknown, unknown, line->text, line->where);
}

static bool add_unless_expired(QlLineChecker *checker, const Line *line, QlUnknownLine unknown)
{
    return add_unknown(checker, line,
                       line->is_expired ? (QlUnknownLine){QL_SEEN_LINES_EXPIRED} : unknown);
}

/* Holds the position, so that it is not reported as missing too. */
static void mark_wrong(const QlSealCheck *check, QlWhere where, bool is_reported)
{
    QlPart part = {check->position, check->position, QL_PART_BAD,
                   .from = where,   .to = where,     .is_marked = is_reported};
    if (!check->chain ||
        ql_positions_look(&check->chain->arrived, check->position, &part.after) != QL_LOOK_FREE)
        return;
    ql_state_advance(&part.after, 1);
    ql_positions_add(&check->chain->arrived, &part, NULL);
}

/* The line stays uncounted for the files, and for the stream or host that it names too. */
static bool refuse_wrong(QlLineChecker *checker, const Line *line, const QlSealCheck *check)
{
    QlReceivedChain *chain = check->chain;
    QlHost *host = check->host ? check->host
                               : ql_senders_find_host(checker->senders, line->message.host, true);
    if (chain)
        chain->stream->totals.due++;
    else if (host)
        host->totals.due++;
    ql_rules_tell(checker->rules,
                  (QlStreamEvent){check->reason, line->where, line->where, chain, .host = host,
                                  .entries = !line->checked.is_control,
                                  .after = chain ? chain->facts.last_time : 0});
    return false;
}

/* Under a key for one host, whether a line that nothing proves would be read as that host's. */
static bool names_our_host(const QlKey *key, QlText name, QlSpan by)
{
    size_t short_length = strcspn(key->host, ".");
    bool is_namesake =
        by.length > short_length && memcmp(by.data, key->host, short_length + 1) == 0;
    return !ql_key_host(key) || name.length == 0 ||
           ql_host_is(name, key->host, strlen(key->host)) ||
           (ql_host_is(name, key->host, short_length) && !is_namesake);
}

static bool check_unsealed(QlLineChecker *checker, const Line *line, const QlSeals *seals)
{
    QlText name = line->message.host;
    if (!names_our_host(checker->rules->key, name,
                        seals->count ? seals->seals[0].by : ql_span_of("")) &&
        !may_mislead(line->text))
        return add_unknown(checker, line, (QlUnknownLine){QL_SEEN_LINES_NOT_COVERED});
    QlHost *host =
        line->is_expired || seals->is_unsealed || seals->count > 0 || line->checked.is_control
            ? NULL
            : ql_senders_find_host(checker->senders, name, true);
    if (!host || !host->first_proven)
        return add_unless_expired(checker, line, (QlUnknownLine){QL_SEEN_LINES_UNSEALED});
    host->totals.due++;
    ql_rules_tell(checker->rules,
                  (QlStreamEvent){QL_SEEN_NO_SEAL, line->where, line->where, .host = host});
    return false;
}

static bool check_source(QlLineChecker *checker, const Line *line, const QlSealCheck *source)
{
    QlText name = line->message.host;
    if (!source->host->first_proven)
        source->host->first_proven = line->where;
    if (ql_host_is(name, source->host->name, source->host->length))
        return true;
    QlHost *victim = ql_message_impersonated(checker->senders, source, name);
    if (victim)
        return add_unless_expired(
            checker, line,
            (QlUnknownLine){QL_SEEN_LINES_IMPERSONATED, .host = victim, .source = source->host});
    if (!line->is_expired)
        ql_unmet_add_host(checker->unmet, name);
    if (!ql_host_answers_to(source->host, name)) {
        source->chain->stream->facts.relayed++;
        source->chain->stream->facts.is_listed = true;
    }
    return true;
}

static bool check_flaw(QlLineChecker *checker, const Line *line, const QlSealCheck *flaw)
{
    switch (flaw->status) {
    case QL_SEAL_WRONG:
        return refuse_wrong(checker, line, flaw);
    case QL_SEAL_UNKNOWN:
        return add_unless_expired(
            checker, line,
            (QlUnknownLine){QL_SEEN_LINES_OF_UNKNOWN_CHAIN, flaw->label, flaw->name});
    case QL_SEAL_UNCOVERED:
    case QL_SEAL_NONE:
        return line->checked.source || check_unsealed(checker, line, &line->checked.seals);
    default:
        return false;
    }
}

static bool check_seals(QlLineChecker *checker, const Line *line)
{
    const QlMessageCheck *checked = &line->checked;
    const QlSealCheck *flaw = checked->flaw;
    for (guint i = 0; i < checked->count; i++) {
        const QlSealCheck *check = &checked->checks[i];
        if (check->chain && !line->is_expired)
            check->chain->is_in_window = true;
        if (check->status == QL_SEAL_WRONG)
            mark_wrong(check, line->where, flaw && flaw->status == QL_SEAL_WRONG);
        else if (check->status == QL_SEAL_UNKNOWN)
            ql_unmet_add_chain(checker->unmet, check->label, check->name, !line->is_expired);
    }
    if (!checked->source)
        return flaw && check_flaw(checker, line, flaw);
    bool is_counted = check_source(checker, line, checked->source);
    if (flaw)
        is_counted &= check_flaw(checker, line, flaw);
    return is_counted;
}

bool ql_line_checker_take(QlLineChecker *checker, QlSpan text, QlWhere where)
{
    const QlStreamRules *rules = checker->rules;
    Line line;
    QlData data;
    line.text = text;
    line.where = where;
    bool has_cr = ql_line_has_cr(text);
    bool is_message = ql_line_parse(ql_span(text.data, text.length - has_cr), &line.message, &data);
    line.is_expired = line.message.time != QL_NO_TIME &&
                      line.message.time / QL_MICROSECONDS < rules->since && !may_mislead(text);
    line.checked.is_control = false;
    if (!is_message)
        return check_unsealed(checker, &line, &(QlSeals){0});
    ql_message_check(checker->senders, &(QlArriving){&line.message, &data, where, !line.is_expired},
                     &line.checked);
    if (rules->observer.checked)
        rules->observer.checked(rules->observer.data, checker->senders, &line.message,
                                &line.checked);
    bool is_counted = check_seals(checker, &line);
    if (!has_cr || !line.checked.source)
        return is_counted;
    return add_unknown(
               checker, &line,
               (QlUnknownLine){QL_SEEN_LINES_CONVERTED, .host = line.checked.source->host}) &&
           is_counted;
}
