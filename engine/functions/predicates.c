// NOT, the IS tests, and IN.
#include <math.h>

#include "engine/functions/kernel.h"
#include "values/value_set.h"

static Vector negate(Invocation *invocation, const Vector *arguments, size_t count) {
    Vector result = kernel_result(invocation->arena, &type_boolean, arguments, 1, count);
    size_t step = kernel_step(arguments);
    for (size_t row = 0; row < count; row++)
        result.integers[row] = !arguments->integers[row * step];
    return result;
}

static Vector test_null(Arena *arena, const Vector *values, size_t count, bool wanted) {
    if (values->is_constant || !values->nulls)
        return vector_constant(arena, &type_boolean, value_boolean(vector_is_null(values, 0) == wanted));
    Vector result = vector_new_without_nulls(arena, &type_boolean, count);
    for (size_t row = 0; row < count; row++)
        result.integers[row] = values->nulls[row] == wanted;
    return result;
}

static Vector is_null(Invocation *invocation, const Vector *arguments, size_t count) {
    return test_null(invocation->arena, arguments, count, true);
}

static Vector is_not_null(Invocation *invocation, const Vector *arguments, size_t count) {
    return test_null(invocation->arena, arguments, count, false);
}

static Value is_true(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return value_boolean(!arguments->is_null && arguments->integer);
}

static Value is_not_true(Invocation *invocation, const Value *arguments) {
    return value_boolean(!is_true(invocation, arguments).integer);
}

static Value is_false(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    return value_boolean(!arguments->is_null && !arguments->integer);
}

static Value is_not_false(Invocation *invocation, const Value *arguments) {
    return value_boolean(!is_false(invocation, arguments).integer);
}

static Value in_list(Invocation *invocation, const Value *arguments) {
    const Call *call = invocation->call;
    if (arguments[0].is_null)
        return value_null();
    bool has_null = false;
    for (size_t i = 1; i < call->argument_count; i++) {
        if (value_compare(call->arguments[0].type, arguments[0], arguments[i]) == 0)
            return value_boolean(true);
        has_null |= arguments[i].is_null;
    }
    return has_null ? value_null() : value_boolean(false);
}

// The constants arrive converted, with the first batch.
static const ValueSet *constant_choices(Invocation *invocation, const Vector *arguments) {
    if (invocation->state)
        return invocation->state;
    Arena *arena = invocation->lasting_arena;
    const Type *type = arguments[0].type;
    ValueSet *choices = NEW(arena, ValueSet);
    for (size_t i = 1; i < invocation->call->argument_count; i++)
        value_set_add(arena, choices, type, value_copy(arena, type, vector_get(&arguments[i], 0)));
    invocation->state = choices;
    return choices;
}

// Most lists are a few words, which their lengths and first bytes tell apart.
static inline bool is_among_texts(const ValueSet *choices, Text text) {
    for (const Value *choice = choices->items; choice < choices->items + choices->count; choice++)
        if (choice->text.length == text.length && (!text.length || choice->text.data[0] == text.data[0]) &&
            text_equal(choice->text, text))
            return true;
    return false;
}

// Java's set of the constants tells -0.0 from 0.0.
static bool lacks_this_zero(const Call *call, const Vector *arguments, Value value) {
    if (arguments->type->layout != LAYOUT_REAL || value.real != 0)
        return false;
    for (size_t i = 1; i < call->argument_count; i++) {
        Value choice = vector_get(&arguments[i], 0);
        if (!choice.is_null && choice.real == 0 && !signbit(choice.real) == !signbit(value.real))
            return false;
    }
    return true;
}

static Vector in_constants(Invocation *invocation, const Vector *arguments, size_t count) {
    Vector result = kernel_nullable_result(invocation->arena, &type_boolean, arguments, 1, count);
    if (count == 0)
        return result;
    const ValueSet *choices = constant_choices(invocation, arguments);
    bool has_null = value_set_has(choices, arguments->type, value_null());
    if (arguments->type->layout == LAYOUT_TEXT && !choices->slots && !has_null) {
        for (size_t row = 0, step = kernel_step(arguments); row < count; row++)
            result.integers[row] = !result.nulls[row] && is_among_texts(choices, arguments->texts[row * step]);
        return result;
    }
    for (size_t row = 0; row < count; row++) {
        Value value = vector_get(arguments, row);
        bool is_found = !value.is_null && value_set_has(choices, arguments->type, value) &&
                        !lacks_this_zero(invocation->call, arguments, value);
        result.integers[row] = is_found;
        result.nulls[row] |= has_null && !is_found;
    }
    return result;
}

static void bind_in(Arena *arena, Call *call) {
    const Type *common = call_common_type(arena, call, 0, 1);
    bool is_instant = call->arguments[0].given->kind == TYPE_INSTANT && type_is_string(common);
    call_convert_arguments(call, is_instant ? &type_instant : common);
    for (size_t i = 1; i < call->argument_count; i++)
        if (!call->arguments[i].constant)
            return;
    call->vector = in_constants;
}

#define TRUTH_TEST "boolean|number|string condition as boolean -> boolean"

static const Function functions[] = {
    {"not", "!", .op = OPERATOR_NOT, .signature = TRUTH_TEST, .help = "The opposite. NOT NULL is NULL.",
     .example = "not 1 > 2", .result = "true", .vector = negate},
    {"isnull", .op = OPERATOR_IS_NULL, .flags = FUNCTION_SEES_NULLS, .signature = "any value -> boolean",
     .help = "The same as value IS NULL.", .example = "isnull(1 / 0)", .result = "true", .vector = is_null},
    {"isnotnull", .op = OPERATOR_IS_NOT_NULL, .flags = FUNCTION_SEES_NULLS, .signature = "any value -> boolean",
     .help = "The same as value IS NOT NULL.", .example = "isnotnull('')", .result = "true", .vector = is_not_null},
    {"istrue", .op = OPERATOR_IS_TRUE, .flags = FUNCTION_SEES_NULLS | FUNCTION_TESTS_INT, .signature = TRUTH_TEST,
     .help = "The same as condition IS TRUE: false for NULL.", .example = "istrue(null)", .result = "false",
     .row = is_true},
    {"isnottrue", .flags = FUNCTION_SEES_NULLS | FUNCTION_TESTS_INT, .signature = TRUTH_TEST,
     .help = "The same as condition IS NOT TRUE: true for NULL.", .example = "isnottrue(null)", .result = "true",
     .row = is_not_true},
    {"isfalse", .op = OPERATOR_IS_FALSE, .flags = FUNCTION_SEES_NULLS | FUNCTION_TESTS_INT, .signature = TRUTH_TEST,
     .help = "The same as condition IS FALSE: false for NULL.", .example = "isfalse(1 > 2)", .result = "true",
     .row = is_false},
    {"isnotfalse", .flags = FUNCTION_SEES_NULLS | FUNCTION_TESTS_INT, .signature = TRUTH_TEST,
     .help = "The same as condition IS NOT FALSE: true for NULL.", .example = "isnotfalse(null)", .result = "true",
     .row = is_not_false},
    {"in", .op = OPERATOR_IN, .flags = FUNCTION_SEES_NULLS | FUNCTION_PASSES_FIRST_NULL,
     .signature = "any value, any choice... -> boolean",
     .help = "Written value [NOT] IN (choice, ...). Whether the value is one of the choices. Without a match, a NULL "
             "among them makes the answer NULL. Numbers and text are compared as text.",
     .example = "2 in (1, 2, 3)", .result = "true", .bind = bind_in, .row = in_list},
};

const FunctionFamily predicate_functions = {"Predicates", functions, COUNT_OF(functions)};
