// From a sigma to its curve B y^2 = x^3 + A x^2 + x, in each of GMP-ECM's parametrizations.
#pragma once

#include "methods/ecm/state.h"

// Gives d = (A + 2) / 4 and the start point's x. Both are right modulo the primes of n that do not divide
// `denominator`; the others count as caught.
void family_curve(mpz_t d, mpz_t x, mpz_t denominator, uint64_t param, uint64_t sigma, const mpz_t n);

// The same for parametrization 0 and a sigma of any size.
void family_suyama(mpz_t d, mpz_t x, mpz_t denominator, const mpz_t sigma, const mpz_t n);

// The state at position 0. For resumed curves it is made from the piece's own, which holds their seeds.
struct blob *family_first_state(const struct piece *piece, const mpz_t n);
