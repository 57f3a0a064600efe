// Arithmetic modulo a composite, where an inverse may not exist.
#pragma once

#include <stddef.h>

#include <gmp.h>

void multiply_mod(mpz_t r, const mpz_t a, const mpz_t b, const mpz_t n);

// An inverse modulo those primes of n that do not divide a. Modulo the others it is some unit.
void invert_where_possible(mpz_t r, const mpz_t a, const mpz_t n);

// The same for `count` integers of one width, in place, with a single inversion. The results are below n.
void invert_all(void *integers, size_t width, size_t count, const mpz_t n);
