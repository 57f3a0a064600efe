// The error check of stage 1: a ladder's two points always differ by the start point.
#pragma once

#include "methods/ecm/state.h"

// Fails with FAULT_LADDER if that has been broken on any curve.
bool ladder_check(const struct piece *piece, struct state state, const mpz_t n, struct error *error);
