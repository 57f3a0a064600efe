// Seeds are the residues of a save file: curves of one number, parametrization and B1 that are to go on.
#pragma once

#include "methods/piece.h"

struct seed {
    uint64_t sigma;
    mpz_t x, z, d; // all below the number; d only for PARAM_BY_A
};

struct seeds {
    LIST(struct seed) list;
};

void seed_init(struct seed *seed);
void seed_clear(struct seed *seed);
void seeds_free(struct seeds *seeds); // accepts NULL

// Sorts them, and keeps each sigma once. The functions below need that.
void seeds_sort(struct seeds *seeds);

// Keeps the `index`th of `parts` stretches.
void seeds_keep_part(struct seeds *seeds, uint64_t index, uint64_t parts);

struct key seeds_key(const struct seeds *seeds);
struct ranges seeds_sigmas(const struct seeds *seeds);

// The state with which a piece of these curves is handed out.
struct blob *seeds_state(const struct seeds *seeds, const struct piece *piece);
