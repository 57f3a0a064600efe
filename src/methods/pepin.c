// Pepin's test: F = 2^n+1 with n a power of two is prime exactly when 3^((F-1)/2) = -1. The residue is that
// power itself, as Mlucas gives it.
#include "base/row.h"
#include "methods/powering.h"

static uint64_t length(const struct piece *piece) {
    return squarings_length(piece, piece->number.n - 1);
}

static void describe(struct power *power, const struct piece *piece) {
    (void)piece;
    power->base = 3;
}

static void *start(struct piece *pieces, size_t count, struct device *device, struct error *error) {
    return powering_start(describe, pieces, count, device, error);
}

static void finish(const struct piece *piece, struct text *outcome) {
    mpz_t x;
    state_value(x, piece->state, &piece->number);
    squarings_put_result(outcome, piece, mpz_tstbit(x, piece->number.n) ? "prime" : "composite",
                         mpz_get_ui(x));
    row_put_count(outcome, "base", 3);
    row_put(outcome, "selfridge_hurwitz", "%lu,%lu,%lu", mpz_fdiv_ui(x, (1UL << 35) - 1),
            mpz_fdiv_ui(x, (1UL << 36) - 1), mpz_fdiv_ui(x, 1UL << 36));
    row_end(outcome);
}

const struct method METHOD_PEPIN = {
    .name = "pepin",
    .decides = number_is_fermat,
    .subject = "the Fermat numbers from F1 on",
    .estimate = powering_estimate,
    .length = length,
    .start = start,
    POWERING_RUN,
    .finish = finish,
    .state_is_residue = true,
};
