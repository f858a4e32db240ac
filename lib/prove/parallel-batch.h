/* A batch is one thread's share of a parallel check: about a megabyte of consecutive intervals, in
 * memory of its own. Nothing in it is authenticated by loading it. */
#ifndef QL_PROVE_PARALLEL_BATCH_H
#define QL_PROVE_PARALLEL_BATCH_H

#include "prove/tag-file.h"

#define QL_BATCH_BYTES ((size_t)1 << 20)

typedef struct {
    QlMark mark;    /* a checkpoint */
    guint64 offset; /* of its text in the log */
    size_t control; /* inline, the length of the checkpoint's line */
    size_t tags_at, tags_length;
    guint64 next_tags;
} QlBatchStep;

typedef struct {
    GArray *steps; /* of QlBatchStep */
    bool is_last;  /* what follows its steps is for one thread alone */
    guint64 from, to;
    GByteArray *tags;
    uint8_t *buffer;
    uint8_t *at_from; /* where in the buffer the log's byte `from` is */
} QlParallelBatch;

void ql_parallel_batch_init(QlParallelBatch *batch);
void ql_parallel_batch_clear(QlParallelBatch *batch);

/* Starts anew at that offset of the log, with the tag file's next intervals if there is one. */
void ql_parallel_batch_plan(QlParallelBatch *batch, guint64 from, QlTagFile *tag_file);
/* These read the text, and drop the steps that lack theirs. Inline, the steps are those whose
 * checkpoints start between `from` and `to`. */
void ql_parallel_batch_load_detached(QlParallelBatch *batch, const QlReader *reader);
void ql_parallel_batch_load_inline(QlParallelBatch *batch, const QlReader *reader,
                                   const QlId *chain);
/* Keeps only the first steps. */
void ql_parallel_batch_cut(QlParallelBatch *batch, guint count);

QlSpan ql_parallel_batch_text(const QlParallelBatch *batch, const QlBatchStep *step);
QlSpan ql_parallel_batch_tags(const QlParallelBatch *batch, const QlBatchStep *step);

#endif
