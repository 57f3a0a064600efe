#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <gmp.h>

// For a curve whose stage 1 caught every prime of the odd n at once: goes over it again a prime at a time,
// to catch only some. Fails if the start point has the same order modulo all of them.
bool ecm_retrace(mpz_t divisor, const mpz_t n, uint64_t sigma, uint64_t b1);
