#include "engine/bind/join/on_checks.h"

#include "engine/bind/calcite.h"
#include "engine/plan/conditions.h"

// The condition of a join, as Hive sorts its parts.
typedef struct On {
    ExprList equalities, other_comparisons; // between the two inputs
    ExprList left_keys, right_keys;         // the sides of those equalities
    ExprList left_filters;
    bool has_rest; // a part that reads both inputs, and is no such equality
} On;

static On sort_parts(Arena *arena, const Plan *join) {
    ColumnMap right = column_map_of(arena, join->inputs.items[1]->columns);
    ExprList parts = {0};
    expr_split_and(arena, join->join.condition, &parts);
    On on = {0};
    LIST_EACH (each, parts) {
        const Expr *part = *each, *const *sides = part->arguments.items;
        if (!expr_uses_any(part, &right))
            LIST_PUSH(arena, on.left_filters, part);
        if (!expr_uses_any(part, &right) || expr_uses_only(part, &right))
            continue;
        Operator op = expr_operator(part);
        bool is_equality = op == OPERATOR_EQUAL || op == OPERATOR_NULL_SAFE_EQUAL;
        bool is_swapped = is_equality && expr_uses_only(sides[0], &right);
        if (is_equality && !expr_uses_any(sides[is_swapped], &right) && expr_uses_only(sides[!is_swapped], &right)) {
            LIST_PUSH(arena, on.equalities, part);
            LIST_PUSH(arena, on.left_keys, sides[is_swapped]);
            LIST_PUSH(arena, on.right_keys, sides[!is_swapped]);
            continue;
        }
        on.has_rest = true;
        if (!is_equality && operator_compares(op))
            LIST_PUSH(arena, on.other_comparisons, part);
    }
    return on;
}

static void check_key_types(const Binder *binder, const Expr *equality) {
    const Type *a = equality->call->arguments[0].given, *b = equality->call->arguments[1].given;
    if ((a->kind == TYPE_BOOLEAN) != (b->kind == TYPE_BOOLEAN) && a->kind != TYPE_VOID && b->kind != TYPE_VOID)
        binder_require(binder, BEHAVIOUR_BOOLEAN_JOINS_OTHER_TYPES, equality->span);
}

static bool are_same_keys(ExprList a, ExprList b) {
    size_t shared = 0;
    LIST_EACH (ours, a)
        LIST_EACH (theirs, b)
            shared += expr_equal(*ours, *theirs);
    return a.count > 0 && shared == a.count && shared == b.count;
}

// NULL unless they read exactly one table.
static const char *only_table(Arena *arena, const Scope *scope, ExprList exprs) {
    ColumnMap used = {0};
    LIST_EACH (expr, exprs)
        column_map_add_used(arena, &used, *expr);
    const char *table = NULL;
    LIST_EACH (entry, scope->entries) {
        if (!entry->table || !column_map_get(&used, entry->column))
            continue;
        if (table && !string_equal(table, entry->table))
            return NULL;
        table = entry->table;
    }
    return table;
}

// Hive makes one join of two that share their keys, and then looks for the columns of an outer join's filters in the
// table of those keys alone. Returns a filter on another table, or NULL.
static const Expr *lost_filter(Arena *arena, const Plan *join, const Scope *scope) {
    On on = sort_parts(arena, join);
    if (on.left_filters.count == 0 || on.has_rest)
        return NULL;
    On earlier = sort_parts(arena, join->inputs.items[0]);
    const char *keys_table = only_table(arena, scope, on.left_keys);
    if (earlier.has_rest || !keys_table ||
        !(are_same_keys(on.left_keys, earlier.left_keys) || are_same_keys(on.left_keys, earlier.right_keys)))
        return NULL;
    const Expr *lost = NULL;
    LIST_EACH (filter, on.left_filters) {
        const char *table = only_table(arena, scope, EXPRS(*filter));
        if (!table) // Hive applies it after the join, which is then not merged
            return NULL;
        lost = string_equal(table, keys_table) ? lost : *filter;
    }
    return lost;
}

void on_check_merged(const Binder *binder, Relation from, const Expr *where) {
    Arena *arena = binder->arena;
    for (const Plan *join = from.plan; join->kind == PLAN_JOIN && join->inputs.items[0]->kind == PLAN_JOIN;
         join = join->inputs.items[0]) {
        if (join->join.kind != JOIN_LEFT && join->join.kind != JOIN_FULL)
            continue;
        const Expr *filter = lost_filter(arena, join, from.scope);
        if (!filter)
            continue;
        ColumnMap right = column_map_of(arena, join->inputs.items[1]->columns);
        bool becomes_inner = calcite_plans(binder) && condition_rejects_nulls(where, &right);
        if (!becomes_inner &&
            !behaves_at(&binder->environment->behaviours, BEHAVIOUR_FILTER_BETWEEN_MERGED_JOINS, filter->span))
            fail_at(filter->span, ERROR_INVALID,
                    "Hive merges this join with the one before it, and then cannot find this condition's table" DETAIL
                    "by default, %s" HINT "SET hive.merge.nway.joins=false",
                    behaviour_acceptance(BEHAVIOUR_FILTER_BETWEEN_MERGED_JOINS).text);
    }
}

void on_check(const Binder *binder, const Plan *join) {
    On on = sort_parts(binder->arena, join);
    LIST_EACH (equality, on.equalities)
        check_key_types(binder, *equality);
    if (join->join.kind == JOIN_SEMI && on.other_comparisons.count)
        binder_require(binder, BEHAVIOUR_SEMI_JOIN_INEQUALITY, on.other_comparisons.items[0]->span);
}
