#include "base/cyclotomic.h"

#include "base/memory.h"
#include "base/primes.h"

enum { MOST_DISTINCT_PRIMES = 15 }; // in 64 bits

static int distinct_primes(uint64_t primes[MOST_DISTINCT_PRIMES], uint64_t n) {
    int count = 0;
    while (n > 1) {
        uint64_t prime = primes[count++] = least_prime_factor(n);
        while (n % prime == 0)
            n /= prime;
    }
    return count;
}

uint64_t totient(uint64_t n) {
    uint64_t primes[MOST_DISTINCT_PRIMES];
    for (int count = distinct_primes(primes, n); count--;)
        n -= n / primes[count];
    return n;
}

void lucas_u(mpz_t value, const mpz_t p, const mpz_t q, uint64_t n) {
    mpz_t u, next, t; // U(i) and U(i+1), for i the leading bits of n
    mpz_inits(u, t, NULL);
    mpz_init_set_ui(next, 1);
    for (int bit = 63; bit >= 0; bit--) {
        mpz_mul_2exp(t, next, 1);
        mpz_submul(t, p, u);
        mpz_mul(t, t, u); // U(2i)
        mpz_mul(u, u, u);
        mpz_mul(next, next, next);
        mpz_submul(next, q, u); // U(2i+1)
        mpz_swap(u, t);
        if (n >> bit & 1) {
            mpz_mul(t, p, next);
            mpz_submul(t, q, u);
            mpz_swap(u, next);
            mpz_swap(next, t);
        }
    }
    mpz_swap(value, u);
    mpz_clears(u, next, t, NULL);
}

// The primitive part of U(n) as to the given primes: dividing out one prime at a time keeps every division
// exact and every value about as short as U(n). False if a term is zero.
static bool primitive_part(mpz_t value, const mpz_t p, const mpz_t q, uint64_t n, const uint64_t *primes,
                           int count) {
    if (count == 0) {
        lucas_u(value, p, q, n);
        return mpz_sgn(value) != 0;
    }
    mpz_t divisor;
    mpz_init(divisor);
    bool ok = primitive_part(value, p, q, n, primes + 1, count - 1) &&
              primitive_part(divisor, p, q, n / primes[0], primes + 1, count - 1);
    if (ok)
        mpz_divexact(value, value, divisor);
    mpz_clear(divisor);
    return ok;
}

bool lucas_u_primitive(mpz_t value, const mpz_t p, const mpz_t q, uint64_t n, struct error *error) {
    uint64_t primes[MOST_DISTINCT_PRIMES];
    mpz_t part;
    mpz_init(part);
    bool ok = primitive_part(part, p, q, n, primes, distinct_primes(primes, n));
    mpz_swap(value, part);
    mpz_clear(part);
    return ok || fail(error, "this Lucas sequence has a zero term, so it has no primitive part there");
}

bool cyclotomic(mpz_t value, uint64_t n, const mpz_t x, struct error *error) {
    if (n == 0 || mpz_cmp_si(x, -1) == 0)
        return fail(error, "Phi(n,x) needs n of at least 1 and x other than -1");
    if (n == 1) {
        mpz_sub_ui(value, x, 1);
        return true;
    }
    mpz_t p; // U(x+1, x, n) = (x^n - 1) / (x - 1)
    mpz_init(p);
    mpz_add_ui(p, x, 1);
    bool ok = lucas_u_primitive(value, p, x, n, error);
    mpz_clear(p);
    return ok;
}

// For y = base * square, Phi(order, y) = C(y)^2 - base * y * D(y)^2.
static const struct identity {
    unsigned base, order;
    int degree, c[6], d[5];
} IDENTITIES[] = {
    {2, 4, 1, {1, 1}, {1}},
    {3, 6, 1, {1, 1}, {1}},
    {5, 5, 2, {1, 3, 1}, {1, 1}},
    {6, 12, 2, {1, 3, 1}, {1, 1}},
    {7, 14, 3, {1, 3, 3, 1}, {1, 1, 1}},
    {10, 20, 4, {1, 5, 7, 5, 1}, {1, 2, 2, 1}},
    {11, 22, 5, {1, 5, -1, -1, 5, 1}, {1, 1, -1, 1, 1}},
};

static void evaluate(mpz_t value, const int *coefficients, int degree, const mpz_t y) {
    mpz_t term;
    mpz_init(term);
    mpz_set_ui(value, 0);
    for (int i = 0; i <= degree; i++) {
        mpz_set_si(term, coefficients[i]);
        mpz_addmul(term, value, y);
        mpz_swap(value, term);
    }
    mpz_clear(term);
}

static const struct identity *find_identity(uint64_t n, const mpz_t x) {
    const struct identity *found = NULL;
    mpz_t product;
    mpz_init(product);
    for (const struct identity *it = IDENTITIES; it < IDENTITIES + COUNT_OF(IDENTITIES); it++) {
        mpz_mul_ui(product, x, it->base);
        if (mpz_sgn(x) > 0 && mpz_perfect_square_p(product) && n % (2 * (uint64_t)it->order) == it->order)
            found = it;
    }
    mpz_clear(product);
    return found;
}

bool aurifeuillian(mpz_t value, uint64_t n, const mpz_t x, int side, struct error *error) {
    const struct identity *identity = find_identity(n, x);
    if (!identity)
        return fail(error,
                    "PhiL(n,x) and PhiM(n,x) need x to be 2, 3, 5, 6, 7, 10 or 11 times a square, and n an "
                    "odd multiple of 4, 6, 5, 12, 14, 20 or 22 in turn");
    mpz_t y, c, d;
    mpz_inits(y, c, d, NULL);
    mpz_pow_ui(y, x, n / identity->order);
    evaluate(c, identity->c, identity->degree, y);
    evaluate(d, identity->d, identity->degree - 1, y);
    mpz_mul_ui(y, y, identity->base);
    mpz_sqrt(y, y);
    mpz_mul_si(y, y, side);
    mpz_addmul(c, y, d);
    bool ok = cyclotomic(value, n, x, error);
    mpz_gcd(value, value, c);
    mpz_clears(y, c, d, NULL);
    return ok;
}
