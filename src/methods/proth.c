// Proth's test. For N = k*2^n+1 with k < 2^n, and a base a with Jacobi symbol (a|N) = -1, N is prime exactly
// when a^((N-1)/2) = -1. The base and the residue are chosen as LLR, PRST and proth20 choose them.
#include "methods/proth.h"

#include "base/primes.h"
#include "base/row.h"
#include "methods/powering.h"

// One number in 2^24 has no base among the odd primes below this. A square never has one.
enum { BASES_BEFORE_SQUARE_TEST = 100 };

// The least odd prime that is a non-residue; or 0, with a factor that the search ran into.
static uint32_t find_base(mpz_t factor, const struct number *number) {
    for (uint32_t p = 3;; p += 2) {
        if (p == BASES_BEFORE_SQUARE_TEST + 1) {
            number_value(factor, number);
            if (mpz_root(factor, factor, 2))
                return 0;
        }
        if (least_prime_factor(p) < p)
            continue;
        mpz_set_ui(factor, p);
        int symbol = mpz_ui_kronecker(number_mod(number, p), factor); // which is (p|N), as N = 1 mod 4
        if (symbol <= 0)
            return symbol ? p : 0;
    }
}

uint32_t proth_base(const struct number *number) {
    mpz_t factor;
    mpz_init(factor);
    uint32_t base = find_base(factor, number);
    mpz_clear(factor);
    return base;
}

static uint64_t length(const struct piece *piece) {
    return proth_base(&piece->number) ? squarings_length(piece, piece->number.n - 1) : 0;
}

static void describe(struct power *power, const struct piece *piece) {
    power->base = proth_base(&piece->number);
    power->raised_to_k = true;
}

static void *start(struct piece *pieces, size_t count, struct device *device, struct error *error) {
    return powering_start(describe, pieces, count, device, error);
}

static void finish(const struct piece *piece, struct text *outcome) {
    mpz_t x;
    mpz_init(x);
    uint32_t base = find_base(x, &piece->number);
    if (base) {
        integer_read(x, piece->state->bytes, piece->state->size);
        mpz_add_ui(x, x, 1);
        number_reduce(x, &piece->number);
        squarings_put_result(outcome, piece, mpz_sgn(x) ? "composite" : "prime", mpz_get_ui(x));
        row_put_count(outcome, "base", base);
        row_end(outcome);
    } else {
        squarings_put_factor(outcome, x);
    }
    mpz_clear(x);
}

const struct method METHOD_PROTH = {
    .name = "proth",
    .decides = number_is_proth,
    .subject = "k*2^n+1 with k < 2^n",
    .estimate = powering_estimate,
    .joins = powering_joins,
    .length = length,
    .start = start,
    POWERING_RUN,
    .finish = finish,
    .state_is_residue = true,
};
