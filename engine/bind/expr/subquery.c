#include "engine/bind/expr/subquery.h"

#include <float.h>

#include "common/limits.h"
#include "common/word_set.h"
#include "engine/bind/calcite.h"
#include "engine/bind/expr/decorrelate.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/expr/window.h"
#include "engine/bind/grouping.h"
#include "engine/bind/query.h"

// A subquery, ready to be joined. An outer row's partners are the rows of `rows` that meet its conditions.
typedef struct Inner {
    Decorrelated rows;
    const Expr *value; // its first column
    // A correlated aggregate without GROUP BY has one row even where no inner row matches, so it is joined at once.
    // Then `value` can be read on the outer row, and this, its HAVING, says whether that one row is there.
    const Expr *has_row;
} Inner;

static void add_join(const ExprContext *context, Span span, Decorrelated rows, JoinPlan join,
                     const AggregatePlan *per_row) {
    Arena *arena = context->binder->arena;
    join.condition = expr_and(arena, rows.conditions);
    LIST_PUSH(arena, context->subqueries->joins, (SubqueryJoin){span, rows.plan, join, per_row});
}

// Adds a column that is true in every row, and so NULL where an outer join finds no partner.
static const Expr *add_presence(Binder *binder, Span span, Decorrelated *rows) {
    Plan *project = plan_new(binder->arena, PLAN_PROJECT, span, rows->plan);
    rows->plan = project;
    return expr_column(binder->arena, span,
                       plan_compute(binder->arena, project, "found", typed_boolean(binder, span, true)));
}

static const Expr *result_of_no_rows(Binder *binder, const AggregateCall *aggregate) {
    const Call *call = aggregate->call;
    const void *no_rows = arena_zeroed(binder->arena, 1, call->aggregator->state_size);
    return expr_constant(binder->arena, aggregate->span, call->type,
                         call->aggregator->finish(call, binder->arena, no_rows));
}

// Joins a correlated aggregate without GROUP BY, and says how its results are read on the outer row.
static ColumnMap join_lone_aggregate(const ExprContext *context, const AstExpr *ast, const Plan *plan,
                                     const ColumnMap *outer) {
    Binder *binder = context->binder;
    Arena *arena = binder->arena;
    Span span = ast->span;
    if (ast->subquery.kind == AST_SUBQUERY_EXISTS)
        binder_require(binder, BEHAVIOUR_EXISTS_OF_AGGREGATE, span);
    if (ast->subquery.comparison && !word_set_has("= <>", text_of(ast->subquery.comparison)))
        binder_require(binder, BEHAVIOUR_QUANTIFIED_AGGREGATE, span);
    Decorrelated input = decorrelate(arena, plan->inputs.items[0], outer), groups;
    ColumnMap results = {0};
    if (decorrelate_aggregate(arena, plan, input, outer, &groups)) {
        const Expr *found = add_presence(binder, span, &groups);
        add_join(context, span, groups, (JoinPlan){.kind = JOIN_LEFT, .is_lookup = true}, NULL);
        LIST_EACH (call, plan->aggregate.calls) {
            const Expr *result = expr_column(arena, span, call->column);
            column_map_put(arena, &results, call->column,
                           typed_case(binder, span, EXPRS(found, result, result_of_no_rows(binder, call))));
        }
        return results;
    }
    if (ast->subquery.kind == AST_SUBQUERY_SCALAR)
        binder_require(binder, BEHAVIOUR_AGGREGATE_SUBQUERY_INEQUALITY, span);
    const Expr *found = add_presence(binder, span, &input);
    AggregatePlan *per_row = NEW(arena, AggregatePlan);
    LIST_PUSH_ALL(arena, per_row->calls, plan->aggregate.calls);
    LIST_EACH (call, per_row->calls)
        call->filter = found;
    add_join(context, span, input, (JoinPlan){.kind = JOIN_LEFT, .is_lookup = true}, per_row);
    return results;
}

static bool is_lone_aggregate(const Plan *plan) {
    return plan->kind == PLAN_AGGREGATE && plan->aggregate.keys.count == 0;
}

// Takes off the top of a correlated subquery, which moves above the join: the select list may read outer columns.
static Inner split_correlated(const ExprContext *context, const AstExpr *ast, const Plan *plan,
                              const ColumnMap *outer) {
    Arena *arena = context->binder->arena;
    const Expr *value = expr_column(arena, ast->span, plan->columns.items[0]);
    bool is_exists = ast->subquery.kind == AST_SUBQUERY_EXISTS;
    if (is_exists && plan->kind == PLAN_LIMIT && plan->limit.offset == 0 && plan->limit.count > 0)
        plan = plan->inputs.items[0];
    while (plan->kind == PLAN_SORT)
        plan = plan->inputs.items[0];
    if (plan->kind != PLAN_PROJECT)
        return (Inner){decorrelate(arena, plan, outer), value, NULL};
    const Plan *below = plan->inputs.items[0];
    if (is_exists && below->kind == PLAN_WINDOW) { // which changes no row's presence
        binder_require(context->binder, BEHAVIOUR_EXISTS_OF_WINDOW, below->span);
        while (below->kind == PLAN_WINDOW)
            below = below->inputs.items[0];
    }
    const Plan *below_having = below->kind == PLAN_FILTER ? below->inputs.items[0] : below;
    const Expr *selected = plan->project.computed.items[0].expr;
    if (!is_lone_aggregate(below_having))
        return (Inner){decorrelate(arena, below, outer), selected, NULL};
    ColumnMap results = join_lone_aggregate(context, ast, below_having, outer);
    const Expr *having =
        below->kind == PLAN_FILTER ? below->filter.condition : typed_boolean(context->binder, ast->span, true);
    return (Inner){
        .value = expr_substitute(arena, selected, &results),
        .has_row = typed_call(context->binder, ast->span, "istrue", EXPRS(expr_substitute(arena, having, &results)))};
}

static Inner bind_inner(const ExprContext *context, const AstExpr *ast, Correlation *correlation) {
    Binder *binder = context->binder;
    Surroundings saved = binder->surroundings;
    *correlation = (Correlation){.scope = context->scope, .grouping = context->grouping};
    binder->surroundings.correlation = correlation;
    binder->surroundings.is_in_from = false;
    const Plan *plan = bind_query(binder, ast->subquery.query);
    binder->surroundings = saved;
    if (ast->subquery.kind != AST_SUBQUERY_EXISTS && plan->columns.count != 1)
        fail_at(ast->subquery.query->span, ERROR_COLUMN_COUNT, "this subquery must give one column, not %zu",
                plan->columns.count);
    if (plan_is_correlated(plan, &correlation->used))
        return split_correlated(context, ast, plan, &correlation->used);
    return (Inner){.rows.plan = plan, .value = expr_column(binder->arena, ast->span, plan->columns.items[0])};
}

static const Expr *add_mark(const ExprContext *context, Span span, Decorrelated rows, const JoinKey *member) {
    Arena *arena = context->binder->arena;
    const Column *mark = column_new(arena, text_to_string(arena, span_text(span)), &type_boolean);
    add_join(context, span, rows, (JoinPlan){.kind = JOIN_MARK, .mark = mark, .member = member}, NULL);
    return expr_column(arena, span, mark);
}

static const Expr *bind_scalar(const ExprContext *context, const AstExpr *ast) {
    Binder *binder = context->binder;
    Correlation correlation;
    Inner inner = bind_inner(context, ast, &correlation);
    if (!inner.has_row) {
        inner.has_row = add_presence(binder, ast->span, &inner.rows);
        add_join(context, ast->span, inner.rows, (JoinPlan){.kind = JOIN_SINGLE}, NULL);
    }
    return inner.value->kind == EXPR_COLUMN && correlation.used.count == 0
               ? inner.value
               : typed_case(binder, ast->span, EXPRS(inner.has_row, inner.value));
}

// Whether `operand comparison value` passes `test`, such as "isnull", for some row of the subquery.
static const Expr *exists_where(const ExprContext *context, const AstExpr *ast, const Expr *operand, const char *test) {
    Binder *binder = context->binder;
    Correlation correlation;
    Inner inner = bind_inner(context, ast, &correlation);
    const char *comparison = ast->subquery.kind == AST_SUBQUERY_IN ? "=" : ast->subquery.comparison;
    const Expr *compared = typed_call(binder, ast->span, comparison, EXPRS(operand, inner.value));
    const Expr *passes = typed_call(binder, ast->span, test, EXPRS(compared));
    if (inner.has_row)
        return typed_logic(binder, ast->span, EXPR_AND, EXPRS(inner.has_row, passes));
    LIST_PUSH(binder->arena, inner.rows.conditions, passes);
    return add_mark(context, ast->span, inner.rows, NULL);
}

// One true comparison settles ANY, and one false one ALL; failing that, an unknown one makes the answer unknown.
static const Expr *bind_quantified(const ExprContext *context, const AstExpr *ast, const Expr *operand) {
    Binder *binder = context->binder;
    bool is_any = ast->subquery.kind != AST_SUBQUERY_ALL;
    if (ast->subquery.comparison && string_equal(ast->subquery.comparison, is_any ? "<>" : "="))
        binder_require(binder, BEHAVIOUR_EQUAL_TO_ALL, ast->span);
    const Expr *is_settled = exists_where(context, ast, operand, is_any ? "istrue" : "isfalse");
    const Expr *is_unknown = exists_where(context, ast, operand, "isnull");
    return typed_case(binder, ast->span,
                      EXPRS(is_settled, typed_boolean(binder, ast->span, is_any), is_unknown,
                            typed_null(binder, ast->span, &type_boolean), typed_boolean(binder, ast->span, !is_any)));
}

// Hive looks for NULLs before it converts, so text that is no number is not unknown: it just matches nothing. The
// tiniest double stands for it, since NaN is met in data, and joins with itself.
static const Expr *member_side(Binder *binder, const Expr *given, const Expr *converted) {
    if (!type_is_string(given->type) || converted->type->kind != TYPE_DOUBLE)
        return converted;
    Span span = given->span;
    const Expr *no_number = expr_constant(binder->arena, span, converted->type, value_real(-DBL_TRUE_MIN));
    return typed_case(binder, span,
                      EXPRS(typed_call(binder, span, "isnotnull", EXPRS(binder_reuse(binder, span, given))),
                            typed_coalesce(binder, span, EXPRS(converted, no_number))));
}

static const Expr *bind_in(const ExprContext *context, const AstExpr *ast, const Expr *operand) {
    Binder *binder = context->binder;
    Correlation correlation;
    Inner inner = bind_inner(context, ast, &correlation);
    const Expr *equal = typed_call(binder, ast->span, "=", EXPRS(operand, inner.value));
    if (inner.has_row)
        return typed_logic(binder, ast->span, EXPR_AND, EXPRS(inner.has_row, equal));
    const Expr *const *sides = equal->arguments.items;
    if (equal->kind != EXPR_CALL || !type_equal(sides[0]->type, sides[1]->type) ||
        expr_uses_any(sides[1], &correlation.used))
        return bind_quantified(context, ast, operand); // the two sides cannot be hashed
    return add_mark(context, ast->span, inner.rows,
                    MAKE(binder->arena, JoinKey, .left = member_side(binder, operand, sides[0]),
                         .right = member_side(binder, inner.value, sides[1])));
}

const Expr *bind_subquery(const ExprContext *context, const AstExpr *ast) {
    if (!context->subqueries)
        fail_at(ast->span, ERROR_INVALID, "a subquery cannot stand in %s" HINT "put it in FROM, and join it",
                context->clause);
    if (context->subqueries->are_beyond_hive)
        binder_require(context->binder, BEHAVIOUR_SUBQUERY_IN_KEY_OR_AGGREGATE, ast->span);
    if (ast->subquery.query->with.count)
        binder_require(context->binder, BEHAVIOUR_WITH_IN_CONDITION, ast->span);
    if (ast->subquery.kind == AST_SUBQUERY_IN && ast->subquery.operand->kind == AST_EXPR_SUBQUERY)
        binder_require(context->binder, BEHAVIOUR_SUBQUERY_BEFORE_IN, ast->span);
    switch (ast->subquery.kind) {
    case AST_SUBQUERY_SCALAR: return bind_scalar(context, ast);
    case AST_SUBQUERY_IN: return bind_in(context, ast, bind_expr(context, ast->subquery.operand));
    case AST_SUBQUERY_ANY:
    case AST_SUBQUERY_ALL: return bind_quantified(context, ast, bind_expr(context, ast->subquery.operand));
    case AST_SUBQUERY_EXISTS: break;
    }
    Correlation correlation;
    Inner inner = bind_inner(context, ast, &correlation);
    if (correlation.used.count == 0)
        calcite_require(context->binder, "an EXISTS that uses no column of the outer query", ast->span);
    return inner.has_row ? inner.has_row : add_mark(context, ast->span, inner.rows, NULL);
}

static size_t count_subqueries(const AstExpr *ast, bool *has_or) {
    if (ast->kind != AST_EXPR_CALL)
        return ast->kind == AST_EXPR_SUBQUERY;
    *has_or |= ast->call.is_operator && string_equal(ast->call.name.text, "or");
    size_t count = 0;
    LIST_EACH (argument, ast->call.arguments)
        count += count_subqueries(*argument, has_or);
    return count;
}

void subqueries_check_condition(const Binder *binder, const AstExpr *condition) {
    bool has_or = false;
    if (count_subqueries(condition, &has_or) > 1 && has_or)
        binder_require(binder, BEHAVIOUR_SUBQUERIES_BESIDE_OR, condition->span);
}

// Folds the joined rows back into one for each numbered outer row, whose columns keep their identity.
static const Plan *aggregate_per_row(Arena *arena, const SubqueryJoin *subquery, const Plan *join,
                                     const Column *number) {
    AggregatePlan aggregate = *subquery->per_row;
    LIST_PUSH(arena, aggregate.keys, (Computed){number, expr_column(arena, subquery->span, number)});
    LIST_EACH (column, join->inputs.items[0]->columns)
        if (*column != number)
            LIST_PUSH(arena, aggregate.keys, (Computed){*column, expr_column(arena, subquery->span, *column)});
    return plan_aggregate(arena, subquery->span, join, aggregate);
}

const Plan *subqueries_apply(Binder *binder, const Subqueries *subqueries, const Grouping *grouping,
                             const Plan *input) {
    Arena *arena = binder->arena;
    if (subqueries->joins.count > LIMIT_NESTING)
        fail_at(LIST_LAST(subqueries->joins).span, ERROR_LIMIT, "a clause has more than %d subqueries", LIMIT_NESTING);
    LIST_EACH (subquery, subqueries->joins) {
        const Column *number = NULL;
        if (subquery->per_row)
            input = window_number_rows(binder, subquery->span, input, (ExprList){0}, &number);
        Plan *join = plan_join(arena, subquery->join.kind, subquery->span, input, subquery->plan);
        join->join = subquery->join;
        join->join.condition = grouping_lift(grouping, subquery->join.condition);
        const JoinKey *member = subquery->join.member;
        if (member)
            join->join.member =
                MAKE(arena, JoinKey, .left = grouping_lift(grouping, member->left), .right = member->right);
        if (join->join.mark)
            LIST_PUSH(arena, join->columns, join->join.mark);
        input = subquery->per_row ? aggregate_per_row(arena, subquery, join, number) : join;
    }
    return input;
}
