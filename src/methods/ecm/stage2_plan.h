// Writes a stage 2 out as products for the curves engine, a part at a time: the baby steps, and then by turns
// a block of giant steps and the pairs that it serves.
//
// Both tables are made affine by Montgomery's trick, which leaves one inversion a block for the host. What
// was inverted goes into the accumulator too. So a failed inversion is a find, and the primes that divide the
// wheel's modulus, which no pair covers, are caught by the first giant step.
#pragma once

#include "methods/ecm/formulas.h"
#include "methods/ecm/pairing.h"

// On entry (CELL_X1 : CELL_Z1) is stage 1's point, and the cells of these and CELL_D are loaded.
enum {
    CELL_ACCUMULATOR = CELL_FIRST_SPARE,
    CELL_RUNNING, // a product of Z's; it may start as any number that is a unit where Z1 is
    CELL_STRIDE,  // of the chain, in two cells
    CELL_CHAIN = CELL_STRIDE + 2,
    CHAIN_POINTS = 3,
};

// A part: some products, the inversion of CELL_RUNNING if `invert_at` is not 0, and more products.
struct stage2_part {
    struct products products;
    size_t invert_at;
};

struct stage2_plan {
    struct wheel wheel;
    struct pairing pairing;
    uint64_t covered;           // the bound that the parts so far have reached
    unsigned short *baby_cells; // by half of j

    // The chain of points, each the stride more than the one before: first the babies, then the giants.
    struct point before, last, stride;
    unsigned turn, next_baby, babies_made;
    uint64_t next_giant; // 0 until the chain of giants has begun
};

void stage2_plan_init(struct stage2_plan *plan, const struct wheel *wheel, uint64_t low, uint64_t high);
void stage2_plan_clear(struct stage2_plan *plan);

// Replaces the part with the next. That extends the tables, or covers whole stretches up to at most `bound`.
void stage2_plan_next(struct stage2_plan *plan, uint64_t bound, struct stage2_part *part);
