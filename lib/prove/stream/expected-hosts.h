/* Closes the totals of every host and stream, and holds the hosts against those expected. */
#ifndef QL_PROVE_STREAM_EXPECTED_HOSTS_H
#define QL_PROVE_STREAM_EXPECTED_HOSTS_H

#include "prove/stream/rules.h"
#include "prove/stream/unmet.h"

/* Of a stream, of a host that has none, or of an expected host that is absent. */
typedef struct {
    QlVerdict verdict;              /* QL_INTACT or QL_INCOMPLETE */
    const QlHost *host;             /* or NULL */
    const QlReceivedStream *stream; /* or NULL */
    const char *absent;             /* "HOST" or "HOST INSTALLATION"; or NULL */
} QlStreamResult;

/* Appends to an array of QlStreamResult: hosts by name, and then the absent ones. None is intact
 * unless `is_examined`. Returns whether all is proven. */
QL_CHECKED bool ql_hosts_count(const QlStreamRules *rules, const QlSenders *senders,
                               const QlUnmet *unmet, bool is_examined, GArray *results);

#endif
