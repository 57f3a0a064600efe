// Montgomery arithmetic on numbers that are spread over the TEAM lanes of a team, LIMBS limbs to each, the
// least significant in lane 0. The functions are those of solo.cuh.
#pragma once

#include "chains.cuh"

DEVICE u32 own_lane() {
    return threadIdx.x % TEAM;
}

// Passes each lane's signed carry to the lane above. A second round is needed only across a lane of all ones
// or all zeros.
DEVICE void settle(u32 *r, u32 carry) {
    do {
        carry = from_lane<TEAM>(carry, own_lane() - 1);
        carry = own_lane() ? carry : 0;
        const u32 sign = (u32)((int)carry >> 31);
        add_first(r[0], r[0], carry);
        UNROLLED_FOR(i, LIMBS - 1)
            add_next(r[i + 1], r[i + 1], sign);
        add_next(carry, sign, 0);
    } while (in_any_lane<TEAM>(carry));
}

DEVICE void add(u32 *r, const u32 *a, const u32 *b) {
    u32 carry = 0;
    add_limbs(r, a, b);
    add_last(carry);
    settle(r, carry);
}

DEVICE void subtract(u32 *r, const u32 *a, const u32 *b, const struct modulus &modulus) {
    u32 carry = modulus.n[LIMBS - 1] >> 30;
    subtract_limbs(r, a, b);
    subtract_last(carry);
    add_four_times(r, modulus.n);
    add_last(carry);
    settle(r, carry);
}

// Adds a * limb, and the multiple of N that clears lane 0's own[0]. Afterwards own[0] is final in every lane.
DEVICE void add_row(u32 *own, u32 *other, const u32 *a, u32 limb, const struct modulus &modulus) {
    add_first(own[0], own[0], other[0]);
    add_alternate_products(other, a, 1, limb, true);
    add_alternate_products(own, a, 0, limb);
    const u32 quotient = from_lane<TEAM>(own[0] * modulus.inverse, 0);
    add_alternate_products(own, modulus.n, 0, quotient);
    add_alternate_products(other, modulus.n, 1, quotient);
}

// Takes b a lane at a time. Within such a round lane 0's low limbs depend on no other lane, so only the
// quotients travel; at its end each lane hands its low limbs down. Those of lane 0 are zeros, which is just
// what the top lane should get.
DEVICE void multiply(u32 *r, const u32 *a, const u32 *b, const struct modulus &modulus) {
    u32 total[LIMBS + 1] = {};
#pragma unroll 1
    for (u32 lane = 0; lane < TEAM; lane++) {
        u32 sums[2][2 * LIMBS + 2] = {}, handed[LIMBS + 1] = {};
        UNROLLED_FOR(i, LIMBS + 1)
            sums[0][i] = total[i];
        UNROLLED_FOR(i, LIMBS) {
            add_row(sums[i % 2] + i, sums[1 - i % 2] + i, a, from_lane<TEAM>(b[i], lane), modulus);
            handed[i] = from_lane<TEAM>(sums[i % 2][i], own_lane() + 1);
        }
        add_limbs<LIMBS + 1>(total, sums[0] + LIMBS, sums[1] + LIMBS);
        add_limbs<LIMBS + 1>(total, total, handed);
    }
    UNROLLED_FOR(i, LIMBS)
        r[i] = total[i];
    settle(r, total[LIMBS]);
}

DEVICE void square(u32 *r, const u32 *a, const struct modulus &modulus) {
    multiply(r, a, a, modulus);
}

DEVICE void multiply_by_limb(u32 *r, const u32 *a, u32 limb, const struct modulus &modulus) {
    u32 sums[2][LIMBS + 2] = {}, total[LIMBS + 1];
    add_row(sums[0], sums[1], a, limb, modulus);
    add_limbs<LIMBS + 1>(total, sums[0] + 1, sums[1] + 1);
    const u32 handed = from_lane<TEAM>(sums[0][0], own_lane() + 1);
    add_first(total[LIMBS - 1], total[LIMBS - 1], handed);
    add_last(total[LIMBS]);
    UNROLLED_FOR(i, LIMBS)
        r[i] = total[i];
    settle(r, total[LIMBS]);
}
