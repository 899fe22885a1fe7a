#include "engine/bind/expr/syntax_form.h"

#include "engine/bind/expr/membership.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/grouping.h"

static void check_conditions(const ExprContext *context, Text word, ExprList conditions) {
    LIST_EACH (condition, conditions)
        typed_check_bare_null(context->binder, word, *condition);
}

static const Expr *bind_and(const ExprContext *context, Span span, ExprList arguments) {
    check_conditions(context, TEXT("and(void)"), arguments);
    return typed_logic(context->binder, span, EXPR_AND, arguments);
}

static const Expr *bind_or(const ExprContext *context, Span span, ExprList arguments) {
    check_conditions(context, TEXT("or(void)"), arguments);
    return typed_logic(context->binder, span, EXPR_OR, arguments);
}

static const Expr *bind_if(const ExprContext *context, Span span, ExprList arguments) {
    return typed_case(context->binder, span, arguments);
}

static const Expr *bind_when(const ExprContext *context, Span span, ExprList arguments) {
    for (size_t i = 0; i + 1 < arguments.count; i += 2)
        typed_check_bare_null(context->binder, TEXT("when(void)"), arguments.items[i]);
    return typed_case(context->binder, span, arguments);
}

static const Expr *bind_coalesce(const ExprContext *context, Span span, ExprList arguments) {
    return typed_coalesce(context->binder, span, arguments);
}

static const Expr *bind_nvl(const ExprContext *context, Span span, ExprList arguments) {
    return typed_nvl(context->binder, span, arguments);
}

static const Expr *bind_simple_case(const ExprContext *context, Span span, ExprList arguments) {
    return membership_case(context->binder, span, arguments);
}

// Unlike in a chain of LIKEs, one NULL pattern makes the answer NULL.
static const Expr *bind_likes(Binder *binder, Span span, ExprKind logic, ExprList arguments) {
    LIST_EACH (argument, arguments)
        if (!type_is_string((*argument)->type) && (*argument)->type->kind != TYPE_VOID)
            binder_require(binder, BEHAVIOUR_LIKE_ANY_OF_NUMBERS, (*argument)->span);
    ExprList matches = {0}, branches = {0};
    for (size_t i = 1; i < arguments.count; i++) {
        const Expr *subject = binder_reuse(binder, span, arguments.items[0]), *pattern = arguments.items[i];
        LIST_PUSH(binder->arena, matches, typed_call(binder, span, "like", EXPRS(subject, pattern)));
        if (pattern->kind != EXPR_CONSTANT || pattern->constant.is_null) {
            LIST_PUSH(binder->arena, branches,
                      typed_call(binder, span, "isnull", EXPRS(binder_reuse(binder, span, pattern))));
            LIST_PUSH(binder->arena, branches, typed_null(binder, span, &type_boolean));
        }
    }
    LIST_PUSH(binder->arena, branches, typed_logic(binder, span, logic, matches));
    return branches.count == 1 ? branches.items[0] : typed_case(binder, span, branches);
}

static const Expr *bind_like_any(const ExprContext *context, Span span, ExprList arguments) {
    return bind_likes(context->binder, span, EXPR_OR, arguments);
}

static const Expr *bind_like_all(const ExprContext *context, Span span, ExprList arguments) {
    return bind_likes(context->binder, span, EXPR_AND, arguments);
}

static const struct Form {
    size_t fewest, most; // arguments
    const Expr *(*bind)(const ExprContext *context, Span span, ExprList arguments);
} forms[] = {
    [OPERATOR_AND] = {2, SIZE_MAX, bind_and},
    [OPERATOR_OR] = {2, SIZE_MAX, bind_or},
    [OPERATOR_IF] = {3, 3, bind_if},
    [OPERATOR_WHEN] = {2, SIZE_MAX, bind_when},
    [OPERATOR_CASE] = {3, SIZE_MAX, bind_simple_case},
    [OPERATOR_COALESCE] = {0, SIZE_MAX, bind_coalesce},
    [OPERATOR_NVL] = {1, SIZE_MAX, bind_nvl},
    [OPERATOR_LIKE_ANY] = {2, SIZE_MAX, bind_like_any},
    [OPERATOR_LIKE_ALL] = {2, SIZE_MAX, bind_like_all},
    [OPERATOR_GROUPING] = {1, SIZE_MAX, grouping_bits},
};

const Expr *bind_syntax_form(const ExprContext *context, Span span, const Function *function, ExprList arguments) {
    const struct Form *form = &forms[function->op];
    if (arguments.count >= form->fewest && arguments.count <= form->most)
        return form->bind(context, span, arguments);
    fail_at(span, ERROR_INVALID, "%s cannot take %zu arguments" HINT "DESCRIBE FUNCTION %s shows its form",
            function->name, arguments.count, function->name);
}
