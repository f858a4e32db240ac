/* The fewest lines of a series that lead from its opening to the keys of chosen ones. */
#ifndef QL_VERIFY_ROUTE_H
#define QL_VERIFY_ROUTE_H

#include "format/statement.h"

typedef struct QlRoute QlRoute;

/* The opening announces that many keys. */
QlRoute *ql_route_new(QlSignature signature, guint opens);
void ql_route_free(QlRoute *route);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlRoute, ql_route_free)

/* Takes in the series' authentic statements, in order. */
void ql_route_add(QlRoute *route, const QlStatement *statement);
/* Chooses a line, and what `rest` holds to follow it. Fails if the line was not added. */
bool ql_route_choose(QlRoute *route, guint64 serial, const GString *rest);
/* Appends the chosen lines and those that they need. */
void ql_route_write(const QlRoute *route, GString *out);

#endif
