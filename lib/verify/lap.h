/* A lap is one thread's share of a sprint: about a megabyte of consecutive intervals, in memory
 * of its own. Nothing in it is authenticated by loading it. */
#ifndef QL_VERIFY_LAP_H
#define QL_VERIFY_LAP_H

#include "verify/trail.h"

#define QL_LAP_BYTES ((size_t)1 << 20)

typedef struct {
    QlMark mark;    /* a checkpoint */
    guint64 offset; /* of its text in the log */
    size_t control; /* inline, the length of the checkpoint's line */
    size_t tags_at, tags_length;
    guint64 next_leg;
} QlStep;

typedef struct {
    GArray *steps; /* of QlStep */
    bool is_last;  /* what follows its steps is for the walk alone */
    guint64 from, to;
    GByteArray *tags;
    uint8_t *buffer;
    uint8_t *at_from; /* where in the buffer the log's byte `from` is */
} QlLap;

void ql_lap_init(QlLap *lap);
void ql_lap_clear(QlLap *lap);

/* Starts anew at that offset of the log, with the trail's next legs if there is one. */
void ql_lap_plan(QlLap *lap, guint64 from, QlTrail *trail);
/* These read the text, and drop the steps that lack theirs. Inline, the steps are those whose
 * checkpoints start between `from` and `to`. */
void ql_lap_load_detached(QlLap *lap, const QlReader *reader);
void ql_lap_load_inline(QlLap *lap, const QlReader *reader, const QlId *chain);
/* Keeps only the first steps. */
void ql_lap_cut(QlLap *lap, guint count);

QlSpan ql_lap_text(const QlLap *lap, const QlStep *step);
QlSpan ql_lap_tags(const QlLap *lap, const QlStep *step);

#endif
