/* Files for the parsers that read no other way. */
#ifndef QL_FUZZ_SCRATCH_H
#define QL_FUZZ_SCRATCH_H

#include "format/text.h"

/* A descriptor for a file in memory that holds these bytes. */
int scratch_file(QlSpan bytes);

/* Empties this process's private directory, and returns its path. It is removed at exit. */
const char *scratch_dir(void);
/* Writes a file below it, and says whether that name was possible. */
bool scratch_put(const char *name, QlSpan bytes);

#endif
