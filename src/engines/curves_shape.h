// How a batch of curves is laid out on a card, and how fast a device runs it. Both follow from the device's
// profile alone, so the scheduler can plan for a card that it has never used.
#pragma once

#include "engines/profile.h"
#include "gpu/program.h"
#include "kernels/curves_args.h"

// kernels/cells.cuh says what these are.
struct curves_shape {
    unsigned team, limbs;
    bool mixed;
};

// With this team; its limbs are 0 if no kernel has that shape.
struct curves_shape shape_with_team(uint64_t bits, unsigned team, bool several_moduli);

// The fastest for so many curves. Few curves get large teams, so that they still fill the card.
struct curves_shape shape_for(const struct gpu_card *card, uint64_t bits, uint64_t curves,
                              bool several_moduli);

struct program shape_program(struct curves_shape shape, bool ladder);
struct gpu_grid shape_grid(const struct gpu_card *card, struct curves_shape shape, uint64_t curves,
                           bool ladder);

// A handful of curves is all latency on a card, and faster on its host.
bool curves_suit_gpu(const struct profile *profile, uint64_t bits, uint64_t curves);

// What a device does with a batch.
struct curves_pace {
    double product_seconds;   // for one product on every curve
    double ladder_products;   // what a step of `climb` costs, in products
    double inversion_seconds; // for the host to invert a cell of every curve
    double cell_seconds;      // to allocate one
    uint64_t cell_bytes;      // for all curves
    unsigned most_cells;
};

enum { LEAST_CELLS = 128 }; // that a batch within a device's capacity can have

struct curves_pace curves_pace(const struct profile *profile, uint64_t bits, uint64_t curves);

// The number of curves that fills a card, or its memory.
uint64_t curves_capacity(const struct profile *profile, uint64_t bits);
