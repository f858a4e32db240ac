/* Gives libFuzzer the target that QUICKLOG_FUZZ_TARGET names. scripts/fuzz builds and runs it. */
#include "targets.h"

#include "mutate.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static const Target *chosen_target(void)
{
    const char *name = g_getenv("QUICKLOG_FUZZ_TARGET");
    for (const Target *target = fuzz_targets; target->name; target++)
        if (g_strcmp0(name, target->name) == 0)
            return target;
    g_printerr("set QUICKLOG_FUZZ_TARGET to the name of a folder in tests/fuzz/corpus\n");
    _Exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const Target *target;
    if (!target) {
        target = chosen_target();
        g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
        ql_xmac_select();
    }
    target->run(ql_span(data, size));
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) bytes = g_string_new_len((const char *)data, (gssize)size);
    if (g_rand_boolean(random) || !mutate_number(bytes, random) || bytes->len > most)
        return LLVMFuzzerMutate(data, size, most);
    memcpy(data, bytes->str, bytes->len);
    return bytes->len;
}
