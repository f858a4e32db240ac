/* The verifier of the snapshot model, and all that it sees. */
#include "common.pml"

/* Each rule, and what goes wrong without it. */
#define NAMED_INSTALLATION 1     /* false intact */
#define NEEDS_EVIDENCE 2         /* false intact */
#define STALE_AFTER_A_DAY 3      /* false intact */
#define CHALLENGE 4              /* false intact */
#define ANCHOR_ROLLBACK 5        /* false intact */
#define ANCHOR_FORK 6            /* false intact */
#define STOPPED_DAEMON 7         /* false intact */
#define DAEMON_BEATS_FIRST 8     /* false intact */
#define PRUNE_KEEPS_LAST_BEAT 9  /* false intact */
#define NO_LOGS 10               /* false intact */
#define ONLY_DAEMONS_COUNT 11    /* false intact */
#define METRONOME_0_IS_EXEMPT 12 /* false alarm */
#define SNAPSHOT_SYNCS 13        /* false alarm */

/* What an export proves. `history` has a bit for each entry, 1 if the intruder sealed it. `beat` is
 * the day of the last beat that says `daemon=1`, and `last_sealed` that of the last entry. */
typedef Export {
    bool has_evidence, is_of_this_host, has_metronome, answers_challenge;
    byte time, entries, history, beat, last_sealed
}
Export export;

/* The auditor's. Times are in days. */
byte today, window_days;
bool has_challenged;
byte anchor_entries, anchor_history;
#define window_start (today + 1 - window_days)

#define common_entries MIN(anchor_entries, export.entries)

inline verify()
{
    start_audit();
    when(!export.is_of_this_host && ON(NAMED_INSTALLATION), report(INCOMPLETE));
    when(!export.has_evidence && ON(NEEDS_EVIDENCE), report(INCOMPLETE));
    when(has_challenged && !export.answers_challenge && ON(CHALLENGE), report(INCOMPLETE));
    when(!has_challenged && today - export.time > 1 && ON(STALE_AFTER_A_DAY), report(INCOMPLETE));
    when(export.time < window_start, report(INCOMPLETE));
    when(export.entries < anchor_entries && ON(ANCHOR_ROLLBACK), report(TAMPERED));
    when((export.history ^ anchor_history) & (BIT(common_entries) - 1) && ON(ANCHOR_FORK),
         report(TAMPERED));
    when(export.beat != NONE && (export.has_metronome || !ON(METRONOME_0_IS_EXEMPT)) &&
         export.time - export.beat > 1 && ON(STOPPED_DAEMON), report(INCOMPLETE));
    when((export.entries == 0 || export.last_sealed < window_start) && ON(NO_LOGS),
         report(INCOMPLETE))
}

inline update_anchor()
{
    anchor_entries = export.entries;
    anchor_history = export.history
}
