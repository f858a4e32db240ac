/* The verifier of the ledger model, and all that it sees. */
#include "common.pml"

/* Each rule, and what goes wrong without it. */
#define ERASE_KEYS 1            /* false intact */
#define EVERY_VOLUME 2          /* false intact */
#define EVERY_RECORD 3          /* false intact */
#define VOLUME_END 4            /* false intact */
#define LEDGER_HEAD 5           /* false intact */
#define EVERY_CHAIN 6           /* false intact */
#define CHAIN_ENDING 7          /* false intact */
#define RECOVERY_IS_LOSS 8      /* false intact */
#define LOST_KEY_IS_LOSS 9      /* false intact */
#define ID_COVERS_RECORDS 10    /* false intact */
#define DAMAGE_HAS_NO_ID 11     /* false intact */
#define AUDITORS_CLOCK 12       /* false intact */
#define LEDGER_TIME 13          /* false intact */
#define BEAT_BEFORE_SEALING 14  /* false intact */
#define CHAIN_DAY_LIMIT 15      /* false intact */
#define VOLUME_DAY_LIMIT 16     /* false intact */
#define PRUNE_AFTER_49_HOURS 17 /* false intact */
#define EXPIRED_NEEDS_NO_END 18 /* false alarm */

#define VOLUMES 3
#define POSITIONS 6
#define CHAINS 2

mtype = { VOLUME, RECOVERY, BEAT, OPEN, CLOSE, LOST, END };

/* `kind` is 0 where the evidence has no authentic record. RECOVERY is `volume` with recovery=1. */
typedef Record { mtype kind; byte time; byte chain }
Record ledger[VOLUMES * POSITIONS];
#define record(volume, position) ledger[(volume) * POSITIONS + (position)]

/* The snapshot. Without a ledger head, it says that the state is damaged. */
bool has_head;
byte head_volume, head_position;
byte head_days_ahead;
byte chain_with_head = NONE;

bool has_entry[CHAINS]; /* as the chain's close or head says, if it has one */
bool is_file_there;     /* the file with that entry */
#define is_found(chain) (has_entry[chain] && is_file_there)

/* The auditor's. Times are in days. */
#ifndef WINDOW_DAYS
#define WINDOW_DAYS 1
#endif
byte today;
#define window_start (today + 1 - WINDOW_DAYS)

hidden short since;
hidden byte ledger_time, last_volume, present, count, is_ended, is_old, is_expired;
hidden byte is_listed[CHAINS], ending[CHAINS], latest_entry[CHAINS];

/* What this audit's findings say: which records a volume lacks, and which chains lack entries. */
hidden byte said_lacking[VOLUMES], said_lost[CHAINS];

#define VOLUME_ID(volume) (1 << 16 | (volume) << 8 | ON(ID_COVERS_RECORDS) * present)
#define LOST_KEY_ID(chain) (2 << 16 | (chain) << 8 | is_found(chain))
#define is_whole (present == BIT(count) - 1 || !ON(EVERY_RECORD))

inline read_record(r)
{
    ledger_time = (ON(LEDGER_TIME) -> MAX(ledger_time, r.time) : r.time);
    k = r.chain;
    if
    :: r.kind == OPEN ->
        is_listed[k] = true;
        latest_entry[k] = ledger_time + 1
    :: (r.kind == CLOSE || r.kind == LOST) && is_listed[k] && !ending[k] ->
        ending[k] = r.kind;
        latest_entry[k] = MIN(latest_entry[k], ledger_time)
    :: else
    fi
}

inline read_volume(v)
{
    present = 0;
    count = 0;
    is_ended = false;
    is_old = MAX(ledger_time, record(v, 0).time) + (ON(PRUNE_AFTER_49_HOURS) -> 2 : 1) < since;
    each(j, POSITIONS) {
        if
        :: record(v, j).kind ->
            read_record(record(v, j));
            present = present | BIT(j);
            count = j + 1;
            is_ended = record(v, j).kind == END
        :: else
        fi
    }
    skip
}

inline report_cut_volume(v)
{
    report_loss(VOLUME_ID(v));
    when(is_shown, said_lacking[v] = ~present)
}

inline judge_earlier_volume(v)
{
    if
    :: present == 0 -> when(ON(EVERY_VOLUME), report(TAMPERED))
    :: present == 1 && is_old
    :: present > 0 && is_whole && (is_ended || !ON(VOLUME_END))
    :: else ->
        if
        :: HAS(present, 0) && record(v + 1, 0).kind == RECOVERY ->
            when(!is_old && ON(RECOVERY_IS_LOSS), report_cut_volume(v))
        :: else -> report(TAMPERED)
        fi
    fi
}

inline judge_last_volume(v)
{
    if
    :: !has_head && ON(DAMAGE_HAS_NO_ID) -> report(INCOMPLETE)
    :: !has_head && !ON(DAMAGE_HAS_NO_ID) -> report_cut_volume(v)
    :: has_head -> when(!is_whole || (count != head_position && ON(LEDGER_HEAD)), report(TAMPERED))
    fi
}

inline judge_chain(c)
{
    if
    :: ending[c] == LOST ->
        if
        :: !is_expired && ON(LOST_KEY_IS_LOSS) ->
            report_loss(LOST_KEY_ID(c));
            said_lost[c] = is_shown && !is_found(c)
        :: else
        fi
    :: ending[c] == CLOSE || (!ending[c] && chain_with_head == c) ->
        when(!is_expired && has_entry[c] && !is_file_there && ON(EVERY_CHAIN), report(TAMPERED))
    :: else ->
        when(ON(CHAIN_ENDING) && !(is_expired && ON(EXPIRED_NEEDS_NO_END)), report(TAMPERED))
    fi
}

inline verify()
{
    start_audit();
    since = window_start + (ON(AUDITORS_CLOCK) -> 0 : head_days_ahead);
    ledger_time = 0;
    each(i, CHAINS) {
        is_listed[i] = false;
        ending[i] = 0;
        said_lost[i] = false
    }
    last_volume = 0;
    each(i, VOLUMES) {
        said_lacking[i] = 0;
        when(record(i, 0).kind || (has_head && head_volume == i), last_volume = i)
    }
    each(i, last_volume + 1) {
        read_volume(i);
        if
        :: i < last_volume -> judge_earlier_volume(i)
        :: else -> judge_last_volume(i)
        fi
    }
    is_expired = true;
    each(i, CHAINS) {
        if
        :: is_listed[i] ->
            is_expired = is_expired && latest_entry[i] < since;
            judge_chain(i)
        :: else
        fi
    }
    skip
}
