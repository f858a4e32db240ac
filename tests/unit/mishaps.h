/* What can befall a host's writer and its files, which are named by their paths below its
 * directory. */
#ifndef QL_TESTS_MISHAPS_H
#define QL_TESTS_MISHAPS_H

#include "prover.h"

/* A writer seals both texts to app.log, and is killed when only the first has reached the file. */
void host_kill_writer(const Host *host, const char *written, const char *pending);
/* Makes the state look as if it had been written before the machine last started, and its chains
 * synced up to that position. */
void host_restart_machine(const Host *host, guint64 synced);

/* Keeps the file up to where that text first starts. */
void host_cut_at(const Host *host, const char *file, const char *text);
void host_append(const Host *host, const char *file, const char *text);
/* Without the last `lacking` bytes of the archive. */
void host_put_gzip(const Host *host, const char *file, const char *text, size_t lacking);
/* Lines "STEM 1" to "STEM count". */
char *numbered_lines(const char *stem, guint count);

#endif
