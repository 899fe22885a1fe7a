#include "engine/bind/select.h"

#include "engine/bind/calcite.h"
#include "engine/bind/default_partition.h"
#include "engine/bind/expr/call.h"
#include "engine/bind/expr/map_access.h"
#include "engine/bind/expr/subquery.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/expr/window.h"
#include "engine/bind/from.h"
#include "engine/bind/grouping.h"
#include "engine/bind/join/on_checks.h"
#include "engine/bind/ordering.h"
#include "engine/bind/select_list.h"
#include "engine/bind/transform.h"
#include "engine/plan/conditions.h"

// A select takes about as much memory as this many expression nodes.
enum { SIZE_OF_A_SELECT = 28 };

typedef struct Select {
    Binder *binder;
    const AstSelect *ast;
    const Plan *from, *rows; // before and after WHERE
    ExprContext row_context; // of what is worked out before the grouping
    ExprContext context;     // of the select list
    Subqueries row_subqueries, having_subqueries, subqueries;
    WindowSet windows;
    SelectList list;
} Select;

static const Plan *add_filter(Arena *arena, const Plan *input, const AstCondition *ast, FilterPlan filter) {
    if (!filter.condition)
        return input;
    Plan *plan = plan_new(arena, PLAN_FILTER, ast->span, input);
    plan->filter = filter;
    return plan;
}

static bool is_bare_star(const AstSelect *ast) {
    return ast->items.count == 1 && ast->items.items[0].expr->kind == AST_EXPR_STAR && !ast->is_distinct;
}

static void refuse_namesakes(Arena *arena, AstNamedWindowList windows) {
    TextMap names = {0};
    LIST_EACH (window, windows) {
        if (text_map_get(&names, text_of(window->name.text)))
            fail_at(window->name.span, ERROR_DUPLICATE, "two windows are called %s", window->name.text);
        text_map_put(arena, &names, text_of(window->name.text), window);
    }
}

// Hive prunes partitions before it reads a row, so a rand(seed) counts only the rows of those that are left.
static const Expr *partitions_first(const Binder *binder, const Expr *condition) {
    if (!condition || !expr_has_flag(condition, FUNCTION_SEQUENTIAL))
        return condition;
    ExprList parts = {0};
    expr_split_and(binder->arena, condition, &parts);
    ExprList ordered = conditions_take(binder->arena, &parts, &binder->partition_keys, true);
    LIST_PUSH_ALL(binder->arena, ordered, parts);
    return expr_and(binder->arena, ordered);
}

// Binds FROM, WHERE and the keys of GROUP BY.
static Select *open_select(Binder *binder, const AstSelect *ast) {
    Arena *arena = binder->arena;
    binder_count(binder, ast->items_span, SIZE_OF_A_SELECT);
    binder->shown_whole = is_bare_star(ast) ? ast->from : NULL;
    Relation from = bind_from(binder, ast->from);
    refuse_namesakes(arena, ast->windows);
    Subqueries where_subqueries = {0};
    ExprContext in_where = {binder, "WHERE", from.scope, ast, .place = PLACE_WHERE, .subqueries = &where_subqueries};
    const Expr *condition = partitions_first(binder, bind_condition(&in_where, ast->where.expr));
    subqueries_check_lateral_columns(binder, &where_subqueries, from.plan);
    on_check_merged(binder, from, condition);
    FilterPlan where = {FILTER_WHERE,
                        default_partition_prune(binder, map_access(binder, from.plan, condition), from.plan)};

    Select *select = MAKE(arena, Select, .binder = binder, .ast = ast, .from = from.plan, .windows.named = ast->windows,
                          .row_subqueries.are_beyond_hive = true);
    select->rows = add_filter(arena, subqueries_apply(binder, &where_subqueries, NULL, from.plan), &ast->where, where);
    select->row_context =
        (ExprContext){.binder = binder, .scope = from.scope, .select = ast, .subqueries = &select->row_subqueries};
    select->context = (ExprContext){.binder = binder,
                                    .clause = "the select list",
                                    .scope = from.scope,
                                    .select = ast,
                                    .grouping = grouping_new(&select->row_context, ast),
                                    .windows = &select->windows,
                                    .subqueries = &select->subqueries};
    return select;
}

// The context of a clause that sees the select list's names.
static ExprContext context_after_list(const Select *select, const char *clause) {
    ExprContext context = context_in(&select->context, clause);
    context.aliases = &select->list.by_name;
    return context;
}

// Binds HAVING and QUALIFY, and stacks everything from the grouping to the select list.
static Plan *project_select_list(Select *select) {
    Binder *binder = select->binder;
    Arena *arena = binder->arena;
    Grouping *grouping = select->context.grouping;
    ExprContext in_having = context_after_list(select, "HAVING"), in_qualify = context_after_list(select, "QUALIFY");
    in_having.keys_hide_aliases = true;
    in_having.place = PLACE_HAVING;
    if (select->ast->having.expr && !select->ast->group_by.span.source && !select->ast->is_distinct &&
        !environment_behaves(binder->environment, BEHAVIOUR_ALIAS_IN_LONE_HAVING))
        in_having.aliases = NULL;
    in_having.windows = NULL;
    in_having.subqueries = &select->having_subqueries;
    size_t selected_calls = grouping->plan.calls.count;
    const Expr *having = bind_condition(&in_having, select->ast->having.expr);
    grouping_check_having(grouping, selected_calls);
    const Expr *qualify = bind_condition(&in_qualify, select->ast->qualify.expr);

    LIST_EACH (key, grouping->plan.keys)
        key->expr = map_access(binder, select->rows, key->expr);
    LIST_EACH (call, grouping->plan.calls)
        LIST_EACH (argument, call->arguments)
            *argument = map_access(binder, select->rows, *argument);
    const Plan *plan = grouping_apply(grouping, subqueries_apply(binder, &select->row_subqueries, NULL, select->rows));
    plan = subqueries_apply(binder, &select->having_subqueries, grouping, plan);
    having = grouping_lift(grouping, having);
    if (having && !binder_can_read(binder, having, plan))
        fail_at(select->ast->having.span, ERROR_INVALID,
                "HAVING cannot use the name of a window function or a subquery" HINT
                "select it in a subquery, and filter outside");
    plan = add_filter(arena, plan, &select->ast->having, (FilterPlan){FILTER_HAVING, having});
    plan = subqueries_apply(binder, &select->subqueries, grouping, plan);
    plan = windows_apply(binder, &select->windows, grouping, plan);
    plan =
        add_filter(arena, plan, &select->ast->qualify, (FilterPlan){FILTER_QUALIFY, grouping_lift(grouping, qualify)});

    Plan *project = plan_project(arena, select->ast->items_span, plan);
    project->project.is_select_list = true;
    LIST_PUSH_ALL(arena, project->columns, select->list.columns);
    for (size_t i = 0; i < project->columns.count; i++)
        LIST_PUSH(arena, project->project.computed,
                  (Computed){project->columns.items[i], grouping_lift(grouping, select->list.exprs.items[i])});
    return project;
}

typedef struct Selected {
    Arena *arena;
    ExprMap columns; // each item, to the Column that holds it after any DISTINCT
} Selected;

static const Expr *read_selected(void *context, const Expr *expr) {
    const Selected *selected = context;
    const Column *column = expr->kind == EXPR_CONSTANT ? NULL : expr_map_get(&selected->columns, expr);
    return column ? expr_column(selected->arena, expr->span, column) : NULL;
}

// Makes an expression of the ordering read the select list where it can. `refusal` is why it must, or NULL.
static const Expr *over_select_list(const Select *select, Selected *selected, const Plan *result, const Expr *expr,
                                    const char *refusal) {
    const Expr *read =
        expr_replace(selected->arena, grouping_lift(select->context.grouping, expr), read_selected, selected);
    if (refusal && !binder_can_read(select->binder, read, result))
        fail_at(expr->span, ERROR_NO_COLUMN, "%s can use only what is selected" HINT "add this to the select list",
                refusal);
    return read;
}

// Lets the projection hand on the unselected columns that the sort needs.
static void keep_sorted_columns(Arena *arena, Plan *project, SortKeyList keys) {
    ColumnMap used = {0};
    LIST_EACH (key, keys)
        column_map_add_used(arena, &used, key->expr);
    LIST_EACH (column, project->inputs.items[0]->columns)
        if (column_map_get(&used, *column))
            LIST_PUSH(arena, project->columns, *column);
}

static const Plan *bind_plain_select(Select *select, const AstOrdering *ordering) {
    Arena *arena = select->binder->arena;
    const AstSelect *ast = select->ast;
    select->list =
        select_list_name_casts(&select->context, select_list_bind(&select->context, ast->items), select->from);
    if (ast->is_distinct && select->context.grouping->plan.calls.count)
        binder_require(select->binder, BEHAVIOUR_DISTINCT_WITH_AGGREGATES, ast->items_span);
    ExprContext in_ordering = context_after_list(select, "DISTRIBUTE BY");
    select->subqueries.are_beyond_hive = true;
    ExprList distribution = bind_exprs(&in_ordering, ordering->distribute_by);
    SortKeyList keys = ordering_bind_keys(&in_ordering, ordering, select->list.exprs);
    select->subqueries.are_beyond_hive = false;

    Plan *project = project_select_list(select);
    const Plan *result = ast->is_distinct ? grouping_distinct(arena, ast->items_span, project) : project;
    ColumnList columns = ast->is_distinct ? result->columns : select->list.columns;
    Selected selected = {.arena = arena};
    for (size_t i = 0; (keys.count || distribution.count) && i < columns.count; i++)
        expr_map_add(arena, &selected.columns, project->project.computed.items[i].expr, columns.items[i]);
    bool is_free = !ast->is_distinct && ordering_may_distribute_unselected(select->binder, ordering);
    LIST_EACH (expr, distribution)
        over_select_list(select, &selected, result, *expr, is_free ? NULL : "DISTRIBUTE BY");
    const char *refusal = ordering->sort_by.count ? "SORT BY" : ast->is_distinct ? "ORDER BY after DISTINCT" : NULL;
    LIST_EACH (key, keys)
        key->expr = over_select_list(select, &selected, result, key->expr, refusal);
    ordering_check_reach(&in_ordering, ordering, &select->list);
    if (!refusal)
        keep_sorted_columns(arena, project, keys);
    LIST_EACH (item, project->project.computed)
        item->expr = map_access(select->binder, project->inputs.items[0], item->expr);
    return ordering_apply(select->binder, ordering, keys, result, columns);
}

// Works out the arguments of a table function or a script as a select list, and makes `arguments` read that.
static const Plan *project_arguments(Select *select, ExprList *arguments) {
    Arena *arena = select->binder->arena;
    ExprList read = {0};
    LIST_EACH (argument, *arguments) {
        select_list_add(arena, &select->list, NULL, text_to_string(arena, span_text((*argument)->span)), *argument);
        LIST_PUSH(arena, read, expr_column(arena, (*argument)->span, LIST_LAST(select->list.columns)));
    }
    *arguments = read;
    return project_select_list(select);
}

static const Plan *bind_table_function(Select *select, const AstOrdering *ordering) {
    const AstSelect *ast = select->ast;
    const AstSelectItem *item = &ast->items.items[0];
    if (ast->group_by.span.source || ast->is_distinct || ordering->sort_by.count || ordering->distribute_by.count)
        fail_at(item->span, ERROR_INVALID,
                "%s as a select list cannot go with GROUP BY, DISTINCT, SORT BY or DISTRIBUTE BY" HINT
                "use a LATERAL VIEW",
                item->expr->call.name.text);
    if (ast->from && ast->from->kind == AST_TABLE_LATERAL_VIEW)
        binder_require(select->binder, BEHAVIOUR_TABLE_FUNCTION_OVER_LATERAL_VIEW, item->span);
    ExprList arguments;
    const Call *call = call_bind_table_function(&select->context, item->expr, &arguments);
    const Plan *input = project_arguments(select, &arguments);
    Plan *generate = from_generate(select->binder->arena, item->span, input, call, arguments, item->aliases);
    generate->columns = generate->generate.made;
    return ordering_of_result(select->binder, ordering, generate);
}

const Plan *bind_select(Binder *binder, const AstSelect *ast, const AstOrdering *ordering) {
    calcite_check_select(binder, ast);
    Select *select = open_select(binder, ast);
    if (ast->transform) {
        ExprList arguments = select_list_bind(&select->context, ast->items).exprs;
        const Plan *input = project_arguments(select, &arguments);
        return ordering_of_result(binder, ordering, bind_transform(binder, ast->transform, input, arguments));
    }
    if (ast->items.count == 1 && call_makes_rows(binder, ast->items.items[0].expr))
        return bind_table_function(select, ordering);
    return bind_plain_select(select, ordering);
}
