/* Text that was there before sealing began, while volumes are pruned in any order. Records that are
 * not pruned are true and in order; the ledger model shows that. */
#include "adoption-verifier.pml"

#ifndef MOVES
#define MOVES 3
#endif

/* File n starts with the text n + 1. */
#define FORGED 4

/* The live state. */
byte records, volume, chains;
bool is_open, has_slot;
byte undigested;        /* announced files */
byte adoption_volumes;  /* the set from the adopting chain's open to its close */
byte slot_volume;

/* The truth, as of the break-in. */
byte last_open_volume = NONE;
bool could_still_adopt = true, was_anchored, are_both_digested, has_lost_digest;

byte moves;
byte a, b; /* the choices of one step */

#define is_broken_in (moves > 0)
#define has_room (records < RECORDS)
#define has_old_text (file[0] || file[1] || file[2])

inline append(new_kind, new_chain, new_number, new_digest)
{
    ledger[records].kind = new_kind;
    ledger[records].volume = volume;
    ledger[records].chain = new_chain;
    ledger[records].number = new_number;
    ledger[records].digest = new_digest;
    records++
}

inline open_chain(adopts, prefix)
{
    append(OPEN, chains, adopts, prefix);
    chains++;
    is_open = true
}

inline close_chain()
{
    append(CLOSE, chains - 1, 0, 0);
    is_open = false
}

/* Leaves in `k` whether a chain is still listed. */
inline prune(v)
{
    pruned = pruned | BIT(v);
    k = false;
    each(i, records) {
        when(ledger[i].volume == v, ledger[i].kind = 0; ledger[i].chain = 0; ledger[i].number = 0;
             ledger[i].digest = 0);
        k = k || ledger[i].kind == OPEN
    }
    skip
}

inline host_opens()
{
    if
    :: has_slot -> open_chain(0, 0)
    :: else ->
        undigested = (file[2] -> 2 : 0);
        open_chain(undigested, file[PREFIX]);
        adoption_volumes = BIT(volume)
    fi;
    has_slot = true;
    slot_volume = volume;
    last_open_volume = volume;
    could_still_adopt = undigested > 0
}

inline host_digests()
{
    append(ADOPT, chains - 1, FILES - undigested, file[FILES - undigested]);
    undigested--;
    could_still_adopt = undigested > 0;
    are_both_digested = undigested == 0
}

/* A writer that crashes may never digest what it announced. */
inline host_closes()
{
    close_chain();
    has_lost_digest = has_lost_digest || undigested > 0;
    undigested = 0;
    could_still_adopt = false
}

inline host_prunes(v)
{
    prune(v);
    when(HAS(pruned, slot_volume) && !(k && ON(PRUNE_KEEPS_SLOT)), has_slot = false)
}

#define is_prunable(v) (v < old_volumes && !HAS(pruned, v))
#define may_prune(v) \
    (is_prunable(v) && !(is_open && v >= slot_volume) && \
     !(has_old_text && HAS(adoption_volumes, v) && ON(PRUNE_KEEPS_ADOPTION)))

inline host_step()
{
    if
    :: d_step { has_room && !is_open && chains < CHAINS -> host_opens() }
    :: d_step { has_room && undigested > 0 -> host_digests() }
    :: d_step { has_room && is_open -> host_closes() }
    :: d_step { volume + 1 < VOLUMES -> volume++;
                when(is_open && chains == 1, adoption_volumes = adoption_volumes | BIT(volume)) }
    :: d_step { old_volumes < volume -> old_volumes++ }
    :: d_step { chains > 0 && !undigested && file[1] -> file[1] = 0 }
    :: d_step { chains > 0 && !undigested && !file[1] && has_old_text -> file[2] = 0; file[0] = 0 }
    :: d_step { may_prune(0) -> host_prunes(0) }
    :: d_step { may_prune(1) -> host_prunes(1) }
    :: else
    fi
}

inline intruder_step()
{
    if
    :: d_step { has_room && chains < CHAINS -> open_chain(1, 0) }
    :: d_step { has_room && chains < CHAINS -> open_chain(0, FORGED) }
    :: d_step { has_room && is_open -> close_chain() }
    :: has_room && chains > 0 ->
       do :: a + 1 < chains -> a++ :: break od;
       if :: b = 1 :: b = 3 fi;
       d_step { append(ADOPT, a, b, FORGED); a = 0; b = 0 }
    :: d_step { volume + 1 < VOLUMES -> volume++ }
    :: d_step { old_volumes < volume -> old_volumes++ }
    :: d_step { is_prunable(0) -> prune(0) }
    :: d_step { is_prunable(1) -> prune(1) }
    :: else
    fi;
    /* What no longer matters is cleared, so that more states are equal. */
    has_slot = false; slot_volume = 0; adoption_volumes = 0; undigested = 0; has_lost_digest = false
}

/* With no anchor, nothing tells a log whose every chain is pruned from a new one. */
#define could_start_over (!was_anchored && last_open_volume < old_volumes)
#define has_forged_text (file[0] == FORGED || file[1] == FORGED || file[2] == FORGED)

hidden byte true_file[FILES], adopted_leave_in_order;

inline check()
{
    require(no_other_text, !has_forged_text || could_still_adopt || could_start_over);
    require(adopted_leave_in_order, !are_both_digested || !file[1] || file[2] || old_volumes > 0)
}

/* Changing files costs the intruder no move: each state is audited with each change. */
inline audit()
{
    atomic {
        if :: skip :: is_broken_in -> if :: a = 1 :: a = 2 :: a = 3 fi fi;
        d_step {
            each(i, FILES) { true_file[i] = file[i] }
            if
            :: a == 1 -> file[2] = 0
            :: a == 2 -> file[2] = FORGED
            :: a == 3 -> file[0] = FORGED; file[1] = 0; file[2] = 0
            :: else
            fi;
            verify();
            when(verdict == INTACT && is_audited, check());
            when(!is_broken_in, check_honest_host(undigested || has_lost_digest));
            when(verdict != TAMPERED, update_anchor());
            was_anchored = was_anchored || (!is_broken_in && anchor_first != NONE);
            each(i, FILES) { file[i] = true_file[i] }
            a = 0
        }
    }
}

init
{
    atomic { start_model(); file[0] = 1; file[1] = 2; file[2] = 3 }
    do
    :: audit()
    :: atomic { moves < MOVES -> moves++; intruder_step() }
    :: atomic { !is_broken_in -> host_step() }
    od
}
