#include "targets.h"

const Target fuzz_targets[] = {
    {"accept", fuzz_accept},
    {"anchor", fuzz_anchor},
    {"entry", fuzz_entry},
    {"export", fuzz_export},
    {"extract", fuzz_extract},
    {"fields", fuzz_fields},
    {"keyfile", fuzz_keyfile},
    {"ledgerkey", fuzz_ledgerkey, .little_endian = true},
    {"mark", fuzz_mark},
    {"names", fuzz_names},
    {"printable", fuzz_printable},
    {"reader", fuzz_reader},
    {"record", fuzz_record},
    {"slot", fuzz_slot, .little_endian = true},
    {"stream", fuzz_stream},
    {"tar", fuzz_tar},
    {"time", fuzz_time},
    {"unpack", fuzz_unpack},
    {NULL},
};
