/* The lines at and around findings. Each is taken in the very reading that judges it, so that a
 * file which changes meanwhile cannot get other text called verified. */
#ifndef QL_VERIFY_EXCERPT_H
#define QL_VERIFY_EXCERPT_H

#include "verify/model.h"

/* From the path of each file that has findings with lines, to its QlExcerpt. `export` is the
 * canonical path of the evidence if that is an export, or NULL. */
GHashTable *ql_excerpts_new(const QlReport *report, const char *export);
/* Takes the file's next bytes, which start in the line with that number. Says if it kept any. */
bool ql_excerpt_add(QlExcerpt *excerpt, guint64 number, QlSpan text, QlLineStatus status);
/* For a line that is proven only later, unless it is longer than the `length` that was judged. */
void ql_excerpt_confirm(QlExcerpt *excerpt, guint64 number, guint64 length, QlLineStatus status);

/* Reads again the files of the report's findings, and gives each finding its lines. */
void ql_excerpts_publish(QlCase *audit_case);

#endif
