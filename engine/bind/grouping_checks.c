// The groupings that are sound, but for which Hive cannot make a plan.
#include "engine/bind/grouping.h"
#include "lexer/lexeme.h"
#include "values/number_text.h"

static void refuse_second_distinct(const Grouping *grouping) {
    size_t count = 0;
    LIST_EACH (call, grouping->plan.calls)
        if (call->is_distinct && ++count > 1)
            fail_at(call->span, ERROR_INVALID,
                    "Hive allows one DISTINCT aggregate under hive.groupby.skewindata" HINT
                    "set it to false for this query");
}

static const Expr *without_conversion(const Expr *expr) {
    return expr->kind == EXPR_CAST && expr->is_implicit ? expr->arguments.items[0] : expr;
}

static bool is_distinct_argument(const Grouping *grouping, size_t call_count, const Expr *expr) {
    for (size_t i = 0; i < call_count; i++) {
        const AggregateCall *call = &grouping->plan.calls.items[i];
        LIST_EACH (argument, call->arguments)
            if (call->is_distinct && expr_equal(without_conversion(*argument), expr))
                return true;
    }
    return false;
}

void grouping_check_having(const Grouping *grouping, size_t selected_calls) {
    // Below another aggregation, Calcite often moves the call into the select list.
    if (grouping->is_forced || grouping->plan.calls.count)
        grouping->binder->unselected_distinct = (Span){0};
    for (size_t i = selected_calls; grouping->plan.keys.count && i < grouping->plan.calls.count; i++) {
        const AggregateCall *call = &grouping->plan.calls.items[i];
        LIST_EACH (argument, call->arguments) {
            const Expr *given = without_conversion(*argument);
            if (call->is_distinct && !expr_map_get(&grouping->key_indexes, given) &&
                !is_distinct_argument(grouping, selected_calls, given))
                grouping->binder->unselected_distinct = call->span;
        }
    }
}

// Hive makes the sets' rows before the shuffle, or for many sets in a job of their own.
static void check_sets(const Grouping *grouping) {
    const Environment *environment = grouping->binder->environment;
    if (!environment_flag(environment, "hive.map.aggr"))
        fail_at(grouping->ast->span, ERROR_INVALID,
                "Hive needs hive.map.aggr for ROLLUP, CUBE and GROUPING SETS" HINT "set it to true for this query");
    bool needs_one_job = environment_flag(environment, "hive.groupby.skewindata");
    LIST_EACH (call, grouping->plan.calls)
        needs_one_job |= call->is_distinct;
    int64_t most = 0;
    number_parse_integer(text_of(environment_setting(environment, "hive.new.job.grouping.set.cardinality")), &most);
    if (needs_one_job && (int64_t)grouping->plan.grouping_sets.count > most)
        binder_require(grouping->binder, BEHAVIOUR_DISTINCT_OVER_MANY_SETS, grouping->ast->span);
}

// What Hive shuffles the rows by.
static ExprList shuffle_keys(const Grouping *grouping) {
    Arena *arena = grouping->binder->arena;
    ExprList keys = {0};
    LIST_EACH (key, grouping->plan.keys)
        LIST_PUSH(arena, keys, key->expr);
    LIST_EACH (call, grouping->plan.calls)
        if (call->is_distinct)
            LIST_PUSH_ALL(arena, keys, call->arguments);
    return keys;
}

static bool are_spelled_among(Arena *arena, ExprList exprs, ExprList others) {
    LIST_EACH (expr, exprs) {
        bool is_found = false;
        LIST_EACH (other, others)
            is_found = is_found || lexer_same_spelling(arena, (*expr)->span, (*other)->span);
        if (!is_found)
            return false;
    }
    return true;
}

// The inserts from one FROM share a shuffle if they can, and that one cannot make the sets' rows.
static void check_shared_shuffle(const Grouping *grouping) {
    Binder *binder = grouping->binder;
    LIST_EACH (earlier, binder->output_groupings) {
        const Grouping *with_sets = grouping->plan.grouping_sets.count ? grouping : *earlier;
        if (!with_sets->plan.grouping_sets.count || grouping->plan.keys.count != (*earlier)->plan.keys.count)
            continue;
        ExprList ours = shuffle_keys(grouping), theirs = shuffle_keys(*earlier);
        if (are_spelled_among(binder->arena, ours, theirs) && are_spelled_among(binder->arena, theirs, ours))
            binder_require(binder, BEHAVIOUR_SETS_IN_SHARED_GROUPING, with_sets->ast->span);
    }
}

// Those with no keys share one too, and are all totals if the first is.
static void check_plain_insert(const Grouping *grouping) {
    LIST_EACH (earlier, grouping->binder->output_groupings) {
        if (shuffle_keys(*earlier).count)
            continue;
        if ((*earlier)->plan.calls.count)
            binder_require(grouping->binder, BEHAVIOUR_PLAIN_INSERT_AFTER_TOTAL, grouping->rows->select->items_span);
        return;
    }
}

void grouping_check(const Grouping *grouping) {
    Binder *binder = grouping->binder;
    const AstTableRef *from = grouping->rows->select->from;
    if (environment_flag(binder->environment, "hive.groupby.skewindata")) {
        refuse_second_distinct(grouping);
    } else if (from && from == binder->shared_source && !grouping->rows->select->is_distinct) {
        check_shared_shuffle(grouping);
        if (!grouping->plan.keys.count && !grouping->plan.calls.count)
            check_plain_insert(grouping);
        LIST_PUSH(binder->arena, binder->output_groupings, grouping);
    }
    if (grouping->plan.grouping_sets.count)
        check_sets(grouping);
}

void grouping_check_alias(const Grouping *grouping, const AstName *name, const Expr *aliased) {
    const AstSelect *select = grouping->rows->select;
    const size_t *key = expr_map_get(&grouping->key_indexes, aliased);
    if (select->is_distinct || (key && lexer_same_spelling(grouping->binder->arena,
                                                           grouping->plan.keys.items[*key].expr->span, aliased->span)))
        return;
    LIST_EACH (item, select->items) {
        if (!item->aliases.count || !string_equal(item->aliases.items[0].text, name->text))
            continue;
        const Function *function = item->expr->kind == AST_EXPR_CALL ? function_find(item->expr->call.name.text) : NULL;
        if (!function || (function->kind != FUNCTION_AGGREGATE && function->kind != FUNCTION_WINDOW))
            binder_require(grouping->binder, BEHAVIOUR_COMPUTED_ALIAS_IN_HAVING, name->span);
    }
}
