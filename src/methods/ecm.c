#include "methods/ecm.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/primes.h"
#include "engines/ladder_shape.h"
#include "methods/ecm_finds.h"

enum { MOST_CPU_CURVES = 256 };
static const double CPU_BATCH_SECONDS = 0.5;

struct run {
    struct piece *piece;
    struct curves *curves;
    mpz_t n;
};

static struct estimate estimate(const struct piece *piece, const struct profile *profile) {
    uint64_t bits = number_bits(&piece->number);
    double steps = (double)piece->parameters.b1 / M_LN2, words = (double)bits / 64;
    unsigned limbs = profile->has_gpu ? ladder_limbs(bits) : 0;
    if (limbs)
        return (struct estimate){1e-2 + steps * 3e-7 * words * words, ladder_capacity(profile, limbs), 0};
    double each = steps * (1.5e-7 + 8e-9 * words * words),
           curves = fmax(1, fmin(CPU_BATCH_SECONDS / each, MOST_CPU_CURVES));
    return (struct estimate){each * curves, (uint64_t)curves, 0};
}

// Batch follows batch at one bound, so the last multiplier is kept. Only a rank's device thread comes here.
static mpz_srcptr multiplier_for(const struct piece *piece) {
    static mpz_t multiplier;
    static uint64_t bound;
    if (!bound)
        mpz_init(multiplier);
    if (bound != piece->parameters.b1)
        primes_lcm(multiplier, bound = piece->parameters.b1);
    return multiplier;
}

static uint64_t length(const struct piece *piece) {
    return mpz_sizeinbase(multiplier_for(piece), 2);
}

// Every ladder starts from the point at infinity, (1 : 0), and the start point, (2 : 1).
static struct blob *first_state(size_t curves) {
    static const uint64_t coordinates[COORDINATES] = {1, 0, 2, 1};
    struct blob *state = blob_new(curves * sizeof coordinates);
    for (size_t curve = 0; curve < curves; curve++)
        memcpy(state->bytes + curve * sizeof coordinates, coordinates, sizeof coordinates);
    return state;
}

static void close_run(void *opaque) {
    struct run *run = opaque;
    if (run->curves)
        run->curves->close(run->curves);
    mpz_clear(run->n);
    free(run);
}

static void *start(struct piece *piece, struct device *device, struct error *error) {
    struct run *run = allocate(1, sizeof *run);
    run->piece = piece;
    mpz_init(run->n);
    number_value(run->n, &piece->number);
    run->curves = device->open_curves(device, run->n, piece->items, error);
    struct blob *state = piece->state ? blob_share(piece->state) : first_state(piece->items.count);
    bool ok = run->curves && run->curves->load(run->curves, points_in(state, piece->items.count), error);
    blob_release(state);
    if (!ok) {
        close_run(run);
        return NULL;
    }
    strncpy(piece->tally.device.chars, run->curves->device_name, sizeof piece->tally.device.chars - 1);
    return run;
}

static bool step(void *opaque, struct range steps, struct error *error) {
    struct run *run = opaque;
    struct range bits = {run->piece->length - range_end(steps), steps.count};
    return run->curves->advance(run->curves, multiplier_for(run->piece), bits, error);
}

struct scratch {
    mpz_t x1, z1, x2, z2, a, b, c, e, t;
};

static void multiply_mod(mpz_t r, const mpz_t a, const mpz_t b, const mpz_t n) {
    mpz_mul(r, a, b);
    mpz_tdiv_r(r, r, n);
}

// A ladder's two points differ by the start point, whose x is 2. With a = X1 Z2, b = X2 Z1, c = X1 X2,
// e = Z1 Z2 and the curve's A = 4 d - 2, that says
//
//     4 (a - b)^2 - 4 ((a + b)(c + e) + 2 A a b) + (c - e)^2 = 0  (mod N)
//
// or, multiplied out so that d = sigma / 2^32 needs no division,
//
//     2^27 ((2 (a + b) - (c + e))^2 - 4 a b) = sigma a b  (mod N),  using c e = a b.
//
// Once a wrong value has broken the relation, later steps do not mend it. A point of zeros satisfies it.
static bool ladder_holds(struct scratch *s, struct points points, size_t curve, uint64_t sigma,
                         const mpz_t n) {
    points_get(s->x1, points, curve, X1);
    points_get(s->z1, points, curve, Z1);
    points_get(s->x2, points, curve, X2);
    points_get(s->z2, points, curve, Z2);
    if ((!mpz_sgn(s->x1) && !mpz_sgn(s->z1)) || (!mpz_sgn(s->x2) && !mpz_sgn(s->z2)))
        return false;
    multiply_mod(s->a, s->x1, s->z2, n);
    multiply_mod(s->b, s->x2, s->z1, n);
    mpz_mul(s->c, s->x1, s->x2);
    mpz_addmul(s->c, s->z1, s->z2);
    mpz_tdiv_r(s->c, s->c, n);
    mpz_submul_ui(s->c, s->a, 2);
    mpz_submul_ui(s->c, s->b, 2);
    mpz_mul(s->t, s->c, s->c);
    mpz_mul_2exp(s->t, s->t, 27);
    mpz_mul(s->e, s->a, s->b);
    mpz_submul_ui(s->t, s->e, sigma + (UINT64_C(1) << 29));
    return mpz_divisible_p(s->t, n);
}

static bool check_ladders(const struct run *run, struct points points, struct error *error) {
    struct scratch s;
    mpz_inits(s.x1, s.z1, s.x2, s.z2, s.a, s.b, s.c, s.e, s.t, NULL);
    uint64_t first = run->piece->items.first;
    size_t curve = 0;
    while (curve < points.curves && ladder_holds(&s, points, curve, first + curve, run->n))
        curve++;
    mpz_clears(s.x1, s.z1, s.x2, s.z2, s.a, s.b, s.c, s.e, s.t, NULL);
    return curve == points.curves ||
           fail_check(error, FAULT_LADDER, "the curve with sigma %" PRIu64 " failed the ladder's check",
                      first + curve);
}

static struct blob *save(void *opaque, struct error *error) {
    struct run *run = opaque;
    size_t curves = run->piece->items.count;
    struct blob *state = blob_new(curves * COORDINATES * integer_width(mpz_sizeinbase(run->n, 2)));
    struct points points = points_in(state, curves);
    if (run->curves->store(run->curves, points, error) && check_ladders(run, points, error))
        return state;
    blob_release(state);
    return NULL;
}

const struct method METHOD_ECM = {
    .name = "ecm",
    .estimate = estimate,
    .length = length,
    .start = start,
    .step = step,
    .save = save,
    .close = close_run,
    .finish = ecm_put_finds,
};
