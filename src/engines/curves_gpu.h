// The curves engine on the GPU.
#pragma once

#include "engines/curves_shape.h"
#include "engines/device.h"

// The shape must be long enough for every modulus, and mixed if there are several.
struct curves *curves_gpu_open(struct device *device, const struct curves_request *request,
                               struct curves_shape shape, struct error *error);
