// Each block is the next part, after the rows that are still needed of the block before. A row goes out once no later
// one can change its results. Rows that are dropped leave a carry for each call, such as a running total's state. What
// needs all the rows, such as their number, is carried from a first pass.
#include "engine/exec/window/window_large.h"

#include "engine/exec/sort/row_sort.h"

typedef struct Passage {
    WindowLayout layout; // whose calls have the frames that are left once their carries count
    const WindowCall *calls;
    Run *run;
    Arena *arena;
    const Spill *spill;
    WindowCarry *carries;
} Passage;

static bool has_frame(const WindowCall *call) {
    WindowFunction function = call->call->function->window;
    return function == WINDOW_AGGREGATE || function == WINDOW_FIRST_VALUE || function == WINDOW_LAST_VALUE;
}

static bool reaches_start(const WindowCall *call) {
    return has_frame(call) && call->frame.start.kind == BOUND_UNBOUNDED;
}

static bool reaches_end(const WindowCall *call) {
    return has_frame(call) && call->frame.end.kind == BOUND_UNBOUNDED;
}

static bool needs_first_pass(const WindowCall *call) {
    WindowFunction function = call->call->function->window;
    return reaches_end(call) || function == WINDOW_NTILE || function == WINDOW_PERCENT_RANK ||
           function == WINDOW_CUME_DIST;
}

static bool can_go_in_parts(const WindowCall *call) {
    bool is_aggregate = call->call->function->window == WINDOW_AGGREGATE;
    if (call->frame.misplaces_nulls)
        return false;
    if (reaches_start(call))
        return !is_aggregate || !(call->is_distinct || call->call->aggregator->keeps_values);
    return !reaches_end(call) && (!is_aggregate || window_aggregate_slides_exactly(call));
}

bool window_can_go_in_parts(const WindowLayout *layout) {
    for (size_t i = 0; i < layout->call_count; i++)
        if (!can_go_in_parts(&layout->calls[i]))
            return false;
    return true;
}

static Batch read_part(const Passage *self, Arena *arena, SpillRange part) {
    Batch rows = spill_read(self->spill, self->run, self->run->only_worker, arena, part);
    return rows_gather(arena, &rows,
                       (Selection){rows_sort(self->run, arena, &rows, self->layout.order), rows.row_count});
}

static void carry_rows(const Passage *self, size_t call, Arena *scratch, const Batch *rows, size_t count) {
    Batch arguments = rows_pick(scratch, rows, self->layout.arguments[call]);
    arguments.row_count = count;
    window_carry_add(&self->carries[call], self->arena, &self->calls[call], &arguments);
}

static void make_first_pass(const Passage *self, SpillRangeList parts) {
    size_t size = 0;
    LIST_EACH (part, parts) {
        Arena *arena = arena_new(self->arena, NULL);
        Batch rows = read_part(self, arena, *part);
        size += rows.row_count;
        for (size_t i = 0; i < self->layout.call_count; i++)
            if (reaches_end(&self->calls[i]))
                carry_rows(self, i, arena, &rows, rows.row_count);
        arena_free(arena);
    }
    for (size_t i = 0; i < self->layout.call_count; i++)
        self->carries[i].partition_size = size;
}

// The rows around each that must be in the same block.
static Frame reach_of(const WindowCall *call, const Batch *arguments) {
    FrameBound here = {BOUND_CURRENT_ROW, 0};
    WindowFunction function = call->call->function->window;
    if (function == WINDOW_LAG || function == WINDOW_LEAD) {
        FrameBound there = {BOUND_OFFSET, window_shift(call, arguments)};
        return there.offset < 0 ? (Frame){.start = there, .end = here} : (Frame){.start = here, .end = there};
    }
    if (!has_frame(call))
        return (Frame){function != WINDOW_ROW_NUMBER && function != WINDOW_NTILE, .start = here, .end = here};
    if (reaches_end(call))
        return (Frame){.start = here, .end = here};
    Frame frame = call->frame;
    if (frame.start.kind == BOUND_UNBOUNDED)
        frame.start = frame.end.kind == BOUND_OFFSET && frame.end.offset < 0 ? frame.end : here;
    return frame;
}

// The block's first row that must wait for later ones, as the end; and the first that is needed from there on.
// That includes the frame of the row before, from which a running total takes its next step.
static Extent find_needed(const Passage *self, const WindowBlock *block) {
    uint32_t count = (uint32_t)block->rows.row_count, waiting = count - 1;
    const Extent **reaches = NEW_UNFILLED(block->arena, const Extent *, self->layout.call_count);
    for (size_t i = 0; i < self->layout.call_count; i++) {
        Batch arguments = rows_pick(block->arena, &block->rows, self->layout.arguments[i]);
        reaches[i] = window_frames(block, reach_of(&self->calls[i], &arguments));
        while (waiting && reaches[i][waiting - 1].end == count)
            waiting--;
    }
    Extent needed = {waiting, waiting};
    for (size_t i = 0; i < self->layout.call_count; i++)
        needed.start = (uint32_t)size_min(needed.start, reaches[i][waiting ? waiting - 1 : 0].start);
    return needed;
}

static void drop_rows(const Passage *self, const WindowBlock *block, size_t count) {
    size_t ranks = 0;
    for (size_t row = 1; row <= count; row++)
        ranks += block->peers[row].start == row;
    for (size_t i = 0; i < self->layout.call_count; i++) {
        self->carries[i].rows += count;
        self->carries[i].ranks += ranks;
        if (reaches_start(&self->calls[i]) && !reaches_end(&self->calls[i]) && !self->carries[i].total)
            carry_rows(self, i, block->arena, &block->rows, count);
    }
}

static bool make_second_pass(const Passage *self, SpillRangeList parts, Receiver receiver) {
    RowBuffer held = {0};
    size_t sent = 0; // of the held rows
    bool wants_more = true;
    for (size_t i = 0; i < parts.count && wants_more; i++) {
        Arena *arena = arena_new(self->arena, NULL);
        Batch part = read_part(self, arena, parts.items[i]);
        if (!held.arena)
            held = row_buffer_like(arena_new(self->arena, NULL), &part);
        row_buffer_append(&held, &part);
        if (!held.rows.row_count)
            continue;
        WindowBlock block = window_block_new(self->run, arena, &self->layout, held.rows);
        Extent needed = i + 1 == parts.count ? block.wanted : find_needed(self, &block);
        size_t end = size_max(sent, needed.end);
        block.wanted = (Extent){(uint32_t)sent, (uint32_t)end};
        Batch results = window_block_work_out(block, &self->layout, self->carries);
        wants_more =
            receiver_send(receiver, self->run, self->run->only_worker, rows_slice(arena, &results, sent, end - sent));
        drop_rows(self, &block, needed.start);
        sent = end - needed.start;

        RowBuffer kept = row_buffer_like(arena_new(self->arena, NULL), &part);
        Batch rest = rows_slice(arena, &held.rows, needed.start, held.rows.row_count - needed.start);
        row_buffer_append_copy(&kept, kept.arena, &rest);
        arena_free(held.arena);
        arena_free(arena);
        held = kept;
    }
    return wants_more;
}

bool window_send_in_parts(const WindowLayout *layout, Run *run, const Spill *spill, SpillRangeList parts,
                          Receiver receiver) {
    Arena *arena = arena_new(run->arena, "the window");
    Passage self = {*layout, layout->calls, run, arena, spill, NEW_ARRAY(arena, WindowCarry, layout->call_count)};
    WindowCall *calls = arena_copy(arena, layout->calls, layout->call_count * sizeof *calls);
    self.layout.calls = calls;
    bool has_first_pass = false;
    for (WindowCall *call = calls; call < calls + layout->call_count; call++) {
        has_first_pass |= needs_first_pass(call);
        if (reaches_end(call)) // all its rows are in the carry
            call->frame = (Frame){.start = {BOUND_UNBOUNDED, 0}, .end = {BOUND_OFFSET, INT64_MIN}};
        else if (window_keeps_total(call))
            self.carries[call - calls].total = running_total_new(arena, call);
    }
    if (has_first_pass)
        make_first_pass(&self, parts);
    bool wants_more = make_second_pass(&self, parts, receiver);
    arena_free(arena);
    return wants_more;
}
