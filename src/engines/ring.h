// The ring engine: arithmetic modulo k*2^n+1 or k*2^n-1 on a batch. Each member has its own k and n, and
// holds a value in each slot. Operations may still be under way on return; a store or the round-off waits for
// them.
#pragma once

#include "base/number.h"

struct ring_request {
    const struct number *moduli; // all with the same c; they must outlast the ring
    size_t count;
    uint64_t too_short; // a transform length that has failed the round-off check, or 0
    unsigned slots;     // with more than one, they can be copied and multiplied
};

// A squaring whose outputs strayed this far from integers cannot be trusted.
#define ROUNDOFF_LIMIT 0.4

struct ring {
    const char *device_name;
    uint64_t length; // of the transform, in words; 0 for exact arithmetic

    // Values are in [0, modulus).
    bool (*load)(struct ring *ring, unsigned slot, size_t member, const mpz_t value, struct error *error);
    bool (*store)(struct ring *ring, unsigned slot, size_t member, mpz_t value, struct error *error);

    // Takes every x of slot 0 to x^2 + addend, `times` times over. The addend is small.
    bool (*square)(struct ring *ring, uint64_t times, int addend, struct error *error);

    // For a member 2^n-1, whose value is rotated by `shift` bits. Until slot 0 is next loaded, each squaring
    // doubles the shift and rotates the addend by it.
    bool (*shift_addend)(struct ring *ring, size_t member, uint64_t shift, struct error *error);

    bool (*copy)(struct ring *ring, unsigned to, unsigned from, struct error *error);
    bool (*multiply)(struct ring *ring, unsigned slot, unsigned by, struct error *error);

    // The largest round-off in any member's products since its slot 0 was loaded; NaN if some data has become
    // that.
    bool (*roundoff)(struct ring *ring, double *roundoff, struct error *error);

    void (*close)(struct ring *ring);
};

// What so many squarings make of a shift.
uint64_t shift_after(uint64_t shift, uint64_t times, uint64_t n);

struct ring *ring_gmp_open(const struct ring_request *request);
