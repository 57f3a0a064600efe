// The curves engine: modular arithmetic on a batch of curves in lockstep. Each curve has an odd modulus and
// numbered cells (kernels/curves_args.h), and every operation is done on all curves.
//
// Products are Montgomery's: they divide by a radix. Projective points do not mind, and a constant is loaded
// multiplied by the radix.
#pragma once

#include "base/blob.h"
#include "base/error.h"
#include "base/ranges.h"
#include "kernels/curves_args.h"

// Neighbouring curves with one modulus.
struct curve_group {
    mpz_srcptr n;
    size_t curves;
};

struct curves_request {
    const struct curve_group *groups;
    size_t group_count;
    unsigned cells;
};

uint64_t request_curves(const struct curves_request *request);
uint64_t request_bits(const struct curves_request *request); // of the longest modulus

struct curves {
    const char *device_name;
    uint64_t radix_bits;

    // The host's copy of one cell: a plain integer of this width for each curve.
    uint8_t *column;
    size_t width;

    // Copy between the column and a cell. Loaded values must be below N, but for the 32 bits of CELL_SIGMA;
    // stored ones are below 4N.
    bool (*load)(struct curves *curves, unsigned cell, struct error *error);
    bool (*store)(struct curves *curves, unsigned cell, struct error *error);

    // On curves of parametrization 3: one ladder step for each of these bits of the multiplier, from the
    // highest down.
    bool (*climb)(struct curves *curves, const mpz_t multiplier, struct range bits, struct error *error);

    bool (*run)(struct curves *curves, const struct product *products, size_t count, struct error *error);

    // Optional: compiles what `climb` or `run` needs, which would otherwise hold up its first call.
    bool (*prepare)(struct curves *curves, bool to_climb, struct error *error);

    void (*close)(struct curves *curves);
};

static inline void column_set(struct curves *curves, size_t curve, const mpz_t value) {
    integer_write(curves->column + curve * curves->width, curves->width, value);
}

static inline mpz_srcptr column_view(mpz_t view, const struct curves *curves, size_t curve) {
    return integer_view(view, curves->column + curve * curves->width, curves->width);
}

struct curves *curves_gmp_open(const struct curves_request *request);
