/* The lines at and around findings. Each is taken in the very reading that judges it, so that a
 * file which changes meanwhile cannot get other text called verified. */
#ifndef QL_VERIFY_EXCERPT_H
#define QL_VERIFY_EXCERPT_H

#include "verify/model.h"

/* Takes the next bytes of the file, which start in the line with that number. */
void ql_excerpt_add(QlExcerpt *excerpt, guint64 number, QlSpan text, QlLineStatus status);

/* Reads again the files of the report's findings, and gives each finding its lines. */
void ql_excerpts_publish(QlCase *audit_case);

#endif
