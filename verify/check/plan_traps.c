// Traps in joins, comparisons, windows and inserts. The plan is walked from the top, and not into views: a view is
// checked where it is created.
#include <math.h>
#include <stdlib.h>

#include "common/text_map.h"
#include "verify/check/nulls.h"
#include "verify/check/review.h"
#include "verify/check/site.h"
#include "verify/check/traps.h"

// A DOUBLE keeps apart all whole numbers of this many digits.
enum { EXACT_DIGITS = 15 };

// The first of the conditions that fails on NULLs in these columns. NULL if there is none, or if one of them says
// IS NOT NULL: the author then means to drop those rows.
static const Expr *unmeant_rejection(ExprList conditions, const ColumnMap *padded) {
    const Expr *first = NULL;
    LIST_EACH (condition, conditions) {
        if (!condition_rejects_nulls(*condition, padded))
            continue;
        if (expr_operator(*condition) == OPERATOR_IS_NOT_NULL)
            return NULL;
        first = first ? first : *condition;
    }
    return first;
}

static void warn_of_undone_join(const Review *review, const Plan *join, const Expr *condition) {
    const char *kind = join->join.kind == JOIN_FULL ? "FULL" : join->join.kind == JOIN_LEFT ? "LEFT" : "RIGHT";
    warn_at(reporter_for(review, condition->span), condition->span, "where-undoes-join",
            "this condition undoes the %s JOIN" DETAIL
            "a row with no partner has NULL here, so WHERE drops what the join kept" HINT "%s",
            kind,
            join->join.kind == JOIN_FULL ? "filter that table in a subquery, before the join"
                                         : "move the condition to ON, or write an inner JOIN if that is meant");
}

// Looks at the joins of one FROM, which ends where a table or a named query starts.
static void check_where(const Review *review, ExprList conditions, const Plan *from) {
    if (from->kind == PLAN_NAMED || (from->kind == PLAN_PROJECT && from->project.is_select_list))
        return;
    for (size_t i = 0; i < from->inputs.count; i++) {
        const Plan *input = from->inputs.items[i];
        if (from->kind == PLAN_JOIN && join_pads(&from->join, i)) {
            ColumnMap padded = column_map_of(review->arena, input->columns);
            const Expr *rejection = unmeant_rejection(conditions, &padded);
            if (rejection)
                warn_of_undone_join(review, from, rejection);
        }
        check_where(review, conditions, input);
    }
}

static void check_filter(const Review *review, const Plan *plan) {
    if (plan->filter.clause != FILTER_WHERE)
        return;
    ExprList conditions = {0};
    expr_split_and(review->arena, plan->filter.condition, &conditions);
    check_where(review, conditions, plan->inputs.items[0]);
}

// One side of a comparison, whose value is converted from `given`. A short constant equals only itself as a DOUBLE too.
static bool may_collide(const Expr *converted, const Type *given) {
    if (converted->type->kind != TYPE_DOUBLE || (given->kind != TYPE_BIGINT && !type_is_string(given)))
        return false;
    return converted->kind != EXPR_CONSTANT ||
           (!converted->constant.is_null && fabs(converted->constant.real) >= pow(10, EXACT_DIGITS));
}

static void check_sides(const Review *review, Span span, const Expr *left, const Type *left_given, const Expr *right,
                        const Type *right_given) {
    if (may_collide(left, left_given) && may_collide(right, right_given) &&
        type_is_string(left_given) != type_is_string(right_given))
        warn_at(reporter_for(review, span), span, "bigint-string",
                "a BIGINT is compared with a STRING" DETAIL
                "both become DOUBLE, so different ids of 16 digits or more may count as equal" HINT
                "cast one side: CAST(x AS STRING) or CAST(x AS BIGINT)");
}

static void review_node(void *context, const Expr *expr) {
    Review *review = context;
    const Expr *const *arguments = expr->arguments.items;
    if (expr_operator(expr) == OPERATOR_NOT && arguments[0]->kind == EXPR_COLUMN)
        column_map_put(review->arena, &review->negated, arguments[0]->column, expr);
    for (size_t i = 1; i < expr->arguments.count && is_comparison(expr); i++)
        check_sides(review, expr->span, arguments[0], expr->call->arguments[0].given, arguments[i],
                    expr->call->arguments[i].given);
    if (expr->kind == EXPR_CAST && !expr->is_implicit && !type_is_integer(arguments[0]->type))
        check_bare_decimal(review->arena, expr->span, expr->type, reporter_for(review, expr->span));
    traps_in_condition(review, expr);
}

static void review_expr(void *review, const Expr *expr) {
    expr_visit(expr, review_node, review);
}

// A side of IN, without what the binder put around it: a cast, and for text a CASE for when that fails.
static const Expr *as_written(const Expr *side) {
    const Expr *cast = side;
    if (side->kind == EXPR_CASE && side->arguments.items[1]->kind == EXPR_COALESCE)
        cast = side->arguments.items[1]->arguments.items[0];
    if (!cast->is_implicit)
        return side;
    return cast == side || type_is_string(cast->arguments.items[0]->type) ? cast->arguments.items[0] : side;
}

static void check_in_subquery(const Review *review, const Plan *plan) {
    const JoinKey *member = plan->join.member;
    if (!member)
        return;
    check_sides(review, plan->span, member->left, as_written(member->left)->type, member->right,
                as_written(member->right)->type);
    const Expr *negation = column_map_get(&review->negated, plan->join.mark);
    if (negation &&
        nulls_may_reach(review->arena, as_written(member->right), plan->inputs.items[1], plan->join.condition))
        warn_at(reporter_for(review, negation->span), negation->span, "not-in-nullable",
                "the subquery of this NOT IN may give NULL" DETAIL
                "with one NULL among its rows, NOT IN is true for no row at all" HINT
                "filter the subquery with IS NOT NULL, or write NOT EXISTS");
}

// Whether it gives a value both where its condition holds and where it does not.
static bool only_tells_apart(const Expr *expr) {
    for (size_t i = 1; expr->kind == EXPR_CASE && i < expr->arguments.count;
         i += i + 2 == expr->arguments.count ? 1 : 2)
        if (expr->arguments.items[i]->kind != EXPR_CONSTANT || expr->arguments.items[i]->constant.is_null)
            return false;
    return expr->kind == EXPR_CASE || is_comparison(expr);
}

static void check_count(const Review *review, const Call *call, ExprList arguments, bool is_distinct) {
    if (call->function->op == OPERATOR_COUNT && !is_distinct && arguments.count == 1 &&
        only_tells_apart(arguments.items[0]))
        warn_at(reporter_for(review, call->span), call->span, "count-counts-all",
                "this counts the rows that fail its condition too" DETAIL "count skips only NULL, not 0 or false" HINT
                "write count(CASE WHEN ... THEN 1 END), with no ELSE");
}

static void check_windows(const Review *review, const Plan *plan) {
    LIST_EACH (call, plan->window.calls) {
        check_count(review, call->call, call->arguments, call->is_distinct);
        traps_in_frame(review, plan, call);
    }
}

static void check_generated(const Review *review, const Call *call) {
    if (call->garbles_last_row)
        warn_at(reporter_for(review, call->span), call->span, "short-last-row",
                "the last row of %s has too few values" DETAIL
                "before Hive 4, it repeats values of the row above, and may lose one of its own" HINT
                "write a NULL for each missing value",
                call->function->name);
}

static void review_plan(Review *review, const Plan *plan) {
    if (plan->kind == PLAN_NAMED && plan->named.kind == NAMED_VIEW)
        return;
    plan_visit_exprs(plan, review_expr, review);
    traps_in_order(review, plan);
    if (plan->kind == PLAN_FILTER)
        check_filter(review, plan);
    else if (plan->kind == PLAN_JOIN)
        check_in_subquery(review, plan);
    else if (plan->kind == PLAN_WINDOW)
        check_windows(review, plan);
    else if (plan->kind == PLAN_GENERATE)
        check_generated(review, plan->generate.call);
    else if (plan->kind == PLAN_AGGREGATE)
        LIST_EACH (call, plan->aggregate.calls)
            check_count(review, call->call, call->arguments, call->is_distinct);
    LIST_EACH (input, plan->inputs)
        review_plan(review, *input);
}

// The columns that the query's values go to, in turn.
static StringList target_names(Arena *arena, const BoundWrite *write) {
    StringList names = {0};
    LIST_EACH (name, write->target->columns)
        LIST_PUSH(arena, names, name->text);
    for (size_t i = 0; i < write->plan->columns.count && !write->has_column_list; i++)
        LIST_PUSH(arena, names, write->plan->columns.items[i]->name);
    return names;
}

// Whether the value at `start` is one of several that have taken each other's places. One name that merely goes to
// another column, as yesterday's end may be today's start, is no such ring.
static bool starts_ring(const TextMap *places, ColumnList selected, size_t start) {
    const Column *const *value = &selected.items[start];
    for (size_t length = 1; value && length <= selected.count; length++) {
        value = text_map_get(places, text_of((*value)->name));
        if (value == &selected.items[start])
            return length > 1;
    }
    return false;
}

static void check_column_order(const Review *review, const BoundWrite *write) {
    ColumnList selected = write->query->columns;
    StringList targets = target_names(review->arena, write);
    TextMap places = {0}; // each target's name, to the value that it gets
    Buffer order = {.arena = review->arena};
    for (size_t i = 0; i < targets.count; i++) {
        text_map_put(review->arena, &places, text_of(targets.items[i]), &selected.items[i]);
        buffer_format(&order, "%s%s", i ? ", " : "", targets.items[i]);
    }
    for (size_t i = 0; i < selected.count; i++) {
        if (!starts_ring(&places, selected, i))
            continue;
        warn_at(review->reporter, write->span, "insert-column-order",
                "the selected %s goes into the column %s of %s" DETAIL
                "INSERT matches columns by position, and ignores their names" HINT "select them in this order: %s",
                selected.items[i]->name, targets.items[i], write->table->name, buffer_string(&order));
        return;
    }
}

static void check_skipped_lines(const Review *review, const BoundWrite *write) {
    static const char *const names[] = {"skip.header.line.count", "skip.footer.line.count"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *count = properties_get(write->table->properties, names[i]);
        if (count && strtol(count, NULL, 10) > 0)
            warn_at(review->reporter, write->span, "insert-skip-header",
                    "%s has %s, so inserted rows will be lost" DETAIL
                    "Hive writes only rows, yet skips %s of each file's lines when it reads them" HINT
                    "insert into a table without that property, and keep this one for LOAD DATA",
                    write->table->name, names[i], count);
    }
}

void traps_in_plans(Arena *arena, Connection *connection, const BoundStatement *bound, const StatementParts *parts,
                    Reporter reporter) {
    Review review = {arena, connection, reporter, .statement = bound->ast->span.source};
    traps_in_quotes(&review, bound, parts);
    if (bound->query)
        review_plan(&review, bound->query);
    if (bound->ast->kind == AST_STATEMENT_QUERY)
        traps_in_needed_order(&review, bound->query);
    LIST_EACH (write, bound->writes) {
        review_plan(&review, write->plan);
        if (write->kind != WRITE_APPEND && write->kind != WRITE_OVERWRITE)
            continue;
        check_column_order(&review, write);
        check_skipped_lines(&review, write);
    }
}
