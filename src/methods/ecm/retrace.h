// Splits a number of which one curve has caught every prime at once.
#pragma once

#include "methods/ecm/state.h"

// Goes over a curve of the finished piece again, a prime at a time, to catch only some primes of n. Fails if
// the start point has the same order modulo all of them.
bool ecm_retrace(mpz_t divisor, const mpz_t n, const struct piece *piece, size_t curve);
