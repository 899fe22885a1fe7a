// Window functions run on a block: one or more whole partitions, sorted and side by side in memory. window.c cuts the
// blocks, window_frames.c finds each row's frame, and window_functions.c, window_totals.c and window_aggregate.c give
// the values.
#pragma once

#include "engine/exec/run.h"
#include "engine/exec/sort/sort_words.h"

// Where a window finds its columns: first those that are handed on, then any further keys and arguments.
typedef struct WindowLayout {
    size_t kept_count;
    SortColumnList partition, order;
    size_t call_count;
    const WindowCall *calls;
    IndexList *arguments; // by call
    Watched **watched;    // likewise
} WindowLayout;

typedef struct RunningTotal RunningTotal;

// Zeroed, unless the block is only a part of one partition: then it is what a call must know of the other rows.
typedef struct WindowCarry {
    size_t rows, ranks; // before the block's first row, and its dense rank less one
    size_t partition_size;
    void *state; // of an aggregate, for the rows that every frame has besides the block's
    Value value; // the first or last of those
    bool has_value;
    RunningTotal *total; // instead of `state`, for window_totals, which moves it on through the wanted rows
} WindowCarry;

typedef struct WindowBlock {
    const Run *run;
    Arena *arena;
    Batch rows;    // no vector is constant
    Extent wanted; // the rows whose results are used
    SortColumnList order;
    const Extent *partitions, *peers; // of each row; peers tie with it in the ORDER BY
    Watched *watched;                 // for the call in hand; may be NULL
    WindowCarry carry;                // likewise
} WindowBlock;

WindowBlock window_block_new(const Run *run, Arena *arena, const WindowLayout *layout, Batch rows);

// The columns that are handed on, and then each call's. `carries` may be NULL.
Batch window_block_work_out(WindowBlock block, const WindowLayout *layout, const WindowCarry *carries);

// One for each row. No end is before its start. Neither goes back from row to row, unless the frame misplaces NULLs.
const Extent *window_frames(const WindowBlock *block, Frame frame);

// The value of the call for each row. `arguments` has as many rows as the block.
Vector window_function(const WindowBlock *block, const WindowCall *call, const Batch *arguments);
Vector window_aggregate(const WindowBlock *block, const WindowCall *call, const Batch *arguments);
Vector window_totals(const WindowBlock *block, const WindowCall *call, const Batch *arguments);

// Whether the call is one for window_totals.
static inline bool window_keeps_total(const WindowCall *call) {
    Operator op = call->call->function->op;
    return (op == OPERATOR_SUM || op == OPERATOR_AVERAGE) && !call->is_distinct && !frame_is_whole(call->frame);
}

RunningTotal *running_total_new(Arena *arena, const WindowCall *call);

// Adds the rows to one state of an aggregate. That uses the batch up.
void window_add_rows(const Call *call, Arena *arena, void *state, Batch *rows);

// An aggregate's result for a state, which is also watched for a loss.
Value window_finish(const WindowBlock *block, const Call *call, const void *state);

// Adds rows to the carry of a call that has a frame.
void window_carry_add(WindowCarry *carry, Arena *arena, const WindowCall *call, const Batch *arguments);
void window_aggregate_carry(WindowCarry *carry, Arena *arena, const WindowCall *call, const Batch *arguments);

// How many rows on lag or lead looks.
int64_t window_shift(const WindowCall *call, const Batch *arguments);

// Whether even the rounding of its results is the same wherever the block starts.
bool window_aggregate_slides_exactly(const WindowCall *call);
