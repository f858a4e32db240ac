/* Whose file a name is: logs that look like another's rotation, siblings and unusual names. That
 * each run has a file, and what is in it, is left to the files model. */
#include "names-verifier.pml"

#ifndef MOVES
#define MOVES 3
#endif

/* The live state. */
byte opens, volume;

/* The truth. */
byte main_last_volume = NONE; /* as of the break-in */
bool was_anchored;
byte shown_lookalike;

byte moves;
byte a; /* the choice of one step */

#define is_broken_in (moves > 0)
#define is_sealed (main_last_volume != NONE)

inline open_chain(name)
{
    ledger[opens].is_listed = true;
    ledger[opens].log = name;
    ledger[opens].volume = volume;
    opens++;
    file[name] = text_of(name)
}

inline prune(v)
{
    each(i, opens) { when(ledger[i].volume == v, ledger[i].is_listed = false; ledger[i].log = 0) }
    skip
}

inline pass_time()
{
    if
    :: d_step { volume + 1 < VOLUMES -> volume++ }
    :: d_step { old_volumes < volume -> old_volumes++ }
    fi
}

inline host_step()
{
    if
    :: d_step { opens < OPENS -> when(is_sealed, file[NUMBERED] = ROTATED_RUN);
                open_chain(MAIN); main_last_volume = volume }
    :: d_step { opens < OPENS -> open_chain(SIBLING) }
    :: d_step { !file[SIBLING] -> file[SIBLING] = UNSEALED }
    :: pass_time()
    :: else
    fi
}

inline intruder_step()
{
    if
    :: pass_time()
    :: d_step { old_volumes > 0 -> prune(0) }
    :: d_step { old_volumes > 1 -> prune(1) }
    :: select(a : 0 .. 4);
       if
       :: d_step { opens < OPENS -> open_chain(a) }
       :: file[a] = 0
       :: file[a] = UNSEALED
       :: file[a] = text_of(STEM)
       :: d_step { file[NUMBERED] == ROTATED_RUN -> file[NUMBERED] = 0; file[a] = ROTATED_RUN }
       fi
    fi
}

/* With no anchor, nothing tells a log whose every chain is pruned from a new one. */
#define could_start_over (!was_anchored && main_last_volume < old_volumes)
#define is_shown_lookalike(log) HAS(shown_lookalike | said_lookalike, log)
#define is_clean(name) (!file[name] || file[name] == ROTATED_RUN)

hidden byte true_file_is_shown;

inline check()
{
    require(no_other_text,
            (is_clean(NUMBERED) || is_shown_lookalike(NUMBERED)) &&
            (is_clean(DATED) || is_shown_lookalike(DATED) || is_shown_lookalike(STEM)));
    require(true_file_is_shown,
            file[SIBLING] != ROTATED_RUN || HAS(said_unusual, SIBLING) || is_in_ledger(SIBLING))
}

inline audit()
{
    atomic {
        if :: selects_main_only = true :: skip fi;
        d_step {
            verify();
            when(can_pass && is_audited[MAIN] && is_sealed && !could_start_over, check());
            when(!is_broken_in, check_honest_host(false));
            when(can_accept_all && accepted_count == 0,
                 accept_all(); shown_lookalike = said_lookalike);
            update_anchor();
            was_anchored = was_anchored || (!is_broken_in && is_sealed);
            selects_main_only = false
        }
    }
}

init
{
    start_model();
    do
    :: audit()
    :: atomic { moves < MOVES && is_sealed -> moves++; intruder_step(); a = 0 }
    :: atomic { !is_broken_in -> host_step() }
    od
}
