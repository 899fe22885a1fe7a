// Writing numbers. A double is written with the fewest digits that read back as it, laid out as Java does.
#include <endian.h>
#include <float.h>
#include <gmp.h>
#include <math.h>

#include "values/decimal.h"
#include "values/number_text.h"

// Java writes the numbers from 10^-3 up to 10^7 without an exponent.
enum { PLAIN_MIN_EXPONENT = -3, PLAIN_MAX_EXPONENT = 6 };

static size_t count_digits(uint64_t number) {
    // 1233 / 4096 is just under log10(2), so the guess is right or one short.
    size_t guess = (size_t)(64 - __builtin_clzll(number | 1)) * 1233 / 4096;
    return guess + ((number | 1) >= (uint64_t)decimal_powers_of_ten[guess]);
}

void number_format_digits(char *out, uint64_t number, size_t width) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
                                "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
                                "8081828384858687888990919293949596979899";
    for (; width >= 2; width -= 2, number /= 100)
        memcpy(out + width - 2, pairs + number % 100 * 2, 2);
    if (width == 1)
        out[0] = (char)('0' + number % 10);
}

size_t number_format_integer(char *out, int64_t integer) {
    uint64_t magnitude = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    size_t sign = integer < 0, width = count_digits(magnitude);
    out[0] = '-';
    if (width > sizeof(uint64_t)) {
        number_format_digits(out + sign, magnitude, width);
    } else {
        // Without a loop, whose length could not be predicted.
        uint64_t word = htole64((number_eight_digits(magnitude) | 0x3030303030303030U) >> 8 * (sizeof word - width));
        memcpy(out + sign, &word, sizeof word);
    }
    return sign + width;
}

// A positive number, `mantissa` times two to the `exponent`.
typedef struct Binary {
    uint64_t mantissa;
    int exponent;
} Binary;

static Binary binary_of(double magnitude, int mantissa_bits, int min_exponent) {
    int exponent;
    frexp(magnitude, &exponent);
    if (exponent < min_exponent)
        exponent = min_exponent;
    uint64_t mantissa = (uint64_t)ldexp(magnitude, mantissa_bits - exponent);
    return (Binary){mantissa, exponent - mantissa_bits};
}

// The whole part of a number, and whether that is all of it.
typedef struct Scaled {
    uint64_t whole;
    bool is_exact;
} Scaled;

static Scaled scale_any(uint64_t number, int twos, int tens) {
    mpz_t numerator, denominator;
    mpz_init(numerator);
    mpz_init(denominator);
    mpz_ui_pow_ui(numerator, 10, (unsigned long)(tens > 0 ? tens : 0));
    mpz_import(denominator, 1, 1, sizeof number, 0, 0, &number); // GMP's `ui` may have only 32 bits
    mpz_mul(numerator, numerator, denominator);
    mpz_ui_pow_ui(denominator, 10, (unsigned long)(tens < 0 ? -tens : 0));
    mpz_mul_2exp(numerator, numerator, (mp_bitcnt_t)(twos > 0 ? twos : 0));
    mpz_mul_2exp(denominator, denominator, (mp_bitcnt_t)(twos < 0 ? -twos : 0));
    mpz_tdiv_qr(numerator, denominator, numerator, denominator);
    Scaled scaled = {.is_exact = mpz_sgn(denominator) == 0};
    mpz_tdiv_r_2exp(numerator, numerator, 64);
    mpz_export(&scaled.whole, NULL, 1, sizeof scaled.whole, 0, 0, numerator);
    mpz_clear(numerator);
    mpz_clear(denominator);
    return scaled;
}

// `number` times 2^twos times 10^tens.
static Scaled scale(uint64_t number, int twos, int tens) {
    enum { MAX_FIVES = 30 }; // 5^30 times a number of 56 bits fits in 128
    if (tens < 0 || tens > MAX_FIVES || twos + tens > 0)
        return scale_any(number, twos, tens);
    UnsignedWide product = (UnsignedWide)(decimal_powers_of_ten[tens] >> tens) * number;
    int shift = -(twos + tens);
    return (Scaled){(uint64_t)(product >> shift), (product >> shift) << shift == product};
}

static ShortestDigits without_trailing_zeros(ShortestDigits number) {
    for (; number.digits % 10000 == 0; number.digits /= 10000)
        number.exponent += 4;
    for (; number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    return number;
}

// Scales the range of numbers that read back as this one to integers, then drops digits while one stays in the range.
static ShortestDigits shortest(Binary binary) {
    // Counted in quarters of the last bit, and scaled so that the range holds from ten to some hundred integers.
    int twos = binary.exponent - 2, tens = 1 - (int)floor(binary.exponent * (M_LN2 / M_LN10));
    // Java narrows the range on both sides of a power of two.
    uint64_t quarters = binary.mantissa * 4, margin = __builtin_popcountll(binary.mantissa) == 1 ? 1 : 2;
    Scaled low = scale(quarters - margin, twos, tens), middle = scale(quarters, twos, tens),
           high = scale(quarters + margin, twos, tens);
    uint64_t first = low.whole + 1, last = high.whole - high.is_exact, unit = 1;
    int exponent = -tens;
    // Java shows two digits in any case, so it takes the nearest two.
    for (; (first + 9) / 10 <= last / 10 && last >= 100; first = (first + 9) / 10, last /= 10) {
        unit *= 10;
        exponent++;
    }
    uint64_t digits = middle.whole / unit, twice_dropped = middle.whole % unit * 2;
    if (unit == 1)
        digits += scale(quarters * 2, twos, tens).whole % 2;
    else if (twice_dropped > unit || (twice_dropped == unit && (!middle.is_exact || digits % 2 == 1)))
        digits++;
    digits = digits < first ? first : digits > last ? last : digits;
    return without_trailing_zeros((ShortestDigits){digits, exponent});
}

// Java 8 writes a whole number below 2^63 in full, less the digits that lie within a quarter of its last bit.
static ShortestDigits whole_digits(double magnitude, Binary binary) {
    ShortestDigits number = {(uint64_t)magnitude, 0};
    if (binary.exponent > 3) {
        number.exponent = (int)count_digits((uint64_t)1 << (binary.exponent - 2)) - 1;
        uint64_t unit = (uint64_t)decimal_powers_of_ten[number.exponent];
        number.digits = (number.digits + unit / 2) / unit;
    }
    return without_trailing_zeros(number);
}

static ShortestDigits digits_of(double real, int mantissa_bits, int min_exponent) {
    double magnitude = fabs(real);
    if (magnitude == 0)
        return (ShortestDigits){0, 0};
    Binary binary = binary_of(magnitude, mantissa_bits, min_exponent);
    if (magnitude < 0x1p63 && magnitude == (double)(int64_t)magnitude)
        return whole_digits(magnitude, binary);
    return shortest(binary);
}

ShortestDigits number_shortest_double(double real) {
    // Most numbers in tables have few decimals. Up to 15 digits, those that read back are the shortest.
    double magnitude = fabs(real);
    if (magnitude >= 1e-4 && magnitude < 1e11) {
        int64_t digits = (int64_t)(magnitude * 1e4 + 0.5);
        if ((double)digits / 1e4 == magnitude)
            return without_trailing_zeros((ShortestDigits){(uint64_t)digits, -4});
    }
    return digits_of(real, DBL_MANT_DIG, DBL_MIN_EXP);
}

ShortestDigits number_shortest_float(float real) {
    return digits_of(real, FLT_MANT_DIG, FLT_MIN_EXP);
}

// Writes `digits` with a point before the last `decimals`, and at least one digit on each side of it.
static size_t format_with_point(char *out, uint64_t digits, int decimals) {
    if (decimals < 1) {
        digits *= (uint64_t)decimal_powers_of_ten[1 - decimals];
        decimals = 1;
    }
    size_t width = count_digits(digits), fraction = (size_t)decimals, whole = width > fraction ? width - fraction : 1;
    number_format_digits(out + 1, digits, whole + fraction);
    for (size_t i = 0; i < whole; i++)
        out[i] = out[i + 1];
    out[whole] = '.';
    return whole + 1 + fraction;
}

static size_t format_finite(char *out, bool is_negative, ShortestDigits number) {
    out[0] = '-';
    size_t length = is_negative;
    int later_digits = (int)count_digits(number.digits) - 1, exponent = number.exponent + later_digits;
    if (exponent >= PLAIN_MIN_EXPONENT && exponent <= PLAIN_MAX_EXPONENT)
        return length + format_with_point(out + length, number.digits, -number.exponent);
    length += format_with_point(out + length, number.digits, later_digits);
    out[length++] = 'E';
    return length + number_format_integer(out + length, exponent);
}

static size_t format_special(char *out, double real) {
    Text name = isnan(real) ? TEXT("NaN") : real < 0 ? TEXT("-Infinity") : TEXT("Infinity");
    memcpy(out, name.data, name.length);
    return name.length;
}

size_t number_format_double(char *out, double real) {
    return isfinite(real) ? format_finite(out, signbit(real), number_shortest_double(real)) : format_special(out, real);
}

size_t number_format_float(char *out, float real) {
    return isfinite(real) ? format_finite(out, signbit(real), number_shortest_float(real)) : format_special(out, real);
}

void number_print_integer(Buffer *out, int64_t integer) {
    size_t length = number_format_integer(buffer_reserve(out, NUMBER_TEXT_SIZE), integer);
    out->length += length;
}

void number_print_double(Buffer *out, double real) {
    size_t length = number_format_double(buffer_reserve(out, NUMBER_TEXT_SIZE), real);
    out->length += length;
}

void number_print_float(Buffer *out, float real) {
    size_t length = number_format_float(buffer_reserve(out, NUMBER_TEXT_SIZE), real);
    out->length += length;
}
