// The ladder on the GPU, one curve a thread.
#pragma once

#include "engines/device.h"

// N has at most LADDER_MOST_BITS bits.
struct curves *curves_gpu_open(struct device *device, const mpz_t n, struct range sigmas,
                               struct error *error);
