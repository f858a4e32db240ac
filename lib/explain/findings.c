#include "explain/findings.h"

#include "format/bounds.h"

#define HOUR_SECONDS INT64_C(3600)

#define BREAK_IN "keep the files as they are, and compare them with a backup or a collector's copy"
#define REWOUND                                                                                    \
    "unless this is an old export, the host was restored or its keys were copied; keep the "       \
    "anchor and the last good export, and run 'quicklog init --replace' on the host"
#define ACCEPT "once you know the cause, list this finding's id in a file for --accept"

static const struct {
    const char *name;
    QlVerdict verdict;
    const char *hint;
} kinds[QL_KINDS] = {
    [QL_KIND_CHANGED] = {"changed", QL_TAMPERED, BREAK_IN},
    [QL_KIND_INSERTED] = {"inserted", QL_TAMPERED,
                          "only QuickLog may write to a sealed log; find out what else did"},
    [QL_KIND_MISSING] = {"missing", QL_TAMPERED, BREAK_IN},
    [QL_KIND_TRUNCATED] = {"truncated", QL_TAMPERED, BREAK_IN},
    [QL_KIND_MISSING_FILE] =
        {"missing-file", QL_TAMPERED,
         "if it was moved, give its directory as a PATH; if it has expired, give a later --since"},
    [QL_KIND_FOREIGN] = {"foreign", QL_TAMPERED, "find out who renamed or copied it"},
    [QL_KIND_SWAPPED] = {"swapped", QL_TAMPERED, "find out who renamed or copied it"},
    [QL_KIND_CONVERTED] = {"converted", QL_TAMPERED,
                           "copy the file again in binary mode, and do not save it from an editor"},
    [QL_KIND_LEDGER] = {"ledger", QL_TAMPERED,
                        "chains may be hidden; compare the ledger with an earlier export"},
    [QL_KIND_HEAD] = {"head", QL_TAMPERED,
                      "the end may have been cut off; compare with an earlier export"},
    [QL_KIND_TAGS] = {"tags", QL_TAMPERED, "compare the evidence with an earlier export"},
    [QL_KIND_PRUNED_EARLY] =
        {"pruned", QL_TAMPERED,
         "--since must not be earlier than the time given to 'quicklog prune'"},
    [QL_KIND_ROLLBACK] = {"rollback", QL_TAMPERED, REWOUND},
    [QL_KIND_FORKED] = {"forked", QL_TAMPERED, REWOUND},
    [QL_KIND_UNSEALED] = {"unsealed", QL_INCOMPLETE, "find out what wrote it; " ACCEPT},
    [QL_KIND_NO_EVIDENCE] =
        {"no-evidence", QL_INCOMPLETE,
         "run 'quicklog export' on the host, and give the result as --evidence"},
    [QL_KIND_OLDEST_MISSING] = {"oldest-missing", QL_INCOMPLETE,
                                "if it has expired, say how long logs are kept with --since"},
    [QL_KIND_POWER_LOSS] = {"power-loss", QL_INCOMPLETE,
                            "check that the host really crashed then; " ACCEPT},
    [QL_KIND_COPYTRUNCATE] = {"copytruncate", QL_INCOMPLETE,
                              "rotate by renaming, which loses nothing; " ACCEPT},
    [QL_KIND_DROPPED] = {"dropped", QL_INCOMPLETE, "flow control prevents drops; " ACCEPT},
    [QL_KIND_STALE] = {"stale", QL_INCOMPLETE, "take a new export, and check the host's clock"},
    [QL_KIND_HELD_BY_CLOCK] = {"clock-step", QL_INCOMPLETE,
                               "check that the clock really was stepped; " ACCEPT},
    [QL_KIND_PRUNED] = {"pruned", QL_INCOMPLETE,
                        "say how long logs are kept with a --since that has no pattern"},
    [QL_KIND_DAMAGED_STATE] =
        {"damaged-state", QL_INCOMPLETE,
         "find out what damaged it, then run 'quicklog init --replace' on the host"},
    [QL_KIND_LIMIT] = {"limit", QL_INCOMPLETE,
                       "move files that are not logs out of the way, or verify one log at a time"},
    [QL_KIND_UNSUPPORTED] = {"unsupported", QL_INCOMPLETE,
                             "verify with a later release of QuickLog"},
    [QL_KIND_UNNAMED] = {"unnamed", QL_INCOMPLETE,
                         "give the --host and --installation that 'quicklog init' printed on the "
                         "host that you mean"},
    [QL_KIND_UNREADABLE] = {"unreadable", QL_INCOMPLETE,
                            "no writer seals such a line, so find out who had the host's keys"},
    [QL_KIND_DELEGATED] = {"delegated", QL_INCOMPLETE,
                           "only the host's key can show that a log is whole"},
    [QL_KIND_CHALLENGE] = {"challenge", QL_INCOMPLETE,
                           "take a new export, and give 'quicklog export' the same --challenge"},
    [QL_KIND_TOO_OLD] = {"stale", QL_INCOMPLETE,
                         "take a new export, and check both clocks; for an export that was filed "
                         "away, say how old it may be with --max-age"},
    [QL_KIND_SILENCE] = {"silence", QL_INCOMPLETE,
                         "find out why no writer ran, or why the clock jumped; " ACCEPT},
    [QL_KIND_UNCONFIRMED] = {"unconfirmed", QL_INCOMPLETE,
                             "compare the log with the last good export; " ACCEPT},
    [QL_KIND_LEFT_OUT] = {"left-out", QL_INCOMPLETE,
                          "read that text yourself, as unproven, or give a later --since"},
    [QL_KIND_SILENT] = {"silent", QL_INCOMPLETE,
                        "look for later files, and check the host and its route; for an archive, "
                        "give --until; if the host is gone for good, " ACCEPT},
    [QL_KIND_SENDER_KILLED] =
        {"sender-killed", QL_INCOMPLETE,
         "check that the daemon really died then; a disk queue prevents the loss; " ACCEPT},
    [QL_KIND_MISSING_HOST] = {"missing-host", QL_INCOMPLETE,
                              "check the host and its route; if it is gone for good, take it off "
                              "the list, or give --until"},
    [QL_KIND_MISSING_STREAM] = {"missing-stream", QL_INCOMPLETE,
                                "give its files too; if it goes to another collector, " ACCEPT},
    [QL_KIND_UNEXPECTED_HOST] = {"unexpected-host", QL_INCOMPLETE,
                                 "find out who set it up, and add it to the list if it is yours"},
    [QL_KIND_IMPERSONATED] = {"impersonated", QL_INCOMPLETE,
                              "find out who sends messages under that name; " ACCEPT},
    [QL_KIND_UNREADABLE_FILE] = {"unreadable", QL_INCOMPLETE,
                                 "if it is being compressed, verify again; otherwise mend the "
                                 "cause, or restore the file from a backup"},
    [QL_KIND_LOOKALIKE] = {"lookalike", QL_INCOMPLETE,
                           "find out who sealed a log under that name; " ACCEPT},
    [QL_KIND_ADOPTED_MISSING] = {"adopted-missing", QL_INCOMPLETE,
                                 "if it was moved, give its directory as a PATH; " ACCEPT},
    [QL_KIND_DAEMON_STOPPED] = {"stopped", QL_INCOMPLETE,
                                "start the daemon, and check that it still seals; if it is meant "
                                "to be off, say for how long with --max-silence"},
    [QL_KIND_NO_LOGS] = {"no-logs", QL_INCOMPLETE,
                         "check that the daemon seals its logs, with 'quicklog status' on the "
                         "host, and that --since and --log leave some in the audit"},
    [QL_KIND_UNEXPLAINED] = {"unexplained", QL_INCOMPLETE,
                             "keep the evidence as it is, and report this as a bug of QuickLog"},
    [QL_KIND_REORDERED] = {"reordered", QL_INTACT},
    [QL_KIND_DUPLICATE] = {"duplicate", QL_INTACT},
    [QL_KIND_STOPPED] = {"stopped", QL_INTACT},
    [QL_KIND_RELAYED] = {"relayed", QL_INTACT},
    [QL_KIND_UNUSED] = {"unused", QL_INTACT},
    [QL_KIND_ADOPTED] = {"adopted", QL_INTACT},
    [QL_KIND_EXPIRED] = {"expired", QL_INTACT},
    [QL_KIND_PENDING] = {"pending", QL_INTACT},
    [QL_KIND_LATER] = {"later", QL_INTACT},
    [QL_KIND_COPY] = {"copy", QL_INTACT},
    [QL_KIND_UNUSUAL_NAME] = {"unusual-name", QL_INTACT},
    [QL_KIND_NOT_COVERED] = {"not-covered", QL_INTACT},
    [QL_KIND_CLOCK_STEP] = {"clock-step", QL_INTACT},
    [QL_KIND_PAUSE] = {"pause", QL_INTACT},
    [QL_KIND_ENCRYPTED] = {"encrypted", QL_INTACT},
    [QL_KIND_UNFINISHED] = {"unfinished", QL_INTACT},
    [QL_KIND_NARROWED] = {"narrowed", QL_INTACT},
    [QL_KIND_ANCHOR] = {"anchor", QL_INTACT},
    [QL_KIND_EDGE] = {"edge", QL_INTACT},
};

typedef struct {
    QlFinding finding;
    QlIdText id;
    guint64 folded;
    const QlLoss *loss;
} Entry;

struct QlFindings {
    const char *installation;
    GPtrArray *entries;
    guint16 counts[QL_KINDS];
    guint16 last[QL_KINDS];
};

QlVerdict ql_kind_verdict(QlKind kind)
{
    return kinds[kind].verdict;
}

QlCounted ql_counted(guint64 count, const char *one, const char *many)
{
    QlCounted counted;
    g_snprintf(counted.text, sizeof counted.text, "%" G_GUINT64_FORMAT " %s", count,
               ql_plural(count, one, many));
    return counted;
}

QlCounted ql_counted_duration(gint64 seconds)
{
    if (seconds >= 2 * QL_DAY_SECONDS)
        return ql_counted((guint64)(seconds / QL_DAY_SECONDS), "day", "days");
    if (seconds >= 3 * HOUR_SECONDS)
        return ql_counted((guint64)(seconds / HOUR_SECONDS), "hour", "hours");
    return seconds >= 600 ? ql_counted((guint64)seconds / 60, "minute", "minutes")
                          : ql_counted((guint64)seconds, "second", "seconds");
}

void ql_finding_free(QlFinding *finding)
{
    g_free((char *)finding->id);
    g_free((char *)finding->log);
    g_free((char *)finding->file);
    g_free((char *)finding->message);
    g_clear_pointer(&finding->lines, g_ptr_array_unref);
    g_free(finding);
}

QlFindings *ql_findings_new(const char *installation)
{
    QlFindings *findings = g_new0(QlFindings, 1);
    findings->installation = installation;
    findings->entries = g_ptr_array_new_with_free_func((GDestroyNotify)ql_finding_free);
    return findings;
}

void ql_findings_free(QlFindings *findings)
{
    g_ptr_array_unref(findings->entries);
    g_free(findings);
}

void ql_findings_clear(QlFindings *findings)
{
    g_ptr_array_set_size(findings->entries, 0);
    memset(findings->counts, 0, sizeof findings->counts);
}

bool ql_findings_are_notes(const QlFindings *findings)
{
    for (QlKind kind = 0; kind < QL_KINDS; kind++)
        if (findings->counts[kind] > 0 && kinds[kind].verdict != QL_INTACT)
            return false;
    return true;
}

static QlIdText id_after(const char *scope, const QlDraftFinding *draft)
{
    return ql_id_of(scope, kinds[draft->kind].name, draft->identity ? draft->identity : "",
                    draft->log);
}

static gint64 time_or_none(gint64 time)
{
    return time > 0 ? time : QL_NO_TIME;
}

static void fold(Entry *entry, const QlDraftFinding *draft)
{
    QlFinding *finding = &entry->finding;
    entry->id = id_after(entry->id.text, draft);
    finding->entries += draft->entries;
    finding->before = time_or_none(draft->before);
    if (finding->line > 0 && g_strcmp0(finding->file, draft->file) == 0)
        finding->last_line = MAX(finding->last_line, MAX(draft->line, draft->last_line));
    entry->folded++;
}

/* One with a loss of its own is not folded, since that could not be accepted unseen. */
static Entry *last_of_many(const QlFindings *findings, const QlDraftFinding *draft)
{
    if (findings->counts[draft->kind] < QL_MOST_OF_A_KIND)
        return NULL;
    Entry *last = findings->entries->pdata[findings->last[draft->kind]];
    return last->loss == draft->loss ? last : NULL;
}

void ql_findings_add(QlFindings *findings, const QlDraftFinding *draft, const char *format, ...)
{
    QlKind kind = draft->kind;
    Entry *last = last_of_many(findings, draft);
    if (last) {
        fold(last, draft);
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    Entry *entry = g_new0(Entry, 1);
    entry->id = id_after(findings->installation, draft);
    entry->loss = draft->loss;
    entry->finding = (QlFinding){
        .verdict = kinds[kind].verdict,
        .kind = kinds[kind].name,
        .log = g_strdup(draft->log),
        .file = g_strdup(draft->file),
        .line = draft->line,
        .last_line = MAX(draft->line, draft->last_line),
        .entries = draft->entries,
        .after = time_or_none(draft->after),
        .before = time_or_none(draft->before),
        .message = g_strdup_vprintf(format, arguments),
        .hint = draft->hint ? draft->hint : kinds[kind].hint,
    };
    va_end(arguments);
    findings->counts[kind]++;
    findings->last[kind] = (guint16)findings->entries->len;
    g_ptr_array_add(findings->entries, entry);
}

static void reword(QlFinding *finding, char *message)
{
    g_free((char *)finding->message);
    finding->message = message;
}

static void publish(Entry *entry, QlReport *report)
{
    QlFinding *finding = &entry->finding;
    if (entry->folded > 0)
        reword(finding, g_strdup_printf("%s; and %" G_GUINT64_FORMAT " more like it",
                                        finding->message, entry->folded));
    if (finding->verdict != QL_INCOMPLETE || entry->loss)
        finding->id = g_strdup(entry->loss ? entry->loss->id.text : entry->id.text);
    if (finding->verdict == QL_INCOMPLETE && entry->loss && entry->loss->is_accepted) {
        finding->verdict = QL_INTACT;
        finding->is_accepted = TRUE;
        finding->hint = NULL;
        reword(finding, g_strconcat("accepted: ", finding->message, NULL));
    }
    g_ptr_array_add(finding->verdict == QL_INTACT ? report->notes : report->findings, finding);
}

QlVerdict ql_findings_publish(QlFindings *findings, QlReport *report)
{
    QlVerdict verdict = QL_INTACT;
    gsize count;
    g_autofree Entry **entries = (Entry **)g_ptr_array_steal(findings->entries, &count);
    ql_findings_clear(findings);
    for (gsize i = 0; i < count; i++) {
        if (entries[i]->loss && entries[i]->loss->has_expired) {
            ql_finding_free(&entries[i]->finding);
            continue;
        }
        publish(entries[i], report);
        verdict = ql_verdict_worse(verdict, entries[i]->finding.verdict);
    }
    return verdict;
}
