#include "engine/plan/conditions.h"

bool condition_is_movable(const Expr *condition) {
    return !expr_has_flag(condition, FUNCTION_VOLATILE | FUNCTION_SEQUENTIAL);
}

static bool asks_for(const Expr *branch, const Expr *part) {
    if (branch->kind != EXPR_AND)
        return expr_equal(branch, part);
    LIST_EACH (argument, branch->arguments)
        if (asks_for(*argument, part))
            return true;
    return false;
}

static size_t part_count(const Expr *branch) {
    size_t count = branch->kind != EXPR_AND;
    for (size_t i = 0; branch->kind == EXPR_AND && i < branch->arguments.count; i++)
        count += part_count(branch->arguments.items[i]);
    return count;
}

// In `(a.k = b.k and x) or (a.k = b.k and y)`, only the shared equality can make the join a hashed one. Returns whether
// the shared parts say it all.
static bool add_shared_parts(Arena *arena, ExprList *conditions, const Expr *either) {
    const Expr *shortest = either->arguments.items[0];
    LIST_EACH (branch, either->arguments)
        shortest = part_count(*branch) < part_count(shortest) ? *branch : shortest;
    ExprList candidates = {0};
    expr_split_and(arena, shortest, &candidates);
    bool are_all_shared = true;
    LIST_EACH (candidate, candidates) {
        bool is_shared = true;
        for (size_t i = 0; is_shared && i < either->arguments.count; i++)
            is_shared = either->arguments.items[i] == shortest || asks_for(either->arguments.items[i], *candidate);
        if (is_shared)
            LIST_PUSH(arena, *conditions, *candidate);
        are_all_shared &= is_shared;
    }
    return are_all_shared;
}

void conditions_add(Arena *arena, ExprList *conditions, const Expr *condition) {
    ExprList parts = {0};
    expr_split_and(arena, condition, &parts);
    LIST_EACH (part, parts) {
        const Expr *expr = *part;
        if (expr->kind == EXPR_CONSTANT && !expr->constant.is_null && expr->constant.integer)
            continue;
        if (expr->kind != EXPR_OR || !condition_is_movable(expr) || !add_shared_parts(arena, conditions, expr))
            LIST_PUSH(arena, *conditions, expr);
    }
}

ExprList conditions_take(Arena *arena, ExprList *conditions, const ColumnMap *columns, bool only_movable) {
    ExprList taken = {0}, left = {0};
    LIST_EACH (condition, *conditions)
        if (expr_uses_only(*condition, columns) && (!only_movable || condition_is_movable(*condition)))
            LIST_PUSH(arena, taken, *condition);
        else
            LIST_PUSH(arena, left, *condition);
    *conditions = left;
    return taken;
}

// NULL if nothing follows.
static const Expr *weakened(Arena *arena, const Expr *condition, const ColumnMap *columns) {
    if (condition->kind != EXPR_AND && condition->kind != EXPR_OR)
        return expr_is_about(condition, columns) ? condition : NULL;
    ExprList parts = {0};
    LIST_EACH (argument, condition->arguments) {
        const Expr *part = weakened(arena, *argument, columns);
        if (part)
            LIST_PUSH(arena, parts, part);
        else if (condition->kind == EXPR_OR)
            return NULL;
    }
    return condition->kind == EXPR_AND ? expr_and(arena, parts) : expr_or(arena, parts);
}

void conditions_add_implied(Arena *arena, ExprList *implied, const Expr *condition, const ColumnMap *columns) {
    if (condition->kind == EXPR_OR && condition_is_movable(condition))
        conditions_add(arena, implied, weakened(arena, condition, columns));
}

static bool becomes_null(const Expr *expr, const ColumnMap *columns) {
    if (expr->kind == EXPR_COLUMN)
        return column_map_get(columns, expr->column);
    bool passes_null = expr->kind == EXPR_CAST || expr->kind == EXPR_FIELD;
    for (size_t i = 0; i < expr->arguments.count; i++)
        if ((passes_null || (expr->kind == EXPR_CALL && call_passes_null(expr->call, i))) &&
            becomes_null(expr->arguments.items[i], columns))
            return true;
    return false;
}

// Whether the condition cannot have this truth value when the columns are NULL.
static bool is_never(bool truth, const Expr *condition, const ColumnMap *columns) {
    ExprList parts = condition->arguments;
    if (condition->kind == EXPR_AND || condition->kind == EXPR_OR) {
        size_t count = 0;
        LIST_EACH (part, parts)
            count += is_never(truth, *part, columns);
        return truth == (condition->kind == EXPR_AND) ? count > 0 : count == parts.count;
    }
    Operator op = expr_operator(condition);
    if (op == OPERATOR_NOT)
        return is_never(!truth, parts.items[0], columns);
    if (op == (truth ? OPERATOR_IS_NOT_NULL : OPERATOR_IS_NULL))
        return becomes_null(parts.items[0], columns);
    if (op == OPERATOR_EQUAL && truth) // even where it gives false for a NULL
        return becomes_null(parts.items[0], columns) || becomes_null(parts.items[1], columns);
    return becomes_null(condition, columns);
}

bool condition_rejects_nulls(const Expr *condition, const ColumnMap *columns) {
    return condition && is_never(true, condition, columns);
}
