/* The verifier of the adoption model, and all that it sees. */
#include "common.pml"

/* Each rule, and what goes wrong without it. */
#define DIGEST_MATCHES 1         /* false intact */
#define ONLY_FIRST_CHAIN 2       /* false intact */
#define NUMBER_IS_ANNOUNCED 3    /* false intact */
#define NUMBER_IS_USED_ONCE 4    /* false intact */
#define DIGEST_BEFORE_CLOSE 5    /* false intact */
#define NO_PRUNED_GAP 6          /* false intact */
#define ANCHOR_BARS_ADOPTION 7   /* false intact */
#define ANCHOR_BARS_PREFIX 8     /* false intact */
#define ANCHOR_KEEPS_EARLIEST 9  /* false intact */
#define OLDEST_LEAVES_FIRST 10   /* false intact */
#define OLD_FILES_ARE_ADOPTED 11 /* false alarm */
#define ORPHAN_IS_IGNORED 12     /* false alarm */
#define PRUNE_KEEPS_ADOPTION 13  /* false alarm */
#define PRUNE_KEEPS_SLOT 14      /* false alarm */

#define VOLUMES 3
#define RECORDS 7
#define CHAINS 3

mtype = { OPEN, ADOPT, CLOSE };

/* A text is a number above 0, and is its own digest. In OPEN, `number` is `adopts`, and `digest` is
 * that of the text before the chain in its file. `kind` is 0 where a record is pruned. */
typedef Record { mtype kind; byte volume, chain, number, digest }
Record ledger[RECORDS];
byte pruned;      /* a set of volumes */
byte old_volumes; /* so many are old enough to be pruned, and their chains have expired */

/* The text before the first chain, and the older and the newer rotation. */
#define PREFIX 0
#define FILES 3
byte file[FILES];

byte anchor_first = NONE;

hidden byte first_volume, is_audited, adopted, present;
hidden byte opened_in[CHAINS], announced[CHAINS], used[CHAINS], is_closed[CHAINS], digest_of[FILES];

#define is_barred(volume, rule) (anchor_first < volume && ON(rule))
#define is_after_gap(r) (pruned & (BIT(r.volume) - BIT(opened_in[r.chain])) && ON(NO_PRUNED_GAP))

inline read_open(r)
{
    opened_in[r.chain] = r.volume;
    announced[r.chain] = r.number;
    is_audited = is_audited || r.volume >= old_volumes;
    when((r.number || r.digest) && first_volume != NONE && ON(ONLY_FIRST_CHAIN), report(TAMPERED));
    when(!is_barred(r.volume, ANCHOR_BARS_PREFIX), adopted = adopted | BIT(r.digest));
    first_volume = MIN(first_volume, r.volume)
}

inline read_adopt(r)
{
    k = r.chain;
    if
    :: opened_in[k] == NONE -> when(!ON(ORPHAN_IS_IGNORED), report(TAMPERED))
    :: opened_in[k] != NONE && is_after_gap(r)
    :: else ->
        when((r.number > announced[k] && ON(NUMBER_IS_ANNOUNCED)) ||
             (HAS(used[k], r.number) && ON(NUMBER_IS_USED_ONCE)) ||
             (is_closed[k] && ON(DIGEST_BEFORE_CLOSE)), report(TAMPERED));
        used[k] = used[k] | BIT(r.number);
        when(!is_barred(opened_in[k], ANCHOR_BARS_ADOPTION) && ON(OLD_FILES_ARE_ADOPTED),
             adopted = adopted | BIT(r.digest);
             when(r.number < FILES, digest_of[r.number] = r.digest))
    fi
}

inline judge_files()
{
    present = BIT(file[0]) | BIT(file[1]) | BIT(file[2]);
    when(present & ~(adopted | 1) && (ON(DIGEST_MATCHES) || adopted < 2), report(INCOMPLETE));
    when(digest_of[1] && HAS(present, digest_of[1]) &&
         digest_of[2] && !HAS(present, digest_of[2]) &&
         first_volume >= old_volumes && ON(OLDEST_LEAVES_FIRST), report(INCOMPLETE))
}

inline verify()
{
    start_audit();
    first_volume = NONE;
    is_audited = false;
    adopted = 0;
    each(i, CHAINS) { opened_in[i] = NONE; used[i] = 0; is_closed[i] = false }
    each(i, FILES) { digest_of[i] = 0 }
    each(i, RECORDS) {
        if
        :: ledger[i].kind == OPEN -> read_open(ledger[i])
        :: ledger[i].kind == ADOPT -> read_adopt(ledger[i])
        :: ledger[i].kind == CLOSE -> is_closed[ledger[i].chain] = true
        :: else
        fi
    }
    when(is_audited, judge_files())
}

inline update_anchor()
{
    when(first_volume < anchor_first || (first_volume != NONE && !ON(ANCHOR_KEEPS_EARLIEST)),
         anchor_first = first_volume)
}
