// Decimals to and from text, and doubles, which go by way of their digits.
#include <stdlib.h>

#include "values/decimal.h"
#include "values/number_scan.h"

// Hive reads two digits of an exponent, and a double through its text.
enum { GREATEST_EXPONENT = 99 };
static const double LEAST_DOUBLE = 1e-99;

// How many digits of the number stand before the point, counted from its first written digit.
static int64_t point_position(const NumberParts *parts) {
    return (int64_t)parts->whole.length + parts->exponent;
}

// The number at `scale`, rounded half up.
static bool round_parts(const NumberParts *parts, int scale, Wide *result) {
    int64_t count = (int64_t)number_digit_count(parts), first = (int64_t)number_first_significant(parts);
    int64_t end = point_position(parts) + scale;
    *result = 0;
    if (first == count)
        return true;
    if (end - first > DECIMAL_MAX_PRECISION)
        return false;
    Wide magnitude = 0;
    for (int64_t i = first; i < end; i++)
        magnitude = magnitude * 10 + (i < count ? number_digit(parts, (size_t)i) : 0);
    magnitude += end >= 0 && end < count && number_digit(parts, (size_t)end) >= 5;
    *result = parts->is_negative ? -magnitude : magnitude;
    return true;
}

bool decimal_parse(Text text, const Type *type, Wide *result) {
    NumberParts parts;
    return number_scan(text_trim(text), &parts) && llabs(parts.exponent) <= GREATEST_EXPONENT &&
           round_parts(&parts, type->scale, result) && decimal_fits(*result, type->precision);
}

bool decimal_parse_exact(Text text, Decimal *result) {
    NumberParts parts;
    if (!number_scan(text_trim(text), &parts))
        return false;
    int64_t whole_digits = point_position(&parts) - (int64_t)number_first_significant(&parts);
    int64_t room = DECIMAL_MAX_PRECISION - (whole_digits > 0 ? whole_digits : 0);
    int64_t written = (int64_t)parts.fraction.length - parts.exponent, scale = written < room ? written : room;
    result->scale = scale > 0 ? (int)scale : 0;
    if (!round_parts(&parts, result->scale, &result->unscaled))
        return false;
    *result = decimal_trim(*result);
    return decimal_fits(result->unscaled, DECIMAL_MAX_PRECISION);
}

const Type *decimal_parse_literal(Arena *arena, Text text, Wide *result) {
    Decimal value;
    if (!decimal_parse_exact(text, &value))
        return NULL;
    *result = value.unscaled;
    return decimal_type_of_value(arena, value);
}

// For a magnitude and a unit that both fit in 64 bits.
static size_t format_narrow(char *out, int64_t unscaled, size_t scale) {
    uint64_t magnitude = unscaled < 0 ? -(uint64_t)unscaled : (uint64_t)unscaled;
    uint64_t unit = (uint64_t)decimal_powers_of_ten[scale];
    size_t length = unscaled < 0;
    out[0] = '-';
    length += number_format_integer(out + length, (int64_t)(magnitude / unit));
    if (scale == 0)
        return length;
    out[length++] = '.';
    number_format_digits(out + length, magnitude % unit, scale);
    return length + scale;
}

size_t decimal_format(char *out, Decimal value) {
    enum { HALF = 19 }; // so many digits fit in 64 bits
    if (value.scale < HALF && decimal_fits(value.unscaled, HALF - 1))
        return format_narrow(out, (int64_t)value.unscaled, (size_t)value.scale);
    char digits[2 * HALF + 1] = "0";
    UnsignedWide magnitude = (UnsignedWide)(value.unscaled < 0 ? -value.unscaled : value.unscaled);
    UnsignedWide unit = (UnsignedWide)decimal_powers_of_ten[HALF], high = magnitude < unit ? 0 : magnitude / unit;
    number_format_digits(digits + 1, (uint64_t)high, HALF);
    number_format_digits(digits + 1 + HALF, (uint64_t)(magnitude - high * unit), HALF);
    size_t scale = (size_t)value.scale, point = sizeof digits - scale, first = 0, length = 0;
    while (first + 1 < point && digits[first] == '0')
        first++;
    if (value.unscaled < 0)
        out[length++] = '-';
    memcpy(out + length, digits + first, point - first);
    length += point - first;
    if (scale > 0) {
        out[length++] = '.';
        memcpy(out + length, digits + point, scale);
    }
    return length + scale;
}

void decimal_print(Buffer *out, Decimal value) {
    size_t length = decimal_format(buffer_reserve(out, DECIMAL_TEXT_SIZE), value);
    out->length += length;
}

double decimal_to_double(Decimal value) {
    if (decimal_fits(value.unscaled, DOUBLE_EXACT_DIGITS) && value.scale <= DOUBLE_MAX_EXACT_POWER)
        return (double)(int64_t)value.unscaled / number_powers_of_ten[value.scale];
    char text[DECIMAL_TEXT_SIZE];
    double real = 0;
    number_parse_any_double((Text){text, decimal_format(text, value)}, &real);
    return real;
}

static bool from_digits(ShortestDigits number, bool is_negative, const Type *type, Wide *result) {
    Wide digits = number.digits;
    return decimal_to_type((Decimal){is_negative ? -digits : digits, -number.exponent}, type, result);
}

bool decimal_from_double(double real, const Type *type, Wide *result) {
    return isfinite(real) && (real == 0 || fabs(real) >= LEAST_DOUBLE) &&
           from_digits(number_shortest_double(real), real < 0, type, result);
}

bool decimal_from_float(float real, const Type *type, Wide *result) {
    return isfinite(real) && from_digits(number_shortest_float(real), real < 0, type, result);
}
