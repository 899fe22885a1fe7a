// GMP's own small edition stands in for it. That needs no configuring, and lacks one function that skep calls.
#pragma once

#include <mini-gmp.h>

static inline void mpn_set_from(mp_ptr limbs, mp_size_t size, const mpz_t number) {
    for (mp_size_t i = 0; i < size; i++)
        limbs[i] = mpz_getlimbn(number, i);
}

// `fraction_size` must be 0, as in GMP.
static inline void mpn_tdiv_qr(mp_ptr quotient, mp_ptr remainder, mp_size_t fraction_size, mp_srcptr dividend,
                               mp_size_t dividend_size, mp_srcptr divisor, mp_size_t divisor_size) {
    (void)fraction_size;
    mpz_t whole, rest, top, bottom;
    mpz_init(whole);
    mpz_init(rest);
    mpz_tdiv_qr(whole, rest, mpz_roinit_n(top, dividend, dividend_size), mpz_roinit_n(bottom, divisor, divisor_size));
    mpn_set_from(quotient, dividend_size - divisor_size + 1, whole);
    mpn_set_from(remainder, divisor_size, rest);
    mpz_clear(whole);
    mpz_clear(rest);
}
