// The chance that curves find a factor of a given size, on Dickman's model of smooth numbers.
#pragma once

#include "methods/piece.h"

double ecm_chance(const struct parameters *bounds, double digits);

// Curves at one pair of bounds.
struct work {
    struct parameters bounds;
    double curves;
};

struct works {
    LIST(struct work) list;
};

// The t-level is the size of factor, in digits, that all the curves together are expected to have found once.
double ecm_expected_finds(const struct works *works, double digits);
bool ecm_has_reached(const struct works *works, double digits);
double ecm_t_level(const struct works *works);

// The B1 that is customary for a size of factor; and the largest multiple of 5 digits that a B1 suits.
uint64_t ecm_customary_b1(double digits);
double ecm_customary_digits(uint64_t b1);

// What GMP-ECM aims at by default.
uint64_t ecm_gmp_ecm_b2(uint64_t b1);
