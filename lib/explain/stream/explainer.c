#include "explain/stream/explainer.h"

#include "explain/stream/describe.h"
#include "explain/stream/detail.h"
#include "io/listing.h"

/* What is said of one stream, of one host, or of the files as a whole. */
typedef struct {
    QlFindings *findings;
    QlVerdict published;
    guint64 pauses;
    gint64 pause_from, pause_to; /* the longest */
} Subject;

struct QlStreamExplainer {
    const QlStreamRules *rules;
    const GPtrArray *files;
    GHashTable *subjects;   /* by QlReceivedStream or QlHost, or by NULL */
    QlStreamDetail *detail; /* NULL unless the audit asks for it */
};

static void free_subject(gpointer subject)
{
    ql_findings_free(((Subject *)subject)->findings);
    g_free(subject);
}

/* Made if there is none. */
static Subject *subject_of(QlStreamExplainer *explainer, gconstpointer key)
{
    Subject *subject = g_hash_table_lookup(explainer->subjects, key);
    if (subject)
        return subject;
    subject = g_new(Subject, 1);
    *subject = (Subject){ql_findings_new(key ? QL_STREAM_SCOPE : ql_rules_scope(explainer->rules))};
    g_hash_table_insert(explainer->subjects, (gpointer)key, subject);
    return subject;
}

static void on_restart(gpointer data)
{
    QlStreamExplainer *explainer = data;
    g_hash_table_remove_all(explainer->subjects);
    if (explainer->detail)
        ql_detail_rewind(explainer->detail);
}

static void add_pause(Subject *subject, gint64 from, gint64 to)
{
    if (subject->pauses++ == 0 || to - from > subject->pause_to - subject->pause_from) {
        subject->pause_from = from;
        subject->pause_to = to;
    }
}

static void on_event(gpointer data, const QlStreamEvent *event)
{
    QlStreamExplainer *explainer = data;
    Subject *subject =
        subject_of(explainer, event->stream ? (gconstpointer)event->stream : event->host);
    if (event->kind == QL_SEEN_PAUSE) {
        add_pause(subject, event->after, event->before);
        return;
    }
    QlDraftFinding draft;
    g_autofree char *message = ql_stream_event_describe(event, &draft);
    if (event->host)
        draft.log = event->stream ? event->stream->title : event->host->name;
    if (event->from) {
        guint file = ql_where_file(event->from);
        draft.file = ((QlListed *)explainer->files->pdata[file])->path;
        draft.line = ql_where_line(event->from);
        draft.last_line = ql_where_file(event->to) == file ? ql_where_line(event->to) : draft.line;
    }
    ql_findings_add(subject->findings, &draft, "%s", message);
}

static void on_read(gpointer data, QlSpan text, QlWhere where)
{
    const QlStreamExplainer *explainer = data;
    const QlListed *file = explainer->files->pdata[ql_where_file(where)];
    ql_detail_read(explainer->detail, text, file->path, ql_where_line(where));
}

static void on_checked(gpointer data, const QlSenders *senders, const QlMessage *message,
                       const QlMessageCheck *checked)
{
    ql_detail_checked(((QlStreamExplainer *)data)->detail, senders, message, checked);
}

static void on_proven(gpointer data, const QlReceivedChain *chain, const QlSettled *settled)
{
    ql_detail_proven(((QlStreamExplainer *)data)->detail, chain, settled);
}

QlStreamExplainer *ql_stream_explainer_new(QlStreamRules *rules, const GPtrArray *files,
                                           bool wants_detail)
{
    QlStreamExplainer *explainer = g_new(QlStreamExplainer, 1);
    *explainer =
        (QlStreamExplainer){rules, files, g_hash_table_new_full(NULL, NULL, NULL, free_subject),
                            wants_detail ? ql_detail_new(rules->since, rules->until) : NULL};
    rules->observer = wants_detail ? (QlStreamObserver){explainer, on_restart, on_event,
                                                        on_read,   on_checked, on_proven}
                                   : (QlStreamObserver){explainer, on_restart, on_event};
    return explainer;
}

void ql_stream_explainer_free(QlStreamExplainer *explainer)
{
    g_hash_table_unref(explainer->subjects);
    g_clear_pointer(&explainer->detail, ql_detail_free);
    g_free(explainer);
}

static void note_messages(const Subject *subject, const QlReceivedStream *stream, QlKind kind,
                          guint64 count, const char *what)
{
    if (count > 0)
        ql_findings_add(subject->findings, &(QlDraftFinding){kind, stream->title}, "%s %s",
                        ql_counted(count, "message", "messages").text, what);
}

static void add_notes(const Subject *subject, const QlReceivedStream *stream)
{
    guint64 reordered = 0;
    guint64 duplicates = 0;
    for (guint i = 0; i < stream->chains->len; i++) {
        reordered += ql_received_chain(stream, i)->facts.reordered;
        duplicates += ql_received_chain(stream, i)->facts.duplicates;
    }
    note_messages(subject, stream, QL_KIND_REORDERED, reordered,
                  "came after later ones; the numbers in the seals give the true order");
    note_messages(subject, stream, QL_KIND_DUPLICATE, duplicates, "came again, unchanged");
    note_messages(subject, stream, QL_KIND_RELAYED, stream->facts.relayed,
                  "named other hosts, and only this one vouches for that");
    if (subject->pauses > 0)
        ql_findings_add(subject->findings,
                        &(QlDraftFinding){QL_KIND_PAUSE, stream->title,
                                          .after = subject->pause_from,
                                          .before = subject->pause_to},
                        "the metronome had %s, the longest of %" G_GINT64_FORMAT " seconds",
                        ql_counted(subject->pauses, "pause", "pauses").text,
                        subject->pause_to - subject->pause_from);
}

/* Returns the verdict of all that it has published, now and before. */
static QlVerdict publish(Subject *subject, QlReport *report)
{
    subject->published =
        ql_verdict_worse(subject->published, ql_findings_publish(subject->findings, report));
    return subject->published;
}

static QlVerdict explain_absent(const QlKey *key, const char *entry, QlReport *report)
{
    g_autofree char *host = g_strndup(entry, strcspn(entry, " "));
    const char *installation = entry + strlen(host);
    g_autoptr(QlFindings) findings = ql_findings_new(QL_STREAM_SCOPE);
    bool is_covered = !ql_key_host(key) || g_ascii_strcasecmp(host, ql_key_host(key)) == 0;
    QlDraftFinding draft = {QL_KIND_MISSING_HOST, host};
    if (*installation)
        draft.hint = "check the host and its route, or give --until; if you know that this "
                     "installation ended before the window, take it off the list";
    ql_findings_add(findings, &draft,
                    is_covered ? "these files prove nothing recent of this host%s%s"
                               : "this host%s%s is expected, but the key is not for it",
                    *installation ? "'s installation" : "", installation);
    return ql_findings_publish(findings, report);
}

QlVerdict ql_stream_explain_result(QlStreamExplainer *explainer, const QlStreamResult *result,
                                   QlLogResult *log, QlReport *report)
{
    if (result->absent)
        return explain_absent(explainer->rules->key, result->absent, report);
    QlVerdict verdict = publish(subject_of(explainer, result->host), report);
    if (!result->stream)
        return verdict;
    Subject *subject = subject_of(explainer, result->stream);
    if (result->stream->facts.is_checked)
        add_notes(subject, result->stream);
    if (explainer->detail)
        ql_detail_publish(explainer->detail, result->stream, log);
    return ql_verdict_worse(verdict, publish(subject, report));
}

/* The files, cut back to what they were when a silence was accepted, would pass again. */
static void note_unused(QlFindings *findings, GHashTable *accepted, const GPtrArray *notes)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < notes->len; i++) {
        const QlFinding *note = notes->pdata[i];
        if (note->is_accepted)
            g_hash_table_add(used, (gpointer)note->id);
    }
    g_autoptr(GList) ids = g_list_sort(g_hash_table_get_keys(accepted), (GCompareFunc)strcmp);
    for (const GList *link = ids; link; link = link->next)
        if (!g_hash_table_contains(used, link->data))
            ql_findings_add(findings, &(QlDraftFinding){QL_KIND_UNUSED},
                            "the accepted id %s matches no finding; if it was of a silence, take "
                            "it out, or the files could be cut back to there unseen",
                            (const char *)link->data);
}

bool ql_stream_explain_rest(QlStreamExplainer *explainer, QlReport *report)
{
    Subject *rest = subject_of(explainer, NULL);
    publish(rest, report);
    note_unused(rest->findings, explainer->rules->accepted, report->notes);
    publish(rest, report);
    return explainer->detail && ql_detail_want_lines(explainer->detail, report);
}

void ql_stream_explain_lines(const QlStreamExplainer *explainer, bool is_settled)
{
    ql_detail_confirm_lines(explainer->detail, is_settled);
}
