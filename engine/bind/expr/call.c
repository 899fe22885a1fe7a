#include "engine/bind/expr/call.h"

#include "common/suggest.h"
#include "engine/bind/calcite.h"
#include "engine/bind/expr/hypothetical.h"
#include "engine/bind/expr/macro.h"
#include "engine/bind/expr/membership.h"
#include "engine/bind/expr/null_safe.h"
#include "engine/bind/expr/syntax_form.h"
#include "engine/bind/expr/typed.h"
#include "engine/bind/expr/window.h"
#include "engine/bind/grouping.h"
#include "engine/functions/registry.h"

static const Function *find_built_in(const Binder *binder, const char *name) {
    return macro_find_built_in(binder->arena, binder->environment, binder->surroundings.database, name);
}

const Function *call_function(const Binder *binder, const AstName *name) {
    behaviour_require_word(&binder->environment->behaviours, ROW_FUNCTIONS, text_of(name->text), name->span);
    const Function *function = find_built_in(binder, name->text);
    if (function)
        return function;
    if (macro_java_class(binder->arena, binder->environment, binder->surroundings.database, name->text))
        fail_at(
            name->span, ERROR_UNSUPPORTED,
            "%s is a Java function, which skep cannot run" HINT
            "a macro of the same name stands in for it: put CREATE TEMPORARY MACRO in a file, and give that with -i",
            name->text);
    const char *reason = function_why_absent(name->text);
    if (reason)
        fail_at(name->span, ERROR_UNSUPPORTED, "skep has no function %s: %s", name->text, reason);
    fail_at(name->span, ERROR_NO_FUNCTION, "no function named %s" HINT "%s", name->text,
            suggest_hint(binder->arena, name->text, function_names(binder->arena),
                         "if it is one of your own, a macro of the same name, given with -i, stands in for it"));
}

static const Macro *find_macro(const Environment *environment, const AstCall *call) {
    return call->is_operator ? NULL : macro_find(environment, call->name.text);
}

bool call_makes_rows(const Binder *binder, const AstExpr *ast) {
    if (ast->kind != AST_EXPR_CALL)
        return false;
    const Macro *macro = find_macro(binder->environment, &ast->call);
    const Function *function = find_built_in(binder, ast->call.name.text);
    return macro ? macro->makes_rows : function && function->kind == FUNCTION_TABLE;
}

// In `f(*)`, they are all the columns.
static ExprList bind_arguments(const ExprContext *context, const AstCall *call) {
    if (!call->is_star)
        return bind_exprs(context, call->arguments);
    AstExpr *star = MAKE(context->binder->arena, AstExpr, .kind = AST_EXPR_STAR);
    return bind_exprs(context, (AstExprList){.items = &star, .count = 1});
}

const Call *call_bind_table_function(const ExprContext *context, const AstExpr *ast, ExprList *arguments) {
    Binder *binder = context->binder;
    *arguments = bind_arguments(context, &ast->call);
    const Macro *macro = find_macro(binder->environment, &ast->call);
    if (!macro)
        return typed_bound_call(binder, ast->span, find_built_in(binder, ast->call.name.text), arguments);
    macro = macro_choose(binder, ast, macro, *arguments);
    if (!macro->makes_rows)
        fail_at(ast->span, ERROR_INVALID, "with these arguments, %s is no table function", ast->call.name.text);
    const AstExpr *body = macro_body(binder->arena, macro, ast);
    ExprList outer = *arguments;
    *arguments = (ExprList){0};
    LIST_EACH (argument, body->call.arguments)
        LIST_PUSH(binder->arena, *arguments, macro_expand(binder, ast, macro, *argument, outer));
    return typed_bound_call(binder, ast->span, function_find(body->call.name.text), arguments);
}

ExprList call_aggregate_arguments(const ExprContext *context, const AstExpr *ast, const Function *function) {
    const AstCall *call = &ast->call;
    LIST_EACH (argument, call->arguments)
        if ((*argument)->kind == AST_EXPR_STAR)
            fail_at((*argument)->span, ERROR_INVALID, "%s cannot take this star" HINT "name the columns",
                    call->name.text);
    if (function->op == OPERATOR_COUNT) {
        if (call->arguments.count > 1 && !call->is_distinct)
            fail_at(ast->span, ERROR_INVALID, "count takes several arguments only with DISTINCT");
        if (call->arguments.count == 0 && !call->is_star)
            fail_at(ast->span, ERROR_INVALID, "count needs an argument" HINT "count(*) counts the rows");
    }
    ExprList arguments = bind_exprs(context, call->arguments);
    LIST_EACH (key, call->within_group) {
        LIST_PUSH(context->binder->arena, arguments, bind_expr(context, key->expr));
        LIST_PUSH(context->binder->arena, arguments, typed_boolean(context->binder, key->span, key->is_descending));
    }
    return arguments;
}

static ExprList scalar_arguments(const ExprContext *context, const AstExpr *ast) {
    const AstCall *call = &ast->call;
    if (call->is_distinct || call->over || call->within_group.count)
        fail_at(ast->span, ERROR_INVALID,
                "%s is not an aggregate or a window function" HINT "it takes no DISTINCT, OVER or WITHIN GROUP",
                call->name.text);
    return bind_arguments(context, call);
}

// `int(x)` is `cast(x as int)`, for the types that take no parameters.
static const Type *type_named_by(Arena *arena, const AstCall *call) {
    const Type *type = function_find(call->name.text) ? NULL : type_parse(arena, text_of(call->name.text));
    return type && call->arguments.count == 1 && type->kind != TYPE_VOID && type->kind != TYPE_DECIMAL ? type : NULL;
}

static _Noreturn void fail_on_rows(const AstExpr *ast) {
    fail_at(ast->span, ERROR_INVALID,
            "%s makes rows, so it must be the whole select list" HINT
            "to keep other columns, write FROM t LATERAL VIEW %s(...) v AS name",
            ast->call.name.text, ast->call.name.text);
}

static const Expr *bind_macro(Binder *binder, const AstExpr *ast, const Macro *latest, ExprList arguments) {
    const Macro *macro = macro_choose(binder, ast, latest, arguments);
    if (macro->makes_rows)
        fail_on_rows(ast);
    return macro_expand(binder, ast, macro, macro_body(binder->arena, macro, ast), arguments);
}

static const Expr *bind_scalar(const ExprContext *context, Span span, const Function *function, ExprList arguments) {
    Binder *binder = context->binder;
    if (function->op == OPERATOR_NULL_SAFE_EQUAL)
        calcite_hinder(binder, BEHAVIOUR_CALCITE_WITH_LATERAL_VIEW);
    if (function->op == OPERATOR_NULL_SAFE_EQUAL && !string_equal(context->clause, "ON"))
        return null_safe_equal(binder, span, function, arguments);
    if (function->op == OPERATOR_IN)
        return membership_in(binder, span, function, arguments);
    if (function->op == OPERATOR_NOT && arguments.count == 1) {
        typed_check_bare_null(binder, TEXT("not(void)"), arguments.items[0]);
        return typed_function(binder, span, function, EXPRS(typed_operand_truth(binder, arguments.items[0], "NOT")));
    }
    return typed_function(binder, span, function, arguments);
}

const Expr *bind_call(const ExprContext *context, const AstExpr *ast) {
    Binder *binder = context->binder;
    const AstCall *call = &ast->call;
    const Macro *macro = find_macro(binder->environment, call);
    if (macro)
        return bind_macro(binder, ast, macro, scalar_arguments(context, ast));
    const Type *type = type_named_by(binder->arena, call);
    if (type)
        return typed_cast(binder, ast->span, scalar_arguments(context, ast).items[0], type);
    const Function *function = call_function(binder, &call->name);
    switch (function->kind) {
    case FUNCTION_SCALAR: return bind_scalar(context, ast->span, function, scalar_arguments(context, ast));
    case FUNCTION_SYNTAX: return bind_syntax_form(context, ast->span, function, scalar_arguments(context, ast));
    case FUNCTION_AGGREGATE:
        return call->over ? bind_window_call(context, ast, function) : bind_aggregate_call(context, ast, function);
    case FUNCTION_WINDOW:
        return (is_hypothetical_rank(binder, ast, function) ? bind_hypothetical_rank : bind_window_call)(context, ast,
                                                                                                         function);
    case FUNCTION_TABLE: break;
    }
    fail_on_rows(ast);
}
