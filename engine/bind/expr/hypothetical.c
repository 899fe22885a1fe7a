#include "engine/bind/expr/hypothetical.h"

#include "engine/bind/expr/typed.h"
#include "engine/bind/grouping.h"

typedef struct Ranking {
    Binder *binder;
    Grouping *grouping;
    Span span;
    ExprList keys;
    const Expr *is_before, *is_tied; // of a row of the group, by the keys so far
} Ranking;

static const Expr *call(const Ranking *ranking, const char *name, ExprList arguments) {
    return typed_call(ranking->binder, ranking->span, name, arguments);
}

static const Expr *logic(const Ranking *ranking, ExprKind kind, const Expr *a, const Expr *b) {
    return typed_logic(ranking->binder, ranking->span, kind, EXPRS(a, b));
}

static void add_key(Ranking *ranking, SortKey key, const Expr *value) {
    bool nulls_first = key.nulls_first != key.is_descending; // here Hive lets DESC turn the NULLs round too
    const Expr *early = nulls_first ? key.expr : value, *late = nulls_first ? value : key.expr;
    const Expr *by_null =
        logic(ranking, EXPR_AND, call(ranking, "isnull", EXPRS(early)), call(ranking, "isnotnull", EXPRS(late)));
    const Expr *by_value = call(ranking, key.is_descending ? ">" : "<", EXPRS(key.expr, value));
    const Expr *decides = logic(ranking, EXPR_AND, ranking->is_tied, logic(ranking, EXPR_OR, by_null, by_value));
    ranking->is_before = logic(ranking, EXPR_OR, ranking->is_before, decides);
    ranking->is_tied = logic(ranking, EXPR_AND, ranking->is_tied, call(ranking, "<=>", EXPRS(key.expr, value)));
    LIST_PUSH(ranking->binder->arena, ranking->keys, key.expr);
}

static const Expr *count_where(const Ranking *ranking, const Expr *condition, bool is_distinct) {
    const Expr *counted = is_distinct && ranking->keys.count ? call(ranking, "struct", ranking->keys)
                                                             : typed_boolean(ranking->binder, ranking->span, true);
    ExprList arguments = {0};
    LIST_PUSH(ranking->binder->arena, arguments, typed_case(ranking->binder, ranking->span, EXPRS(condition, counted)));
    return grouping_aggregate(ranking->grouping, ranking->span, function_find("count"), arguments, is_distinct);
}

static const Expr *plus_one(const Ranking *ranking, const Expr *count) {
    return call(ranking, "+", EXPRS(count, typed_integer(ranking->binder, ranking->span, &type_bigint, 1)));
}

static const Expr *fraction(const Ranking *ranking, WindowFunction function) {
    const Expr *all = count_where(ranking, typed_boolean(ranking->binder, ranking->span, true), false);
    if (function == WINDOW_CUME_DIST) {
        const Expr *reached =
            count_where(ranking, logic(ranking, EXPR_OR, ranking->is_before, ranking->is_tied), false);
        return call(ranking, "/", EXPRS(plus_one(ranking, reached), plus_one(ranking, all)));
    }
    const Expr *share = call(ranking, "/", EXPRS(count_where(ranking, ranking->is_before, false), all));
    const Expr *of_no_rows = expr_constant(ranking->binder->arena, ranking->span, &type_double, value_real(NAN));
    return typed_coalesce(ranking->binder, ranking->span, EXPRS(share, of_no_rows));
}

static bool is_ranking(const Function *function) {
    return function->window >= WINDOW_RANK && function->window <= WINDOW_CUME_DIST;
}

bool is_hypothetical_rank(const Binder *binder, const AstExpr *ast, const Function *function) {
    return ast->call.within_group.count ||
           (!ast->call.over && is_ranking(function) &&
            behaves_at(&binder->environment->behaviours, BEHAVIOUR_RANKS_ARE_AGGREGATES, ast->span));
}

const Expr *bind_hypothetical_rank(const ExprContext *context, const AstExpr *ast, const Function *function) {
    Binder *binder = context->binder;
    const AstCall *syntax = &ast->call;
    if (!is_ranking(function) || syntax->is_distinct)
        fail_at(ast->span, ERROR_INVALID, "this call of %s takes no WITHIN GROUP", function->name);
    if (!context->grouping)
        fail_at(ast->span, ERROR_GROUPING, "the aggregate %s cannot stand in %s", function->name, context->clause);
    ExprContext rows = context_in(context->grouping->rows, "another aggregate");
    ExprList values = bind_exprs(&rows, syntax->arguments);
    if (values.count != syntax->within_group.count)
        fail_at(ast->span, ERROR_INVALID, "%s needs one argument for each key of its ORDER BY", function->name);
    Ranking ranking = {binder, context->grouping, ast->span, .is_before = typed_boolean(binder, ast->span, false),
                       .is_tied = typed_boolean(binder, ast->span, true)};
    for (size_t i = 0; i < values.count; i++) {
        const AstSortKey *key = &syntax->within_group.items[i];
        add_key(&ranking, sort_key_of(binder, key, bind_expr(&rows, key->expr)), values.items[i]);
        binder_reuse(binder, ast->span, ranking.is_before);
    }
    if (function->window == WINDOW_RANK || function->window == WINDOW_DENSE_RANK)
        return plus_one(&ranking, count_where(&ranking, ranking.is_before, function->window == WINDOW_DENSE_RANK));
    return fraction(&ranking, function->window);
}
