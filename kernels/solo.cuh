// Montgomery arithmetic on numbers that one thread holds whole.
#pragma once

#include "chains.cuh"

DEVICE void add(u32 *r, const u32 *a, const u32 *b) {
    add_limbs(r, a, b);
}

// r = a - b + 4N, for b <= 4N.
DEVICE void subtract(u32 *r, const u32 *a, const u32 *b, const struct modulus &modulus) {
    subtract_limbs(r, a, b);
    add_four_times(r, modulus.n);
}

// r = wide / 2^(32 LIMBS) mod N, less than that quotient plus N.
DEVICE void reduce(u32 *r, const u32 *wide, const struct modulus &modulus) {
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
    add_limbs(r, sums[0] + LIMBS, sums[1] + LIMBS);
    add_limbs(r, r, wide + LIMBS);
}

DEVICE void multiply(u32 *r, const u32 *a, const u32 *b, const struct modulus &modulus) {
    u32 sums[2][2 * LIMBS + 2] = {}, wide[2 * LIMBS];
    UNROLLED_FOR(i, LIMBS) {
        add_alternate_products(sums[i % 2] + i, a, 0, b[i]);
        add_alternate_products(sums[1 - i % 2] + i, a, 1, b[i]);
    }
    add_limbs<2 * LIMBS>(wide, sums[0], sums[1]);
    reduce(r, wide, modulus);
}

DEVICE void square(u32 *r, const u32 *a, const struct modulus &modulus) {
    u32 sums[2][2 * LIMBS + 2] = {}, wide[2 * LIMBS];
    UNROLLED_FOR(i, LIMBS) {
        add_alternate_products(sums[1] + i, a, i + 1, a[i]);
        add_alternate_products(sums[0] + i, a, i + 2, a[i]);
    }
    add_limbs<2 * LIMBS>(wide, sums[0], sums[1]);
    add_limbs<2 * LIMBS>(wide, wide, wide);
    multiply_add_first(wide[0], wide[1], a[0], a[0]);
    UNROLLED_FOR(i, LIMBS - 1)
        multiply_add_next(wide[2 * i + 2], wide[2 * i + 3], a[i + 1], a[i + 1]);
    reduce(r, wide, modulus);
}

// r = a * limb / 2^32 mod N, less than a + N.
DEVICE void multiply_by_limb(u32 *r, const u32 *a, u32 limb, const struct modulus &modulus) {
    u32 sums[2][LIMBS + 2] = {};
    add_alternate_products(sums[0], a, 0, limb);
    add_alternate_products(sums[1], a, 1, limb);
    u32 quotient = sums[0][0] * modulus.inverse;
    add_alternate_products(sums[0], modulus.n, 0, quotient);
    add_alternate_products(sums[1], modulus.n, 1, quotient);
    add_limbs(r, sums[0] + 1, sums[1] + 1);
}
