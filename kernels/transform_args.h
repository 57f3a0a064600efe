// What the host and transform.cu agree on.
#pragma once

enum { TRANSFORM_THREADS = 256 };

struct weight {
    double up, down;
};

struct __attribute__((aligned(16))) point {
    double re, im;
};

// One modulus k*2^n+c of the batch.
struct transform_member {
    unsigned long long fraction; // bits a word = small_bits + fraction / 2^64
    int small_bits;
    int top_word;  // the place, within the last group, of the last word that starts at or below bit n
    int top_shift; // n less that word's first bit
    unsigned long long k;
    unsigned roundoff; // the upper half of the largest distance from an integer so far, as a double
};

// A table for word or point j is the product of two entries: one for the start of j's block, and one for
// j's offset in it. Offsets are ordered by place in the group, then by thread.
struct transform_args {
    struct point *data; // two weighted words a point, member after member
    struct transform_member *members;
    const struct weight *block_weights, *offset_weights; // member after member
    const struct point *block_twists, *offset_twists;    // for c = +1
    const struct point *block_roots, *offset_roots;      // for the squaring, where a thread takes one point
    double *carries;                                     // out of each block
    int *digits; // the plain words of `member`, on their way in or out
    unsigned member, words, blocks;
    int addend;
};
