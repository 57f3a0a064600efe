// Turns the primes of an interval into pairs of a giant and a baby step (wheel.h), in order and in bounded
// memory. Each prime that is still uncovered takes the nearest uncovered prime above it that mirrors it in a
// giant step. So at any moment all primes up to some bound are covered, and that bound is all there is to
// save.
#pragma once

#include <primesieve.h>

#include "methods/ecm/wheel.h"

// It covers giant * D - baby and giant * D + baby.
struct pair {
    uint64_t giant;
    unsigned baby;
};

struct pairing {
    struct wheel wheel;
    uint64_t high;
    primesieve_iterator sieve;
    uint64_t unseen; // the sieve's next prime

    // The primes from the present one to its farthest partner. Both rings have mask + 1 places.
    uint64_t *queue, first, end;
    bool *uncovered; // by half the prime
    uint64_t mask;
};

// For the primes in (low, high] that do not divide the wheel's modulus.
void pairing_init(struct pairing *pairing, const struct wheel *wheel, uint64_t low, uint64_t high);
void pairing_clear(struct pairing *pairing);

// False once all primes up to `bound` are covered. The giant is one of the `span` nearest above the prime.
bool pairing_next(struct pairing *pairing, uint64_t bound, struct pair *pair);
