#include "engine/bind/expr/macro.h"

#include "engine/bind/expr/let.h"
#include "engine/bind/expr/typed.h"
#include "engine/functions/registry.h"
#include "parser/parser.h"
#include "values/coercion.h"

// How well an argument suits a parameter.
typedef enum Fit { FIT_BY_CAST, FIT_IMPLICIT, FIT_EXACT } Fit;

const Macro *macro_find(const Environment *environment, const char *name) {
    const char *dot = strrchr(name, '.');
    return text_map_get(&environment->macros, text_of(dot ? dot + 1 : name));
}

const char *macro_java_class(Arena *arena, const Environment *environment, const char *database, const char *name) {
    const TextMap *declared = &environment->java_functions;
    const char *temporary = text_map_get(declared, text_of(name));
    return temporary ? temporary : text_map_get(declared, text_of(string_format(arena, "%s.%s", database, name)));
}

const Function *macro_find_built_in(Arena *arena, const Environment *environment, const char *database,
                                    const char *name) {
    const Function *function = function_find(name);
    const char *java_class = function ? NULL : macro_java_class(arena, environment, database, name);
    return java_class ? function_of_class(java_class) : function;
}

// The worst fit counts first, and then how many are exact.
static size_t score(const Macro *macro, ExprList arguments) {
    Fit worst = FIT_EXACT;
    size_t exact_count = 0;
    for (size_t i = 0; i < arguments.count; i++) {
        const Type *from = arguments.items[i]->type, *to = macro->parameters.items[i].type;
        Fit fit = type_equal(from, to) ? FIT_EXACT : coercion_is_implicit(from, to) ? FIT_IMPLICIT : FIT_BY_CAST;
        worst = fit < worst ? fit : worst;
        exact_count += fit == FIT_EXACT || from->kind == to->kind;
    }
    return worst * (arguments.count + 1) + exact_count;
}

const Macro *macro_choose(const Binder *binder, const AstExpr *call, const Macro *latest, ExprList arguments) {
    const char *name = call->call.name.text;
    bool is_overloaded = latest->is_stand_in ||
                         macro_java_class(binder->arena, binder->environment, binder->surroundings.database, name);
    const Macro *best = NULL;
    for (const Macro *macro = latest; macro; macro = is_overloaded ? macro->earlier : NULL)
        if (macro->parameters.count == arguments.count && (!best || score(macro, arguments) > score(best, arguments)))
            best = macro;
    if (!best)
        fail_at(call->span, ERROR_INVALID, "the macro %s takes %zu arguments, not %zu" HINT "%s", name,
                latest->parameters.count, arguments.count,
                is_overloaded ? "a stand-in may be defined again with other parameters" : "");
    return best;
}

const AstExpr *macro_body(Arena *arena, const Macro *macro, const AstExpr *call) {
    const char *label = string_format(arena, "<macro %s>", call->call.name.text);
    return parse_expression(arena, source_new(arena, label, text_of(macro->body)));
}

const Expr *macro_expand(Binder *binder, const AstExpr *call, const Macro *macro, const AstExpr *body,
                         ExprList arguments) {
    Arena *arena = binder->arena;
    TextMap parameters = {0};
    Let let = {.binder = binder};
    for (size_t i = 0; i < arguments.count; i++) {
        const Field *parameter = &macro->parameters.items[i];
        const Expr *argument = arguments.items[i];
        if (macro->is_ignored[i])
            continue;
        if (!type_equal(argument->type, parameter->type))
            argument = typed_cast(binder, argument->span, argument, parameter->type);
        text_map_put(arena, &parameters, text_of(parameter->name), let_share(&let, argument));
    }
    Surroundings saved = binder_enter_expansion(binder, call->span, binder->surroundings.database);
    ExprContext context = {binder, "a macro", NEW(arena, Scope), .aliases = &parameters};
    Expr *expanded = arena_copy(arena, bind_expr(&context, body), sizeof(Expr));
    expanded->span = call->span;
    binder_leave_expansion(binder, saved);
    return let_finish(&let, expanded);
}
