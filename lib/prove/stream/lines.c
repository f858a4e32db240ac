/* What each line of a collector's file means for the audit. */
#include "audit/stream/stream-audit.h"
#include "wire/escape.h"

#define MOST_ASKED (1U << 18)

typedef enum { ASKED_CHAIN, ASKED_HOST, ASKED_EARLY } AskedKind;

typedef struct {
    guint64 kind, value;
    bool matters;  /* to a line in the window */
    bool is_ended; /* by the ledger */
} Asked;

static guint64 hash_name(QlText name)
{
    guint64 hash = 0;
    for (size_t i = 0; i < name.length; i++)
        hash = hash * 1099511628211U + (guint64)(name.bytes[i] | 0x20);
    return hash;
}

static Asked *find_asked(const QlHearing *hearing, AskedKind kind, guint64 value)
{
    return g_hash_table_lookup(hearing->asked, &(Asked){kind, value});
}

/* Past the limit, whatever is met may have been asked for. */
static Asked *ask(QlHearing *hearing, AskedKind kind, guint64 value, bool matters)
{
    Asked *asked = find_asked(hearing, kind, value);
    if (!asked && g_hash_table_size(hearing->asked) < MOST_ASKED)
        g_hash_table_add(hearing->asked, asked = g_memdup2(&(Asked){kind, value}, sizeof *asked));
    if (asked)
        asked->matters |= matters;
    return asked;
}

static void on_met(gpointer data, const QlHost *host, const QlReceivedChain *chain)
{
    QlHearing *hearing = data;
    hearing->needs_again |= g_hash_table_size(hearing->asked) == MOST_ASKED;
    if (!chain) {
        hearing->needs_again |=
            find_asked(hearing, ASKED_HOST, hash_name((QlText){host->name, host->length})) ||
            find_asked(hearing, ASKED_HOST, hash_name((QlText){host->name, host->short_length}));
        return;
    }
    const Asked *asked = find_asked(hearing, ASKED_CHAIN, chain->label);
    hearing->needs_again |= chain != g_hash_table_lookup(hearing->senders->chains, chain) ||
                            (asked && (asked->matters || !ql_hearing_is_expired(hearing, chain)));
}

static void on_ended_unknown(gpointer data, guint64 label)
{
    Asked *asked = ask(data, ASKED_CHAIN, label, false);
    if (asked)
        asked->is_ended = true;
}

bool ql_hearing_knows_end(const QlHearing *hearing, guint64 label)
{
    const Asked *asked = find_asked(hearing, ASKED_CHAIN, label);
    return asked && asked->is_ended;
}

bool ql_hearing_has_early(const QlHearing *hearing, const QlHost *host)
{
    return find_asked(hearing, ASKED_EARLY, hash_name((QlText){host->name, host->length})) != NULL;
}

static void on_fault(gpointer data, const QlFault *fault)
{
    QlHearing *hearing = data;
    if (fault->kind == QL_KIND_PAUSE)
        ql_hearing_pause(hearing, fault->stream, fault->after, fault->before);
    else
        ql_hearing_report(hearing, ql_hearing_sheet(hearing, fault->sender->host, fault->stream),
                          fault->from, fault->to,
                          (QlDraftFinding){fault->kind, .entries = fault->entries,
                                           .after = fault->after, .before = fault->before},
                          "%s", fault->message);
}

static bool on_aggregated(gpointer data, const QlReceivedChain *chain, guint32 position,
                          const QlBlock *tag, bool is_copy)
{
    QlHearing *hearing = data;
    QlCopy copy = ql_copies_compare(hearing->copies, chain, position, tag, is_copy);
    hearing->needs_again |= copy == QL_COPY_NEXT_TIME || copy == QL_COPY_TOO_MANY;
    return copy != QL_COPY_DIFFERS;
}

static bool on_record(gpointer data, const QlReceivedVolume *volume, guint32 position,
                      const QlHash *mac)
{
    return ql_copies_is_only(((QlHearing *)data)->copies, volume, position, mac);
}

const QlSendersCalls ql_hearing_calls = {on_fault, on_met, on_ended_unknown, on_aggregated,
                                         on_record};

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

static void add_stray(QlHearing *hearing, const Line *line, QlStray stray)
{
    ql_strays_add(hearing, line->is_expired ? (QlStray){QL_STRAY_EXPIRED} : stray, line->text,
                  line->where);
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

static void report_wrong(QlHearing *hearing, const Line *line, const QlSealCheck *check)
{
    const QlHost *host = check->host
                             ? check->host
                             : ql_senders_find_host(hearing->senders, line->message.host, true);
    QlDraftFinding draft = {QL_KIND_CHANGED, .entries = !line->checked.is_control,
                            .after = check->chain ? check->chain->facts.last_time : 0};
    ql_hearing_report(hearing,
                      ql_hearing_sheet(hearing, host, check->chain ? check->chain->stream : NULL),
                      line->where, line->where, draft, "%s", check->reason);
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

static void hear_unsealed(QlHearing *hearing, const Line *line, const QlSeals *seals)
{
    QlText name = line->message.host;
    if (!names_our_host(hearing->audit->key, name,
                        seals->count ? seals->seals[0].by : ql_span_of("")) &&
        !may_mislead(line->text)) {
        ql_strays_add(hearing, (QlStray){QL_STRAY_NOT_COVERED}, line->text, line->where);
        return;
    }
    const QlHost *host =
        line->is_expired || seals->is_unsealed || seals->count > 0 || line->checked.is_control
            ? NULL
            : ql_senders_find_host(hearing->senders, name, true);
    if (host && host->first_proven)
        ql_hearing_report(hearing, ql_hearing_sheet(hearing, host, NULL), line->where, line->where,
                          (QlDraftFinding){QL_KIND_INSERTED,
                                           .hint = "find out what wrote it; all of a sender's "
                                                   "messages to this file must pass its tagging"},
                          "this line names the host, but has no seal");
    else
        add_stray(hearing, line, (QlStray){QL_STRAY_UNSEALED});
}

static void hear_source(QlHearing *hearing, const Line *line, const QlSealCheck *source)
{
    QlText name = line->message.host;
    if (!source->host->first_proven)
        source->host->first_proven = line->where;
    if (ql_host_is(name, source->host->name, source->host->length))
        return;
    const QlHost *victim = ql_message_impersonated(hearing->senders, source, name);
    if (victim) {
        add_stray(hearing, line,
                  (QlStray){QL_STRAY_IMPERSONATED, .source = source->host, .victim = victim});
        return;
    }
    if (!line->is_expired)
        ask(hearing, ASKED_HOST, hash_name(name), true);
    if (!ql_host_answers_to(source->host, name))
        ql_hearing_sheet(hearing, NULL, source->chain->stream)->relayed++;
}

static void hear_checks(QlHearing *hearing, const Line *line)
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
            ask(hearing, ASKED_CHAIN, check->label, !line->is_expired);
        if (check->status == QL_SEAL_UNKNOWN && line->is_expired)
            ask(hearing, ASKED_EARLY, hash_name(check->name), false);
    }
    if (checked->source)
        hear_source(hearing, line, checked->source);
    if (!flaw || flaw->status == QL_SEAL_UNTRIED)
        return;
    if (flaw->status == QL_SEAL_WRONG)
        report_wrong(hearing, line, flaw);
    else if (flaw->status == QL_SEAL_UNKNOWN)
        add_stray(hearing, line, (QlStray){QL_STRAY_UNKNOWN, flaw->label, flaw->name});
    else if (!checked->source)
        hear_unsealed(hearing, line, &checked->seals);
}

void ql_hear_line(QlHearing *hearing, QlSpan text, QlWhere where)
{
    Line line;
    QlData data;
    line.text = text;
    line.where = where;
    bool has_cr = ql_line_has_cr(text);
    bool is_message = ql_line_parse(ql_span(text.data, text.length - has_cr), &line.message, &data);
    line.is_expired = line.message.time != QL_NO_TIME &&
                      line.message.time / QL_MICROSECONDS < hearing->since && !may_mislead(text);
    line.checked.is_control = false;
    if (!is_message) {
        hear_unsealed(hearing, &line, &(QlSeals){0});
        return;
    }
    ql_message_check(hearing->senders, &(QlArriving){&line.message, &data, where, !line.is_expired},
                     &line.checked);
    hear_checks(hearing, &line);
    if (has_cr && line.checked.source)
        ql_strays_add(hearing, (QlStray){QL_STRAY_CONVERTED, .source = line.checked.source->host},
                      text, where);
}
