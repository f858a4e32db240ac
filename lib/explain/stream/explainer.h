/* Turns what a proof of streams meets into findings and notes. All that an audit calls of this
 * folder. */
#ifndef QL_EXPLAIN_STREAM_EXPLAINER_H
#define QL_EXPLAIN_STREAM_EXPLAINER_H

#include "prove/stream/expected-hosts.h"

typedef struct QlStreamExplainer QlStreamExplainer;

/* Makes itself the rules' observer. The rules and the files, of QlListed, must outlive it. */
QlStreamExplainer *ql_stream_explainer_new(QlStreamRules *rules, const GPtrArray *files,
                                           bool wants_detail);
void ql_stream_explainer_free(QlStreamExplainer *explainer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlStreamExplainer, ql_stream_explainer_free)

/* Once the proof is concluded: adds the findings of one of its results to the report, and any
 * detail to `log`. Returns their verdict, with that of its host's. */
QlVerdict ql_stream_explain_result(QlStreamExplainer *explainer, const QlStreamResult *result,
                                   QlLogResult *log, QlReport *report);
/* Then adds those of no one host. Returns whether one more reading is wanted, for their lines. */
bool ql_stream_explain_rest(QlStreamExplainer *explainer, QlReport *report);
/* After that reading. */
void ql_stream_explain_lines(const QlStreamExplainer *explainer, bool is_settled);

#endif
