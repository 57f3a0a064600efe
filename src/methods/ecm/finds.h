// Finds the factors that a piece has caught by its end, and splits them as far as its curves can.
#pragma once

#include "methods/piece.h"

void ecm_put_finds(const struct piece *piece, struct text *outcome);
