// The way from the rest of the program to the GPU engines. A build with CUDA=0 has cards_absent.c in place
// of cards.c, and none of the code behind it.
#pragma once

#include "engines/device.h"

// Fails, with the reason, unless there is at least one card.
bool cards_count(int *count, struct error *error);
bool cards_describe(struct gpu_card *card, int index, struct error *error);
bool cards_open(struct device *device, int index, struct error *error);

// Fills the kernel cache for an architecture: with every transform, and every shape of curves for moduli of
// these sizes in bits. Needs no GPU.
bool cards_compile(int architecture, const uint64_t *sizes, size_t count, struct error *error);
