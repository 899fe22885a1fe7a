// A frame has two edges. Each is found for all the rows in one pass, as the first row that is inside the frame (for
// its start) or the first that is past it (for its end).
#include "engine/exec/window/window.h"
#include "values/decimal.h"
#include "values/time/timestamp.h"

// An offset in RANGE, in the units that the sort key is held in.
typedef struct Reach {
    SortColumn order;
    const Vector *key;
    int64_t offset; // along the order of the rows
    Wide unit;
    int64_t tick;
    bool is_end;
} Reach;

static int sign_of(Wide difference) {
    return (difference > 0) - (difference < 0);
}

static Wide unit_of(const Type *type) {
    if (type->kind == TYPE_DECIMAL)
        return decimal_powers_of_ten[type->scale];
    return type->layout == LAYOUT_WIDE ? NANOS_PER_SECOND : 1;
}

static Wide start_of_tick(Wide timestamp, int64_t tick) {
    return tick ? timestamp - timestamp_nanos(timestamp) % tick : timestamp;
}

// The sign of `value - (origin + steps * unit)`.
static int compare_wide(Wide value, Wide origin, Wide steps, Wide unit) {
    Wide distance, target;
    if (__builtin_mul_overflow(steps, unit, &distance))
        return -sign_of(steps);
    if (__builtin_add_overflow(origin, distance, &target))
        return -sign_of(distance);
    return (value > target) - (value < target);
}

// Likewise for decimals, of whose distance Hive counts only the whole part.
static int compare_decimal(Wide value, Wide origin, Wide steps, Wide unit) {
    int order = compare_wide(value, origin, steps, unit), away = sign_of(steps);
    return order == away && compare_wide(value, origin, steps + away, unit) == -away ? 0 : order;
}

// Whether `other` sorts before (negative) or after (positive) the point that the offset reaches from `row`.
static int compare_with_reach(const Reach *reach, size_t other, size_t row) {
    const Type *type = reach->key->type;
    Value value = vector_get(reach->key, other), origin = vector_get(reach->key, row);
    if (value.is_null)
        return sort_column_compare(reach->order, type, value, origin);
    int direction = reach->order.is_descending ? -1 : 1;
    Wide steps = (Wide)reach->offset * direction;
    if (type->layout == LAYOUT_REAL)
        return direction * value_compare(type, value, value_real(origin.real + (double)steps));
    if (type->kind == TYPE_DECIMAL)
        return direction * compare_decimal(value.wide, origin.wide, steps, reach->unit);
    if (type->layout == LAYOUT_WIDE)
        return direction * compare_wide(start_of_tick(value.wide, reach->tick), start_of_tick(origin.wide, reach->tick),
                                        steps, reach->unit);
    return direction * compare_wide(value.integer, origin.integer, steps, 1);
}

// Hive does not look where the NULLs are: it expects them at one end of the partition.
static uint32_t edge_of_null(const Reach *reach, bool is_misplaced, Extent partition, Extent peers) {
    if (reach->offset == 0)
        return reach->is_end ? peers.end : peers.start;
    if (reach->order.nulls_first != is_misplaced)
        return reach->offset < 0 ? partition.start : peers.end;
    return reach->offset < 0 && !reach->is_end ? peers.start : partition.end;
}

// Without distances, any other value is too far, and a NULL never is.
static uint32_t edge_of_text(const Reach *reach, Extent partition, Extent peers) {
    if (reach->offset < 0)
        return peers.start > partition.start && !vector_is_null(reach->key, peers.start - 1) ? peers.start
                                                                                             : partition.start;
    return peers.end < partition.end && !vector_is_null(reach->key, peers.end) ? peers.end : partition.end;
}

static void find_range_edges(const WindowBlock *block, Frame frame, int64_t offset, bool is_end, uint32_t *edges) {
    SortColumn order = block->order.items[0];
    const Vector *key = &block->rows.columns[order.position];
    Reach reach = {order, key, offset, unit_of(key->type), frame.tick, is_end};
    // Hive scans from the row until one is further than the offset. Where that gives the frame's near edge, as for
    // the end in `3 PRECEDING AND 1 PRECEDING`, the rows at just that distance are left out.
    bool takes_ties = offset ? offset > 0 : is_end, has_distances = type_has_distances(key->type);
    uint32_t edge = 0;
    for (size_t row = 0; row < block->rows.row_count; row++) {
        Extent partition = block->partitions[row];
        if (vector_is_null(key, row)) {
            edges[row] = edge_of_null(&reach, frame.misplaces_nulls, partition, block->peers[row]);
        } else if (!has_distances) {
            edges[row] = edge_of_text(&reach, partition, block->peers[row]);
        } else {
            if (edge < partition.start)
                edge = partition.start;
            while (edge < partition.end && compare_with_reach(&reach, edge, row) < takes_ties)
                edge++;
            edges[row] = edge;
        }
    }
}

static void find_row_edges(const WindowBlock *block, int64_t offset, bool is_end, uint32_t *edges) {
    for (size_t row = 0; row < block->rows.row_count; row++) {
        Extent partition = block->partitions[row];
        Wide edge = (Wide)row + offset + is_end;
        edges[row] = edge < partition.start ? partition.start : edge > partition.end ? partition.end : (uint32_t)edge;
    }
}

static const uint32_t *find_edges(const WindowBlock *block, Frame frame, bool is_end) {
    FrameBound bound = is_end ? frame.end : frame.start;
    uint32_t *edges = NEW_UNFILLED(block->arena, uint32_t, block->rows.row_count);
    if (bound.kind != BOUND_UNBOUNDED && !frame.is_range) {
        find_row_edges(block, bound.kind == BOUND_OFFSET ? bound.offset : 0, is_end, edges);
    } else if (bound.kind == BOUND_OFFSET) {
        find_range_edges(block, frame, bound.offset, is_end, edges);
    } else if (bound.kind == BOUND_CURRENT_ROW && frame.ties_within_tick) {
        find_range_edges(block, frame, 0, is_end, edges);
    } else {
        const Extent *extents = bound.kind == BOUND_UNBOUNDED ? block->partitions : block->peers;
        for (size_t row = 0; row < block->rows.row_count; row++)
            edges[row] = is_end ? extents[row].end : extents[row].start;
    }
    return edges;
}

const Extent *window_frames(const WindowBlock *block, Frame frame) {
    const uint32_t *starts = find_edges(block, frame, false);
    const uint32_t *ends = find_edges(block, frame, true);
    Extent *frames = NEW_UNFILLED(block->arena, Extent, block->rows.row_count);
    for (size_t row = 0; row < block->rows.row_count; row++)
        frames[row] = (Extent){starts[row], ends[row] < starts[row] ? starts[row] : ends[row]};
    return frames;
}
