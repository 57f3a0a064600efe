// What the working commands have in common: from the input to the exit status, on any number of ranks.
#pragma once

#include "cli/display.h"
#include "cli/input.h"

_Noreturn void work(const struct options *options, const struct input_rules *rules);

// For a leader that has read the input itself. Takes the candidates over, and returns the exit status.
int work_on(struct coordinator *coordinator, const struct options *options, struct candidates candidates,
            const char *directory, const struct scribe *scribe);

// Rank 0 calls `leader` while the others serve it, and all exit with the status that it returns.
typedef int work_leader(struct coordinator *coordinator, void *context);
_Noreturn void work_under(work_leader *leader, void *context, const struct worker_settings *settings);
