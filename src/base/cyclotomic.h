// Cyclotomic numbers and Lucas sequences, the usual targets of factoring tables. Outputs may be inputs too.
#pragma once

#include <stdint.h>

#include <gmp.h>

#include "base/error.h"

uint64_t totient(uint64_t n);

// The n-th cyclotomic polynomial at x.
bool cyclotomic(mpz_t value, uint64_t n, const mpz_t x, struct error *error);

// Its Aurifeuillian part L (side -1) or M (side +1).
bool aurifeuillian(mpz_t value, uint64_t n, const mpz_t x, int side, struct error *error);

// U(0) = 0, U(1) = 1, U(n+1) = P U(n) - Q U(n-1); and the part of U(n) that no divisor of n accounts for.
void lucas_u(mpz_t value, const mpz_t p, const mpz_t q, uint64_t n);
bool lucas_u_primitive(mpz_t value, const mpz_t p, const mpz_t q, uint64_t n, struct error *error);
