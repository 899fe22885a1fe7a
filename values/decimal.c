// Decimal arithmetic. Each operation finds its exact answer as a fraction, in 128 bits if it can and otherwise in
// GMP's limbs on the stack, and rounds once.
#include "values/decimal.h"

#include <gmp.h>
#include <limits.h>

#define TEN_TO_19 ((Wide)10000000000000000000U)
#define TEN_POWERS_FROM(first)                                                                                        \
    (first), (first)*10, (first)*100, (first)*1000, (first)*10000, (first)*100000, (first)*1000000, (first)*10000000, \
        (first)*100000000, (first)*1000000000

const Wide decimal_powers_of_ten[DECIMAL_MAX_PRECISION + 1] = {
    [0] = TEN_POWERS_FROM((Wide)1),
    [10] = TEN_POWERS_FROM((Wide)10000000000),
    [20] = TEN_POWERS_FROM(TEN_TO_19 * 10),
    [30] = TEN_TO_19 * 100000000000,
    TEN_TO_19 * 1000000000000,
    TEN_TO_19 * 10000000000000,
    TEN_TO_19 * 100000000000000,
    TEN_TO_19 * 1000000000000000,
    TEN_TO_19 * 10000000000000000,
    TEN_TO_19 * 100000000000000000,
    TEN_TO_19 * 1000000000000000000,
    TEN_TO_19 *TEN_TO_19,
};

static UnsignedWide magnitude_of(Wide wide) {
    return wide < 0 ? -(UnsignedWide)wide : (UnsignedWide)wide;
}

int decimal_digit_count(Wide unscaled) {
    int count = 1;
    while (count <= DECIMAL_MAX_PRECISION && !decimal_fits(unscaled, count))
        count++;
    return count;
}

Decimal decimal_trim(Decimal value) {
    for (; value.scale > 0 && value.unscaled % 10 == 0; value.scale--)
        value.unscaled /= 10;
    return value;
}

// Multiplies by ten to the `digits`. False if that overflows.
static bool shift_left(Wide wide, int digits, Wide *result) {
    *result = wide;
    if (digits == 0 || wide == 0)
        return true;
    return digits <= DECIMAL_MAX_PRECISION && !__builtin_mul_overflow(wide, decimal_powers_of_ten[digits], result);
}

// Whether a quotient that leaves a remainder moves away from zero. `half` is the sign of the remainder less one half.
static bool rounds_away(Rounding rounding, bool is_negative, bool is_odd, int half) {
    switch (rounding) {
    case ROUND_HALF_UP: return half >= 0;
    case ROUND_HALF_EVEN: return half > 0 || (half == 0 && is_odd);
    case ROUND_FLOOR: return is_negative;
    case ROUND_CEILING: return !is_negative;
    case ROUND_TOWARD_ZERO: break;
    }
    return false;
}

static Wide divide_rounding(Wide dividend, Wide divisor, Rounding rounding) {
    bool is_negative = (dividend < 0) != (divisor < 0);
    UnsignedWide top = magnitude_of(dividend), bottom = magnitude_of(divisor);
    UnsignedWide quotient = (top | bottom) >> 64 ? top / bottom : (uint64_t)top / (uint64_t)bottom;
    UnsignedWide below = top - quotient * bottom, above = bottom - below;
    if (below != 0)
        quotient += rounds_away(rounding, is_negative, quotient % 2, (below > above) - (below < above));
    return (Wide)(is_negative ? -quotient : quotient);
}

bool decimal_rescale(Decimal value, int scale, Rounding rounding, Wide *result) {
    int64_t dropped = (int64_t)value.scale - scale;
    if (dropped <= 0)
        return shift_left(value.unscaled, (int)-dropped, result) && decimal_fits(*result, DECIMAL_MAX_PRECISION);
    if (dropped > DECIMAL_MAX_PRECISION) // only the sign is left to count
        *result = divide_rounding((value.unscaled > 0) - (value.unscaled < 0), 10, rounding);
    else
        *result = divide_rounding(value.unscaled, decimal_powers_of_ten[dropped], rounding);
    return true;
}

bool decimal_to_type(Decimal value, const Type *type, Wide *result) {
    return decimal_rescale(value, type->scale, ROUND_HALF_UP, result) && decimal_fits(*result, type->precision);
}

bool decimal_round(Decimal value, int digits, Rounding rounding, const Type *type, Wide *result) {
    if (digits >= value.scale)
        return decimal_to_type(value, type, result);
    Decimal rounded = {.scale = digits < -2 * DECIMAL_MAX_PRECISION ? -2 * DECIMAL_MAX_PRECISION : digits};
    return decimal_rescale(value, rounded.scale, rounding, &rounded.unscaled) && decimal_to_type(rounded, type, result);
}

// An integer of up to 114 digits: three decimals multiplied together.
enum {
    LIMB_BITS = sizeof(mp_limb_t) * CHAR_BIT,
    WIDE_LIMBS = sizeof(Wide) / sizeof(mp_limb_t),
    BIG_LIMBS = 4 * WIDE_LIMBS
};

typedef struct Big {
    mp_limb_t limbs[BIG_LIMBS];
    bool is_negative;
} Big;

static Big big_of(Wide wide) {
    Big big = {.is_negative = wide < 0};
    for (size_t i = 0; i < WIDE_LIMBS; i++)
        big.limbs[i] = (mp_limb_t)(magnitude_of(wide) >> i * LIMB_BITS);
    return big;
}

static Big big_times(Big big, Wide factor) {
    Big other = big_of(factor), product = {.is_negative = big.is_negative != other.is_negative};
    mpn_mul(product.limbs, big.limbs, BIG_LIMBS - WIDE_LIMBS, other.limbs, WIDE_LIMBS);
    return product;
}

static Big big_shift_left(Big big, int digits) {
    for (; digits > DECIMAL_MAX_PRECISION; digits -= DECIMAL_MAX_PRECISION)
        big = big_times(big, decimal_powers_of_ten[DECIMAL_MAX_PRECISION]);
    return big_times(big, decimal_powers_of_ten[digits]);
}

static Big big_at_scale(Decimal value, int scale) {
    return big_shift_left(big_of(value.unscaled), scale - value.scale);
}

static Big big_add(Big a, Big b) {
    bool a_is_larger = mpn_cmp(a.limbs, b.limbs, BIG_LIMBS) >= 0;
    Big larger = a_is_larger ? a : b, smaller = a_is_larger ? b : a;
    if (a.is_negative == b.is_negative)
        mpn_add_n(larger.limbs, larger.limbs, smaller.limbs, BIG_LIMBS);
    else
        mpn_sub_n(larger.limbs, larger.limbs, smaller.limbs, BIG_LIMBS);
    return larger;
}

// Truncates. The divisor is not zero.
static Big big_divide(Big dividend, Big divisor, Big *remainder) {
    mp_size_t size = BIG_LIMBS;
    while (size > 1 && divisor.limbs[size - 1] == 0)
        size--;
    Big quotient = {.is_negative = dividend.is_negative != divisor.is_negative};
    *remainder = (Big){.is_negative = dividend.is_negative};
    mpn_tdiv_qr(quotient.limbs, remainder->limbs, 0, dividend.limbs, BIG_LIMBS, divisor.limbs, size);
    return quotient;
}

static bool big_narrow(Big big, int precision, Wide *result) {
    UnsignedWide magnitude = 0;
    for (size_t i = 0; i < WIDE_LIMBS; i++)
        magnitude |= (UnsignedWide)big.limbs[i] << i * LIMB_BITS;
    if (!mpn_zero_p(big.limbs + WIDE_LIMBS, BIG_LIMBS - WIDE_LIMBS) ||
        magnitude >= (UnsignedWide)decimal_powers_of_ten[precision])
        return false;
    *result = big.is_negative ? -(Wide)magnitude : (Wide)magnitude;
    return true;
}

// Rounds half up a fraction that is at `scale`.
static bool big_fraction_to_type(Big dividend, Big divisor, int scale, const Type *type, Wide *result) {
    if (type->scale >= scale)
        dividend = big_shift_left(dividend, type->scale - scale);
    else
        divisor = big_shift_left(divisor, scale - type->scale);
    Big remainder, quotient = big_divide(dividend, divisor, &remainder);
    remainder = big_add(remainder, remainder);
    if (mpn_cmp(remainder.limbs, divisor.limbs, BIG_LIMBS) >= 0)
        mpn_add_1(quotient.limbs, quotient.limbs, BIG_LIMBS, 1);
    return big_narrow(quotient, type->precision, result);
}

static bool big_to_type(Big big, int scale, const Type *type, Wide *result) {
    return big_fraction_to_type(big, big_of(1), scale, type, result);
}

static int larger_scale(Decimal a, Decimal b) {
    return a.scale > b.scale ? a.scale : b.scale;
}

// Brings both to the larger scale. False if either then needs over 38 digits.
static bool align(Decimal a, Decimal b, Wide *left, Wide *right) {
    int scale = larger_scale(a, b);
    return decimal_rescale(a, scale, ROUND_HALF_UP, left) && decimal_rescale(b, scale, ROUND_HALF_UP, right);
}

bool decimal_add(Decimal a, Decimal b, const Type *type, Wide *result) {
    int scale = larger_scale(a, b);
    Wide left, right, sum;
    if (align(a, b, &left, &right) && !__builtin_add_overflow(left, right, &sum))
        return decimal_to_type((Decimal){sum, scale}, type, result);
    return big_to_type(big_add(big_at_scale(a, scale), big_at_scale(b, scale)), scale, type, result);
}

bool decimal_subtract(Decimal a, Decimal b, const Type *type, Wide *result) {
    return decimal_add(a, (Decimal){-b.unscaled, b.scale}, type, result);
}

// False unless the exact product is a decimal, once the zeros at the end of its fraction are dropped.
static bool long_product(Decimal a, Decimal b, Decimal *product) {
    Big exact = big_times(big_of(a.unscaled), b.unscaled), remainder;
    product->scale = a.scale + b.scale;
    while (product->scale > DECIMAL_MAX_PRECISION || !big_narrow(exact, DECIMAL_MAX_PRECISION, &product->unscaled)) {
        exact = big_divide(exact, big_of(10), &remainder);
        if (product->scale-- == 0 || !mpn_zero_p(remainder.limbs, BIG_LIMBS))
            return false;
    }
    return true;
}

bool decimal_multiply(Decimal a, Decimal b, const Type *type, Wide *result) {
    Decimal product = {.scale = a.scale + b.scale};
    bool is_short = !__builtin_mul_overflow(a.unscaled, b.unscaled, &product.unscaled) &&
                    decimal_fits(product.unscaled, DECIMAL_MAX_PRECISION) && product.scale <= DECIMAL_MAX_PRECISION;
    return (is_short || long_product(decimal_trim(a), decimal_trim(b), &product)) &&
           decimal_to_type(product, type, result);
}

bool decimal_divide(Decimal a, Decimal b, const Type *type, Wide *result) {
    if (b.unscaled == 0)
        return false;
    int shift = type->scale - a.scale + b.scale;
    Wide dividend;
    if (shift < 0 || !shift_left(a.unscaled, shift, &dividend))
        return big_fraction_to_type(big_of(a.unscaled), big_of(b.unscaled), a.scale - b.scale, type, result);
    *result = divide_rounding(dividend, b.unscaled, ROUND_HALF_UP);
    return decimal_fits(*result, type->precision);
}

bool decimal_remainder(Decimal a, Decimal b, const Type *type, Wide *result) {
    if (b.unscaled == 0)
        return false;
    int scale = larger_scale(a, b);
    Wide left, right;
    if (align(a, b, &left, &right))
        return decimal_to_type((Decimal){left % right, scale}, type, result);
    Big remainder;
    big_divide(big_at_scale(a, scale), big_at_scale(b, scale), &remainder);
    return big_to_type(remainder, scale, type, result);
}

int decimal_compare(Decimal a, Decimal b) {
    Wide left, right;
    if (align(a, b, &left, &right))
        return (left > right) - (left < right);
    // The one that overflowed is the farther from zero.
    return (a.scale < b.scale ? a.unscaled > 0 : b.unscaled < 0) ? 1 : -1;
}
