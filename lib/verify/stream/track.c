#include "verify/stream/track.h"

#include "crypto/secret.h"

/* Stepping this far costs about as much as reading the line. */
#define NEAR 256
#define NEAR_IF_FORWARD 4096
#define POSITION_COST 16
#define MOST_PARTS_OF_ONE 65536
#define MOST_PARTS (1U << 20)

static void insert(QlTrack *track, guint index, const QlPart *part)
{
    QlPart *copy = ql_secret_new(sizeof *copy);
    *copy = *part;
    g_ptr_array_insert(track->parts, (gint)index, copy);
    track->top = ql_track_part(track, track->parts->len - 1);
    track->tracking->parts++;
}

static void drop(QlTrack *track, guint index, guint count)
{
    g_ptr_array_remove_range(track->parts, index, count);
    track->top = track->parts->len ? ql_track_part(track, track->parts->len - 1) : NULL;
    track->tracking->parts -= count;
}

void ql_track_init(QlTrack *track, QlTracking *tracking, const QlBlock *seed, gint64 time,
                   gpointer owner)
{
    *track = (QlTrack){NULL, g_ptr_array_new_with_free_func(ql_secret_free), tracking, owner};
    insert(track, 0, &(QlPart){.first_time = time, .time = time});
    track->top->after = *seed;
    if (!tracking->is_forward)
        track->seed = *seed;
}

void ql_track_clear(QlTrack *track)
{
    drop(track, 0, track->parts->len);
    g_clear_pointer(&track->parts, g_ptr_array_unref);
    g_clear_pointer(&track->keys, ql_keys_free);
    ql_secret_wipe(&track->seed, sizeof track->seed);
}

void ql_track_rewind(QlTrack *track, gint64 time)
{
    ql_track_restore(track, &(QlPart){.after = track->seed, .first_time = time, .time = time});
}

bool ql_track_restore(QlTrack *track, const QlPart *part)
{
    if (part->last < part->first || part->last > QL_CHAIN_MAX_POSITIONS ||
        (part->first == 0 ? part->kind != QL_PART_DONE
                          : part->first <= track->top->last || part->kind > QL_PART_CONTROL))
        return false;
    if (part->first == 0)
        drop(track, 0, track->parts->len);
    insert(track, track->parts->len, part);
    track->top->born = track->tracking->now;
    return true;
}

/* The last part that starts at or before the position. */
static guint find(const QlTrack *track, guint32 position)
{
    guint low = 0;
    guint high = track->parts->len - 1;
    while (low < high) {
        guint middle = high - (high - low) / 2;
        if (ql_track_part(track, middle)->first <= position)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static bool seek(QlTrack *track, guint32 taken, QlBlock *state)
{
    if (!track->keys)
        track->keys = ql_keys_new(&track->seed, &track->tracking->credit);
    return ql_keys_after(track->keys, taken, state);
}

static bool step_from(QlTrack *track, const QlPart *part, guint32 taken, QlBlock *state)
{
    QlTracking *tracking = track->tracking;
    guint32 distance = taken - part->last;
    if (!tracking->is_forward && distance > NEAR)
        return seek(track, taken, state);
    if (distance > NEAR_IF_FORWARD &&
        !ql_credit_spend(&tracking->credit, (guint64)distance * POSITION_COST))
        return false;
    *state = part->after;
    ql_state_advance(state, distance);
    return true;
}

static bool is_crowded(QlTrack *track)
{
    if (track->parts->len < MOST_PARTS_OF_ONE && track->tracking->parts < MOST_PARTS)
        return false;
    track->tracking->credit = G_MININT64 / 2;
    return true;
}

/* Apart from the common case, which then needs no frame. */
G_GNUC_NO_INLINE static QlLook look_anywhere(QlTrack *track, guint32 position, QlBlock *before)
{
    guint index = find(track, position);
    const QlPart *part = ql_track_part(track, index);
    if (position <= part->last && part->kind == QL_PART_BAD)
        part = ql_track_part(track, index - 1);
    if (position > part->last) {
        bool has_room =
            (position == part->last + 1 && part->kind != QL_PART_BAD) || !is_crowded(track);
        return has_room && step_from(track, part, position - 1, before) ? QL_LOOK_FREE
                                                                        : QL_LOOK_TOO_COSTLY;
    }
    if (track->tracking->is_forward)
        return QL_LOOK_ERASED;
    if (!seek(track, position - 1, before))
        return QL_LOOK_TOO_COSTLY;
    return part->kind == QL_PART_DATA ? QL_LOOK_TAKEN_BY_DATA : QL_LOOK_TAKEN;
}

static inline bool follows_data(const QlTrack *track, guint32 position)
{
    return position == track->top->last + 1 && track->top->kind == QL_PART_DATA;
}

QlLook ql_track_look(QlTrack *track, guint32 position, QlBlock *before)
{
    if (!follows_data(track, position))
        return look_anywhere(track, position, before);
    *before = track->top->after;
    return QL_LOOK_FREE;
}

static inline void absorb(QlPart *part, const QlPart *next)
{
    part->last = next->last;
    part->after = next->after;
    part->count += next->count;
    ql_block_xor(&part->sum, &next->sum);
    part->from = part->from ? MIN(part->from, next->from) : next->from;
    part->to = MAX(part->to, next->to);
    part->first_time = part->first_time ? part->first_time : next->first_time;
    part->time = next->time ? next->time : part->time;
    part->is_marked |= next->is_marked;
}

/* The part just before this one, if no position lies between. */
static QlPart *touching(const QlTrack *track, guint index)
{
    return index > 0 && index < track->parts->len && ql_track_gap(track, index) == 0
               ? ql_track_part(track, index - 1)
               : NULL;
}

/* Joins it with neighbours of its kind, and returns its index then. */
static guint join(QlTrack *track, guint index)
{
    guint32 kind = ql_track_part(track, index)->kind;
    for (guint at = index + 1; at >= index && at > 0; at--) {
        QlPart *left = touching(track, at);
        if (!left || left->kind != kind || ql_track_part(track, at)->kind != kind)
            continue;
        absorb(left, ql_track_part(track, at));
        drop(track, at, 1);
        if (at == index)
            return index - 1;
    }
    return index;
}

/* Makes the parts from `start` to `end` one that is done. */
static QlSettled finish(QlTrack *track, guint start, guint end)
{
    QlPart *part = ql_track_part(track, start);
    QlSettled settled = {false,
                         ql_track_part(track, end)->last,
                         part->kind == QL_PART_DATA ? part->count : 0,
                         part->from,
                         part->to,
                         ql_track_part(track, start - 1)->time,
                         ql_track_part(track, end)->time,
                         part->first};
    if (end > start) {
        absorb(part, ql_track_part(track, end));
        drop(track, end, 1);
    }
    part->kind = QL_PART_DONE;
    ql_secret_wipe(&part->sum, sizeof part->sum);
    join(track, start);
    return settled;
}

static void judge(QlTrack *track, guint start, guint end, bool is_right)
{
    QlSettled settled = finish(track, start, end);
    settled.is_right = is_right;
    if (track->owner)
        track->tracking->settled(track->owner, &settled);
}

/* `before` is the state before the control entry, and may be NULL unless its interval is empty. */
static void settle(QlTrack *track, guint index, const QlBlock *before)
{
    const QlPart *control = ql_track_part(track, index);
    const QlPart *data = touching(track, index);
    if (data && data->kind != QL_PART_DATA)
        data = NULL;
    guint start = data ? index - 1 : index;
    guint32 reached = ql_track_part(track, start)->first - 1;
    const QlPart *bound = touching(track, start);
    if (reached > control->count && (!bound || bound->kind == QL_PART_BAD))
        return;
    if (control->count < track->floor) {
        finish(track, start, index);
        return;
    }
    QlPlace place = {data ? &data->after : before, control->first, QL_USE_CONTROL};
    judge(track, start, index,
          reached == control->count && place.state &&
              (!track->owner || ql_proof_commits_to(&(QlProof){.commit = control->sum},
                                                    data ? &data->sum : NULL, place)));
}

/* A change at a position can complete the intervals of the next two control entries. */
static void settle_after(QlTrack *track, guint32 position)
{
    for (unsigned tries = 2; tries > 0; tries--) {
        guint index = find(track, position) + 1;
        if (index < track->parts->len && ql_track_part(track, index)->kind == QL_PART_DATA)
            index++;
        if (index >= track->parts->len || ql_track_part(track, index)->kind != QL_PART_CONTROL)
            return;
        settle(track, index, NULL);
    }
}

/* Any later state follows from the one before the first gap, so only this one can be stale. */
static void erase_behind(QlTrack *track)
{
    if (track->tracking->is_forward && touching(track, 1))
        ql_secret_wipe(&ql_track_part(track, 0)->after, sizeof(QlBlock));
}

static guint put(QlTrack *track, const QlPart *part)
{
    guint index = find(track, part->first);
    if (ql_track_part(track, index)->last >= part->first)
        drop(track, index--, 1);
    insert(track, ++index, part);
    ql_track_part(track, index)->born = index + 1 < track->parts->len
                                            ? ql_track_part(track, index + 1)->born
                                            : track->tracking->now;
    return index;
}

G_GNUC_NO_INLINE static void add_anywhere(QlTrack *track, const QlPart *part, const QlBlock *before)
{
    guint index = put(track, part);
    if (part->kind == QL_PART_CONTROL) {
        settle(track, index, before);
    } else if (part->kind == QL_PART_DATA) {
        index = join(track, index);
        /* Only a control entry can stand just before an interval. */
        if (touching(track, index + 1) && ql_track_part(track, index + 1)->kind == QL_PART_DONE)
            judge(track, index, index, false);
    }
    settle_after(track, part->first);
    erase_behind(track);
}

void ql_track_add(QlTrack *track, const QlPart *part, const QlBlock *before)
{
    if (part->kind == QL_PART_DATA && follows_data(track, part->first))
        absorb(track->top, part);
    else
        add_anywhere(track, part, before);
}

bool ql_track_cut(QlTrack *track, guint32 position)
{
    guint kept = find(track, position) + 1;
    guint count = track->parts->len - kept;
    drop(track, kept, count);
    return count > 0;
}

void ql_track_give_up(QlTrack *track, guint index)
{
    QlPart *first = ql_track_part(track, 0);
    track->floor = ql_track_part(track, index)->first - 1;
    first->after = ql_track_part(track, index - 1)->after;
    ql_state_advance(&first->after, ql_track_gap(track, index));
    first->last = track->floor;
    drop(track, 1, index - 1);
    join(track, 0);
    settle_after(track, track->floor);
    erase_behind(track);
}
