/* The positions of one chain or volume that have arrived, in any order. Neighbours are joined, so
 * its size follows the gaps and not the messages. */
#ifndef QL_PROVE_STREAM_POSITIONS_H
#define QL_PROVE_STREAM_POSITIONS_H

#include "prove/keys.h"
#include "wire/control.h"

/* The index of a file above these bits, and a line in them. */
typedef guint64 QlWhere;
#define QL_LINE_BITS 40

static inline guint ql_where_file(QlWhere where)
{
    return (guint)(where >> QL_LINE_BITS);
}

static inline guint64 ql_where_line(QlWhere where)
{
    return where & (((guint64)1 << QL_LINE_BITS) - 1);
}

typedef enum {
    QL_PART_DONE,    /* intervals that have been judged */
    QL_PART_DATA,    /* messages that wait for their control entry */
    QL_PART_CONTROL, /* an authentic entry that waits for its messages */
    QL_PART_BAD,     /* a position that only a wrong seal has claimed; the right one replaces it */
} QlPartKind;

/* Always in secret memory. */
typedef struct {
    guint32 first, last;
    guint32 kind;
    guint32 count; /* of data: those that count as entries; of a control entry: its `since` */
    QlBlock after; /* the state after `last` */
    QlBlock sum;   /* of data: the aggregate; of a control entry: its commitment */
    QlWhere from, to;
    gint64 first_time, time; /* of its first and last control entries */
    gint64 born;             /* when the gap before it appeared */
    guint32 is_marked;       /* its owner's flag, which any joined part passes on */
} QlPart;

/* Its positions. The first part starts at 0, which is none. */
static inline guint32 ql_part_length(const QlPart *part)
{
    return part->last - part->first + (part->first > 0);
}

/* Adds it, with the gap before it, to the identity of a loss. */
void ql_part_bind(const QlPart *part, guint32 gap, QlId *checksum);

/* An interval that has been judged. */
typedef struct {
    bool is_right;
    guint32 position, count;
    QlWhere from, to;
    gint64 after, before;
    guint32 first; /* its first position */
} QlSettled;

/* What all chains and volumes share. */
typedef struct {
    bool is_forward; /* no key is kept behind a position that has arrived */
    QlCredit credit;
    guint parts;
    gint64 now; /* on the monotonic clock, in seconds */
    void (*settled)(gpointer owner, const QlSettled *settled);
} QlPositionsShared;

typedef struct {
    QlPart *top;
    GPtrArray *parts; /* in order. The first is done, and starts at 0. */
    QlPositionsShared *shared;
    gpointer owner;    /* NULL for a volume, which has no messages to judge */
    guint32 floor;     /* the end of the last gap that was given up */
    guint32 unchecked; /* a gap that starts here or before may be the collector's own doing */
    QlBlock seed;      /* zero if it is forward */
    QlKeys *keys;
} QlPositions;

void ql_positions_init(QlPositions *arrived, QlPositionsShared *shared, const QlBlock *seed,
                       gint64 time, gpointer owner);
void ql_positions_clear(QlPositions *arrived);
/* Forgets all that has arrived. Not for one that is forward. */
void ql_positions_rewind(QlPositions *arrived, gint64 time);
/* Adds a copy of a saved part at the end; one that starts at 0 replaces all. */
bool ql_positions_restore(QlPositions *arrived, const QlPart *part);

static inline QlPart *ql_positions_part(const QlPositions *arrived, guint index)
{
    return arrived->parts->pdata[index];
}

/* How many positions are missing just before that part, which is not the first. */
static inline guint32 ql_positions_gap(const QlPositions *arrived, guint index)
{
    return ql_positions_part(arrived, index)->first - ql_positions_part(arrived, index - 1)->last -
           1;
}

typedef enum {
    QL_LOOK_FREE,
    QL_LOOK_TAKEN,         /* by a control entry, or in an interval that has been judged */
    QL_LOOK_TAKEN_BY_DATA, /* that still waits */
    QL_LOOK_ERASED,        /* taken, and with no key */
    QL_LOOK_TOO_COSTLY,
} QlLook;

/* Gives the state before a position, except with the last two results. */
QlLook ql_positions_look(QlPositions *arrived, guint32 position, QlBlock *before);
/* Adds a part of one position that is free, and judges the intervals that this completes. `before`
 * is the state before it. */
void ql_positions_add(QlPositions *arrived, const QlPart *part, const QlBlock *before);
/* Drops the parts that start after that position, and says whether there were any. */
bool ql_positions_cut(QlPositions *arrived, guint32 position);
/* Gives up the first gap, which lies before that part, and erases the keys up to its end. */
void ql_positions_give_up(QlPositions *arrived, guint index);

#endif
