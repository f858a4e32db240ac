/* Tells a position's further copies from its first. With no tag to check, that takes a second
 * reading, which remembers only the stretches in which the first found copies. */
#ifndef QL_PROVE_STREAM_COPIES_H
#define QL_PROVE_STREAM_COPIES_H

#include "format/text.h"

typedef struct QlCopies QlCopies;

QlCopies *ql_copies_new(void);
void ql_copies_free(QlCopies *copies);
void ql_copies_rewind(QlCopies *copies);

typedef enum { QL_COPY_SAME, QL_COPY_DIFFERS, QL_COPY_NEXT_TIME, QL_COPY_TOO_MANY } QlCopy;

/* For a message under an aggregate. A first copy is the same. */
QlCopy ql_copies_compare(QlCopies *copies, gconstpointer chain, guint32 position,
                         const QlBlock *tag, bool is_copy);
/* For a record, of which there are few enough to remember all. */
bool ql_copies_is_only(QlCopies *copies, gconstpointer volume, guint32 position, const QlHash *mac);

#endif
