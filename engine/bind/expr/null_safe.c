#include "engine/bind/expr/null_safe.h"

#include "engine/bind/expr/let.h"
#include "engine/bind/expr/typed.h"

// Whether the text at `side` is converted too late to count as NULL, and may fail to be.
static bool converts_late(const Call *call, ExprList converted, size_t side) {
    const Argument *text = &call->arguments[side], *other = &call->arguments[1 - side];
    const Expr *result = converted.items[side];
    if (!type_is_string(text->given) || type_is_string(result->type) ||
        (result->kind == EXPR_CONSTANT && !result->constant.is_null))
        return false;
    if (text->constant && other->is_column && other->given->kind == TYPE_DECIMAL)
        return !call_behaves(call, BEHAVIOUR_TEXT_BESIDE_DECIMAL_IS_EXACT);
    return other->given->kind == TYPE_BOOLEAN || !call_behaves(call, BEHAVIOUR_NULL_SAFE_CONVERTS_FIRST);
}

static const Expr *is_null(Binder *binder, Span span, const Expr *expr) {
    return typed_call(binder, span, "isnull", EXPRS(binder_reuse(binder, span, expr)));
}

const Expr *null_safe_equal(Binder *binder, Span span, const Function *function, ExprList arguments) {
    ExprList converted = arguments;
    const Call *call = typed_bound_call(binder, span, function, &converted);
    if (!converts_late(call, converted, 0) && !converts_late(call, converted, 1))
        return typed_function(binder, span, function, arguments);
    Let let = {.binder = binder};
    const Expr *a = let_share(&let, arguments.items[0]), *b = let_share(&let, arguments.items[1]);
    ExprList branches = EXPRS(is_null(binder, span, a), is_null(binder, span, b), is_null(binder, span, b),
                              typed_boolean(binder, span, false), typed_call(binder, span, "=", EXPRS(a, b)));
    return let_finish(&let, typed_case(binder, span, branches));
}
