// Numbers of no special form get GMP's Baillie-PSW test, on the CPU and with no checkpoint.
#include "base/primes.h"
#include "base/row.h"
#include "methods/method.h"

static bool decides(const struct number *number) {
    (void)number;
    return true;
}

static struct estimate estimate(const struct piece *piece, const struct profile *profile) {
    return METHOD_SCREEN.estimate(piece, profile);
}

static void finish(const struct piece *piece, struct text *outcome) {
    mpz_t value;
    mpz_init(value);
    number_value(value, &piece->number);
    row_put(outcome, "status", "%s", primality_name(primality_of(value)));
    row_end(outcome);
    mpz_clear(value);
}

const struct method METHOD_BPSW = {
    .name = "bpsw", .decides = decides, .subject = "any number", .estimate = estimate, .finish = finish};
