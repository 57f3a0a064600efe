// Splits a number of which one curve has caught every prime at once.
#pragma once

#include "methods/ecm/state.h"

// Tries a few short curves of its own. That is the quickest way to small primes, on which one curve often has
// the same order.
bool ecm_split_small(mpz_t divisor, const mpz_t n);

// Goes over a curve of the finished piece again, a prime at a time, to catch only some primes of n. Fails if
// the start point has the same order modulo all of them.
bool ecm_retrace(mpz_t divisor, const mpz_t n, const struct piece *piece, size_t curve);
