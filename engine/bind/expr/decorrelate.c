#include "engine/bind/expr/decorrelate.h"

typedef struct OuterSearch {
    const ColumnMap *outer;
    const Expr *found;
} OuterSearch;

static void look_for_outer(void *context, const Expr *expr) {
    OuterSearch *search = context;
    if (!search->found && expr_uses_any(expr, search->outer))
        search->found = expr;
}

// One of this node's own expressions that reads an outer column, or NULL.
static const Expr *outer_use(const Plan *plan, const ColumnMap *outer) {
    OuterSearch search = {outer, NULL};
    plan_visit_exprs(plan, look_for_outer, &search);
    return search.found;
}

bool plan_is_correlated(const Plan *plan, const ColumnMap *outer) {
    if (outer->count == 0)
        return false;
    LIST_EACH (input, plan->inputs)
        if (plan_is_correlated(*input, outer))
            return true;
    return outer_use(plan, outer);
}

static _Noreturn void fail_to_pull(Span span, const char *why) {
    fail_at(span, ERROR_INVALID, "a subquery cannot use the outer query's columns %s" HINT "write it as a join", why);
}

// Moves the parts of a condition that read outer columns to `pulled`, and returns the rest.
static const Expr *pull_from_condition(Arena *arena, const Expr *condition, const ColumnMap *outer, ExprList *pulled) {
    ExprList parts = {0}, kept = {0};
    expr_split_and(arena, condition, &parts);
    LIST_EACH (part, parts)
        if (expr_uses_any(*part, outer))
            LIST_PUSH(arena, *pulled, *part);
        else
            LIST_PUSH(arena, kept, *part);
    return expr_and(arena, kept);
}

static void hand_on_needed_columns(Arena *arena, Plan *plan, ExprList conditions) {
    ColumnMap needed = {0}, present = column_map_of(arena, plan->columns);
    LIST_EACH (condition, conditions)
        column_map_add_used(arena, &needed, *condition);
    LIST_EACH (input, plan->inputs)
        LIST_EACH (column, (*input)->columns)
            if (column_map_get(&needed, *column) && !column_map_get(&present, *column))
                LIST_PUSH(arena, plan->columns, *column);
}

// Whether dropping rows of this input before the node gives what dropping them after it does.
static bool lets_conditions_through(const Plan *plan, size_t input) {
    switch (plan->kind) {
    case PLAN_FILTER:
    case PLAN_PROJECT:
    case PLAN_SORT:
    case PLAN_GENERATE:
    case PLAN_NAMED: return true;
    case PLAN_JOIN:
        if (plan->join.kind == JOIN_INNER)
            return true;
        return plan->join.kind != JOIN_FULL && input == (plan->join.kind == JOIN_RIGHT);
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_AGGREGATE:
    case PLAN_WINDOW:
    case PLAN_LIMIT:
    case PLAN_SET:
    case PLAN_TRANSFORM: break;
    }
    return false;
}

static void refuse_outer_use(const Plan *plan, const ColumnMap *outer) {
    const Expr *use = outer_use(plan, outer);
    if (use)
        fail_to_pull(use->span, "outside its WHERE");
}

// Which side of an equality is the inner one, if the other is outer; otherwise NULL.
static const Expr *inner_side(const Expr *condition, const ColumnMap *outer) {
    if (expr_operator(condition) != OPERATOR_EQUAL && expr_operator(condition) != OPERATOR_NULL_SAFE_EQUAL)
        return NULL;
    for (size_t side = 0; side < 2; side++)
        if (!expr_uses_any(condition->arguments.items[side], outer) &&
            expr_uses_only(condition->arguments.items[1 - side], outer))
            return condition->arguments.items[side];
    return NULL;
}

ExprList decorrelate_keys(Arena *arena, Decorrelated rows, const ColumnMap *outer) {
    ExprList keys = {0};
    LIST_EACH (condition, rows.conditions) {
        const Expr *inner = inner_side(*condition, outer);
        if (!inner)
            fail_to_pull((*condition)->span, "under a LIMIT, except in an equality");
        if (expr_operator(*condition) == OPERATOR_EQUAL)
            LIST_PUSH(arena, keys, inner);
    }
    return keys;
}

static const Expr *read_key_instead(void *key, const Expr *expr) {
    const Expr *const *inner_and_read = key;
    return expr == inner_and_read[0] ? inner_and_read[1] : NULL;
}

bool decorrelate_aggregate(Arena *arena, const Plan *aggregate, Decorrelated input, const ColumnMap *outer,
                           Decorrelated *result) {
    refuse_outer_use(aggregate, outer);
    if (aggregate->aggregate.grouping_sets.count)
        fail_to_pull(aggregate->span, "under grouping sets");
    AggregatePlan widened = aggregate->aggregate;
    widened.keys = (ComputedList){0};
    LIST_PUSH_ALL(arena, widened.keys, aggregate->aggregate.keys);
    ExprList conditions = {0};
    LIST_EACH (condition, input.conditions) {
        const Expr *inner = inner_side(*condition, outer);
        if (!inner && !expr_uses_only(*condition, outer))
            return false;
        const Expr *inner_and_read[2] = {inner, NULL};
        if (inner) {
            const Column *key = column_new(arena, text_to_string(arena, span_text(inner->span)), inner->type);
            LIST_PUSH(arena, widened.keys, (Computed){key, inner});
            inner_and_read[1] = expr_column(arena, inner->span, key);
        }
        LIST_PUSH(arena, conditions, expr_replace(arena, *condition, read_key_instead, (void *)inner_and_read));
    }
    *result = (Decorrelated){plan_aggregate(arena, aggregate->span, input.plan, widened), conditions};
    return true;
}

static Decorrelated pull_through_aggregate(Arena *arena, const Plan *plan, const ColumnMap *outer) {
    Decorrelated input = decorrelate(arena, plan->inputs.items[0], outer), result;
    if (input.conditions.count && plan->aggregate.keys.count == 0)
        fail_to_pull(input.conditions.items[0]->span, "under an aggregate in its FROM");
    if (!decorrelate_aggregate(arena, plan, input, outer, &result))
        fail_to_pull(plan->span, "under GROUP BY or DISTINCT, except in an equality");
    return result;
}

Decorrelated decorrelate(Arena *arena, const Plan *plan, const ColumnMap *outer) {
    if (!plan_is_correlated(plan, outer))
        return (Decorrelated){.plan = plan};
    if (plan->kind == PLAN_AGGREGATE)
        return pull_through_aggregate(arena, plan, outer);
    Plan *copy = plan_copy(arena, plan);
    ExprList pulled = {0};
    for (size_t i = 0; i < plan->inputs.count; i++) {
        Decorrelated input = decorrelate(arena, plan->inputs.items[i], outer);
        if (input.conditions.count && !lets_conditions_through(plan, i))
            fail_to_pull(input.conditions.items[0]->span, "under a LIMIT, a window, a set operation or an outer join");
        copy->inputs.items[i] = input.plan;
        LIST_PUSH_ALL(arena, pulled, input.conditions);
    }
    if (plan->kind == PLAN_JOIN && plan->join.kind == JOIN_INNER)
        copy->join.condition = pull_from_condition(arena, plan->join.condition, outer, &pulled);
    if (plan->kind == PLAN_FILTER) {
        copy->filter.condition = pull_from_condition(arena, plan->filter.condition, outer, &pulled);
        if (!copy->filter.condition)
            return (Decorrelated){copy->inputs.items[0], pulled};
    }
    refuse_outer_use(copy, outer);
    hand_on_needed_columns(arena, copy, pulled);
    return (Decorrelated){copy, pulled};
}
