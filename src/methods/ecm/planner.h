// Chooses bounds and curves that find a factor soonest on the devices at hand.
#pragma once

#include "methods/ecm/odds.h"

enum { PLAN_MOST_CURVES = 1000000000 }; // at one pair of bounds

// Where a number's curves run: on so many devices like this one, whose batches so many numbers can share.
struct venue {
    const struct profile *profile;
    uint64_t devices, numbers;
    uint64_t bits;
};

// The number's share of the job's time, and the memory that its batches take.
double plan_seconds(const struct venue *venue, const struct work *work);
uint64_t plan_memory(const struct venue *venue, const struct work *work);

// The B2 that gives most chance for the time, for factors of the size that suits B1.
uint64_t plan_b2(const struct venue *venue, struct parameters bounds);

// The curves expected for a factor of that size.
uint64_t plan_usual_curves(const struct parameters *bounds);

// The next work on the way to a t-level, which the past has not reached. The way goes by every fifth level,
// as a small factor is found far sooner with small bounds. `asked` has the parametrization, and may fix the
// bounds.
struct work plan_work(const struct venue *venue, const struct works *past, double goal,
                      struct parameters asked);
