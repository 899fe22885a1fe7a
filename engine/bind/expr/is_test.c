#include "engine/bind/expr/is_test.h"

#define TESTS "isnull isnotnull istrue isnottrue isfalse isnotfalse"
#define ARITHMETIC "+ - * / % div & | ^" // which takes no boolean, so that there is only one reading
#define PATTERNS "like rlike"            // likewise
#define COMPARISONS "= <> < <= > >= <=> concat between"
#define LISTS "in likeany likeall"

// The NOT of `a NOT LIKE b` and of IS DISTINCT FROM starts where its operand does.
static bool is_infix(const AstExpr *ast) {
    return ast_is_operator(ast, ARITHMETIC " " PATTERNS " " COMPARISONS) ||
           (ast_is_operator(ast, "not") && ast->call.arguments.items[0]->span.start == ast->span.start);
}

// The operator whose last operand is the test that the expression ends in, or NULL.
static const AstExpr *operator_before_test(const AstExpr *ast) {
    while (is_infix(ast)) {
        const AstExpr *last = LIST_LAST(ast->call.arguments);
        if (last->is_parenthesized)
            return NULL;
        if (ast_is_operator(last, TESTS))
            return ast;
        ast = last;
    }
    return NULL;
}

static AstExpr *with_last(Arena *arena, const AstExpr *ast, AstExpr *last) {
    AstExpr *copy = arena_copy(arena, ast, sizeof *ast);
    copy->call.arguments = (AstExprList){0};
    for (size_t i = 0; i + 1 < ast->call.arguments.count; i++)
        LIST_PUSH(arena, copy->call.arguments, ast->call.arguments.items[i]);
    LIST_PUSH(arena, copy->call.arguments, last);
    return copy;
}

static AstExpr *without_test(Arena *arena, const AstExpr *ast) {
    AstExpr *last = LIST_LAST(ast->call.arguments);
    if (ast_is_operator(ast, TESTS))
        return last;
    AstExpr *rest = with_last(arena, ast, without_test(arena, last));
    rest->span.end = LIST_LAST(rest->call.arguments)->span.end;
    return rest;
}

static void check_earlier_operands(const Binder *binder, const AstExpr *call) {
    size_t count = is_infix(call) ? call->call.arguments.count - 1 : ast_is_operator(call, LISTS);
    for (size_t i = 0; i < count; i++) {
        const AstExpr *operand = call->call.arguments.items[i];
        if (!operand->is_parenthesized && (ast_is_operator(operand, TESTS) || operator_before_test(operand)))
            binder_require(binder, BEHAVIOUR_OPERATOR_AFTER_IS, call->span);
    }
}

static bool tests_whole(const Behaviours *behaviours, const AstExpr *infix, Span span) {
    if (ast_is_operator(infix, ARITHMETIC))
        return behaves(behaviours, BEHAVIOUR_IS_TESTS_ARITHMETIC);
    if (ast_is_operator(infix, PATTERNS))
        return behaves(behaviours, BEHAVIOUR_IS_TESTS_PREDICATES);
    return behaves_at(behaviours, BEHAVIOUR_IS_TESTS_COMPARISONS, span);
}

const AstExpr *is_test_widen(const Binder *binder, const AstExpr *call) {
    check_earlier_operands(binder, call);
    const AstExpr *inner = operator_before_test(call);
    if (!inner || !tests_whole(&binder->environment->behaviours, inner, call->span))
        return call;
    AstExpr *test = with_last(binder->arena, LIST_LAST(inner->call.arguments), without_test(binder->arena, call));
    test->span = call->span;
    return test;
}
