// Any aggregate over any frames, in linear time. Frames only move forward, so the rows in hand are kept in two parts:
// a back part, one state that new rows are added to; and a front part, with a state for each of its suffixes. A frame
// is a suffix of the front merged with the back. When a frame starts past the front, the back becomes the new front.
#include "engine/exec/key_table.h"
#include "engine/exec/window/window.h"

// Up to this many rows are added up afresh for each frame, which gives exactly the sum of the definition.
enum { MOST_ROWS_TO_REDO = 32, UPDATE_SIZE = 256 };

typedef struct Slider {
    const WindowBlock *block;
    const Call *call;
    const Aggregator *aggregator;
    size_t state_size;
    const Batch *arguments;
    Vector *slice;             // room for the arguments from some row on
    bool results_are_views;    // and so may point into a state, which must then stay as it is
    const uint32_t *repeats;   // for DISTINCT: the last earlier row with the same arguments, or NO_ROW
    struct DistinctTree *tree; // made when a wide frame of DISTINCT first slides
    char *front;
    size_t front_capacity;
    void *back, *merged;
    uint32_t front_start, back_start, end;
} Slider;

static void *fresh_state(const Slider *slider, void *old) {
    if (old && !slider->results_are_views)
        return memset(old, 0, slider->state_size);
    return arena_zeroed(slider->block->arena, 1, slider->state_size);
}

void window_add_rows(const Call *call, Arena *arena, void *state, Batch *rows) {
    if (call->aggregator->update_one) {
        call->aggregator->update_one(call, state, rows->columns, rows->row_count);
        return;
    }
    void *states[UPDATE_SIZE];
    for (size_t i = 0; i < size_min(UPDATE_SIZE, rows->row_count); i++)
        states[i] = state;
    for (; rows->row_count > UPDATE_SIZE; rows->row_count -= UPDATE_SIZE) {
        call->aggregator->update(call, arena, states, rows->columns, UPDATE_SIZE);
        for (size_t i = 0; i < rows->column_count; i++)
            rows->columns[i] = vector_from(rows->columns[i], UPDATE_SIZE);
    }
    call->aggregator->update(call, arena, states, rows->columns, rows->row_count);
}

static void add_rows(const Slider *slider, void *state, size_t start, size_t end) {
    if (start >= end)
        return;
    Batch rows = {slider->slice, slider->arguments->column_count, end - start};
    for (size_t i = 0; i < rows.column_count; i++)
        rows.columns[i] = vector_from(slider->arguments->columns[i], start);
    window_add_rows(slider->call, slider->block->arena, state, &rows);
}

static void extend_back(Slider *slider, uint32_t end) {
    if (!slider->repeats)
        add_rows(slider, slider->back, slider->end, end);
    for (uint32_t row = slider->end; slider->repeats && row < end; row++)
        if (slider->repeats[row] == NO_ROW || slider->repeats[row] < slider->back_start)
            add_rows(slider, slider->back, row, row + 1);
    slider->end = end;
}

static void start_back(Slider *slider, uint32_t start) {
    slider->back = fresh_state(slider, slider->back);
    slider->back_start = slider->end = start;
}

static void *suffix_from(const Slider *slider, size_t row) {
    return slider->front + (row - slider->front_start) * slider->state_size;
}

static void turn_back_into_front(Slider *slider, uint32_t start) {
    Arena *arena = slider->block->arena;
    size_t count = slider->end - start;
    if (count > slider->front_capacity || slider->results_are_views) {
        slider->front = arena_alloc(arena, count * slider->state_size);
        slider->front_capacity = count;
    }
    memset(slider->front, 0, count * slider->state_size);
    slider->front_start = start;
    for (size_t row = slider->end; row-- > start;) {
        add_rows(slider, suffix_from(slider, row), row, row + 1);
        if (row + 1 < slider->end)
            slider->aggregator->merge(slider->call, arena, suffix_from(slider, row), suffix_from(slider, row + 1));
    }
    start_back(slider, slider->end);
}

Value window_finish(const WindowBlock *block, const Call *call, const void *state) {
    if (block->watched)
        watched_check_state(block->watched, block->arena, call, state);
    return call->aggregator->finish(call, block->arena, state);
}

static Value slide_to(Slider *slider, Extent frame) {
    Arena *arena = slider->block->arena;
    if (frame.start > slider->back_start) {
        if (frame.start + MOST_ROWS_TO_REDO >= slider->end || slider->repeats)
            start_back(slider, frame.start);
        else
            turn_back_into_front(slider, frame.start);
    }
    extend_back(slider, frame.end);
    if (frame.start == slider->back_start)
        return window_finish(slider->block, slider->call, slider->back);
    slider->merged = fresh_state(slider, slider->merged);
    slider->aggregator->merge(slider->call, arena, slider->merged, suffix_from(slider, frame.start));
    slider->aggregator->merge(slider->call, arena, slider->merged, slider->back);
    return window_finish(slider->block, slider->call, slider->merged);
}

// For DISTINCT, a row counts once the frame has left behind the last row like it. So rows only ever enter this segment
// tree, and a frame is the merge of a few of its nodes.
typedef struct DistinctTree {
    char *nodes;         // from 1; the leaves, one for each row, are the second half
    uint32_t *followers; // the next row with the same arguments, or 0
    uint32_t passed;     // rows that the frame has left
} DistinctTree;

static void *tree_node(const Slider *slider, size_t node) {
    return slider->tree->nodes + node * slider->state_size;
}

static void enter_tree(const Slider *slider, size_t row) {
    for (size_t node = slider->arguments->row_count + row; node; node /= 2)
        add_rows(slider, tree_node(slider, node), row, row + 1);
}

static void build_tree(Slider *slider) {
    Arena *arena = slider->block->arena;
    size_t count = slider->arguments->row_count;
    slider->tree = MAKE(arena, DistinctTree, arena_zeroed(arena, 2 * count, slider->state_size),
                        .followers = NEW_ARRAY(arena, uint32_t, count));
    for (uint32_t row = 0; row < count; row++) {
        if (slider->repeats[row] == NO_ROW)
            enter_tree(slider, row);
        else
            slider->tree->followers[slider->repeats[row]] = row;
    }
}

static Value slide_in_tree(Slider *slider, Extent frame) {
    if (!slider->tree)
        build_tree(slider);
    for (DistinctTree *tree = slider->tree; tree->passed < frame.start; tree->passed++)
        if (tree->followers[tree->passed])
            enter_tree(slider, tree->followers[tree->passed]);
    Arena *arena = slider->block->arena;
    size_t leaves = slider->arguments->row_count;
    slider->merged = fresh_state(slider, slider->merged);
    for (size_t low = leaves + frame.start, high = leaves + frame.end; low < high; low /= 2, high /= 2) {
        if (low % 2)
            slider->aggregator->merge(slider->call, arena, slider->merged, tree_node(slider, low++));
        if (high % 2)
            slider->aggregator->merge(slider->call, arena, slider->merged, tree_node(slider, --high));
    }
    return window_finish(slider->block, slider->call, slider->merged);
}

static bool suits_tree(const Slider *slider, Extent frame, Extent previous) {
    return slider->repeats && frame.start > slider->back_start && frame.start + MOST_ROWS_TO_REDO < previous.end;
}

static const uint32_t *find_repeats(Arena *arena, const Batch *arguments) {
    KeyTable table = key_table_new(row_buffer_like(arena, arguments));
    table.borrows_keys = true;
    Keys keys = keys_of(arena, arguments);
    const uint32_t *numbers = key_table_add(&table, arena, &keys);
    uint32_t *repeats = NEW_UNFILLED(arena, uint32_t, arguments->row_count);
    uint32_t *last_rows = NEW_UNFILLED(arena, uint32_t, key_table_count(&table));
    for (size_t number = 0; number < key_table_count(&table); number++)
        last_rows[number] = NO_ROW;
    for (uint32_t row = 0; row < arguments->row_count; row++) {
        repeats[row] = last_rows[numbers[row]];
        last_rows[numbers[row]] = row;
    }
    return repeats;
}

static bool goes_back(Extent previous, Extent frame) {
    return frame.start < previous.start || frame.end < previous.end;
}

static bool only_go_forward(const Extent *frames, size_t count) {
    for (size_t row = 1; row < count; row++)
        if (goes_back(frames[row - 1], frames[row]))
            return false;
    return true;
}

static Vector aggregate_frames(const WindowBlock *block, const WindowCall *call, const Batch *arguments) {
    Arena *arena = block->arena;
    const Type *type = call->column->type;
    const Aggregator *aggregator = call->call->aggregator;
    const Extent *frames = window_frames(block, call->frame);
    Vector result = vector_new(arena, type, block->rows.row_count);
    bool is_steady = only_go_forward(frames, block->rows.row_count);
    if (aggregator->over_frames && is_steady) {
        aggregator->over_frames(call->call, arena, arguments, frames, &result);
        return result;
    }
    Slider slider = {block,
                     call->call,
                     aggregator,
                     aggregator->state_size,
                     arguments,
                     NEW_UNFILLED(arena, Vector, arguments->column_count),
                     .results_are_views = type->layout == LAYOUT_TEXT || type->layout == LAYOUT_NESTED,
                     .repeats = call->is_distinct ? find_repeats(arena, arguments) : NULL};
    start_back(&slider, 0);
    if (block->carry.state)
        aggregator->merge(call->call, arena, slider.back, block->carry.state);
    Value value = value_null();
    for (size_t row = 0; row < block->rows.row_count; row++) {
        if (row % UPDATE_SIZE == 0)
            run_check_interrupt(block->run);
        Extent frame = frames[row], previous = row ? frames[row - 1] : (Extent){0};
        if (goes_back(previous, frame))
            start_back(&slider, frame.start);
        if (row == 0 || frame.start != previous.start || frame.end != previous.end)
            value = is_steady && suits_tree(&slider, frame, previous) ? slide_in_tree(&slider, frame)
                                                                      : slide_to(&slider, frame);
        vector_set(&result, row, value);
    }
    return result;
}

static void count_below_zero(const WindowBlock *block, Frame frame, Vector *counts) {
    for (size_t row = 0; row < block->rows.row_count; row++) {
        Extent partition = block->partitions[row];
        Wide size = frame.start.offset > 0 ? (Wide)partition.end - (Wide)row - frame.start.offset
                                           : (Wide)row + frame.end.offset + 1 - partition.start;
        if (size < 0)
            vector_set(counts, row, value_integer((int64_t)size));
    }
}

Vector window_aggregate(const WindowBlock *block, const WindowCall *call, const Batch *arguments) {
    Vector result = aggregate_frames(block, call, arguments);
    if (call->counts_below_zero)
        count_below_zero(block, call->frame, &result);
    return result;
}

void window_aggregate_carry(WindowCarry *carry, Arena *arena, const WindowCall *call, const Batch *arguments) {
    const Aggregator *aggregator = call->call->aggregator;
    if (!carry->state)
        carry->state = arena_zeroed(arena, 1, aggregator->state_size);
    Slider slider = {&(WindowBlock){.arena = arena}, call->call, aggregator, .arguments = arguments,
                     .slice = NEW_UNFILLED(arena, Vector, arguments->column_count)};
    add_rows(&slider, carry->state, 0, arguments->row_count);
}

bool window_aggregate_slides_exactly(const WindowCall *call) {
    Frame frame = call->frame;
    return call->column->type->layout != LAYOUT_REAL || window_keeps_total(call) ||
           (!frame.is_range && (Wide)frame.end.offset - frame.start.offset < MOST_ROWS_TO_REDO);
}
