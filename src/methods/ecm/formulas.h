// Arithmetic on the x-coordinates of a Montgomery curve, written out as products for the curves engine.
#pragma once

#include "engines/curves.h"

enum {
    CELL_D = CELL_FIRST_FREE, // (A + 2) / 4, times the radix
    CELL_U,                   // these two are the formulas' own
    CELL_V,
    CELL_FIRST_SPARE,
};

struct products {
    LIST(struct product) list;
};

// The cells of (X : Z). An affine point has no Z, and its x is multiplied by the radix.
struct point {
    unsigned short x, z;
};

enum { AFFINE = CELL_LAST };

// Each of these appends to the products.
void put_product(struct products *products, unsigned to, unsigned a, unsigned b);
void put_times_difference(struct products *products, unsigned to, unsigned a, unsigned b); // to *= a - b

// These return `to`, which may be p or q but not their difference.
struct point put_double(struct products *products, struct point to, struct point p);
struct point put_sum(struct products *products, struct point to, struct point p, struct point q,
                     struct point difference);

// Two points that differ by a third.
struct rungs {
    struct point low, high;
};

// Takes (k p, (k + 1) p) to the rungs for 2k + bit, in the cells of `to`.
struct rungs put_ladder_step(struct products *products, struct rungs to, struct rungs from, struct point p,
                             bool bit);

// (k p, (k + 1) p), for k >= 1. For k = 1 the first is p itself.
struct rungs put_multiple(struct products *products, struct rungs to, struct point p, uint64_t k);
