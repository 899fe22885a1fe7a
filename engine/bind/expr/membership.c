// The older versions bring all the values to one type, as for the branches of an IF. The newer compare each as = does.
#include "engine/bind/expr/membership.h"

#include <math.h>

#include "engine/bind/expr/let.h"
#include "engine/bind/expr/typed.h"
#include "engine/functions/comparison.h"
#include "values/coercion.h"
#include "values/number_text.h"
#include "values/utf8.h"

static bool are_alike(const Type *a, const Type *b) {
    return a->kind == TYPE_VOID || b->kind == TYPE_VOID || type_equal(a, b) || type_is_nested(a) ||
           (type_is_numeric(a) && type_is_numeric(b) && a->kind != TYPE_FLOAT && b->kind != TYPE_FLOAT);
}

// Such a literal is dropped from a column's list, so it does not make the answer NULL.
static bool cannot_match(const Expr *value, const Expr *choice) {
    const Type *column = value->type, *type = choice->type;
    if (value->kind != EXPR_COLUMN || choice->kind != EXPR_CONSTANT || choice->is_folded || choice->constant.is_null)
        return false;
    if (type_is_integer(type))
        return type_is_integer(column) &&
               type_wrap_integer(column, choice->constant.integer) != choice->constant.integer;
    if (type->kind == TYPE_STRING && (column->kind == TYPE_VARCHAR || column->kind == TYPE_CHAR))
        return utf8_length(column->kind == TYPE_CHAR ? text_trim(choice->constant.text) : choice->constant.text) >
               (size_t)column->length;
    double number = choice->constant.real;
    if (type->kind == TYPE_STRING && type_is_numeric(column) &&
        !comparison_reads_number(choice->constant.text, column, &number))
        return true;
    return (type->kind == TYPE_STRING || type->kind == TYPE_DOUBLE) && type_is_integer(column) &&
           number != trunc(number);
}

// The type in which the value and every `stride`th argument after it, before `end`, are compared. NULL if each is
// compared in a type of its own.
static const Type *shared_type(Binder *binder, Span span, ExprList arguments, size_t end, size_t stride) {
    const Behaviours *behaviours = &binder->environment->behaviours;
    const Type *value = arguments.items[0]->type, *type = value;
    for (size_t i = 1; i < end; i += stride)
        if ((!are_alike(value, arguments.items[i]->type) || cannot_match(arguments.items[0], arguments.items[i])) &&
            behaves_at(behaviours, BEHAVIOUR_CHOICES_COMPARE_AS_EQUALS, span))
            return NULL;
    for (size_t i = 1; type && i < end; i += stride)
        type = coercion_for_branches(binder->arena, type, arguments.items[i]->type, behaviours, span);
    return type;
}

// The type in which `=` would compare the two. Unlike `=`, IN takes no BOOLEAN beside another type, and fits a constant
// to a column only if the column is on its left.
static const Type *compared_type(Binder *binder, Span span, const Expr *value, const Expr *choice) {
    const Type *a = value->type, *b = choice->type, *common = coercion_for_comparison(binder->arena, a, b);
    if (!common || (common->kind != TYPE_BOOLEAN && (a->kind == TYPE_BOOLEAN || b->kind == TYPE_BOOLEAN)))
        fail_at(choice->span, ERROR_TYPE, "IN cannot compare %s with %s" HINT "cast them to one type",
                type_name(binder->arena, a), type_name(binder->arena, b));
    if (value->kind != EXPR_COLUMN)
        return common;
    ExprList pair = EXPRS(value, choice);
    return typed_bound_call(binder, span, function_find("<>"), &pair)->arguments[0].type;
}

// An IN for each type that the choices are compared in.
static const Expr *in_by_type(Binder *binder, Span span, const Function *in, ExprList arguments) {
    const Expr *value = arguments.items[0];
    LIST(ExprList) lists = {0};
    for (size_t i = 1; i < arguments.count; i++) {
        if (cannot_match(value, arguments.items[i]))
            continue;
        const Type *type = compared_type(binder, span, value, arguments.items[i]);
        size_t at = 0;
        while (at < lists.count && !type_equal(lists.items[at].items[0]->type, type))
            at++;
        if (at == lists.count) {
            LIST_PUSH(binder->arena, lists, (ExprList){0});
            LIST_PUSH(binder->arena, lists.items[at],
                      typed_conversion(binder, binder_reuse(binder, span, value), type));
        }
        LIST_PUSH(binder->arena, lists.items[at], typed_conversion(binder, arguments.items[i], type));
    }
    ExprList tests = {0};
    LIST_EACH (list, lists)
        LIST_PUSH(binder->arena, tests, typed_function(binder, span, in, *list));
    return tests.count ? typed_logic(binder, span, EXPR_OR, tests) : typed_boolean(binder, span, false);
}

static bool is_one_tuple(ExprList arguments) {
    return arguments.count == 2 && expr_operator(arguments.items[0]) == OPERATOR_STRUCT &&
           arguments.items[1]->type->kind == TYPE_STRUCT &&
           arguments.items[0]->type->fields.count == arguments.items[1]->type->fields.count;
}

static const Expr *field_of(Binder *binder, const Expr *tuple, size_t index) {
    AstName name = {.text = tuple->type->fields.items[index].name, .span = tuple->span};
    return typed_field(binder, tuple->span, binder_reuse(binder, tuple->span, tuple), &name);
}

static const Expr *equal_fields(Binder *binder, Span span, const Expr *a, const Expr *b) {
    ExprList tests = {0};
    for (size_t i = 0; i < a->type->fields.count; i++)
        LIST_PUSH(binder->arena, tests,
                  typed_call(binder, span, "=", EXPRS(field_of(binder, a, i), field_of(binder, b, i))));
    return typed_logic(binder, span, EXPR_AND, tests);
}

static bool have_same_kinds(FieldList a, FieldList b) {
    for (size_t i = 0; i < a.count; i++)
        if (a.items[i].type->kind != b.items[i].type->kind && a.items[i].type->kind != TYPE_VOID)
            return false;
    return true;
}

// Hive converts a row to the type that all share, but then seeks it among the constants as they were written.
static const Expr *in_tuples(Binder *binder, Span span, const Function *in, ExprList arguments) {
    const Expr *test = typed_function(binder, span, in, arguments);
    if (test->kind != EXPR_CALL)
        return test;
    ExprList kept = {0};
    LIST_PUSH(binder->arena, kept, test->arguments.items[0]);
    for (size_t i = 1; i < arguments.count; i++) {
        if (arguments.items[i]->kind != EXPR_CONSTANT)
            return test;
        if (have_same_kinds(arguments.items[i]->type->fields, kept.items[0]->type->fields))
            LIST_PUSH(binder->arena, kept, test->arguments.items[i]);
    }
    if (kept.count == arguments.count ||
        !behaves_at(&binder->environment->behaviours, BEHAVIOUR_TUPLES_NEED_EXACT_TYPES, span))
        return test;
    warn_at(binder->environment->reporter, span, "tuple-never-matches",
            "a row of this list matches nothing, as its type is not %s" HINT "cast each constant to its column's type",
            type_name(binder->arena, kept.items[0]->type));
    return kept.count > 1 ? typed_function(binder, span, in, kept) : typed_boolean(binder, span, false);
}

const Expr *membership_in(Binder *binder, Span span, const Function *in, ExprList arguments) {
    if (is_one_tuple(arguments) &&
        behaves_at(&binder->environment->behaviours, BEHAVIOUR_ONE_TUPLE_COMPARES_BY_FIELD, span))
        return equal_fields(binder, span, arguments.items[0], arguments.items[1]);
    if (arguments.count >= 2 && expr_operator(arguments.items[0]) == OPERATOR_STRUCT)
        return in_tuples(binder, span, in, arguments);
    if (arguments.count < 2 || type_is_nested(arguments.items[0]->type) ||
        shared_type(binder, span, arguments, arguments.count, 1))
        return typed_function(binder, span, in, arguments);
    const Expr *test = in_by_type(binder, span, in, arguments);
    behaviour_require(&binder->environment->behaviours, BEHAVIOUR_MIXED_CHOICES, span);
    return test;
}

const Expr *membership_case(Binder *binder, Span span, ExprList arguments) {
    const Type *type = shared_type(binder, span, arguments, arguments.count - 1, 2);
    const Expr *value = type ? typed_conversion(binder, arguments.items[0], type) : arguments.items[0];
    Let let = {.binder = binder};
    bool has_several = arguments.count > 4;
    if (has_several && expr_has_flag(value, FUNCTION_VOLATILE | FUNCTION_SEQUENTIAL) &&
        !behaves_at(&binder->environment->behaviours, BEHAVIOUR_CASE_DRAWS_AGAIN, span))
        value = let_share(&let, value);
    ExprList searched = {0};
    for (size_t i = 1; i < arguments.count; i++) {
        const Expr *argument = arguments.items[i];
        if (i % 2 == 1 && i + 1 < arguments.count) {
            const Expr *candidate = type ? typed_conversion(binder, argument, type) : argument;
            argument = typed_call(binder, argument->span, "=", EXPRS(binder_reuse(binder, span, value), candidate));
        }
        LIST_PUSH(binder->arena, searched, argument);
    }
    if (!type)
        behaviour_require(&binder->environment->behaviours, BEHAVIOUR_MIXED_CHOICES, span);
    return let_finish(&let, typed_case(binder, span, searched));
}
