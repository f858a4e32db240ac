#include "prove/stream/positions.h"

#include "crypto/secret.h"
#include "prove/losses.h"

/* Stepping this far costs about as much as reading the line. */
#define NEAR 256
#define NEAR_IF_FORWARD 4096
#define POSITION_COST 16
#define MOST_PARTS_OF_ONE 65536
#define MOST_PARTS (1U << 20)

/* What is done may grow at its end, as the file does. */
void ql_part_bind(const QlPart *part, guint32 gap, QlId *checksum)
{
    guint32 range[] = {GUINT32_TO_LE(gap), GUINT32_TO_LE(part->first),
                       part->kind == QL_PART_DONE ? 0 : GUINT32_TO_LE(part->last)};
    ql_checksum_add(checksum, ql_span(range, sizeof range));
    if (part->kind == QL_PART_DATA)
        ql_checksum_add(checksum, ql_span(&part->sum, sizeof part->sum));
}

static void insert(QlPositions *arrived, guint index, const QlPart *part)
{
    QlPart *copy = ql_secret_new(sizeof *copy);
    *copy = *part;
    g_ptr_array_insert(arrived->parts, (gint)index, copy);
    arrived->top = ql_positions_part(arrived, arrived->parts->len - 1);
    arrived->shared->parts++;
}

static void drop(QlPositions *arrived, guint index, guint count)
{
    g_ptr_array_remove_range(arrived->parts, index, count);
    arrived->top = arrived->parts->len ? ql_positions_part(arrived, arrived->parts->len - 1) : NULL;
    arrived->shared->parts -= count;
}

void ql_positions_init(QlPositions *arrived, QlPositionsShared *shared, const QlBlock *seed,
                       gint64 time, gpointer owner)
{
    *arrived = (QlPositions){NULL, g_ptr_array_new_with_free_func(ql_secret_free), shared, owner};
    insert(arrived, 0, &(QlPart){.first_time = time, .time = time});
    arrived->top->after = *seed;
    if (!shared->is_forward)
        arrived->seed = *seed;
}

void ql_positions_clear(QlPositions *arrived)
{
    drop(arrived, 0, arrived->parts->len);
    g_clear_pointer(&arrived->parts, g_ptr_array_unref);
    g_clear_pointer(&arrived->keys, ql_keys_free);
    ql_secret_wipe(&arrived->seed, sizeof arrived->seed);
}

void ql_positions_rewind(QlPositions *arrived, gint64 time)
{
    ql_positions_restore(arrived,
                         &(QlPart){.after = arrived->seed, .first_time = time, .time = time});
}

bool ql_positions_restore(QlPositions *arrived, const QlPart *part)
{
    if (part->last < part->first || part->last > QL_CHAIN_MAX_POSITIONS ||
        (part->first == 0 ? part->kind != QL_PART_DONE
                          : part->first <= arrived->top->last || part->kind > QL_PART_CONTROL))
        return false;
    if (part->first == 0)
        drop(arrived, 0, arrived->parts->len);
    insert(arrived, arrived->parts->len, part);
    arrived->top->born = arrived->shared->now;
    return true;
}

/* The last part that starts at or before the position. */
static guint find(const QlPositions *arrived, guint32 position)
{
    guint low = 0;
    guint high = arrived->parts->len - 1;
    while (low < high) {
        guint middle = high - (high - low) / 2;
        if (ql_positions_part(arrived, middle)->first <= position)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static bool seek(QlPositions *arrived, guint32 taken, QlBlock *state)
{
    if (!arrived->keys)
        arrived->keys = ql_keys_new(&arrived->seed, &arrived->shared->credit);
    return ql_keys_after(arrived->keys, taken, state);
}

static bool step_from(QlPositions *arrived, const QlPart *part, guint32 taken, QlBlock *state)
{
    QlPositionsShared *shared = arrived->shared;
    guint32 distance = taken - part->last;
    if (!shared->is_forward && distance > NEAR)
        return seek(arrived, taken, state);
    if (distance > NEAR_IF_FORWARD &&
        !ql_credit_spend(&shared->credit, (guint64)distance * POSITION_COST))
        return false;
    *state = part->after;
    ql_state_advance(state, distance);
    return true;
}

static bool is_crowded(QlPositions *arrived)
{
    if (arrived->parts->len < MOST_PARTS_OF_ONE && arrived->shared->parts < MOST_PARTS)
        return false;
    arrived->shared->credit = G_MININT64 / 2;
    return true;
}

/* Apart from the common case, which then needs no frame. */
G_GNUC_NO_INLINE static QlLook look_anywhere(QlPositions *arrived, guint32 position,
                                             QlBlock *before)
{
    guint index = find(arrived, position);
    const QlPart *part = ql_positions_part(arrived, index);
    if (position <= part->last && part->kind == QL_PART_BAD)
        part = ql_positions_part(arrived, index - 1);
    if (position > part->last) {
        bool has_room =
            (position == part->last + 1 && part->kind != QL_PART_BAD) || !is_crowded(arrived);
        return has_room && step_from(arrived, part, position - 1, before) ? QL_LOOK_FREE
                                                                          : QL_LOOK_TOO_COSTLY;
    }
    if (arrived->shared->is_forward)
        return QL_LOOK_ERASED;
    if (!seek(arrived, position - 1, before))
        return QL_LOOK_TOO_COSTLY;
    return part->kind == QL_PART_DATA ? QL_LOOK_TAKEN_BY_DATA : QL_LOOK_TAKEN;
}

static inline bool follows_data(const QlPositions *arrived, guint32 position)
{
    return position == arrived->top->last + 1 && arrived->top->kind == QL_PART_DATA;
}

QlLook ql_positions_look(QlPositions *arrived, guint32 position, QlBlock *before)
{
    if (!follows_data(arrived, position))
        return look_anywhere(arrived, position, before);
    *before = arrived->top->after;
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
static QlPart *touching(const QlPositions *arrived, guint index)
{
    return index > 0 && index < arrived->parts->len && ql_positions_gap(arrived, index) == 0
               ? ql_positions_part(arrived, index - 1)
               : NULL;
}

/* Joins it with neighbours of its kind, and returns its index then. */
static guint join(QlPositions *arrived, guint index)
{
    guint32 kind = ql_positions_part(arrived, index)->kind;
    for (guint at = index + 1; at >= index && at > 0; at--) {
        QlPart *left = touching(arrived, at);
        if (!left || left->kind != kind || ql_positions_part(arrived, at)->kind != kind)
            continue;
        absorb(left, ql_positions_part(arrived, at));
        drop(arrived, at, 1);
        if (at == index)
            return index - 1;
    }
    return index;
}

/* Makes the parts from `start` to `end` one that is done. */
static QlSettled finish(QlPositions *arrived, guint start, guint end)
{
    QlPart *part = ql_positions_part(arrived, start);
    QlSettled settled = {false,
                         ql_positions_part(arrived, end)->last,
                         part->kind == QL_PART_DATA ? part->count : 0,
                         part->from,
                         part->to,
                         ql_positions_part(arrived, start - 1)->time,
                         ql_positions_part(arrived, end)->time,
                         part->first};
    if (end > start) {
        absorb(part, ql_positions_part(arrived, end));
        drop(arrived, end, 1);
    }
    part->kind = QL_PART_DONE;
    ql_secret_wipe(&part->sum, sizeof part->sum);
    join(arrived, start);
    return settled;
}

static void judge(QlPositions *arrived, guint start, guint end, bool is_right)
{
    QlSettled settled = finish(arrived, start, end);
    settled.is_right = is_right;
    if (arrived->owner)
        arrived->shared->settled(arrived->owner, &settled);
}

/* `before` is the state before the control entry, and may be NULL unless its interval is empty. */
static void settle(QlPositions *arrived, guint index, const QlBlock *before)
{
    const QlPart *control = ql_positions_part(arrived, index);
    const QlPart *data = touching(arrived, index);
    if (data && data->kind != QL_PART_DATA)
        data = NULL;
    guint start = data ? index - 1 : index;
    guint32 reached = ql_positions_part(arrived, start)->first - 1;
    const QlPart *bound = touching(arrived, start);
    if (reached > control->count && (!bound || bound->kind == QL_PART_BAD))
        return;
    if (control->count < arrived->floor) {
        finish(arrived, start, index);
        return;
    }
    QlPlace place = {data ? &data->after : before, control->first, QL_USE_CONTROL};
    judge(arrived, start, index,
          reached == control->count && place.state &&
              (!arrived->owner || ql_proof_commits_to(&(QlProof){.commit = control->sum},
                                                      data ? &data->sum : NULL, place)));
}

/* A change at a position can complete the intervals of the next two control entries. */
static void settle_after(QlPositions *arrived, guint32 position)
{
    for (unsigned tries = 2; tries > 0; tries--) {
        guint index = find(arrived, position) + 1;
        if (index < arrived->parts->len && ql_positions_part(arrived, index)->kind == QL_PART_DATA)
            index++;
        if (index >= arrived->parts->len ||
            ql_positions_part(arrived, index)->kind != QL_PART_CONTROL)
            return;
        settle(arrived, index, NULL);
    }
}

/* Any later state follows from the one before the first gap, so only this one can be stale. */
static void erase_behind(QlPositions *arrived)
{
    if (arrived->shared->is_forward && touching(arrived, 1))
        ql_secret_wipe(&ql_positions_part(arrived, 0)->after, sizeof(QlBlock));
}

static guint put(QlPositions *arrived, const QlPart *part)
{
    guint index = find(arrived, part->first);
    if (ql_positions_part(arrived, index)->last >= part->first)
        drop(arrived, index--, 1);
    insert(arrived, ++index, part);
    ql_positions_part(arrived, index)->born = index + 1 < arrived->parts->len
                                                  ? ql_positions_part(arrived, index + 1)->born
                                                  : arrived->shared->now;
    return index;
}

G_GNUC_NO_INLINE static void add_anywhere(QlPositions *arrived, const QlPart *part,
                                          const QlBlock *before)
{
    guint index = put(arrived, part);
    if (part->kind == QL_PART_CONTROL) {
        settle(arrived, index, before);
    } else if (part->kind == QL_PART_DATA) {
        index = join(arrived, index);
        /* Only a control entry can stand just before an interval. */
        if (touching(arrived, index + 1) &&
            ql_positions_part(arrived, index + 1)->kind == QL_PART_DONE)
            judge(arrived, index, index, false);
    }
    settle_after(arrived, part->first);
    erase_behind(arrived);
}

void ql_positions_add(QlPositions *arrived, const QlPart *part, const QlBlock *before)
{
    if (part->kind == QL_PART_DATA && follows_data(arrived, part->first))
        absorb(arrived->top, part);
    else
        add_anywhere(arrived, part, before);
}

bool ql_positions_cut(QlPositions *arrived, guint32 position)
{
    guint kept = find(arrived, position) + 1;
    guint count = arrived->parts->len - kept;
    drop(arrived, kept, count);
    return count > 0;
}

void ql_positions_give_up(QlPositions *arrived, guint index)
{
    QlPart *first = ql_positions_part(arrived, 0);
    arrived->floor = ql_positions_part(arrived, index)->first - 1;
    first->after = ql_positions_part(arrived, index - 1)->after;
    ql_state_advance(&first->after, ql_positions_gap(arrived, index));
    first->last = arrived->floor;
    drop(arrived, 1, index - 1);
    join(arrived, 0);
    settle_after(arrived, arrived->floor);
    erase_behind(arrived);
}
