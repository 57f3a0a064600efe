// What the scheduler knows of a device. It is plain data and travels between ranks as it is.
#pragma once

#include "gpu/gpu.h"

#define CPU_NAME "CPU"

struct profile {
    bool has_gpu;
    struct gpu_card card;
    uint64_t memory;      // that work may use; for a CPU the user's cap, or 0
    char why_no_gpu[128]; // if one was looked for
    bool gpu_only;        // even for work that a CPU core does faster
};

static inline const char *profile_name(const struct profile *profile) {
    return profile->has_gpu ? profile->card.name : CPU_NAME;
}
