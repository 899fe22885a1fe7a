#include "engine/bind/fetched.h"

#include "common/word_set.h"
#include "storage/formats/format.h"
#include "values/decimal.h"

#define FETCH_SETTING "hive.fetch.task.conversion"

// The table or the constants that Hive reads with no job; NULL if it runs one.
static const Plan *fetched_source(const Binder *binder, const Plan *plan) {
    if (binder->shuffles || word_is(environment_setting(binder->environment, FETCH_SETTING), "none"))
        return NULL;
    while (plan->kind == PLAN_FILTER || plan->kind == PLAN_PROJECT || plan->kind == PLAN_LIMIT ||
           plan->kind == PLAN_NAMED || plan->kind == PLAN_GENERATE ||
           (plan->kind == PLAN_SORT && plan->sort.dropped.count))
        plan = plan->inputs.items[0];
    return plan->kind == PLAN_SCAN || plan->kind == PLAN_VALUES ? plan : NULL;
}

// NULL if it is the expression's own.
static const Type *printed_type(const Binder *binder, const Expr *expr) {
    if (expr->type->kind == TYPE_CHAR && (expr_operator(expr) == OPERATOR_CONCAT ||
                                          (expr->kind == EXPR_CALL && expr->call->flags & FUNCTION_IDEMPOTENT)))
        return &type_string;
    if (expr->kind != EXPR_CONSTANT || expr->type->kind != TYPE_DECIMAL || expr->constant.is_null ||
        environment_behaves(binder->environment, BEHAVIOUR_CONSTANT_DECIMALS_KEEP_ZEROS))
        return NULL;
    const Type *type = decimal_type_of_value(binder->arena, decimal_trim(decimal_of(expr->constant.wide, expr->type)));
    return type->scale == expr->type->scale ? NULL : type;
}

static void find_printed_types(const Binder *binder, ColumnMap *types, const Plan *plan) {
    LIST_EACH (input, plan->inputs)
        find_printed_types(binder, types, *input);
    if (plan->kind != PLAN_PROJECT)
        return;
    LIST_EACH (computed, plan->project.computed) {
        const Expr *expr = computed->expr;
        const Type *type = expr->kind == EXPR_COLUMN ? column_map_get(types, expr->column) : printed_type(binder, expr);
        if (type)
            column_map_put(binder->arena, types, computed->column, type);
    }
}

const Type *const *fetched_types(const Binder *binder, const Plan *query) {
    const Plan *source = fetched_source(binder, query);
    bool fetches_only_columns = word_is(environment_setting(binder->environment, FETCH_SETTING), "minimal");
    if (!source || (source->kind == PLAN_SCAN && fetches_only_columns))
        return NULL;
    ColumnMap found = {0};
    find_printed_types(binder, &found, query);
    const Type **types = NEW_ARRAY(binder->arena, const Type *, query->columns.count);
    bool differs = false;
    for (size_t i = 0; i < query->columns.count; i++) {
        const Type *printed = column_map_get(&found, query->columns.items[i]);
        types[i] = printed ? printed : query->columns.items[i]->type;
        differs |= printed != NULL;
    }
    return differs ? types : NULL;
}

bool fetched_shows_spelling(const Binder *binder, const Plan *query) {
    const Plan *source = fetched_source(binder, query);
    return source && source->kind == PLAN_SCAN && fields_hold(source->scan.table->columns, TYPE_STRUCT) &&
           format_of(source->scan.table).format->keeps_spelling;
}

bool fetched_through_text(const Binder *binder, const Plan *query) {
    bool is_nested = false;
    LIST_EACH (column, query->columns)
        is_nested |= type_is_nested((*column)->type);
    return is_nested && !fetched_source(binder, query) &&
           !environment_behaves(binder->environment, BEHAVIOUR_WHOLE_VALUES_IN_TEXT);
}
