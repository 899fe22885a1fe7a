// Rounding, magnitude and sign: the functions of a number whose result depends on the number's type.
#include <stdio.h>
#include <stdlib.h>

#include "engine/functions/kernel.h"
#include "values/decimal.h"
#include "values/number_text.h"

// Rounding a double further out than this, on either side of the point, changes nothing more.
enum { MAX_ROUNDING_DIGITS = 400 };

static const Type *number_type(const Invocation *invocation) {
    return invocation->call->arguments[0].type;
}

static int clamp(int64_t number, int low, int high) {
    return number < low ? low : number > high ? high : (int)number;
}

// Rounds away this many of the last digits of a 64-bit number.
static Wide drop_digits(Wide digits, int count, Rounding rounding) {
    Wide kept = 0;
    if (count <= DECIMAL_MAX_PRECISION)
        decimal_rescale((Decimal){digits, count}, 0, rounding, &kept);
    return kept;
}

static double nearest_double(int64_t digits, int exponent) {
    if (digits < (int64_t)1 << 53 && abs(exponent) <= DOUBLE_MAX_EXACT_POWER)
        return exponent < 0 ? (double)digits / number_powers_of_ten[-exponent]
                            : (double)digits * number_powers_of_ten[exponent];
    char text[2 * NUMBER_TEXT_SIZE];
    int length = snprintf(text, sizeof text, "%lldE%d", (long long)digits, exponent);
    double real = 0;
    number_parse_any_double((Text){text, (size_t)length}, &real);
    return real;
}

// Hive rounds the digits that the double prints, and has no negative zero there.
static double round_real(double real, int digits, Rounding rounding) {
    if (!isfinite(real))
        return real;
    ShortestDigits printed = number_shortest_double(real);
    if (printed.exponent >= -digits)
        return real + 0.0;
    double magnitude =
        nearest_double((int64_t)drop_digits(printed.digits, -digits - printed.exponent, rounding), -digits);
    return real < 0 ? 0.0 - magnitude : magnitude;
}

static int64_t round_integer(int64_t integer, int digits, Rounding rounding, const Type *type) {
    if (digits >= 0)
        return integer;
    Wide kept = drop_digits(integer, -digits, rounding);
    return kept == 0 ? 0 : type_wrap_integer(type, (int64_t)(kept * decimal_powers_of_ten[-digits]));
}

static Value round_decimal(const Invocation *invocation, Wide unscaled, int digits, Rounding rounding) {
    Wide rounded;
    bool fits = decimal_round(decimal_of(unscaled, number_type(invocation)), digits, rounding, invocation->call->type,
                              &rounded);
    return fits ? value_wide(rounded) : value_null();
}

static Value round_number(const Invocation *invocation, const Value *arguments, Rounding rounding) {
    const Call *call = invocation->call;
    int digits = call->argument_count == 2 ? clamp(arguments[1].integer, -MAX_ROUNDING_DIGITS, MAX_ROUNDING_DIGITS) : 0;
    switch (call->type->kind) {
    case TYPE_DECIMAL: return round_decimal(invocation, arguments->wide, digits, rounding);
    case TYPE_DOUBLE: return value_real(round_real(arguments->real, digits, rounding));
    case TYPE_FLOAT: return value_real((float)round_real(arguments->real, digits, rounding));
    default: return value_integer(round_integer(arguments->integer, digits, rounding, call->type));
    }
}

static Value round_half_up(Invocation *invocation, const Value *arguments) {
    return round_number(invocation, arguments, ROUND_HALF_UP);
}

static Value round_half_even(Invocation *invocation, const Value *arguments) {
    return round_number(invocation, arguments, ROUND_HALF_EVEN);
}

static const Type *decimal_with(Arena *arena, int whole_digits, int scale) {
    return type_decimal(arena, clamp(whole_digits + scale, 1, DECIMAL_MAX_PRECISION), scale);
}

static void bind_round(Arena *arena, Call *call) {
    const Type *type = call->type;
    if (call->argument_count == 2 && !call->arguments[1].constant) {
        if (type->kind == TYPE_DECIMAL)
            signature_refuse_argument(arena, call, 1, "a constant where a DECIMAL is rounded");
        behaviour_require(&call->environment->behaviours, BEHAVIOUR_ROUND_TO_VARYING_DIGITS, call->span);
    }
    if (type->kind != TYPE_DECIMAL)
        return;
    const Value *given = call->argument_count == 2 ? call->arguments[1].constant : NULL;
    int64_t digits = given && !given->is_null ? given->integer : 0;
    bool may_carry = digits < type->scale;
    call->type =
        decimal_with(arena, type->precision - type->scale + may_carry, clamp(digits, 0, DECIMAL_MAX_PRECISION));
}

static void bind_whole(Arena *arena, Call *call) {
    const Type *type = call->arguments[0].type;
    if (type->kind != TYPE_DECIMAL)
        return;
    if (type->precision - type->scale == DECIMAL_MAX_PRECISION)
        behaviour_require(&call->environment->behaviours, BEHAVIOUR_FLOOR_OF_38_DIGITS, call->span);
    call->type = decimal_with(arena, type->precision - type->scale + 1, 0);
}

// As Java narrows a double.
static Value saturated_bigint(double whole) {
    if (fabs(whole) < 0x1p63)
        return value_integer((int64_t)whole);
    return value_integer(isnan(whole) ? 0 : whole < 0 ? INT64_MIN : INT64_MAX);
}

static Value round_down(Invocation *invocation, const Value *arguments) {
    if (number_type(invocation)->kind == TYPE_DECIMAL)
        return round_decimal(invocation, arguments->wide, 0, ROUND_FLOOR);
    return saturated_bigint(floor(arguments->real));
}

static Value round_up(Invocation *invocation, const Value *arguments) {
    if (number_type(invocation)->kind == TYPE_DECIMAL)
        return round_decimal(invocation, arguments->wide, 0, ROUND_CEILING);
    return saturated_bigint(ceil(arguments->real));
}

static void bind_absolute(Arena *arena, Call *call) {
    call_refuse_void(arena, call, 0);
}

static Value absolute(Invocation *invocation, const Value *arguments) {
    const Type *type = number_type(invocation);
    if (type->layout == LAYOUT_REAL)
        return value_real(fabs(arguments->real));
    if (type->layout == LAYOUT_WIDE)
        return value_wide(arguments->wide < 0 ? -arguments->wide : arguments->wide);
    uint64_t bits = (uint64_t)arguments->integer;
    return value_integer(type_wrap_integer(type, (int64_t)(arguments->integer < 0 ? 0 - bits : bits)));
}

static Value sign(Invocation *invocation, const Value *arguments) {
    if (number_type(invocation)->kind == TYPE_DECIMAL)
        return value_integer((arguments->wide > 0) - (arguments->wide < 0));
    return value_real(arguments->real == 0 ? 0 : arguments->real > 0 ? 1 : -1);
}

static void bind_width_bucket(Arena *arena, Call *call) {
    const Type *common = &type_void;
    for (size_t i = 0; i < 3; i++) {
        const Type *given = call->arguments[i].given;
        common = common->kind == TYPE_VOID || given->kind > common->kind ? given : common;
    }
    for (size_t i = 0; common->kind == TYPE_DECIMAL && i < 3; i++)
        common = decimal_common_type(arena, common, call->arguments[i].given);
    if (type_is_integer(common))
        common = decimal_type_for(arena, common);
    for (size_t i = 0; i < 3; i++)
        call->arguments[i].type = common;
}

// How many whole buckets lie between the start and the value, which is short of the end.
static int64_t buckets_before(Invocation *invocation, const Value *arguments) {
    Value value = arguments[0], start = arguments[1], end = arguments[2];
    int64_t buckets = arguments[3].integer;
    if (number_type(invocation)->layout == LAYOUT_REAL)
        return saturated_bigint((double)buckets * (value.real - start.real) / (end.real - start.real)).integer;
    Wide offset, width, scaled;
    if (__builtin_sub_overflow(value.wide, start.wide, &offset) ||
        __builtin_sub_overflow(end.wide, start.wide, &width) || __builtin_mul_overflow(offset, buckets, &scaled))
        fail_at(invocation->call->span, ERROR_LIMIT,
                "the range of width_bucket has too many digits" HINT "cast the value to double");
    return (int64_t)(scaled / width);
}

static Value width_bucket(Invocation *invocation, const Value *arguments) {
    const Type *type = number_type(invocation);
    int64_t buckets = arguments[3].integer;
    int direction = value_compare(type, arguments[2], arguments[1]);
    if (buckets < 1 || direction == 0)
        fail_at(invocation->call->span, ERROR_ARGUMENT_VALUE,
                "width_bucket needs at least one bucket, and two different bounds");
    if (value_compare(type, arguments[0], arguments[1]) * direction < 0)
        return value_integer(0);
    bool is_past_end = value_compare(type, arguments[0], arguments[2]) * direction >= 0;
    return value_integer(
        type_wrap_integer(&type_int, (is_past_end ? buckets : buckets_before(invocation, arguments)) + 1));
}

#define ROUNDING                                \
    "number x, [integer digits] -> type of x\n" \
    "text x as double, [integer digits] -> double"
#define WHOLE "integer|float|double|text x as double -> bigint\ndecimal x -> decimal"

static const Function functions[] = {
    {"round", .signature = ROUNDING,
     .help = "Rounds to this many digits after the point (before it, if negative; none unless given). Halves go away "
             "from zero. A DOUBLE is rounded as it prints.",
     .example = "round(1.005D, 2)", .result = "1.01", .bind = bind_round, .row = round_half_up},
    {"bround", .signature = ROUNDING, .help = "Like round, but halves go to the even neighbour.",
     .example = "bround(2.5D)", .result = "2.0", .bind = bind_round, .row = round_half_even},
    {"floor", .signature = WHOLE, .help = "The greatest whole number that is not above x.", .example = "floor(-2.5)",
     .result = "-3", .bind = bind_whole, .row = round_down},
    {"ceil", "ceiling", .signature = WHOLE, .help = "The least whole number that is not below x.",
     .example = "ceil(2.1)", .result = "3", .bind = bind_whole, .row = round_up},
    {"abs", .flags = FUNCTION_DROPS_SIGN,
     .signature = "tinyint|smallint|int x as int -> int\n"
                  "bigint|decimal x -> type of x\n"
                  "float|double|string x as double -> double",
     .help = "The number without its sign.", .example = "abs(-7)", .result = "7", .bind = bind_absolute,
     .row = absolute},
    {"sign", .flags = FUNCTION_NARROWS_DECIMALS,
     .signature = "decimal x -> int\n"
                  "integer|float|double|text x as double -> double",
     .help = "-1, 0 or 1.", .example = "sign(-7)", .result = "-1.0", .row = sign},
    {"width_bucket", .signature = "number x, number start, number end, int buckets -> int",
     .help = "Cuts the range into equal buckets, numbered from 1, and finds the one that holds x. Before the start it "
             "is 0, and from the end on it is buckets + 1.",
     .example = "width_bucket(35, 0, 100, 10)", .result = "4", .bind = bind_width_bucket, .row = width_bucket},
};

const FunctionFamily math_rounding_functions = {"Rounding and sign", functions, COUNT_OF(functions)};
