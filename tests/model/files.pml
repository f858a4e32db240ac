/* One log's files: runs, rotation, copies, pending bytes, declared losses, expiry and pruning. The
 * list of chains is true, but for expired ones that are pruned; the ledger model shows that. */
#include "files-verifier.pml"

#ifndef MOVES
#define MOVES 2
#endif
#ifndef STEPS
#define STEPS 7
#endif

/* Lines 1 to ENTRIES are the entries, in the order of sealing. No key has sealed the other two. */
#define ENTRIES 3
#define TORN 6
#define FORGED 7

/* The live state. */
byte chains, entries;
bool is_open;
byte chains_in[FILES]; /* the set of chains that wrote to each file */

/* The truth. The sets of lines are about entries from before the break-in. */
byte sealed_early, in_window, pruned_lines, line_before[ENTRIES + 1];
byte shown_lost, shown_text;
byte crashed_chains, torn_entry;
bool has_unproven_text, has_deleted_early;
bool is_forgotten; /* the ledger lost the log, by hand or when its own file was gone */

byte steps, moves;
byte a, b; /* the choices of one step */

#define is_broken_in (moves > 0)
#define live chain[chains - 1]
#define own_length length(file[OWN])
#define is_any_listed (chain[0].is_listed || chain[1].is_listed || chain[2].is_listed)
#define with_line(text, n, new) ((text) & ~(7 << 3 * (n)) | (new) << 3 * (n))

inline close_chain()
{
    is_open = false;
    pending = 0
}

inline open_chain(at)
{
    close_chain();
    chains++;
    live.is_listed = true;
    live.offset = at;
    live.end = at;
    live.doubt = NONE;
    is_open = true;
    is_forgotten = false
}

inline seal()
{
    entries++;
    live.tags = with_line(live.tags, length(live.tags), entries);
    live.end++;
    file[OWN] = with_line(file[OWN], own_length, entries)
}

inline prune(c)
{
    pruned_lines = pruned_lines | lines_in(chain[c].tags);
    when(c == chains - 1, close_chain());
    chain[c].is_listed = false;
    chain[c].tags = 0;
    chain[c].offset = 0;
    chain[c].end = 0;
    chain[c].doubt = 0;
    is_forgotten = !is_any_listed && (is_broken_in || file[OWN] == 0)
}

inline exchange(m, n)
{
    text = file[m]; file[m] = file[n]; file[n] = text;
    k = chains_in[m]; chains_in[m] = chains_in[n]; chains_in[n] = k
}

inline pass_time()
{
    in_window = in_window & ~lines_in(chain[expired].tags);
    expired++
}

inline host_starts()
{
    open_chain(own_length);
    chains_in[OWN] = chains_in[OWN] | BIT(chains - 1)
}

inline host_seals()
{
    k = (file[OWN] > 0 -> line(file[OWN], own_length - 1) : 0);
    line_before[entries + 1] = (k == TORN && torn_entry -> torn_entry : k);
    seal();
    sealed_early = sealed_early | BIT(entries);
    in_window = in_window | BIT(entries)
}

/* The last entry is lost, or leaves a torn line. */
inline host_crashes(torn_line)
{
    file[OWN] = with_line(file[OWN], own_length - 1, torn_line);
    live.doubt = length(live.tags) - 1;
    live.end = own_length;
    close_chain();
    crashed_chains = crashed_chains | BIT(chains - 1);
    when(torn_line, has_unproven_text = true; torn_entry = entries)
}

inline host_rotates()
{
    close_chain();
    exchange(1, 2);
    exchange(OWN, 1)
}

/* Assumed away: by chance, the latest run that ends at the file's size is in another file. */
#define ends_at_size(c, n) (file[n] > 0 && chain[c].end == length(file[n]))
#define may_start_in(n) \
    (chains < CHAINS && (ends_at_size(1, n) -> HAS(chains_in[n], 1) \
                                            : !ends_at_size(0, n) || HAS(chains_in[n], 0)))

#define is_live_fresh (is_open && chains > expired)
#define may_delete(n) (file[n] > 0 && chains_in[n] < BIT(expired) && (n != OWN || !is_open))
#define has_text_on_disk(c) HAS(chains_in[0] | chains_in[1] | chains_in[2], c)
#define is_last_listed(c) ((chain[1].is_listed << 1 | chain[2].is_listed << 2) < BIT(c + 1))
#define may_prune(c) \
    (c < expired && chain[c].is_listed && !(has_text_on_disk(c) && ON(PRUNE_KEEPS_TEXT)) && \
     !(is_last_listed(c) && (is_open || (file[OWN] > 0 && ON(PRUNE_KEEPS_LAST_CLOSE)))))

inline host_step()
{
    if
    :: d_step { may_start_in(OWN) -> host_starts() }
    :: d_step { is_live_fresh && entries < ENTRIES && own_length < LINES -> host_seals() }
    :: d_step { is_open && file[OWN] > 0 && file[2] == 0 -> host_rotates() }
    :: d_step { is_live_fresh && live.tags > 0 && !crashed_chains -> host_crashes(0) }
    :: d_step { is_live_fresh && live.tags > 0 && !crashed_chains -> host_crashes(TORN) }
    /* The log's disk, which was absent for one run, is back. */
    :: d_step { file[1] > 0 && may_start_in(1) -> exchange(OWN, 1); host_starts() }
    /* The log is switched back to a driver that does not seal. */
    :: d_step { chains > 0 && !has_unproven_text && own_length < LINES ->
                close_chain(); file[OWN] = with_line(file[OWN], own_length, TORN);
                has_unproven_text = true }
    :: d_step { expired < chains -> pass_time(); has_deleted_early = false }
    :: d_step { expired == 0 && chains > 1 && chains_in[1] == 1 ->
                file[1] = 0; chains_in[1] = 0; has_deleted_early = true }
    :: select(a : 0 .. 2);
       if
       :: d_step { may_delete(a) -> file[a] = 0; chains_in[a] = 0 }
       :: d_step { may_prune(a) -> prune(a) }
       :: else -> steps--
       fi
    fi
}

inline edit_file()
{
    select(a : 0 .. 2);
    do :: b < length(file[a]) && b + 1 < LINES -> b++ :: break od;
    if
    :: file[a] = with_line(file[a], b, FORGED)
    :: shown_text -> file[a] = with_line(file[a], b, TORN)
    :: entries > 0 -> file[a] = with_line(file[a], b, 1)
    :: entries > 1 -> file[a] = with_line(file[a], b, 2)
    :: entries > 2 -> file[a] = with_line(file[a], b, 3)
    :: b < length(file[a]) -> file[a] = head_of(file[a], b)
    :: b + 1 < length(file[a]) -> file[a] = head_of(file[a], b) | tail_of(file[a], b + 1) << 3 * b
    :: b + 1 < length(file[a]) ->
       file[a] = with_line(with_line(file[a], b, line(file[a], b + 1)), b + 1, line(file[a], b))
    :: b == 0 -> d_step { exchange(a, (a + 1) % FILES) }
    :: b == 0 && file[a] > 0 -> file[(a + 1) % FILES] = file[a]
    :: b == 0 && file[a] > 0 -> file[(a + 2) % FILES] = file[a]
    fi
}

inline use_keys()
{
    if
    :: d_step { chains < CHAINS -> open_chain(0) }
    :: d_step { chains < CHAINS && file[OWN] > 0 -> open_chain(own_length) }
    :: d_step { is_open && entries < ENTRIES && own_length < LINES && live.end < LINES -> seal() }
    /* A new chain with one entry, written over the file's first line. */
    :: d_step { chains < CHAINS && entries < ENTRIES -> open_chain(0); entries++;
                live.tags = entries; live.end = 1; file[OWN] = with_line(file[OWN], 0, entries) }
    :: d_step { is_open && live.tags > 0 -> pending = length(live.tags) }
    :: d_step { is_open -> live.end = MAX(own_length, live.offset); close_chain() }
    :: d_step { is_open -> live.doubt = 0; close_chain() }
    :: d_step { expired > 0 && chain[0].is_listed -> prune(0) }
    :: d_step { expired > 1 && chain[1].is_listed -> prune(1) }
    :: d_step { expired > 2 && chain[2].is_listed -> prune(2) }
    fi
}

hidden byte known_text, found, this, last, has_other_text, is_own_file_behind;
hidden byte own_file_is_current;

/* Each line that the auditor was not shown is an entry. Entries stand in the order of sealing, and
 * one from before the break-in follows the line that it followed then. A limit of the rules: if
 * that line's chain is pruned, an earlier run of the same size can take its place. */
inline check_file(n)
{
    last = 0;
    each(j, length(file[n])) {
        this = line(file[n], j);
        k = (j > 0 -> line(file[n], j - 1) : 0);
        if
        :: HAS(known_text, this)
        :: else ->
            when(this > ENTRIES || this <= last, has_other_text = true);
            when(HAS(sealed_early, this) && k != line_before[this] && !HAS(known_text, k) &&
                 !(k > 0 && HAS(pruned_lines, line_before[this])), has_other_text = true);
            last = this
        fi
    }
    skip
}

#define pending_lines \
    (pending > 0 -> lines_in(tail_of(live.tags, length(live.tags) - pending)) : 0)
#define is_any_unexpired (chains > expired)

/* A limit of the rules: once its chains are pruned, the anchor knows only the size of a log. */
#define can_drop_out (is_forgotten && (!anchor_has_log || own_length == anchor_end))

inline check()
{
    known_text = shown_text | said_text;
    found = shown_lost | said_lost | pending_lines;
    has_other_text = false;
    is_own_file_behind = is_any_unexpired && lines_in(file[OWN]) & ~known_text &&
                         lines_in(live.tags) & ~(found | lines_in(file[OWN]));
    each(i, FILES) {
        found = found | lines_in(file[i]);
        when(is_audited || is_any_unexpired || (i == OWN && !can_drop_out),
             check_file(i))
    }
    require(sealed_text_is_kept, !(in_window & ~found));
    require(no_other_text, !has_other_text);
    require(own_file_is_current, !is_own_file_behind)
}

/* The first audit that passes may be the one whose anchor and accepted ids the auditor keeps. */
inline remember()
{
    accept_all();
    shown_lost = said_lost;
    shown_text = said_text;
    anchor_has_log = true;
    k = last_chain - is_open;
    anchor_end = (k == NONE -> 0 : chain[k].end)
}

#define has_loss (crashed_chains >> expired || has_unproven_text || has_deleted_early)

inline audit()
{
    d_step {
        verify();
        when(can_pass, check());
        when(!is_broken_in, check_honest_host(has_loss));
        when(can_pass && !anchor_has_log && last_chain != NONE && moves < MOVES && a == 0 &&
             shown_count <= MOST_IDS, remember());
        when(a == 1, file[2] = 0);
        when(a == 2, file[OWN] = with_line(file[OWN], own_length, entries); pending = 0);
        a = 0
    }
}

/* An honest host may also be caught while it compresses a file, or before it writes an entry. */
inline choose_moment()
{
    if
    :: skip
    :: d_step { !is_broken_in && file[1] > 0 && file[2] == 0 -> file[2] = line(file[1], 0); a = 1 }
    :: d_step { !is_broken_in && is_open && live.tags > 0 ->
                file[OWN] = head_of(file[OWN], own_length - 1); pending = 1; a = 2 }
    fi
}

/* What no longer matters is cleared, so that more states are equal. */
inline forget_host()
{
    steps = 0; crashed_chains = 0; has_unproven_text = false; has_deleted_early = false;
    chains_in[0] = 0; chains_in[1] = 0; chains_in[2] = 0; torn_entry = 0
}

init
{
    atomic { start_model(); is_forgotten = true }
    do
    :: atomic { choose_moment(); audit() }
    :: atomic { moves < MOVES -> moves++;
                if :: edit_file() :: use_keys() :: d_step { expired < chains -> pass_time() } fi;
                d_step { forget_host(); a = 0; b = 0 } }
    :: atomic { !is_broken_in && steps < STEPS -> steps++; host_step(); a = 0 }
    od
}
