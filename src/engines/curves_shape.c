#include "engines/curves_shape.h"

#include <math.h>

#include "base/memory.h"

enum {
    SHARED_RESERVED_PER_BLOCK = 1024, // by the driver
    SCHEDULERS = 4,                   // in a multiprocessor
    TEAM_LEAST_LIMBS = 4,
    TEAM_MOST_LIMBS = 32,
    CPU_CELL_BYTES = 256 << 20,
};

struct curves_shape shape_with_team(uint64_t bits, unsigned team, bool several_moduli) {
    unsigned limbs = (unsigned)MAX(CEIL_DIV(bits + SPARE_BITS, 32 * team), 2);
    bool exists = team == 1 ? limbs <= SOLO_MOST_LIMBS
                            : limbs >= TEAM_LEAST_LIMBS && (limbs <= TEAM_MOST_LIMBS || team == WARP);
    return (struct curves_shape){team, exists ? limbs : 0, several_moduli || team > 1};
}

// Full blocks to a multiprocessor. On an H100 more gain under 3% from 8 limbs on and under 8% below, for
// batches that take twice as long; three lose 8%.
static unsigned resident_blocks(struct curves_shape shape) {
    return shape.limbs <= 10 ? 4 : 2;
}

struct program shape_program(struct curves_shape shape, bool ladder) {
    return (struct program){ladder ? "ladder.cu" : "products.cu",
                            {{"LIMBS", (int)shape.limbs},
                             {"TEAM", (int)shape.team},
                             {"MIXED", shape.mixed},
                             {"BLOCKS", (int)resident_blocks(shape)}}};
}

struct gpu_grid shape_grid(const struct gpu_card *card, struct curves_shape shape, uint64_t curves,
                           bool ladder) {
    size_t per_thread = ladder ? LADDER_SLOTS * CEIL_DIV(shape.limbs, 2) * sizeof(uint64_t) : 0;
    unsigned threads = CURVES_THREADS;
    while (threads > WARP && threads * per_thread > card->shared_per_block)
        threads -= WARP;
    return (struct gpu_grid){(unsigned)CEIL_DIV(curves * shape.team, threads), 1, threads,
                             threads * per_thread};
}

static uint64_t resident_curves(const struct gpu_card *card, struct curves_shape shape) {
    struct gpu_grid grid = shape_grid(card, shape, 1, true);
    size_t by_shared_memory =
        card->shared_per_multiprocessor / (grid.shared_bytes + SHARED_RESERVED_PER_BLOCK);
    return MAX(MIN(resident_blocks(shape), by_shared_memory), 1) * card->multiprocessors * grid.threads /
           shape.team;
}

// A real squaring saves a quarter of a product.
static double ladder_products(struct curves_shape shape) {
    return shape.team == 1 ? 7.1 : 8.1;
}

// A model of the ladder, fitted on an H100. A product is team * limbs rows. Each keeps a scheduler busy for
// so many cycles, and takes longer if the scheduler has no second warp to turn to.
static double wave_cycles(const struct gpu_card *card, struct curves_shape shape, uint64_t curves) {
    uint64_t warps = CEIL_DIV(curves * shape.team, (uint64_t)WARP * SCHEDULERS * card->multiprocessors);
    double busy = 8.3 * shape.limbs + (shape.team == 1 ? 19 : 12 + 28.0 / shape.team);
    double alone = shape.team == 1 ? 1.47 * busy : 1.3 * busy + 15 + 65.0 / shape.team;
    return shape.team * shape.limbs * (warps == 1 ? alone : (double)warps * busy);
}

static double product_cycles(const struct gpu_card *card, struct curves_shape shape, uint64_t curves) {
    uint64_t wave = resident_curves(card, shape), waves = curves / wave;
    return (double)waves * wave_cycles(card, shape, wave) + wave_cycles(card, shape, curves % wave);
}

struct curves_shape shape_for(const struct gpu_card *card, uint64_t bits, uint64_t curves,
                              bool several_moduli) {
    struct curves_shape best = {0};
    double least = INFINITY;
    for (unsigned team = 1; team <= WARP; team *= 2) {
        struct curves_shape shape = shape_with_team(bits, team, several_moduli);
        double cycles = shape.limbs ? ladder_products(shape) * product_cycles(card, shape, curves) : INFINITY;
        if (cycles < least) {
            best = shape;
            least = cycles;
        }
    }
    return best;
}

static uint64_t number_bytes(struct curves_shape shape) {
    return sizeof(uint32_t) * shape.team * shape.limbs;
}

// Half of the memory is left to whoever shares the card.
static uint64_t cell_memory(const struct profile *profile, bool on_gpu) {
    if (on_gpu)
        return profile->memory / 2;
    return profile->memory ? MIN(profile->memory / 2, CPU_CELL_BYTES) : CPU_CELL_BYTES;
}

uint64_t curves_capacity(const struct profile *profile, uint64_t bits) {
    struct curves_shape shape = shape_for(&profile->card, bits, UINT32_MAX, false);
    uint64_t by_memory = cell_memory(profile, true) / (LEAST_CELLS * number_bytes(shape));
    return MAX(MIN(resident_curves(&profile->card, shape), by_memory), 1);
}

// GMP on a server core of 2024; beyond 30 limbs its products are better than quadratic.
static double host_product_seconds(uint64_t bits) {
    double limbs = ceil((double)bits / 64);
    return 1.5e-8 + 1.2e-9 * limbs * limbs * pow(fmin(30 / limbs, 1), 0.4);
}

static double card_product_seconds(const struct gpu_card *card, uint64_t bits, uint64_t curves) {
    return product_cycles(card, shape_for(card, bits, curves, false), curves) / card->hertz;
}

bool curves_suit_gpu(const struct profile *profile, uint64_t bits, uint64_t curves) {
    return profile->has_gpu && (profile->gpu_only || card_product_seconds(&profile->card, bits, curves) <
                                                         (double)curves * host_product_seconds(bits));
}

struct curves_pace curves_pace(const struct profile *profile, uint64_t bits, uint64_t curves) {
    bool on_gpu = curves_suit_gpu(profile, bits, curves);
    struct curves_pace pace = {
        .product_seconds = (double)curves * host_product_seconds(bits),
        .ladder_products = 7.4,
        .inversion_seconds = (30 + 6 * (double)curves) * host_product_seconds(bits),
        .cell_bytes = curves * CEIL_DIV(bits, 64) * sizeof(uint64_t),
    };
    if (on_gpu) {
        struct curves_shape shape = shape_for(&profile->card, bits, curves, false);
        pace.product_seconds = card_product_seconds(&profile->card, bits, curves);
        pace.ladder_products = ladder_products(shape);
        pace.inversion_seconds += 1e-3;
        pace.cell_bytes = CEIL_DIV(curves * shape.team, WARP) * WARP * shape.limbs * sizeof(uint32_t);
    }
    pace.cell_seconds = (double)pace.cell_bytes / (on_gpu ? 1e11 : 1e9);
    pace.most_cells =
        (unsigned)MAX(MIN(cell_memory(profile, on_gpu) / pace.cell_bytes, CELL_LAST), LEAST_CELLS);
    return pace;
}
