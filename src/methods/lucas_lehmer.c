// The Lucas-Lehmer test. With s(0) = 4 and s(i+1) = s(i)^2 - 2, 2^p-1 is prime exactly when s(p-2) = 0.
//
// The ring holds s 2^t, with t random at each start, so that two runs give the transform different data. The
// state is s; then the last s that has passed the Jacobi check, and in 8 bytes its position. Without those, s
// has passed.
#include <string.h>

#include "base/clock.h"
#include "base/primes.h"
#include "base/row.h"
#include "methods/jacobi_audit.h"
#include "methods/squarings.h"

enum {
    MOST_AUDITED_BITS = 400000000, // beyond this the symbol takes over a gigabyte
    AUDIT_REST = 10,               // times as long as the last audit took
};
static const double AUDIT_WAIT_SECONDS = 0.05;

// A value at a position. Its blob begins with it.
struct mark {
    struct blob *state; // NULL for position 0
    uint64_t position;
};

struct run {
    struct squarings chain;
    uint64_t position;
    bool zero_is_due;
    struct mark sound, audited;
    struct audit *audit; // of `audited`, if one is under way
    double audit_began, audit_due;
};

static bool decides(const struct number *number) {
    return number_is_mersenne(number) && number->n > 2 && least_prime_factor(number->n) == number->n;
}

static struct estimate estimate(const struct piece *piece, const struct profile *profile) {
    return squarings_estimate(piece, &piece->number, 1, profile);
}

static uint64_t length(const struct piece *piece) {
    return squarings_length(piece, piece->number.n - 2);
}

static size_t width_of(const struct piece *piece) {
    return integer_width(piece->number.n);
}

static struct mark sound_mark_of(const struct piece *piece) {
    size_t width = width_of(piece);
    if (!piece->state || piece->state->size == width)
        return (struct mark){blob_share(piece->state), piece->position};
    struct mark mark = {0};
    memcpy(&mark.position, piece->state->bytes + 2 * width, sizeof mark.position);
    if (mark.position) {
        mark.state = blob_new(width);
        memcpy(mark.state->bytes, piece->state->bytes + width, width);
    }
    return mark;
}

// x = x 2^bits modulo 2^p-1
static void rotate(mpz_t x, uint64_t bits, const struct number *modulus) {
    mpz_t high;
    mpz_init(high);
    mpz_tdiv_q_2exp(high, x, modulus->n - bits);
    mpz_tdiv_r_2exp(x, x, modulus->n - bits);
    mpz_mul_2exp(x, x, bits);
    mpz_add(x, x, high);
    mpz_clear(high);
}

static void close_run(void *opaque) {
    struct run *run = opaque;
    audit_release(run->audit);
    blob_release(run->sound.state);
    blob_release(run->audited.state);
    squarings_close(&run->chain);
    free(run);
}

static void *start(struct piece *piece, size_t count, struct device *device, struct error *error) {
    (void)count;
    struct run *run = allocate(1, sizeof *run);
    run->position = piece->position;
    if (piece->number.n <= MOST_AUDITED_BITS)
        run->sound = sound_mark_of(piece);
    piece->shift = key_word(key_random()) % piece->number.n;
    mpz_t x;
    mpz_init_set_ui(x, 4);
    if (piece->state)
        integer_read(x, piece->state->bytes, width_of(piece));
    rotate(x, piece->shift, &piece->number);
    squarings_add(&run->chain, piece, &piece->number);
    bool ok = squarings_open(&run->chain, 1, device, error) &&
              run->chain.ring->load(run->chain.ring, 0, 0, x, error) &&
              run->chain.ring->shift_addend(run->chain.ring, 0, piece->shift, error);
    mpz_clear(x);
    if (ok)
        return run;
    close_run(run);
    return NULL;
}

static bool read_value(struct run *run, mpz_t x, struct error *error) {
    const struct piece *piece = run->chain.pieces[0];
    if (!run->chain.ring->store(run->chain.ring, 0, 0, x, error))
        return false;
    rotate(x, piece->number.n - piece->shift, &piece->number);
    return true;
}

static struct blob *state_with(const struct run *run, const mpz_t x, bool with_mark) {
    size_t width = width_of(run->chain.pieces[0]);
    struct blob *state = blob_new(with_mark ? 2 * width + sizeof run->sound.position : width);
    integer_write(state->bytes, width, x);
    if (with_mark && run->sound.state) {
        memcpy(state->bytes + width, run->sound.state->bytes, width);
        memcpy(state->bytes + 2 * width, &run->sound.position, sizeof run->sound.position);
    }
    return state;
}

static void begin_audit(struct run *run, const mpz_t x) {
    audit_release(run->audit);
    blob_release(run->audited.state);
    run->audited = (struct mark){state_with(run, x, false), run->position};
    run->audit = audit_start(run->audited.state, run->chain.moduli);
    run->audit_began = clock_now();
}

// After a failure the piece goes back past its own state, to the last sound one.
static bool hear_audit(struct run *run, double seconds, struct error *error) {
    enum verdict verdict = run->audit ? audit_verdict(run->audit, seconds) : VERDICT_PENDING;
    if (verdict == VERDICT_PENDING)
        return true;
    audit_release(run->audit);
    run->audit = NULL;
    run->audit_due = clock_now() + AUDIT_REST * (clock_now() - run->audit_began);
    if (verdict == VERDICT_SOUND) {
        blob_release(run->sound.state);
        run->sound = run->audited;
        run->audited.state = NULL;
        return true;
    }
    struct piece *piece = run->chain.pieces[0];
    blob_release(piece->state);
    piece->state = blob_share(run->sound.state);
    piece->position = run->sound.position;
    return fail_check(error, FAULT_JACOBI, "the Jacobi check failed");
}

static bool square(struct run *run, uint64_t times, struct error *error) {
    struct piece *piece = run->chain.pieces[0];
    piece->shift = shift_after(piece->shift, times, piece->number.n);
    run->position += times;
    return squarings_square(&run->chain, times, -2, error);
}

// Whether x is 2^e or -2^e modulo 2^p-1: one bit set, or one bit clear.
static bool is_signed_power(const mpz_t x, uint64_t e, uint64_t p) {
    return mpz_popcount(x) == (mpz_tstbit(x, e) ? 1 : p - 1);
}

// The last step waits for the audit of the value before it. And lost data reads as zero, which is also the
// verdict "prime", so that verdict has to be foretold: that value must be a square root of 2, +-2^((p+1)/2).
static bool take_last_step(struct run *run, struct range *steps, struct error *error) {
    uint64_t p = run->chain.moduli->n;
    bool wants_audit = run->position && p <= MOST_AUDITED_BITS && run->sound.position < run->position;
    if (!run->audit || run->audited.position < run->position) {
        mpz_t x;
        mpz_init(x);
        bool ok = read_value(run, x, error);
        run->zero_is_due = is_signed_power(x, (p + 1) / 2, p);
        if (ok && wants_audit)
            begin_audit(run, x);
        mpz_clear(x);
        if (!ok)
            return false;
    }
    if (!hear_audit(run, AUDIT_WAIT_SECONDS, error))
        return false;
    steps->count = run->audit ? 0 : 1;
    return square(run, steps->count, error);
}

static bool step(void *opaque, struct range *steps, struct error *error) {
    struct run *run = opaque;
    uint64_t last = run->chain.moduli->n - 3;
    if (steps->first == last)
        return take_last_step(run, steps, error);
    steps->count = MIN(steps->count, last - steps->first);
    return hear_audit(run, 0, error) && square(run, steps->count, error);
}

// After a zero the chain goes -2, 2, 2, ... with no round-off at all.
static bool is_plausible(const struct run *run, const mpz_t x) {
    uint64_t p = run->chain.moduli->n;
    return (mpz_sgn(x) == 0) == (run->zero_is_due && run->position == p - 2) && !is_signed_power(x, 1, p);
}

static bool save(void *opaque, struct blob **state, struct error *error) {
    struct run *run = opaque;
    uint64_t p = run->chain.moduli->n;
    mpz_t x;
    mpz_init(x);
    bool ok = read_value(run, x, error) &&
              (is_plausible(run, x) ||
               fail_check(error, FAULT_DEGENERATE, "the residue has a value that only lost data gives"));
    if (ok)
        *state = state_with(run, x, p <= MOST_AUDITED_BITS);
    if (ok && p <= MOST_AUDITED_BITS && !run->audit && clock_now() >= run->audit_due &&
        run->position < run->chain.pieces[0]->length - 1)
        begin_audit(run, x);
    mpz_clear(x);
    return ok;
}

static void finish(const struct piece *piece, struct text *outcome) {
    mpz_t x;
    state_value(x, piece->state, &piece->number);
    squarings_put_result(outcome, piece, mpz_sgn(x) ? "composite" : "prime", mpz_get_ui(x));
    row_put_count(outcome, "base", 4);
    row_put(outcome, "shift", "%lu", piece->shift);
    row_end(outcome);
}

const struct method METHOD_LL = {
    .name = "ll",
    .decides = decides,
    .subject = "2^p-1 with an odd prime p",
    .estimate = estimate,
    .length = length,
    .start = start,
    .step = step,
    .save = save,
    .close = close_run,
    .finish = finish,
    .state_is_residue = true,
};
