// The Lucas-Lehmer test. With s(0) = 4 and s(i+1) = s(i)^2 - 2, 2^p-1 is prime exactly when s(p-2) = 0.
#include "base/primes.h"
#include "base/row.h"
#include "methods/squarings.h"

struct run {
    struct squarings chain;
    bool zero_is_due;
};

static bool decides(const struct number *number) {
    return number_is_mersenne(number) && number->n > 2 && least_prime_factor(number->n) == number->n;
}

static uint64_t length(const struct piece *piece) {
    return squarings_length(piece, piece->number.n - 2);
}

static void first_value(mpz_t x, const struct number *number) {
    (void)number;
    mpz_set_ui(x, 4);
}

static void *start(struct piece *piece, size_t count, struct device *device, struct error *error) {
    (void)count;
    return squarings_start(sizeof(struct run), piece, device, -2, first_value, error);
}

// Whether x is 2^e or -2^e modulo 2^p-1: one bit set, or one bit clear.
static bool is_signed_power(const mpz_t x, uint64_t e, uint64_t p) {
    return mpz_popcount(x) == (mpz_tstbit(x, e) ? 1 : p - 1);
}

// Lost data reads as zero, which is also the verdict "prime". So that verdict has to be foretold: the value
// before it must be a square root of 2, and those are +-2^((p+1)/2).
static bool look_ahead(struct run *run, struct error *error) {
    uint64_t p = run->chain.piece->number.n;
    mpz_t x;
    mpz_init(x);
    bool ok = run->chain.ring->store(run->chain.ring, 0, x, error);
    run->zero_is_due = is_signed_power(x, (p + 1) / 2, p);
    mpz_clear(x);
    return ok;
}

static bool step(void *opaque, struct range *steps, struct error *error) {
    struct run *run = opaque;
    if (range_end(*steps) < run->chain.piece->number.n - 2)
        return squarings_step(run, steps, error);
    struct range before = {steps->first, steps->count - 1}, last = {range_end(before), 1};
    return squarings_step(run, &before, error) && look_ahead(run, error) && squarings_step(run, &last, error);
}

// After a zero the chain goes -2, 2, 2, ... with no round-off at all.
static bool plausible(const struct squarings *chain, const mpz_t x) {
    return (mpz_sgn(x) == 0) == ((const struct run *)chain)->zero_is_due &&
           !is_signed_power(x, 1, chain->piece->number.n);
}

static bool save(void *run, struct blob **state, struct error *error) {
    return (*state = squarings_save(run, plausible, error));
}

static void finish(const struct piece *piece, struct text *outcome) {
    bool zero = true;
    for (size_t i = 0; zero && i < piece->state->size; i++)
        zero = !piece->state->bytes[i];
    squarings_put_result(outcome, piece, zero, state_res64(piece->state));
    row_put_count(outcome, "base", 4);
    row_end(outcome);
}

const struct method METHOD_LL = {
    .name = "ll",
    .decides = decides,
    .subject = "2^p-1 with an odd prime p",
    .estimate = squarings_estimate,
    .length = length,
    .start = start,
    .step = step,
    .save = save,
    .close = squarings_close,
    .finish = finish,
    .state_is_residue = true,
};
