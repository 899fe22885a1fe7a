// The functions that exist only over a window: ranks, and values from other rows.
#include "engine/exec/window/window.h"

// The rows of a column that count: all of them, or under IGNORE NULLS those that are not NULL.
typedef struct Counted {
    const uint32_t *rows;
    const uint32_t *before; // for each row and for the end, how many come before it
} Counted;

static size_t partition_size(const WindowBlock *block, Extent partition) {
    return block->carry.partition_size ? block->carry.partition_size : partition.end - partition.start;
}

// How many rows of its partition come before this one.
static size_t rows_ahead(const WindowBlock *block, Extent partition, size_t row) {
    return block->carry.rows + row - partition.start;
}

static Vector rank_rows(const WindowBlock *block, const WindowCall *call) {
    WindowFunction function = call->call->function->window;
    Vector result = vector_new_without_nulls(block->arena, call->column->type, block->rows.row_count);
    int64_t dense_rank = 0;
    for (uint32_t row = 0; row < block->rows.row_count; row++) {
        Extent partition = block->partitions[row], peers = block->peers[row];
        size_t size = partition_size(block, partition), ahead = rows_ahead(block, partition, peers.start);
        dense_rank = row == partition.start ? (int64_t)block->carry.ranks + 1 : dense_rank + (row == peers.start);
        if (function == WINDOW_ROW_NUMBER)
            result.integers[row] = (int64_t)rows_ahead(block, partition, row) + 1;
        else if (function == WINDOW_RANK)
            result.integers[row] = (int64_t)ahead + 1;
        else if (function == WINDOW_DENSE_RANK)
            result.integers[row] = dense_rank;
        else if (function == WINDOW_PERCENT_RANK)
            result.reals[row] = size > 1 ? (double)ahead / (double)(size - 1) : 0;
        else
            result.reals[row] = (double)rows_ahead(block, partition, peers.end) / (double)size;
    }
    return result;
}

// Where the rows do not share out evenly, the first buckets have one more.
static Vector number_buckets(const WindowBlock *block, const WindowCall *call, const Vector *bucket_counts) {
    Vector result = vector_new_without_nulls(block->arena, call->column->type, block->rows.row_count);
    for (uint32_t row = 0; row < block->rows.row_count; row++) {
        Extent partition = block->partitions[row];
        Value buckets = vector_get(bucket_counts, partition.start);
        if (buckets.is_null || buckets.integer < 1)
            fail_at(call->span, ERROR_ARGUMENT_VALUE,
                    "ntile needs at least one bucket" HINT "give it a positive number");
        int64_t size = (int64_t)partition_size(block, partition), place = (int64_t)rows_ahead(block, partition, row);
        int64_t least = size / buckets.integer, larger = size % buckets.integer;
        result.integers[row] = 1 + (place < larger * (least + 1) ? place / (least + 1) : (place - larger) / least);
    }
    return result;
}

static Counted count_rows(const WindowBlock *block, const Vector *column, bool ignores_nulls) {
    size_t count = block->rows.row_count;
    uint32_t *rows = NEW_UNFILLED(block->arena, uint32_t, count),
             *before = NEW_UNFILLED(block->arena, uint32_t, count + 1);
    before[0] = 0;
    for (uint32_t row = 0; row < count; row++) {
        rows[before[row]] = row;
        before[row + 1] = before[row] + !(ignores_nulls && vector_is_null(column, row));
    }
    return (Counted){rows, before};
}

int64_t window_shift(const WindowCall *call, const Batch *arguments) {
    Value given = arguments->column_count > 1 ? vector_get(&arguments->columns[1], 0) : value_integer(1);
    int64_t count = given.is_null ? 0 : given.integer + (given.integer == INT64_MIN);
    return call->call->function->window == WINDOW_LAG ? -count : count;
}

static Vector shift_rows(const WindowBlock *block, const WindowCall *call, const Batch *arguments) {
    const Vector *values = &arguments->columns[0];
    int64_t offset = window_shift(call, arguments);
    Vector result = vector_new(block->arena, call->column->type, block->rows.row_count);
    for (size_t row = 0; row < block->rows.row_count; row++) {
        Extent partition = block->partitions[row];
        Wide place = (Wide)row + offset;
        if (place >= partition.start && place < partition.end)
            vector_set(&result, row, vector_get(values, (size_t)place));
        else
            vector_set(&result, row,
                       arguments->column_count > 2 ? vector_get(&arguments->columns[2], row) : value_null());
    }
    return result;
}

static bool skips_nulls(const WindowCall *call, const Batch *arguments) {
    Value skips = arguments->column_count > 1 ? vector_get(&arguments->columns[1], 0) : value_null();
    return call->ignores_nulls || (!skips.is_null && skips.integer);
}

// Once a stream has ended, Hive no longer lets its last value leave the frame. This is the first row whose value may
// stay.
static uint32_t first_to_linger(const WindowCall *call, Extent partition, Extent frame) {
    if (!call->is_streamed || frame.start == frame.end || frame.end < partition.end)
        return frame.start;
    Wide first = (Wide)partition.end - call->frame.end.offset + call->frame.start.offset;
    return first < partition.start ? partition.start : first < frame.start ? (uint32_t)first : frame.start;
}

static Vector take_from_frames(const WindowBlock *block, const WindowCall *call, const Batch *arguments, bool is_last) {
    Counted counted = count_rows(block, arguments->columns, skips_nulls(call, arguments));
    const Extent *frames = window_frames(block, call->frame);
    Vector result = vector_new(block->arena, call->column->type, block->rows.row_count);
    for (size_t row = 0; row < block->rows.row_count; row++) {
        uint32_t start = counted.before[frames[row].start], end = counted.before[frames[row].end];
        if (start == end && counted.before[first_to_linger(call, block->partitions[row], frames[row])] < end)
            start--;
        Value value =
            start < end ? vector_get(arguments->columns, counted.rows[is_last ? end - 1 : start]) : value_null();
        vector_set(&result, row, block->carry.has_value && (!is_last || start == end) ? block->carry.value : value);
    }
    return result;
}

void window_carry_add(WindowCarry *carry, Arena *arena, const WindowCall *call, const Batch *arguments) {
    WindowFunction function = call->call->function->window;
    if (function == WINDOW_AGGREGATE) {
        window_aggregate_carry(carry, arena, call, arguments);
        return;
    }
    if (function == WINDOW_FIRST_VALUE && carry->has_value)
        return;
    for (size_t i = 0, count = arguments->row_count; i < count; i++) {
        Value value = vector_get(arguments->columns, function == WINDOW_FIRST_VALUE ? i : count - 1 - i);
        if (!value.is_null || !skips_nulls(call, arguments)) {
            carry->value = value_copy(arena, arguments->columns->type, value);
            carry->has_value = true;
            return;
        }
    }
}

Vector window_function(const WindowBlock *block, const WindowCall *call, const Batch *arguments) {
    switch (call->call->function->window) {
    case WINDOW_AGGREGATE:
        return (window_keeps_total(call) && !block->carry.state ? window_totals : window_aggregate)(block, call,
                                                                                                    arguments);
    case WINDOW_ROW_NUMBER:
    case WINDOW_RANK:
    case WINDOW_DENSE_RANK:
    case WINDOW_PERCENT_RANK:
    case WINDOW_CUME_DIST: return rank_rows(block, call);
    case WINDOW_NTILE: return number_buckets(block, call, arguments->columns);
    case WINDOW_LAG:
    case WINDOW_LEAD: return shift_rows(block, call, arguments);
    case WINDOW_FIRST_VALUE: return take_from_frames(block, call, arguments, false);
    case WINDOW_LAST_VALUE: return take_from_frames(block, call, arguments, true);
    }
    __builtin_unreachable();
}
