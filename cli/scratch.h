/* A private temporary directory. It holds copies of logs, so it goes however the command ends. */
#ifndef QL_CLI_SCRATCH_H
#define QL_CLI_SCRATCH_H

#include "quicklog.h"

typedef struct Scratch Scratch;

/* Forks, so it must come before any key is loaded or any thread is started. */
Scratch *scratch_new(GError **error);
/* The path of `name` in it. Whatever was there is removed. */
char *scratch_vacate(const Scratch *scratch, const char *name);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

#endif
