#include "engine/bind/expr/subquery.h"

#include <float.h>

#include "common/limits.h"
#include "engine/bind/calcite.h"
#include "engine/bind/expr/inner.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/expr/window.h"
#include "engine/bind/grouping.h"

static const Expr *add_mark(const ExprContext *context, Span span, Decorrelated rows, const JoinKey *member) {
    Arena *arena = context->binder->arena;
    const Column *mark = column_new(arena, text_to_string(arena, span_text(span)), &type_boolean);
    inner_join(context, span, rows, (JoinPlan){.kind = JOIN_MARK, .mark = mark, .member = member}, NULL);
    return expr_column(arena, span, mark);
}

static const Expr *bind_scalar(const ExprContext *context, const AstExpr *ast) {
    Binder *binder = context->binder;
    Correlation correlation;
    Inner inner = inner_bind(context, ast, &correlation);
    if (!inner.has_row) {
        inner.has_row = inner_add_presence(binder, ast->span, &inner.rows);
        inner_join(context, ast->span, inner.rows, (JoinPlan){.kind = JOIN_SINGLE}, NULL);
    }
    return inner.value->kind == EXPR_COLUMN && correlation.used.count == 0
               ? inner.value
               : typed_case(binder, ast->span, EXPRS(inner.has_row, inner.value));
}

// Whether `operand comparison value` passes `test`, such as "isnull", for some row of the subquery.
static const Expr *exists_where(const ExprContext *context, const AstExpr *ast, const Expr *operand, const char *test) {
    Binder *binder = context->binder;
    Correlation correlation;
    Inner inner = inner_bind(context, ast, &correlation);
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
    Inner inner = inner_bind(context, ast, &correlation);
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

// The part of the condition, under nothing but ANDs, that is the subquery or its NOT. NULL if there is none.
static const AstExpr *find_conjunct(const AstExpr *condition, const AstExpr *subquery) {
    if (!ast_is_operator(condition, "and")) {
        const AstExpr *tested = ast_is_operator(condition, "not") ? condition->call.arguments.items[0] : condition;
        return tested == subquery ? condition : NULL;
    }
    const AstExpr *found = NULL;
    for (size_t i = 0; !found && i < condition->call.arguments.count; i++)
        found = find_conjunct(condition->call.arguments.items[i], subquery);
    return found;
}

// The old planner takes one IN or EXISTS as such a part of a WHERE or a HAVING, which is not itself a subquery's.
static const AstExpr *old_planners_conjunct(const ExprContext *context, const AstExpr *ast) {
    const Surroundings *around = &context->binder->surroundings;
    if ((ast->subquery.kind != AST_SUBQUERY_IN && ast->subquery.kind != AST_SUBQUERY_EXISTS) ||
        context->subqueries->joins.count || (around->correlation && !around->is_in_from) || !context->select)
        return NULL;
    if (context->place == PLACE_WHERE)
        return find_conjunct(context->select->where.expr, ast);
    return context->place == PLACE_HAVING ? find_conjunct(context->select->having.expr, ast) : NULL;
}

// To the old planner, a NULL is not in a subquery that has none. `is_in` is the standard's answer.
static const Expr *with_null_outside(const ExprContext *context, const AstExpr *ast, const Expr *operand,
                                     const Expr *is_in) {
    Binder *binder = context->binder;
    Span span = ast->span;
    if (calcite_plans_in_all(binder) ||
        !behaves_at(&binder->environment->behaviours, BEHAVIOUR_OLD_PLANNER_KEEPS_NULL_NOT_IN, span))
        return is_in;
    Correlation correlation;
    Inner inner = inner_bind(context, ast, &correlation);
    if (correlation.used.count)
        return is_in;
    warn_at(binder->environment->reporter, span, "not-in-keeps-null",
            "Hive plans this statement without Calcite, and so NOT IN keeps a row whose value is NULL" HINT
            "write NOT EXISTS, and say what is to become of that row");
    LIST_PUSH(binder->arena, inner.rows.conditions, typed_call(binder, span, "isnull", EXPRS(inner.value)));
    const Expr *is_null = typed_call(binder, span, "isnull", EXPRS(binder_reuse(binder, span, operand)));
    return typed_case(binder, span, EXPRS(is_null, add_mark(context, span, inner.rows, NULL), is_in));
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
    const AstExpr *conjunct = old_planners_conjunct(context, ast);
    if (!conjunct)
        calcite_require(context->binder, "any subquery but one whole IN or EXISTS in WHERE or HAVING", ast->span);
    switch (ast->subquery.kind) {
    case AST_SUBQUERY_SCALAR: return bind_scalar(context, ast);
    case AST_SUBQUERY_IN: {
        const Expr *operand = bind_expr(context, ast->subquery.operand), *is_in = bind_in(context, ast, operand);
        return conjunct && conjunct != ast ? with_null_outside(context, ast, operand, is_in) : is_in;
    }
    case AST_SUBQUERY_ANY:
    case AST_SUBQUERY_ALL: return bind_quantified(context, ast, bind_expr(context, ast->subquery.operand));
    case AST_SUBQUERY_EXISTS: break;
    }
    Correlation correlation;
    Inner inner = inner_bind(context, ast, &correlation);
    if (correlation.used.count == 0)
        calcite_require(context->binder, "an EXISTS that uses no column of the outer query", ast->span);
    return inner.has_row ? inner.has_row : add_mark(context, ast->span, inner.rows, NULL);
}

static size_t count_subqueries(const AstExpr *ast, bool *has_or) {
    if (ast->kind != AST_EXPR_CALL)
        return ast->kind == AST_EXPR_SUBQUERY;
    *has_or |= ast_is_operator(ast, "or");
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

void subqueries_check_lateral_columns(const Binder *binder, const Subqueries *subqueries, const Plan *from) {
    for (; subqueries->joins.count && from->kind == PLAN_GENERATE; from = from->inputs.items[0]) {
        ColumnMap made = column_map_of(binder->arena, from->generate.made);
        LIST_EACH (subquery, subqueries->joins) {
            const JoinPlan *join = &subquery->join;
            if ((join->member && expr_uses_any(join->member->left, &made)) ||
                (join->condition && expr_uses_any(join->condition, &made)))
                binder_require(binder, BEHAVIOUR_LATERAL_COLUMN_BESIDE_SUBQUERY, subquery->span);
        }
    }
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
