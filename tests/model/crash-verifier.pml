/* The verifier of the crash model, and all that it sees. */
#include "common.pml"

/* Each rule, and what goes wrong without it. */
#define ID_COVERS_EVERY_CHAIN 1 /* false intact */
#define ID_COVERS_VOLUME 2      /* false intact */
#define ID_COVERS_TORN_TEXT 3   /* false intact */
#define ID_NAMES_ITS_CRASH 4    /* false intact */
#define ONE_ID_FOR_A_CRASH 5    /* false alarm */
#define OPEN_ENDS_A_CRASH 6     /* false alarm */
#define TORN_LINE_GETS_LF 7     /* false alarm */

/* Each boot has a ledger volume, and a chain for each of two logs. So `open` records lie between
 * the endings of two boots' chains. */
#define BOOTS 2
#define PARTS 3
#define VOLUME 0
#define part(boot, n) ((boot) * PARTS + (n))

#define TORN 1
#define TORN_WITH_LF 2
#define FORGED 3

byte boots;
bool has_doubt[BOOTS];
byte lacking[BOOTS * PARTS];  /* records or entries, at the end */
byte unproven[BOOTS * PARTS]; /* the line after the last proven entry */

hidden int crash_id, part_id;

/* What this audit's findings say: a set of boots, of which they give each part's loss and text. */
hidden byte said_boots;

#define text_in_id(p) \
    (unproven[p] == TORN && ON(TORN_LINE_GETS_LF) -> TORN_WITH_LF : unproven[p])
#define is_in_id(n) \
    (n == VOLUME -> ON(ID_COVERS_VOLUME) : n == 1 || ON(ID_COVERS_EVERY_CHAIN))

inline judge_crash(boot)
{
    when(ON(OPEN_ENDS_A_CRASH), crash_id = 0);
    each(j, PARTS) {
        k = part(boot, j);
        part_id = is_in_id(j) * (lacking[k] << 2 | ON(ID_COVERS_TORN_TEXT) * text_in_id(k));
        crash_id = crash_id << 4 | part_id;
        when(j > 0 && !ON(ONE_ID_FOR_A_CRASH), report_loss(1 << 30 | k << 4 | part_id))
    }
    if
    :: ON(OPEN_ENDS_A_CRASH) || boot + 1 == BOOTS || !has_doubt[BOOTS - 1] ->
        report_loss((1 + ON(ID_NAMES_ITS_CRASH) * boot) << 24 | crash_id);
        when(is_shown, said_boots = said_boots | BIT(boot) | !ON(OPEN_ENDS_A_CRASH))
    :: else
    fi
}

inline verify()
{
    start_audit();
    said_boots = 0;
    crash_id = 0;
    each(i, boots) {
        if
        :: has_doubt[i] -> judge_crash(i)
        :: else ->
            each(j, PARTS) { when(lacking[part(i, j)] || unproven[part(i, j)], report(TAMPERED)) }
            skip
        fi
    }
    skip
}
