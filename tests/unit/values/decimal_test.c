// Decimal arithmetic against GMP's exact fractions.
#include <gmp.h>

#include "tests/unit/values/values_test.h"
#include "values/decimal.h"

enum { ROUNDS = 20000 };

static const Type *random_type(Fixture *fixture) {
    int precision = random_between(fixture, 0, 2) ? random_between(fixture, 1, 38) : 38;
    return type_decimal(fixture->arena, precision, random_between(fixture, 0, precision));
}

// Runs of nines, zeros and fives find the carries and the ties.
static Decimal random_decimal(Fixture *fixture, const Type *type) {
    static const char *const alphabets[] = {"0123456789", "9", "05", "0001"};
    const char *alphabet = alphabets[random_between(fixture, 0, 3)];
    Wide unscaled = 0;
    for (int digits = random_between(fixture, 0, 1) ? type->precision : random_between(fixture, 0, type->precision);
         digits > 0; digits--)
        unscaled = unscaled * 10 + (alphabet[random_between(fixture, 0, (int)strlen(alphabet) - 1)] - '0');
    return decimal_of(random_between(fixture, 0, 1) ? unscaled : -unscaled, type);
}

static void set_integer(mpz_t integer, Wide wide) {
    mpz_set_si(integer, (int64_t)(wide >> 64));
    mpz_mul_2exp(integer, integer, 64);
    mpz_add_ui(integer, integer, (uint64_t)wide);
}

static void set_fraction(mpq_t fraction, Decimal decimal) {
    set_integer(mpq_numref(fraction), decimal.unscaled);
    mpz_ui_pow_ui(mpq_denref(fraction), 10, (unsigned long)decimal.scale);
    mpq_canonicalize(fraction);
}

static void assert_rounds_to(const mpq_t exact, const Type *type, bool fits, Wide result) {
    mpz_t expected, other;
    mpz_inits(expected, other, NULL);
    // Half up: (2 * |n| * 10^scale + d) / (2 * d).
    mpz_ui_pow_ui(expected, 10, (unsigned long)type->scale);
    mpz_mul(expected, expected, mpq_numref(exact));
    mpz_abs(expected, expected);
    mpz_mul_ui(expected, expected, 2);
    mpz_add(expected, expected, mpq_denref(exact));
    mpz_tdiv_q(expected, expected, mpq_denref(exact));
    mpz_tdiv_q_ui(expected, expected, 2);
    mpz_ui_pow_ui(other, 10, (unsigned long)type->precision);
    assert_int_equal(fits, mpz_cmp(expected, other) < 0);
    if (fits) {
        mpz_mul_si(expected, expected, mpq_sgn(exact));
        set_integer(other, result);
        assert_int_equal(mpz_cmp(expected, other), 0);
    }
    mpz_clears(expected, other, NULL);
}

// Whether 38 digits hold it exactly.
static bool is_decimal(const mpq_t exact) {
    mpz_t scaled, limit;
    mpz_inits(scaled, limit, NULL);
    mpz_set(scaled, mpq_numref(exact));
    for (int scale = 0; scale < DECIMAL_MAX_PRECISION && !mpz_divisible_p(scaled, mpq_denref(exact)); scale++)
        mpz_mul_ui(scaled, scaled, 10);
    mpz_ui_pow_ui(limit, 10, DECIMAL_MAX_PRECISION);
    mpz_mul(limit, limit, mpq_denref(exact));
    bool fits = mpz_divisible_p(scaled, mpq_denref(exact)) && mpz_cmpabs(scaled, limit) < 0;
    mpz_clears(scaled, limit, NULL);
    return fits;
}

static void exact_remainder(mpq_ptr result, mpq_srcptr a, mpq_srcptr b) {
    mpq_div(result, a, b);
    mpz_tdiv_q(mpq_numref(result), mpq_numref(result), mpq_denref(result));
    mpz_set_ui(mpq_denref(result), 1);
    mpq_mul(result, result, b);
    mpq_sub(result, a, result);
}

static void arithmetic_is_exact_then_rounded(void **state) {
    static const struct {
        DecimalOperation operation;
        bool (*ours)(Decimal, Decimal, const Type *, Wide *);
        void (*exact)(mpq_ptr, mpq_srcptr, mpq_srcptr);
    } operations[] = {
        {DECIMAL_ADD, decimal_add, mpq_add},
        {DECIMAL_ADD, decimal_subtract, mpq_sub},
        {DECIMAL_MULTIPLY, decimal_multiply, mpq_mul},
        {DECIMAL_DIVIDE, decimal_divide, mpq_div},
        {DECIMAL_REMAINDER, decimal_remainder, exact_remainder},
    };
    Fixture *fixture = *state;
    mpq_t left, right, exact;
    mpq_inits(left, right, exact, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        const Type *a_type = random_type(fixture), *b_type = random_type(fixture);
        Decimal a = random_decimal(fixture, a_type), b = random_decimal(fixture, b_type);
        set_fraction(left, a);
        set_fraction(right, b);
        int order = mpq_cmp(left, right);
        assert_int_equal(decimal_compare(a, b), (order > 0) - (order < 0));
        Wide result = 0;
        for (size_t i = 0; i < COUNT_OF(operations); i++) {
            const Type *type = round % 2 ? random_type(fixture)
                                         : decimal_result_type(fixture->arena, operations[i].operation, a_type, b_type);
            bool fits = operations[i].ours(a, b, type, &result);
            if (b.unscaled == 0 && operations[i].operation >= DECIMAL_DIVIDE) {
                assert_false(fits);
                continue;
            }
            operations[i].exact(exact, left, right);
            if (operations[i].operation == DECIMAL_MULTIPLY && !is_decimal(exact))
                assert_false(fits);
            else
                assert_rounds_to(exact, type, fits, result);
        }
    }
    mpq_clears(left, right, exact, NULL);
}

static void text_reads_back_into_any_type(void **state) {
    Fixture *fixture = *state;
    mpq_t exact;
    mpq_init(exact);
    for (int round = 0; round < ROUNDS; round++) {
        const Type *from = random_type(fixture), *to = random_type(fixture);
        Decimal value = random_decimal(fixture, from), same;
        const char *text = printed(fixture, from, value_wide(value.unscaled));
        set_fraction(exact, value);
        Wide result = 0;
        bool fits = decimal_parse(text_of(text), to, &result);
        assert_rounds_to(exact, to, fits, result);
        fits = decimal_to_type(value, to, &result);
        assert_rounds_to(exact, to, fits, result);
        assert_true(decimal_parse_exact(text_of(text), &same));
        assert_int_equal(decimal_compare(value, same), 0);
        assert_true(decimal_to_double(value) == strtod(text, NULL));
    }
    mpq_clear(exact);
}

static void each_rounding_goes_its_own_way(void **state) {
    (void)state;
    static const int tenths[] = {25, 35, -25, 21, -29};
    static const int expected[][COUNT_OF(tenths)] = {
        [ROUND_HALF_UP] = {3, 4, -3, 2, -3}, [ROUND_HALF_EVEN] = {2, 4, -2, 2, -3},   [ROUND_FLOOR] = {2, 3, -3, 2, -3},
        [ROUND_CEILING] = {3, 4, -2, 3, -2}, [ROUND_TOWARD_ZERO] = {2, 3, -2, 2, -2},
    };
    for (Rounding rounding = 0; rounding < COUNT_OF(expected); rounding++)
        for (size_t i = 0; i < COUNT_OF(tenths); i++) {
            Wide result;
            assert_true(decimal_rescale((Decimal){tenths[i], 1}, 0, rounding, &result));
            assert_true(result == expected[rounding][i]);
        }
}

static void huge_exponents_do_not_overflow(void **state) {
    const Type *type = type_named(*state, "decimal(5,2)");
    assert_string_equal(printed(*state, type, value_parse(NULL, type, TEXT("1e99999999999999999999"))), "NULL");
    assert_string_equal(printed(*state, type, value_parse(NULL, type, TEXT("1e-99999999999999999999"))), "NULL");
    assert_string_equal(printed(*state, type, value_parse(NULL, type, TEXT("0e99999999999999999999"))), "NULL");
    assert_string_equal(printed(*state, type, value_parse(NULL, type, TEXT("1e-99"))), "0.00");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(arithmetic_is_exact_then_rounded),
        FIXTURE_TEST(text_reads_back_into_any_type),
        FIXTURE_TEST(each_rounding_goes_its_own_way),
        FIXTURE_TEST(huge_exponents_do_not_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
