#include "engine/bind/select_list.h"

#include "engine/bind/expr/subquery.h"
#include "engine/bind/expr/window.h"
#include "engine/bind/star.h"

void select_list_add(Arena *arena, SelectList *list, const char *qualifier, const char *name, const Expr *expr) {
    LIST_PUSH(arena, list->columns, MAKE(arena, Column, name, qualifier, expr->type));
    LIST_PUSH(arena, list->exprs, expr);
    size_t known = list->by_name.entries.count;
    TextMapEntry *named = text_map_entry(arena, &list->by_name, text_of(name));
    if (list->by_name.entries.count > known || !qualifier)
        named->value = (void *)expr;
    else if (named->value && !expr_equal(named->value, expr))
        named->value = NULL;
}

// Hive names a window call after its function, unless its OVER is empty.
static bool is_named_after_window(const AstExpr *ast) {
    const AstWindow *over = ast->kind == AST_EXPR_CALL ? ast->call.over : NULL;
    return over && (over->base.text || over->partition_by.count || over->order_by.count ||
                    over->frame.kind != AST_FRAME_UNSTATED);
}

static const char *default_name(const ExprContext *context, const AstExpr *ast, size_t position) {
    Arena *arena = context->binder->arena;
    if (ast->kind == AST_EXPR_NAME)
        return ast->name.text;
    if (ast->kind == AST_EXPR_FIELD)
        return ast->field.name.text;
    if (is_named_after_window(ast))
        return string_format(arena, "%s_window_%zu", ast->call.name.text, context->windows->call_count - 1);
    return string_format(arena, "%s%zu",
                         environment_setting(context->binder->environment, "hive.autogen.columnalias.prefix.label"),
                         position);
}

// Perhaps under NOT, as in NOT IN and NOT EXISTS.
static bool is_lone_subquery(const AstExpr *ast) {
    return (ast_is_operator(ast, "not") ? ast->call.arguments.items[0] : ast)->kind == AST_EXPR_SUBQUERY;
}

static void check_subquery_item(const ExprContext *context, const AstSelectItem *item) {
    if (context->select->is_distinct)
        binder_require(context->binder, BEHAVIOUR_SUBQUERY_IN_DISTINCT, item->span);
    if (!is_lone_subquery(item->expr))
        binder_require(context->binder, BEHAVIOUR_SUBQUERY_INSIDE_ITEM, item->expr->span);
    else if (item->aliases.count && item->expr->kind == AST_EXPR_SUBQUERY)
        binder_require(context->binder, BEHAVIOUR_NAMED_SUBQUERY_ITEM, item->span);
}

static void add_item(const ExprContext *context, SelectList *list, const AstSelectItem *item, size_t position) {
    Arena *arena = context->binder->arena;
    const AstExpr *ast = item->expr;
    if (item->aliases.count > 1)
        fail_at(item->aliases.items[1].span, ERROR_INVALID, "only a table function takes several names");
    if (star_is_pattern(context->binder, ast)) {
        ScopeEntryList entries = star_expand(context->binder, context->scope, ast);
        LIST_EACH (entry, entries) {
            select_list_add(arena, list, entry->table, entry->name, expr_column(arena, ast->span, entry->column));
            star_note_copy(context->binder, entry->column, LIST_LAST(list->columns));
        }
        return;
    }
    size_t subqueries = context->subqueries->joins.count;
    const Expr *expr = bind_expr(context, ast);
    if (context->subqueries->joins.count > subqueries)
        check_subquery_item(context, item);
    if (item->aliases.count) {
        select_list_add(arena, list, NULL, item->aliases.items[0].text, expr);
        return;
    }
    bool is_qualified_column = ast->kind == AST_EXPR_FIELD && expr->kind == EXPR_COLUMN;
    select_list_add(arena, list, is_qualified_column ? ast->field.base->name.text : NULL,
                    default_name(context, ast, position), expr);
}

static bool is_unnamed_cast_of_name(const AstSelectItem *item) {
    const AstExpr *operand = item->expr->kind == AST_EXPR_CAST ? item->expr->cast.operand : NULL;
    return operand && !item->aliases.count && (operand->kind == AST_EXPR_NAME || operand->kind == AST_EXPR_FIELD);
}

SelectList select_list_bind(const ExprContext *context, AstSelectItemList items) {
    SelectList list = {0};
    // Hive makes the names known for HAVING, and works the windows out after that.
    bool shows_names = context->windows && context->grouping && context->select->having.expr;
    if (shows_names)
        context->windows->aliases = &list.by_name;
    for (size_t i = 0; i < items.count; i++) {
        add_item(context, &list, &items.items[i], i);
        if (is_unnamed_cast_of_name(&items.items[i]))
            LIST_PUSH(context->binder->arena, list.unnamed_casts, list.exprs.count - 1);
    }
    if (shows_names)
        context->windows->aliases = NULL;
    return list;
}

// NULL if the projection works the column out.
static const Column *column_before(const Plan *project, const Column *column) {
    LIST_EACH (computed, project->project.computed)
        if (computed->column == column)
            return computed->expr->kind == EXPR_COLUMN ? computed->expr->column : NULL;
    return column;
}

// Hive's plans keep a table's name for a column through filters, and in 4 through subqueries too. Else this is NULL.
static const char *name_in_table(const ExprContext *context, const Plan *from, const Expr *cast) {
    const AstSelect *select = context->select;
    const Expr *operand = cast->kind == EXPR_CAST ? cast->arguments.items[0] : cast;
    if (operand->kind != EXPR_COLUMN || select->is_distinct || select->group_by.span.source ||
        context->windows->groups.count)
        return NULL;
    const Column *column = operand->column;
    bool is_direct = true;
    for (; column && (from->kind == PLAN_FILTER || from->kind == PLAN_NAMED || from->kind == PLAN_PROJECT);
         from = from->inputs.items[0]) {
        is_direct &= from->kind == PLAN_FILTER;
        column = from->kind == PLAN_PROJECT ? column_before(from, column) : column;
    }
    const Behaviours *behaviours = &context->binder->environment->behaviours;
    bool is_kept = column && from->kind == PLAN_SCAN &&
                   (is_direct || behaves_at(behaviours, BEHAVIOUR_CASTS_KEEP_SUBQUERY_NAMES, cast->span));
    return is_kept ? column->name : NULL;
}

SelectList select_list_name_casts(const ExprContext *context, SelectList list, const Plan *from) {
    if (list.unnamed_casts.count == 0)
        return list;
    SelectList named = {0};
    for (size_t i = 0, next = 0; i < list.exprs.count; i++) {
        const Column *column = list.columns.items[i];
        bool is_cast = next < list.unnamed_casts.count && list.unnamed_casts.items[next] == i;
        next += is_cast;
        const char *name = is_cast ? name_in_table(context, from, list.exprs.items[i]) : NULL;
        if (!name || text_map_get(&named.by_name, text_of(name)))
            name = column->name;
        select_list_add(context->binder->arena, &named, column->qualifier, name, list.exprs.items[i]);
        star_note_copy(context->binder, column, LIST_LAST(named.columns));
    }
    return named;
}
