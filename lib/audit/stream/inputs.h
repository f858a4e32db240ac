/* The files that an audit of streams reads. */
#ifndef QL_AUDIT_STREAM_INPUTS_H
#define QL_AUDIT_STREAM_INPUTS_H

#include <glib.h>
#include <stdbool.h>

/* Puts an array of QlListed in the order of reading. */
void ql_inputs_sort(GPtrArray *files);
/* Whether a file has gone or shrunk, or was missed, so that a later listing is the better one. */
bool ql_inputs_have_moved(const GPtrArray *files, const GPtrArray *later);

#endif
