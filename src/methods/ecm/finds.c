#include "methods/ecm/finds.h"

#include "base/factors.h"
#include "base/modular.h"
#include "base/primes.h"
#include "base/row.h"
#include "methods/ecm/retrace.h"

enum { MOST_FRUITLESS_RETRACES = 4 };

// A curve has caught the primes that divide this field. The accumulator is a multiple of Z1.
static enum field net_of(const struct piece *piece) {
    return piece->parameters.b2 ? ACCUMULATOR : Z1;
}

// One product and one gcd show what all the curves caught.
static void caught_by_all(mpz_t caught, struct state state, enum field net, const mpz_t n) {
    mpz_t view;
    mpz_set_ui(caught, 1);
    for (size_t curve = 0; curve < state.curves; curve++)
        multiply_mod(caught, caught, state_view(view, state, curve, net), n);
    mpz_gcd(caught, caught, n);
}

// The first curve from `from` on that caught all of `part`, or the number of curves.
static size_t next_catcher(struct state state, enum field net, size_t from, const mpz_t part) {
    mpz_t view;
    while (from < state.curves && !mpz_divisible_p(state_view(view, state, from, net), part))
        from++;
    return from;
}

static void split_by_curves(struct factors *factors, struct state state, enum field net, const mpz_t caught) {
    mpz_t own, view;
    mpz_init(own);
    for (size_t curve = 0; curve < state.curves; curve++) {
        mpz_gcd(own, state_view(view, state, curve, net), caught);
        if (mpz_cmp_ui(own, 1) > 0)
            factors_split(factors, own);
    }
    mpz_clear(own);
}

// Splits one composite part, by going back over a curve that caught all of it.
static bool split_by_retracing(struct factors *factors, const struct piece *piece, struct state state) {
    mpz_t divisor;
    mpz_init(divisor);
    bool split = false;
    for (size_t i = 0; !split && i <= factors->list.count; i++) {
        mpz_srcptr part = factors_part(factors, i);
        size_t curve = next_catcher(state, net_of(piece), 0, part);
        if (curve == state.curves || primality_of(part) != PRIMALITY_COMPOSITE)
            continue;
        for (int tries = 0; !split && curve < state.curves && tries < MOST_FRUITLESS_RETRACES; tries++) {
            split = ecm_retrace(divisor, part, piece, curve);
            curve = next_catcher(state, net_of(piece), curve + 1, part);
        }
    }
    split = split && factors_split(factors, divisor);
    mpz_clear(divisor);
    return split;
}

// The factor is credited to the first curve that caught it in stage 1, or else in stage 2.
static void put_find(struct text *outcome, const struct piece *piece, struct state state,
                     const mpz_t factor) {
    size_t early = next_catcher(state, Z1, 0, factor),
           curve = early < state.curves ? early : next_catcher(state, net_of(piece), 0, factor);
    row_put_integer(outcome, "divisor", factor, 10);
    if (curve < state.curves) {
        row_put_count(outcome, "sigma", piece->items.first + curve);
        row_put_count(outcome, "stage", curve == early ? 1 : 2);
    }
    row_end(outcome);
}

void ecm_put_finds(const struct piece *piece, struct text *outcome) {
    struct state state = state_in(piece->state, piece);
    mpz_t n, caught;
    mpz_inits(n, caught, NULL);
    number_value(n, &piece->number);
    caught_by_all(caught, state, net_of(piece), n);

    struct factors factors;
    factors_init(&factors, n);
    if (mpz_cmp_ui(caught, 1) > 0) {
        split_by_curves(&factors, state, Z1, caught);
        if (net_of(piece) != Z1)
            split_by_curves(&factors, state, net_of(piece), caught);
        do
            factors_split_powers(&factors);
        while (split_by_retracing(&factors, piece, state));
    }
    FOR_EACH(factor, factors.list)
        put_find(outcome, piece, state, factor);
    factors_clear(&factors);
    mpz_clears(n, caught, NULL);
}
