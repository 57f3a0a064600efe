#include "base/primes.h"

#include <string.h>

#include <primesieve.h>

#include "base/memory.h"

// Multiplies the primes up to `high`. Halving the interval keeps the two operands of each product about
// equally long.
static void multiply_primes(mpz_t product, uint64_t low, uint64_t high, primesieve_iterator *primes,
                            uint64_t *prime) {
    if (high - low < 1024) {
        mpz_set_ui(product, 1);
        for (; *prime <= high; *prime = primesieve_next_prime(primes))
            mpz_mul_ui(product, product, *prime);
        return;
    }
    uint64_t middle = low + (high - low) / 2;
    mpz_t upper;
    mpz_init(upper);
    multiply_primes(product, low, middle, primes, prime);
    multiply_primes(upper, middle + 1, high, primes, prime);
    mpz_mul(product, product, upper);
    mpz_clear(upper);
}

void primes_product(mpz_t product, uint64_t low, uint64_t high) {
    primesieve_iterator primes;
    primesieve_init(&primes);
    primesieve_jump_to(&primes, low, high);
    uint64_t prime = primesieve_next_prime(&primes);
    multiply_primes(product, MIN(low, high), high, &primes, &prime);
    if (primes.is_error) // it ran out of memory, and the product would be short of primes
        abort();
    primesieve_free_iterator(&primes);
}

static uint64_t root_of(uint64_t value, unsigned degree) {
    mpz_t root;
    mpz_init_set_ui(root, value);
    mpz_root(root, root, degree);
    value = mpz_get_ui(root);
    mpz_clear(root);
    return value;
}

void primes_lcm_quotient(mpz_t quotient, uint64_t low, uint64_t high) {
    mpz_t part;
    mpz_init(part);
    mpz_set_ui(quotient, 1);
    for (unsigned degree = 63 - (unsigned)__builtin_clzll(high | 1); degree > 0; degree--) {
        primes_product(part, root_of(low, degree) + 1, root_of(high, degree));
        mpz_mul(quotient, quotient, part);
    }
    mpz_clear(part);
}

uint64_t least_prime_factor(uint64_t n) {
    for (uint64_t divisor = 2; divisor * divisor <= n; divisor += 1 + divisor % 2)
        if (n % divisor == 0)
            return divisor;
    return n;
}

enum primality primality_of(const mpz_t n) {
    // Since GMP 6.2 the first 24 "repetitions" are one Baillie-PSW test.
    if (!mpz_probab_prime_p(n, 24))
        return PRIMALITY_COMPOSITE;
    return mpz_sizeinbase(n, 2) <= 64 ? PRIMALITY_PROVEN : PRIMALITY_PROBABLE;
}

static const char *const NAMES[] = {"unknown", "composite", "probable-prime", "prime"};

const char *primality_name(enum primality primality) {
    return NAMES[primality];
}

enum primality primality_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (strcmp(name, NAMES[i]) == 0)
            return (enum primality)i;
    return PRIMALITY_UNKNOWN;
}
