// Exact DECIMAL(38). A decimal is a Wide that holds its digits, and a scale that says how many of them follow the
// point: 1.50 is 150 at scale 2. A function that returns false means that Hive's answer is NULL.
#pragma once

#include "values/value.h"

// The longest text of a decimal: a sign, a leading zero, the point and 38 digits.
enum { DECIMAL_TEXT_SIZE = 48 };

// Where Hive knows no scale, it takes decimal(38,18).
enum { DECIMAL_SYSTEM_SCALE = 18 };

typedef struct Decimal {
    Wide unscaled;
    int scale; // 0 to 38
} Decimal;

typedef enum Rounding { ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_FLOOR, ROUND_CEILING, ROUND_TOWARD_ZERO } Rounding;

typedef enum DecimalOperation {
    DECIMAL_ADD, // and subtract
    DECIMAL_MULTIPLY,
    DECIMAL_DIVIDE,
    DECIMAL_REMAINDER,
} DecimalOperation;

extern const Wide decimal_powers_of_ten[DECIMAL_MAX_PRECISION + 1];

static inline Decimal decimal_of(Wide unscaled, const Type *type) {
    return (Decimal){unscaled, type->scale};
}

static inline bool decimal_fits(Wide unscaled, int precision) {
    return unscaled < decimal_powers_of_ten[precision] && unscaled > -decimal_powers_of_ten[precision];
}

static inline bool wide_fits_int64(Wide wide) {
    return wide == (int64_t)wide;
}

// The digits of the magnitude; 1 for zero.
int decimal_digit_count(Wide unscaled);

// The same number at the smallest scale that holds it.
Decimal decimal_trim(Decimal value);

// The unscaled value at another scale. A negative scale counts tens, hundreds and so on. False past 38 digits.
bool decimal_rescale(Decimal value, int scale, Rounding rounding, Wide *result);

// Rounds to `digits` after the point (before it, if negative), and gives that as a value of the decimal type `type`.
bool decimal_round(Decimal value, int digits, Rounding rounding, const Type *type, Wide *result);

// Each rounds the exact answer half up to the decimal type `type`. False on overflow and on division by zero,
// and as in Hive for a product that needs over 38 digits to be exact.
bool decimal_to_type(Decimal value, const Type *type, Wide *result);
bool decimal_add(Decimal a, Decimal b, const Type *type, Wide *result);
bool decimal_subtract(Decimal a, Decimal b, const Type *type, Wide *result);
bool decimal_multiply(Decimal a, Decimal b, const Type *type, Wide *result);
bool decimal_divide(Decimal a, Decimal b, const Type *type, Wide *result);
bool decimal_remainder(Decimal a, Decimal b, const Type *type, Wide *result); // has the sign of `a`

int decimal_compare(Decimal a, Decimal b);

// The nearest double.
double decimal_to_double(Decimal value);

// Takes the digits that Java prints for the number, as Hive does. False for NaN, infinities and overflow.
bool decimal_from_double(double real, const Type *type, Wide *result);
bool decimal_from_float(float real, const Type *type, Wide *result);

// Reads "-1.5", ".5" or "1e3", with blanks around it, and rounds half up to the decimal type `type`.
bool decimal_parse(Text text, const Type *type, Wide *result);

// Reads a number at its own scale, without trailing zeros. A fraction past 38 digits is rounded.
bool decimal_parse_exact(Text text, Decimal *result);

// The type and value of a literal such as 1.50 (without any BD suffix). NULL if it has over 38 whole digits.
const Type *decimal_parse_literal(Arena *arena, Text text, Wide *result);

// Writes every digit of the scale, with no terminator, and returns the length. `out` holds DECIMAL_TEXT_SIZE bytes.
size_t decimal_format(char *out, Decimal value);
void decimal_print(Buffer *out, Decimal value);

// The decimal type that stands for any primitive type among decimals: INT is decimal(10,0), STRING decimal(38,18).
const Type *decimal_type_for(Arena *arena, const Type *type);

// The narrowest type of this one value. An integer literal has it in decimal arithmetic: 100 is decimal(3,0).
const Type *decimal_type_of_value(Arena *arena, Decimal value);

// Hive's type for `a op b`. The operands may be of any type that decimal_type_for takes.
const Type *decimal_result_type(Arena *arena, DecimalOperation operation, const Type *a, const Type *b);

// The narrowest type that holds both. Past 38 digits, the scale gives way.
const Type *decimal_common_type(Arena *arena, const Type *a, const Type *b);
