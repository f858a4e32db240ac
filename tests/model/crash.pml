/* One crash, one id: two logs and the ledger lose their ends together, and the auditor looks before
 * or after the restart. */
#include "crash-verifier.pml"

#ifndef MOVES
#define MOVES 2
#endif

/* The truth: what the auditor was shown and accepted. */
byte shown_lacking[BOOTS * PARTS], shown_text[BOOTS * PARTS];
byte accepted_boots;

byte moves;
byte a; /* the choice of one step */

#define is_broken_in (moves > 0)
#define this_boot (boots - 1)
#define is_down has_doubt[this_boot]
#define line_at(p) (unproven[p] == TORN -> TORN_WITH_LF : unproven[p])

inline lose_end(p)
{
    if :: skip :: lacking[p] = 1 :: lacking[p] = 1; unproven[p] = TORN fi
}

inline crash()
{
    has_doubt[this_boot] = true;
    if :: skip :: lacking[part(this_boot, VOLUME)] = 1 fi;
    lose_end(part(this_boot, 1));
    lose_end(part(this_boot, 2))
}

/* The writer ends a torn line before it goes on. */
inline restart()
{
    each(i, BOOTS * PARTS) { unproven[i] = line_at(i) }
    boots++
}

inline intruder_step()
{
    do :: a + 1 < boots * PARTS -> a++ :: break od;
    if
    :: lacking[a] < 2 -> lacking[a]++
    :: a % PARTS != VOLUME -> unproven[a] = FORGED
    :: has_doubt[this_boot] = true
    :: is_down && boots < BOOTS -> d_step { restart() }
    fi;
    a = 0
}

hidden byte honest_crash_has_one_id, honest_stays_accepted;

#define is_unaccepted(boot) (has_doubt[boot] && !HAS(accepted_boots, boot))
#define unaccepted_crashes (is_unaccepted(0) + is_unaccepted(1))

inline check()
{
    each(i, BOOTS * PARTS) {
        if
        :: can_pass && !HAS(said_boots, i / PARTS) ->
            require(sealed_text_is_kept, lacking[i] <= shown_lacking[i]);
            k = line_at(i);
            require(no_other_text, !k || k == shown_text[i])
        :: else
        fi
    }
    if
    :: !is_broken_in ->
        check_honest_host(unaccepted_crashes > 0);
        require(honest_crash_has_one_id, shown_count <= unaccepted_crashes);
        require(honest_stays_accepted, !(said_boots & accepted_boots))
    :: else
    fi
}

inline accept_findings()
{
    accept_all();
    accepted_boots = accepted_boots | said_boots;
    each(i, BOOTS * PARTS) {
        when(HAS(said_boots, i / PARTS), shown_lacking[i] = MAX(shown_lacking[i], lacking[i]);
             shown_text[i] = line_at(i))
    }
    skip
}

init
{
    atomic { start_model(); boots = 1 }
    do
    :: d_step { verify(); check(); when(can_accept_all, accept_findings()) }
    :: atomic { moves < MOVES -> moves++; intruder_step() }
    :: atomic { !is_broken_in && !is_down -> crash() }
    :: d_step { !is_broken_in && is_down && boots < BOOTS -> restart() }
    od
}
