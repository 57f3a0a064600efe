// The operators and functions of expressions. Each can tell the size of its result from the sizes of its
// operands, so that a number that is too large is refused before anything large is computed.
#pragma once

#include <stdint.h>

#include <gmp.h>

#include "base/error.h"

// The value m*2^shift + offset. Keeping the shift apart lets k*2^n+1 pass through without being expanded.
struct operand {
    bool known;  // if not, only its size is
    double log2; // of its magnitude; 0 for zero
    mpz_t m;
    uint64_t shift;
    long offset;
};

enum { MOST_OPERANDS = 3 };

struct operation {
    const char *name;
    int arity;
    unsigned small;                          // a bit for each operand that must be an integer from 0 to 2^40
    double (*log2)(const struct operand *x); // the size of the result, roughly
    bool (*keep_shift)(struct operand *x);   // optional: leaves the result in x[0] if that needs no expanding
    bool (*compute)(struct operand *x, struct error *error); // from the m of expanded operands into x[0].m
};

// By its symbol or name, in any letter case, and number of operands. NULL if there is none.
const struct operation *operation_find(const char *name, size_t length, int arity);

void operand_expand(struct operand *x);  // leaves the whole value in m
void operand_measure(struct operand *x); // sets log2 from the value
