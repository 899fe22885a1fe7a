#include "engine/bind/default_partition.h"

#include "engine/bind/expr/typed.h"
#include "engine/exec/exec.h"
#include "engine/plan/conditions.h"

static bool is_plain_comparison(const Expr *condition) {
    Operator op = expr_operator(condition);
    ExprList arguments = condition->arguments;
    if (op == OPERATOR_NOT) {
        const Expr *denied = arguments.items[0];
        return denied->kind == EXPR_CALL && denied->arguments.count == 2 && is_plain_comparison(denied);
    }
    bool is_logic = condition->kind == EXPR_AND || condition->kind == EXPR_OR;
    LIST_EACH (argument, arguments)
        if (is_logic ? !is_plain_comparison(*argument) : (*argument)->arguments.count > 0)
            return false;
    return is_logic || operator_compares(op) || op == OPERATOR_IN || op == OPERATOR_BETWEEN;
}

static bool is_like_or_not_in(const Expr *condition) {
    if (condition->kind == EXPR_CALL && condition->call->function->pattern == PATTERN_LIKE)
        return condition->arguments.items[0]->kind == EXPR_COLUMN;
    const Expr *denied = expr_operator(condition) == OPERATOR_NOT ? condition->arguments.items[0] : NULL;
    return denied && (expr_operator(denied) == OPERATOR_IN || expr_operator(denied) == OPERATOR_BETWEEN) &&
           is_plain_comparison(denied);
}

static const Column *source_of(ComputedList computed, const Column *column) {
    LIST_EACH (item, computed)
        if (item->column == column && item->expr->kind == EXPR_COLUMN)
            return item->expr->column;
    return column;
}

// Follows the column down through the nodes that a condition on it would pass.
static bool is_partition_column(const Plan *plan, const Column *column) {
    if (plan->kind == PLAN_SCAN) {
        const ScanPlan *scan = &plan->scan;
        for (size_t i = 0; i < scan->read.count; i++)
            if (scan->read.items[i] == column)
                return scan->indexes.items[i] >= scan->table->columns.count &&
                       scan->indexes.items[i] < table_width(scan->table);
    }
    if (plan->kind == PLAN_PROJECT)
        column = source_of(plan->project.computed, column);
    if (plan->kind == PLAN_AGGREGATE)
        column = source_of(plan->aggregate.keys, column);
    LIST_EACH (input, plan->inputs)
        if (plan->kind != PLAN_LIMIT && is_partition_column(*input, column))
            return true;
    return false;
}

typedef struct Trial {
    Binder *binder;
    const Expr *condition;
    bool is_true;
} Trial;

static void run_trial(void *context) {
    Trial *trial = context;
    Value truth = exec_constant(trial->binder->arena, trial->binder->environment, trial->condition);
    trial->is_true = !truth.is_null && truth.integer;
}

static bool holds_for(Binder *binder, const Expr *condition, const Column *column, const Expr *value) {
    ColumnMap values = {0};
    column_map_put(binder->arena, &values, column, value);
    Trial trial = {binder, expr_substitute(binder->arena, condition, &values), false};
    Diagnostic ignored; // it comes again if a row has this value
    attempt(run_trial, &trial, &ignored);
    return trial.is_true;
}

// Whether one side of an OR asks for the partition by its name.
static bool asks_for(Binder *binder, const Expr *condition, const Column *column, const Expr *name) {
    if (condition->kind != EXPR_OR)
        return expr_operator(condition) == OPERATOR_EQUAL && is_plain_comparison(condition) &&
               holds_for(binder, condition, column, name);
    LIST_EACH (side, condition->arguments)
        if (asks_for(binder, *side, column, name))
            return true;
    return false;
}

// NULL unless the conjunct is true of the default partition's name, and yet prunes it.
static const Expr *exclusion_for(Binder *binder, const Expr *conjunct, const Plan *input) {
    const Column *column = expr_only_column(conjunct);
    if (!column || column->type->kind != TYPE_STRING || is_plain_comparison(conjunct) ||
        !condition_is_movable(conjunct) || !is_partition_column(input, column))
        return NULL;
    Span span = conjunct->span;
    const char *setting = environment_setting(binder->environment, "hive.exec.default.partition.name");
    const Expr *name = typed_string(binder, span, string_copy(binder->arena, setting));
    if (!holds_for(binder, conjunct, column, name) ||
        holds_for(binder, conjunct, column, typed_null(binder, span, &type_string)))
        return NULL;
    const Behaviours *behaviours = &binder->environment->behaviours;
    if ((is_like_or_not_in(conjunct) && behaves_at(behaviours, BEHAVIOUR_NOT_IN_KEEPS_DEFAULT_PARTITION, span)) ||
        (asks_for(binder, conjunct, column, name) &&
         behaves_at(behaviours, BEHAVIOUR_EQUALITY_KEEPS_DEFAULT_PARTITION, span)))
        return NULL;
    return typed_call(binder, span, "<>", EXPRS(expr_column(binder->arena, span, column), name));
}

const Expr *default_partition_prune(Binder *binder, const Expr *condition, const Plan *input) {
    ExprList conjuncts = {0};
    expr_split_and(binder->arena, condition, &conjuncts);
    size_t count = conjuncts.count;
    for (size_t i = 0; i < count; i++) {
        const Expr *exclusion = exclusion_for(binder, conjuncts.items[i], input);
        if (exclusion)
            LIST_PUSH(binder->arena, conjuncts, exclusion);
    }
    return conjuncts.count > count ? typed_logic(binder, condition->span, EXPR_AND, conjuncts) : condition;
}
