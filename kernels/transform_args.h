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
    unsigned n, shift; // for 2^n-1: by how many bits the next squaring rotates its addend; 0 for not at all
    unsigned addend_word, addend_bit; // where that puts it
    unsigned roundoff; // the upper half of the largest distance from an integer so far, as a double
};

// A table for word or point j is the product of two entries: one for the start of j's block, and one for
// j's offset in it. Offsets are ordered by place in the group, then by thread.
struct transform_args {
    struct point *data;         // two weighted words a point, member after member
    const struct point *factor; // the same, transformed, for multiply_points
    struct transform_member *members;
    const struct weight *block_weights, *offset_weights; // member after member
    const struct point *block_twists, *offset_twists;    // for c = +1
    const struct point *block_roots, *offset_roots;      // for the squaring, where a thread takes one point
    double *carries;                                     // out of each block
    int *digits; // the plain words of `member`, on their way in or out
    unsigned member, words, blocks;
    int addend;
    int squaring; // so that shifts double
};

#ifndef DEVICE // on the host
#define DEVICE static inline
#endif

// Doubles the member's shift, and finds the word that holds that bit.
DEVICE void double_shift(struct transform_member *member, unsigned words) {
    unsigned long long n = member->n, shift = 2ULL * member->shift % n, word = shift * words / n;
    member->shift = (unsigned)shift;
    member->addend_word = (unsigned)word;
    member->addend_bit = (unsigned)(shift - (word * n + words - 1) / words);
}
