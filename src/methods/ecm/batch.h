// Pieces of ECM on one curves engine, and the way of their states to and from its cells.
#pragma once

#include "methods/ecm/state.h"

struct member {
    mpz_t n;
    struct blob *first_state; // from which the run started
};

struct batch {
    struct piece *pieces;
    struct member *members;
    size_t count;
    LIST(struct curve_group) groups;
    struct curves *curves; // NULL until opened
};

void batch_init(struct batch *batch, struct piece *pieces, size_t count);
void batch_clear(struct batch *batch);

struct curves_request batch_request(const struct batch *batch, unsigned cells);
bool batch_open(struct batch *batch, struct device *device, unsigned cells, bool to_climb,
                struct error *error);

// CURVE_D and START_X are multiplied by the radix.
bool batch_load(struct batch *batch, unsigned cell, enum field field, struct error *error);
bool batch_load_sigmas(struct batch *batch, struct error *error);

// New states that hold what the first ones did, modulo the numbers as they now are.
void batch_copy_states(const struct batch *batch, struct blob **states);
bool batch_store(struct batch *batch, unsigned cell, struct blob **states, enum field field,
                 struct error *error);

// Modulo the primes that divide a curve's value, its inverse is arbitrary.
bool batch_invert(struct batch *batch, unsigned cell, struct error *error);
