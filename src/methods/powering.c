// With x(0) the last checked value and B squarings a block, the product d = x(0) x(B) ... x(tB - B) satisfies
//
//     d x(tB) = x(0) d^(2^B)
//
// and almost any wrong value on the way breaks that. A save reads x, loads it back, and goes on to the end of
// the block, so the check also covers the part of a block before it and the way to the host.
#include "methods/powering.h"

#include <math.h>

enum { X, FIRST, PRODUCT, LEFT_SIDE, SLOTS };

// A longer block has fewer products, but a stop waits for up to two.
static const double BLOCK_SECONDS = 0.25;
enum { LEAST_GPU_BLOCK = 200, LEAST_CPU_BLOCK = 8, LONGEST_BLOCK = 1000 };

struct run {
    struct squarings chain;
    uint64_t block, in_block; // from 0 at the start to a whole block, whose x is not yet in the product
    uint64_t position;
};

struct estimate powering_estimate_modulo(const struct piece *piece, const struct number *modulus,
                                         const struct profile *profile) {
    return squarings_estimate(piece, modulus, SLOTS, profile);
}

struct estimate powering_estimate(const struct piece *piece, const struct profile *profile) {
    return powering_estimate_modulo(piece, &piece->number, profile);
}

static uint64_t block_length(const struct run *run, const struct profile *profile) {
    const struct piece one = {.parameters.iterations = 1};
    double each = powering_estimate_modulo(&one, &run->chain.modulus, profile).seconds;
    double brief = fmax(BLOCK_SECONDS / each, run->chain.ring->length ? LEAST_GPU_BLOCK : LEAST_CPU_BLOCK);
    return (uint64_t)ceil(
        fmin(fmin(brief, sqrt((double)(run->chain.piece->length - run->position))), LONGEST_BLOCK));
}

// The two are loaded apart, so that one bad copy cannot vouch for itself.
static bool begin_at(struct run *run, const mpz_t x, struct error *error) {
    struct ring *ring = run->chain.ring;
    run->in_block = 0;
    return ring->load(ring, X, 0, x, error) && ring->load(ring, FIRST, 0, x, error) &&
           ring->copy(ring, PRODUCT, FIRST, error);
}

static void raise_base(mpz_t x, unsigned long base, const mpz_t exponent, const struct number *modulus) {
    mpz_set_ui(x, 1);
    for (size_t bit = mpz_sizeinbase(exponent, 2); bit--;) {
        mpz_mul(x, x, x);
        if (mpz_tstbit(exponent, bit))
            mpz_mul_ui(x, x, base);
        number_reduce(x, modulus);
    }
}

void *powering_start(struct piece *piece, const struct number *modulus, unsigned long base,
                     const mpz_t exponent, struct device *device, struct error *error) {
    struct run *run = allocate(1, sizeof *run);
    mpz_t first, view;
    mpz_init(first);
    if (!piece->state)
        raise_base(first, base, exponent, modulus);
    run->position = piece->position;
    bool ok = squarings_open(&run->chain, piece, modulus, SLOTS, device, error) &&
              begin_at(run, piece->state ? state_value(view, piece->state, modulus) : first, error);
    mpz_clear(first);
    if (!ok) {
        powering_close(run);
        return NULL;
    }
    run->block = block_length(run, &device->profile);
    return run;
}

// Nothing waits for the device until the round-off is read, at the end.
bool powering_step(void *opaque, struct range *steps, struct error *error) {
    struct run *run = opaque;
    struct ring *ring = run->chain.ring;
    run->position = range_end(*steps);
    for (uint64_t left = steps->count;;) {
        if (run->in_block == run->block) {
            if (!ring->multiply(ring, PRODUCT, X, error))
                return false;
            run->in_block = 0;
        }
        uint64_t times = MIN(left, run->block - run->in_block);
        run->in_block += times;
        left -= times;
        if (!left)
            return squarings_square(&run->chain, times, 0, error);
        if (!ring->square(ring, times, 0, error))
            return false;
    }
}

// Zero satisfies the identity, so it is refused. Values are compared by their keys, to spare the host's
// memory.
static bool key_of_slot(struct key *key, struct ring *ring, unsigned slot, mpz_t room, struct error *error) {
    if (!ring->store(ring, slot, 0, room, error))
        return false;
    *key = key_of(mpz_limbs_read(room), mpz_size(room) * sizeof(mp_limb_t));
    return mpz_sgn(room) ||
           fail_check(error, FAULT_DEGENERATE, "the residue has become zero, as only lost data does");
}

// The same failure twice speaks for too short a transform, rather than for the hardware.
static bool reject(struct run *run, struct error *error) {
    struct piece *piece = run->chain.piece;
    if (piece->failed_at == piece->position + 1)
        piece->too_short = run->chain.ring->length;
    piece->failed_at = piece->position + 1;
    return fail_check(error, FAULT_GERBICZ, "the Gerbicz check failed");
}

static bool check(struct run *run, mpz_t room, struct error *error) {
    struct squarings *chain = &run->chain;
    struct ring *ring = chain->ring;
    struct key left, right;
    return ring->square(ring, run->block - run->in_block, 0, error) &&
           ring->copy(ring, LEFT_SIDE, PRODUCT, error) && ring->multiply(ring, LEFT_SIDE, X, error) &&
           ring->copy(ring, X, PRODUCT, error) && ring->square(ring, run->block, 0, error) &&
           squarings_multiply(chain, X, FIRST, error) && key_of_slot(&left, ring, LEFT_SIDE, room, error) &&
           key_of_slot(&right, ring, X, room, error) && (key_equal(left, right) || reject(run, error));
}

bool powering_save(void *opaque, struct blob **state, struct error *error) {
    struct run *run = opaque;
    struct ring *ring = run->chain.ring;
    mpz_t room, x;
    mpz_init(room);
    bool ok = ring->store(ring, X, 0, room, error);
    if (ok) {
        *state = blob_new(integer_width(number_bits(&run->chain.modulus)));
        integer_write((*state)->bytes, (*state)->size, room);
        ok = ring->load(ring, X, 0, state_value(x, *state, &run->chain.modulus), error) &&
             check(run, room, error);
    }
    mpz_clear(room);
    return ok && (run->position == run->chain.piece->length || begin_at(run, x, error));
}

void powering_close(void *run) {
    squarings_close(run);
    free(run);
}
