// Roots, powers, logarithms, angles and random numbers. They work on doubles, and take any number or text for one.

#include "common/system/system.h"
#include "engine/functions/java_random.h"
#include "engine/functions/kernel.h"

enum { MAX_FACTORIAL = 20 };

// Defines the kernel of a function of one double, `x`.
#define REAL_FUNCTION(name, result)                                     \
    static Value name(Invocation *invocation, const Value *arguments) { \
        (void)invocation;                                               \
        double x = arguments[0].real;                                   \
        return result;                                                  \
    }

static Value arc(const Invocation *invocation, double angle) {
    return isnan(angle) && call_behaves(invocation->call, BEHAVIOUR_ARC_OUT_OF_RANGE_IS_NULL) ? value_null()
                                                                                              : value_real(angle);
}

static Value either_angle(const Invocation *invocation, double by_one_factor, double by_two) {
    bool is_by_one = by_one_factor == by_two || call_behaves(invocation->call, BEHAVIOUR_ANGLES_HAVE_ONE_FACTOR);
    return value_real(is_by_one ? by_one_factor : by_two);
}

// The C library's cbrt and log10 often miss the last digit, so those go through a long double.
REAL_FUNCTION(square_root, x < 0 ? value_null() : value_real(sqrt(x)))
REAL_FUNCTION(cube_root, value_real((double)cbrtl(x)))
REAL_FUNCTION(exponential, value_real(exp(x)))
REAL_FUNCTION(natural_logarithm, x <= 0 ? value_null() : value_real(log(x)))
REAL_FUNCTION(common_logarithm, x <= 0 ? value_null() : value_real((double)log10l(x)))
REAL_FUNCTION(binary_logarithm, x <= 0 ? value_null() : value_real(log(x) / M_LN2))
REAL_FUNCTION(sine, value_real(sin(x)))
REAL_FUNCTION(cosine, value_real(cos(x)))
REAL_FUNCTION(tangent, value_real(tan(x)))
REAL_FUNCTION(arc_sine, arc(invocation, asin(x)))
REAL_FUNCTION(arc_cosine, arc(invocation, acos(x)))
REAL_FUNCTION(arc_tangent, value_real(atan(x)))
REAL_FUNCTION(hyperbolic_sine, value_real(sinh(x)))
REAL_FUNCTION(hyperbolic_cosine, value_real(cosh(x)))
REAL_FUNCTION(hyperbolic_tangent, value_real(tanh(x)))
REAL_FUNCTION(degrees, either_angle(invocation, x *(180 / M_PI), x * 180 / M_PI))
REAL_FUNCTION(radians, either_angle(invocation, x *(M_PI / 180), x / 180 * M_PI))

static Value logarithm(Invocation *invocation, const Value *arguments) {
    if (invocation->call->argument_count == 1)
        return natural_logarithm(invocation, arguments);
    double base = arguments[0].real, x = arguments[1].real;
    return base <= 1 || x <= 0 ? value_null() : value_real(log(x) / log(base));
}

// Java squares by multiplying, and gives NaN where C gives 1 for a base of 1 or -1.
static Value power(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    double base = arguments[0].real, exponent = arguments[1].real;
    if (exponent == 2)
        return value_real(base * base);
    return value_real(fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent));
}

// Beside a FLOAT or a DOUBLE, a decimal becomes one directly.
static void bind_logarithm(Arena *arena, Call *call) {
    (void)arena;
    for (size_t i = 0; i < call->argument_count; i++)
        if (call->arguments[i].given->layout == LAYOUT_REAL)
            call->flags &= ~(unsigned)FUNCTION_NARROWS_DECIMALS;
}

static Value pi(Invocation *invocation, const Value *arguments) {
    (void)invocation, (void)arguments;
    return value_real(M_PI);
}

static Value eulers_number(Invocation *invocation, const Value *arguments) {
    (void)invocation, (void)arguments;
    return value_real(M_E);
}

static Value factorial(Invocation *invocation, const Value *arguments) {
    (void)invocation;
    if (arguments->integer < 0 || arguments->integer > MAX_FACTORIAL)
        return value_null();
    int64_t product = 1;
    for (int64_t factor = 2; factor <= arguments->integer; factor++)
        product *= factor;
    return value_integer(product);
}

static int64_t random_seed(const Call *call, const Value *arguments) {
    if (call->argument_count == 1)
        return arguments->is_null ? 0 : arguments->integer;
    int64_t seed;
    system_random_bytes(&seed, sizeof seed);
    return seed;
}

static Value random_number(Invocation *invocation, const Value *arguments) {
    if (!invocation->state) {
        JavaRandom random = java_random_new(random_seed(invocation->call, arguments));
        invocation->state = arena_copy(invocation->lasting_arena, &random, sizeof random);
    }
    return value_real(java_random_double(invocation->state));
}

#define OF_DOUBLE "double x -> double"

static const Function functions[] = {
    {"sqrt", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE,
     .help = "The square root, or NULL for a negative number.", .example = "sqrt(16)", .result = "4.0",
     .row = square_root},
    {"cbrt", .signature = "number x as double -> double", .help = "The cube root.", .example = "cbrt(-27)",
     .result = "-3.0", .row = cube_root},
    {"pow", "power", .signature = "double base, double exponent -> double", .help = "The base raised to the exponent.",
     .example = "pow(2, 10)", .result = "1024.0", .row = power},
    {"exp", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE, .help = "e raised to x.", .example = "exp(0)",
     .result = "1.0", .row = exponential},
    {"ln", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE,
     .help = "The natural logarithm, or NULL for zero or less.", .example = "ln(e())", .result = "1.0",
     .row = natural_logarithm},
    {"log", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE "\ndouble base, double x -> double",
     .help = "The logarithm, natural unless a base is given. A base of 1 or less gives NULL.", .example = "log(2, 8)",
     .result = "3.0", .bind = bind_logarithm, .row = logarithm},
    {"log10", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE,
     .help = "The logarithm to base 10, or NULL for zero or less.", .example = "log10(1000)", .result = "3.0",
     .row = common_logarithm},
    {"log2", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE,
     .help = "The logarithm to base 2, or NULL for zero or less.", .example = "log2(1024)", .result = "10.0",
     .row = binary_logarithm},
    {"sin", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE, .help = "The sine of an angle in radians.",
     .example = "sin(pi() / 2)", .result = "1.0", .row = sine},
    {"cos", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE, .help = "The cosine of an angle in radians.",
     .example = "cos(pi())", .result = "-1.0", .row = cosine},
    {"tan", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE, .help = "The tangent of an angle in radians.",
     .example = "tan(0)", .result = "0.0", .row = tangent},
    {"asin", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE,
     .help = "The angle whose sine is x; NULL outside -1 to 1.", .example = "asin(2)", .result = "NULL",
     .row = arc_sine},
    {"acos", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE,
     .help = "The angle whose cosine is x; NULL outside -1 to 1.", .example = "acos(1)", .result = "0.0",
     .row = arc_cosine},
    {"atan", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE, .help = "The angle whose tangent is x.",
     .example = "degrees(atan(1))", .result = "45.0", .row = arc_tangent},
    {"sinh", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE, .help = "The hyperbolic sine.",
     .example = "sinh(0)", .result = "0.0", .row = hyperbolic_sine},
    {"cosh", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE, .help = "The hyperbolic cosine.",
     .example = "cosh(0)", .result = "1.0", .row = hyperbolic_cosine},
    {"tanh", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE, .help = "The hyperbolic tangent.",
     .example = "tanh(100)", .result = "1.0", .row = hyperbolic_tangent},
    {"degrees", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE, .help = "Turns radians into degrees.",
     .example = "degrees(pi())", .result = "180.0", .row = degrees},
    {"radians", .flags = FUNCTION_NARROWS_DECIMALS, .signature = OF_DOUBLE, .help = "Turns degrees into radians.",
     .example = "radians(180)", .result = "3.141592653589793", .row = radians},
    {"pi", .signature = "-> double", .help = "A circle's circumference over its diameter.", .example = "pi()",
     .result = "3.141592653589793", .row = pi},
    {"e", .signature = "-> double", .help = "The base of the natural logarithm.", .example = "e()",
     .result = "2.718281828459045", .row = eulers_number},
    {"factorial", .signature = "int n -> bigint", .help = "The product of 1 to n, or NULL unless n is 0 to 20.",
     .example = "factorial(5)", .result = "120", .row = factorial},
    {"rand", .flags = FUNCTION_SEES_NULLS | FUNCTION_VOLATILE | FUNCTION_SEQUENTIAL,
     .signature = "[bigint seed] -> double",
     .help = "A random number from 0 up to 1. With a seed, the rows get the sequence that Hive gives in one task.",
     .example = "rand(1)", .result = "0.7308781907032909", .row = random_number},
};

const FunctionFamily math_functions = {"Mathematics", functions, COUNT_OF(functions)};
