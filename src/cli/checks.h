// The result lines of --check, each as a candidate with the result that is expected of it.
#pragma once

#include <stdio.h>

#include "cli/input.h"

// Adds this shard's. Bad lines are listed on standard error, and counted.
bool checks_read(struct candidates *candidates, FILE *stream, const char *name, const struct options *options,
                 uint64_t *bad_lines, struct error *error);
