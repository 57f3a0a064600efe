// This is rare and runs on short numbers, so it is written plainly, on mpz.
#include "methods/ecm_retrace.h"

#include <primesieve.h>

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

static void multiply_mod(const struct curve *curve, mpz_t r, const mpz_t a, const mpz_t b) {
    mpz_mul(r, a, b);
    mpz_tdiv_r(r, r, curve->n);
}

// p = 2p = ((X^2 - Z^2)^2 : 4XZ ((X - Z)^2 + 4XZ d))
static void double_point(struct curve *curve, struct point *p) {
    mpz_add(curve->u, p->x, p->z);
    mpz_sub(curve->v, p->x, p->z);
    multiply_mod(curve, curve->u, curve->u, curve->u);
    multiply_mod(curve, curve->v, curve->v, curve->v);
    multiply_mod(curve, p->x, curve->u, curve->v);
    mpz_sub(curve->u, curve->u, curve->v);
    mpz_addmul(curve->v, curve->u, curve->d);
    multiply_mod(curve, p->z, curve->u, curve->v);
}

// p = p + q = (Zd (Xp Xq - Zp Zq)^2 : Xd (Xp Zq - Zp Xq)^2), given their difference
static void add_point(struct curve *curve, struct point *p, const struct point *q,
                      const struct point *difference) {
    mpz_mul(curve->u, p->x, q->x);
    mpz_submul(curve->u, p->z, q->z);
    mpz_mul(curve->v, p->x, q->z);
    mpz_submul(curve->v, p->z, q->x);
    multiply_mod(curve, curve->w, curve->u, curve->u);
    multiply_mod(curve, p->x, curve->w, difference->z);
    multiply_mod(curve, curve->w, curve->v, curve->v);
    multiply_mod(curve, p->z, curve->w, difference->x);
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

bool ecm_retrace(mpz_t divisor, const mpz_t n, uint64_t sigma, uint64_t b1) {
    struct curve curve = {.n = n};
    struct point start;
    mpz_inits(curve.d, curve.u, curve.v, curve.w, curve.low.x, curve.low.z, curve.high.x, curve.high.z, NULL);
    mpz_init_set_ui(start.x, 2);
    mpz_init_set_ui(start.z, 1);
    mpz_setbit(curve.d, 32);
    mpz_invert(curve.d, curve.d, n);
    mpz_mul_ui(curve.d, curve.d, sigma);

    // If one prime catches everything, all the orders end on it. Taking it first lets the next largest
    // decide.
    for (uint64_t prime; (prime = first_catch(divisor, &curve, &start, b1)) && mpz_cmp(divisor, n) == 0;) {
        multiply_point(divisor, &curve, &start, prime);
        if (mpz_cmp_ui(divisor, 1) > 0)
            break;
    }
    mpz_clears(curve.d, curve.u, curve.v, curve.w, curve.low.x, curve.low.z, curve.high.x, curve.high.z,
               start.x, start.z, NULL);
    return mpz_cmp_ui(divisor, 1) > 0 && mpz_cmp(divisor, n) < 0;
}
