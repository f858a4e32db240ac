/* A pass goes once through a file, beside the chains that it is said to hold, and keeps count of
 * what is proven. Its caller may steer it past damage, but cannot make it count anything that it
 * has not checked itself: a byte or a position that is passed over spoils the pass, unless it comes
 * under a loss that the host has declared. */
#ifndef QL_PROVE_PASS_H
#define QL_PROVE_PASS_H

#include "prove/chain-keys.h"
#include "prove/losses.h"
#include "prove/source.h"

/* A place between two intervals. */
typedef struct {
    guint chain;      /* its index in the claim; one past the last is the claim's end */
    guint64 position; /* of the control entry before; 0 at the chain's start */
    guint64 entries, bytes;
    guint64 tags; /* the offset of the next interval in the tag file */
    gint64 time;  /* the last that is proven */
} QlSpot;

typedef enum {
    QL_START_PLAIN, /* no text is to be known by its digest */
    QL_START_CARRIED,
    QL_START_ADOPTED,
} QlStartKind;

/* Where a pass stands. */
typedef struct {
    QlSpot spot;
    const QlListedChain *chain; /* the spot's, or NULL */
    guint64 line;               /* the next, from 1 */
    guint64 entries;            /* proven so far */
    guint64 entries_in_file;    /* those of them that are not pending or carried */
    guint64 skipped;            /* bytes since the last proof or claim */
    QlId skipped_checksum;

    QlStartKind start;
    guint64 start_lines;
    size_t start_unread; /* if the text there has changed, how much of it is still to be read */
} QlPassAt;

/* Hears of the text in its order. Each call comes before the pass moves on, and may be NULL. */
typedef struct {
    /* A proven interval. Without `needs_text`, a span here and below may have only its length. */
    void (*interval)(gpointer data, const QlPassAt *at, const QlMark *mark, QlSpan text);
    void (*entries)(gpointer data, const QlPassAt *at, QlSpan text, guint64 lines,
                    guint64 position);
    /* Text that is no entry: a proven control entry, or else text that is not verified. */
    void (*other)(gpointer data, const QlPassAt *at, QlSpan text, bool is_control);
    void (*leaving)(gpointer data, const QlPassAt *at, bool is_flawless);
    bool needs_text;
    gpointer data;
} QlPassListener;

typedef struct QlPass QlPass;

/* pass.c */

/* A trial, which counts towards no verdict. `undo` is a set of QlUndo; `listener` may be NULL. */
QlPass *ql_pass_new(QlWork *work, const QlClaim *claim, unsigned undo,
                    const QlPassListener *listener);
void ql_pass_free(QlPass *pass);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlPass, ql_pass_free)

const QlPassAt *ql_pass_at(const QlPass *pass);
/* To tell where it is, and whether it has met the file's end. */
const QlReader *ql_pass_reader(const QlPass *pass);
QlSpan ql_pass_peek(QlPass *pass, size_t size);
/* Why the file cannot be read on, or NULL. */
const char *ql_pass_obstacle(const QlPass *pass);
/* Of any chain of the claim. They last until those of a third are asked for. */
QlChainKeys *ql_pass_keys(QlPass *pass, guint chain);
/* Whether the spot's chain has an authentic end. */
bool ql_pass_has_end(QlPass *pass);
/* Whether the host has declared that what precedes that position may be lost. */
bool ql_pass_doubts(QlPass *pass, guint64 position);

/* follow.c */

/* Proves the spot's chain for as long as nothing is amiss, and returns whether that was to its end.
 */
bool ql_pass_follow(QlPass *pass);
/* The same for the whole of a new pass, from the text that starts the file. */
void ql_pass_follow_all(QlPass *pass);
/* For a signed inline chain: where its tag file goes on after the spot, and the position from which
 * that differs from the log, or 0. */
guint64 ql_pass_inline_tags(QlPass *pass);
guint64 ql_pass_inline_damage(const QlPass *pass);

/* detour.c: the ways past damage. After any of them, only a declared loss can close the chain. */

/* Passes over the next bytes, of which there may be fewer, and returns them. */
QlSpan ql_pass_skip(QlPass *pass, size_t size);
/* Proves the interval at the spot by this mark, whatever the tag file says. */
bool ql_pass_prove_interval(QlPass *pass, const QlMark *mark, QlSpan tags, bool *are_tags_right);

/* Where a line's tag is kept: among the tags of the interval at this offset in the tag file. */
typedef struct {
    guint64 offset;
    guint32 index;
} QlTagPlace;

/* Proves the next line, of that length, by its tag alone. */
bool ql_pass_prove_line(QlPass *pass, size_t length, guint64 position, QlTagPlace place);
/* Moves the spot to the start of the mark's interval, or `is_past` it. Only an inline checkpoint
 * can be passed, once, and it must be the next line. `tags` is for the new spot. */
bool ql_pass_jump(QlPass *pass, const QlMark *mark, bool is_past, guint64 tags);

/* declared.c: these put what has been skipped under a loss, and return NULL if it cannot be. */

/* The proven positions on either side of the damage, and the entries that it leaves unverified. */
typedef struct {
    guint64 from, to, entries;
} QlDamaged;

const QlLoss *ql_pass_claim_power_loss(QlPass *pass, QlDamaged damaged);
const QlLoss *ql_pass_claim_copytruncate(QlPass *pass, QlDamaged damaged);
/* For text before the first chain, or after a chain's end. */
const QlLoss *ql_pass_claim_unsealed(QlPass *pass);
/* Goes on to the next chain. Returns the loss that the end of this one is, or NULL. */
const QlLoss *ql_pass_leave_chain(QlPass *pass);

/* finish.c */

typedef enum {
    QL_TAIL_RIGHT,
    QL_TAIL_NOT_DECLARED, /* the evidence's pending bytes are not what the head says */
    QL_TAIL_NOT_LAST,     /* the pending or carried bytes are not the end of what is proven */
    QL_TAIL_BESIDE_LOSS,  /* that cannot be told, which is a loss of its own */
} QlTailKind;

typedef struct {
    QlTailKind kind;
    const QlLoss *loss;
} QlTail;

/* Checks, once, the bytes that the last chain declares as pending or carried. */
QlTail ql_pass_check_tail(QlPass *pass);
/* Whether all of the file and of its chains is proven, or under a loss. */
bool ql_pass_is_closed(QlPass *pass);

#endif
