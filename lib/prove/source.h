/* A log's files, and how they are read. */
#ifndef QL_PROVE_SOURCE_H
#define QL_PROVE_SOURCE_H

#include "prove/chain.h"
#include "prove/work.h"

/* An archive is left once this much of it has failed to verify. */
#define QL_ARCHIVE_ALLOWANCE ((guint64)64 << 20)

typedef struct {
    const QlListed *listed;
    guint index;              /* among all of the audit's */
    bool is_own;              /* it has its log's own name */
    bool is_given;            /* it is a PATH */
    bool is_away;             /* it is in a further directory, and may be another log's */
    bool is_sibling;          /* its name is no rotation's, so it need not be proven */
    bool is_loose;            /* it is neither in an export nor measured by the snapshot */
    const QlListedLog *owner; /* of the logs that it may belong to, the one that answers for it */
} QlLogFile;

/* A file, with that many layers of compression undone. Any number is sound, since each accounts for
 * all that the file holds. */
typedef struct {
    const QlLogFile *file; /* NULL for none, which reads as empty */
    unsigned layers;
} QlSource;

/* The chains that are said to share a file. Nothing in it is trusted. */
typedef struct {
    const QlListedLog *log;
    GPtrArray *chains;            /* of QlListedChain, oldest first */
    const QlListedChain *carrier; /* whose carried bytes start the file, or NULL */
    QlSource source;
    QlSource next; /* the file that starts with what the last chain has carried */
} QlClaim;

/* How many bytes of it can be read. An archive that holds more is a bomb. */
guint64 ql_source_furthest(QlSource source);

/* As far as the snapshot covers it. A file that has gone is empty. Sets `cause` to an errno if it
 * cannot be opened, unless that is NULL. */
QlReader *ql_source_open(QlSource source, int *cause);
/* The same, but ending where the chains do, and completed by their pending or carried bytes. */
QlReader *ql_source_open_claim(QlWork *work, const QlClaim *claim, int *cause);
/* Why the reader has not given all that its file holds, or NULL. */
const char *ql_source_obstacle(const QlReader *reader, int cause);

/* The pending bytes of a head, or NULL if the evidence's are not what it says. */
GBytes *ql_source_pending(QlWork *work, const QlMark *head);

#endif
