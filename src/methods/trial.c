// Numbers that need no test: small ones, even ones, and 2^n-1 with a composite n.
#include "base/primes.h"
#include "base/row.h"
#include "methods/method.h"

enum { SMALL_BITS = 40 };

static bool decides(const struct number *number) {
    return number_bits(number) <= SMALL_BITS || number->c == 0 ||
           (number_is_mersenne(number) && least_prime_factor(number->n) < number->n);
}

static struct estimate estimate(const struct piece *piece, const struct profile *profile) {
    (void)piece, (void)profile;
    return (struct estimate){1e-4, 1, 0};
}

static void finish(const struct piece *piece, struct text *outcome) {
    const struct number *number = &piece->number;
    mpz_t factor;
    mpz_init_set_ui(factor, 2);
    bool prime = false;
    if (number_bits(number) <= SMALL_BITS) {
        number_value(factor, number);
        uint64_t value = mpz_get_ui(factor);
        mpz_set_ui(factor, least_prime_factor(value));
        prime = mpz_cmp_ui(factor, value) == 0;
    } else if (number_is_mersenne(number)) {
        mpz_pow_ui(factor, factor, least_prime_factor(number->n));
        mpz_sub_ui(factor, factor, 1);
    }
    row_put(outcome, "status", "%s", prime ? "prime" : "factor");
    if (!prime)
        row_put_integer(outcome, "factors", factor, 10);
    row_end(outcome);
    mpz_clear(factor);
}

const struct method METHOD_TRIAL = {
    .name = "trial", .decides = decides, .estimate = estimate, .finish = finish};
