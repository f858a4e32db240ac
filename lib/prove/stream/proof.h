/* The only code that can say that a collector's files are `intact`. That takes every file, every
 * line, and every position of every volume and chain to be counted: as proven, expired, in flight,
 * not covered by the key, or under a loss that is accepted. */
#ifndef QL_PROVE_STREAM_PROOF_H
#define QL_PROVE_STREAM_PROOF_H

#include "prove/stream/expected-hosts.h"

/* The most lines that are announced at once. */
#define QL_STREAM_BATCH 64

/* For speed and for progress. Each function may be NULL. */
typedef struct {
    gpointer data;
    /* Hears of the lines that are checked next, and then of each one's turn. */
    void (*before_lines)(gpointer data, const QlSenders *senders, const QlSpan *lines,
                         size_t count);
    void (*before_line)(gpointer data);
    void (*progress)(gpointer data, guint file, guint64 offset);
} QlReadingHooks;

typedef struct QlStreamProof QlStreamProof;

/* The rules and the files, of QlListed, must outlive it. */
QlStreamProof *ql_stream_proof_new(const QlStreamRules *rules, const GPtrArray *files,
                                   QlReadingHooks hooks);
void ql_stream_proof_free(QlStreamProof *proof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlStreamProof, ql_stream_proof_free)

/* Reads all the files. It starts afresh, but for the keys that earlier readings found. */
QL_CHECKED bool ql_stream_proof_read_once(QlStreamProof *proof, GError **error);
/* Does that, and again if a line turns out to need what came after it. */
QL_CHECKED bool ql_stream_proof_read(QlStreamProof *proof, GError **error);
/* Once after a reading: QL_INTACT, or else QL_INCOMPLETE. Appends to an array of QlStreamResult,
 * which point into the proof. */
QL_CHECKED QlVerdict ql_stream_proof_conclude(QlStreamProof *proof, GArray *results);

const QlSenders *ql_stream_proof_senders(const QlStreamProof *proof);
/* Whether the last reading left no line that needs another. */
bool ql_stream_proof_is_settled(const QlStreamProof *proof);
/* When the first stream starts, if that is well after a given `until`; or QL_NO_TIME. Such files
 * could be cut anywhere, and no stream would count as silent. */
gint64 ql_stream_proof_start_past_until(const QlStreamProof *proof);

#endif
