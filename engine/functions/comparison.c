// Comparisons, and the functions that choose a value by comparing. Binding decides the type in which two values meet.
#include "engine/functions/comparison.h"
#include "engine/functions/kernel.h"
#include "engine/functions/relation.h"
#include "engine/state/environment.h"
#include "values/cast.h"
#include "values/coercion.h"
#include "values/decimal.h"
#include "values/number_text.h"
#include "values/utf8.h"

static const Type *meeting_type(Arena *arena, const Call *call, const Type *a, const Type *b) {
    const Type *common = type_is_nested(a) || type_is_nested(b)
                             ? coercion_for_branches(arena, a, b, &call->environment->behaviours, call->span)
                             : coercion_for_comparison(arena, a, b);
    if (!common)
        fail_at(call->span, ERROR_TYPE, "cannot compare %s with %s" HINT "cast one side to the type of the other",
                type_name(arena, a), type_name(arena, b));
    return common;
}

// Two decimals compare exactly, even when no decimal type holds them both.
static bool needs_own_scales(const Type *a, const Type *b, const Type *common) {
    return a->kind == TYPE_DECIMAL && b->kind == TYPE_DECIMAL && (common->scale < a->scale || common->scale < b->scale);
}

// The literal that is compared with a bare column, or NULL. The column is the other argument.
static const Argument *literal_beside_column(const Call *call, const Type **column_type) {
    for (size_t i = 0; i < 2; i++) {
        const Argument *constant = &call->arguments[i], *column = &call->arguments[1 - i];
        *column_type = column->given;
        if (column->is_column && constant->constant && !constant->is_folded && !constant->constant->is_null)
            return constant;
    }
    return NULL;
}

// Hive reads such a constant as a value of the column's type, if it is one. NULL where that does not apply.
static const Type *type_taken_from_column(const Call *call) {
    const Type *column;
    const Argument *constant = literal_beside_column(call, &column);
    if (!constant)
        return NULL;
    if (constant->given->kind != TYPE_STRING)
        return column->kind == TYPE_FLOAT && constant->given->kind == TYPE_DOUBLE ? column : NULL;
    Text text = constant->constant->text;
    int64_t integer;
    if (type_is_integer(column))
        return number_parse_integer(text, &integer) ? &type_bigint : NULL;
    return column->kind == TYPE_FLOAT ? column : NULL;
}

// NULL unless a CHAR column is compared with constant text, as a CHAR.
static const Type *char_beside_string(Arena *arena, const Call *call) {
    const Type *column;
    const Argument *constant = literal_beside_column(call, &column);
    if (!constant || column->kind != TYPE_CHAR || constant->given->kind != TYPE_STRING)
        return NULL;
    size_t length = utf8_length(constant->constant->text);
    if (length <= (size_t)column->length || call_behaves(call, BEHAVIOUR_CHAR_CUTS_CONSTANTS))
        return column;
    return length <= CHAR_MAX_LENGTH ? type_char(arena, CHAR_MAX_LENGTH) : NULL;
}

// False unless a DECIMAL column is compared with constant text that is read as a decimal.
static bool bind_decimal_beside_text(Arena *arena, Call *call) {
    const Type *column;
    const Argument *constant = literal_beside_column(call, &column);
    Decimal number;
    if (!constant || column->kind != TYPE_DECIMAL || constant->given->kind != TYPE_STRING ||
        !decimal_parse_exact(constant->constant->text, &number) ||
        !call_behaves(call, BEHAVIOUR_TEXT_BESIDE_DECIMAL_IS_EXACT))
        return false;
    const Type *own = decimal_type_of_value(arena, number), *common = decimal_common_type(arena, column, own);
    if (needs_own_scales(column, own, common))
        call->arguments[constant - call->arguments].type = own;
    else
        call_convert_arguments(call, common);
    return true;
}

static void require_nested_comparison(const Call *call, const Type *a, const Type *b) {
    if (!type_is_nested(a) || !type_is_nested(b))
        return;
    behaviour_require(&call->environment->behaviours, BEHAVIOUR_NESTED_COMPARISONS, call->span);
    if (!type_equal(a, b))
        behaviour_require(&call->environment->behaviours, BEHAVIOUR_UNLIKE_NESTED_COMPARISONS, call->span);
}

static void bind_comparison(Arena *arena, Call *call) {
    if (bind_decimal_beside_text(arena, call))
        return;
    const Type *a = call->arguments[0].given, *b = call->arguments[1].given;
    const Type *common = char_beside_string(arena, call);
    if (!common)
        common = type_taken_from_column(call);
    if (!common)
        common = meeting_type(arena, call, a, b);
    require_nested_comparison(call, a, b);
    if (!needs_own_scales(a, b, common))
        call_convert_arguments(call, common);
}

static Vector never(Invocation *invocation, const Vector *arguments, size_t count) {
    (void)arguments, (void)count;
    return vector_constant(invocation->arena, &type_boolean, value_boolean(false));
}

bool comparison_reads_number(Text text, const Type *column, double *number) {
    return number_parse_double(text, number) && (!type_is_integer(column) || text_trim(text).length == text.length);
}

// An integer or floating column never equals a literal that is no number: Hive says false there, not NULL.
static void bind_equality(Arena *arena, Call *call) {
    double number;
    const Type *column;
    const Argument *constant = literal_beside_column(call, &column);
    if (constant && constant->given->kind == TYPE_STRING && type_is_numeric(column) && column->kind != TYPE_DECIMAL &&
        !comparison_reads_number(constant->constant->text, column, &number) &&
        call_behaves(call, BEHAVIOUR_NUMBERS_DIFFER_FROM_WORDS)) {
        call->vector = never;
        call->flags |= FUNCTION_SEES_NULLS;
    } else {
        bind_comparison(arena, call);
    }
}

static Vector compare(Invocation *invocation, const Vector *arguments, size_t count) {
    return relation_test(invocation->arena, invocation->call->function->op, arguments, count);
}

static Vector equal_or_both_null(Invocation *invocation, const Vector *arguments, size_t count) {
    Vector result = relation_test(invocation->arena, OPERATOR_EQUAL, arguments, count);
    for (size_t row = 0; result.nulls && row < count; row++)
        if (result.nulls[row])
            result.integers[row] = vector_is_null(&arguments[0], row) && vector_is_null(&arguments[1], row);
    result.nulls = NULL;
    return result;
}

// The first argument keeps its type, and each bound meets it in a type of its own.
static void bind_between(Arena *arena, Call *call) {
    const Type *first = call->arguments[0].given;
    for (size_t i = 1; i < call->argument_count; i++) {
        const Type *common = meeting_type(arena, call, first, call->arguments[i].given);
        if (first->kind == TYPE_TIMESTAMP && common->kind == TYPE_DOUBLE)
            behaviour_require(&call->environment->behaviours, BEHAVIOUR_EPOCH_CASTS, call->span);
        if (!needs_own_scales(first, call->arguments[i].given, common))
            call->arguments[i].type = common;
    }
}

static Vector test_first(Invocation *invocation, Operator relation, Vector first, Vector other, size_t count) {
    bool are_decimals = first.type->kind == TYPE_DECIMAL && other.type->kind == TYPE_DECIMAL;
    if (!are_decimals && !type_equal(first.type, other.type))
        first = cast_vector(invocation->arena, first, count, other.type, CAST_RULES(invocation->call->environment));
    return relation_test(invocation->arena, relation, (Vector[]){first, other}, count);
}

static Vector between(Invocation *invocation, const Vector *arguments, size_t count) {
    Vector tests[] = {test_first(invocation, OPERATOR_AT_LEAST, arguments[0], arguments[1], count),
                      test_first(invocation, OPERATOR_AT_MOST, arguments[0], arguments[2], count)};
    Vector result = kernel_nullable_result(invocation->arena, &type_boolean, tests, 2, count);
    for (size_t row = 0; row < count; row++) {
        result.integers[row] = tests[0].integers[row] & tests[1].integers[row];
        // A low bound that fails decides it. Hive does not look at the high one if the low one is NULL.
        if (result.nulls[row] && !vector_is_null(&tests[0], row) && !tests[0].integers[row])
            result.nulls[row] = false;
    }
    return result;
}

static void bind_nullif(Arena *arena, Call *call) {
    const Type *a = call->arguments[0].given, *b = call->arguments[1].given;
    call_refuse_void(arena, call, 0);
    require_nested_comparison(call, a, a);
    if (a->kind != b->kind && b->kind != TYPE_VOID && !(type_is_numeric(a) && type_is_numeric(b)) &&
        !(type_is_string(a) && type_is_string(b)) && !(type_has_date(a) && type_has_date(b)))
        signature_refuse_argument(arena, call, 1, string_format(arena, "of a type like %s", type_name(arena, a)));
    if (type_is_nested(a))
        meeting_type(arena, call, a, b);
    call->arguments[1].type = a;
}

static Vector nullif(Invocation *invocation, const Vector *arguments, size_t count) {
    Vector matches = relation_test(invocation->arena, OPERATOR_EQUAL, arguments, count);
    Vector result = vector_flatten(invocation->arena, arguments[0], count);
    result.nulls = arena_alloc(invocation->arena, count);
    for (size_t row = 0; row < count; row++)
        result.nulls[row] =
            vector_is_null(&arguments[0], row) || (!vector_is_null(&matches, row) && matches.integers[row]);
    return result;
}

// The kernel converts it, in UTC, where a cast would be refused.
static bool is_uncastable_timestamp(const Call *call, size_t index) {
    return call->arguments[index].given->kind == TYPE_TIMESTAMP && call->type->layout == LAYOUT_REAL &&
           !call_behaves(call, BEHAVIOUR_EPOCH_CASTS);
}

// Beside a bare NULL, Hive takes the first of the numbers and STRING that the other converts to, or else DOUBLE.
static const Type *extreme_type(Arena *arena, const Call *call, const Type *a, const Type *b) {
    const Type *common = meeting_type(arena, call, a, b);
    if ((a->kind == TYPE_VOID) == (b->kind == TYPE_VOID) || type_is_numeric(common) ||
        call_behaves(call, BEHAVIOUR_NULL_EXTREME_KEEPS_TYPE))
        return common;
    return type_has_date(common) ? &type_string : &type_double;
}

static void bind_extreme(Arena *arena, Call *call) {
    call->type = call->arguments[0].given;
    for (size_t i = 1; i < call->argument_count; i++)
        call->type = extreme_type(arena, call, call->type, call->arguments[i].given);
    for (size_t i = 0; i < call->argument_count; i++)
        if (call->arguments[i].given->kind == TYPE_DATE && type_is_numeric(call->type))
            signature_refuse_argument(arena, call, i, "a number, as the others are");
        else if (type_is_numeric(call->arguments[i].given) && call->type->kind == TYPE_DATE)
            signature_refuse_argument(arena, call, i, "a date, as the others are");
    for (size_t i = 0; i < call->argument_count; i++)
        if ((!type_is_string(call->arguments[i].given) || type_is_string(call->type) ||
             i + 1 == call->argument_count) &&
            !is_uncastable_timestamp(call, i))
            call->arguments[i].type = call->type;
}

// Text that cannot be converted gives NULL, unless nothing stands before it: there Hive skips it.
static Value extreme(const Invocation *invocation, const Value *arguments, int direction) {
    const Call *call = invocation->call;
    Value best = value_null();
    for (size_t i = 0; i < call->argument_count; i++) {
        Value next = arguments[i];
        const Type *type = call->arguments[i].type;
        if (type->layout != call->type->layout)
            next = cast_value(invocation->arena, next, type, call->type,
                              type->kind == TYPE_TIMESTAMP ? NULL : CAST_RULES(call->environment));
        if (next.is_null && !best.is_null)
            return next;
        if (best.is_null || value_compare(call->type, next, best) * direction > 0)
            best = next;
    }
    return best;
}

static Value greatest(Invocation *invocation, const Value *arguments) {
    return extreme(invocation, arguments, 1);
}

static Value least(Invocation *invocation, const Value *arguments) {
    return extreme(invocation, arguments, -1);
}

#define EQUALITY "any a, any b -> boolean"
#define ORDER "primitive a, primitive b -> boolean"
#define EXTREME "primitive a, primitive b... -> their common type"

static const Function functions[] = {
    {"=", "==", .op = OPERATOR_EQUAL, .signature = EQUALITY,
     .help = "Whether the two are equal, and NULL if either is NULL. A number and text are compared as DOUBLEs.",
     .example = "7 = '7.0'", .result = "true", .bind = bind_equality, .vector = compare},
    {"<=>", "is_not_distinct_from", .op = OPERATOR_NULL_SAFE_EQUAL, .flags = FUNCTION_SEES_NULLS, .signature = EQUALITY,
     .help = "Like =, but never NULL: NULL equals NULL, and nothing else.", .example = "null <=> null",
     .result = "true", .bind = bind_equality, .vector = equal_or_both_null},
    {"<>", "!=", .op = OPERATOR_UNEQUAL, .signature = EQUALITY,
     .help = "Whether the two differ, and NULL if either is NULL.", .example = "'a' <> 'A'", .result = "true",
     .bind = bind_comparison, .vector = compare},
    {"<", .op = OPERATOR_LESS, .signature = ORDER,
     .help = "Whether a comes before b. Text is ordered by its UTF-8 bytes.", .example = "'10' < '9'", .result = "true",
     .bind = bind_comparison, .vector = compare},
    {"<=", .op = OPERATOR_AT_MOST, .signature = ORDER, .help = "Whether a comes before b or equals it.",
     .example = "2 <= 2", .result = "true", .bind = bind_comparison, .vector = compare},
    {">", .op = OPERATOR_GREATER, .signature = ORDER, .help = "Whether a comes after b. NaN comes after every number.",
     .example = "10 > 9", .result = "true", .bind = bind_comparison, .vector = compare},
    {">=", .op = OPERATOR_AT_LEAST, .signature = ORDER, .help = "Whether a comes after b or equals it.",
     .example = "1 >= 2", .result = "false", .bind = bind_comparison, .vector = compare},
    {"between", .op = OPERATOR_BETWEEN, .flags = FUNCTION_SEES_NULLS | FUNCTION_PASSES_FIRST_NULL,
     .signature = "primitive value, primitive low, primitive high -> boolean",
     .help = "Written value [NOT] BETWEEN low AND high. The same as value >= low AND value <= high, but always NULL if "
             "low is.",
     .example = "5 between 1 and 5", .result = "true", .bind = bind_between, .vector = between},
    {"nullif", .op = OPERATOR_NULLIF, .flags = FUNCTION_SEES_NULLS | FUNCTION_PASSES_FIRST_NULL,
     .signature = "any a, any b -> type of a", .help = "NULL if b, cast to the type of a, equals a. Otherwise a.",
     .example = "nullif(0, 0)", .result = "NULL", .bind = bind_nullif, .vector = nullif},
    {"greatest", .flags = FUNCTION_PICKS_ARGUMENT, .signature = EXTREME,
     .help = "The greatest argument, or NULL if any is NULL.", .example = "greatest(3, 9, 4)", .result = "9",
     .bind = bind_extreme, .row = greatest},
    {"least", .flags = FUNCTION_PICKS_ARGUMENT, .signature = EXTREME,
     .help = "The least argument, or NULL if any is NULL.", .example = "least(3, 9, 4)", .result = "3",
     .bind = bind_extreme, .row = least},
};

const FunctionFamily comparison_functions = {"Comparisons", functions, COUNT_OF(functions)};
