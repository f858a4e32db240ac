/* The inside of a pass, for this folder alone. */
#ifndef QL_PROVE_PASS_PRIVATE_H
#define QL_PROVE_PASS_PRIVATE_H

#include "prove/anchor-check.h"
#include "prove/gaps.h"
#include "prove/inline-proofs.h"
#include "prove/interval.h"
#include "prove/pass.h"

/* What has become of the spot's chain. */
typedef struct {
    enum { QL_END_UNTRIED, QL_END_AUTHENTIC, QL_END_NONE } end;
    bool has_ended;  /* the spot is past its end */
    bool has_detour; /* not all of it was followed, or its tag file is flawed */
    QlGaps gaps;
    guint64 entries_before;
    guint losses_before;
    bool has_gap, has_text_loss, has_power_loss;
    bool awaits_doubt; /* the next proven position must be one that the host doubts */
} QlChainTally;

/* The interval of the tag file from which lines are being proven one by one. */
typedef struct {
    QlTagFile *tag_file;
    QlTagged tagged;
    bool is_usable;
    QlBlock state;
    guint64 taken; /* the positions before that state; 0 if there is none */
} QlLineProofs;

/* A loss, as one chain has it. A loss that stands for many can be in several. */
typedef struct {
    QlLoss *loss;
    QlCrash *crash;
    bool is_bare;
} QlChainLoss;

struct QlPass {
    QlWork *work;
    QlClaim claim; /* with an array of its own */
    QlPassListener listener;
    QlReader *reader;
    int open_error;
    QlPassAt at;
    QlBlock state;      /* after the spot's position */
    guint64 alone_from; /* the offset from which one thread has been checking */

    bool is_counted;
    QlAnchorCheck *anchor;
    QlLosses *losses;
    GArray *chain_losses; /* of QlChainLoss */

    QlChainTally tally;
    QlChainKeys *keys, *far_keys;
    guint far_chain;
    QlInlineProofs *inline_proofs;
    QlLineProofs line_proofs;

    guint64 chains_end; /* the offset after the last chain's proven end, or QL_UNLIMITED */
    bool is_cut;        /* the copy of an emptied file has stopped short */
    bool is_shifted;    /* a loss may have moved later chains from their offsets */
    bool has_last_loss; /* the last chain that was left had one */
    guint closed_chains;
    bool is_tail_checked;
    QlTail tail;
    bool is_spoiled;
};

/* Puts the spot at the start of that chain. */
void ql_pass_enter_chain(QlPass *pass, guint index);
/* Ends a stretch that was skipped, before these positions, which are proven. */
void ql_pass_count_positions(QlPass *pass, guint64 first, guint64 last);
/* Whether the mark's interval starts at the spot. */
bool ql_spot_leads_to(const QlSpot *spot, const QlMark *mark);
/* Checks the interval at the spot. Unless that is bad, `state` gets the one after the mark. */
QlIntervalResult ql_pass_check_interval(QlPass *pass, const QlMark *mark, QlSpan tags,
                                        QlBlock *state);

/* These take text that is proven, or for the last one is not. They consume it, unless it has been
 * read elsewhere and has only its length. */
void ql_pass_take_interval(QlPass *pass, const QlMark *mark, QlSpan text);
void ql_pass_take_entries(QlPass *pass, QlSpan text, guint64 lines, guint64 position);
void ql_pass_take_control(QlPass *pass, QlSpan line);
void ql_pass_take_other(QlPass *pass, QlSpan text);

#endif
