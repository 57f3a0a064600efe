// A number split into factors and a cofactor, as far as the divisors shown to it allow. Their product is
// always the number, and the cofactor is never 1.
#pragma once

#include <stdbool.h>

#include <gmp.h>

#include "base/memory.h"
#include "base/text.h"

struct factors {
    LIST(__mpz_struct) list; // ascending; a repeated factor stands once for each time
    mpz_t cofactor;
};

void factors_init(struct factors *factors, const mpz_t number);
void factors_init_around(struct factors *factors, const mpz_t number, const mpz_t cofactor);
void factors_clear(struct factors *factors);

// Splits whatever shares a proper divisor with `hint`, which can be any integer. Returns whether anything
// did.
bool factors_split(struct factors *factors, const mpz_t hint);

// Splits every part that is a perfect power.
void factors_split_powers(struct factors *factors);

// The factors by index, and after them the cofactor.
mpz_ptr factors_part(struct factors *factors, size_t index);

// Puts the field "factors": those that divide `multiple`, or all for NULL, in decimal with commas between.
void factors_put(struct text *row, const struct factors *factors, const mpz_t multiple);
