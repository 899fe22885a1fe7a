#include "engine/bind/expr/inner.h"

#include "common/word_set.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/query.h"
#include "engine/exec/exec.h"

void inner_join(const ExprContext *context, Span span, Decorrelated rows, JoinPlan join, const AggregatePlan *per_row) {
    Arena *arena = context->binder->arena;
    join.condition = expr_and(arena, rows.conditions);
    LIST_PUSH(arena, context->subqueries->joins, (SubqueryJoin){span, rows.plan, join, per_row});
}

const Expr *inner_add_presence(Binder *binder, Span span, Decorrelated *rows) {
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

// How the results of a correlated aggregate without GROUP BY are read on the outer row.
typedef struct LoneAggregate {
    ColumnMap results;    // empty if they are its own columns
    ColumnMap of_no_rows; // their values where `found` is not true
    const Expr *found;    // NULL if it is worked out for each outer row
} LoneAggregate;

static LoneAggregate join_lone_aggregate(const ExprContext *context, const AstExpr *ast, const Plan *plan,
                                         const ColumnMap *outer) {
    Binder *binder = context->binder;
    Arena *arena = binder->arena;
    Span span = ast->span;
    if (ast->subquery.kind == AST_SUBQUERY_EXISTS)
        binder_require(binder, BEHAVIOUR_EXISTS_OF_AGGREGATE, span);
    if (ast->subquery.comparison && !word_set_has("= <>", text_of(ast->subquery.comparison)))
        binder_require(binder, BEHAVIOUR_QUANTIFIED_AGGREGATE, span);
    Decorrelated input = decorrelate(arena, plan->inputs.items[0], outer), groups;
    if (decorrelate_aggregate(arena, plan, input, outer, &groups)) {
        LoneAggregate lone = {.found = inner_add_presence(binder, span, &groups)};
        inner_join(context, span, groups, (JoinPlan){.kind = JOIN_LEFT, .is_lookup = true}, NULL);
        LIST_EACH (call, plan->aggregate.calls) {
            const Expr *result = expr_column(arena, span, call->column), *of_no_rows = result_of_no_rows(binder, call);
            column_map_put(arena, &lone.of_no_rows, call->column, of_no_rows);
            column_map_put(arena, &lone.results, call->column,
                           typed_case(binder, span, EXPRS(lone.found, result, of_no_rows)));
        }
        return lone;
    }
    if (ast->subquery.kind == AST_SUBQUERY_SCALAR)
        binder_require(binder, BEHAVIOUR_AGGREGATE_SUBQUERY_INEQUALITY, span);
    const Expr *found = inner_add_presence(binder, span, &input);
    AggregatePlan *per_row = NEW(arena, AggregatePlan);
    LIST_PUSH_ALL(arena, per_row->calls, plan->aggregate.calls);
    LIST_EACH (call, per_row->calls)
        call->filter = found;
    inner_join(context, span, input, (JoinPlan){.kind = JOIN_LEFT, .is_lookup = true}, per_row);
    return (LoneAggregate){0};
}

// Where no inner row matches, Hive does not work out the select list of a scalar subquery: the answer is 0 if its first
// aggregate is a count, and otherwise NULL. Returns NULL if the standard's answer is the same.
static const Expr *unmatched_value(Binder *binder, const AggregatePlan *aggregate, const LoneAggregate *lone,
                                   const Expr *selected) {
    if (!lone->found || aggregate->calls.count == 0 || !expr_uses_only(selected, &lone->of_no_rows))
        return NULL;
    Span span = selected->span;
    bool is_count = aggregate->calls.items[0].call->function->op == OPERATOR_COUNT;
    if (is_count && !type_is_numeric(selected->type))
        return NULL;
    const Expr *given = is_count
                            ? typed_conversion(binder, typed_integer(binder, span, &type_bigint, 0), selected->type)
                            : typed_null(binder, span, selected->type);
    const Expr *standard = expr_substitute(binder->arena, selected, &lone->of_no_rows);
    const Expr *agree = is_count ? typed_call(binder, span, "<=>", EXPRS(standard, given))
                                 : typed_call(binder, span, "isnull", EXPRS(standard));
    if (exec_constant(binder->arena, binder->environment, agree).integer)
        return NULL;
    warn_at(binder->environment->reporter, span, "unmatched-subquery",
            "Hive makes this %s for an outer row that no row matches" HINT
            "select the bare aggregate, and do the rest outside the subquery",
            is_count ? "0" : "NULL");
    return given;
}

// `above` is the aggregate, or its HAVING.
static Inner split_lone_aggregate(const ExprContext *context, const AstExpr *ast, const Plan *above,
                                  const Expr *selected, const ColumnMap *outer) {
    Binder *binder = context->binder;
    bool has_having = above->kind == PLAN_FILTER;
    const Plan *plan = has_having ? above->inputs.items[0] : above;
    LoneAggregate lone = join_lone_aggregate(context, ast, plan, outer);
    const Expr *having = has_having ? above->filter.condition : typed_boolean(binder, ast->span, true);
    const Expr *unmatched = ast->subquery.kind == AST_SUBQUERY_SCALAR && !has_having
                                ? unmatched_value(binder, &plan->aggregate, &lone, selected)
                                : NULL;
    return (Inner){.value = unmatched ? typed_case(binder, ast->span, EXPRS(lone.found, selected, unmatched))
                                      : expr_substitute(binder->arena, selected, &lone.results),
                   .has_row = typed_call(binder, ast->span, "istrue",
                                         EXPRS(expr_substitute(binder->arena, having, &lone.results)))};
}

static bool is_lone_aggregate(const Plan *plan) {
    if (plan->kind == PLAN_FILTER)
        plan = plan->inputs.items[0];
    return plan->kind == PLAN_AGGREGATE && plan->aggregate.keys.count == 0;
}

static bool ignores_limit(const Binder *binder, const AstExpr *ast, const Plan *limit) {
    return ast->subquery.kind == AST_SUBQUERY_EXISTS && limit->limit.offset == 0 && limit->limit.count > 0 &&
           behaves_at(&binder->environment->behaviours, BEHAVIOUR_EXISTS_IGNORES_LIMIT, limit->span);
}

static Decorrelated limit_for_all(Binder *binder, const Plan *limit, const ColumnMap *outer) {
    Decorrelated input = decorrelate(binder->arena, limit->inputs.items[0], outer);
    ExprList keys = decorrelate_keys(binder->arena, input, outer), can_match = {0};
    LIST_EACH (key, keys)
        LIST_PUSH(binder->arena, can_match, typed_call(binder, limit->span, "isnotnull", EXPRS(*key)));
    Plan *copy = plan_new(binder->arena, PLAN_LIMIT, limit->span, plan_filter(binder->arena, input.plan, can_match));
    copy->limit = limit->limit;
    warn_at(binder->environment->reporter, limit->span, "correlated-limit",
            "Hive applies this LIMIT once, not for each outer row" HINT
            "leave it out of EXISTS; elsewhere, join a subquery that numbers its rows with row_number()");
    return (Decorrelated){copy, input.conditions};
}

// Only a scalar subquery minds repeated rows, so the others need no step that just removes them.
static const Plan *keeping_repeats(Arena *arena, const AstExpr *ast, const Plan *plan) {
    if (ast->subquery.kind == AST_SUBQUERY_SCALAR || plan->kind != PLAN_AGGREGATE || plan->aggregate.calls.count ||
        plan->aggregate.grouping_sets.count || plan->aggregate.keys.count == 0)
        return plan;
    Plan *project = plan_new(arena, PLAN_PROJECT, plan->span, plan->inputs.items[0]);
    project->project.computed = plan->aggregate.keys;
    project->columns = plan->columns;
    return project;
}

// Takes off the top of a correlated subquery, which moves above the join: the select list may read outer columns.
static Inner split_correlated(const ExprContext *context, const AstExpr *ast, const Plan *plan,
                              const ColumnMap *outer) {
    Arena *arena = context->binder->arena;
    const Expr *value = expr_column(arena, ast->span, plan->columns.items[0]);
    if (plan->kind == PLAN_LIMIT && !ignores_limit(context->binder, ast, plan))
        return (Inner){limit_for_all(context->binder, plan, outer), value, NULL};
    while (plan->kind == PLAN_LIMIT || plan->kind == PLAN_SORT)
        plan = plan->inputs.items[0];
    if (plan->kind != PLAN_PROJECT)
        return (Inner){decorrelate(arena, keeping_repeats(arena, ast, plan), outer), value, NULL};
    const Plan *below = keeping_repeats(arena, ast, plan->inputs.items[0]);
    if (ast->subquery.kind == AST_SUBQUERY_EXISTS && below->kind == PLAN_WINDOW) { // which changes no row's presence
        binder_require(context->binder, BEHAVIOUR_EXISTS_OF_WINDOW, below->span);
        while (below->kind == PLAN_WINDOW)
            below = below->inputs.items[0];
    }
    const Expr *selected = plan->project.computed.items[0].expr;
    if (is_lone_aggregate(below))
        return split_lone_aggregate(context, ast, below, selected, outer);
    return (Inner){decorrelate(arena, below, outer), selected, NULL};
}

Inner inner_bind(const ExprContext *context, const AstExpr *ast, Correlation *correlation) {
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
