// What the working commands have in common: from the input to the exit status, on any number of ranks.
#pragma once

#include "cli/input.h"
#include "mpi/coordinator.h"

_Noreturn void work(const struct options *options, const struct input_rules *rules);

// Rank 0 calls `leader` while the others serve it, and all exit with the status that it returns.
typedef int work_leader(struct coordinator *coordinator, void *context);
_Noreturn void work_under(work_leader *leader, void *context, const struct worker_settings *settings);
