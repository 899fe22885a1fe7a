#include "engine/bind/expr/fitted_type.h"

#include "engine/bind/calcite.h"
#include "engine/bind/expr/typed.h"
#include "values/decimal.h"

// Whether the statement keeps what this behaviour brings.
static bool lasts(const Binder *binder, Behaviour behaviour) {
    if (binder->view_source)
        return behaviour == BEHAVIOUR_NEW_COLUMNS_FIT_DECIMAL_BRANCHES;
    return binder->makes_columns || (binder->inserts && behaviour == BEHAVIOUR_NEW_COLUMNS_DIVIDE_AVERAGES);
}

static bool calcite_behaves(const Binder *binder, Behaviour behaviour, Span span) {
    return lasts(binder, behaviour) && calcite_plans(binder) &&
           behaves_at(&binder->environment->behaviours, behaviour, span);
}

// A BIGINT stays where values could change with it.
static ExprList without_suffixes(Binder *binder, ExprList given, bool narrows) {
    ExprList fitted = {0};
    LIST_EACH (each, given) {
        const Expr *expr = *each;
        bool is_int = expr->has_suffix && expr->constant.integer == (int32_t)expr->constant.integer &&
                      (narrows || expr->type->kind != TYPE_BIGINT) &&
                      calcite_behaves(binder, BEHAVIOUR_NEW_COLUMNS_DROP_SUFFIXES, expr->span);
        LIST_PUSH(binder->arena, fitted, is_int ? typed_conversion(binder, expr, &type_int) : expr);
    }
    return fitted;
}

static bool are_constants(ExprList exprs) {
    LIST_EACH (expr, exprs)
        if ((*expr)->kind != EXPR_CONSTANT)
            return false;
    return true;
}

// Arithmetic goes by the types that its operands had at first, but for a sum of decimals.
static ExprList as_operands(Binder *binder, const Function *function, ExprList given) {
    bool is_sum = function->op == OPERATOR_ADD || function->op == OPERATOR_SUBTRACT;
    if (!is_sum && function->op != OPERATOR_MULTIPLY && function->op != OPERATOR_DIVIDE)
        return given;
    ExprList operands = {0};
    LIST_EACH (each, given) {
        bool goes_back = (*each)->is_fitted && !(is_sum && (*each)->type->kind == TYPE_DECIMAL);
        LIST_PUSH(binder->arena, operands, goes_back ? (*each)->arguments.items[0] : *each);
    }
    return operands;
}

ExprList fitted_arguments(Binder *binder, const Function *function, ExprList arguments) {
    bool holds = function->flags & FUNCTION_HOLDS_ARGUMENTS;
    if (!binder->makes_columns || (!holds && are_constants(arguments)))
        return arguments;
    return without_suffixes(binder, as_operands(binder, function, arguments),
                            holds || function->flags & FUNCTION_PICKS_ARGUMENT);
}

static bool is_integer_constant(const Expr *expr) {
    return type_is_integer(expr->type) && expr->kind == EXPR_CONSTANT && !expr->constant.is_null;
}

// Calcite makes one constant of such results.
static bool are_one_integer(ExprList results) {
    LIST_EACH (result, results)
        if (!is_integer_constant(*result) || (*result)->constant.integer != results.items[0]->constant.integer)
            return false;
    return true;
}

// A literal counts by its own digits. So does any constant in an IF or a CASE, beside a result that is none.
static const Type *narrowest_decimal(Binder *binder, const Expr *choice, const Type *type, ExprList results) {
    const Type *fitted = NULL;
    bool counts_folded = choice->kind == EXPR_CASE && !are_constants(results);
    LIST_EACH (result, results) {
        const Type *own = is_integer_constant(*result) && (counts_folded || !(*result)->is_folded)
                              ? decimal_type_of_value(binder->arena, (Decimal){(*result)->constant.integer, 0})
                              : (*result)->type;
        if (own->kind != TYPE_DECIMAL)
            return type;
        fitted = fitted ? decimal_common_type(binder->arena, fitted, own) : own;
    }
    bool is_narrower = fitted && fitted->scale == type->scale && fitted->precision < type->precision;
    return is_narrower && calcite_behaves(binder, BEHAVIOUR_NEW_COLUMNS_FIT_DECIMAL_BRANCHES, choice->span) ? fitted
                                                                                                            : type;
}

const Expr *fitted_choice(Binder *binder, const Expr *choice, ExprList results, bool fits_decimals) {
    if (!binder->makes_columns || choice->kind == EXPR_CONSTANT || are_one_integer(results))
        return choice;
    const Type *type = &type_void;
    ExprList bare = without_suffixes(binder, results, true);
    LIST_EACH (result, bare)
        type = typed_branch_type(binder, type, *result);
    if (fits_decimals && type->kind == TYPE_DECIMAL)
        type = narrowest_decimal(binder, choice, type, results);
    if (type_equal(type, choice->type))
        return choice;
    Expr *fitted = arena_copy(binder->arena, typed_conversion(binder, choice, type), sizeof *fitted);
    fitted->is_fitted = true;
    return fitted;
}

// A NULL in the type that a result had at first, if that is a decimal. Otherwise a bare one.
static const Expr *null_like(Binder *binder, const Expr *result) {
    const Type *type = result->is_fitted ? result->arguments.items[0]->type : result->type;
    return typed_null(binder, result->span, type->kind == TYPE_DECIMAL ? type : &type_void);
}

// A bare NULL is like the first result, and a missing ELSE like the last.
const Expr *fitted_case(Binder *binder, const Expr *choice, ExprList results, bool has_else) {
    if (!binder->makes_columns || (!has_else && choice->type->kind != TYPE_DECIMAL))
        return choice;
    ExprList typed = {0};
    LIST_EACH (result, results)
        LIST_PUSH(binder->arena, typed,
                  (*result)->type->kind == TYPE_VOID ? null_like(binder, results.items[0]) : *result);
    if (!has_else)
        LIST_PUSH(binder->arena, typed, null_like(binder, LIST_LAST(results)));
    return fitted_choice(binder, choice, typed, true);
}

const Expr *fitted_average(Grouping *grouping, Span span, const Function *function, ExprList arguments,
                           bool is_distinct) {
    Binder *binder = grouping->binder;
    if (function->op != OPERATOR_AVERAGE || arguments.count != 1 || arguments.items[0]->type->scale == 0 ||
        !calcite_behaves(binder, BEHAVIOUR_NEW_COLUMNS_DIVIDE_AVERAGES, span))
        return NULL;
    size_t calls = grouping->plan.calls.count;
    const Expr *sum = grouping_aggregate(grouping, span, function_find("sum"), arguments, is_distinct);
    bool had_sum = grouping->plan.calls.count == calls;
    const Expr *count = grouping_aggregate(grouping, span, function_find("count"), arguments, is_distinct);
    const Expr *quotient = typed_call(binder, span, "/", EXPRS(sum, count));
    if (!had_sum || grouping->plan.calls.count == calls)
        return quotient;
    // A sum that the query already has is first given the type of the average, if it fits that.
    const Type *type = typed_bound_call(binder, span, function, &arguments)->type;
    const Expr *finer = typed_call(binder, span, "/", EXPRS(typed_conversion(binder, sum, type), count));
    return typed_coalesce(binder, span, EXPRS(finer, typed_conversion(binder, quotient, finer->type)));
}
