#pragma once

#include "methods/piece.h"

// Finds the factors that a batch has caught at the end of stage 1, and splits them as far as its curves can.
void ecm_put_finds(const struct piece *piece, struct text *outcome);
