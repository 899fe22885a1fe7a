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
    // Hive scans from the row until one is further than the offset. Where that gives the frame's near edge, as for
    // the end in `3 PRECEDING AND 1 PRECEDING`, the rows at just that distance are left out.
    bool is_near_edge;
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
    // No offset leads to or from a NULL, nor from one text to another.
    if (value.is_null || origin.is_null || type->layout == LAYOUT_TEXT || type->layout == LAYOUT_NESTED)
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

static bool is_before_edge(const Reach *reach, size_t other, size_t row, bool is_end) {
    // For the NULLs that come last, Hive ends the frame with the partition.
    bool ends_with_nulls = is_end && !reach->order.nulls_first && vector_is_null(reach->key, row);
    bool takes_ties = is_end != (reach->is_near_edge && !ends_with_nulls);
    return compare_with_reach(reach, other, row) < takes_ties;
}

static void find_range_edges(const WindowBlock *block, int64_t offset, int64_t tick, bool is_end, uint32_t *edges) {
    SortColumn order = block->order.items[0];
    const Vector *key = &block->rows.columns[order.position];
    Reach reach = {order, key, offset, unit_of(key->type), tick, .is_near_edge = is_end ? offset < 0 : offset > 0};
    uint32_t edge = 0;
    for (size_t row = 0; row < block->rows.row_count; row++) {
        Extent partition = block->partitions[row];
        if (edge < partition.start)
            edge = partition.start;
        while (edge < partition.end && is_before_edge(&reach, edge, row, is_end))
            edge++;
        edges[row] = edge;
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
    } else if (bound.kind == BOUND_OFFSET && block->order.count) {
        find_range_edges(block, bound.offset, frame.tick, is_end, edges);
    } else if (bound.kind == BOUND_CURRENT_ROW && frame.ties_within_tick && block->order.count) {
        find_range_edges(block, 0, frame.tick, is_end, edges);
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
