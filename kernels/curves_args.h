// What the host and the kernels of the curves engine agree on.
#pragma once

enum {
    WARP = 32,
    CURVES_THREADS = 128, // the most in a block
    SOLO_MOST_LIMBS = 32, // of 32 bits; beyond this a product no longer fits one thread's registers
    SPARE_BITS = 6,       // above N in the top limb, so that values need never be fully reduced
    LADDER_SLOTS = 5,     // numbers that the ladder keeps in shared memory
};

// Each curve has numbered cells, which hold a number each. The ladder uses the first five.
enum cell {
    CELL_X1, // (X1 : Z1) is the multiple of the start point reached so far
    CELL_Z1,
    CELL_X2, // and (X2 : Z2) the next
    CELL_Z2,
    CELL_SIGMA,
    CELL_MODULUS, // the engine's own
    CELL_FIRST_FREE,
    CELL_LAST = 0xffff, // on the GPU: the last product, which has not left its registers
};

// The value first + sign * second, where the sign is -1, 0 or 1.
struct term {
    unsigned short first, second;
    short sign;
};

// The one instruction of the curves engine: to = left * right / radix.
struct __attribute__((aligned(16))) product {
    struct term left, right;
    unsigned short to;
};

// A curve is worked on by a team of threads, each of which holds a stretch of limbs of every number. Limb i
// of a cell, for thread t of warp w, is cells[((cell * warps + w) * LIMBS + i) * WARP + t].
struct curves_args {
    unsigned *cells;
    unsigned warps, curves;
    const void *program;                  // the multiplier's limbs, or products
    unsigned first, count;                // the bits of the multiplier, taken from the top, or the products
    unsigned n[SOLO_MOST_LIMBS], inverse; // where all curves share them: N, and -1/N mod 2^32
};
