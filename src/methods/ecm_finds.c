#include "methods/ecm_finds.h"

#include "base/factors.h"
#include "base/primes.h"
#include "base/row.h"
#include "engines/points.h"
#include "methods/ecm_retrace.h"

enum { MOST_FRUITLESS_RETRACES = 4 };

// A curve catches the primes that divide its Z. One product and one gcd show what the whole batch caught.
static void caught_by_batch(mpz_t caught, struct points points, const mpz_t n) {
    mpz_t z;
    mpz_init(z);
    mpz_set_ui(caught, 1);
    for (size_t curve = 0; curve < points.curves; curve++) {
        points_get(z, points, curve, Z1);
        mpz_mul(caught, caught, z);
        mpz_tdiv_r(caught, caught, n);
    }
    mpz_gcd(caught, caught, n);
    mpz_clear(z);
}

// The first curve from `from` on that caught all of `part`, or the number of curves.
static size_t next_catcher(struct points points, size_t from, const mpz_t part) {
    mpz_t z;
    mpz_init(z);
    for (; from < points.curves; from++) {
        points_get(z, points, from, Z1);
        if (mpz_divisible_p(z, part))
            break;
    }
    mpz_clear(z);
    return from;
}

static void split_by_curves(struct factors *factors, struct points points, const mpz_t caught) {
    mpz_t z;
    mpz_init(z);
    for (size_t curve = 0; curve < points.curves; curve++) {
        points_get(z, points, curve, Z1);
        mpz_gcd(z, z, caught);
        if (mpz_cmp_ui(z, 1) > 0)
            factors_split(factors, z);
    }
    mpz_clear(z);
}

// Splits one composite part, by going back over a curve that caught all of it.
static bool split_by_retracing(struct factors *factors, const struct piece *piece, struct points points) {
    mpz_t divisor;
    mpz_init(divisor);
    bool split = false;
    for (size_t i = 0; !split && i <= factors->list.count; i++) {
        mpz_srcptr part = factors_part(factors, i);
        size_t curve = next_catcher(points, 0, part);
        if (curve == points.curves || primality_of(part) != PRIMALITY_COMPOSITE)
            continue;
        for (int tries = 0; !split && curve < points.curves && tries < MOST_FRUITLESS_RETRACES; tries++) {
            split = ecm_retrace(divisor, part, piece->items.first + curve, piece->parameters.b1);
            curve = next_catcher(points, curve + 1, part);
        }
    }
    split = split && factors_split(factors, divisor);
    mpz_clear(divisor);
    return split;
}

void ecm_put_finds(const struct piece *piece, struct text *outcome) {
    struct points points = points_in(piece->state, piece->items.count);
    mpz_t n, caught;
    mpz_inits(n, caught, NULL);
    number_value(n, &piece->number);
    caught_by_batch(caught, points, n);

    struct factors factors;
    factors_init(&factors, n);
    if (mpz_cmp_ui(caught, 1) > 0) {
        split_by_curves(&factors, points, caught);
        do
            factors_split_powers(&factors);
        while (split_by_retracing(&factors, piece, points));
    }
    FOR_EACH(factor, factors.list) {
        size_t curve = next_catcher(points, 0, factor);
        row_put_integer(outcome, "divisor", factor, 10);
        if (curve < points.curves)
            row_put_count(outcome, "sigma", piece->items.first + curve);
        row_end(outcome);
    }
    factors_clear(&factors);
    mpz_clears(n, caught, NULL);
}
