#include "engine/bind/expr/raw_values.h"

#include "engine/plan/column_map.h"
#include "engine/state/environment.h"
#include "storage/formats/format.h"

typedef struct Walk {
    Arena *arena;
    const Behaviours *behaviours;
    ColumnMap raw; // the columns that are raw where the walk stands
} Walk;

static bool is_raw(const Walk *walk, const Expr *expr) {
    if (expr->kind == EXPR_FIELD || expr_takes_item(expr))
        return is_raw(walk, expr->arguments.items[0]);
    if (expr->kind == EXPR_CALL)
        return expr->call->flags & FUNCTION_GIVES_RAW_VALUE;
    return expr->kind == EXPR_COLUMN && column_map_get(&walk->raw, expr->column);
}

static void check_node(void *context, const Expr *expr) {
    const Walk *walk = context;
    if (expr_operator(expr) == OPERATOR_NULLIF && is_raw(walk, expr->arguments.items[0]))
        behaviour_require(walk->behaviours, BEHAVIOUR_NULLIF_OF_RAW_VALUES, expr->span);
}

static void check_expr(void *context, const Expr *expr) {
    expr_visit(expr, check_node, context);
}

static void note_raw(Walk *walk, const Column *column) {
    column_map_put(walk->arena, &walk->raw, column, column);
}

static void note_scan(Walk *walk, const ScanPlan *scan) {
    if (format_of(scan->table).format->gives_parsed_values)
        return;
    for (size_t i = 0; i < scan->read.count; i++)
        if (scan->indexes.items[i] < scan->table->columns.count)
            note_raw(walk, scan->read.items[i]);
}

static void check_plan(Walk *walk, const Plan *plan) {
    LIST_EACH (input, plan->inputs) {
        walk->raw = (ColumnMap){0};
        check_plan(walk, *input);
    }
    bool streams = plan->kind == PLAN_FILTER || plan->kind == PLAN_PROJECT || plan->kind == PLAN_NAMED;
    if (!streams && plan->kind != PLAN_AGGREGATE)
        walk->raw = (ColumnMap){0};
    plan_visit_exprs(plan, check_expr, walk);
    if (plan->kind == PLAN_SCAN)
        note_scan(walk, &plan->scan);
    else if (plan->kind == PLAN_PROJECT)
        LIST_EACH (computed, plan->project.computed)
            if (is_raw(walk, computed->expr))
                note_raw(walk, computed->column);
}

void raw_values_check(Arena *arena, const Environment *environment, const Plan *plan) {
    if (!environment_behaves(environment, BEHAVIOUR_NULLIF_OF_RAW_VALUES))
        check_plan(&(Walk){.arena = arena, .behaviours = &environment->behaviours}, plan);
}
