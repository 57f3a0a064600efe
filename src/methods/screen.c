// What comes before curves, and again after each find: small factors, perfect powers and a primality test.
//
// The outcome has a row with a "divisor" for each factor, then one with the key of the "cofactor" that is
// left and its "primality".
#include <math.h>

#include "base/factors.h"
#include "base/primes.h"
#include "base/row.h"
#include "methods/method.h"

// Modulo primes below this, too many curves are singular or have the same order.
enum { TRIAL_BOUND = 1 << 12 };

static struct estimate estimate(const struct piece *piece, const struct profile *profile) {
    (void)profile;
    return (struct estimate){1e-4 + 1e-11 * pow((double)number_bits(&piece->number), 2.6), 1, 0};
}

static void finish(const struct piece *piece, struct text *outcome) {
    mpz_t value;
    mpz_init(value);
    number_value(value, &piece->number);
    struct factors factors;
    factors_init(&factors, value);
    for (unsigned long divisor = 2; divisor < TRIAL_BOUND; divisor++) {
        mpz_set_ui(value, divisor);
        if (mpz_divisible_p(factors.cofactor, value))
            factors_split(&factors, value);
    }
    factors_split_powers(&factors);

    FOR_EACH(factor, factors.list) {
        if (factor == factors.list.items || mpz_cmp(factor, factor - 1) != 0) {
            row_put_integer(outcome, "divisor", factor, 10);
            row_end(outcome);
        }
    }
    key_put(outcome, "cofactor", integer_key(factors.cofactor));
    row_put(outcome, "primality", "%s", primality_name(primality_of(factors.cofactor)));
    row_end(outcome);
    factors_clear(&factors);
    mpz_clear(value);
}

const struct method METHOD_SCREEN = {.name = "screen", .estimate = estimate, .finish = finish};
