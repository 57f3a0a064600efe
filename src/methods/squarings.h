// What the primality tests share: a chain x -> x^2 + addend on the ring engine. Its state is x.
#pragma once

#include "methods/method.h"

// A method's run is, or begins with, this.
struct squarings {
    struct piece *piece;
    struct ring *ring;
    int addend;
};

struct estimate squarings_estimate(const struct piece *piece, const struct profile *profile);

// The length of a piece whose whole test has `whole` steps.
uint64_t squarings_length(const struct piece *piece, uint64_t whole);

// Returns a run of `size` bytes. `first_value` is called if the piece has no state yet.
void *squarings_start(size_t size, struct piece *piece, struct device *device, int addend,
                      void (*first_value)(mpz_t x, const struct number *number), struct error *error);

// Fails with FAULT_ROUNDOFF if the transform proves too short; the next start takes a longer one.
bool squarings_step(void *run, struct range *steps, struct error *error);

// The present value, if `plausible` accepts it.
struct blob *squarings_save(struct squarings *run,
                            bool (*plausible)(const struct squarings *run, const mpz_t x),
                            struct error *error);
void squarings_close(void *run);

uint64_t state_res64(const struct blob *state);

// Puts the fields of a result: "interim" with the state's own residue if the piece stopped short of the end,
// else "prime", or "composite" with `res64`.
void squarings_put_result(struct text *row, const struct piece *piece, bool prime, uint64_t res64);
