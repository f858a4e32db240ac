/* A test's steps with a pass over app.log. */
#ifndef QL_TESTS_STEERING_H
#define QL_TESTS_STEERING_H

#include "mishaps.h"
#include "prove/pass-private.h"
#include "prove/tag-file.h"

/* Sealed two to an interval, these have the positions 2 3, 5 6 and 8 9, and then 11. */
#define SEVEN "line a\nline b\nline c\nline d\nline e\nline f\nline g\n"

/* It seals two entries to an interval. */
Host *steered_host_new(guint variant, bool is_public);
/* Begins an audit, and follows all of app.log's chains in that file, which may be NULL. */
QlPass *steered_pass_new(Prover *prover, const char *file);
/* The same in app.log, but nothing is followed yet. */
QlPass *steered_pass_open(Prover *prover);
/* Follows them in app.log in the audit in hand, for a test that has altered the ledger. */
QlPass *steered_pass_resume(Prover *prover);
/* That chain of app.log, to be altered. */
QlListedChain *steered_chain(const Prover *prover, guint index);
/* Adds the pass, and closes the totals. */
QlVerdict steered_close(Prover *prover, QlPass *pass);

void steered_skip_lines(QlPass *pass, guint count);
/* The interval with that index, of the spot's chain, which has a tag file. Its tags last until the
 * next call. */
QlTagged steered_interval(Prover *prover, const QlPass *pass, guint index);
/* In the detached layout: to the start of that interval. */
bool steered_jump(Prover *prover, QlPass *pass, guint index);

#endif
