// Programs are compiled at run time, with NVRTC.
#pragma once

#include "gpu/program.h"

// The machine code for an architecture, from the cache or else from the compiler. Needs no GPU.
bool program_build(struct text *code, const struct program *program, int architecture, struct error *error);

// The same, whatever the cache holds.
bool program_compile(struct text *code, const struct program *program, int architecture, struct error *error);
