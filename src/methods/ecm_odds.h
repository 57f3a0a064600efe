// The chance that a curve finds a factor of a given size, on Dickman's model of smooth numbers.
#pragma once

#include <stdint.h>

// For stage 1 of one curve of parametrization 3.
double ecm_chance(uint64_t b1, double digits);

// The curves expected for a factor of the size that this bound is customarily used for.
uint64_t ecm_default_curves(uint64_t b1);
