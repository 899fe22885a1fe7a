#include "engine/bind/expr/copied_maps.h"

#include "engine/bind/expr/typed.h"
#include "values/map_order.h"

static Value copy(Invocation *invocation, const Value *arguments) {
    return map_order_apply(invocation->arena, MAP_ORDER_HADOOP_TEXT, invocation->call->type, arguments[0]);
}

static const Function hash_order = {"hash_order", .signature = "any value -> type of value", .row = copy};

static const Expr *read_copy(void *context, const Expr *expr) {
    Binder *binder = context;
    bool looks_up_key = expr->kind == EXPR_CALL && expr->call->function->takes_apart == TAKES_ITEM &&
                        expr->arguments.items[0]->kind == EXPR_COLUMN && !type_holds(expr->type, TYPE_MAP);
    if (looks_up_key)
        return expr;
    bool is_hashed = expr->kind == EXPR_COLUMN && type_holds(expr->type, TYPE_MAP) &&
                     behaves_at(&binder->environment->behaviours, BEHAVIOUR_COPIED_MAPS_ARE_HASHED, expr->span);
    return is_hashed ? typed_function(binder, expr->span, &hash_order, EXPRS(expr)) : NULL;
}

const Expr *copied_maps_read(Binder *binder, const Expr *expr) {
    return expr_replace(binder->arena, expr, read_copy, binder);
}

const Expr *copied_maps_read_after(Binder *binder, const Plan *rows, const Expr *expr) {
    for (; rows->inputs.count && rows->kind != PLAN_NAMED; rows = rows->inputs.items[0])
        if (rows->kind == PLAN_JOIN || rows->kind == PLAN_WINDOW || rows->kind == PLAN_AGGREGATE)
            return copied_maps_read(binder, expr);
    return expr;
}
