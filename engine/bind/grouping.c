#include "engine/bind/grouping.h"

#include "engine/bind/expr/call.h"
#include "engine/bind/expr/fitted_type.h"
#include "engine/bind/expr/literal.h"
#include "engine/bind/expr/typed.h"
#include "lexer/lexeme.h"

// A set is a bit for each key, and a CUBE has a set for each subset.
enum { MOST_KEYS_IN_SETS = 63, MOST_KEYS_IN_A_CUBE = 16 };

#define NOT_A_KEY SIZE_MAX

static size_t key_index(const Grouping *grouping, const Expr *expr) {
    const size_t *index = expr_map_get(&grouping->key_indexes, expr);
    return index ? *index : NOT_A_KEY;
}

static void add_key(Grouping *grouping, const Expr *expr) {
    if (key_index(grouping, expr) != NOT_A_KEY)
        return;
    Arena *arena = grouping->binder->arena;
    const char *name = expr->kind == EXPR_COLUMN ? expr->column->name : text_to_string(arena, span_text(expr->span));
    expr_map_add(arena, &grouping->key_indexes, expr, MAKE(arena, size_t, grouping->plan.keys.count));
    LIST_PUSH(arena, grouping->plan.keys, (Computed){column_new(arena, name, expr->type), expr});
}

static const Expr *bind_key(const Grouping *grouping, const AstExpr *ast, const AstSelectItemList *selected) {
    const Environment *environment = grouping->binder->environment;
    int64_t position;
    if (literal_is_position(ast, &position) && (environment_flag(environment, "hive.groupby.position.alias") ||
                                                environment_flag(environment, "hive.groupby.orderby.position.alias"))) {
        if (position < 1 || (uint64_t)position > selected->count)
            fail_at(ast->span, ERROR_INVALID, "the select list has no item %lld", (long long)position);
        if (grouping->ast->kind != AST_GROUP_PLAIN)
            binder_require(grouping->binder, BEHAVIOUR_SET_KEYS_SPELLED_FREELY, ast->span);
        ast = selected->items[position - 1].expr;
    }
    ExprContext context = context_in(grouping->rows, "GROUP BY");
    return bind_expr(&context, ast);
}

static uint64_t key_bit(const Grouping *grouping, size_t index) {
    return UINT64_C(1) << (grouping->plan.keys.count - 1 - index);
}

static void require_spelling(const Grouping *grouping, size_t index, Span span) {
    if (!lexer_same_spelling(grouping->binder->arena, grouping->plan.keys.items[index].expr->span, span))
        binder_require(grouping->binder, BEHAVIOUR_SET_KEYS_SPELLED_FREELY, span);
}

static uint64_t bind_set(const Grouping *grouping, AstExprList set, uint64_t no_keys,
                         const AstSelectItemList *selected) {
    uint64_t left_out = no_keys;
    LIST_EACH (ast, set) {
        const Expr *key = bind_key(grouping, *ast, selected);
        size_t index = key_index(grouping, key);
        if (index == NOT_A_KEY)
            fail_at((*ast)->span, ERROR_GROUPING,
                    "this part of a grouping set is not among the keys" HINT "add it after GROUP BY");
        require_spelling(grouping, index, key->span);
        left_out &= ~key_bit(grouping, index);
    }
    return left_out;
}

static void bind_sets(Grouping *grouping, const AstSelectItemList *selected) {
    Arena *arena = grouping->binder->arena;
    const AstGroupBy *ast = grouping->ast;
    AggregatePlan *plan = &grouping->plan;
    size_t most_keys = ast->kind == AST_GROUP_CUBE ? MOST_KEYS_IN_A_CUBE : MOST_KEYS_IN_SETS;
    if (plan->keys.count > most_keys)
        fail_at(ast->span, ERROR_LIMIT, "this grouping takes at most %zu keys", most_keys);
    uint64_t no_keys = (UINT64_C(1) << plan->keys.count) - 1;
    bool has_keys = false;
    LIST_EACH (set, ast->sets) {
        has_keys |= set->count > 0;
        LIST_PUSH(arena, plan->grouping_sets, bind_set(grouping, *set, no_keys, selected));
    }
    if (ast->kind == AST_GROUP_SETS && !has_keys)
        fail_at(ast->span, ERROR_GROUPING, "every grouping set is empty" HINT "for a total alone, leave GROUP BY out");
    if (ast->kind != AST_GROUP_SETS)
        for (uint64_t set = 0; set <= no_keys; set = ast->kind == AST_GROUP_CUBE ? set + 1 : set * 2 + 1)
            LIST_PUSH(arena, plan->grouping_sets, set);
    plan->grouping_id = column_new(arena, "grouping__id", &type_bigint);
}

Grouping *grouping_new(const ExprContext *rows, const AstSelect *select) {
    const AstGroupBy *ast = &select->group_by;
    if (select->is_distinct && ast->span.source)
        binder_require(rows->binder, BEHAVIOUR_DISTINCT_WITH_GROUP_BY, ast->span);
    // GROUP BY () says nothing, and after DISTINCT a HAVING only filters.
    bool is_forced = ast->keys.count || ast->sets.count || (select->having.expr && !select->is_distinct);
    Grouping *grouping =
        MAKE(rows->binder->arena, Grouping, .binder = rows->binder, .rows = rows, .ast = ast, .is_forced = is_forced);
    LIST_EACH (key, ast->keys)
        add_key(grouping, bind_key(grouping, *key, &select->items));
    if (ast->keys.count == 0)
        LIST_EACH (set, ast->sets)
            LIST_EACH (key, *set)
                add_key(grouping, bind_key(grouping, *key, &select->items));
    if (ast->kind != AST_GROUP_PLAIN)
        bind_sets(grouping, &select->items);
    return grouping;
}

const Expr *grouping_aggregate(Grouping *grouping, Span span, const Function *function, ExprList arguments,
                               bool is_distinct) {
    Arena *arena = grouping->binder->arena;
    LIST_EACH (argument, arguments)
        if (grouping->plan.grouping_id && (*argument)->kind == EXPR_COLUMN &&
            key_index(grouping, *argument) != NOT_A_KEY)
            binder_require(grouping->binder, BEHAVIOUR_AGGREGATE_OF_ROLLUP_KEY, span);
    AggregateCall added = {.arguments = arguments, .is_distinct = is_distinct, .span = span};
    added.call = typed_bound_call(grouping->binder, span, function, &added.arguments);
    ExprMap *results = added.is_distinct ? &grouping->distinct_results : &grouping->results;
    const Expr *whole = MAKE(arena, Expr, .kind = EXPR_CALL, .type = added.call->type, .arguments = added.arguments,
                             .call = added.call);
    added.column = expr_map_get(results, whole);
    if (!added.column) {
        added.column = column_new(arena, text_to_string(arena, span_text(span)), added.call->type);
        expr_map_add(arena, results, whole, added.column);
        LIST_PUSH(arena, grouping->plan.calls, added);
    }
    return expr_column(arena, span, added.column);
}

static bool is_spelled_among(const Grouping *grouping, size_t call_count, Span span) {
    for (size_t i = 0; i < call_count; i++)
        if (lexer_same_spelling(grouping->binder->arena, grouping->plan.calls.items[i].span, span))
            return true;
    return false;
}

// In a subquery's WHERE, an aggregate of outer columns alone belongs to the outer query. NULL for any other.
static const Expr *bind_outer_aggregate(const ExprContext *context, const AstExpr *ast, const Function *function) {
    Correlation *correlation = context->binder->surroundings.correlation;
    if (!correlation || !correlation->grouping || ast->call.arguments.count == 0)
        return NULL;
    ExprList arguments = call_aggregate_arguments(context, ast, function);
    LIST_EACH (argument, arguments)
        if (!expr_uses_only(*argument, &correlation->used))
            return NULL;
    size_t known = correlation->grouping->plan.calls.count;
    const Expr *result =
        grouping_aggregate(correlation->grouping, ast->span, function, arguments, ast->call.is_distinct);
    if (!is_spelled_among(correlation->grouping, known, ast->span))
        binder_require(context->binder, BEHAVIOUR_UNSELECTED_OUTER_AGGREGATE, ast->span);
    column_map_put(context->binder->arena, &correlation->used, result->column, result->column);
    return result;
}

const Expr *bind_aggregate_call(const ExprContext *context, const AstExpr *ast, const Function *function) {
    if (context->grouping) {
        ExprContext rows = context_in(context->grouping->rows, "another aggregate");
        ExprList arguments = call_aggregate_arguments(&rows, ast, function);
        const Expr *average = fitted_average(context->grouping, ast->span, function, arguments, ast->call.is_distinct);
        return average ? average
                       : grouping_aggregate(context->grouping, ast->span, function, arguments, ast->call.is_distinct);
    }
    const Expr *outer = bind_outer_aggregate(context, ast, function);
    if (!outer)
        fail_at(ast->span, ERROR_GROUPING,
                "the aggregate %s cannot stand in %s" HINT
                "filter groups with HAVING, or work the aggregate out in a subquery",
                function->name, context->clause);
    return outer;
}

static const Expr *narrowed(Binder *binder, Span span, const Expr *bits, const Type *narrow) {
    return environment_behaves(binder->environment, BEHAVIOUR_GROUPING_ID_IS_NARROW)
               ? typed_cast(binder, span, bits, narrow)
               : bits;
}

const Expr *grouping_id(const ExprContext *context, Span span) {
    if (!context->grouping || !context->grouping->plan.grouping_id)
        fail_at(span, ERROR_GROUPING, "grouping__id needs ROLLUP, CUBE or GROUPING SETS, and cannot come before them");
    const Expr *id = expr_column(context->binder->arena, span, context->grouping->plan.grouping_id);
    return narrowed(context->binder, span, id, &type_int);
}

const Expr *grouping_bits(const ExprContext *context, Span span, ExprList keys) {
    Binder *binder = context->binder;
    const Grouping *grouping = context->grouping;
    const Expr *zero = typed_integer(binder, span, &type_bigint, 0), *bits = zero;
    // Hive finds the call and its keys by their text, and only in the select list and HAVING.
    if (!text_starts_with(span_text(span), TEXT("grouping")))
        binder_require(binder, BEHAVIOUR_GROUPING_IN_CAPITALS, span);
    if (string_equal(context->clause, "ORDER BY"))
        binder_require(binder, BEHAVIOUR_GROUPING_ANYWHERE, span);
    if (keys.count > 1)
        binder_require(binder, BEHAVIOUR_GROUPING_OF_SEVERAL_KEYS, span);
    LIST_EACH (key, keys) {
        size_t index = grouping ? key_index(grouping, *key) : NOT_A_KEY;
        if (index == NOT_A_KEY)
            fail_at((*key)->span, ERROR_GROUPING, "grouping takes only keys of GROUP BY");
        require_spelling(grouping, index, (*key)->span);
        if (!grouping->plan.grouping_id)
            continue;
        const Expr *id = expr_column(binder->arena, span, grouping->plan.grouping_id);
        const Expr *mask = typed_integer(binder, span, &type_bigint, (int64_t)key_bit(grouping, index));
        const Expr *bit = typed_call(binder, span, "div", EXPRS(typed_call(binder, span, "&", EXPRS(id, mask)), mask));
        const Expr *doubled = typed_call(binder, span, "*", EXPRS(bits, typed_integer(binder, span, &type_bigint, 2)));
        bits = typed_call(binder, span, "+", EXPRS(doubled, bit));
    }
    return narrowed(binder, span, bits, &type_tinyint);
}

const Column *grouping_key_named(const Grouping *grouping, const char *name) {
    const IndexList *namesakes = text_map_get(&grouping->rows->scope->by_name, text_of(name));
    const Column *found = NULL;
    for (size_t i = 0; namesakes && namesakes->count > 1 && i < namesakes->count; i++) {
        const ScopeEntry *entry = &grouping->rows->scope->entries.items[namesakes->items[i]];
        Expr read = {.kind = EXPR_COLUMN, .type = entry->column->type, .column = entry->column};
        if (scope_entry_needs_table(entry) || key_index(grouping, &read) == NOT_A_KEY)
            continue;
        if (found)
            return NULL;
        found = entry->column;
    }
    return found;
}

const Expr *grouping_key_spelled(Arena *arena, const Grouping *grouping, const AstExpr *ast) {
    LIST_EACH (key, grouping->plan.keys) {
        const Expr *expr = key->expr;
        bool is_named =
            ast->kind == AST_EXPR_NAME && expr->kind == EXPR_COLUMN && string_equal(expr->column->name, ast->name.text);
        if (is_named || (expr->kind != EXPR_CONSTANT && ast->kind != AST_EXPR_LITERAL &&
                         lexer_same_spelling(arena, expr->span, ast->span)))
            return expr;
    }
    return NULL;
}

static bool is_grouped(const Grouping *grouping) {
    return grouping && (grouping->is_forced || grouping->plan.calls.count);
}

const Plan *grouping_apply(Grouping *grouping, const Plan *input) {
    grouping_check(grouping);
    if (!is_grouped(grouping))
        return input;
    Arena *arena = grouping->binder->arena;
    Span span = grouping->ast->span;
    if (!span.source && grouping->plan.calls.count)
        span = grouping->plan.calls.items[0].span;
    grouping->input_columns = column_map_of(arena, input->columns);
    return plan_aggregate(arena, span, input, grouping->plan);
}

static bool is_qualified(const Expr *column) {
    return column->span.source && memchr(span_text(column->span).data, '.', span_text(column->span).length);
}

// Hive finds a key by its text, unless it can work the expression out from other keys.
static bool is_qualified_like(const Grouping *grouping, const Expr *expr, const Expr *key) {
    if (expr->kind == EXPR_COLUMN)
        return key->kind != EXPR_COLUMN || key_index(grouping, expr) != NOT_A_KEY ||
               is_qualified(expr) == is_qualified(key);
    for (size_t i = 0; i < expr->arguments.count && i < key->arguments.count; i++)
        if (!is_qualified_like(grouping, expr->arguments.items[i], key->arguments.items[i]))
            return false;
    return true;
}

static const Expr *read_key(void *context, const Expr *expr) {
    const Grouping *grouping = context;
    Arena *arena = grouping->binder->arena;
    size_t index = expr->kind == EXPR_CONSTANT ? NOT_A_KEY : key_index(grouping, expr);
    if (index != NOT_A_KEY) {
        const Computed *key = &grouping->plan.keys.items[index];
        if (grouping->binder->expansion_depth == 0 && !is_qualified_like(grouping, expr, key->expr))
            binder_require(grouping->binder, BEHAVIOUR_KEYS_QUALIFIED_FREELY, expr->span);
        return expr_column(arena, expr->span, key->column);
    }
    if (expr->kind == EXPR_COLUMN && column_map_get(&grouping->input_columns, expr->column))
        fail_at(expr->span, ERROR_GROUPING,
                "%s is neither a key of GROUP BY nor inside an aggregate" HINT "add it to GROUP BY, or write max(%s)",
                expr->column->name, expr->column->name);
    return NULL;
}

const Expr *grouping_lift(const Grouping *grouping, const Expr *expr) {
    return expr && is_grouped(grouping) ? expr_replace(grouping->binder->arena, expr, read_key, (void *)grouping)
                                        : expr;
}

ExprList grouping_lift_all(const Grouping *grouping, ExprList exprs) {
    if (!is_grouped(grouping))
        return exprs;
    ExprList lifted = {0};
    LIST_EACH (expr, exprs)
        LIST_PUSH(grouping->binder->arena, lifted, grouping_lift(grouping, *expr));
    return lifted;
}

const Plan *grouping_distinct(Arena *arena, Span span, const Plan *input) {
    AggregatePlan distinct = {0};
    LIST_EACH (column, input->columns)
        LIST_PUSH(arena, distinct.keys,
                  (Computed){arena_copy(arena, *column, sizeof(Column)), expr_column(arena, span, *column)});
    return plan_aggregate(arena, span, input, distinct);
}
