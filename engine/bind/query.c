#include "engine/bind/query.h"

#include "engine/bind/bind.h"
#include "engine/bind/calcite.h"
#include "engine/bind/expr/map_access.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/grouping.h"
#include "engine/bind/ordering.h"
#include "engine/bind/select.h"
#include "engine/bind/star.h"
#include "values/coercion.h"

void query_open_ctes(Binder *binder, AstCteList ctes) {
    if (ctes.count == 0)
        return;
    TextMap names = {0};
    LIST_EACH (cte, ctes) {
        if (text_map_get(&names, text_of(cte->name.text)))
            fail_at(cte->name.span, ERROR_DUPLICATE, "two WITH queries are called %s", cte->name.text);
        text_map_put(binder->arena, &names, text_of(cte->name.text), cte);
    }
    binder->surroundings.ctes =
        MAKE(binder->arena, CteScope, ctes, NEW_ARRAY(binder->arena, CteState, ctes.count), binder->surroundings.ctes);
}

// A WITH query may name only its first columns.
static const Plan *rename_columns(Arena *arena, Span span, const Plan *plan, AstNameList names, bool is_cte) {
    if (is_cte ? names.count > plan->columns.count : names.count != plan->columns.count)
        fail_at(span, ERROR_COLUMN_COUNT, "the query gives %zu columns, but %zu are named", plan->columns.count,
                names.count);
    Plan *project = plan_project(arena, span, plan);
    for (size_t i = 0; i < plan->columns.count; i++) {
        const Column *column = plan->columns.items[i];
        AstName name = i < names.count ? names.items[i] : (AstName){.text = column->name, .span = span};
        plan_compute(arena, project, name.text, expr_column(arena, name.span, column));
    }
    return project;
}

Plan *query_name(Binder *binder, Span span, const Plan *plan, NamedPlan name, AstNameList names) {
    if (names.count)
        plan = rename_columns(binder->arena, span, plan, names, name.kind == NAMED_CTE);
    Plan *named = plan_new(binder->arena, PLAN_NAMED, span, plan);
    named->named = name;
    return named;
}

// Where they are allowed, it is an error to use their name.
static void allow_namesakes(Binder *binder, Span span, const char *alias, const Column *a, const Column *b) {
    Behaviour feature = BEHAVIOUR_REPEATED_COLUMN_NAMES;
    if (!columns_are_of_two_tables(a, b) && !environment_behaves(binder->environment, feature))
        fail_at(span, ERROR_DUPLICATE,
                "%s has two columns called %s" DETAIL "%s while neither is used" HINT "rename one with AS",
                alias ? alias : "the subquery", a->name, behaviour_acceptance(feature).text);
    calcite_require(binder, "two columns of one name in a subquery", span);
}

Relation query_relation(Binder *binder, Span span, const Plan *plan, const char *alias, bool is_shown_whole) {
    Arena *arena = binder->arena;
    Scope *scope = NEW(arena, Scope);
    if (alias)
        scope_add_table(arena, scope, alias, span);
    LIST_EACH (column, plan->columns) {
        const char *name = (*column)->name;
        const IndexList *namesakes = text_map_get(&scope->by_name, text_of(name));
        if (namesakes && is_shown_whole)
            name = string_format(arena, "_col%zu", scope->entries.count);
        else if (namesakes)
            allow_namesakes(binder, span, alias, plan->columns.items[namesakes->items[0]], *column);
        scope_add(arena, scope, (ScopeEntry){alias, name, *column, VISIBLE});
    }
    return (Relation){plan, scope};
}

static const Type *widen_column(Binder *binder, Span span, size_t index, const Type *so_far, const Type *next) {
    const Type *type = coercion_for_union(binder->arena, so_far, next);
    if (!type)
        fail_at(span, ERROR_TYPE, "column %zu is %s here, but %s before" HINT "cast them to one type", index + 1,
                type_name(binder->arena, next), type_name(binder->arena, so_far));
    return type;
}

static const Plan *convert_columns(Binder *binder, const Plan *plan, ColumnList wanted) {
    Plan *project = plan_project(binder->arena, plan->span, plan);
    bool fits = true;
    for (size_t i = 0; i < wanted.count; i++) {
        const Expr *column = expr_column(binder->arena, plan->span, plan->columns.items[i]);
        const Expr *converted = typed_conversion(binder, map_access_copied(binder, column), wanted.items[i]->type);
        plan_compute(binder->arena, project, column->column->name, converted);
        fits &= converted == column;
    }
    return fits ? plan : project;
}

static const Plan *combine(Binder *binder, const AstQuery *ast, PlanList inputs) {
    Arena *arena = binder->arena;
    Plan *set = plan_new(arena, PLAN_SET, ast->span, NULL);
    bool is_union = ast->set.operation == AST_UNION;
    set->set.kind = is_union ? SET_UNION : ast->set.operation == AST_INTERSECT ? SET_INTERSECT : SET_EXCEPT;
    set->set.keeps_duplicates = is_union || ast->set.is_all;
    // Hive shows the columns under an alias that it makes up.
    bool is_ordered = ast->ordering.order_by.count || ast->ordering.sort_by.count || ast->ordering.limit.span.source;
    const char *qualifier = is_ordered ? "_u2" : "_u1";
    if (!environment_behaves(binder->environment, BEHAVIOUR_UNIONS_HAVE_AN_ALIAS))
        qualifier = NULL;
    ColumnList first = inputs.items[0]->columns;
    for (size_t i = 0; i < first.count; i++) {
        const Type *type = first.items[i]->type;
        LIST_EACH (input, inputs)
            type = widen_column(binder, (*input)->span, i, type, (*input)->columns.items[i]->type);
        LIST_PUSH(arena, set->columns, MAKE(arena, Column, first.items[i]->name, qualifier, type));
        star_note_copy(binder, first.items[i], LIST_LAST(set->columns));
    }
    LIST_EACH (input, inputs)
        plan_add_input(arena, set, convert_columns(binder, *input, set->columns));
    return is_union && !ast->set.is_all ? grouping_distinct(arena, ast->span, set) : set;
}

static const Plan *bind_set_operation(Binder *binder, const AstQuery *ast) {
    PlanList inputs = {0};
    LIST_PUSH(binder->arena, inputs, bind_query(binder, ast->set.operands.items[0]));
    for (size_t i = 1; i < ast->set.operands.count; i++) {
        const AstQuery *operand = ast->set.operands.items[i];
        const Plan *input = bind_query(binder, operand);
        if (input->columns.count != inputs.items[0]->columns.count)
            fail_at(operand->span, ERROR_COLUMN_COUNT, "this query gives %zu columns, but the one before it gives %zu",
                    input->columns.count, inputs.items[0]->columns.count);
        LIST_PUSH(binder->arena, inputs, input);
    }
    if (ast->set.operation == AST_UNION)
        return combine(binder, ast, inputs);
    calcite_require(binder, "INTERSECT and EXCEPT", ast->span);
    const Plan *result = inputs.items[0];
    for (size_t i = 1; i < inputs.count; i++) {
        binder_enter(binder, ast->span);
        const Plan *pair[] = {result, inputs.items[i]};
        result = combine(binder, ast, (PlanList){.items = pair, .count = COUNT_OF(pair)});
    }
    for (size_t i = 1; i < inputs.count; i++)
        binder_leave(binder);
    return result;
}

static const Plan *bind_values(Binder *binder, const AstQuery *ast) {
    Arena *arena = binder->arena;
    ExprContext context = {.binder = binder, .clause = "VALUES", .scope = NEW(arena, Scope)};
    Plan *plan = plan_new(arena, PLAN_VALUES, ast->span, NULL);
    if (!ast->is_table)
        binder_require(binder, BEHAVIOUR_VALUES_AS_QUERY, ast->span);
    size_t width = ast->rows.items[0].count;
    LIST_EACH (row, ast->rows) {
        if (row->count != width)
            fail_at(row->items[0]->span, ERROR_COLUMN_COUNT, "this row has %zu values, but the first has %zu",
                    row->count, width);
        LIST_PUSH(arena, plan->values.rows, bind_exprs(&context, *row));
    }
    for (size_t i = 0; i < width; i++) {
        const Type *type = &type_void;
        LIST_EACH (row, plan->values.rows)
            type = typed_branch_type(binder, type, row->items[i]);
        LIST_EACH (row, plan->values.rows)
            row->items[i] = typed_conversion(binder, row->items[i], type);
        const char *name = ast->value_names.items[i].text;
        LIST_PUSH(arena, plan->values.made,
                  column_new(arena, name ? name : string_format(arena, "col%zu", i + 1), type));
    }
    LIST_PUSH_ALL(arena, plan->columns, plan->values.made);
    return plan;
}

static const Plan *bind_by_kind(Binder *binder, const AstQuery *ast) {
    switch (ast->kind) {
    case AST_QUERY_SELECT: break;
    case AST_QUERY_SET_OPERATION: return ordering_of_result(binder, &ast->ordering, bind_set_operation(binder, ast));
    case AST_QUERY_VALUES: return ordering_of_result(binder, &ast->ordering, bind_values(binder, ast));
    case AST_QUERY_NESTED: return ordering_of_result(binder, &ast->ordering, bind_query(binder, ast->nested));
    }
    return bind_select(binder, ast->select, &ast->ordering);
}

const Plan *bind_query(Binder *binder, const AstQuery *ast) {
    Surroundings saved = binder->surroundings;
    // Parentheses and a WITH around a query leave it the outermost.
    if (binder->depth == 0) {
        const AstQuery *inner = ast;
        while (inner->kind == AST_QUERY_NESTED && !inner->ordering.order_by.count && !inner->ordering.sort_by.count)
            inner = inner->nested;
        binder->outermost_ordering = &inner->ordering;
    }
    binder_enter(binder, ast->span);
    calcite_note_ordering(binder, &ast->ordering);
    query_open_ctes(binder, ast->with);
    const Plan *plan = bind_by_kind(binder, ast);
    binder_leave(binder);
    binder->surroundings = saved;
    return plan;
}
