// ECM stage 1: the Montgomery ladder of parametrization 3.
//
// With d = sigma / 2^32, and the two points always differing by (2 : 1), a step is
//
//     double (X : Z):  S = (X + Z)^2, D = (X - Z)^2, E = S - D             ->  (S D : E (D + d E))
//     add (X' : Z'):   U = (X' + Z')(X - Z), V = (X' - Z')(X + Z)          ->  ((U + V)^2 : 2 (U - V)^2)
//
// Points are projective, so the constant factor of Montgomery products is harmless and nothing is converted.
//
// Nothing is fully reduced either. As the radix is at least 64 N, a product of a N and b N is below (a b / 64
// + 1) N. From X < 2N and Z < 4N: sums and differences are below 6N, so S, D, U, V < 1.6N; then E < 5.6N and
// D + d E < 8.2N, whose product is below 1.8N. The results have X < 2N and Z < 4N again.
#include "cells.cuh"

enum {
    PAIRS = (LIMBS + 1) / 2,
    SLOT_E = 4,
    ROUNDS_UNROLLED =
        TEAM == 1 && LIMBS <= 12 ? 4 : 1, // on an H100 this gains 40% at 2 limbs and nothing from 14 on
};

// A thread's numbers lie in shared memory, interleaved with those of its warp so that no banks collide.
struct slots {
    uint2 *memory;
};

DEVICE void get(u32 *r, slots own, int slot) {
    UNROLLED_FOR(i, PAIRS) {
        uint2 pair = own.memory[(slot * PAIRS + i) * WARP];
        r[2 * i] = pair.x;
        if (2 * i + 1 < LIMBS)
            r[2 * i + 1] = pair.y;
    }
}

DEVICE void put(slots own, int slot, const u32 *a) {
    UNROLLED_FOR(i, PAIRS)
        own.memory[(slot * PAIRS + i) * WARP] = {a[2 * i], 2 * i + 1 < LIMBS ? a[2 * i + 1] : 0};
}

// Replaces two neighbouring slots with their sum and difference.
DEVICE void butterfly(slots own, int slot, const struct modulus &modulus) {
    u32 a[LIMBS], b[LIMBS], r[LIMBS];
    get(a, own, slot);
    get(b, own, slot + 1);
    add(r, a, b);
    put(own, slot, r);
    subtract(r, a, b, modulus);
    put(own, slot + 1, r);
}

// Doubles the point in slots x and x + 1 and adds it to the other. The step is four rounds of one product and
// one square, written as a loop so that long code fits the instruction cache:
//
//     round 0: V, S      round 1: U, D      round 2: S D, (U + V)^2      round 3: E (D + d E), 2 (U - V)^2
DEVICE void step(slots own, int x, u32 sigma, const struct modulus &modulus) {
    const int z = x + 1, other_x = 2 - x, other_z = other_x + 1;
#pragma unroll ROUNDS_UNROLLED
    for (int round = 0; round < 4; round++) {
        u32 a[LIMBS], b[LIMBS], r[LIMBS];
        if (round == 0)
            butterfly(own, x, modulus);
        if (round == 0 || round == 2)
            butterfly(own, other_x, modulus);
        if (round == 2) {
            get(a, own, x);
            get(b, own, z);
            subtract(r, a, b, modulus);
            put(own, SLOT_E, r);
        }

        int multiplied = round == 0 ? other_z : round == 1 ? other_x : round == 2 ? x : z;
        get(a, own, multiplied);
        get(b, own, round == 0 ? x : round == 3 ? SLOT_E : z);
        if (round == 3) {
            multiply_by_limb(r, b, sigma, modulus);
            add(a, a, r);
        }
        multiply(r, a, b, modulus);
        put(own, multiplied, r);

        int squared = round == 0 ? x : round == 1 ? z : round == 2 ? other_x : other_z;
        get(a, own, squared);
        square(r, a, modulus);
        if (round == 3)
            add(r, r, r);
        put(own, squared, r);
    }
}

KERNEL(ladder, curves_args, CURVES_THREADS, BLOCKS) {
    if (!has_curve(args))
        return;
    const modulus modulus = own_modulus(args);
    const u32 *multiplier = (const u32 *)args.program;
    const u32 sigma = from_lane<TEAM>(*own_cell(args, CELL_SIGMA), 0);
    slots own = {(uint2 *)launch_shared_memory() + threadIdx.x / WARP * LADDER_SLOTS * PAIRS * WARP +
                 threadIdx.x % WARP};
    u32 value[LIMBS];

    for (int cell = CELL_X1; cell <= CELL_Z2; cell++) {
        read_cell(value, args, cell);
        put(own, cell, value);
    }
#pragma unroll 1
    for (u32 bit = args.first + args.count; bit-- > args.first;)
        step(own, multiplier[bit / 32] >> bit % 32 & 1 ? CELL_X2 : CELL_X1, sigma, modulus);
    for (int cell = CELL_X1; cell <= CELL_Z2; cell++) {
        get(value, own, cell);
        write_cell(args, cell, value);
    }
}
