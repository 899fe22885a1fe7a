// sum and avg over frames, by the steps that Hive takes. Both of its ways subtract, which shows in the last digits of a
// DOUBLE, and where a frame has only NULLs.
#include <math.h>

#include "engine/exec/window/window.h"

// Rows of a partition, which may begin before the block does.
typedef struct Stretch {
    int64_t start, end;
} Stretch;

struct RunningTotal {
    Arena *arena;
    Stretch frame;     // of the row before
    int64_t value_end; // in a stream: just past the last row so far whose argument is not NULL
    void *total;       // of that frame; in a stream, of all the rows up to its end
    void *passed;      // in a stream, of those before its start
    void *part;        // scratch
};

typedef struct Totals {
    const WindowBlock *block;
    const WindowCall *call;
    const Aggregator *aggregator;
    const Batch *arguments;
    RunningTotal *running;
    int64_t origin; // the block's number for the partition's first row
} Totals;

RunningTotal *running_total_new(Arena *arena, const WindowCall *call) {
    size_t size = call->call->aggregator->state_size;
    return MAKE(arena, RunningTotal, arena, .total = arena_zeroed(arena, 1, size),
                .passed = arena_zeroed(arena, 1, size), .part = arena_zeroed(arena, 1, size));
}

static void *cleared(const Totals *self, void *state) {
    return memset(state, 0, self->aggregator->state_size);
}

static void add(const Totals *self, void *state, int64_t start, int64_t end) {
    if (start >= end)
        return;
    Vector values = vector_from(self->arguments->columns[0], (size_t)(self->origin + start));
    window_add_rows(self->call->call, self->running->arena, state, &(Batch){&values, 1, (size_t)(end - start)});
}

static void merge(const Totals *self, void *state, const void *other) {
    self->aggregator->merge(self->call->call, self->running->arena, state, other);
}

// The total up to the frame's end, less the total before its start.
static Value stream_to(const Totals *self, Stretch frame) {
    RunningTotal *running = self->running;
    const Call *call = self->call->call;
    add(self, running->passed, running->frame.start, frame.start);
    add(self, running->total, running->frame.end, frame.end);
    for (int64_t row = running->frame.end; row < frame.end; row++)
        if (!vector_is_null(self->arguments->columns, (size_t)(self->origin + row)))
            running->value_end = row + 1;
    if (frame.start == frame.end || running->value_end == 0)
        return value_null();
    if (running->value_end <= frame.start && !self->call->sums_nulls_to_zero)
        return call->function->op == OPERATOR_AVERAGE && call->type->layout == LAYOUT_REAL ? value_real(NAN)
                                                                                           : value_null();
    merge(self, cleared(self, running->part), running->passed);
    self->aggregator->negate(call, running->part);
    merge(self, running->part, running->total);
    return window_finish(self->block, call, running->part);
}

// Adds these rows up apart, and then adds their total or takes it away. False if that total was lost.
static bool step(const Totals *self, int64_t start, int64_t end, bool are_leaving) {
    if (start >= end)
        return true;
    void *part = cleared(self, self->running->part);
    add(self, part, start, end);
    bool is_kept = !self->aggregator->narrow || self->aggregator->narrow(self->call->call, part);
    if (are_leaving)
        self->aggregator->negate(self->call->call, part);
    merge(self, self->running->total, part);
    return is_kept;
}

// From the frame before, unless it is less work to start again. An edge that goes back takes no step, so that some rows
// then count twice.
static Value step_to(const Totals *self, Stretch frame) {
    Stretch last = self->running->frame;
    if (frame.end - frame.start > frame.start - last.start + frame.end - last.end) {
        step(self, last.start, frame.start, true);
        step(self, last.end, frame.end, false);
    } else {
        cleared(self, self->running->total);
        if (!step(self, frame.start, frame.end, false))
            return value_null();
    }
    return window_finish(self->block, self->call->call, self->running->total);
}

static void start_partition(const Totals *self, Stretch frame) {
    RunningTotal *running = self->running;
    cleared(self, running->total);
    cleared(self, running->passed);
    running->value_end = 0;
    running->frame = self->call->is_streamed ? (Stretch){0} : (Stretch){frame.start, frame.start};
}

Vector window_totals(const WindowBlock *block, const WindowCall *call, const Batch *arguments) {
    const WindowCarry *carry = &block->carry;
    RunningTotal *running = carry->total ? carry->total : running_total_new(block->arena, call);
    Totals self = {block, call, call->call->aggregator, arguments, .running = running};
    const Extent *frames = window_frames(block, call->frame);
    Vector result = vector_new(block->arena, call->column->type, block->rows.row_count);
    for (size_t row = 0; row < block->rows.row_count; row++) {
        if (row < block->wanted.start || row >= block->wanted.end) {
            vector_set(&result, row, value_null());
            continue;
        }
        self.origin = (int64_t)block->partitions[row].start - (int64_t)carry->rows;
        Stretch frame = {call->frame.start.kind == BOUND_UNBOUNDED ? 0 : frames[row].start - self.origin,
                         frames[row].end - self.origin};
        if ((int64_t)row == self.origin)
            start_partition(&self, frame);
        vector_set(&result, row, call->is_streamed ? stream_to(&self, frame) : step_to(&self, frame));
        running->frame = frame;
    }
    return result;
}
