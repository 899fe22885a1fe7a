#include "engine/bind/expr/expr.h"

#include "engine/bind/calcite.h"
#include "engine/bind/expr/call.h"
#include "engine/bind/expr/is_test.h"
#include "engine/bind/expr/literal.h"
#include "engine/bind/expr/subquery.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/grouping.h"
#include "engine/bind/star.h"

static void note_outer_column(const ExprContext *context, const Column *column, Span span) {
    Binder *binder = context->binder;
    if (binder->surroundings.is_in_from || context->place == PLACE_ELSEWHERE || context->place == PLACE_HAVING)
        binder_require(binder, BEHAVIOUR_OUTER_COLUMN_ANYWHERE, span);
    else if (context->place == PLACE_ON)
        binder_require(binder, BEHAVIOUR_OUTER_COLUMN_IN_ON, span);
    column_map_put(binder->arena, &binder->surroundings.correlation->used, column, column);
}

static const ScopeEntry *find_entry(const Binder *binder, const Scope *scope, const char *table, const AstName *name) {
    const Environment *environment = binder->environment;
    const ScopeEntry *entry = scope_last_namesake(scope, table, name);
    if (entry && behaves_at(&environment->behaviours, BEHAVIOUR_LAST_NAMESAKE_WINS, name->span)) {
        warn_at(environment->reporter, name->span, "shared-name",
                "%s has two columns called %s, and this reads the last" DETAIL "Hive 2.3 and 4 refuse it" HINT
                "rename one with AS",
                entry->table, name->text);
        return entry;
    }
    entry = scope_find(scope, table, name);
    // A stored view may spell its star so.
    if (entry && entry->visibility == VISIBLE_AS_MERGED && binder->expansion_depth == 0)
        binder_require(binder, BEHAVIOUR_MERGED_USING_COLUMNS, name->span);
    return entry;
}

// Looks in the query's own FROM, then in that of the query around it. NULL if neither has the column.
static const Expr *find_column(const ExprContext *context, const char *table, const AstName *name, Span span) {
    Binder *binder = context->binder;
    Correlation *correlation = binder->surroundings.correlation;
    const ScopeEntry *entry = find_entry(binder, context->scope, table, name);
    if (!entry && correlation && !(table && scope_has_table(context->scope, table))) {
        entry = find_entry(binder, correlation->scope, table, name);
        if (entry)
            note_outer_column(context, entry->column, span);
    }
    return entry ? expr_column(binder->arena, span, entry->column) : NULL;
}

static const AstExpr *aliased_item(const AstSelect *select, const AstName *name) {
    LIST_EACH (item, select->items)
        if (item->aliases.count && string_equal(item->aliases.items[0].text, name->text))
            return item->expr;
    return NULL;
}

static const Expr *read_alias(const ExprContext *context, const AstName *name, const Expr *aliased) {
    const AstExpr *item = context->place == PLACE_HAVING ? aliased_item(context->select, name) : NULL;
    if (item && item->kind == AST_EXPR_CALL && aliased->kind == EXPR_COLUMN) // so it is an aggregate
        calcite_hinder(context->binder, BEHAVIOUR_CALCITE_WITH_LATERAL_VIEW);
    return binder_reuse(context->binder, name->span, aliased);
}

static const Expr *find_name(const ExprContext *context, const AstName *name) {
    const Expr *aliased = context->aliases ? text_map_get(context->aliases, text_of(name->text)) : NULL;
    if (aliased && context->keys_hide_aliases)
        grouping_check_alias(context->grouping, name, aliased);
    if (aliased)
        return read_alias(context, name, aliased);
    const Column *key = context->grouping ? grouping_key_named(context->grouping, name->text) : NULL;
    if (key)
        return expr_column(context->binder->arena, name->span, key);
    const Expr *column = find_column(context, NULL, name, name->span);
    if (!column && string_equal(name->text, "grouping__id"))
        return grouping_id(context, name->span);
    return column;
}

static const Expr *bind_name(const ExprContext *context, const AstName *name) {
    const Expr *named = find_name(context, name);
    if (named)
        return named;
    if (context->select && !context->aliases && aliased_item(context->select, name))
        fail_at(name->span, ERROR_NO_COLUMN,
                "no column named %s" DETAIL "the select list's names are not known in %s" HINT
                "repeat the expression, or select it in a subquery",
                name->text, context->clause);
    scope_fail_unknown(context->binder->arena, context->scope, NULL, name);
}

static const Scope *scope_with_table(const ExprContext *context, const char *table) {
    const Correlation *correlation = context->binder->surroundings.correlation;
    if (scope_has_table(context->scope, table))
        return context->scope;
    return correlation && scope_has_table(correlation->scope, table) ? correlation->scope : NULL;
}

// `a.b` is a column if `a` is a table that has it, and otherwise a field.
static const Expr *bind_dotted(const ExprContext *context, const AstExpr *ast) {
    Binder *binder = context->binder;
    const AstExpr *base = ast->field.base;
    if (base->kind != AST_EXPR_NAME)
        return typed_field(binder, ast->span, bind_expr(context, base), &ast->field.name);
    const Expr *column = find_column(context, base->name.text, &ast->field.name, ast->span);
    if (column)
        return column;
    const Scope *table_scope = scope_with_table(context, base->name.text);
    const Expr *holder = find_name(context, &base->name);
    if (holder && (!table_scope || type_is_nested(holder->type))) {
        if (table_scope == context->scope && !context->aliases)
            binder_require(binder, BEHAVIOUR_MEMBER_OF_TABLE_NAMESAKE, ast->span);
        return typed_field(binder, ast->span, holder, &ast->field.name);
    }
    if (table_scope)
        scope_fail_unknown(binder->arena, table_scope, base->name.text, &ast->field.name);
    scope_fail_unknown_table(binder->arena, context->scope, &base->name);
}

static const Expr *bind_by_kind(const ExprContext *context, const AstExpr *ast) {
    switch (ast->kind) {
    case AST_EXPR_LITERAL: return bind_literal(context->binder, ast);
    case AST_EXPR_INTERVAL:
        return bind_interval(context->binder, ast->span, bind_expr(context, ast->interval.value), ast->interval.unit);
    case AST_EXPR_NAME: return bind_name(context, &ast->name);
    case AST_EXPR_FIELD: return bind_dotted(context, ast);
    case AST_EXPR_CALL: return bind_call(context, is_test_widen(context->binder, ast));
    case AST_EXPR_CAST:
        return typed_cast(context->binder, ast->span, bind_expr(context, ast->cast.operand), ast->cast.type);
    case AST_EXPR_SUBQUERY: return bind_subquery(context, ast);
    case AST_EXPR_STAR: break;
    }
    fail_at(ast->span, ERROR_INVALID, "* cannot stand in %s", context->clause);
}

const Expr *bind_expr(const ExprContext *context, const AstExpr *ast) {
    const Expr *key =
        context->keys_hide_aliases ? grouping_key_spelled(context->binder->arena, context->grouping, ast) : NULL;
    if (key)
        return key;
    binder_enter(context->binder, ast->span);
    const Expr *expr = bind_by_kind(context, ast);
    binder_leave(context->binder);
    return expr;
}

ExprList bind_exprs(const ExprContext *context, AstExprList asts) {
    Arena *arena = context->binder->arena;
    ExprList exprs = {0};
    LIST_EACH (ast, asts) {
        if ((*ast)->kind != AST_EXPR_STAR) {
            LIST_PUSH(arena, exprs, bind_expr(context, *ast));
            continue;
        }
        ExprList columns = star_arguments(context->binder, context->scope, *ast);
        LIST_PUSH_ALL(arena, exprs, columns);
    }
    return exprs;
}

const Expr *bind_condition(const ExprContext *context, const AstExpr *ast) {
    if (!ast)
        return NULL;
    if (context->subqueries)
        subqueries_check_condition(context->binder, ast);
    return typed_truth(context->binder, bind_expr(context, ast), context->clause);
}

SortKey sort_key_of(const Binder *binder, const AstSortKey *ast, const Expr *expr) {
    bool nulls_are_highest = environment_behaves(binder->environment, BEHAVIOUR_NULLS_ARE_HIGHEST);
    bool nulls_first =
        ast->nulls == AST_NULLS_UNSTATED ? ast->is_descending == nulls_are_highest : ast->nulls == AST_NULLS_FIRST;
    return (SortKey){expr, ast->is_descending, nulls_first, ast->span};
}

ExprContext context_in(const ExprContext *context, const char *clause) {
    ExprContext moved = *context;
    moved.clause = clause;
    return moved;
}
