// The work on one number. Its curves come in rounds, each a task: all at once, or a batch with -gpu, or those
// of one B1 with -I.
#pragma once

#include "cli/gmp_ecm/transcript.h"
#include "mpi/coordinator.h"

// The bounds of the first round, on these devices.
struct parameters rounds_first_bounds(const struct call *call, const struct candidate *candidate,
                                      const struct profile *profiles, int ranks);

// Runs and tells them, and takes the candidate's seeds. The store is the number's own. Returns whether the
// number is finished; if not, the coordinator has failed or stopped.
bool rounds_run(struct coordinator *coordinator, struct store *store, struct transcript *transcript,
                struct candidate *candidate);
