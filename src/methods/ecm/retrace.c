// This is rare and runs on short numbers, so it is written plainly, on mpz.
#include "methods/ecm/retrace.h"

#include <primesieve.h>

#include "base/modular.h"
#include "methods/ecm/family.h"
#include "methods/ecm/stage.h"

// Of stage 2 between two gcds. So many stretches are longer than the reach of any baby step.
enum { STEPS_A_LOOK = 2048 };
enum { SMALL_CURVES = 30, SMALL_B1 = 500, SMALL_FIRST_SIGMA = 1000 };

struct point {
    mpz_t x, z;
};

struct curve {
    mpz_srcptr n;
    mpz_t d, u, v, w;
    struct point low, high; // of a ladder
};

static void point_set(struct point *to, const struct point *from) {
    mpz_set(to->x, from->x);
    mpz_set(to->z, from->z);
}

// p = 2p = ((X^2 - Z^2)^2 : 4XZ ((X - Z)^2 + 4XZ d))
static void double_point(struct curve *curve, struct point *p) {
    mpz_add(curve->u, p->x, p->z);
    mpz_sub(curve->v, p->x, p->z);
    multiply_mod(curve->u, curve->u, curve->u, curve->n);
    multiply_mod(curve->v, curve->v, curve->v, curve->n);
    multiply_mod(p->x, curve->u, curve->v, curve->n);
    mpz_sub(curve->u, curve->u, curve->v);
    mpz_addmul(curve->v, curve->u, curve->d);
    multiply_mod(p->z, curve->u, curve->v, curve->n);
}

// p = p + q = (Zd (Xp Xq - Zp Zq)^2 : Xd (Xp Zq - Zp Xq)^2), given their difference
static void add_point(struct curve *curve, struct point *p, const struct point *q,
                      const struct point *difference) {
    mpz_mul(curve->u, p->x, q->x);
    mpz_submul(curve->u, p->z, q->z);
    mpz_mul(curve->v, p->x, q->z);
    mpz_submul(curve->v, p->z, q->x);
    multiply_mod(curve->w, curve->u, curve->u, curve->n);
    multiply_mod(p->x, curve->w, difference->z, curve->n);
    multiply_mod(curve->w, curve->v, curve->v, curve->n);
    multiply_mod(p->z, curve->w, difference->x, curve->n);
}

// Multiplies p by a prime, and gives what the product catches.
static void multiply_point(mpz_t caught, struct curve *curve, struct point *p, uint64_t prime) {
    point_set(&curve->low, p);
    point_set(&curve->high, p);
    double_point(curve, &curve->high);
    for (int bit = 62 - __builtin_clzll(prime); bit >= 0; bit--) {
        bool set = prime >> bit & 1;
        add_point(curve, set ? &curve->low : &curve->high, set ? &curve->high : &curve->low, p);
        double_point(curve, set ? &curve->high : &curve->low);
    }
    point_set(p, &curve->low);
    mpz_gcd(caught, p->z, curve->n);
}

// Runs stage 1 from `start` until something is caught, and returns the prime that did it, or 0.
static uint64_t first_catch(mpz_t caught, struct curve *curve, const struct point *start, uint64_t b1) {
    struct point p;
    mpz_init_set(p.x, start->x);
    mpz_init_set(p.z, start->z);
    primesieve_iterator primes;
    primesieve_init(&primes);
    uint64_t prime = 0;
    mpz_set_ui(caught, 1);
    while (mpz_cmp_ui(caught, 1) == 0 && (prime = primesieve_next_prime(&primes)) <= b1)
        for (uint64_t room = b1; room >= prime && mpz_cmp_ui(caught, 1) == 0; room /= prime)
            multiply_point(caught, curve, &p, prime);
    primesieve_free_iterator(&primes);
    mpz_clears(p.x, p.z, NULL);
    return prime <= b1 ? prime : 0;
}

// A piece of the one curve modulo n, at the start of its stage 2.
static struct piece rewound(const struct piece *piece, size_t index, const mpz_t n) {
    struct piece one = {
        .method = piece->method, .parameters = piece->parameters, .items = {piece->items.first + index, 1}};
    number_init(&one.number);
    number_set(&one.number, n);
    piece_resume(&one, piece, piece->state);
    one.position = ecm_stage1_length(piece);
    return one;
}

// Runs stage 2 until something is caught, and returns the bounds between which that happened.
static struct range interval_of_catch(mpz_t caught, struct piece *one, const mpz_t n) {
    struct device cpu;
    struct error error; // which the CPU never has
    device_open_cpu(&cpu);
    struct stage *stage = stage2_start(one, 1, &cpu, &error);
    uint64_t position = one->position, looked = position;
    mpz_set_ui(caught, 1);
    while (mpz_cmp_ui(caught, 1) == 0 && position < one->length) {
        looked = position;
        for (uint64_t end = MIN(position + STEPS_A_LOOK, one->length); position < end;) {
            struct range steps = {position, end - position};
            stage->step(stage, &steps, &error);
            position += steps.count;
        }
        struct blob *saved;
        mpz_t view;
        stage->save(stage, &saved, &error);
        mpz_gcd(caught, state_view(view, state_in(saved, one), 0, ACCUMULATOR), n);
        blob_release(saved);
    }
    stage->close(stage);
    // A pair's upper prime lies beyond the bound that has been reached.
    return (struct range){one->parameters.b1 + (looked - one->position) * ECM_STAGE2_STRETCH,
                          3 * STEPS_A_LOOK * ECM_STAGE2_STRETCH};
}

// Returns the first prime of stage 2 that catches anything; or 0, if that need not be known or there is none.
static uint64_t first_late_catch(mpz_t caught, struct curve *curve, const struct piece *piece, size_t index) {
    struct piece one = rewound(piece, index, curve->n);
    struct range interval = interval_of_catch(caught, &one, curve->n);
    struct state state = state_in(one.state, &one);
    uint64_t prime = 0;
    if (mpz_cmp(caught, curve->n) == 0) {
        struct point p;
        mpz_t view;
        mpz_inits(p.x, p.z, NULL);
        primesieve_iterator primes;
        primesieve_init(&primes);
        primesieve_jump_to(&primes, interval.first + 1, range_end(interval));
        do {
            mpz_set(p.x, state_view(view, state, 0, X1));
            mpz_set(p.z, state_view(view, state, 0, Z1));
            multiply_point(caught, curve, &p, prime = primesieve_next_prime(&primes));
        } while (mpz_cmp_ui(caught, 1) == 0 && prime < MIN(range_end(interval), piece->parameters.b2));
        primesieve_free_iterator(&primes);
        mpz_clears(p.x, p.z, NULL);
    }
    piece_clear(&one);
    return mpz_cmp(caught, curve->n) == 0 ? prime : 0;
}

// Stage 1 is retraced from the curve's very beginning where that is known, even if it was resumed.
static void set_start(struct curve *curve, struct point *start, const struct piece *piece, size_t index) {
    struct state state = state_in(piece->state, piece);
    mpz_t view;
    if (piece->parameters.param == PARAM_BY_A) {
        mpz_set(curve->d, state_view(view, state, index, CURVE_D));
        mpz_set(start->x, state_view(view, state, index, START_X));
    } else {
        family_curve(curve->d, start->x, curve->u, piece->parameters.param, piece->items.first + index,
                     curve->n);
    }
}

static void curve_init(struct curve *curve, struct point *start, const mpz_t n) {
    curve->n = n;
    mpz_inits(curve->d, curve->u, curve->v, curve->w, curve->low.x, curve->low.z, curve->high.x,
              curve->high.z, start->x, NULL);
    mpz_init_set_ui(start->z, 1);
}

static void curve_clear(struct curve *curve, struct point *start) {
    mpz_clears(curve->d, curve->u, curve->v, curve->w, curve->low.x, curve->low.z, curve->high.x,
               curve->high.z, start->x, start->z, NULL);
}

static bool is_proper(const mpz_t divisor, const mpz_t n) {
    return mpz_cmp_ui(divisor, 1) > 0 && mpz_cmp(divisor, n) < 0;
}

bool ecm_split_small(mpz_t divisor, const mpz_t n) {
    struct curve curve;
    struct point start;
    curve_init(&curve, &start, n);
    mpz_set_ui(divisor, 1);
    for (uint64_t i = 0; i < SMALL_CURVES && !is_proper(divisor, n); i++) {
        family_curve(curve.d, start.x, curve.u, PARAM_SUYAMA, SMALL_FIRST_SIGMA + i, n);
        first_catch(divisor, &curve, &start, SMALL_B1);
    }
    curve_clear(&curve, &start);
    return is_proper(divisor, n);
}

bool ecm_retrace(mpz_t divisor, const mpz_t n, const struct piece *piece, size_t index) {
    struct curve curve;
    struct point start;
    mpz_t view;
    curve_init(&curve, &start, n);
    set_start(&curve, &start, piece, index);
    uint64_t b1 = piece->parameters.b1;
    uint64_t prime = mpz_divisible_p(state_view(view, state_in(piece->state, piece), index, Z1), n)
                         ? first_catch(divisor, &curve, &start, b1)
                         : first_late_catch(divisor, &curve, piece, index);

    // If one prime catches everything, all the orders end on it. Taking it first lets the next largest
    // decide.
    while (prime && mpz_cmp(divisor, n) == 0) {
        multiply_point(divisor, &curve, &start, prime);
        prime = mpz_cmp_ui(divisor, 1) == 0 ? first_catch(divisor, &curve, &start, b1) : 0;
    }
    curve_clear(&curve, &start);
    return is_proper(divisor, n);
}
