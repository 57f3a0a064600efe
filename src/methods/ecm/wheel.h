// The layout of a stage 2. With Q the point that stage 1 left, and D the wheel's modulus, the giant steps are
// the points m D Q and the baby steps the points j Q, for j prime to D and below span * D. The difference of
// their x-coordinates catches both m D - j and m D + j, so a wider span gives a prime more partners to share
// a product with, for more memory.
#pragma once

#include "engines/curves_shape.h"

enum { WHEEL_FIXED_CELLS = 24 }; // besides the tables

struct wheel {
    unsigned modulus, span;
    unsigned babies, giants; // that are held at once; a giant takes two cells
    double seconds;          // estimated
};

// The fastest for the primes in (low, high] that fits the device.
struct wheel wheel_for(uint64_t low, uint64_t high, const struct curves_pace *pace);

unsigned wheel_cells(const struct wheel *wheel);
