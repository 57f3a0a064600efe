// cuFFT's speed is far from monotonic in the length, so the length is chosen by timing a few. The timings
// are cached by card.
#pragma once

#include "engines/device.h"

// The transform must cover the request (see transform_least_length).
struct ring *ring_open_fastest(struct device *device, const struct ring_request *request,
                               struct error *error);
