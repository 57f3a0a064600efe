#include "methods/small_factors.h"

#include <primesieve.h>

#include "base/memory.h"

enum { LEAST_BOUND = 1 << 12, BOUND_A_BIT = 16, MOST_BOUND = 1 << 26, MOST_MULTIPLES = 1 << 22 };

static uint64_t power_of_two(uint64_t exponent, uint64_t modulus) {
    unsigned __int128 power = 1;
    for (int bit = 63 - __builtin_clzll(exponent); bit >= 0; bit--)
        power = (power * power << (exponent >> bit & 1)) % modulus;
    return (uint64_t)power;
}

// The factors of 2^n-1 with a prime n, and of a Fermat number 2^n+1, are 1 more than a multiple of 2n.
static uint64_t factor_among_multiples(const struct number *number) {
    uint64_t step = 2 * number->n, most = MIN(number->n, MOST_MULTIPLES) * step + 1;
    for (uint64_t q = step + 1; q <= most; q += step)
        if ((q % 8 == 1 || q % 8 == 7) && power_of_two(number->n, q) == (number->c < 0 ? 1 : q - 1))
            return q;
    return 0;
}

uint64_t small_factor_of(const struct number *number) {
    if (number_is_mersenne(number) || number_is_fermat(number))
        return factor_among_multiples(number);
    uint64_t bound = mpz_size(number->k) > 1 ? 0 : MIN(BOUND_A_BIT * number->n, MOST_BOUND), prime;
    bound = MAX(bound, LEAST_BOUND);
    primesieve_iterator primes;
    primesieve_init(&primes);
    primesieve_jump_to(&primes, 3, bound);
    do
        prime = primesieve_next_prime(&primes);
    while (prime <= bound && number_mod(number, (uint32_t)prime));
    primesieve_free_iterator(&primes);
    return prime <= bound ? prime : 0;
}
