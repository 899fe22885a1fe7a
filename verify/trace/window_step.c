// Window functions: a step for each frame. A frame is a stretch of the sorted rows, so first_value and last_value of
// the rows' numbers give all of it.
#include "common/min_max.h"
#include "verify/trace/steps.h"
#include "verify/trace/words.h"

static const Frame whole_partition = {.start.kind = BOUND_UNBOUNDED, .end.kind = BOUND_UNBOUNDED};

static Frame one_row_away(const WindowCall *call, int direction) {
    const Value *given = call->call->argument_count > 1 ? call->call->arguments[1].constant : NULL;
    int64_t distance = given && !given->is_null ? given->integer : 1;
    FrameBound bound = {distance ? BOUND_OFFSET : BOUND_CURRENT_ROW, distance * direction};
    return (Frame){false, bound, .end = bound};
}

// The rows that decide the call's value, also for a function that takes no frame.
static Frame rows_seen_by(const WindowCall *call) {
    Frame so_far = {.start.kind = BOUND_UNBOUNDED, .end.kind = BOUND_CURRENT_ROW};
    switch (call->call->function->window) {
    case WINDOW_AGGREGATE:
    case WINDOW_FIRST_VALUE:
    case WINDOW_LAST_VALUE: break;
    case WINDOW_ROW_NUMBER: return so_far;
    case WINDOW_RANK:
    case WINDOW_DENSE_RANK: so_far.is_range = true; return so_far;
    case WINDOW_PERCENT_RANK:
    case WINDOW_CUME_DIST:
    case WINDOW_NTILE: return whole_partition;
    case WINDOW_LAG: return one_row_away(call, -1);
    case WINDOW_LEAD: return one_row_away(call, 1);
    }
    return call->frame;
}

static bool same_bound(FrameBound a, FrameBound b) {
    return a.kind == b.kind && (a.kind != BOUND_OFFSET || a.offset == b.offset);
}

static bool same_frame(Frame a, Frame b) {
    return a.is_range == b.is_range && same_bound(a.start, b.start) && same_bound(a.end, b.end);
}

static const char *describe_bound(Arena *arena, Frame frame, FrameBound bound, const char *edge) {
    if (bound.kind == BOUND_UNBOUNDED)
        return string_format(arena, "the %s row", edge);
    if (bound.kind == BOUND_CURRENT_ROW)
        return frame.is_range ? "the row itself and any that tie with it" : "the row itself";
    size_t distance = size_clamp((uint64_t)(bound.offset < 0 ? -bound.offset : bound.offset));
    const char *direction = bound.offset < 0 ? "before" : "after";
    return frame.is_range ? string_format(arena, "the value %zu %s the row's own", distance, direction)
                          : string_format(arena, "%s %s it", words_count(arena, distance, "place"), direction);
}

static const char *describe_frame(Arena *arena, Frame frame, bool is_split) {
    const char *start = describe_bound(arena, frame, frame.start, "first"),
               *end = describe_bound(arena, frame, frame.end, "last");
    if (!same_bound(frame.start, frame.end))
        return string_format(arena, "the rows%s from %s to %s", is_split ? " of its partition" : "", start, end);
    if (frame.start.kind == BOUND_UNBOUNDED)
        return is_split ? "its whole partition" : "all the rows";
    return frame.start.kind == BOUND_OFFSET ? string_format(arena, "the row %s", start) : start;
}

static const char *describe_key(Arena *arena, const SortKey *key) {
    const char *code = words_code(arena, key->expr->span);
    return key->is_descending ? string_format(arena, "%s DESC (largest first)", code) : code;
}

static Caption caption_window(Arena *arena, const WindowPlan *window, Frame frame) {
    Caption caption = {.title = "Window"};
    ExprList partition = {0};
    LIST_EACH (key, window->partition)
        if ((*key)->kind != EXPR_CONSTANT)
            LIST_PUSH(arena, partition, *key);
    StringList order = {0};
    LIST_EACH (key, window->order)
        LIST_PUSH(arena, order, describe_key(arena, key));
    StringList functions = {0};
    LIST_EACH (call, window->calls) {
        LIST_PUSH(arena, caption.more_spans, call->span);
        const char *name = words_name(arena, call->call->function->name);
        if (functions.count == 0 || !string_equal(name, LIST_LAST(functions)))
            LIST_PUSH(arena, functions, name);
    }
    Buffer out = {.arena = arena};
    if (partition.count)
        buffer_format(&out, "Splits the rows into partitions by %s. ", words_exprs(arena, partition));
    if (order.count)
        buffer_format(&out, "Sorts %s by %s. ", partition.count ? "each" : "the rows", words_list(arena, order));
    buffer_format(&out, "For each row, %s look%s at a frame: %s. No row is merged or lost.",
                  words_list(arena, functions), functions.count > 1 ? "" : "s",
                  describe_frame(arena, frame, partition.count));
    caption.sentence = buffer_string(&out);
    return caption;
}

static size_t add_edge(NodeRun *node, const char *function, Frame frame) {
    Arena *arena = node->tracer->arena;
    WindowCall edge = {column_new(arena, function, &type_bigint), node_run_bind_call(node, function), .frame = frame};
    LIST_PUSH(arena, edge.arguments, expr_column(arena, node->plan->span, node->numbers.items[0]));
    node->plan->window.calls.capacity = 0; // borrowed from the original
    LIST_PUSH(arena, node->plan->window.calls, edge);
    return node_run_add(node, edge.column);
}

// The numbers of the first and last row of a frame; 0 if it is empty.
typedef struct FrameRows {
    size_t start, end;
} FrameRows;

static void name_frame(const StepOutput *output, size_t row, TraceRow *shown) {
    FrameRows frame = ((const FrameRows *)output->annotator.context)[row];
    Arena *arena = output->tracer->trace_arena;
    shown->frame_start = frame.start;
    shown->frame_end = frame.end;
    shown->origin = frame.start == 0           ? "empty"
                    : frame.start == frame.end ? string_format(arena, "%zu", frame.start)
                                               : string_format(arena, "%zu-%zu", frame.start, frame.end);
}

// A call's source is too long for a heading, and the step shows it anyway.
static void shorten_heading(Tracer *tracer, const Column *column) {
    const char *name = words_sql(tracer->arena, text_of(column->name), SIZE_MAX), *over = strcasestr(name, ") over");
    if (over && !column_map_get(&tracer->headings, column))
        column_map_put(tracer->arena, &tracer->headings, column,
                       text_to_string(tracer->arena, (Text){name, (size_t)(over + 1 - name)}));
}

static TracedRows trace_frame(Tracer *tracer, const Plan *plan, TracedRows input, Frame frame) {
    NodeRun node = node_run_over(tracer, plan, input);
    size_t first = add_edge(&node, "first_value", frame), last = add_edge(&node, "last_value", frame),
           leader = add_edge(&node, "first_value", whole_partition);
    StepOutput *output = step_output_run_linked(&node);
    size_t *places = NEW_ARRAY(output->arena, size_t, input.output->notes.count + 1);
    for (size_t row = 0; row < output->notes.count; row++)
        places[output->notes.items[row].links[0].numbers->integer] = row + 1;
    FrameRows *frames = NEW_ARRAY(output->arena, FrameRows, output->notes.count);
    for (size_t row = 0; row < output->notes.count; row++) {
        const Value *cells = output->set->rows.items[row];
        output->notes.items[row].starts_group = places[cells[leader].integer] == row + 1;
        if (!cells[first].is_null)
            frames[row] = (FrameRows){places[cells[first].integer], places[cells[last].integer]};
    }
    step_output_mark_made_columns(output);
    output->table->origin_heading = "frame";
    output->annotator = (Annotator){name_frame, frames};
    return step_output_finish(output, caption_window(tracer->arena, &plan->window, frame));
}

// The binder numbers rows for MERGE and for some subqueries, with a call that has no source of its own.
static bool is_binders_own(const WindowCall *call) {
    return !text_equal(text_of(call->column->name), span_text(call->span));
}

TracedRows trace_window(Tracer *tracer, const Plan *plan) {
    Arena *arena = tracer->arena;
    TracedRows rows = trace_plan(tracer, plan->inputs.items[0]);
    const WindowCall *calls = plan->window.calls.items;
    if (is_binders_own(&calls[0])) {
        column_map_put(arena, &tracer->hidden, calls[0].column, plan);
        return node_run_run_unseen(tracer, plan, rows);
    }
    // Calls over ORDER BY rand() must share one order, so they share a step too.
    bool is_one_step = plan_node_is_volatile(plan);
    for (size_t next = 0; next < plan->window.calls.count;) {
        Frame frame = rows_seen_by(&calls[next]);
        Plan *part = plan_new(arena, PLAN_WINDOW, plan->span, rows_as_plan(tracer, rows));
        part->window = (WindowPlan){.partition = plan->window.partition, .order = plan->window.order};
        for (; next < plan->window.calls.count && (is_one_step || same_frame(frame, rows_seen_by(&calls[next])));
             next++) {
            LIST_PUSH(arena, part->window.calls, calls[next]);
            LIST_PUSH(arena, part->columns, calls[next].column);
            shorten_heading(tracer, calls[next].column);
        }
        rows = trace_frame(tracer, part, rows, frame);
    }
    return rows;
}
