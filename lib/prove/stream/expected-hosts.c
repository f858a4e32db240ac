#include "explain/stream/detail.h"
#include "format/clock.h"

static QlLogResult *add_result(QlHearing *hearing, const char *name, const char *host,
                               QlVerdict verdict)
{
    QlLogResult *result = g_new(QlLogResult, 1);
    *result = (QlLogResult){g_strdup(name), verdict, .since = hearing->since,
                            .host = g_strdup(host), .proven = QL_NO_TIME};
    g_ptr_array_add(hearing->audit_case->report->logs, result);
    return result;
}

static QlVerdict publish(QlHearing *hearing, QlFindings *findings)
{
    return ql_findings_publish(findings, hearing->audit->accepted, hearing->audit_case->report);
}

static void publish_stream(QlHearing *hearing, const QlReceivedStream *stream,
                           QlVerdict host_verdict)
{
    QlReport *report = hearing->audit_case->report;
    const QlSheet *sheet = g_hash_table_lookup(hearing->sheets, stream);
    if (!sheet)
        return;
    QlLogResult *result =
        add_result(hearing, sheet->name, stream->sender->host->name,
                   ql_verdict_worse(host_verdict, publish(hearing, sheet->findings)));
    result->installation = g_strdup(ql_id_text(&stream->sender->installation).text);
    result->proven = sheet->proven;
    result->chains = stream->chains->len;
    for (guint i = 0; i < stream->chains->len; i++)
        result->entries += ql_received_chain(stream, i)->facts.entries;
    if (hearing->detail)
        ql_detail_publish(hearing, stream, result);
    report->entries += result->entries;
    if (sheet->proven != QL_NO_TIME && (report->time == QL_NO_TIME || sheet->proven < report->time))
        report->time = sheet->proven;
}

static char *entry_of(const QlSender *sender)
{
    return g_strconcat(sender->host->name, " ", ql_id_text(&sender->installation).text, NULL);
}

/* An expired chain's key may have been stolen, so its messages' dates count too. */
static bool has_expired(const QlHearing *hearing, const QlSender *sender)
{
    if (sender->is_marked ||
        ql_sender_last_record(sender) >> 32 >= ql_hearing_first_volume(hearing, sender))
        return false;
    for (guint i = 0; i < sender->streams->len; i++) {
        const QlReceivedStream *stream = sender->streams->pdata[i];
        for (guint k = 0; k < stream->chains->len; k++)
            if (ql_received_chain(stream, k)->is_in_window)
                return false;
    }
    return true;
}

/* Streams whose silence has been accepted do not show that their host is still there. But if others
 * do, they show that an earlier installation is here up to the end that was accepted. */
static void tick_off(const GPtrArray *senders, GHashTable *unseen)
{
    for (guint i = 0; i < senders->len; i++) {
        const QlSender *sender = senders->pdata[i];
        g_autofree char *both = entry_of(sender);
        g_hash_table_remove(unseen, sender->host->name);
        g_hash_table_remove(unseen, both);
    }
}

static void check_expected(QlHearing *hearing, const QlSender *sender)
{
    GHashTable *expected = hearing->audit->expected;
    QlIdText installation = ql_id_text(&sender->installation);
    g_autofree char *both = entry_of(sender);
    if (expected && !g_hash_table_contains(expected, sender->host->name) &&
        !g_hash_table_contains(expected, both))
        ql_hearing_report(
            hearing, ql_hearing_sheet(hearing, sender->host, NULL), sender->host->first_proven,
            sender->host->first_proven, (QlDraftFinding){QL_KIND_UNEXPECTED_HOST, .identity = both},
            "installation %s of this host is not among those expected", installation.text);
}

static void note_expired(QlHearing *hearing, const QlSender *sender)
{
    guint64 days = sender->epoch + (ql_sender_last_record(sender) >> 32);
    g_autofree char *end = ql_time_format((gint64)days * QL_DAY_SECONDS);
    ql_hearing_report(hearing, ql_hearing_sheet(hearing, sender->host, NULL), 0, 0,
                      (QlDraftFinding){QL_KIND_EXPIRED},
                      "these files have nothing of installation %s from %s on",
                      ql_id_text(&sender->installation).text, end);
}

static bool call_sender(QlHearing *hearing, QlSender *sender, GPtrArray *present)
{
    g_ptr_array_add(present, sender);
    check_expected(hearing, sender);
    return ql_sweep_sender(hearing, sender);
}

/* Returns whether one is live. Beside such a one, an installation that has expired is not
 * `present`, however much of it the files still have. */
static bool call_senders(QlHearing *hearing, const QlHost *host, GPtrArray *present)
{
    bool is_live = false;
    for (guint i = 0; i < host->senders->len; i++)
        if (!has_expired(hearing, host->senders->pdata[i]))
            is_live |= call_sender(hearing, host->senders->pdata[i], present);
    for (guint i = 0; i < host->senders->len; i++) {
        QlSender *sender = host->senders->pdata[i];
        if (!has_expired(hearing, sender))
            continue;
        if (is_live)
            note_expired(hearing, sender);
        else
            is_live = call_sender(hearing, sender, present);
    }
    return is_live;
}

static void call_host(QlHearing *hearing, const QlHost *host, GHashTable *unseen, QlVerdict common)
{
    const GPtrArray *findings = hearing->audit_case->report->findings;
    guint findings_before = findings->len;
    g_autoptr(GPtrArray) present = g_ptr_array_new();
    bool is_live = call_senders(hearing, host, present);
    const QlSheet *sheet = g_hash_table_lookup(hearing->sheets, host);
    QlVerdict verdict =
        sheet ? ql_verdict_worse(common, publish(hearing, sheet->findings)) : common;
    guint results = hearing->audit_case->report->logs->len;
    for (guint i = 0; i < host->senders->len; i++) {
        const GPtrArray *streams = ((QlSender *)host->senders->pdata[i])->streams;
        for (guint k = 0; k < streams->len; k++)
            publish_stream(hearing, streams->pdata[k], verdict);
    }
    if (is_live || findings->len > findings_before)
        tick_off(present, unseen);
    if (results == hearing->audit_case->report->logs->len)
        add_result(hearing, host->name, host->name, verdict);
}

static void call_unseen(QlHearing *hearing, const char *entry)
{
    g_autofree char *host = g_strndup(entry, strcspn(entry, " "));
    const char *installation = entry + strlen(host);
    g_autoptr(QlFindings) findings = ql_findings_new("streams");
    bool is_covered = ql_senders_covers(hearing->senders, ql_text_of_span(ql_span_of(host)));
    QlDraftFinding draft = {QL_KIND_MISSING_HOST, host, .identity = entry};
    if (*installation)
        draft.hint = "check the host and its route, or give --until; if you know that this "
                     "installation ended before the window, take it off the list";
    ql_findings_add(findings, &draft,
                    is_covered ? "these files prove nothing recent of this host%s%s"
                               : "this host%s%s is expected, but the key is not for it",
                    *installation ? "'s installation" : "", installation);
    add_result(hearing, host, host, publish(hearing, findings));
}

static GHashTable *list_expected(const QlAudit *audit)
{
    GHashTable *unseen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GList) entries = audit->expected ? g_hash_table_get_keys(audit->expected) : NULL;
    for (const GList *link = entries; link; link = link->next)
        g_hash_table_add(unseen, link->data);
    if (!entries && ql_key_host(audit->key))
        g_hash_table_add(unseen, (gpointer)audit->key->host);
    return unseen;
}

static gint by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(QlLogResult *const *)a)->name, (*(QlLogResult *const *)b)->name);
}

/* Returns the verdict that holds for every host. */
static QlVerdict call_limits(QlHearing *hearing)
{
    const QlAudit *audit = hearing->audit;
    QlFindings *findings = hearing->audit_case->findings;
    bool is_cut_short = hearing->needs_again || hearing->senders->shared.credit < 0;
    if (is_cut_short)
        ql_findings_add(findings,
                        &(QlDraftFinding){QL_KIND_LIMIT,
                                          .hint =
                                              "keep each stream's messages in one file at a time, "
                                              "give no file twice, or verify one --host at a time"},
                        "the files have far more gaps, copies or forged lines than honest streams, "
                        "so not all was examined");
    if (!audit->expected && !ql_key_host(audit->key) &&
        g_hash_table_size(hearing->senders->hosts) == 0)
        ql_findings_add(
            findings,
            &(QlDraftFinding){QL_KIND_MISSING_HOST, .hint = "check the PATH, and the senders"},
            "these files prove nothing of any host");
    else if (!audit->expected && !ql_key_host(audit->key))
        ql_findings_add(findings, &(QlDraftFinding){QL_KIND_NOT_COVERED},
                        "without --expect-hosts, a host that has vanished whole goes unnoticed");
    return is_cut_short ? QL_INCOMPLETE : QL_INTACT;
}

/* The files, cut back to what they were when a silence was accepted, would pass again. */
static void note_unused(QlHearing *hearing)
{
    const GPtrArray *notes = hearing->audit_case->report->notes;
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < notes->len; i++) {
        const QlFinding *note = notes->pdata[i];
        if (note->is_accepted)
            g_hash_table_add(used, (gpointer)note->id);
    }
    g_autoptr(GList) ids =
        g_list_sort(g_hash_table_get_keys(hearing->audit->accepted), (GCompareFunc)strcmp);
    for (const GList *link = ids; link; link = link->next)
        if (!g_hash_table_contains(used, link->data))
            ql_findings_add(hearing->audit_case->findings, &(QlDraftFinding){QL_KIND_UNUSED},
                            "the accepted id %s matches no finding; if it was of a silence, take "
                            "it out, or the files could be cut back to there unseen",
                            (const char *)link->data);
    publish(hearing, hearing->audit_case->findings);
}

void ql_roll_call(QlHearing *hearing)
{
    QlReport *report = hearing->audit_case->report;
    report->is_stream = TRUE;
    QlVerdict common = call_limits(hearing);
    ql_strays_report(hearing);
    g_autoptr(GHashTable) unseen = list_expected(hearing->audit);
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(hearing->senders->hosts), (GCompareFunc)strcmp);
    for (const GList *link = names; link; link = link->next)
        call_host(hearing, g_hash_table_lookup(hearing->senders->hosts, link->data), unseen,
                  common);
    g_autoptr(GList) absent = g_list_sort(g_hash_table_get_keys(unseen), (GCompareFunc)strcmp);
    for (const GList *link = absent; link; link = link->next)
        call_unseen(hearing, link->data);
    publish(hearing, hearing->audit_case->findings);
    note_unused(hearing);
    g_ptr_array_sort(report->logs, by_name);
}
