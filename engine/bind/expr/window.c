#include "engine/bind/expr/window.h"

#include "common/limits.h"
#include "engine/bind/expr/call.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/grouping.h"
#include "values/decimal.h"
#include "values/time/timestamp.h"

static const Frame whole_partition = {.start.kind = BOUND_UNBOUNDED, .end.kind = BOUND_UNBOUNDED};

// Fills in, from the named windows that it builds on, what the window does not say itself.
static AstWindow resolve_window(const Binder *binder, const WindowSet *windows, AstWindow window) {
    for (size_t steps = 0; window.base.text; steps++) {
        const AstWindow *base = NULL;
        LIST_EACH (named, windows->named) {
            if (!string_equal(named->name.text, window.base.text))
                continue;
            if (!string_equal(named->name.written, window.base.written))
                binder_require(binder, BEHAVIOUR_LOOSE_WINDOW_NAMES, window.base.span);
            base = named->window;
        }
        if (!base)
            fail_at(window.base.span, ERROR_NAME, "no window named %s" HINT "define it with WINDOW %s AS (...)",
                    window.base.text, window.base.text);
        if (steps == windows->named.count)
            fail_at(window.base.span, ERROR_WINDOW, "the window %s is defined by itself", window.base.text);
        if (window.partition_by.count == 0)
            window.partition_by = base->partition_by;
        if (window.order_by.count == 0)
            window.order_by = base->order_by;
        if (window.frame.kind == AST_FRAME_UNSTATED)
            window.frame = base->frame;
        window.base = base->base;
    }
    return window;
}

static int64_t bound_place(AstBound bound) {
    switch (bound.kind) {
    case AST_BOUND_UNBOUNDED_PRECEDING: return INT64_MIN;
    case AST_BOUND_PRECEDING: return -bound.offset;
    case AST_BOUND_CURRENT_ROW: break;
    case AST_BOUND_FOLLOWING: return bound.offset;
    case AST_BOUND_UNBOUNDED_FOLLOWING: return INT64_MAX;
    }
    return 0;
}

static FrameBound bind_bound(AstBound bound, bool is_range, SortKeyList order) {
    if (bound.kind == AST_BOUND_UNBOUNDED_PRECEDING || bound.kind == AST_BOUND_UNBOUNDED_FOLLOWING)
        return (FrameBound){.kind = BOUND_UNBOUNDED};
    int64_t offset = bound_place(bound);
    if (is_range && offset && order.count > 1)
        fail_at(bound.span, ERROR_WINDOW,
                "RANGE with a distance needs exactly one ORDER BY key" HINT "ROWS counts rows instead");
    return (FrameBound){offset ? BOUND_OFFSET : BOUND_CURRENT_ROW, offset};
}

static Frame bind_frame(const AstFrame *ast, SortKeyList order) {
    if (ast->kind == AST_FRAME_UNSTATED)
        return order.count ? (Frame){true, {.kind = BOUND_UNBOUNDED}, .end.kind = BOUND_CURRENT_ROW} : whole_partition;
    int64_t start = bound_place(ast->start), end = bound_place(ast->end);
    if (start > end || start == INT64_MAX || end == INT64_MIN)
        fail_at(ast->span, ERROR_WINDOW, "this frame ends before it starts");
    bool is_range = ast->kind == AST_FRAME_RANGE;
    if (is_range && order.count == 0) // all the rows tie
        return whole_partition;
    return (Frame){is_range, bind_bound(ast->start, is_range, order), .end = bind_bound(ast->end, is_range, order)};
}

static void set_tick(const Binder *binder, Span span, Frame *frame) {
    const Behaviours *behaviours = &binder->environment->behaviours;
    frame->ties_within_tick =
        frame_has_bound(*frame, BOUND_CURRENT_ROW) && behaves_at(behaviours, BEHAVIOUR_RANGE_TIES_WITHIN_SECOND, span);
    if (frame_has_bound(*frame, BOUND_OFFSET) && !behaves_at(behaviours, BEHAVIOUR_RANGE_COUNTS_WHOLE_SECONDS, span))
        frame->tick = NANOS_PER_MILLISECOND;
    else
        frame->tick = NANOS_PER_SECOND;
}

// How RANGE measures along the keys.
static void fit_range(const Binder *binder, Span span, SortKeyList order, Frame *frame) {
    LIST_EACH (key, order) {
        const Type *type = key->expr->type;
        if (!type_has_distances(type) && !type_is_string(type) && type->kind != TYPE_BOOLEAN)
            binder_require(binder, BEHAVIOUR_WINDOW_KEYS_OF_ANY_TYPE, key->span);
    }
    if (order.count > 1 || frame_is_whole(*frame))
        return;
    const SortKey *key = &order.items[0];
    TypeKind kind = key->expr->type->kind;
    if (kind == TYPE_VARCHAR || kind == TYPE_CHAR || kind == TYPE_BOOLEAN)
        binder_require(binder, BEHAVIOUR_RANGE_OVER_ANY_TEXT, key->span);
    if (kind == TYPE_TIMESTAMP)
        set_tick(binder, span, frame);
    if (frame_has_bound(*frame, BOUND_OFFSET)) {
        bool expects_nulls_last =
            key->is_descending || environment_behaves(binder->environment, BEHAVIOUR_NULLS_ARE_HIGHEST);
        frame->misplaces_nulls = key->nulls_first == expects_nulls_last;
    }
}

static bool picks_from_frame(const Function *function) {
    return function->window == WINDOW_FIRST_VALUE || function->window == WINDOW_LAST_VALUE;
}

static bool uses_frame(const Function *function) {
    return function->window == WINDOW_AGGREGATE || picks_from_frame(function);
}

static bool same_order(SortKeyList a, SortKeyList b) {
    if (a.count != b.count)
        return false;
    for (size_t i = 0; i < a.count; i++)
        if (a.items[i].is_descending != b.items[i].is_descending || a.items[i].nulls_first != b.items[i].nulls_first ||
            !expr_equal(a.items[i].expr, b.items[i].expr))
            return false;
    return true;
}

static const Expr *checked_key(const Binder *binder, const Expr *key) {
    if (key->type->kind == TYPE_MAP)
        binder_require(binder, BEHAVIOUR_WINDOW_KEYS_OF_ANY_TYPE, key->span);
    return key;
}

static WindowPlan bind_keys(const ExprContext *inside, const AstWindow *window) {
    Binder *binder = inside->binder;
    WindowPlan keys = {.partition = bind_exprs(inside, window->partition_by)};
    LIST_EACH (key, keys.partition)
        checked_key(binder, *key);
    LIST_EACH (key, window->order_by)
        LIST_PUSH(binder->arena, keys.order,
                  sort_key_of(binder, key, checked_key(binder, bind_expr(inside, key->expr))));
    return keys;
}

static bool same_keys(WindowPlan a, WindowPlan b) {
    return expr_lists_equal(a.partition, b.partition) && same_order(a.order, b.order);
}

static WindowPlan *group_for(const ExprContext *context, const ExprContext *inside, const AstWindow *window) {
    Arena *arena = context->binder->arena;
    WindowGroup wanted = {.plan = bind_keys(inside, window), .is_inner = context->enclosing_window};
    LIST_EACH (group, context->windows->groups)
        if (group->is_inner == wanted.is_inner && same_keys(group->plan, wanted.plan))
            return &group->plan;
    if (context->windows->groups.count == LIMIT_NESTING)
        fail_at(window->span, ERROR_LIMIT, "a select has more than %d different windows", LIMIT_NESTING);
    LIST_PUSH(arena, context->windows->groups, wanted);
    return &LIST_LAST(context->windows->groups).plan;
}

// The call's own window; or, for a bare lag or lead among a window call's arguments, that call's.
static AstWindow window_of(const ExprContext *context, const AstExpr *ast, const Function *function) {
    bool is_shift = function->window == WINDOW_LAG || function->window == WINDOW_LEAD;
    if (context->enclosing_window && is_shift && !ast->call.over)
        return (AstWindow){.partition_by = context->enclosing_window->partition_by,
                           .order_by = context->enclosing_window->order_by};
    if (!ast->call.over)
        fail_at(ast->span, ERROR_WINDOW, "%s needs a window" HINT "add OVER (ORDER BY ...)", function->name);
    if (!context->windows ||
        (context->enclosing_window && !environment_behaves(context->binder->environment, BEHAVIOUR_NESTED_WINDOWS)))
        fail_at(ast->span, ERROR_WINDOW,
                "a window function cannot stand in %s" HINT "select it in a subquery, and use its column outside",
                context->clause);
    return resolve_window(context->binder, context->windows, *ast->call.over);
}

static const Expr *as_averaged(Binder *binder, const Expr *expr) {
    if (expr->kind != EXPR_CONSTANT || expr->type->kind != TYPE_DECIMAL || expr->constant.is_null ||
        !behaves_at(&binder->environment->behaviours, BEHAVIOUR_WINDOW_AVERAGE_OF_CONSTANT_IS_NARROW, expr->span))
        return expr;
    Decimal value = decimal_trim(decimal_of(expr->constant.wide, expr->type));
    return typed_conversion(binder, expr, decimal_type_of_value(binder->arena, value));
}

const Expr *bind_window_call(const ExprContext *context, const AstExpr *ast, const Function *function) {
    Arena *arena = context->binder->arena;
    AstWindow window = window_of(context, ast, function);
    if (ast->call.ignores_nulls && !picks_from_frame(function))
        fail_at(ast->span, ERROR_WINDOW,
                "%s takes no IGNORE NULLS" HINT "only first_value and last_value do; the latest value before a row is "
                "last_value(x, true) OVER (... ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)",
                function->name);
    ExprContext in_keys = context_in(context, "another window function");
    in_keys.windows = NULL;
    in_keys.enclosing_window = NULL;
    if (context->windows->aliases) {
        in_keys.aliases = context->windows->aliases;
        in_keys.keys_hide_aliases = true;
    }
    ExprContext in_arguments = in_keys;
    if (!context->enclosing_window) {
        in_arguments.windows = context->windows;
        in_arguments.enclosing_window = &window;
    }
    bool knows_distinct =
        function->op == OPERATOR_COUNT || function->op == OPERATOR_SUM || function->op == OPERATOR_AVERAGE;
    WindowCall added = {.arguments = call_aggregate_arguments(&in_arguments, ast, function),
                        .is_distinct = ast->call.is_distinct && knows_distinct,
                        .ignores_distinct = ast->call.is_distinct && !knows_distinct,
                        .ignores_nulls = ast->call.ignores_nulls,
                        .has_default_frame = window.frame.kind == AST_FRAME_UNSTATED,
                        .span = ast->span};
    if (function->op == OPERATOR_AVERAGE && added.arguments.count == 1)
        added.arguments.items[0] = as_averaged(context->binder, added.arguments.items[0]);
    added.call = typed_bound_call(context->binder, ast->span, function, &added.arguments);
    added.column = column_new(arena, text_to_string(arena, span_text(ast->span)), added.call->type);
    WindowPlan *group = group_for(context, &in_keys, &window);
    if (context->enclosing_window && ast->call.over &&
        same_keys(*group, bind_keys(&in_keys, context->enclosing_window)))
        fail_at(ast->span, ERROR_WINDOW,
                "a window function cannot stand in another with the same keys" HINT
                "select it in a subquery, and use its column outside");
    added.frame = bind_frame(&window.frame, group->order);
    if (uses_frame(function) && added.frame.is_range)
        fit_range(context->binder, ast->span, group->order, &added.frame);
    if (window.frame.kind == AST_FRAME_RANGE && group->order.count == 0 &&
        (window.frame.start.offset || window.frame.end.offset))
        binder_require(context->binder, BEHAVIOUR_RANGE_WITHOUT_ORDER, window.frame.span);
    bool is_bounded = bound_place(window.frame.start) != INT64_MIN || bound_place(window.frame.end) != INT64_MAX;
    if (!uses_frame(function) && !added.has_default_frame && is_bounded)
        fail_at(window.frame.span, ERROR_WINDOW, "%s takes no frame", function->name);
    bool can_lie_outside = !added.frame.is_range && (added.frame.start.offset > 1 || added.frame.end.offset < -1);
    added.counts_below_zero =
        function->op == OPERATOR_COUNT && added.arguments.count == 0 && can_lie_outside &&
        behaves_at(&context->binder->environment->behaviours, BEHAVIOUR_FRAME_COUNTS_BELOW_ZERO, ast->span);
    LIST_PUSH(arena, group->calls, added);
    context->windows->call_count += !context->enclosing_window;
    return expr_column(arena, ast->span, added.column);
}

static bool can_stream(const WindowCall *call) {
    bool has_stream = (call->call->flags & FUNCTION_STREAMS) && !call->is_distinct;
    if (!uses_frame(call->call->function))
        return has_stream;
    return !call->frame.is_range && call->frame.end.kind != BOUND_UNBOUNDED &&
           (has_stream || call->frame.start.kind != BOUND_UNBOUNDED);
}

static void choose_streams(const Binder *binder, WindowPlan *window) {
    LIST_EACH (call, window->calls)
        if (!can_stream(call))
            return;
    LIST_EACH (call, window->calls) {
        call->is_streamed = true;
        call->sums_nulls_to_zero = call->call->function->op == OPERATOR_SUM &&
                                   call->frame.start.kind != BOUND_UNBOUNDED &&
                                   environment_behaves(binder->environment, BEHAVIOUR_SLIDING_SUM_OF_NULLS_IS_ZERO);
    }
}

static const Plan *apply_group(const Binder *binder, const WindowPlan *group, const Grouping *grouping,
                               const Plan *input) {
    Arena *arena = binder->arena;
    Plan *plan = plan_new(arena, PLAN_WINDOW, group->calls.items[0].span, input);
    plan->window.partition = grouping_lift_all(grouping, group->partition);
    LIST_PUSH_ALL(arena, plan->window.order, group->order);
    LIST_EACH (key, plan->window.order)
        key->expr = grouping_lift(grouping, key->expr);
    LIST_PUSH_ALL(arena, plan->window.calls, group->calls);
    LIST_EACH (call, plan->window.calls) {
        call->arguments = grouping_lift_all(grouping, call->arguments);
        LIST_PUSH(arena, plan->columns, call->column);
    }
    choose_streams(binder, &plan->window);
    return plan;
}

const Plan *windows_apply(const Binder *binder, const WindowSet *windows, const Grouping *grouping, const Plan *input) {
    if (windows->named.count && windows->groups.count == 0)
        binder_require(binder, BEHAVIOUR_LOOSE_WINDOW_NAMES, windows->named.items[0].name.span);
    LIST_EACH (group, windows->groups)
        if (group->is_inner)
            input = apply_group(binder, &group->plan, grouping, input);
    LIST_EACH (group, windows->groups)
        if (!group->is_inner)
            input = apply_group(binder, &group->plan, grouping, input);
    return input;
}

const Plan *window_number_rows(Binder *binder, Span span, const Plan *input, ExprList partition,
                               const Column **number) {
    WindowCall call = {.frame = whole_partition, .span = span};
    call.call = typed_bound_call(binder, span, function_find("row_number"), &call.arguments);
    call.column = *number = column_new(binder->arena, "row", call.call->type);
    WindowPlan group = {0};
    LIST_PUSH_ALL(binder->arena, group.partition, partition);
    LIST_PUSH(binder->arena, group.calls, call);
    return apply_group(binder, &group, NULL, input);
}
