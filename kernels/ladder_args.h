// What the host and ladder.cu agree on.
#pragma once

enum {
    LADDER_MOST_LIMBS = 32, // of 32 bits; beyond this a product no longer fits a thread's registers
    LADDER_SPARE_BITS = 6,  // above N in the top limb, so that values need never be fully reduced
    LADDER_SLOTS = 5,       // numbers that a thread keeps in shared memory
    LADDER_THREADS = 128,   // the most in a block
    LADDER_WARP = 32,
};

struct ladder_modulus {
    unsigned n[LADDER_MOST_LIMBS], four_n[LADDER_MOST_LIMBS];
    unsigned inverse; // -1/N mod 2^32
};

struct ladder_args {
    unsigned *points; // for each curve X1, Z1, X2, Z2, each padded to an even number of limbs
    const unsigned *multiplier;
    unsigned low_bit, bits; // the stretch of the multiplier to run through, from its top
    unsigned first_sigma, curves;
    struct ladder_modulus modulus;
};
