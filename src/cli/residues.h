// The residues of --resume, gathered into a candidate for each number, parametrization and B1.
#pragma once

#include <stdio.h>

#include "cli/input.h"

// Adds this shard's part of each. Bad lines are listed on standard error, and counted.
bool residues_read(struct candidates *candidates, FILE *stream, const char *name,
                   const struct options *options, uint64_t *bad_lines, struct error *error);
