// Whether a prime p = k*2^n+1 divides a Fermat number. It divides F(m) exactly when 2^(2^m) = -1, and then m
// is at most n-2. An m further than LAST_STEPS below that has a chance of 2^-LAST_STEPS, so only those are
// looked at.
//
// The outcome is the field "divides", if it does.
#include <inttypes.h>

#include "base/row.h"
#include "methods/powering.h"

enum { LAST_STEPS = 64 };

static uint64_t length(const struct piece *piece) {
    return piece->number.n - MIN(piece->number.n, LAST_STEPS);
}

static void describe(struct power *power, const struct piece *piece) {
    (void)piece;
    power->base = 2;
}

static void *start(struct piece *pieces, size_t count, struct device *device, struct error *error) {
    return powering_start(describe, pieces, count, device, error);
}

static void finish(const struct piece *piece, struct text *outcome) {
    mpz_t x, minus_one;
    mpz_init_set_ui(x, 2);
    if (piece->state)
        integer_read(x, piece->state->bytes, piece->state->size);
    mpz_init_set_si(minus_one, -1);
    number_reduce(minus_one, &piece->number);
    for (uint64_t m = piece->length; m < piece->number.n; m++) {
        if (mpz_cmp(x, minus_one) == 0)
            row_put(outcome, "divides", "F%" PRIu64, m);
        mpz_mul(x, x, x);
        number_reduce(x, &piece->number);
    }
    row_end(outcome);
    mpz_clears(x, minus_one, NULL);
}

const struct method METHOD_FERMAT_DIVISOR = {
    .name = "fermat-divisor",
    .estimate = powering_estimate,
    .length = length,
    .start = start,
    POWERING_RUN,
    .finish = finish,
};
