// The time and memory that curves take on a device.
#pragma once

#include "methods/method.h"

// As many curves as the device takes at once.
struct estimate ecm_estimate(const struct piece *piece, const struct profile *profile);
uint64_t ecm_batch_curves(const struct profile *profile, uint64_t bits, const struct parameters *bounds);

// For any number of curves, in as many batches as that takes. The memory is that of the largest.
struct ecm_cost {
    double seconds;
    uint64_t memory;
};

struct ecm_cost ecm_cost(const struct profile *profile, uint64_t bits, const struct parameters *bounds,
                         uint64_t curves);
