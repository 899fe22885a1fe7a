#include "engine/bind/expr/typed.h"

#include "common/suggest.h"
#include "common/word_set.h"
#include "engine/bind/expr/epochs.h"
#include "engine/bind/expr/fitted_type.h"
#include "engine/exec/exec.h"
#include "engine/exec/loss/loss.h"
#include "engine/functions/registry.h"
#include "engine/functions/syntax.h"
#include "values/cast.h"
#include "values/coercion.h"
#include "values/decimal.h"

const Expr *typed_null(Binder *binder, Span span, const Type *type) {
    return expr_constant(binder->arena, span, type, value_null());
}

const Expr *typed_boolean(Binder *binder, Span span, bool truth) {
    return expr_constant(binder->arena, span, &type_boolean, value_boolean(truth));
}

const Expr *typed_integer(Binder *binder, Span span, const Type *type, int64_t integer) {
    return expr_constant(binder->arena, span, type, value_integer(integer));
}

const Expr *typed_string(Binder *binder, Span span, const char *string) {
    return expr_constant(binder->arena, span, &type_string, value_text(text_of(string)));
}

static Expr *new_node(Binder *binder, ExprKind kind, Span span, const Type *type) {
    return MAKE(binder->arena, Expr, .kind = kind, .type = type, .span = span);
}

static bool is_signed_literal(const Expr *expr) {
    return expr->kind == EXPR_CALL && string_equal(expr->call->function->name, "negative") &&
           !expr->arguments.items[0]->is_folded;
}

// Keeps what it was worked out from if a value was lost in that, for the run to warn of if a row reaches it.
static const Expr *constant_of(Binder *binder, const Expr *expr, Value value) {
    Expr *constant = new_node(binder, EXPR_CONSTANT, expr->span, expr->type);
    constant->constant = value;
    constant->is_folded = !is_signed_literal(expr);
    bool has_loss = binder->environment->reporter.report && loss_kinds_in_constants(binder->arena, expr, value);
    LIST_EACH (argument, expr->arguments)
        has_loss |= (*argument)->unfolded != NULL;
    if (has_loss) {
        Expr *unfolded = arena_copy(binder->arena, expr, sizeof *expr);
        unfolded->arguments = (ExprList){0};
        LIST_PUSH_ALL(binder->arena, unfolded->arguments, expr->arguments);
        constant->unfolded = unfolded;
    }
    return constant;
}

typedef struct Folding {
    Binder *binder;
    const Expr *expr;
} Folding;

static void replace_with_value(void *context) {
    Folding *folding = context;
    const Expr *expr = folding->expr;
    Value value = exec_constant(folding->binder->arena, folding->binder->environment, expr);
    folding->expr = constant_of(folding->binder, expr, value);
}

// As opposed to a limit of skep's, or an interruption.
static bool fails_in_hive_too(ErrorCode code) {
    return error_codes[code].general == ERROR_INVALID || code == ERROR_ARGUMENT_VALUE;
}

static const Expr *fold(Binder *binder, const Expr *expr) {
    LIST_EACH (argument, expr->arguments)
        if ((*argument)->kind != EXPR_CONSTANT)
            return expr;
    if (expr_has_flag(expr, FUNCTION_VOLATILE | FUNCTION_SEQUENTIAL))
        return expr;
    // Hive works constants out as it compiles. Otherwise what fails stays as it is, since no row may reach it.
    Folding folding = {binder, expr};
    Diagnostic failure;
    if (!attempt(replace_with_value, &folding, &failure) && fails_in_hive_too(failure.code) &&
        !environment_behaves(binder->environment, BEHAVIOUR_FAILING_CONSTANTS))
        fail_again(&failure);
    return folding.expr;
}

static const Expr *as_decimal(Binder *binder, const Expr *integer) {
    const Type *type = integer->kind == EXPR_CONSTANT && !integer->constant.is_null
                           ? decimal_type_of_value(binder->arena, (Decimal){integer->constant.integer, 0})
                           : decimal_type_for(binder->arena, integer->type);
    return typed_conversion(binder, integer, type);
}

bool typed_is_epoch_cast(const Type *from, const Type *to) {
    if (type_has_date(from))
        return (type_is_numeric(to) && to->kind != TYPE_DECIMAL) || to->kind == TYPE_BOOLEAN;
    return type_is_numeric(from) && to->kind == TYPE_TIMESTAMP;
}

typedef enum CastOrigin { CAST_WRITTEN, CAST_ADDED, CAST_OF_ARGUMENT } CastOrigin;

static const Expr *cast_node(Binder *binder, Span span, const Expr *expr, const Type *type, CastOrigin origin) {
    bool is_implicit = origin != CAST_WRITTEN;
    if (type_equal(expr->type, type))
        return expr;
    // Of the conversions that Hive adds to an expression, it checks only those of a timestamp.
    if (typed_is_epoch_cast(expr->type, type) && (!is_implicit || expr->type->kind == TYPE_TIMESTAMP))
        behaviour_require(&binder->environment->behaviours, BEHAVIOUR_EPOCH_CASTS, span);
    epochs_note_cast(binder, span, expr, type);
    // A decimal always counts seconds. A function converts its own arguments, and does not heed the setting.
    if (type->kind == TYPE_TIMESTAMP && origin != CAST_OF_ARGUMENT &&
        (type_is_integer(expr->type) || expr->type->kind == TYPE_BOOLEAN) &&
        environment_flag(binder->environment, "hive.int.timestamp.conversion.in.seconds"))
        expr = as_decimal(binder, typed_conversion(binder, expr, &type_bigint));
    if (expr->kind == EXPR_CONSTANT) {
        Value value = cast_value(binder->arena, expr->constant, expr->type, type, CAST_RULES(binder->environment));
        return constant_of(binder, &(Expr){EXPR_CAST, type, span, EXPRS(expr), .is_implicit = is_implicit}, value);
    }
    Expr *cast = new_node(binder, EXPR_CAST, span, type);
    cast->is_implicit = is_implicit;
    cast->first_cast = cast;
    LIST_PUSH(binder->arena, cast->arguments, expr);
    return cast;
}

// Hive's older functions, most casts among them, take a decimal as a decimal(38,18). Vectorised jobs go around them,
// but no constant does.
static const Expr *narrowed(Binder *binder, const Expr *expr) {
    const Type *type = expr->type;
    if (type->kind != TYPE_DECIMAL ||
        (type->scale <= DECIMAL_SYSTEM_SCALE &&
         type->precision - type->scale <= DECIMAL_MAX_PRECISION - DECIMAL_SYSTEM_SCALE) ||
        (expr->kind != EXPR_CONSTANT &&
         !behaves_at(&binder->environment->behaviours, BEHAVIOUR_DECIMAL_CASTS_NARROW, expr->span)))
        return expr;
    return typed_conversion(binder, expr, type_decimal(binder->arena, DECIMAL_MAX_PRECISION, DECIMAL_SYSTEM_SCALE));
}

static bool cast_narrows(const Binder *binder, const Type *to) {
    if (to->kind == TYPE_STRING)
        return !environment_behaves(binder->environment, BEHAVIOUR_DECIMAL_TEXT_KEEPS_ZEROS);
    if (to->layout == LAYOUT_REAL) // Calcite works these constants out itself
        return environment_behaves(binder->environment, BEHAVIOUR_DECIMAL_CASTS_NARROW);
    return to->kind == TYPE_BOOLEAN || type_is_integer(to);
}

const Expr *typed_cast(Binder *binder, Span span, const Expr *expr, const Type *type) {
    if (type_is_nested(type) && type->kind != TYPE_UNION && !type_is_nested(expr->type))
        return typed_null(binder, span, type);
    if (type->kind == TYPE_STRING && (type_is_nested(expr->type) || type_is_interval(expr->type)))
        binder_require(binder, BEHAVIOUR_NESTED_AS_STRING, span);
    else if (!cast_is_allowed(expr->type, type))
        fail_at(span, ERROR_TYPE, "cannot cast %s to %s", type_name(binder->arena, expr->type),
                type_name(binder->arena, type));
    if (expr->type->kind == TYPE_DECIMAL && cast_narrows(binder, type))
        expr = narrowed(binder, expr);
    if (expr->type->kind == TYPE_TIMESTAMP && type->layout == LAYOUT_REAL &&
        behaves_at(&binder->environment->behaviours, BEHAVIOUR_TIMESTAMP_SECONDS_ARE_WHOLE, span))
        expr = cast_node(binder, span, expr, &type_bigint, CAST_WRITTEN);
    return cast_node(binder, span, expr, type, CAST_WRITTEN);
}

const Expr *typed_conversion(Binder *binder, const Expr *expr, const Type *type) {
    return cast_node(binder, expr->span, expr, type, CAST_ADDED);
}

void typed_check_bare_null(const Binder *binder, Text word, const Expr *expr) {
    if (expr->type->kind == TYPE_VOID)
        behaviour_require_word(&binder->environment->behaviours, ROW_ARGUMENTS, word, expr->span);
}

const Expr *typed_condition(Binder *binder, const Expr *expr, const char *user) {
    if (expr->type->kind != TYPE_BOOLEAN && expr->type->kind != TYPE_VOID)
        fail_at(expr->span, ERROR_TYPE, "%s needs a boolean, not %s" HINT "compare the value with something", user,
                type_name(binder->arena, expr->type));
    return typed_conversion(binder, expr, &type_boolean);
}

const Expr *typed_truth(Binder *binder, const Expr *expr, const char *user) {
    if (expr->type->kind == TYPE_BOOLEAN || expr->type->kind == TYPE_VOID ||
        !cast_is_allowed(expr->type, &type_boolean))
        return typed_condition(binder, expr, user);
    behaviour_require(&binder->environment->behaviours, BEHAVIOUR_VALUES_AS_CONDITIONS, expr->span);
    return typed_cast(binder, expr->span, expr, &type_boolean);
}

const Expr *typed_operand_truth(Binder *binder, const Expr *expr, const char *user) {
    if (!type_is_nested(expr->type))
        return typed_truth(binder, expr, user);
    binder_require(binder, BEHAVIOUR_VALUES_AS_CONDITIONS, expr->span);
    return typed_call(binder, expr->span, "isnotnull", EXPRS(expr));
}

static Argument describe_argument(Binder *binder, const Expr *expr) {
    Argument argument = {
        .given = expr->type, .type = expr->type, .is_column = expr->kind == EXPR_COLUMN, .span = expr->span};
    if (expr->kind != EXPR_CONSTANT)
        return argument;
    argument.constant = &expr->constant;
    argument.is_folded = expr->is_folded;
    if (type_is_integer(expr->type) && !expr->constant.is_null)
        argument.literal_digits = decimal_type_of_value(binder->arena, (Decimal){expr->constant.integer, 0});
    if (expr->type->kind == TYPE_DECIMAL && !expr->constant.is_null)
        argument.literal_digits =
            decimal_type_of_value(binder->arena, decimal_trim(decimal_of(expr->constant.wide, expr->type)));
    return argument;
}

const Call *typed_bound_call(Binder *binder, Span span, const Function *function, ExprList *arguments) {
    *arguments = fitted_arguments(binder, function, *arguments);
    Argument *described = NEW_ARRAY(binder->arena, Argument, arguments->count);
    for (size_t i = 0; i < arguments->count; i++)
        described[i] = describe_argument(binder, arguments->items[i]);
    const Call *call = function_bind(binder->arena, binder->environment, function, span, described, arguments->count);
    binder->reads_clock |= function->flags & FUNCTION_READS_CLOCK && arguments->count == 0;
    epochs_note_call(binder, call);
    ExprList converted = {0};
    for (size_t i = 0; i < arguments->count; i++) {
        const Expr *given = arguments->items[i];
        if (call->flags & FUNCTION_NARROWS_DECIMALS)
            given = narrowed(binder, given);
        if (call->flags & FUNCTION_TESTS_INT &&
            (given->type->kind == TYPE_BIGINT || given->type->layout == LAYOUT_REAL))
            given = cast_node(binder, described[i].span, given, &type_int, CAST_OF_ARGUMENT);
        LIST_PUSH(binder->arena, converted,
                  cast_node(binder, described[i].span, given, call->arguments[i].type, CAST_OF_ARGUMENT));
    }
    *arguments = converted;
    return call;
}

static bool divides_exactly(const Binder *binder, const Function *function, ExprList arguments) {
    return function->op == OPERATOR_DIVIDE && arguments.count == 2 && type_is_integer(arguments.items[0]->type) &&
           type_is_integer(arguments.items[1]->type) &&
           word_is(environment_setting(binder->environment, "hive.compat"), "latest");
}

static bool moves_by_days(const Binder *binder, const Function *function, ExprList arguments) {
    return (function->op == OPERATOR_ADD || function->op == OPERATOR_SUBTRACT) && arguments.count == 2 &&
           arguments.items[0]->type->kind == TYPE_DATE && arguments.items[1]->type->kind == TYPE_INT &&
           environment_behaves(binder->environment, BEHAVIOUR_DATE_PLUS_DAYS);
}

static const Expr *moved_by_days(Binder *binder, Span span, const Function *sign, const Expr *date, const Expr *days) {
    if (!environment_behaves(binder->environment, BEHAVIOUR_DATE_PLUS_NULL))
        days = typed_function(binder, span, &required_days_function, EXPRS(days));
    return typed_call(binder, span, sign->op == OPERATOR_ADD ? "date_add" : "date_sub", EXPRS(date, days));
}

const Expr *typed_function(Binder *binder, Span span, const Function *function, ExprList arguments) {
    if (moves_by_days(binder, function, arguments))
        return moved_by_days(binder, span, function, arguments.items[0], arguments.items[1]);
    if (divides_exactly(binder, function, arguments))
        return typed_function(binder, span, function,
                              EXPRS(as_decimal(binder, arguments.items[0]), arguments.items[1]));
    const Call *call = typed_bound_call(binder, span, function, &arguments);
    Expr *expr = new_node(binder, EXPR_CALL, span, call->type);
    expr->call = call;
    expr->arguments = arguments;
    return fold(binder, expr);
}

const Expr *typed_call(Binder *binder, Span span, const char *name, ExprList arguments) {
    return typed_function(binder, span, function_find(name), arguments);
}

const Expr *typed_logic(Binder *binder, Span span, ExprKind kind, ExprList conditions) {
    Expr *logic = new_node(binder, kind, span, &type_boolean);
    LIST_EACH (condition, conditions)
        LIST_PUSH(binder->arena, logic->arguments,
                  typed_operand_truth(binder, *condition, kind == EXPR_AND ? "AND" : "OR"));
    return conditions.count == 1 ? logic->arguments.items[0] : fold(binder, logic);
}

const Type *typed_branch_type(Binder *binder, const Type *so_far, const Expr *branch) {
    const Type *type =
        coercion_for_branches(binder->arena, so_far, branch->type, &binder->environment->behaviours, branch->span);
    if (!type)
        fail_at(branch->span, ERROR_TYPE, "this result is %s, but an earlier one is %s" HINT "cast them to one type",
                type_name(binder->arena, branch->type), type_name(binder->arena, so_far));
    return type;
}

static bool is_case_condition(ExprList arguments, size_t index) {
    return index % 2 == 0 && index + 1 < arguments.count;
}

const Expr *typed_case(Binder *binder, Span span, ExprList arguments) {
    Expr *choice = new_node(binder, EXPR_CASE, span, &type_void);
    ExprList results = {0};
    for (size_t i = 0; i < arguments.count; i++)
        if (!is_case_condition(arguments, i))
            LIST_PUSH(binder->arena, results, arguments.items[i]);
    LIST_EACH (result, results)
        choice->type = typed_branch_type(binder, choice->type, *result);
    for (size_t i = 0; i < arguments.count; i++)
        LIST_PUSH(binder->arena, choice->arguments,
                  is_case_condition(arguments, i) ? typed_condition(binder, arguments.items[i], "a condition")
                                                  : typed_conversion(binder, arguments.items[i], choice->type));
    if (arguments.count % 2 == 0)
        LIST_PUSH(binder->arena, choice->arguments, typed_null(binder, span, choice->type));
    return arguments.items[0]->kind == EXPR_CONSTANT ? fold(binder, choice)
                                                     : fitted_case(binder, choice, results, arguments.count % 2 == 1);
}

static const Expr *first_not_null(Binder *binder, Span span, ExprList arguments, bool fits_decimals) {
    Expr *first = new_node(binder, EXPR_COALESCE, span, &type_void);
    LIST_EACH (argument, arguments)
        first->type = typed_branch_type(binder, first->type, *argument);
    LIST_EACH (argument, arguments)
        LIST_PUSH(binder->arena, first->arguments, typed_conversion(binder, *argument, first->type));
    return fitted_choice(binder, fold(binder, first), arguments, fits_decimals);
}

const Expr *typed_coalesce(Binder *binder, Span span, ExprList arguments) {
    if (arguments.count == 0)
        return typed_null(binder, span, &type_void);
    return first_not_null(binder, span, arguments, arguments.items[0]->kind != EXPR_CONSTANT);
}

const Expr *typed_nvl(Binder *binder, Span span, ExprList arguments) {
    if (arguments.count != 2)
        binder_require(binder, BEHAVIOUR_NVL_OF_ANY_NUMBER, span);
    return first_not_null(binder, span, arguments, false);
}

const Expr *typed_field(Binder *binder, Span span, const Expr *base, const AstName *name) {
    Arena *arena = binder->arena;
    bool is_array = base->type->kind == TYPE_ARRAY;
    const Type *holder = is_array ? base->type->element : base->type;
    if (holder->kind != TYPE_STRUCT)
        fail_at(name->span, ERROR_TYPE,
                "%s has no fields" HINT "a dot follows a table, a struct or an array of structs",
                type_name(arena, base->type));
    StringList names = {0};
    LIST_EACH (field, holder->fields) {
        if (text_equal_folded(text_of(field->name), text_of(name->text))) {
            Expr *member = new_node(binder, EXPR_FIELD, span, is_array ? type_array(arena, field->type) : field->type);
            member->field = names.count;
            LIST_PUSH(arena, member->arguments, base);
            return fold(binder, member);
        }
        LIST_PUSH(arena, names, field->name);
    }
    fail_at(name->span, ERROR_NO_COLUMN, "no field named %s" HINT "%s", name->text,
            suggest_hint(arena, name->text, names, string_format(arena, "the type is %s", type_name(arena, holder))));
}
