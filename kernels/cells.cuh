// A thread's view of its curve: the arithmetic, the cells and the modulus. The kernels on it are compiled
// with
//
//     TEAM     the threads that share a curve, a power of two
//     LIMBS    that each of them holds of a number
//     MIXED    1 if the modulus is in a cell, 0 if it is in the arguments, where it takes no registers
//     BLOCKS   the number of full blocks whose registers are to fit a multiprocessor
#pragma once

#include "curves_args.h"

#if TEAM == 1
#include "solo.cuh"
#else
#include "team.cuh"
#endif

DEVICE u32 own_thread() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

DEVICE bool has_curve(const curves_args &args) {
    return own_thread() / TEAM < args.curves;
}

DEVICE u32 *own_cell(const curves_args &args, u32 cell) {
    return args.cells + ((u64)cell * args.warps + own_thread() / WARP) * (LIMBS * WARP) + own_thread() % WARP;
}

DEVICE void read_cell(u32 *r, const curves_args &args, u32 cell) {
    const u32 *limbs = own_cell(args, cell);
    UNROLLED_FOR(i, LIMBS)
        r[i] = limbs[i * WARP];
}

// A limb of the whole warp is one cache line, and each thread asks for another limb's.
DEVICE void prefetch_cell(const curves_args &args, u32 cell) {
    prefetch(own_cell(args, cell) + threadIdx.x % WARP % LIMBS * WARP);
}

DEVICE void write_cell(const curves_args &args, u32 cell, const u32 *a) {
    u32 *limbs = own_cell(args, cell);
    UNROLLED_FOR(i, LIMBS)
        limbs[i * WARP] = a[i];
}

// In a team only lane 0's inverse means anything.
DEVICE modulus own_modulus(const curves_args &args) {
    modulus own = {{}, 1};
#if MIXED
    read_cell(own.n, args, CELL_MODULUS);
    UNROLLED_FOR(i, 5) // Newton's iteration doubles the correct bits
        own.inverse *= 2 + own.n[0] * own.inverse;
#else
    UNROLLED_FOR(i, LIMBS)
        own.n[i] = args.n[i];
    own.inverse = args.inverse;
#endif
    return own;
}
