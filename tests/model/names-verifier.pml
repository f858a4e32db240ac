/* The verifier of the names model, and all that it sees. */
#include "common.pml"

/* Each rule, and what goes wrong without it. */
#define LOOKALIKE 1                   /* false intact */
#define LOOKALIKE_ANY_ROTATION 2      /* false intact */
#define LOOKALIKE_BY_FILE 3           /* false intact */
#define LOOKALIKE_IF_EITHER 4         /* false intact */
#define ANCHOR_GIVES_AGE 5            /* false intact */
#define OTHER_LOGS_TEXT 6             /* false intact */
#define UNUSUAL_NAME_IS_SHOWN 7       /* false intact */
#define SIBLING_FILE_IS_NOTE 8        /* false alarm */
#define SIBLING_LOG_IS_NO_LOOKALIKE 9 /* false alarm */

/* Each name can be a file's and a log's. The audit is about MAIN. */
#define MAIN 0     /* auth.log */
#define NUMBERED 1 /* auth.log.1 */
#define DATED 2    /* auth.log-20261229.gz */
#define STEM 3     /* auth.log-, which DATED fits as a rotation too */
#define SIBLING 4  /* auth.log.err */
#define NAMES 5
#define is_rotation(name) (name == NUMBERED || name == DATED)

/* A file holds nothing, what a log sealed or adopted, MAIN's rotated run, or other text. */
#define text_of(log) (1 + (log))
#define ROTATED_RUN 6
#define UNSEALED 7
byte file[NAMES];

/* The ledger's `open` records. */
#define OPENS 3
#define VOLUMES 3
typedef Open { bool is_listed; byte log, volume }
Open ledger[OPENS];
byte old_volumes; /* so many are old enough to be pruned, and their chains have expired */

bool selects_main_only;
byte anchor_first[NAMES] = NONE;

hidden byte first_open[NAMES], first_volume[NAMES], is_audited[NAMES], owner;

/* What this audit's findings and notes say: a set of lookalike logs, and one of unusual names. */
hidden byte said_lookalike, said_unusual;

#define LOOKALIKE_ID(log) (1 + (log))
#define is_in_ledger(log) (first_open[log] != NONE)
#define is_younger(log) \
    (first_open[MAIN] < first_open[log] || \
     (anchor_first[MAIN] <= first_volume[log] && ON(ANCHOR_GIVES_AGE)))
#define has_rotation_name(log) (log == NUMBERED || (log == DATED && ON(LOOKALIKE_ANY_ROTATION)))
#define takes_rotation(log) (log == STEM && file[DATED] && ON(LOOKALIKE_BY_FILE))
#define looks_alike(log) \
    (has_rotation_name(log) || takes_rotation(log) || \
     (log == SIBLING && !ON(SIBLING_LOG_IS_NO_LOOKALIKE)))

inline read_ledger()
{
    each(i, NAMES) { first_open[i] = NONE; first_volume[i] = NONE; is_audited[i] = false }
    each(i, OPENS) {
        k = ledger[i].log;
        if
        :: ledger[i].is_listed ->
            when(!is_in_ledger(k), first_open[k] = i; first_volume[k] = ledger[i].volume);
            when(ledger[i].volume >= old_volumes && (k == MAIN || !selects_main_only),
                 is_audited[k] = true)
        :: else
        fi
    }
    skip
}

inline judge_log(log)
{
    if
    :: is_in_ledger(log) && looks_alike(log) && is_younger(log) && ON(LOOKALIKE) &&
       (is_audited[log] || (is_audited[MAIN] && ON(LOOKALIKE_IF_EITHER))) ->
        report_loss(LOOKALIKE_ID(log));
        when(is_shown, said_lookalike = said_lookalike | BIT(log))
    :: else
    fi
}

#define is_sibling(name) (owner == MAIN && name != MAIN && !is_rotation(name))

/* A file belongs to the longest log that it fits. */
inline judge_file(name)
{
    owner = (is_in_ledger(name) -> name : (name == DATED && is_in_ledger(STEM) -> STEM : MAIN));
    if
    :: !is_audited[owner] || file[name] == text_of(owner)
    :: else ->
        if
        :: owner == MAIN && file[name] == ROTATED_RUN && name != MAIN ->
            when(!is_rotation(name) && ON(UNUSUAL_NAME_IS_SHOWN),
                 said_unusual = said_unusual | BIT(name))
        :: else ->
            when(!(is_sibling(name) && ON(SIBLING_FILE_IS_NOTE)) &&
                 (file[name] >= ROTATED_RUN || ON(OTHER_LOGS_TEXT)), report(INCOMPLETE))
        fi
    fi
}

inline verify()
{
    start_audit();
    said_lookalike = 0;
    said_unusual = 0;
    read_ledger();
    each(i, NAMES) { judge_log(i); when(file[i], judge_file(i)) }
    skip
}

inline update_anchor()
{
    each(i, NAMES) { anchor_first[i] = MIN(anchor_first[i], first_volume[i]) }
    skip
}
