// The elliptic curve method, on GMP-ECM's curves (docs/ecm.md).
//
// A piece's items are sigmas. Its position counts the bits of stage 1's multiplier from the top, and then
// stretches of stage 2's interval. Its outcome has a row for each find, with its "divisor", "sigma" and
// "stage".
#pragma once

#include "methods/method.h"

#define ECM_MOST_B1 UINT64_C(10000000000)
#define ECM_MOST_B2 UINT64_C(1000000000000000)

enum {
    ECM_MOST_BITS = 32768,
    ECM_STAGE2_STRETCH = 256, // its primes take about as long as a step of stage 1
};

// GMP-ECM's parametrizations, and a kind for resumed curves that have no sigma: a hash stands in for it.
enum { PARAM_SUYAMA, PARAM_SQUARE, PARAM_TORSION, PARAM_GPU, PARAM_BY_A };

// The valid sigmas, and those among which random ones are chosen.
struct range ecm_sigmas(uint64_t param);
struct range ecm_random_sigmas(uint64_t param);

// Whether the ladder's short cuts hold: d has one limb, and the start point's x is 2.
bool ecm_is_plain(const struct parameters *bounds);

// Whether a GPU does well to run curves at these bounds and sizes in one batch.
bool ecm_alike(const struct parameters *a, uint64_t a_bits, const struct parameters *b, uint64_t b_bits);

// For a piece whose length is known.
uint64_t ecm_stage1_length(const struct piece *piece);
