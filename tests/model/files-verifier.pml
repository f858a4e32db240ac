/* The verifier of the files model, and all that it sees. */
#include "common.pml"

/* Each rule, and what goes wrong without it. */
#define EVERY_ENTRY 1               /* false intact */
#define RUN_EXPIRES_LAST 2          /* false intact */
#define DOUBT_IS_LOSS 3             /* false intact */
#define ID_COVERS_POSITIONS 4       /* false intact */
#define ID_COVERS_LAST_FILE 5       /* false intact */
#define ID_COVERS_TEXT 6            /* false intact */
#define EVERY_FILE 7                /* false intact */
#define EVERY_BYTE 8                /* false intact */
#define COPY_IS_EXACT 9             /* false intact */
#define OWN_HOLDS_LAST_RUN 10       /* false intact */
#define OWN_IS_NO_COPY 11           /* false intact */
#define RUNS_IN_ORDER 12            /* false intact */
#define PENDING_EQUALS_FILE 13      /* false intact */
#define EXPIRED_TEXT_IS_CHECKED 14  /* false intact */
#define EXPIRED_LOSS_HAS_NO_TEXT 15 /* false intact */
#define PRUNED_TEXT_IS_UNSEALED 16  /* false intact */
#define LEFT_OUT_HAS_SAME_SIZE 17   /* false intact */
#define LEFT_OUT_VERIFIES 18        /* false intact */
#define ANCHOR_KEEPS_LOGS 19        /* false intact */
#define PRUNE_KEEPS_LAST_CLOSE 20   /* false intact */
#define PRUNE_KEEPS_TEXT 21         /* false alarm */
#define COPY_IS_NOTE 22             /* false alarm */
#define EXPIRED_LOSS_IS_FREE 23     /* false alarm */
#define EXPIRED_MAY_BE_ABSENT 24    /* false alarm */
#define ANY_EARLIER_RUN 25          /* false alarm */
#define OLDEST_MISSING_HAS_ID 26    /* false alarm */

#define CHAINS 3

/* A text is up to four lines, each an octal digit above 0, with the first line lowest. */
#define LINES 4
#define line(text, n) (((text) >> 3 * (n)) & 7)
#define head_of(text, n) ((text) & (BIT(3 * (n)) - 1))
#define tail_of(text, n) ((text) >> 3 * (n))
#define length(text) (((text) > 0) + ((text) > 7) + ((text) > 63) + ((text) > 511))
#define lines_in(text) \
    ((BIT(line(text, 0)) | BIT(line(text, 1)) | BIT(line(text, 2)) | BIT(line(text, 3))) & ~1)

/* The file with the log's own name, and two rotations. An absent file is empty. */
#define OWN 0
#define FILES 3
short file[FILES];

/* A chain as the ledger, its tags and its close or head give it. `tags` is the one text that they
 * prove. With a declared power loss, `doubt` is the number of entries that were safe. */
typedef Chain { short tags; byte offset, end, doubt; bool is_listed }
Chain chain[CHAINS];
byte pending; /* entries at the end of the last chain, which the snapshot carries */
byte expired; /* chains, from the first; while it is 0 the auditor gives no --since */

bool anchor_has_log;
byte anchor_end;

/* A run is known by its first chain. */
hidden byte run_of[CHAINS], run_last[CHAINS], holder[CHAINS], last_chain;
hidden byte next_run, f, proven, lacking, score, best_score, is_contradicted, is_exact;
hidden byte first_taken[FILES], is_audited, is_copy, has_older_file, last_missing;
hidden short taken[FILES], text, rest, missing_lines;

/* What this audit's findings say: the set of sealed lines that are lost, and of unproven ones. */
hidden byte said_lost, said_text;

#define UNSEALED_ID(text) (1 << 24 | ON(ID_COVERS_TEXT) * (text))
#define POWER_LOSS_ID(c) \
    (2 << 24 | (c) << 20 | ON(ID_COVERS_POSITIONS) * lacking << 16 | ON(ID_COVERS_TEXT) * rest)
#define OLDEST_MISSING_ID(c) (3 << 24 | ON(ID_COVERS_LAST_FILE) * (c))

#define is_run(r) (run_of[r] == r)
#define run_end(r) chain[run_last[r]].end
#define span_of(r) (head_of(4095, run_end(r)) & ~head_of(4095, chain[r].offset))
#define is_run_expired(r) ((ON(RUN_EXPIRES_LAST) -> run_last[r] : r) < expired)

inline form_runs()
{
    last_chain = NONE;
    each(i, CHAINS) {
        run_of[i] = NONE;
        holder[i] = NONE;
        if
        :: chain[i].is_listed ->
            run_of[i] = i;
            each(j, i) {
                when(chain[i].offset > 0 && run_of[j] != NONE && run_last[run_of[j]] == j &&
                     chain[j].end == chain[i].offset && (ON(ANY_EARLIER_RUN) || j == last_chain),
                     run_of[i] = run_of[j])
            }
            run_last[run_of[i]] = i;
            last_chain = i
        :: else
        fi
    }
    skip
}

/* Sets `proven` and `lacking`, which count the chain's entries, and `rest`, its unproven text. */
inline match_chain(c)
{
    rest = tail_of(head_of(text, chain[c].end), chain[c].offset);
    proven = 0;
    do
    :: rest > 0 && line(rest, 0) == line(chain[c].tags, proven) -> rest = rest >> 3; proven++
    :: else -> break
    od;
    lacking = length(chain[c].tags) - proven;
    when(c == last_chain && lacking <= pending && (rest == 0 || !ON(PENDING_EQUALS_FILE)),
         lacking = 0; when(pending > 0 && !ON(PENDING_EQUALS_FILE), rest = 0));
    when(c < expired && !ON(EXPIRED_TEXT_IS_CHECKED), lacking = 0; rest = 0);
    when(lacking > 0 && proven < chain[c].doubt && (ON(EVERY_ENTRY) || rest > 0 || proven == 0),
         is_contradicted = true)
}

inline match_run(r)
{
    is_contradicted = false;
    is_exact = chain[r].offset == 0;
    score = 0;
    each(k, CHAINS) {
        when(run_of[k] == r, match_chain(k); score = score + proven; is_exact = is_exact && !rest)
    }
    skip
}

/* After unsealed text, a file may hold a later run too. */
#define has_room(f, r) \
    (ON(RUNS_IN_ORDER) -> run_end(r) < first_taken[f] : !(taken[f] & span_of(r)))
#define may_hold(f, r) \
    (f != OWN || run_last[r] == last_chain || first_taken[OWN] != NONE || !ON(OWN_HOLDS_LAST_RUN))

/* The run goes to the file that proves most of it. */
inline locate(r)
{
    best_score = 0;
    each(f, FILES) {
        text = file[f];
        if
        :: text > 0 && may_hold(f, r) && has_room(f, r) ->
            match_run(r);
            score = 2 * score + (f == OWN && run_last[r] == last_chain);
            when(!is_contradicted && score > best_score, best_score = score; holder[r] = f)
        :: else
        fi
    }
    f = holder[r];
    when(f != NONE, first_taken[f] = chain[r].offset; taken[f] = taken[f] | span_of(r))
}

inline report_unsealed(unproven)
{
    report_loss(UNSEALED_ID(unproven));
    when(is_shown, said_text = said_text | lines_in(unproven))
}

inline judge_chain(c)
{
    match_chain(c);
    if
    :: chain[c].doubt == NONE -> when(rest > 0, report_unsealed(rest))
    :: else ->
        if
        :: !ON(DOUBT_IS_LOSS) && rest == 0
        :: c < expired && ON(EXPIRED_LOSS_IS_FREE) && (rest == 0 || !ON(EXPIRED_LOSS_HAS_NO_TEXT))
        :: else ->
            report_loss(POWER_LOSS_ID(c));
            when(is_shown, said_text = said_text | lines_in(rest);
                 said_lost = said_lost | lines_in(tail_of(chain[c].tags, proven)))
        fi
    fi
}

inline judge_run(r)
{
    text = 0;
    when(holder[r] != NONE, text = file[holder[r]]; has_older_file = true);
    match_run(r);
    if
    :: text == 0 && is_run_expired(r) && ON(EXPIRED_MAY_BE_ABSENT)
    :: else ->
        if
        :: !is_contradicted ->
            each(j, CHAINS) { when(run_of[j] == r, judge_chain(j)) }
            skip
        :: is_contradicted && expired == 0 && !has_older_file && run_last[r] != last_chain &&
           ON(OLDEST_MISSING_HAS_ID) ->
            last_missing = run_last[r];
            each(j, CHAINS) {
                when(run_of[j] == r, missing_lines = missing_lines | lines_in(chain[j].tags))
            }
            skip
        :: else -> report(TAMPERED)
        fi
    fi
}

#define is_start_of(whole) \
    (ON(COPY_IS_EXACT) -> text == head_of(whole, length(text)) : line(text, 0) == line(whole, 0))

inline judge_file(n)
{
    text = file[n];
    if
    :: first_taken[n] != NONE ->
        text = text & ~taken[n];
        when(!ON(EVERY_BYTE), text = head_of(text, first_taken[n]));
        when(!ON(PRUNED_TEXT_IS_UNSEALED) && !chain[0].is_listed,
             text = text - head_of(text, first_taken[n]))
    :: else ->
        is_copy = false;
        each(j, FILES) { is_copy = is_copy || (first_taken[j] != NONE && is_start_of(file[j])) }
        when(is_copy && ON(COPY_IS_NOTE) && (n != OWN || !ON(OWN_IS_NO_COPY)), text = 0);
        when(n != OWN && !ON(EVERY_FILE), text = 0)
    fi;
    when(text > 0, report_unsealed(text))
}

/* A log is left out if nothing of it is in the window, and its own file has not moved on. */
inline decide_whether_audited()
{
    text = file[OWN];
    if
    :: last_chain == NONE ->
        is_audited = anchor_has_log && ON(ANCHOR_KEEPS_LOGS) &&
                     text > 0 && length(text) != anchor_end
    :: last_chain != NONE && last_chain < expired && text > 0 ->
        match_run(run_of[last_chain]);
        is_audited = (length(text) != chain[last_chain].end && ON(LEFT_OUT_HAS_SAME_SIZE)) ||
                     ((is_contradicted || !is_exact) && ON(LEFT_OUT_VERIFIES))
    :: else -> is_audited = last_chain >= expired
    fi
}

inline judge_log()
{
    each(i, FILES) { first_taken[i] = NONE; taken[i] = 0 }
    each(i, CHAINS) {
        next_run = run_of[CHAINS - 1 - i];
        when(next_run != NONE && run_last[next_run] == CHAINS - 1 - i, locate(next_run))
    }
    has_older_file = false;
    missing_lines = 0;
    each(i, CHAINS) { when(is_run(i), judge_run(i)) }
    if
    :: missing_lines ->
        report_loss(OLDEST_MISSING_ID(last_missing));
        when(is_shown, said_lost = said_lost | missing_lines)
    :: else
    fi;
    each(i, FILES) { when(file[i] > 0, judge_file(i)) }
    skip
}

inline verify()
{
    start_audit();
    said_lost = 0;
    said_text = 0;
    form_runs();
    decide_whether_audited();
    when(is_audited, judge_log())
}
