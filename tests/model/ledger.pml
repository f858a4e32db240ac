/* The ledger: volumes, endings, ledger time, expiry, pruning and declared crashes. There is one
 * log, and each chain has a file of its own. The model follows one entry, sealed at any step before
 * the break-in; other entries would only add beats, and the host may beat at any time. */
#include "ledger-verifier.pml"

#ifndef MOVES
#define MOVES 2
#endif
#ifndef WRITES
#define WRITES 4
#endif
#define LAST_DAY 3

/* The live state. Its keys make records at this position, and the ending of this chain. */
byte key_volume, key_position, live_chain = NONE;
byte chains, chain_opened, last_record_time;

/* The truth about the entry. */
byte entry_chain = NONE, entry_time, entry_volume, records_before_entry;
bool is_shown_lost;

bool has_crashed, has_unaccepted_crash, has_accepted;
byte writes, moves;
byte a, b; /* the choices of one step */

#define is_broken_in (moves > 0)
#define is_sealed (entry_chain != NONE)
#define is_in_window (is_sealed && entry_time >= window_start)
#define has_room(records) (key_position + (records) < POSITIONS)
#define has_next_volume (key_volume + 1 < VOLUMES)
#define is_volume_fresh (today - record(key_volume, 0).time <= 1 || !ON(VOLUME_DAY_LIMIT))
#define is_chain_fresh (today - chain_opened <= 1 || !ON(CHAIN_DAY_LIMIT))

inline put(r, new_kind, new_time, new_chain)
{
    r.kind = new_kind;
    r.time = new_time;
    r.chain = new_chain
}

inline append(new_kind, new_time, new_chain)
{
    last_record_time = new_time;
    put(record(key_volume, key_position), new_kind, last_record_time, new_chain);
    key_position++;
    head_volume = key_volume;
    head_position = key_position
}

inline start_volume(new_kind, new_time)
{
    key_volume++;
    key_position = 0;
    append(new_kind, new_time, 0)
}

inline open_chain(new_time)
{
    append(OPEN, new_time, chains);
    live_chain = chains;
    chain_with_head = chains;
    chain_opened = today;
    chains++
}

inline end_chain(new_kind, new_time)
{
    append(new_kind, new_time, live_chain);
    live_chain = NONE;
    chain_with_head = NONE;
    chain_opened = 0
}

inline cut_volume(v, kept)
{
    for (j : kept .. POSITIONS - 1) { put(record(v, j), 0, 0, 0) }
    skip
}

inline seal()
{
    when(last_record_time != today && ON(BEAT_BEFORE_SEALING), append(BEAT, today, 0));
    has_entry[live_chain] = true;
    entry_chain = live_chain;
    entry_time = today;
    entry_volume = key_volume;
    records_before_entry = key_position
}

/* A power loss takes the open chain's key, and perhaps the last beat. */
inline crash(takes_beat)
{
    when(takes_beat, cut_volume(key_volume, key_position - 1));
    start_volume(RECOVERY, today);
    when(live_chain != NONE, end_chain(LOST, today));
    has_crashed = true;
    has_unaccepted_crash = true
}

#define is_honest (!is_broken_in && has_head)
#define may_write (is_honest && writes < WRITES)
#define may_prune(v) \
    (is_honest && v < key_volume && record(v, 1).kind && record(v, 0).time + 2 < window_start)

inline host_step()
{
    if
    :: d_step { is_honest && today < LAST_DAY -> today++ }
    :: d_step { may_write && live_chain == NONE && chains < CHAINS && has_room(1) &&
                is_volume_fresh -> open_chain(today); writes++ }
    :: d_step { is_honest && live_chain != NONE && !is_sealed && has_room(1) &&
                is_chain_fresh -> seal() }
    :: d_step { may_write && last_record_time < today && has_room(1) ->
                append(BEAT, today, 0); writes++ }
    :: d_step { may_write && live_chain != NONE && has_room(1) ->
                end_chain(CLOSE, today); writes++ }
    :: d_step { may_write && has_next_volume && record(key_volume, 0).time < today ->
                append(END, last_record_time, 0); start_volume(VOLUME, today); writes++ }
    :: atomic { may_write && has_next_volume && !has_crashed ->
                if :: record(key_volume, key_position - 1).kind == BEAT -> a = 1 :: skip fi;
                d_step { crash(a); writes++; a = 0 } }
    :: d_step { may_prune(0) -> cut_volume(0, 1) }
    :: d_step { may_prune(1) -> cut_volume(1, 1) }
    :: d_step { is_honest -> has_head = false }
    :: d_step { !is_broken_in && !has_head -> has_head = true }
    fi
}

/* Records are dated today or as early as can be. */
inline forge_record()
{
    if :: a = today :: a = 0 fi;
    if
    :: d_step { has_room(1) -> append(BEAT, a, 0) }
    :: d_step { has_room(1) && chains < CHAINS -> open_chain(a) }
    :: d_step { has_room(1) && live_chain != NONE -> end_chain(CLOSE, a) }
    :: d_step { has_room(1) && chains > 0 -> append(LOST, a, 0) }
    :: d_step { has_room(1) && chains > 1 -> append(LOST, a, 1) }
    :: d_step { has_next_volume -> append(END, last_record_time, 0); start_volume(VOLUME, a) }
    :: d_step { has_next_volume -> start_volume(VOLUME, a) }
    :: d_step { has_next_volume -> start_volume(RECOVERY, a) }
    :: else
    fi
}

inline edit_ledger()
{
    if :: a = 0 :: key_volume > 0 -> a = 1 :: key_volume > 1 -> a = 2 fi;
    do :: b + 1 < POSITIONS && record(a, b + 1).kind -> b++ :: break od;
    if
    :: d_step { cut_volume(a, b) }
    :: d_step { put(record(a, b), 0, 0, 0) }
    :: d_step { a == key_volume && b > 0 && !ON(ERASE_KEYS) ->
                cut_volume(a, b); key_position = b; head_position = b }
    fi
}

/* Once the entry has left the window, there is nothing to gain. */
inline intruder_step()
{
    atomic {
        moves < MOVES && is_in_window;
        if
        :: forge_record()
        :: edit_ledger()
        :: has_head = false
        :: chain_with_head = NONE
        :: head_days_ahead = LAST_DAY
        :: today < LAST_DAY -> today++
        fi;
        d_step {
            moves++;
            /* What no longer matters is cleared, so that more states are equal. */
            a = 0; b = 0; writes = 0; chain_opened = 0;
            has_crashed = false; has_unaccepted_crash = false
        }
    }
}

#define is_absent (is_sealed && !is_file_there)

/* A volume that lacks a record may hide whatever was sealed after that record. */
#define is_said_lost \
    (said_lost[entry_chain] || said_lacking[entry_volume] & (BIT(records_before_entry) - 1))

inline accept_findings()
{
    accept_all();
    is_shown_lost = is_sealed && is_said_lost;
    has_accepted = true;
    has_unaccepted_crash = has_unaccepted_crash && is_absent
}

/* Removing the entry's file costs the intruder no move: each state is audited with and without. */
inline audit()
{
    atomic {
        if :: is_sealed -> is_file_there = true :: skip fi;
        d_step {
            verify();
            require(sealed_text_is_kept,
                    !can_pass || !is_absent || !is_in_window || is_shown_lost || is_said_lost);
            when(is_honest && !is_absent, check_honest_host(has_unaccepted_crash));
            when(can_accept_all && !has_accepted && moves < MOVES, accept_findings());
            is_file_there = false
        }
    }
}

init
{
    atomic {
        start_model();
        has_head = true;
        append(VOLUME, 0, 0)
    }
    do
    :: audit()
    :: intruder_step()
    :: host_step()
    od
}
