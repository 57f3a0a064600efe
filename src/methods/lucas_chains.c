// Two more tests on u(i+1) = u(i)^2 - 2, in which N is prime exactly when u(n-2) = 0: Riesel's for k*2^n-1,
// with u(0) = V(k) of a Lucas sequence chosen as LLR chooses it, and one for the Fermat numbers 2^n+1, with
// u(0) = 5.
#include "base/row.h"
#include "methods/squarings.h"

// A shorter number may truly reach 0 early, or 2.
enum { LEAST_WATCHED_BITS = 200, FERMAT_START = 5 };

struct run {
    struct squarings chain;
    bool zero_is_due;
};

static bool is_riesel(const struct number *number) {
    return number->c < 0 && number->n > 2 && number_has_short_k(number);
}

// (v|N), for the positive v.
static int symbol_of(uint32_t v, const struct number *number) {
    mpz_t rest; // the symbol depends only on N modulo 4v
    mpz_init_set_ui(rest, number_mod(number, 4 * v));
    int symbol = mpz_ui_kronecker(v, rest);
    mpz_clear(rest);
    return symbol;
}

// V(1); or 0, with a factor that the search ran into.
static uint32_t find_start(mpz_t factor, const struct number *number) {
    if (number->c > 0)
        return FERMAT_START;
    mpz_set_ui(factor, 3);
    if (!mpz_divisible_ui_p(number->k, 3))
        return number_mod(number, 3) ? 4 : 0;
    for (uint32_t v = 3;; v++) {
        mpz_set_ui(factor, number_mod(number, v + 2));
        if (mpz_gcd_ui(factor, factor, v + 2) > 1)
            return 0;
        if (symbol_of(v - 2, number) > 0 && symbol_of(v + 2, number) < 0)
            return v;
    }
}

static uint32_t start_of(const struct number *number) {
    mpz_t factor;
    mpz_init(factor);
    uint32_t v = find_start(factor, number);
    mpz_clear(factor);
    return v;
}

// x = x y - subtrahend
static void step_sequence(mpz_t x, const mpz_t y, uint32_t subtrahend, const struct number *number) {
    mpz_mul(x, x, y);
    mpz_sub_ui(x, x, subtrahend);
    number_reduce(x, number);
}

// V(2j) = V(j)^2 - 2, and V(2j+1) = V(j) V(j+1) - V(1).
static void first_value(mpz_t low, const struct number *number) {
    uint32_t v = start_of(number);
    mpz_t high;
    mpz_set_ui(low, 2);
    mpz_init_set_ui(high, v);
    for (size_t bit = mpz_sizeinbase(number->k, 2); bit--;) {
        mpz_ptr odd = mpz_tstbit(number->k, bit) ? low : high, even = odd == low ? high : low;
        step_sequence(odd, even, v, number);
        step_sequence(even, even, 2, number);
    }
    mpz_clear(high);
}

static struct estimate estimate(const struct piece *piece, const struct profile *profile) {
    return squarings_estimate(piece, &piece->number, 1, profile);
}

static uint64_t length(const struct piece *piece) {
    return start_of(&piece->number) ? squarings_length(piece, piece->number.n - 2) : 0;
}

static void close_run(void *run) {
    squarings_close(run);
    free(run);
}

static void *start(struct piece *piece, size_t count, struct device *device, struct error *error) {
    (void)count;
    struct run *run = allocate(1, sizeof *run);
    mpz_t x;
    mpz_init(x);
    if (piece->state)
        integer_read(x, piece->state->bytes, piece->state->size);
    else
        first_value(x, &piece->number);
    squarings_add(&run->chain, piece, &piece->number);
    bool ok = squarings_open(&run->chain, 1, device, error) &&
              run->chain.ring->load(run->chain.ring, 0, 0, x, error);
    mpz_clear(x);
    if (ok)
        return run;
    close_run(run);
    return NULL;
}

// Lost data reads as zero, which is also the verdict "prime". So the host takes the last step too.
static bool foretell(struct run *run, struct error *error) {
    mpz_t x;
    mpz_init(x);
    bool ok = run->chain.ring->store(run->chain.ring, 0, 0, x, error);
    step_sequence(x, x, 2, run->chain.moduli);
    run->zero_is_due = mpz_sgn(x) == 0;
    mpz_clear(x);
    return ok;
}

static bool step(void *opaque, struct range *steps, struct error *error) {
    struct run *run = opaque;
    if (range_end(*steps) < run->chain.moduli->n - 2)
        return squarings_square(&run->chain, steps->count, -2, error);
    return squarings_square(&run->chain, steps->count - 1, -2, error) && foretell(run, error) &&
           squarings_square(&run->chain, 1, -2, error);
}

// After a zero the chain goes -2, 2, 2, ... with no round-off at all. It overwrites x.
static bool is_plausible(const struct run *run, mpz_t x) {
    if ((mpz_sgn(x) == 0) != run->zero_is_due || mpz_cmp_ui(x, 2) == 0)
        return false;
    mpz_add_ui(x, x, 2);
    number_reduce(x, run->chain.moduli);
    return mpz_sgn(x) != 0;
}

static bool save(void *opaque, struct blob **state, struct error *error) {
    struct run *run = opaque;
    uint64_t bits = number_bits(run->chain.moduli);
    mpz_t x;
    mpz_init(x);
    bool ok = run->chain.ring->store(run->chain.ring, 0, 0, x, error);
    if (ok) {
        *state = state_of(x, run->chain.moduli);
        ok = bits < LEAST_WATCHED_BITS || is_plausible(run, x) ||
             fail_check(error, FAULT_DEGENERATE, "the residue has a value that only lost data gives");
    }
    mpz_clear(x);
    return ok;
}

static void finish(const struct piece *piece, struct text *outcome) {
    mpz_t x;
    mpz_init(x);
    uint32_t v = find_start(x, &piece->number);
    if (v) {
        if (piece->state)
            integer_read(x, piece->state->bytes, piece->state->size);
        else // F1 has no step to take
            first_value(x, &piece->number);
        squarings_put_result(outcome, piece, mpz_sgn(x) ? "composite" : "prime", mpz_get_ui(x));
        row_put_count(outcome, "base", v);
        row_end(outcome);
    } else {
        squarings_put_factor(outcome, x);
    }
    mpz_clear(x);
}

#define LUCAS_CHAIN                                                                                          \
    .estimate = estimate, .length = length, .start = start, .step = step, .save = save, .close = close_run,  \
    .finish = finish, .state_is_residue = true

const struct method METHOD_LLR = {
    .name = "llr", .decides = is_riesel, .subject = "k*2^n-1 with k < 2^n and n > 2", LUCAS_CHAIN};
const struct method METHOD_LUCAS5 = {
    .name = "lucas5", .decides = number_is_fermat, .subject = "the Fermat numbers from F1 on", LUCAS_CHAIN};
