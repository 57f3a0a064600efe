// What the working commands have in common: from the input to the exit status, on any number of ranks.
#pragma once

#include "cli/input.h"

_Noreturn void work(const struct options *options, const struct input_rules *rules);
