#include "engine/optimize/push_down.h"

#include "common/min_max.h"
#include "engine/optimize/join_rewrite.h"
#include "engine/plan/conditions.h"
#include "engine/plan/origins.h"

// A condition that has grown past this, as expressions replaced its columns, costs more below than it saves.
enum { LARGEST_SUBSTITUTED = 64 };

// Rewrites the node's inputs with `below`, and filters its rows by `above`.
static const Plan *split_at(Arena *arena, const Plan *plan, ExprList below, ExprList above) {
    Plan *copy = plan_copy(arena, plan);
    LIST_EACH (input, copy->inputs)
        *input = plan_push_down(arena, *input, below);
    return plan_filter(arena, copy, above);
}

// Passes down the conditions on columns that the node only hands on.
static const Plan *push_on_columns(Arena *arena, const Plan *plan, ExprList conditions, ColumnList columns) {
    ColumnMap passable = conditions.count ? column_map_of(arena, columns) : (ColumnMap){0};
    ExprList below = conditions_take(arena, &conditions, &passable, true);
    LIST_EACH (condition, conditions)
        conditions_add_implied(arena, &below, *condition, &passable);
    return split_at(arena, plan, below, conditions);
}

static const char *partition_value_of(Arena *arena, const Expr *constant) {
    if (constant->kind != EXPR_CONSTANT || constant->constant.is_null || constant->type->kind != TYPE_STRING)
        return NULL;
    return constant->constant.text.length ? text_to_string(arena, constant->constant.text) : NULL;
}

// `ds = '2021-06-10'` names a folder, which can be opened without listing the others.
static void note_partition_value(Arena *arena, ScanPlan *scan, const Expr *condition) {
    if (expr_operator(condition) != OPERATOR_EQUAL)
        return;
    for (size_t side = 0; side < 2; side++) {
        const Expr *column = condition->arguments.items[side];
        const char *value = partition_value_of(arena, condition->arguments.items[1 - side]);
        if (column->kind == EXPR_COLUMN && value)
            properties_set(arena, &scan->partition_values, column->column->name, value);
    }
}

static const Plan *push_into_scan(Arena *arena, const Plan *plan, ExprList conditions) {
    Plan *copy = plan_copy(arena, plan);
    ScanPlan *scan = &copy->scan;
    ColumnMap partition_columns = scan_partition_columns(arena, scan);
    if (partition_columns.count) {
        ExprList on_partitions = conditions_take(arena, &conditions, &partition_columns, true);
        LIST_EACH (condition, conditions)
            conditions_add_implied(arena, &on_partitions, *condition, &partition_columns);
        LIST_EACH (condition, on_partitions)
            note_partition_value(arena, scan, *condition);
        expr_split_and(arena, scan->partition_filter, &on_partitions);
        scan->partition_filter = expr_and(arena, on_partitions);
    }
    ExprList on_rows = {0};
    expr_split_and(arena, scan->filter, &on_rows);
    LIST_PUSH_ALL(arena, on_rows, conditions);
    scan->filter = expr_and(arena, on_rows);
    return copy;
}

// Volatile parts stay. Those after a rand(seed) stay too, since it counts the rows that reach it.
static const Plan *push_through_filter(Arena *arena, const Plan *plan, ExprList conditions) {
    ExprList own = {0}, below = {0}, above = {0};
    conditions_add(arena, &own, plan->filter.condition);
    bool counts_rows = expr_has_flag(plan->filter.condition, FUNCTION_SEQUENTIAL);
    LIST_PUSH_ALL(arena, own, conditions);
    LIST_EACH (condition, own)
        if (condition_is_movable(*condition) && !(counts_rows && above.count))
            LIST_PUSH(arena, below, *condition);
        else
            LIST_PUSH(arena, above, *condition);
    const Plan *rewritten = plan_filter(arena, plan_push_down(arena, plan->inputs.items[0], below), above);
    return plan_with_columns(arena, rewritten, plan->columns);
}

// Passes down the conditions that can be put in terms of the input, by writing out the computed columns in them.
static const Plan *push_through_computed(Arena *arena, const Plan *plan, ExprList conditions, ComputedList computed) {
    if (conditions.count == 0)
        return split_at(arena, plan, conditions, conditions);
    ColumnMap definitions = {0}, available = column_map_of(arena, plan->inputs.items[0]->columns);
    LIST_EACH (column, computed) {
        if (expr_has_flag(column->expr, FUNCTION_SEQUENTIAL))
            return split_at(arena, plan, (ExprList){0}, conditions);
        column_map_put(arena, &definitions, column->column, column->expr);
    }
    ExprList below = {0}, above = {0};
    LIST_EACH (condition, conditions) {
        const Expr *written_out = expr_substitute(arena, *condition, &definitions);
        size_t size = expr_size(written_out);
        bool is_short = size <= LARGEST_SUBSTITUTED || size <= expr_size(*condition);
        if (is_short && condition_is_movable(written_out) && expr_uses_only(written_out, &available)) {
            LIST_PUSH(arena, below, written_out);
            continue;
        }
        LIST_PUSH(arena, above, *condition);
        if (is_short)
            conditions_add_implied(arena, &below, written_out, &available);
    }
    return split_at(arena, plan, below, above);
}

static const Plan *push_through_aggregate(Arena *arena, const Plan *plan, ExprList conditions) {
    // A total row exists even for no input, and has NULL where the input had values.
    if (plan->aggregate.keys.count == 0 || plan->aggregate.grouping_sets.count)
        return split_at(arena, plan, (ExprList){0}, conditions);
    return push_through_computed(arena, plan, conditions, plan->aggregate.keys);
}

// The highest rank that `rank <= 3`, `rank < 4` or `rank = 3` lets through; 0 if the condition is none of these.
static size_t rank_limit_of(const WindowPlan *window, const Expr *condition) {
    Operator op = expr_operator(condition);
    if (op != OPERATOR_LESS && op != OPERATOR_AT_MOST && op != OPERATOR_EQUAL)
        return 0;
    const Expr *rank = condition->arguments.items[0], *bound = condition->arguments.items[1];
    if (rank->kind != EXPR_COLUMN || bound->kind != EXPR_CONSTANT || bound->constant.is_null ||
        !type_is_integer(bound->type) || bound->constant.integer < 1)
        return 0;
    bool is_ours = false;
    LIST_EACH (call, window->calls) {
        WindowFunction function = call->call->function->window;
        if (function != WINDOW_ROW_NUMBER && function != WINDOW_RANK)
            return 0;
        is_ours |= call->column == rank->column;
    }
    return is_ours ? size_clamp((uint64_t)bound->constant.integer - (op == OPERATOR_LESS)) : 0;
}

// Dropping whole partitions leaves the others as they were.
static const Plan *push_through_window(Arena *arena, const Plan *plan, ExprList conditions) {
    ColumnList keys = {0};
    LIST_EACH (key, plan->window.partition)
        if ((*key)->kind == EXPR_COLUMN)
            LIST_PUSH(arena, keys, (*key)->column);
    Plan *limited = plan_copy(arena, plan);
    LIST_EACH (condition, conditions)
        if (!limited->window.rank_limit)
            limited->window.rank_limit = rank_limit_of(&plan->window, *condition);
    return push_on_columns(arena, limited, conditions, keys);
}

static const Plan *push_through_set(Arena *arena, const Plan *plan, ExprList conditions) {
    Plan *copy = plan_copy(arena, plan);
    LIST_EACH (input, copy->inputs) {
        ColumnMap own_columns =
            conditions.count ? column_map_renaming(arena, plan->columns, (*input)->columns) : (ColumnMap){0};
        ExprList renamed = {0};
        LIST_EACH (condition, conditions)
            LIST_PUSH(arena, renamed, expr_substitute(arena, *condition, &own_columns));
        *input = plan_push_down(arena, *input, renamed);
    }
    return copy;
}

static const Plan *push_limit(Arena *arena, const Plan *plan, ExprList conditions) {
    Plan *limit = plan_copy(arena, plan);
    const Plan *input = plan_push_down(arena, plan->inputs.items[0], (ExprList){0});
    size_t needed;
    if (input->kind == PLAN_SORT && !__builtin_add_overflow(plan->limit.offset, plan->limit.count, &needed) &&
        needed < input->sort.limit) {
        Plan *sort = plan_copy(arena, input);
        sort->sort.limit = needed;
        input = sort;
    }
    limit->inputs.items[0] = input;
    return plan_filter(arena, limit, conditions);
}

const Plan *plan_push_down(Arena *arena, const Plan *plan, ExprList conditions) {
    switch (plan->kind) {
    case PLAN_SCAN: return push_into_scan(arena, plan, conditions);
    case PLAN_FILTER: return push_through_filter(arena, plan, conditions);
    case PLAN_PROJECT:
        return plan_is_shared(plan) ? plan_filter(arena, plan, conditions)
                                    : push_through_computed(arena, plan, conditions, plan->project.computed);
    case PLAN_JOIN: return join_rewrite(arena, plan, conditions);
    case PLAN_AGGREGATE: return push_through_aggregate(arena, plan, conditions);
    case PLAN_WINDOW: return push_through_window(arena, plan, conditions);
    case PLAN_LIMIT: return push_limit(arena, plan, conditions);
    case PLAN_SET: return push_through_set(arena, plan, conditions);
    case PLAN_GENERATE: return push_on_columns(arena, plan, conditions, plan->inputs.items[0]->columns);
    case PLAN_NAMED:
        return plan_with_columns(arena, plan_push_down(arena, plan->inputs.items[0], conditions), plan->columns);
    case PLAN_SORT:
        if (plan->sort.limit == NO_LIMIT)
            return split_at(arena, plan, conditions, (ExprList){0});
        break;
    case PLAN_VALUES:
    case PLAN_TRANSFORM: break;
    }
    return split_at(arena, plan, (ExprList){0}, conditions);
}
