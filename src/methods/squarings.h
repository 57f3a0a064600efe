// What the primality tests share: a chain x -> x^2 + addend on the ring engine. Their states begin with x.
#pragma once

#include "methods/method.h"

// The members of a ring. It starts as {0}.
struct squarings {
    struct piece **pieces;
    struct number *moduli; // each piece's number, or a multiple of it
    size_t count;
    struct ring *ring;
};

// For a ring of so many slots.
struct estimate squarings_estimate(const struct piece *piece, const struct number *modulus, unsigned slots,
                                   const struct profile *profile);

// The length of a piece whose whole test has `whole` steps.
uint64_t squarings_length(const struct piece *piece, uint64_t whole);

// Members are added before the ring is opened. Close it even after a failure.
void squarings_add(struct squarings *run, struct piece *piece, const struct number *modulus);
bool squarings_open(struct squarings *run, unsigned slots, struct device *device, struct error *error);
void squarings_close(struct squarings *run);

// Both fail with FAULT_ROUNDOFF if the transform proves too short; the next start takes a longer one.
bool squarings_check_roundoff(struct squarings *run, struct error *error);
bool squarings_square(struct squarings *run, uint64_t times, int addend, struct error *error);

// A state of x alone.
struct blob *state_of(const mpz_t x, const struct number *modulus);

// The x of a state, read in place.
mpz_srcptr state_value(mpz_t view, const struct blob *state, const struct number *modulus);
uint64_t state_res64(const struct blob *state);

// Puts the fields of a result: "interim" with the state's own residue if the piece stopped short of the end,
// else `verdict` with `res64`.
void squarings_put_result(struct text *row, const struct piece *piece, const char *verdict, uint64_t res64);

// The whole outcome of a test that ran into a factor before it began.
void squarings_put_factor(struct text *outcome, const mpz_t factor);
