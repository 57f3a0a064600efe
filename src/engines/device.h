// What a rank computes on: a GPU or a CPU core, and the engines that it offers.
#pragma once

#include "engines/curves.h"
#include "engines/profile.h"
#include "engines/ring.h"

struct device {
    struct profile profile;
    struct gpu *gpu; // NULL for the CPU

    // Each gives the GMP engine for what does not suit the GPU.
    struct ring *(*open_ring)(struct device *device, const struct ring_request *request, struct error *error);
    struct curves *(*open_curves)(struct device *device, const struct curves_request *request,
                                  struct error *error);
    void (*close)(struct device *device);
};

enum { MOST_CARDS = 64 };

// The --device and --max-memory options.
struct device_choice {
    enum { DEVICE_AUTO, DEVICE_GPU, DEVICE_CPU } kind;
    int cards[MOST_CARDS], card_count; // none means all that are visible
    uint64_t max_memory;               // 0 for no cap
};

// The ranks of a machine take the chosen cards in turn. The device belongs to the calling thread.
bool device_open(struct device *device, const struct device_choice *choice, int local_rank,
                 struct error *error);
void device_open_cpu(struct device *device);
void device_close(struct device *device);
