// The arithmetic operators. The wider operand decides the type, and text or a bare NULL counts as a DOUBLE.
#include "engine/functions/arithmetic_kernels.h"
#include "engine/functions/kernel.h"
#include "engine/functions/time/time_operators.h"
#include "values/decimal.h"

static const Type *operand_type(const Argument *operand) {
    return type_is_numeric(operand->given) ? operand->given : &type_double;
}

static bool is_null_beside_number(const Call *call, size_t index) {
    const Type *other = call->arguments[1 - index].given;
    return call->arguments[index].given->kind == TYPE_VOID && (type_is_integer(other) || other->kind == TYPE_FLOAT) &&
           call_behaves(call, BEHAVIOUR_NULL_OPERAND_KEEPS_TYPE);
}

static const Type *wider_operand_type(Call *call) {
    for (size_t i = 0; i < 2; i++)
        if (is_null_beside_number(call, i))
            return call->arguments[i].type = call->arguments[1 - i].given;
    const Type *a = operand_type(&call->arguments[0]), *b = operand_type(&call->arguments[1]);
    return a->kind >= b->kind ? a : b;
}

// Leaves the type of a decimal result to the caller.
static void bind_operands(Arena *arena, Call *call, const Type *type, const ArithmeticKernels *kernels) {
    call->type = type;
    if (type->kind == TYPE_DECIMAL) {
        call->vector = kernels->decimals;
        for (size_t i = 0; i < call->argument_count; i++)
            call->arguments[i].type = call_decimal_type(arena, call, &call->arguments[i]);
    } else if (type_is_integer(type)) {
        call->vector = kernels->integers;
    } else {
        call->vector = kernels->reals;
        call_convert_arguments(call, type);
    }
}

static void bind_numbers(Arena *arena, Call *call, const ArithmeticKernels *kernels, DecimalOperation operation) {
    const Type *type = wider_operand_type(call);
    if (operation == DECIMAL_DIVIDE && type->kind != TYPE_DECIMAL)
        type = &type_double;
    bind_operands(arena, call, type, kernels);
    if (type->kind == TYPE_DECIMAL)
        call->type = decimal_result_type(arena, operation, call->arguments[0].type, call->arguments[1].type);
}

static Value exactly(const Invocation *invocation, Wide result) {
    if (!wide_fits_int64(result) || type_wrap_integer(invocation->call->type, (int64_t)result) != result)
        fail_at(invocation->call->span, ERROR_LIMIT, "an integer overflows");
    return value_integer((int64_t)result);
}

static Value add_exactly(Invocation *invocation, const Value *operands) {
    return exactly(invocation, (Wide)operands[0].integer + operands[1].integer);
}

static Value subtract_exactly(Invocation *invocation, const Value *operands) {
    return exactly(invocation, (Wide)operands[0].integer - operands[1].integer);
}

static Value multiply_exactly(Invocation *invocation, const Value *operands) {
    return exactly(invocation, (Wide)operands[0].integer * operands[1].integer);
}

static Value negate_exactly(Invocation *invocation, const Value *operands) {
    return exactly(invocation, -(Wide)operands[0].integer);
}

// Constants wrap all the same: no row is to blame for them.
static void check_overflow(Call *call, RowKernel *exact) {
    bool reads_rows = !call->arguments[0].constant || !call->arguments[call->argument_count - 1].constant;
    if (call->environment->options.refuses_overflow && type_is_integer(call->type) && reads_rows) {
        call->row = exact;
        call->vector = NULL;
    }
}

static void bind_add(Arena *arena, Call *call) {
    if (!time_operators_bind_add(arena, call))
        bind_numbers(arena, call, &addition_kernels, DECIMAL_ADD);
    check_overflow(call, add_exactly);
}

static void bind_subtract(Arena *arena, Call *call) {
    if (!time_operators_bind_subtract(arena, call))
        bind_numbers(arena, call, &subtraction_kernels, DECIMAL_ADD);
    check_overflow(call, subtract_exactly);
}

static void bind_multiply(Arena *arena, Call *call) {
    bind_numbers(arena, call, &multiplication_kernels, DECIMAL_MULTIPLY);
    check_overflow(call, multiply_exactly);
}

static void bind_divide(Arena *arena, Call *call) {
    bind_numbers(arena, call, &division_kernels, DECIMAL_DIVIDE);
}

static void bind_remainder(Arena *arena, Call *call) {
    bind_numbers(arena, call, &remainder_kernels, DECIMAL_REMAINDER);
}

static void bind_positive_remainder(Arena *arena, Call *call) {
    bind_operands(arena, call, wider_operand_type(call), &positive_remainder_kernels);
    if (call->type->kind == TYPE_DECIMAL) {
        call->type = decimal_common_type(arena, call->arguments[0].type, call->arguments[1].type);
        call_convert_arguments(call, call->type);
    }
}

static void bind_negative(Arena *arena, Call *call) {
    time_operators_bind_negate(arena, call);
    check_overflow(call, negate_exactly);
}

static Vector divide_whole(Invocation *invocation, const Vector *arguments, size_t count) {
    const Call *call = invocation->call;
    Vector result = arithmetic_divide_whole(invocation, arguments, count);
    for (size_t row = 0; result.nulls && row < count; row++)
        if (result.nulls[row] && !vector_is_null(&arguments[0], row) && !vector_is_null(&arguments[1], row))
            behaviour_require(&call->environment->behaviours, BEHAVIOUR_DIV_BY_ZERO, call->span);
    return result;
}

static Vector unchanged(Invocation *invocation, const Vector *arguments, size_t count) {
    (void)invocation, (void)count;
    return arguments[0];
}

#define TWO_NUMBERS "number|text a, number|text b -> number"
#define TWO_TIMES "date|timestamp|interval a, date|timestamp|interval b -> date, timestamp or interval"

static const Function functions[] = {
    {"+", .op = OPERATOR_ADD, .signature = TWO_NUMBERS "\n" TWO_TIMES,
     .help = "Adds. Integers wrap around at the width of the wider one, and text counts as a DOUBLE. A date or "
             "timestamp plus an interval is a later one.",
     .example = "7 + 2", .result = "9", .bind = bind_add},
    {"-", .op = OPERATOR_SUBTRACT, .signature = TWO_NUMBERS "\n" TWO_TIMES,
     .help = "Subtracts, by the rules of +. The difference of two dates or timestamps is an interval.",
     .example = "7 - 2.5", .result = "4.5", .bind = bind_subtract},
    {"*", .op = OPERATOR_MULTIPLY, .signature = TWO_NUMBERS,
     .help = "Multiplies. A decimal result that does not fit is NULL.", .example = "7 * 2", .result = "14",
     .bind = bind_multiply},
    {"/", .op = OPERATOR_DIVIDE, .signature = "number|text a, number|text b -> double or decimal",
     .help = "Divides. Integers give a DOUBLE, and a divisor of zero gives NULL.", .example = "7 / 2", .result = "3.5",
     .bind = bind_divide},
    {"div", .op = OPERATOR_DIVIDE_WHOLE, .signature = "bigint a, bigint b -> bigint",
     .help = "Divides and drops the fraction. A divisor of zero is an error in Hive, and NULL if no version is named.",
     .example = "-7 div 2", .result = "-3", .vector = divide_whole},
    {"%", "mod", .flags = FUNCTION_TAKES_LOW_BITS, .signature = TWO_NUMBERS,
     .help = "The remainder, with the sign of a. A divisor of zero gives NULL.", .example = "-7 % 3", .result = "-1",
     .bind = bind_remainder},
    {"pmod", .flags = FUNCTION_TAKES_LOW_BITS, .signature = TWO_NUMBERS,
     .help = "The remainder, with the sign of b. A divisor of zero gives NULL.", .example = "pmod(-7, 3)",
     .result = "2", .bind = bind_positive_remainder},
    {"negative",
     .signature = "number|interval a -> type of a\n"
                  "text a as double -> double",
     .help = "Changes the sign; the same as -a.", .example = "negative(7)", .result = "-7", .bind = bind_negative,
     .vector = arithmetic_negate},
    {"positive", .signature = "number|text|interval a -> type of a", .help = "Changes nothing; the same as +a.",
     .example = "positive(-7)", .result = "-7", .vector = unchanged},
};

const FunctionFamily arithmetic_functions = {"Arithmetic", functions, COUNT_OF(functions)};
