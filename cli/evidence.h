/* --evidence: a directory, or a tar that is unpacked into a scratch directory. */
#ifndef QL_CLI_EVIDENCE_H
#define QL_CLI_EVIDENCE_H

#include "args.h"
#include "scratch.h"

#define MAX_SIZE_OPTION "max-size", "SIZE", "unpack at most SIZE [half of TMPDIR's free space]"

/* Makes `scratch` if --evidence is a tar, and otherwise leaves it NULL. */
QL_CHECKED bool evidence_prepare(const Args *args, Scratch **scratch, GError **error);
/* The directory of --evidence. What was unpacked lasts until the next call. */
char *evidence_open(const Args *args, const Scratch *scratch, GError **error);
/* The same for a stream. */
char *evidence_unpack(const Args *args, const Scratch *scratch, int fd, GError **error);
void evidence_discard(const Scratch *scratch);
/* --max-size, or 0. */
QL_CHECKED bool evidence_max_size(const Args *args, guint64 *size, GError **error);

#endif
