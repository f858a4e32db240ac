/* Whether the export is this host's and current: replays, old keys, a stopped logger, and a host
 * that seals nothing. An export holds all that it proves; the other models show that. */
#include "snapshot-verifier.pml"

#define LAST_DAY 3
#define ENTRIES 2

/* The live state, as an export made now would show it, and one that the intruder has kept. */
Export host, kept;
byte synced;
bool is_running;

/* A life has either a daemon, or crashes, old keys and an anchor. Neither bears on the other. */
bool has_daemon;

/* The truth. */
byte sealed_on[ENTRIES], sealed_early, audited;
byte daemon_last_ran = NONE; /* if a daemon with a metronome has sealed */
bool is_broken_in, has_old_keys, has_faked_beat, has_crashed;

inline copy(to, from)
{
    to.has_evidence = from.has_evidence;
    to.is_of_this_host = from.is_of_this_host;
    to.has_metronome = from.has_metronome;
    to.answers_challenge = false;
    to.time = from.time;
    to.entries = from.entries;
    to.history = from.history;
    to.beat = from.beat;
    to.last_sealed = from.last_sealed
}

inline seal()
{
    host.history = host.history | is_broken_in << host.entries;
    when(!is_broken_in, sealed_on[host.entries] = today; sealed_early++);
    host.entries++;
    host.last_sealed = today
}

inline daemon_seals()
{
    when(!is_running && ON(DAEMON_BEATS_FIRST), host.beat = today);
    is_running = true;
    when(host.has_metronome, daemon_last_ran = today);
    seal()
}

inline pass_day()
{
    today++;
    host.time = today;
    when(is_running && host.has_metronome, host.beat = today; daemon_last_ran = today)
}

inline crash()
{
    do
    :: host.entries > synced -> host.entries--; sealed_on[host.entries] = 0
    :: else -> break
    od;
    sealed_early = synced;
    host.last_sealed = (synced > 0 -> sealed_on[synced - 1] : 0);
    has_crashed = true
}

inline take_snapshot()
{
    when(!has_daemon && ON(SNAPSHOT_SYNCS), synced = host.entries)
}

inline host_step()
{
    if
    :: d_step { today < LAST_DAY -> pass_day() }
    :: d_step { has_daemon && host.entries < ENTRIES -> daemon_seals() }
    :: d_step { host.entries < ENTRIES -> seal(); when(!ON(ONLY_DAEMONS_COUNT), host.beat = today) }
    :: is_running = false
    :: d_step { !has_daemon && !is_broken_in && !has_crashed -> crash() }
    :: d_step { host.beat + 2 < window_start && !ON(PRUNE_KEEPS_LAST_BEAT) -> host.beat = NONE }
    :: d_step { !kept.has_evidence -> take_snapshot(); copy(kept, host) }
    fi
}

/* Going back to the kept state takes a backup with its keys. Only the anchor shows it. */
inline intruder_step()
{
    if
    :: is_broken_in = true
    :: d_step { is_broken_in && has_daemon -> host.beat = today; has_faked_beat = true }
    :: d_step { is_broken_in && !has_daemon && kept.has_evidence ->
                copy(host, kept); host.time = today; has_old_keys = true }
    fi
}

/* The entries from before the break-in that the export has, from the first. */
hidden byte shown_true;
hidden byte logger_is_running, something_is_sealed;
bool is_true_evidence;

#define is_daemon_down(days) (daemon_last_ran != NONE && today - daemon_last_ran > days)
#define is_anything_in_window (host.entries > 0 && host.last_sealed >= window_start)

inline check()
{
    shown_true = 0;
    do
    :: is_true_evidence && shown_true < export.entries && !HAS(export.history, shown_true) ->
       shown_true++
    :: else -> break
    od;
    require(sealed_text_is_kept, shown_true >= audited);
    when(shown_true < sealed_early && !has_old_keys,
         require(report_is_current, !has_challenged && today - sealed_on[shown_true] <= 1));
    require(logger_is_running, has_faked_beat || !is_daemon_down(2 - has_challenged));
    require(something_is_sealed, is_anything_in_window || has_old_keys)
}

inline present_export()
{
    if
    :: d_step { take_snapshot(); copy(export, host); export.answers_challenge = true;
                is_true_evidence = true }
    :: d_step { is_broken_in && kept.has_evidence -> copy(export, kept); is_true_evidence = true }
    /* A flawless history, of another host or with no ledger behind it. */
    :: d_step { is_broken_in -> copy(export, host); export.is_of_this_host = false }
    :: d_step { is_broken_in -> copy(export, host); export.has_evidence = false }
    fi
}

Export nothing;

inline audit()
{
    atomic {
        if :: has_challenged = true :: skip fi;
        present_export();
        d_step {
            verify();
            when(verdict == INTACT, check());
            when(!is_broken_in, check_honest_host(is_daemon_down(1) || !is_anything_in_window));
            when(!has_daemon && verdict != TAMPERED && is_true_evidence, update_anchor();
                 when(!is_broken_in, audited = export.entries));
            copy(export, nothing);
            has_challenged = false;
            is_true_evidence = false
        }
    }
}

init
{
    atomic {
        start_model();
        if :: window_days = 1 :: window_days = LAST_DAY + 1 fi;
        if :: has_daemon = true; host.has_metronome = true :: has_daemon = true :: skip fi;
        host.has_evidence = true;
        host.is_of_this_host = true;
        host.beat = NONE
    }
    do
    :: audit()
    :: intruder_step()
    :: host_step()
    od
}
