// A number as weighted words, in groups of GROUP consecutive words that one thread handles.
//
// With s bits a word, word j starts at bit ceil(j s). Its phase, ceil(j s) - j s, is kept in 64-bit fixed
// point, where it is exact; its weight is 2^phase. Words are balanced about zero.
#pragma once

#include <device.cuh>

#include "transform_args.h"

DEVICE point operator-(point a, point b) {
    return {a.re - b.re, a.im - b.im};
}

DEVICE point operator*(point a, point b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

DEVICE point conjugate(point a) {
    return {a.re, -a.im};
}

// x * 2^exponent, for x other than zero, without the floating-point unit.
DEVICE double scaled(double x, int exponent) {
    return __hiloint2double(__double2hiint(x) + exponent * (1 << 20), __double2loint(x));
}

// a * b to the nearest integer, if that is below 2^51: the sum has no room for a fraction.
DEVICE double rounded_product(double a, double b) {
    const double shifter = 0x1.8p52;
    return fma(a, b, shifter) - shifter;
}

struct group {
    point *data;
    double word[GROUP];
    int bits[GROUP];
    weight weights[GROUP]; // `down` also undoes the transform's factor and multiplies by k
    point twists[GROUP / 2];
};

// Finds where a group lies and how its words are sized and weighted.
DEVICE void locate(group &g, const transform_args &args, u32 member, u32 block, u32 thread) {
    const u64 fraction = args.members[member].fraction;
    const int small_bits = args.members[member].small_bits;
    const u32 block_start = block * TRANSFORM_THREADS * GROUP;
    const u64 block_phase = -fraction * block_start;
    const weight block_weight = args.block_weights[member * args.blocks + block];
    g.data = args.data + ((u64)member * args.words + block_start + thread * GROUP) / 2;
    UNROLLED_FOR(i, GROUP) {
        u64 phase = block_phase - fraction * (thread * GROUP + i);
        int wrapped = phase < block_phase; // the two phases summed past 1
        weight offset_weight = args.offset_weights[(member * GROUP + i) * TRANSFORM_THREADS + thread];
        g.bits[i] = small_bits + (phase < fraction);
        g.weights[i] = {scaled(block_weight.up * offset_weight.up, -wrapped),
                        scaled(block_weight.down * offset_weight.down, wrapped)};
    }
    if (SIGN > 0)
        UNROLLED_FOR(i, GROUP / 2)
            g.twists[i] = args.block_twists[block] * args.offset_twists[i * TRANSFORM_THREADS + thread];
}

// Reads the words with their weights still on.
DEVICE void read_weighted(group &g) {
    UNROLLED_FOR(i, GROUP / 2) {
        point pair = SIGN > 0 ? g.data[i] * conjugate(g.twists[i]) : g.data[i];
        g.word[2 * i] = pair.re;
        g.word[2 * i + 1] = pair.im;
    }
}

// Reads back what write_words wrote.
DEVICE void read_words(group &g) {
    read_weighted(g);
    UNROLLED_FOR(i, GROUP)
        g.word[i] = rint(g.word[i] / g.weights[i].up);
}

DEVICE void write_words(const group &g) {
    UNROLLED_FOR(i, GROUP / 2) {
        point pair = {g.word[2 * i] * g.weights[2 * i].up, g.word[2 * i + 1] * g.weights[2 * i + 1].up};
        g.data[i] = SIGN > 0 ? pair * g.twists[i] : pair;
    }
}

// Adds a carry to word i, cuts the word to its size and returns the excess.
DEVICE double carry_into(group &g, int i, double carry) {
    double sum = g.word[i] + carry;
    carry = rounded_product(sum, scaled(1, -g.bits[i]));
    g.word[i] = fma(carry, scaled(-1, g.bits[i]), sum);
    return carry;
}

// Adds a carry to the group. A group spans at least 52 bits, so what reaches its last word is small
// enough to stay there.
DEVICE void absorb(group &g, double carry) {
    UNROLLED_FOR(i, GROUP - 1)
        carry = carry_into(g, i, carry);
    g.word[GROUP - 1] += carry;
}
