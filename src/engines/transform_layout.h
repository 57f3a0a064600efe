// How a number modulo k*2^n+c is cut into the words of a weighted transform, and which lengths can hold it.
#pragma once

#include "engines/ring.h"
#include "gpu/program.h"

enum { LEAST_GROUP = 4, MOST_GROUP = 16 }; // words that one thread carries

// The shortest length worth trying, or 0 if the transform does not cover these moduli: one of them is so
// short that a CPU is faster, or has so large a k that a word would hold too few bits.
uint64_t transform_least_length(const struct ring_request *request);

// Lengths have no prime factor above 7 and a small odd part, which suits cuFFT.
uint64_t transform_next_length(uint64_t after);

// The words a group needs at this length, or 0 if the words are too small for any.
unsigned transform_group(const struct ring_request *request, uint64_t length);

// One for each slot, and one in which a factor is transformed.
unsigned transform_arrays(const struct ring_request *request);

// The device memory that a ring takes, with cuFFT's work area at its usual size.
uint64_t transform_memory(const struct ring_request *request, uint64_t length);

struct program transform_program(unsigned group, int sign);

struct layout {
    const struct number *modulus;
    uint64_t length;
    int small_bits; // bits a word = small_bits + fraction / 2^64 + excess
    uint64_t fraction;
    long double excess;
};

struct layout layout_of(const struct number *modulus, uint64_t length);
uint64_t layout_first_bit(const struct layout *layout, uint64_t word);
long double layout_weight(const struct layout *layout, uint64_t word);

// Digits pass through a buffer of limited size, so both directions take the words in order, a stretch at a
// time.
struct digit_stream {
    const struct layout *layout;
    uint64_t word;
    int64_t carry;
};

// Cuts the next `count` balanced digits from y, which is in [0, modulus).
void digits_cut(struct digit_stream *stream, int32_t *digits, size_t count, const mpz_t y);

// Joins the next `count` digits to y. After the last it holds their sum, which may be negative.
void digits_join(struct digit_stream *stream, mpz_t y, const int32_t *digits, size_t count);
