// The ring on the GPU: a weighted transform on cuFFT, with no zero padding.
#pragma once

#include "engines/device.h"

// The length is one of transform_next_length's, and transform_group must allow it.
struct ring *ring_cufft_open(struct device *device, const struct ring_request *request, uint64_t length,
                             struct error *error);
