// Montgomery arithmetic on numbers of LIMBS 32-bit limbs that one thread holds in registers.
//
// A 64-bit multiply-add wants its accumulator in an aligned pair of registers. So the products that start
// at even limbs and those that start at odd limbs are summed apart, each in carry chains that take every
// other limb of an operand, and the two sums are added at the end.
#pragma once

#include <device.cuh>

#include "ladder_args.h"

template <int COUNT = LIMBS> DEVICE void add(u32 *r, const u32 *a, const u32 *b) {
    add_first(r[0], a[0], b[0]);
    UNROLLED_FOR(i, COUNT - 1)
        add_next(r[i + 1], a[i + 1], b[i + 1]);
}

// r = a - b + 4N, for b <= 4N.
DEVICE void subtract(u32 *r, const u32 *a, const u32 *b, const ladder_modulus &modulus) {
    subtract_first(r[0], a[0], b[0]);
    UNROLLED_FOR(i, LIMBS - 1)
        subtract_next(r[i + 1], a[i + 1], b[i + 1]);
    add(r, r, modulus.four_n);
}

// Adds a[j] * b at sum[j] for j = from, from + 2, ... The last carry goes to a limb that has held only
// carries.
DEVICE void add_alternate_products(u32 *sum, const u32 *a, int from, u32 b, bool carry_in = false) {
    if (from >= LIMBS)
        return;
    // A loop that starts at `from` gives the same code but compiles six times more slowly.
    UNROLLED_FOR(j, LIMBS) {
        if (j == from && !carry_in)
            multiply_add_first(sum[j], sum[j + 1], a[j], b);
        else if (j >= from && (j - from) % 2 == 0)
            multiply_add_next(sum[j], sum[j + 1], a[j], b);
    }
    add_last(sum[LIMBS + (LIMBS - from) % 2]);
}

// r = wide / 2^(32 LIMBS) mod N, less than that quotient plus N.
DEVICE void reduce(u32 *r, const u32 *wide, const ladder_modulus &modulus) {
    u32 sums[2][2 * LIMBS + 2] = {};
    UNROLLED_FOR(i, LIMBS)
        sums[0][i] = wide[i];
    UNROLLED_FOR(i, LIMBS) {
        u32 *own = sums[i % 2] + i, *other = sums[1 - i % 2] + i;
        if (i > 0)
            add_first(own[0], own[0], other[0]);
        u32 quotient = own[0] * modulus.inverse;
        add_alternate_products(other, modulus.n, 1, quotient, i > 0);
        add_alternate_products(own, modulus.n, 0, quotient);
    }
    add(r, sums[0] + LIMBS, sums[1] + LIMBS);
    add(r, r, wide + LIMBS);
}

DEVICE void multiply(u32 *r, const u32 *a, const u32 *b, const ladder_modulus &modulus) {
    u32 sums[2][2 * LIMBS + 2] = {}, wide[2 * LIMBS];
    UNROLLED_FOR(i, LIMBS) {
        add_alternate_products(sums[i % 2] + i, a, 0, b[i]);
        add_alternate_products(sums[1 - i % 2] + i, a, 1, b[i]);
    }
    add<2 * LIMBS>(wide, sums[0], sums[1]);
    reduce(r, wide, modulus);
}

DEVICE void square(u32 *r, const u32 *a, const ladder_modulus &modulus) {
    u32 sums[2][2 * LIMBS + 2] = {}, wide[2 * LIMBS];
    UNROLLED_FOR(i, LIMBS) {
        add_alternate_products(sums[1] + i, a, i + 1, a[i]);
        add_alternate_products(sums[0] + i, a, i + 2, a[i]);
    }
    add<2 * LIMBS>(wide, sums[0], sums[1]);
    add<2 * LIMBS>(wide, wide, wide);
    multiply_add_first(wide[0], wide[1], a[0], a[0]);
    UNROLLED_FOR(i, LIMBS - 1)
        multiply_add_next(wide[2 * i + 2], wide[2 * i + 3], a[i + 1], a[i + 1]);
    reduce(r, wide, modulus);
}

// r = a * limb / 2^32 mod N, less than a + N.
DEVICE void multiply_by_limb(u32 *r, const u32 *a, u32 limb, const ladder_modulus &modulus) {
    u32 sums[2][LIMBS + 2] = {};
    add_alternate_products(sums[0], a, 0, limb);
    add_alternate_products(sums[1], a, 1, limb);
    u32 quotient = sums[0][0] * modulus.inverse;
    add_alternate_products(sums[0], modulus.n, 0, quotient);
    add_alternate_products(sums[1], modulus.n, 1, quotient);
    add(r, sums[0] + 1, sums[1] + 1);
}
