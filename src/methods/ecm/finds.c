#include "methods/ecm/finds.h"

#include "base/factors.h"
#include "base/modular.h"
#include "base/primes.h"
#include "base/row.h"
#include "methods/ecm/retrace.h"

// No curve catches a prime as long as that, so a longer catch needs no test.
enum { MOST_FRUITLESS_RETRACES = 4, MOST_PRIME_BITS = 400 };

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

// For a part that some curve has caught whole.
static bool split_catch(mpz_t divisor, const mpz_t part, const struct piece *piece, struct state state) {
    size_t curve = next_catcher(state, net_of(piece), 0, part);
    if (curve == state.curves ||
        (mpz_sizeinbase(part, 2) <= MOST_PRIME_BITS && primality_of(part) != PRIMALITY_COMPOSITE))
        return false;
    bool split = ecm_split_small(divisor, part);
    for (int tries = 0; !split && curve < state.curves && tries < MOST_FRUITLESS_RETRACES; tries++) {
        split = ecm_retrace(divisor, part, piece, curve);
        curve = next_catcher(state, net_of(piece), curve + 1, part);
    }
    return split;
}

// Each value is tried once.
static void split_catches(struct factors *factors, const struct piece *piece, struct state state) {
    struct map tried = {0};
    mpz_t divisor;
    mpz_init(divisor);
    factors_split_powers(factors);
    for (size_t i = 0; i <= factors->list.count;) {
        mpz_srcptr part = factors_part(factors, i++);
        struct key key = integer_key(part);
        if (map_get(&tried, key))
            continue;
        map_put(&tried, key, &tried);
        if (split_catch(divisor, part, piece, state) && factors_split(factors, divisor)) {
            factors_split_powers(factors);
            i = 0;
        }
    }
    mpz_clear(divisor);
    map_clear(&tried);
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
        split_catches(&factors, piece, state);
    }
    FOR_EACH(factor, factors.list)
        put_find(outcome, piece, state, factor);
    factors_clear(&factors);
    mpz_clears(n, caught, NULL);
}
