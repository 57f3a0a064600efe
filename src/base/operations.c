#include "base/operations.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/cyclotomic.h"
#include "base/memory.h"
#include "base/primes.h"

void operand_expand(struct operand *x) {
    mpz_mul_2exp(x->m, x->m, x->shift);
    if (x->offset < 0)
        mpz_sub_ui(x->m, x->m, (unsigned long)-x->offset);
    else
        mpz_add_ui(x->m, x->m, (unsigned long)x->offset);
    x->shift = 0;
    x->offset = 0;
}

void operand_measure(struct operand *x) {
    if (x->shift < 64 || mpz_sgn(x->m) == 0)
        operand_expand(x);
    long exponent;
    double mantissa = fabs(mpz_get_d_2exp(&exponent, x->m));
    x->log2 = mantissa > 0 ? log2(mantissa) + (double)exponent + (double)x->shift : 0;
}

static uint64_t small(const struct operand *x) {
    return mpz_get_ui(x->m);
}

// Sizes

static double log2_of_first(const struct operand *x) {
    return x[0].log2;
}

static double log2_of_larger(const struct operand *x) {
    return fmax(x[0].log2, x[1].log2);
}

static double log2_of_smaller(const struct operand *x) {
    return fmin(x[0].log2, x[1].log2);
}

static double log2_of_product(const struct operand *x) {
    return x[0].log2 + x[1].log2;
}

static double log2_of_quotient(const struct operand *x) {
    return fmax(x[0].log2 - x[1].log2, 0);
}

static double log2_of_power(const struct operand *x) {
    return x[0].log2 * (double)small(&x[1]);
}

// n(n-m)(n-2m)... is m^terms times a ratio of two gamma functions.
static double log2_of_falling_product(double n, double m) {
    double terms = ceil(n / m);
    return terms * log2(m) + (lgamma(n / m + 1) - lgamma(n / m + 1 - terms)) / M_LN2;
}

static double log2_of_factorial(const struct operand *x) {
    return log2_of_falling_product((double)small(&x[0]), 1);
}

static double log2_of_multifactorial(const struct operand *x) {
    return log2_of_falling_product((double)small(&x[0]), fmax((double)small(&x[1]), 1));
}

static double log2_of_primorial(const struct operand *x) {
    return (double)small(&x[0]) / M_LN2;
}

static double log2_of_partial_primorial(const struct operand *x) {
    return fmax((double)small(&x[0]) - (double)small(&x[1]), 0) / M_LN2;
}

static double log2_of_cyclotomic(const struct operand *x) {
    return (double)totient(small(&x[0])) * x[1].log2;
}

static double log2_of_aurifeuillian(const struct operand *x) {
    return log2_of_cyclotomic(x) / 2;
}

// The bits that U(P, Q, n) gains with each n: those of the larger root of x^2 - Px + Q.
static double lucas_growth(const struct operand *x) {
    if (!x[0].known || !x[1].known || log2_of_larger(x) > 60)
        return fmax(x[0].log2, x[1].log2 / 2);
    double p = fabs(mpz_get_d(x[0].m)), q = mpz_get_d(x[1].m);
    return log2(fmax(p * p >= 4 * q ? (p + sqrt(p * p - 4 * q)) / 2 : sqrt(q), 1));
}

static double log2_of_lucas(const struct operand *x) {
    return (double)small(&x[2]) * lucas_growth(x);
}

static double log2_of_primitive_lucas(const struct operand *x) {
    return (double)totient(small(&x[2])) * lucas_growth(x);
}

// Results that keep their shift

static bool is_offset(const struct operand *x) {
    return !x->shift && mpz_sizeinbase(x->m, 2) < 32;
}

static bool add_offset(struct operand *x) {
    if (x[1].shift && is_offset(&x[0])) {
        struct operand first = x[0];
        x[0] = x[1];
        x[1] = first;
    }
    if (!is_offset(&x[1]))
        return false;
    x[0].offset += mpz_get_si(x[1].m);
    return true;
}

static bool subtract_offset(struct operand *x) {
    if (!is_offset(&x[1]))
        return false;
    x[0].offset -= mpz_get_si(x[1].m);
    return true;
}

static bool multiply_shifted(struct operand *x) {
    if (x[0].offset || x[1].offset || mpz_size(x[0].m) + mpz_size(x[1].m) > 1024)
        return false;
    mpz_mul(x[0].m, x[0].m, x[1].m);
    x[0].shift += x[1].shift;
    return true;
}

static bool power_of_two(struct operand *x) {
    if (x[0].offset || mpz_sgn(x[0].m) <= 0 || mpz_popcount(x[0].m) != 1)
        return false;
    x[0].shift = (x[0].shift + mpz_scan1(x[0].m, 0)) * small(&x[1]);
    mpz_set_ui(x[0].m, 1);
    return true;
}

// Results computed in full

#define INFALLIBLE(name, ...)                                                                                \
    static bool name(struct operand *x, struct error *error) {                                               \
        (void)error;                                                                                         \
        __VA_ARGS__;                                                                                         \
        return true;                                                                                         \
    }

INFALLIBLE(add, mpz_add(x[0].m, x[0].m, x[1].m))
INFALLIBLE(subtract, mpz_sub(x[0].m, x[0].m, x[1].m))
INFALLIBLE(negate, mpz_neg(x[0].m, x[0].m))
INFALLIBLE(multiply, mpz_mul(x[0].m, x[0].m, x[1].m))
INFALLIBLE(power, mpz_pow_ui(x[0].m, x[0].m, small(&x[1])))
INFALLIBLE(factorial, mpz_fac_ui(x[0].m, small(&x[0])))
INFALLIBLE(primorial, primes_product(x[0].m, 2, small(&x[0])))
INFALLIBLE(partial_primorial, primes_product(x[0].m, small(&x[1]), small(&x[0])))
INFALLIBLE(gcd, mpz_gcd(x[0].m, x[0].m, x[1].m))
INFALLIBLE(lucas, lucas_u(x[0].m, x[0].m, x[1].m, small(&x[2])))

static bool divide(struct operand *x, struct error *error) {
    if (mpz_sgn(x[1].m) == 0)
        return fail(error, "division by zero");
    mpz_tdiv_qr(x[0].m, x[1].m, x[0].m, x[1].m);
    return mpz_sgn(x[1].m) == 0 || fail(error, "the division is not exact");
}

static bool modulo(struct operand *x, struct error *error) {
    if (mpz_sgn(x[1].m) == 0)
        return fail(error, "division by zero");
    mpz_tdiv_r(x[0].m, x[0].m, x[1].m);
    return true;
}

static bool multifactorial(struct operand *x, struct error *error) {
    if (small(&x[1]) == 0)
        return fail(error, "n!m needs a step m of at least 1");
    mpz_mfac_uiui(x[0].m, small(&x[0]), small(&x[1]));
    return true;
}

static bool phi(struct operand *x, struct error *error) {
    return cyclotomic(x[0].m, small(&x[0]), x[1].m, error);
}

static bool phi_l(struct operand *x, struct error *error) {
    return aurifeuillian(x[0].m, small(&x[0]), x[1].m, -1, error);
}

static bool phi_m(struct operand *x, struct error *error) {
    return aurifeuillian(x[0].m, small(&x[0]), x[1].m, +1, error);
}

static bool primitive_lucas(struct operand *x, struct error *error) {
    return lucas_u_primitive(x[0].m, x[0].m, x[1].m, small(&x[2]), error);
}

enum { FIRST = 1, SECOND = 2, THIRD = 4 };

static const struct operation OPERATIONS[] = {
    {"+", 2, 0, log2_of_larger, add_offset, add},
    {"-", 2, 0, log2_of_larger, subtract_offset, subtract},
    {"-", 1, 0, log2_of_first, NULL, negate},
    {"*", 2, 0, log2_of_product, multiply_shifted, multiply},
    {".", 2, 0, log2_of_product, multiply_shifted, multiply},
    {"/", 2, 0, log2_of_quotient, NULL, divide},
    {"%", 2, 0, log2_of_smaller, NULL, modulo},
    {"^", 2, SECOND, log2_of_power, power_of_two, power},
    {"!", 1, FIRST, log2_of_factorial, NULL, factorial},
    {"!", 2, FIRST | SECOND, log2_of_multifactorial, NULL, multifactorial},
    {"#", 1, FIRST, log2_of_primorial, NULL, primorial},
    {"#", 2, FIRST | SECOND, log2_of_partial_primorial, NULL, partial_primorial},
    {"gcd", 2, 0, log2_of_smaller, NULL, gcd},
    {"Phi", 2, FIRST, log2_of_cyclotomic, NULL, phi},
    {"PhiL", 2, FIRST, log2_of_aurifeuillian, NULL, phi_l},
    {"PhiM", 2, FIRST, log2_of_aurifeuillian, NULL, phi_m},
    {"U", 3, THIRD, log2_of_lucas, NULL, lucas},
    {"primU", 3, THIRD, log2_of_primitive_lucas, NULL, primitive_lucas},
};

const struct operation *operation_find(const char *name, size_t length, int arity) {
    for (const struct operation *it = OPERATIONS; it < OPERATIONS + COUNT_OF(OPERATIONS); it++)
        if (it->arity == arity && strlen(it->name) == length && strncasecmp(it->name, name, length) == 0)
            return it;
    return NULL;
}
