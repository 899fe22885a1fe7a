#include "engine/bind/strict.h"

#include "engine/bind/calcite.h"
#include "engine/optimize/rewrite.h"
#include "engine/plan/column_map.h"
#include "engine/plan/conditions.h"
#include "engine/plan/origins.h"
#include "engine/state/environment.h"

typedef struct Checks {
    const Environment *environment;
    bool partition_filter, order_limit, cartesian_product;
} Checks;

// hive.mapred.mode, once set, decides for all of them. Any other word than `strict`, even `STRICT`, turns them off.
static bool is_on(const Environment *environment, const char *setting) {
    const char *mode = environment_setting(environment, "hive.mapred.mode");
    return mode ? string_equal(mode, "strict") : environment_flag(environment, setting);
}

static _Noreturn void refuse(Span span, const char *what, const char *remedy) {
    fail_at(span, ERROR_STRICT_MODE, "strict mode refuses %s" HINT "%s, or set hive.mapred.mode=nonstrict", what,
            remedy);
}

static bool loses_digits(const Call *call, const Argument *exact, const Argument *other) {
    TypeKind kind = exact->given->kind;
    if (other->given->kind == TYPE_DOUBLE)
        return kind == TYPE_BIGINT && call_behaves(call, BEHAVIOUR_SAFETY_COVERS_DOUBLES);
    if ((kind == TYPE_BIGINT || kind == TYPE_DECIMAL) && type_is_string(other->given) &&
        call_behaves(call, BEHAVIOUR_SAFETY_COVERS_ALL_TEXT))
        return true;
    // Beside a column, a literal is read as one of its type.
    return kind == TYPE_BIGINT && other->given->kind == TYPE_STRING &&
           !(exact->is_column && other->constant && !other->is_folded);
}

typedef struct TypeCheck {
    Arena *arena;
    const Plan *plan;
} TypeCheck;

// Without Calcite, Hive takes such an equality apart, and never makes the call that it would refuse. Before 4 it goes
// on without Calcite when that refuses.
static bool is_join_key(const TypeCheck *check, const Expr *comparison) {
    const Plan *plan = check->plan;
    Operator op = expr_operator(comparison);
    if (plan->kind != PLAN_JOIN || plan->join.kind == JOIN_SINGLE || plan->join.is_lookup || !plan->join.condition ||
        (op != OPERATOR_EQUAL && op != OPERATOR_NULL_SAFE_EQUAL))
        return false;
    ColumnMap left = column_map_of(check->arena, plan->inputs.items[0]->columns);
    ExprList parts = {0};
    expr_split_and(check->arena, plan->join.condition, &parts);
    LIST_EACH (part, parts)
        if (*part == comparison)
            return expr_uses_any(comparison, &left) && !expr_is_about(comparison, &left);
    return false;
}

static void check_comparison(void *context, const Expr *expr) {
    const TypeCheck *check = context;
    if (!operator_compares(expr_operator(expr)))
        return;
    const Call *call = expr->call;
    const Argument *left = &call->arguments[0], *right = &call->arguments[1];
    if (!loses_digits(call, left, right) && !loses_digits(call, right, left))
        return;
    if (!is_join_key(check, expr) ||
        (calcite_is_on(call->environment) && call_behaves(call, BEHAVIOUR_SAFETY_COVERS_JOIN_KEYS)))
        refuse(expr->span,
               string_format(check->arena, "to compare a %s with a %s", type_name(check->arena, left->given),
                             type_name(check->arena, right->given)),
               "cast one side");
}

static void check_comparisons(void *context, const Expr *expr) {
    expr_visit(expr, check_comparison, context);
}

static void check_types(Arena *arena, const Plan *plan) {
    plan_visit_exprs(plan, check_comparisons, &(TypeCheck){arena, plan});
    LIST_EACH (input, plan->inputs)
        check_types(arena, *input);
}

static bool is_ordered(const Plan *plan) {
    while (plan->kind == PLAN_PROJECT || plan->kind == PLAN_NAMED || plan->kind == PLAN_LIMIT)
        plan = plan->inputs.items[0];
    return plan->kind == PLAN_SORT && plan->sort.is_total;
}

static void check_offsets(const Environment *environment, const Plan *plan) {
    if (plan->kind == PLAN_LIMIT && plan->limit.offset > 0 && !is_ordered(plan) &&
        behaves_at(&environment->behaviours, BEHAVIOUR_SAFETY_COVERS_OFFSETS, plan->span))
        refuse(plan->span, "an offset without ORDER BY", "add ORDER BY");
    LIST_EACH (input, plan->inputs)
        check_offsets(environment, *input);
}

// Whether some part of the condition reads these columns alone. Hive also takes `(a, b) IN (...)` apart.
static bool has_part_about(const Expr *condition, const ColumnMap *columns) {
    if (expr_is_about(condition, columns))
        return true;
    Operator op = expr_operator(condition);
    bool is_logic = condition->kind == EXPR_AND || condition->kind == EXPR_OR || op == OPERATOR_NOT;
    bool is_row = op == OPERATOR_STRUCT || (op == OPERATOR_IN && type_is_nested(condition->arguments.items[0]->type));
    if (is_logic || is_row)
        LIST_EACH (argument, condition->arguments)
            if (has_part_about(*argument, columns))
                return true;
    return false;
}

// Whether the scan has a condition on its partitions alone, and not only those that follow from an OR.
static bool has_own_partition_filter(Arena *arena, const ScanPlan *scan, const ColumnMap *partitions) {
    ExprList on_partitions = {0}, on_rows = {0}, implied = {0};
    expr_split_and(arena, scan->partition_filter, &on_partitions);
    expr_split_and(arena, scan->filter, &on_rows);
    LIST_EACH (condition, on_rows) {
        const Expr *negated = expr_operator(*condition) == OPERATOR_NOT ? (*condition)->arguments.items[0] : NULL;
        if (negated && negated->kind == EXPR_OR && has_part_about(negated, partitions))
            return true; // it is an AND
        conditions_add_implied(arena, &implied, *condition, partitions);
    }
    return on_partitions.count > implied.count;
}

static void check_partition_filter(Arena *arena, const Environment *environment, const Plan *plan) {
    const ScanPlan *scan = &plan->scan;
    ColumnMap partitions = scan_partition_columns(arena, scan);
    if (has_own_partition_filter(arena, scan, &partitions))
        return;
    // Without Calcite, a part about the partitions is enough, even if it prunes nothing.
    if (!scan->filter || !has_part_about(scan->filter, &partitions))
        refuse(plan->span, "to read a partitioned table without a filter on its partitions", "add one to WHERE");
    behaviour_require(&environment->behaviours, BEHAVIOUR_PARTITION_FILTER_UNDER_OR, plan->span);
}

static bool is_negated_in(const Expr *expr, const Column *mark) {
    LIST_EACH (argument, expr->arguments)
        if (is_negated_in(*argument, mark) ||
            (expr_operator(expr) == OPERATOR_NOT && (*argument)->kind == EXPR_COLUMN && (*argument)->column == mark))
            return true;
    return false;
}

// `filter` is the nearest above, or NULL.
static void check_product(const Plan *plan, const Expr *filter) {
    const JoinPlan *join = &plan->join;
    if (join->kind <= JOIN_FULL)
        refuse(plan->span, "a join without an equality", "add one to ON");
    if (!join->member)
        refuse(plan->span, "a subquery or a semi join without an equality between the two sides", "add one");
    if (filter && is_negated_in(filter, join->mark))
        refuse(plan->span, "NOT IN, which joins each row with the count of the subquery's NULLs", "write NOT EXISTS");
}

static void check_costs(Arena *arena, const Checks *checks, const Plan *plan, const Expr *filter) {
    if (checks->partition_filter && plan->kind == PLAN_SCAN && plan->scan.table->partition_columns.count)
        check_partition_filter(arena, checks->environment, plan);
    if (checks->order_limit && plan->kind == PLAN_SORT && plan->sort.is_total && plan->sort.limit == NO_LIMIT &&
        plan->sort.dropped.count == 0)
        refuse(plan->span, "ORDER BY without LIMIT", "add a LIMIT");
    if (checks->cartesian_product && plan->kind == PLAN_JOIN && plan->join.keys.count == 0)
        check_product(plan, filter);
    LIST_EACH (input, plan->inputs)
        check_costs(arena, checks, *input, plan->kind == PLAN_FILTER ? plan->filter.condition : filter);
}

void strict_check(Arena *arena, const Environment *environment, const Plan *plan) {
    bool large_query = is_on(environment, "hive.strict.checks.large.query");
    Checks checks = {environment,
                     .partition_filter = large_query || is_on(environment, "hive.strict.checks.no.partition.filter"),
                     .order_limit = large_query || is_on(environment, "hive.strict.checks.orderby.no.limit"),
                     .cartesian_product = is_on(environment, "hive.strict.checks.cartesian.product")};
    if (is_on(environment, "hive.strict.checks.type.safety"))
        check_types(arena, plan);
    if (is_on(environment, "hive.strict.checks.offset.no.orderby"))
        check_offsets(environment, plan);
    if (!checks.partition_filter && !checks.order_limit && !checks.cartesian_product)
        return;
    // Hive judges the plan once filters have been pushed down.
    Environment rewriting = *environment;
    rewriting.options.skips_rewrites = false;
    check_costs(arena, &checks, plan_simplify(arena, &rewriting, plan), NULL);
}
