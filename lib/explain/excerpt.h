/* The lines at and around findings. Each is taken in the very reading that judges it, so that a
 * file which changes meanwhile cannot get other text called verified. */
#ifndef QL_EXPLAIN_EXCERPT_H
#define QL_EXPLAIN_EXCERPT_H

#include "format/text.h"

#include <quicklog/audit.h>

typedef struct QlExcerpt QlExcerpt;

/* From the path of each file that has findings with lines, to its QlExcerpt. `export` is the
 * canonical path of the evidence if that is an export, or NULL. */
GHashTable *ql_excerpts_new(const QlReport *report, const char *export);
/* Takes the file's next bytes, which start in the line with that number. Says if it kept any. */
bool ql_excerpt_add(QlExcerpt *excerpt, guint64 number, QlSpan text, QlLineStatus status);
/* For a line that is proven only later, unless it is longer than the `length` that was judged. */
void ql_excerpt_confirm(QlExcerpt *excerpt, guint64 number, guint64 length, QlLineStatus status);
/* Whether it wants that line, or a later one. */
bool ql_excerpt_reaches(const QlExcerpt *excerpt, guint64 number);

#endif
