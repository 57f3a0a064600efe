// The curves engine: a batch of Montgomery ladders modulo one odd N, on curves of parametrization 3 with
// consecutive sigmas, all at the same bit of the multiplier.
#pragma once

#include "base/error.h"
#include "base/ranges.h"
#include "engines/points.h"

struct curves {
    const char *device_name;

    // Loaded coordinates may be of any size; stored ones are below N.
    bool (*load)(struct curves *curves, struct points points, struct error *error);
    bool (*store)(struct curves *curves, struct points points, struct error *error);

    // One ladder step for each of these bits of the multiplier, from the highest down.
    bool (*advance)(struct curves *curves, const mpz_t multiplier, struct range bits, struct error *error);

    void (*close)(struct curves *curves);
};

struct curves *curves_gmp_open(const mpz_t n, struct range sigmas);
