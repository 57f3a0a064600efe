#include "engines/ladder_shape.h"

#include "base/memory.h"
#include "engines/points.h"

enum { SHARED_RESERVED_PER_BLOCK = 1024 }; // by the driver

unsigned ladder_limbs(uint64_t bits) {
    return bits > LADDER_MOST_BITS ? 0 : (unsigned)MAX(CEIL_DIV(bits + LADDER_SPARE_BITS, 32), 2);
}

size_t ladder_width(unsigned limbs) {
    return integer_width(32 * (uint64_t)limbs);
}

// Full blocks to a multiprocessor. On an H100 more gain under 3% from 8 limbs on and under 8% below, for
// batches that take twice as long; three lose 8%.
static unsigned resident_blocks(unsigned limbs) {
    return limbs <= 10 ? 4 : 2;
}

struct program ladder_program(unsigned limbs) {
    return (struct program){"ladder.cu", {{"LIMBS", (int)limbs}, {"BLOCKS", (int)resident_blocks(limbs)}}};
}

struct gpu_grid ladder_grid(const struct gpu_card *card, unsigned limbs, uint64_t curves) {
    size_t per_thread = LADDER_SLOTS * ladder_width(limbs);
    unsigned threads = LADDER_THREADS;
    while (threads > LADDER_WARP && threads * per_thread > card->shared_per_block)
        threads -= LADDER_WARP;
    return (struct gpu_grid){(unsigned)CEIL_DIV(curves, threads), 1, threads, threads * per_thread};
}

uint64_t ladder_capacity(const struct profile *profile, unsigned limbs) {
    struct gpu_grid grid = ladder_grid(&profile->card, limbs, 1);
    size_t by_shared_memory =
        profile->card.shared_per_multiprocessor / (grid.shared_bytes + SHARED_RESERVED_PER_BLOCK);
    uint64_t blocks = MAX(MIN(resident_blocks(limbs), by_shared_memory), 1) * profile->card.multiprocessors;
    return MAX(MIN(blocks * grid.threads, profile->memory / (COORDINATES * ladder_width(limbs))), 1);
}
