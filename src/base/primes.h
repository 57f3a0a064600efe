#pragma once

#include <stdint.h>

#include <gmp.h>

// The product of the primes in [low, high].
void primes_product(mpz_t product, uint64_t low, uint64_t high);

// lcm(1, ..., high) / lcm(1, ..., low): a prime for each of its powers in (low, high].
void primes_lcm_quotient(mpz_t quotient, uint64_t low, uint64_t high);

// By trial division, so for n up to about 2^48. n must be at least 2.
uint64_t least_prime_factor(uint64_t n);

enum primality { PRIMALITY_UNKNOWN, PRIMALITY_COMPOSITE, PRIMALITY_PROBABLE, PRIMALITY_PROVEN };

// The Baillie-PSW test, which no composite below 2^64 passes.
enum primality primality_of(const mpz_t n);

// The status word of result records, and back.
const char *primality_name(enum primality primality);
enum primality primality_named(const char *name);
