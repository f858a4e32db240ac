#include "explain/flaws.h"

#include "format/clock.h"

#define NUMBER "%" G_GUINT64_FORMAT

/* `words` is the whole message, or its end where the kind's group has a start in common. */
static const struct {
    QlKind kind;
    const char *words, *hint;
} flaws[QL_FLAW_KINDS] = {
    [QL_FLAW_FAR_VOLUME] = {QL_KIND_LEDGER},
    [QL_FLAW_ABSENT_VOLUMES] = {QL_KIND_LEDGER},
    [QL_FLAW_DAMAGED_VOLUME] = {QL_KIND_LEDGER, ""},
    [QL_FLAW_VOLUME_OF_DAMAGED_STATE] = {QL_KIND_DAMAGED_STATE, ""},
    [QL_FLAW_CUT_VOLUME] = {QL_KIND_POWER_LOSS, ", which the host puts down to a power loss"},
    [QL_FLAW_PRUNED] = {QL_KIND_PRUNED, ""},
    [QL_FLAW_PRUNED_EARLY] = {QL_KIND_PRUNED_EARLY, ", though its chains may lie in the window"},
    [QL_FLAW_PRUNED_BY_CLOCK] = {QL_KIND_HELD_BY_CLOCK,
                                 ", which a forward step of the clock keeps in the window"},
    [QL_FLAW_OTHER_HOST] = {QL_KIND_LEDGER, "names another host or installation"},
    [QL_FLAW_OPENED_TWICE] = {QL_KIND_LEDGER, "opens a chain for the second time"},
    [QL_FLAW_FALSE_ADOPTION] =
        {QL_KIND_LEDGER,
         "adopts a file, which only a log's first chain may, and only as it has announced"},
    [QL_FLAW_LATER_RECORD] = {QL_KIND_UNSUPPORTED, "was written by a later release"},
    [QL_FLAW_LATER_CLOSE] = {QL_KIND_UNSUPPORTED, "has a close of an unknown form"},
    [QL_FLAW_LATER_SNAPSHOT] = {QL_KIND_UNSUPPORTED, "the snapshot was made by a later release"},
    [QL_FLAW_NO_HEAD] =
        {QL_KIND_HEAD,
         "the evidence has no head for the ledger, so nothing shows where the ledger ends"},
    [QL_FLAW_HEAD_OF_OTHER_VOLUME] = {QL_KIND_HEAD,
                                      "the ledger's head is not that of its last volume"},
    [QL_FLAW_FORGED_HEAD] = {QL_KIND_HEAD, "the ledger's head is not authentic"},
    [QL_FLAW_OLD_HEAD] = {QL_KIND_HEAD, "the ledger's head is older than its last record"},
    [QL_FLAW_HEAD_OF_OTHER_SNAPSHOT] = {QL_KIND_HEAD},
    [QL_FLAW_STRAY_HEADS] = {QL_KIND_HEAD},
    [QL_FLAW_DAMAGED_STATE] =
        {QL_KIND_DAMAGED_STATE,
         "the host has lost the ledger's key, so nothing shows where the ledger ends"},
    [QL_FLAW_UNPROVEN_RESTART] = {QL_KIND_NO_EVIDENCE,
                                  "the ledger's head claims a power loss but cannot be proven, so "
                                  "nothing shows where the ledger ends",
                                  "start a writer on the host, and then take a new export"},
    [QL_FLAW_VOLUME_GONE] = {QL_KIND_ROLLBACK, "it is gone"},
    [QL_FLAW_VOLUME_UNPRUNED] = {QL_KIND_ROLLBACK, "it had been pruned, and is back"},
    [QL_FLAW_VOLUME_ROLLED_BACK] = {QL_KIND_ROLLBACK, "it now ends before the last of them"},
    [QL_FLAW_VOLUME_FORKED] = {QL_KIND_FORKED, "it now has others in their place"},
    [QL_FLAW_CHAIN_ROLLED_BACK] = {QL_KIND_ROLLBACK, "it now ends before the last of them"},
    [QL_FLAW_CHAIN_FORKED] = {QL_KIND_FORKED,
                              "it now has other text, or other times, in their place"},
    [QL_FLAW_UNCONFIRMED] = {QL_KIND_UNCONFIRMED,
                             "part of that is lost, so the rest cannot be compared"},
    [QL_FLAW_UNNAMED] = {QL_KIND_UNNAMED},
    [QL_FLAW_CHALLENGE] = {QL_KIND_CHALLENGE},
    [QL_FLAW_TOO_OLD] = {QL_KIND_TOO_OLD},
    [QL_FLAW_BEFORE_WINDOW] = {QL_KIND_STALE},
    [QL_FLAW_STOPPED] = {QL_KIND_DAEMON_STOPPED},
    [QL_FLAW_SILENCE] = {QL_KIND_SILENCE},
    [QL_FLAW_NO_LOGS] = {QL_KIND_NO_LOGS},
    [QL_FLAW_DROPPED] = {QL_KIND_DROPPED},
    [QL_FLAW_LOOKALIKE] = {QL_KIND_LOOKALIKE},
    [QL_FLAW_ADOPTED_MISSING] = {QL_KIND_ADOPTED_MISSING},
};

/* Each of these returns NULL for a flaw that is not of its group. */

static char *describe_ledger(const QlFlaw *flaw, const char *words)
{
    switch (flaw->kind) {
    case QL_FLAW_FAR_VOLUME:
        return g_strdup_printf("the ledger has a volume " NUMBER ", far beyond the others",
                               flaw->volume);
    case QL_FLAW_ABSENT_VOLUMES:
        return g_strdup_printf("the ledger lacks %s, from number " NUMBER,
                               ql_counted(flaw->count, "volume", "volumes").text, flaw->volume);
    case QL_FLAW_DAMAGED_VOLUME:
    case QL_FLAW_VOLUME_OF_DAMAGED_STATE:
    case QL_FLAW_CUT_VOLUME:
        return g_strdup_printf("ledger volume " NUMBER " %s record " NUMBER "%s", flaw->volume,
                               flaw->record > flaw->count ? "lacks everything from"
                                                          : "is damaged from",
                               flaw->record, words);
    case QL_FLAW_PRUNED:
    case QL_FLAW_PRUNED_EARLY:
    case QL_FLAW_PRUNED_BY_CLOCK:
        return g_strdup_printf("the ledger is pruned up to volume " NUMBER "%s", flaw->volume,
                               words);
    case QL_FLAW_HEAD_OF_OTHER_SNAPSHOT:
        return g_strdup_printf("the head of chain %s belongs to another snapshot",
                               ql_id_text(&flaw->chain->id).text);
    case QL_FLAW_STRAY_HEADS:
        return g_strdup_printf(
            "the snapshot has %s",
            ql_counted(flaw->count, "line that is not a head", "lines that are not heads").text);
    default:
        return flaw->record > 0
                   ? g_strdup_printf("record " NUMBER " of ledger volume " NUMBER " %s",
                                     flaw->record, flaw->volume, words)
                   : NULL;
    }
}

static char *describe_anchor(const QlFlaw *flaw, const char *words)
{
    QlKind kind = flaws[flaw->kind].kind;
    if (kind != QL_KIND_ROLLBACK && kind != QL_KIND_FORKED && kind != QL_KIND_UNCONFIRMED)
        return NULL;
    if (flaw->chain)
        return g_strdup_printf("an earlier audit proved %s of chain %s, but %s",
                               ql_counted(flaw->count, "entry", "entries").text,
                               ql_id_text(&flaw->chain->id).text, words);
    return g_strdup_printf("an earlier audit proved %s of ledger volume " NUMBER ", but %s",
                           ql_counted(flaw->count, "record", "records").text, flaw->volume, words);
}

static char *describe_age(const QlFlaw *flaw)
{
    gint64 now = ql_clock_now();
    if (flaw->after == QL_NO_TIME)
        return g_strdup("no snapshot is proven, so it has no age");
    return g_strdup_printf("the snapshot is %s %s; the limit is %s",
                           ql_counted_duration(ql_clock_distance(flaw->after, now)).text,
                           flaw->after < now ? "old" : "ahead of this machine's clock",
                           ql_counted_duration(flaw->limit).text);
}

static char *describe_window(const QlFlaw *flaw)
{
    g_autofree char *taken = ql_time_format(flaw->after);
    g_autofree char *start = ql_time_format(flaw->limit);
    return g_strdup_printf("the snapshot of %s is older than the window, which starts at %s", taken,
                           start);
}

static char *describe_host(const QlFlaw *flaw, const QlFlawContext *context)
{
    switch (flaw->kind) {
    case QL_FLAW_UNNAMED:
        return g_strdup_printf("the evidence is from host %s, installation %s, but nothing says "
                               "that this is the one expected",
                               ql_key_host(context->key), ql_key_installation(context->key));
    case QL_FLAW_CHALLENGE:
        return g_strdup_printf("%s, so it may be an old one played again",
                               context->challenge ? "the snapshot answers another challenge"
                                                  : "no proven snapshot answers a challenge");
    case QL_FLAW_TOO_OLD:
        return describe_age(flaw);
    case QL_FLAW_BEFORE_WINDOW:
        return describe_window(flaw);
    case QL_FLAW_STOPPED:
        return g_strdup_printf("a daemon has sealed on this host, but none has run for %s",
                               ql_counted_duration(flaw->before - flaw->after).text);
    case QL_FLAW_SILENCE:
        return g_strdup_printf("the host's ledger is silent for %s; the limit is %s",
                               ql_counted_duration((gint64)flaw->count).text,
                               ql_counted_duration(flaw->limit).text);
    case QL_FLAW_NO_LOGS:
        if (flaw->count == 0 && flaw->limit > 0)
            return g_strdup(
                "none of the host's logs was asked for, so nothing is proven about them");
        return g_strdup(flaw->count > 0
                            ? "no log has anything in the window, so nothing is proven about it"
                            : "no log is sealed on this host");
    default:
        return NULL;
    }
}

static char *describe_drops(const QlFlaw *flaw)
{
    g_autofree char *more =
        flaw->count > 0 ? g_strdup_printf(", and " NUMBER " more before the window", flaw->count)
                        : NULL;
    return g_strdup_printf("the host dropped %s that it could not write%s",
                           ql_counted(flaw->entries, "message", "messages").text, more ? more : "");
}

static char *describe_log(const QlFlaw *flaw)
{
    switch (flaw->kind) {
    case QL_FLAW_DROPPED:
        return describe_drops(flaw);
    case QL_FLAW_LOOKALIKE:
        return g_strdup_printf("it is a log of its own, but its files are named as rotations of %s",
                               flaw->older->name);
    case QL_FLAW_ADOPTED_MISSING:
        return g_strdup_printf("a rotated file of %s from before sealing is gone or changed, "
                               "though an older one is here",
                               ql_counted(flaw->count, "byte", "bytes").text);
    default:
        return NULL;
    }
}

void ql_explain_flaw(const QlFlaw *flaw, QlFlawContext context, QlFindings *findings)
{
    const char *words = flaws[flaw->kind].words;
    g_autofree char *message = describe_ledger(flaw, words);
    message = message ? message : describe_anchor(flaw, words);
    message = message ? message : describe_host(flaw, &context);
    message = message ? message : describe_log(flaw);
    g_autofree char *identity =
        g_strdup_printf("%u " NUMBER " " NUMBER " %s", flaw->kind, flaw->volume, flaw->record,
                        flaw->chain ? ql_id_text(&flaw->chain->id).text : "");
    ql_findings_add(findings,
                    &(QlDraftFinding){flaws[flaw->kind].kind, flaw->log ? flaw->log->name : NULL,
                                      context.file, .entries = flaw->entries, .after = flaw->after,
                                      .before = flaw->before, .identity = identity,
                                      .hint = flaws[flaw->kind].hint, .loss = flaw->loss},
                    "%s", message ? message : words);
}
