/* Opens a log's files for reading. A read that fails ends the audit. */
#ifndef QL_VERIFY_SOURCE_H
#define QL_VERIFY_SOURCE_H

#include "verify/model.h"

/* An archive is left once this much of it has failed to verify. */
#define QL_ARCHIVE_ALLOWANCE ((guint64)64 << 20)

bool ql_file_is_packed(const QlFile *file);
/* How many bytes of it can be passed over to reach a chain. An archive that claims more is a bomb.
 */
guint64 ql_file_furthest(const QlFile *file);

/* As far as the snapshot covers it. With no file, or one that has gone, it is empty. */
QlReader *ql_source_open(QlCase *audit_case, const QlFile *file);
/* The same, but ending where the run does, and completed by the run's pending or carried bytes. */
QlReader *ql_source_open_run(QlCase *audit_case, const QlFile *file, const QlRun *run);
/* Frees the reader. */
void ql_source_close(QlCase *audit_case, const QlFile *file, QlReader *reader);

/* The pending bytes of a run that ends in a head, or NULL if the evidence's are not what it says.
 */
GBytes *ql_source_pending(QlCase *audit_case, const QlMark *head);
/* The fingerprint of the line at an offset. False if the file ends before it. */
bool ql_source_fingerprint(QlCase *audit_case, QlFile *file, guint64 offset, guint32 *fingerprint);
/* For a finding's identity: all of the file's text. */
char *ql_source_identify(QlCase *audit_case, const QlFile *file, guint64 *lines);

#endif
