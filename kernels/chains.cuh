// Carry chains over the LIMBS 32-bit limbs that one thread holds of a number.
//
// A 64-bit multiply-add wants its accumulator in an aligned pair of registers. So the products that start
// at even limbs and those that start at odd limbs are summed apart, each in carry chains that take every
// other limb of an operand, and the two sums are added at the end.
#pragma once

#include <device.cuh>

struct modulus {
    u32 n[LIMBS], inverse; // -1/N mod 2^32
};

// This and the next leave the carry flag set.
template <int COUNT = LIMBS> DEVICE void add_limbs(u32 *r, const u32 *a, const u32 *b) {
    add_first(r[0], a[0], b[0]);
    UNROLLED_FOR(i, COUNT - 1)
        add_next(r[i + 1], a[i + 1], b[i + 1]);
}

DEVICE void subtract_limbs(u32 *r, const u32 *a, const u32 *b) {
    subtract_first(r[0], a[0], b[0]);
    UNROLLED_FOR(i, LIMBS - 1)
        subtract_next(r[i + 1], a[i + 1], b[i + 1]);
}

// Adds all but the top two bits of 4n.
DEVICE void add_four_times(u32 *r, const u32 *n) {
    add_first(r[0], r[0], n[0] << 2);
    UNROLLED_FOR(i, LIMBS - 1)
        add_next(r[i + 1], r[i + 1], shift_left(n[i], n[i + 1], 2));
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
