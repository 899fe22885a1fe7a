#include "engine/bind/ordering.h"

#include "common/min_max.h"
#include "engine/bind/calcite.h"
#include "engine/bind/expr/literal.h"
#include "engine/bind/expr/typed.h"

static bool is_position(const Binder *binder, const AstExpr *ast, int64_t *position) {
    return literal_is_position(ast, position) && environment_flag(binder->environment, "hive.orderby.position.alias");
}

static const Expr *bind_order_key(const ExprContext *context, const AstExpr *ast, ExprList selected) {
    int64_t position;
    if (!is_position(context->binder, ast, &position))
        return bind_expr(context, ast);
    if (position >= 1 && (uint64_t)position <= selected.count)
        return selected.items[position - 1];
    const Environment *environment = context->binder->environment;
    if (!behaves_at(&environment->behaviours, BEHAVIOUR_ORDER_IGNORES_MISSING_ITEMS, ast->span))
        fail_at(ast->span, ERROR_INVALID,
                "the select list has no item %lld" HINT "a number in ORDER BY is a position, from 1",
                (long long)position);
    warn_at(environment->reporter, ast->span, "ignored-position",
            "the select list has no item %lld, so this sorts nothing" DETAIL "Hive 2.3 and 4 refuse it" HINT
            "a number in ORDER BY is a position, from 1",
            (long long)position);
    return bind_expr(context, ast);
}

SortKeyList ordering_bind_keys(const ExprContext *context, const AstOrdering *ast, ExprList selected) {
    SortKeyList keys = {0};
    ExprContext in_order = context_in(context, "ORDER BY"), in_sort = context_in(context, "SORT BY");
    LIST_EACH (key, ast->order_by)
        LIST_PUSH(context->binder->arena, keys,
                  sort_key_of(context->binder, key, bind_order_key(&in_order, key->expr, selected)));
    LIST_EACH (key, ast->sort_by)
        LIST_PUSH(context->binder->arena, keys, sort_key_of(context->binder, key, bind_expr(&in_sort, key->expr)));
    return keys;
}

static bool is_grouped(const AstSelect *select) {
    return select->group_by.span.source || select->is_distinct;
}

// A selected column keeps its table's name if it has no alias, or is a key of the grouping.
static const Scope *selected_columns(const ExprContext *context, const SelectList *list, bool are_keys) {
    Arena *arena = context->binder->arena;
    ColumnMap kept = {0};
    for (size_t i = 0; i < list->exprs.count; i++)
        if (list->exprs.items[i]->kind == EXPR_COLUMN && (are_keys || list->columns.items[i]->qualifier))
            column_map_put(arena, &kept, list->exprs.items[i]->column, list);
    Scope *scope = MAKE(arena, Scope, .tables = context->scope->tables);
    LIST_EACH (entry, context->scope->entries)
        if (column_map_get(&kept, entry->column) || scope_entry_needs_table(entry))
            scope_add(arena, scope, *entry);
    return scope;
}

typedef struct KeyTrial {
    Binder binder; // a copy, as a failure leaves it in mid-step
    ExprContext context;
    const AstExpr *key;
} KeyTrial;

static void try_key(void *context) {
    KeyTrial *trial = context;
    trial->context.binder = &trial->binder;
    bind_expr(&trial->context, trial->key);
}

static bool has_star(AstSelectItemList items) {
    LIST_EACH (item, items)
        if (item->expr->kind == AST_EXPR_STAR)
            return true;
    return false;
}

// A name that two items share, or the member `s.f` that is both selected and a key of the grouping.
static bool names_item(const ExprContext *context, const AstExpr *key, const SelectList *list) {
    if (key->kind == AST_EXPR_NAME) {
        LIST_EACH (column, list->columns)
            if (string_equal((*column)->name, key->name.text))
                return true;
        return false;
    }
    if (key->kind != AST_EXPR_FIELD || key->field.base->kind != AST_EXPR_NAME || !is_grouped(context->select))
        return false;
    const Expr *member = bind_expr(context, key);
    LIST_EACH (item, list->exprs)
        if (expr_equal(*item, member))
            return true;
    return false;
}

// Whether the key needs no more than these columns and the select list's names, and so no aggregate.
static bool binds_over(const ExprContext *context, const AstExpr *key, const Scope *scope, const SelectList *list) {
    ExprContext narrow = {.clause = context->clause, .scope = scope, .aliases = &list->by_name};
    Diagnostic ignored;
    return attempt(try_key, &(KeyTrial){*context->binder, narrow, key}, &ignored);
}

// Whether the key needs no more than the select list's names.
static bool is_in_reach(const ExprContext *context, const AstExpr *key, const SelectList *list, bool are_keys) {
    return binds_over(context, key, selected_columns(context, list, are_keys), list) || names_item(context, key, list);
}

bool ordering_may_distribute_unselected(const Binder *binder, const AstOrdering *ast) {
    return ast == binder->outermost_ordering && !binder->shared_source && ast->sort_by.count && !ast->limit.span.source;
}

// `unselected` is the feature that lets this key go beyond the select list.
static void check_shuffle_key(const ExprContext *context, const AstExpr *key, const SelectList *list,
                              Behaviour unselected) {
    if (environment_behaves(context->binder->environment, unselected) || is_in_reach(context, key, list, false))
        return;
    bool is_key = is_grouped(context->select) && is_in_reach(context, key, list, true);
    binder_require(context->binder, is_key ? BEHAVIOUR_SHUFFLE_BY_SOURCE_OF_KEY : unselected, key->span);
}

static void warn_of_distinct_position(const Environment *environment, Span span) {
    if (behaves_at(&environment->behaviours, BEHAVIOUR_DISTINCT_IGNORES_POSITIONS, span))
        warn_at(environment->reporter, span, "ignored-position",
                "in Hive 2.3, a position sorts nothing after SELECT DISTINCT" HINT "order by a name");
}

// 2.3 puts the item's text in place of the position.
static void check_position(const ExprContext *context, const SelectList *list, size_t position, Span span) {
    const Binder *binder = context->binder;
    const Environment *environment = binder->environment;
    const AstSelect *select = context->select;
    if (has_star(select->items))
        binder_require(binder, BEHAVIOUR_POSITION_AMONG_STARS, span);
    else if (select->is_distinct)
        warn_of_distinct_position(environment, span);
    else if (position - 1 < select->items.count &&
             !environment_behaves(environment, BEHAVIOUR_POSITION_OF_EXPRESSION) &&
             !is_in_reach(context, select->items.items[position - 1].expr, list, is_grouped(select)))
        binder_require(binder, BEHAVIOUR_POSITION_OF_EXPRESSION, span);
    if (calcite_is_on(environment) && !calcite_plans(binder) &&
        behaves_at(&environment->behaviours, BEHAVIOUR_OLD_PLANNER_IGNORES_POSITIONS, span))
        warn_at(environment->reporter, span, "ignored-position",
                "Hive plans this statement without Calcite, and so a position sorts nothing there" HINT
                "order by a name");
}

void ordering_check_reach(const ExprContext *context, const AstOrdering *ast, const SelectList *list) {
    Binder *binder = context->binder;
    int64_t position;
    LIST_EACH (key, ast->order_by) {
        if (is_position(binder, key->expr, &position))
            check_position(context, list, (size_t)position, key->span);
        if (!environment_behaves(binder->environment, BEHAVIOUR_CALCITE_WITH_ANY_FORM) &&
            !is_in_reach(context, key->expr, list, is_grouped(context->select))) {
            binder_require(binder, BEHAVIOUR_ORDER_BY_UNSELECTED, key->span);
            calcite_require(binder, "ORDER BY what is not selected", key->span);
        }
    }
    LIST_EACH (key, ast->distribute_by) {
        bool is_free =
            ordering_may_distribute_unselected(binder, ast) && binds_over(context, *key, context->scope, list);
        check_shuffle_key(context, *key, list,
                          is_free ? BEHAVIOUR_DISTRIBUTE_BY_UNSELECTED : BEHAVIOUR_SHUFFLE_BY_UNSELECTED);
    }
    LIST_EACH (key, ast->sort_by)
        check_shuffle_key(context, key->expr, list, BEHAVIOUR_SHUFFLE_BY_UNSELECTED);
}

static void check_computed_keys(const Binder *binder, const AstOrdering *ast, SortKeyList keys) {
    if (ast != binder->outermost_ordering || ast->distribute_by.count == 0 || ast->limit.span.source)
        return;
    LIST_EACH (key, keys)
        if (key->expr->kind != EXPR_COLUMN && key->expr->kind != EXPR_CONSTANT && calcite_plans(binder))
            binder_require(binder, BEHAVIOUR_DISTRIBUTE_BEFORE_COMPUTED_SORT, key->span);
}

static bool is_dropped(const Binder *binder, const AstOrdering *ast) {
    const Environment *environment = binder->environment;
    return ast != binder->outermost_ordering && !ast->limit.span.source && ast->distribute_by.count == 0 &&
           environment_behaves(environment, BEHAVIOUR_INNER_SORTS_ARE_DROPPED) &&
           !environment_behaves(environment, BEHAVIOUR_KEPT_INNER_SORTS);
}

// A sort by a constant moves no row, and stays in the plan for `check` to warn of.
static SortKeyList no_order(Binder *binder, Span span) {
    SortKeyList keys = {0};
    LIST_PUSH(binder->arena, keys, (SortKey){typed_boolean(binder, span, true), .span = span});
    return keys;
}

const Plan *ordering_apply(Binder *binder, const AstOrdering *ast, SortKeyList keys, const Plan *input,
                           ColumnList columns) {
    Arena *arena = binder->arena;
    binder->shuffles |= ast->distribute_by.count || (ast->limit.span.source && ast != binder->outermost_ordering);
    if (keys.count) {
        check_computed_keys(binder, ast, keys);
        bool is_total = ast->order_by.count > 0;
        Plan *sort = plan_new(arena, PLAN_SORT, is_total ? ast->order_span : ast->sort_span, input);
        sort->sort = (SortPlan){keys, NO_LIMIT, .is_total = is_total};
        if (is_dropped(binder, ast)) {
            sort->sort.dropped = keys;
            sort->sort.keys = no_order(binder, sort->span);
        }
        sort->columns = columns;
        input = sort;
    }
    if (!ast->limit.span.source)
        return input;
    Plan *limit = plan_new(arena, PLAN_LIMIT, ast->limit.span, input);
    limit->limit = (LimitPlan){size_clamp((uint64_t)ast->limit.offset), size_clamp((uint64_t)ast->limit.count)};
    return limit;
}

const Plan *ordering_of_result(Binder *binder, const AstOrdering *ast, const Plan *result) {
    Arena *arena = binder->arena;
    SortKeyList keys = {0};
    if (ast->order_by.count || ast->sort_by.count || ast->distribute_by.count) {
        ExprContext context = {
            .binder = binder, .clause = "DISTRIBUTE BY", .scope = relation_of(arena, result, NULL).scope};
        ExprList selected = {0};
        LIST_EACH (column, result->columns)
            LIST_PUSH(arena, selected, expr_column(arena, ast->order_span, *column));
        bind_exprs(&context, ast->distribute_by);
        keys = ordering_bind_keys(&context, ast, selected);
    }
    return ordering_apply(binder, ast, keys, result, result->columns);
}
