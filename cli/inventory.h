/* What status and tree share. */
#ifndef QL_CLI_INVENTORY_H
#define QL_CLI_INVENTORY_H

#include "args.h"

extern const Option inventory_options[];

/* The directory that the options name. */
const char *inventory_dir(const Args *args);
QlInventory *inventory_read(const Args *args, GError **error);

typedef struct {
    guint64 chains, open_chains;
    guint64 entries, bytes, pending;
} Totals;

void totals_add_log(Totals *totals, const QlLogInfo *log);

#endif
