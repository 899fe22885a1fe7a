#include "engine/bind/expr/map_access.h"

#include "common/word_set.h"
#include "engine/bind/expr/typed.h"
#include "storage/formats/format.h"
#include "values/map_order.h"

static Value copy(Invocation *invocation, const Value *arguments) {
    return map_order_apply(invocation->arena, MAP_ORDER_HADOOP_TEXT, invocation->call->type, arguments[0]);
}

static const Function hash_order = {"hash_order", .signature = "any value -> type of value", .row = copy};

static const Expr *read_copy(void *context, const Expr *expr) {
    Binder *binder = context;
    if (expr_takes_item(expr) && expr->arguments.items[0]->kind == EXPR_COLUMN && !type_holds(expr->type, TYPE_MAP))
        return expr; // whatever the order
    bool is_hashed = expr->kind == EXPR_COLUMN && type_holds(expr->type, TYPE_MAP) &&
                     behaves_at(&binder->environment->behaviours, BEHAVIOUR_COPIED_MAPS_ARE_HASHED, expr->span);
    return is_hashed ? typed_function(binder, expr->span, &hash_order, EXPRS(expr)) : NULL;
}

const Expr *map_access_copied(Binder *binder, const Expr *expr) {
    return expr_replace(binder->arena, expr, read_copy, binder);
}

static bool hands_on_parts(const Call *call) {
    return word_set_has("map_keys map_values explode posexplode inline", text_of(call->function->name));
}

static bool is_unparsed(const Plan *rows, const Expr *expr);

static bool is_unparsed_column(const Plan *rows, const Expr *expr) {
    const Column *column = expr->column;
    if (rows->kind == PLAN_SCAN) {
        for (size_t i = 0; i < rows->scan.read.count; i++)
            if (rows->scan.read.items[i] == column)
                return rows->scan.indexes.items[i] < rows->scan.table->columns.count &&
                       format_of(rows->scan.table).format == &delimited_format;
        return false;
    }
    if (rows->kind == PLAN_PROJECT) {
        LIST_EACH (computed, rows->project.computed)
            if (computed->column == column)
                return is_unparsed(rows->inputs.items[0], computed->expr);
    } else if (rows->kind == PLAN_GENERATE) {
        const GeneratePlan *generate = &rows->generate;
        for (size_t i = string_equal(generate->call->function->name, "posexplode"); i < generate->made.count; i++)
            if (generate->made.items[i] == column)
                return hands_on_parts(generate->call) &&
                       is_unparsed(rows->inputs.items[0], generate->arguments.items[0]);
    } else if (rows->kind != PLAN_FILTER && rows->kind != PLAN_NAMED) {
        return false;
    }
    return is_unparsed(rows->inputs.items[0], expr);
}

// Whether it is a piece of a line of delimited text, which no function or shuffle has yet made a value of.
static bool is_unparsed(const Plan *rows, const Expr *expr) {
    if (expr->kind == EXPR_FIELD || expr_takes_item(expr) || (expr->kind == EXPR_CALL && hands_on_parts(expr->call)))
        return is_unparsed(rows, expr->arguments.items[0]);
    return expr->kind == EXPR_COLUMN && is_unparsed_column(rows, expr);
}

typedef struct Reading {
    Binder *binder;
    const Plan *rows;
} Reading;

static const Expr *miss_unparsed_key(void *context, const Expr *expr) {
    const Reading *reading = context;
    if (!expr_takes_item(expr) || expr->arguments.items[0]->type->kind != TYPE_MAP ||
        !is_unparsed(reading->rows, expr->arguments.items[1]) || !is_unparsed(reading->rows, expr->arguments.items[0]))
        return NULL;
    const Environment *environment = reading->binder->environment;
    warn_at(environment->reporter, expr->span, "unparsed-map-key",
            "Hive gives NULL where a map and its key both come straight from a text table" DETAIL
            "only a vectorised job of Hive 3.1 or 4 finds the key" HINT
            "write m[concat(k)] for a string key, or store the table as ORC");
    return environment_behaves(environment, BEHAVIOUR_UNPARSED_MAP_KEYS)
               ? NULL
               : typed_null(reading->binder, expr->span, expr->type);
}

const Expr *map_access(Binder *binder, const Plan *rows, const Expr *expr) {
    if (!expr)
        return NULL;
    for (const Plan *step = rows; step->inputs.count && step->kind != PLAN_NAMED; step = step->inputs.items[0])
        if (step->kind == PLAN_JOIN || step->kind == PLAN_WINDOW || step->kind == PLAN_AGGREGATE)
            return map_access_copied(binder, expr);
    return expr_replace(binder->arena, expr, miss_unparsed_key, &(Reading){binder, rows});
}
