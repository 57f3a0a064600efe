// Takes an ECM task from stint to stint. Each is planned when it is due, for the devices of that moment, and
// then stands in the ledger.
#pragma once

#include "job/book.h"
#include "methods/ecm/planner.h"

// For a job of so many tasks. Its GPUs are taken to be like the first, and CPUs beside them to add nothing.
struct venue venue_of(const struct profile *profiles, int ranks, size_t tasks);

// Sees to it that the task's present stint has curves left to do. False if the task wants no more.
bool stints_advance(struct book *book, struct task *task, struct venue venue);
