// A positive integer as k*2^n+c with k odd. An even number (and 1) has c = 0; an odd one has the c of +1
// or -1 that makes n at least 2. That form is unique, so it identifies the number whatever its spelling,
// and it holds a candidate of a billion bits in a few words.
#pragma once

#include <stdint.h>

#include <gmp.h>

#include "base/key.h"

struct number {
    mpz_t k;
    uint64_t n;
    int c;
};

void number_init(struct number *number);
void number_init_copy(struct number *number, const struct number *other);
void number_clear(struct number *number);

// The value must be positive; k may be even, and c is -1, 0 or 1.
void number_set(struct number *number, const mpz_t value);
void number_set_form(struct number *number, const mpz_t k, uint64_t n, int c);

void number_value(mpz_t value, const struct number *number);
uint64_t number_bits(const struct number *number);
uint64_t number_mod(const struct number *number, uint32_t divisor);
bool number_equal(const struct number *a, const struct number *b);
struct key number_key(const struct number *number);
struct key integer_key(const mpz_t value); // the same, from the value

bool number_is_mersenne(const struct number *number); // 2^n-1
bool number_is_fermat(const struct number *number);   // 2^n+1 with n a power of two above 1
bool number_has_short_k(const struct number *number); // odd, with k < 2^n
bool number_is_proth(const struct number *number);    // k*2^n+1 with k < 2^n

// Brings x of either sign into [0, number), by shifts and a division by k alone.
void number_reduce(mpz_t x, const struct number *number);

void number_put(struct text *row, const struct number *number);
void number_get(struct number *number, const char *row);
