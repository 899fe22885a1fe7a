// Reading numbers: the forms that the inline functions of number_text.h leave.
#include <math.h>
#include <stdlib.h>

#include "values/decimal.h"
#include "values/number_scan.h"
#include "values/number_text.h"

const double number_powers_of_ten[DOUBLE_MAX_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

// Far past any number's range, and far from overflowing.
enum { EXPONENT_LIMIT = 1000 * 1000 * 1000 };

// No digit after so many can change how a double is rounded, except by not being zero.
enum { DOUBLE_DECIDING_DIGITS = 768 };

static bool take_sign(Text *rest) {
    bool is_negative = rest->length > 0 && rest->data[0] == '-';
    if (is_negative || (rest->length > 0 && rest->data[0] == '+'))
        *rest = text_from(*rest, 1);
    return is_negative;
}

bool number_scan(Text text, NumberParts *parts) {
    *parts = (NumberParts){.fraction = TEXT("")};
    parts->is_negative = take_sign(&text);
    parts->whole = scan_digits(&text);
    if (scan_char(&text, '.'))
        parts->fraction = scan_digits(&text);
    if (parts->whole.length + parts->fraction.length == 0)
        return false;
    parts->has_exponent = scan_char(&text, 'e') || scan_char(&text, 'E');
    if (parts->has_exponent) {
        bool is_negative = take_sign(&text);
        Text digits = scan_digits(&text);
        if (digits.length == 0)
            return false;
        for (size_t i = 0; i < digits.length && parts->exponent < EXPONENT_LIMIT; i++)
            parts->exponent = parts->exponent * 10 + (digits.data[i] - '0');
        if (is_negative)
            parts->exponent = -parts->exponent;
    }
    return text.length == 0;
}

static bool integer_of(Text digits, bool is_negative, int64_t *result) {
    // Counted downwards, since the least integer has no opposite.
    int64_t negated = 0;
    for (size_t i = 0; i < digits.length; i++)
        if (__builtin_mul_overflow(negated, 10, &negated) ||
            __builtin_sub_overflow(negated, digits.data[i] - '0', &negated))
            return false;
    return !__builtin_mul_overflow(negated, is_negative ? 1 : -1, result);
}

bool number_parse_long_integer(Text text, int64_t *result) {
    bool is_negative = take_sign(&text);
    Text digits = scan_digits(&text);
    return digits.length > 0 && text.length == 0 && integer_of(digits, is_negative, result);
}

bool number_parse_truncating(Text text, int64_t *result) {
    if (number_parse_integer(text, result))
        return true;
    NumberParts parts;
    return number_scan(text_trim(text), &parts) && !parts.has_exponent &&
           integer_of(parts.whole, parts.is_negative, result);
}

// Hands strtod the digits without a point, so the locale does not matter, and only as many as can count.
static double convert_with_library(const NumberParts *parts, bool is_float) {
    char text[DOUBLE_DECIDING_DIGITS + NUMBER_TEXT_SIZE] = "0";
    size_t length = 1, count = number_digit_count(parts), i = number_first_significant(parts);
    for (; i < count && length <= DOUBLE_DECIDING_DIGITS; i++)
        text[length++] = (char)('0' + number_digit(parts, i));
    for (size_t dropped = i; dropped < count; dropped++)
        if (number_digit(parts, dropped) != 0)
            text[length - 1] |= 1;
    text[length++] = 'e';
    length += number_format_integer(text + length, parts->exponent + (int64_t)parts->whole.length - (int64_t)i);
    text[length] = '\0';
    return is_float ? strtof(text, NULL) : strtod(text, NULL);
}

// `digits` over ten to the `places`, rounded once: a quotient of 63 or 64 bits, made odd if it is not exact.
static double divide_exactly(uint64_t digits, int places) {
    uint64_t fives = (uint64_t)(decimal_powers_of_ten[places] >> places);
    int shift = __builtin_clzll(digits) + 63 - __builtin_clzll(fives);
    UnsignedWide dividend = (UnsignedWide)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / fives);
    return ldexp((double)(quotient | ((UnsignedWide)quotient * fives != dividend)), -shift - places);
}

static uint64_t append_digits(uint64_t number, Text digits) {
    for (size_t i = 0; i < digits.length; i++)
        number = number * 10 + (uint64_t)(digits.data[i] - '0');
    return number;
}

static double convert(const NumberParts *parts, bool is_float) {
    enum { MAX_PLACES = 27 }; // 5^27 fits in 63 bits
    int64_t places = (int64_t)parts->fraction.length - parts->exponent;
    size_t count = number_digit_count(parts) - number_first_significant(parts);
    if (count == 0)
        return 0;
    if (is_float || count > INT64_SAFE_DIGITS || places < 0 || places > MAX_PLACES)
        return convert_with_library(parts, is_float);
    return divide_exactly(append_digits(append_digits(0, parts->whole), parts->fraction), (int)places);
}

static bool parse_special(Text text, double *result) {
    bool is_negative = take_sign(&text);
    if (text_equal(text, TEXT("NaN")))
        *result = NAN;
    else if (text_equal(text, TEXT("Infinity")))
        *result = is_negative ? -INFINITY : INFINITY;
    else
        return false;
    return true;
}

static Text without_type_suffix(Text text) {
    int last = text.length ? text.data[text.length - 1] : 0;
    return last == 'd' || last == 'D' || last == 'f' || last == 'F' ? text_slice(text, 0, text.length - 1) : text;
}

// As in C, but the exponent is required: 0x1.8p3.
static bool parse_hexadecimal(Text text, bool is_float, double *result) {
    char copy[DOUBLE_DECIDING_DIGITS], *end;
    Text digits = text;
    take_sign(&digits);
    if (text.length >= sizeof copy || !scan_char(&digits, '0') || !(scan_char(&digits, 'x') || scan_char(&digits, 'X')))
        return false;
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    *result = is_float ? strtof(copy, &end) : strtod(copy, &end);
    return end == copy + text.length && strpbrk(copy, "pP");
}

static bool parse_real(Text text, bool is_float, double *result) {
    text = text_trim(text);
    NumberParts parts;
    if (!number_scan(without_type_suffix(text), &parts))
        return parse_special(text, result) || parse_hexadecimal(without_type_suffix(text), is_float, result);
    double magnitude = convert(&parts, is_float);
    *result = parts.is_negative ? -magnitude : magnitude;
    return true;
}

bool number_parse_any_double(Text text, double *result) {
    return parse_real(text, false, result);
}

bool number_parse_float(Text text, double *result) {
    // A double of so few digits is never close enough to a tie between floats for rounding twice to matter.
    enum { SHORT_TEXT = 8 };
    if (text.length > SHORT_TEXT || memchr(text.data, 'e', text.length) || memchr(text.data, 'E', text.length))
        return parse_real(text, true, result);
    if (!number_parse_double(text, result))
        return false;
    *result = (float)*result;
    return true;
}
