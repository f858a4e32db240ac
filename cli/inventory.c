#include "inventory.h"

#include "command.h"
#include "evidence.h"

#include <errno.h>
#include <unistd.h>

const Option inventory_options[] = {
    {STATE_OPTION},
    {"evidence", "DIR|TAR|-", "an export to describe instead"},
    {MAX_SIZE_OPTION},
    {JSON_OPTION},
    {NULL},
};

const char *inventory_dir(const Args *args)
{
    return args_value(args, "evidence", args_value(args, "state", QL_DEFAULT_STATE_DIR));
}

QlInventory *inventory_read(const Args *args, GError **error)
{
    if (args_has(args, "state") && args_has(args, "evidence")) {
        g_set_error(error, QL_ERROR, QL_ERROR_USAGE, "give --state or --evidence, not both");
        return NULL;
    }
    g_autoptr(Scratch) scratch = NULL;
    if (!evidence_prepare(args, &scratch, error))
        return NULL;
    if (scratch) {
        g_autofree char *dir = evidence_open(args, scratch, error);
        return dir ? ql_inventory_read(dir, error) : NULL;
    }
    if (args_has(args, "evidence") && access(inventory_dir(args), F_OK) != 0) {
        g_set_error(error, QL_ERROR, QL_ERROR_IO, "cannot open the evidence in %s: %s",
                    inventory_dir(args), g_strerror(errno));
        return NULL;
    }
    return ql_inventory_read(inventory_dir(args), error);
}

void totals_add_log(Totals *totals, const QlLogInfo *log)
{
    for (guint i = 0; i < log->chains->len; i++) {
        const QlChainInfo *chain = log->chains->pdata[i];
        totals->chains++;
        totals->open_chains += g_str_equal(chain->ending, "open");
        totals->entries += chain->entries;
        totals->bytes += chain->bytes;
        totals->pending += chain->pending;
    }
}
