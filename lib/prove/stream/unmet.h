/* The chains and hosts that were not known when a line named them. If one turns up later, the
 * files must be read again. */
#ifndef QL_PROVE_STREAM_UNMET_H
#define QL_PROVE_STREAM_UNMET_H

#include "prove/stream/senders.h"

typedef struct QlUnmet QlUnmet;

QlUnmet *ql_unmet_new(void);
void ql_unmet_free(QlUnmet *unmet);

void ql_unmet_add_host(QlUnmet *unmet, QlText name);
/* `host` is the one that the line claims. */
void ql_unmet_add_chain(QlUnmet *unmet, guint64 label, QlText host, bool is_in_window);
/* The ledger ends a chain that it has not opened. */
void ql_unmet_add_end(QlUnmet *unmet, guint64 label);

/* These two are also true once too much has been added to tell. */
bool ql_unmet_has_host(const QlUnmet *unmet, const QlHost *host);
/* An expired chain counts only if a line in the window named it. */
bool ql_unmet_has_chain(const QlUnmet *unmet, guint64 label, bool is_expired);

bool ql_unmet_has_end(const QlUnmet *unmet, guint64 label);
/* Whether lines that could not be checked claim to be that host's from before the window. */
bool ql_unmet_has_early(const QlUnmet *unmet, const QlHost *host);

#endif
