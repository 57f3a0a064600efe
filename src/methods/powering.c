// With x(0) the last checked value and B squarings a block, the product d = x(0) x(B) ... x(tB - B) satisfies
//
//     d x(tB) = x(0) d^(2^B)
//
// and almost any wrong value on the way breaks that. A value that is wanted is read and loaded back, and the
// chain goes on to a check. So that covers the last part of a block too, and the way to the host.
#include "methods/powering.h"

#include <math.h>

#include "engines/transform_layout.h"

enum { X, FIRST, PRODUCT, LEFT_SIDE, SLOTS };

// A longer block has fewer products, but a stop waits for up to two.
static const double BLOCK_SECONDS = 0.25;
enum { LEAST_GPU_BLOCK = 200, LEAST_CPU_BLOCK = 8, LONGEST_BLOCK = 1000 };

// A batch fills the card and about fits its cache. Its numbers end within a tenth of each other.
enum { WORDS_A_MULTIPROCESSOR = 40 << 10, MOST_MEMBERS = 256, SPREAD = 10 };

struct run {
    struct squarings chain; // of the pieces that have steps left
    struct piece *pieces;
    size_t count;
    struct blob **values;     // by member: its x at its end, or else at the last save
    uint64_t block, in_block; // from 0 at the start to a whole block, whose x is not yet in the product
    uint64_t position, end;
};

struct estimate powering_estimate_modulo(const struct piece *piece, const struct number *modulus,
                                         const struct profile *profile) {
    struct estimate estimate = squarings_estimate(piece, modulus, SLOTS, profile);
    uint64_t words =
        profile->has_gpu ? transform_least_length(&(struct ring_request){modulus, 1, 0, SLOTS}) : 0;
    if (words) {
        uint64_t to_fill = (uint64_t)WORDS_A_MULTIPROCESSOR * profile->card.multiprocessors / words;
        estimate.items = MAX(MIN(MIN(to_fill, profile->memory / 2 / estimate.memory), MOST_MEMBERS), 1);
    }
    return estimate;
}

struct estimate powering_estimate(const struct piece *piece, const struct profile *profile) {
    return powering_estimate_modulo(piece, &piece->number, profile);
}

static bool is_near(uint64_t a, uint64_t b) {
    return SPREAD * (MAX(a, b) - MIN(a, b)) <= MIN(a, b);
}

// Numbers share a run only if a transform a little longer than either's holds both, so that any number of
// them do.
bool powering_joins(const struct piece *first, const struct piece *other, const struct profile *profile) {
    if (!profile->has_gpu || first->position != other->position || first->number.c != other->number.c ||
        first->parameters.iterations != other->parameters.iterations ||
        !is_near(first->number.n, other->number.n))
        return false;
    uint64_t length = transform_least_length(&(struct ring_request){&first->number, 1, 0, SLOTS});
    const struct ring_request request = {&other->number, 1, 0, SLOTS};
    uint64_t other_length = transform_least_length(&request);
    return length && other_length && is_near(length, other_length) && transform_group(&request, 2 * length) &&
           transform_group(&(struct ring_request){&first->number, 1, 0, SLOTS}, 2 * length);
}

static uint64_t block_length(const struct run *run, const struct profile *profile) {
    const struct piece one = {.parameters.iterations = 1};
    double each = squarings_estimate(&one, run->chain.moduli, SLOTS, profile).seconds;
    double brief = fmax(BLOCK_SECONDS / each, run->chain.ring->length ? LEAST_GPU_BLOCK : LEAST_CPU_BLOCK);
    return (uint64_t)ceil(fmin(fmin(brief, sqrt((double)(run->end - run->position))), LONGEST_BLOCK));
}

static bool load_value(struct run *run, unsigned slot, size_t member, struct error *error) {
    mpz_t view;
    return run->chain.ring->load(run->chain.ring, slot, member,
                                 state_value(view, run->values[member], &run->chain.moduli[member]), error);
}

// The two are loaded apart, so that one bad copy cannot vouch for itself.
static bool begin_check(struct run *run, struct error *error) {
    run->in_block = 0;
    for (size_t member = 0; member < run->chain.count; member++)
        if (!load_value(run, X, member, error) || !load_value(run, FIRST, member, error))
            return false;
    return run->chain.ring->copy(run->chain.ring, PRODUCT, FIRST, error);
}

static struct blob *first_state(const struct power *power) {
    const struct number *modulus = &power->modulus;
    mpz_t x;
    mpz_init_set_ui(x, 1);
    for (size_t bit = power->raised_to_k ? mpz_sizeinbase(modulus->k, 2) : 1; bit--;) { // k is odd
        mpz_mul(x, x, x);
        if (mpz_tstbit(modulus->k, bit))
            mpz_mul_ui(x, x, power->base);
        number_reduce(x, modulus);
    }
    struct blob *state = state_of(x, modulus);
    mpz_clear(x);
    return state;
}

void *powering_start(power_describer *describe, struct piece *pieces, size_t count, struct device *device,
                     struct error *error) {
    struct run *run = allocate(1, sizeof *run);
    *run = (struct run){.pieces = pieces, .count = count, .values = allocate(count, sizeof *run->values)};
    for (struct piece *piece = pieces; piece < pieces + count; piece++) {
        if (piece->position == piece->length)
            continue;
        struct power power = {0};
        number_init_copy(&power.modulus, &piece->number);
        describe(&power, piece);
        run->values[run->chain.count] = piece->state ? blob_share(piece->state) : first_state(&power);
        squarings_add(&run->chain, piece, &power.modulus);
        number_clear(&power.modulus);
        run->position = piece->position;
        run->end = MAX(run->end, piece->length);
    }
    if (!squarings_open(&run->chain, SLOTS, device, error) || !begin_check(run, error)) {
        powering_close(run);
        return NULL;
    }
    run->block = block_length(run, &device->profile);
    return run;
}

// Nothing waits for the device until the round-off is read, at the end.
static bool advance(struct run *run, uint64_t steps, struct error *error) {
    struct ring *ring = run->chain.ring;
    run->position += steps;
    while (steps) {
        if (run->in_block == run->block) {
            if (!ring->multiply(ring, PRODUCT, X, error))
                return false;
            run->in_block = 0;
        }
        uint64_t times = MIN(steps, run->block - run->in_block);
        if (!ring->square(ring, times, 0, error))
            return false;
        run->in_block += times;
        steps -= times;
    }
    return squarings_check_roundoff(&run->chain, error);
}

static bool take_value(struct run *run, size_t member, struct error *error) {
    mpz_t x;
    mpz_init(x);
    bool ok = run->chain.ring->store(run->chain.ring, X, member, x, error);
    blob_release(run->values[member]);
    run->values[member] = state_of(x, &run->chain.moduli[member]);
    mpz_clear(x);
    return ok && load_value(run, X, member, error);
}

// A member that has ended is squared on with the others, to no purpose but the check.
bool powering_step(void *opaque, struct range *steps, struct error *error) {
    struct run *run = opaque;
    while (run->position < range_end(*steps)) {
        uint64_t stop = range_end(*steps);
        for (size_t member = 0; member < run->chain.count; member++)
            if (run->chain.pieces[member]->length > run->position)
                stop = MIN(stop, run->chain.pieces[member]->length);
        if (!advance(run, stop - run->position, error))
            return false;
        for (size_t member = 0; member < run->chain.count; member++)
            if (run->chain.pieces[member]->length == stop && !take_value(run, member, error))
                return false;
    }
    return true;
}

// Zero satisfies the identity, so it is refused. Values are compared by their keys, to spare the host's
// memory.
static bool key_of_value(struct key *key, struct ring *ring, unsigned slot, size_t member,
                         struct error *error) {
    mpz_t x;
    mpz_init(x);
    bool ok = ring->store(ring, slot, member, x, error) &&
              (mpz_sgn(x) ||
               fail_check(error, FAULT_DEGENERATE, "the residue has become zero, as only lost data does"));
    *key = key_of(mpz_limbs_read(x), mpz_size(x) * sizeof(mp_limb_t));
    mpz_clear(x);
    return ok;
}

// The same failure twice speaks for too short a transform, rather than for the hardware.
static bool reject(struct piece *piece, const struct ring *ring, struct error *error) {
    if (piece->failed_at == piece->position + 1)
        piece->too_short = ring->length;
    piece->failed_at = piece->position + 1;
    return fail_check(error, FAULT_GERBICZ, "the Gerbicz check failed");
}

static bool check(struct run *run, struct error *error) {
    struct ring *ring = run->chain.ring;
    bool ok = ring->square(ring, run->block - run->in_block, 0, error) &&
              ring->copy(ring, LEFT_SIDE, PRODUCT, error) && ring->multiply(ring, LEFT_SIDE, X, error) &&
              ring->copy(ring, X, PRODUCT, error) && ring->square(ring, run->block, 0, error) &&
              ring->multiply(ring, X, FIRST, error) && squarings_check_roundoff(&run->chain, error);
    for (size_t member = 0; ok && member < run->chain.count; member++) {
        struct key left, right;
        ok = key_of_value(&left, ring, LEFT_SIDE, member, error) &&
             key_of_value(&right, ring, X, member, error) &&
             (key_equal(left, right) || reject(run->chain.pieces[member], ring, error));
    }
    return ok;
}

bool powering_save(void *opaque, struct blob **states, struct error *error) {
    struct run *run = opaque;
    for (size_t member = 0; member < run->chain.count; member++)
        if (run->chain.pieces[member]->length > run->position && !take_value(run, member, error))
            return false;
    for (size_t i = 0, member = 0; i < run->count; i++) {
        bool is_member = member < run->chain.count && run->chain.pieces[member] == &run->pieces[i];
        states[i] = blob_share(is_member ? run->values[member++] : run->pieces[i].state);
    }
    return check(run, error) && (run->position == run->end || begin_check(run, error));
}

void powering_close(void *opaque) {
    struct run *run = opaque;
    for (size_t member = 0; member < run->chain.count; member++)
        blob_release(run->values[member]);
    free(run->values);
    squarings_close(&run->chain);
    free(run);
}
