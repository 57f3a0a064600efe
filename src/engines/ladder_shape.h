// How the one-curve-a-thread ladder is laid out on a card. It follows from the card's limits alone, so the
// scheduler can size a batch for a card that it has never used.
#pragma once

#include "engines/profile.h"
#include "kernels/ladder_args.h"

enum { LADDER_MOST_BITS = 32 * LADDER_MOST_LIMBS - LADDER_SPARE_BITS };

// 0 if a modulus of this size is too long for the kernel.
unsigned ladder_limbs(uint64_t bits);

// The bytes that a coordinate takes on the device.
size_t ladder_width(unsigned limbs);

struct program ladder_program(unsigned limbs);
struct gpu_grid ladder_grid(const struct gpu_card *card, unsigned limbs, uint64_t curves);

// The number of curves that fills the card, or its memory.
uint64_t ladder_capacity(const struct profile *profile, unsigned limbs);
