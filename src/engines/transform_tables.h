// The weights, twists and roots that the kernels of transform.cu read, computed in extended precision.
#pragma once

#include "engines/transform_layout.h"
#include "gpu/gpu.h"
#include "kernels/transform_args.h"

struct transform_member transform_member_of(const struct layout *layout, unsigned group);

// Fills the table pointers of `args`, whose `words` and `blocks` are set. Release them even after a failure.
bool transform_tables_upload(struct gpu *gpu, struct transform_args *args, const struct layout *layouts,
                             size_t count, unsigned group, struct error *error);
void transform_tables_release(struct gpu *gpu, const struct transform_args *args);
